//! Looks for a law: a statement's own formula first, and then guesses from ever larger tables, in each numeration.

use std::rc::Rc;

use hashbrown::HashMap;

use super::ending::{Ending, ending, reach};
use super::law::Law;
use super::learn::Learner;
use super::proof::{Aspect, Guess, Relations};
use super::read::{Kind, Need, Reader, Rule};
use super::table::{LONGEST_SIDE, Table, tables};
use super::{MILLISECOND, attempt};
use crate::automata::{Compiler, Formula, Linear, Numeration, Space, Var};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::interpret::Interpreter;

/// The cells of each table in turn. Their sides are powers of 2 for most numbers of slots.
const CELLS: [u32; 6] = [1 << 8, 1 << 12, 1 << 14, 1 << 16, 1 << 18, 1 << 20];
/// A guess that is right is checked far sooner. One that is wrong may take any time.
const WORK_OF_A_GUESS: u64 = 1500 * MILLISECOND;

/// The law of one kind of position: of its values, or just of its winners.
pub(crate) fn law_of(interpreter: Interpreter, kind: Kind, is_value: bool, misere: bool) -> Result<Law> {
    let mut reader = Reader::new(interpreter);
    reader.kinds.insert(kind);
    let rules = reader.rules()?.into();
    Seeker::new(&rules, Need { kind: 0, is_value, misere }, interpreter.budget)?.seek(numerations(&reader), &[])
}

pub(super) fn numerations(reader: &Reader) -> &'static [Numeration] {
    &Numeration::ALL[..if reader.is_binary { 1 } else { Numeration::ALL.len() }]
}

pub(super) struct Seeker<'a> {
    rules: &'a Rc<[Rule]>,
    need: Need,
    /// Those that play reaches.
    kinds: Vec<usize>,
    aspect: Aspect,
    ending: Ending,
    relations: HashMap<Numeration, Rc<Relations>>,
    budget: &'a Budget,
}

impl<'a> Seeker<'a> {
    /// Shows that the formulas are the rules, and that play ends.
    pub fn new(rules: &'a Rc<[Rule]>, need: Need, budget: &'a Budget) -> Result<Self> {
        let moves = |from: usize| rules[from].moves.iter();
        let edges = (0..rules.len())
            .flat_map(|from| moves(from).flat_map(move |one| one.parts.iter().map(move |(to, _)| (from, *to))));
        let kinds: Vec<usize> = reach(need.kind, &edges.collect::<Vec<(usize, usize)>>()).into_iter().collect();
        let split = kinds.iter().flat_map(|kind| moves(*kind)).find(|one| one.parts.len() > 1);
        if let Some(split) = split.filter(|_| need.misere) {
            return Err(Diagnostic::limit(
                "this move splits the position, and misère sums do not follow from their parts",
            )
            .at(split.span));
        }
        let space = Space { numeration: Numeration::BINARY, budget };
        let mut compiler = Compiler::new(space, &[]);
        for fault in kinds.iter().flat_map(|kind| &rules[*kind].faults) {
            if !compiler.compile(&fault.formula)?.is_empty() {
                return Err(fault.reason.clone());
            }
        }
        let relations = Relations::of(space, rules, &kinds)?;
        let ending = ending(space, rules, &relations)?;
        let aspect = Aspect { is_value: need.is_value || split.is_some(), misere: need.misere };
        Ok(Self {
            rules,
            need,
            kinds,
            aspect,
            ending,
            relations: [(space.numeration, Rc::new(relations))].into(),
            budget,
        })
    }

    pub fn seek(mut self, numerations: &[Numeration], claims: &[(Need, Formula)]) -> Result<Law> {
        let budget = self.budget;
        let stands_alone = self.kinds.len() == 1 && self.aspect.is_value == self.need.is_value;
        let need = self.need;
        let stated = claims.iter().filter(|(claimed, _)| *claimed == need).map(|(_, claim)| claim.clone());
        // The commonest values with no bound are those of a Nim heap.
        let is_its_size = Formula::equal(&Linear::of(0), &Linear::of(1));
        let as_nim = (need.is_value && self.rules[need.kind].slots == 1).then_some(is_its_size);
        for claim in stated.chain(as_nim).filter(|_| stands_alone) {
            let space = Space { numeration: numerations[0], budget };
            if let Ok(Some(guess)) = attempt(budget, WORK_OF_A_GUESS, || self.claimed(space, &claim))? {
                return Ok(self.law(space, guess));
            }
        }
        let has_one_slot = self.kinds.iter().all(|kind| self.rules[*kind].slots <= 1);
        for cells in CELLS.into_iter().filter(|cells| !has_one_slot || *cells <= LONGEST_SIDE) {
            let tables =
                tables(self.rules, &self.relations[&Numeration::BINARY], &self.ending, self.aspect, cells, budget)?;
            for space in numerations.iter().map(|numeration| Space { numeration: *numeration, budget }) {
                if let Ok(Some(guess)) = attempt(budget, WORK_OF_A_GUESS, || self.learnt(space, &tables))? {
                    return Ok(self.law(space, guess));
                }
            }
        }
        let message = "no automaton that fits the small positions could be proved, in any numeration that was tried";
        Err(Diagnostic::limit(message).at(self.rules[self.need.kind].span))
    }

    fn law(self, space: Space, guess: Guess) -> Law {
        Law {
            numeration: space.numeration,
            rules: Rc::clone(self.rules),
            root: self.need.kind,
            guess,
            ending: self.ending,
        }
    }

    fn relations(&mut self, space: Space) -> Result<Rc<Relations>> {
        if !self.relations.contains_key(&space.numeration) {
            self.relations.insert(space.numeration, Rc::new(Relations::of(space, self.rules, &self.kinds)?));
        }
        Ok(Rc::clone(&self.relations[&space.numeration]))
    }

    fn proved(&mut self, space: Space, guess: Guess) -> Result<Option<Guess>> {
        let relations = self.relations(space)?;
        Ok(guess.is_fixed_point(space, self.rules, &relations)?.then_some(guess))
    }

    fn claimed(&mut self, space: Space, claim: &Formula) -> Result<Option<Guess>> {
        let rule = &self.rules[self.need.kind];
        let tracks = space.all(0..rule.slots as Var + Var::from(self.aspect.is_value))?;
        let claimed = space.and(&*Compiler::new(space, &[]).compile(&claim.and(&rule.domain))?, &tracks)?;
        if claimed.tracks() != tracks.tracks() {
            return Ok(None);
        }
        let mut automata = vec![None; self.rules.len()];
        automata[self.need.kind] = Some(claimed);
        self.proved(space, Guess { aspect: self.aspect, automata, ceiling: None })
    }

    fn learnt(&mut self, space: Space, tables: &[Table]) -> Result<Option<Guess>> {
        let mut automata = vec![None; self.rules.len()];
        let mut largest = 0;
        for kind in &self.kinds {
            let slots = self.rules[*kind].slots;
            let Some(learner) = Learner::of(space, &tables[*kind], slots)? else { return Ok(None) };
            let with_value = |all, value: u8| {
                space.or(&all, &space.and(&learner.having(value)?, &space.constant(slots as Var, &value.into())?)?)
            };
            largest = largest.max(learner.largest());
            automata[*kind] = Some(match self.aspect.is_value {
                true => (0..=learner.largest()).try_fold(space.truth(false)?, with_value)?,
                false => learner.having(0)?,
            });
        }
        self.proved(
            space,
            Guess { aspect: self.aspect, automata, ceiling: Some((u32::from(largest) + 1).next_power_of_two()) },
        )
    }
}
