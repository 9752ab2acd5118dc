//! Remembers what has been recognised in each game.

use crate::game::Measure;
use std::cell::RefCell;
use std::rc::Rc;

use hashbrown::HashMap;

use super::Engine;
use crate::analysis::{lets_read_by, unchanging};
use crate::check::tree::GlobalId;
use crate::interpret::Withheld;
use crate::theory::misere::Rules;
use crate::theory::recognised::Recognised;
use crate::value::{Atom, GameId, Value};

pub(super) type KnownRules = RefCell<HashMap<GameId, Variants>>;

pub(super) struct Variants {
    /// Which parameters no move changes.
    is_fixed: Vec<bool>,
    /// The `let`s that the rule reads and that had no value when it was last read.
    unset_lets: Vec<GlobalId>,
    has_tried_lets: bool,
    has_shown_any: bool,
    /// How many readings have left the rule's small positions to a table, less those that have not.
    misses: i64,
    /// By the values of the fixed parameters. `None` where nothing was recognised.
    rules: HashMap<Vec<Option<Value>>, Option<Rc<Recognised>>>,
}

/// A game is not read again for new parameters once this many sets of them have shown nothing.
const FRUITLESS_READINGS: usize = 64;
/// After this many misses, it is read only where a table cannot serve. A reading costs more than a small table.
const MOST_MISSES: i64 = 8;
const STEPS_FOR_A_LET: u64 = 2_000_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    /// A table would give the same answer, perhaps more slowly.
    Speed,
    /// The heap is too large for a table, or a proof is wanted.
    Answer,
}

impl Engine {
    fn variants<T>(&self, game: GameId, with: impl FnOnce(&mut Variants) -> T) -> T {
        let new = || Variants {
            is_fixed: unchanging(&self.program, game),
            unset_lets: lets_read_by(&self.program, game),
            has_tried_lets: false,
            has_shown_any: false,
            misses: 0,
            rules: HashMap::new(),
        };
        let mut known = self.known_rules.borrow_mut();
        let variants = known.entry(game).or_insert_with(new);
        if variants.unset_lets.extract_if(.., |id| self.globals.get(*id).is_some()).count() > 0 {
            variants.rules.retain(|_, rule| rule.is_some());
            variants.misses = 0;
        }
        with(variants)
    }

    pub(super) fn fold_varying<T>(&self, atom: &Atom, start: T, add: impl FnMut(T, &Value) -> T) -> T {
        self.variants(atom.game.id, |variants| {
            let arguments = atom.arguments.iter().zip(&variants.is_fixed);
            arguments.filter(|(_, fixed)| !**fixed).map(|(argument, _)| argument).fold(start, add)
        })
    }

    /// Computes the pure `let`s that the rule reads, if that is quick, since reading a rule computes none.
    fn try_lets(&self, game: GameId) {
        if !self.variants(game, |variants| std::mem::replace(&mut variants.has_tried_lets, true)) {
            self.budget.unpaused(|| self.compute_lets(game, STEPS_FOR_A_LET));
        }
    }

    /// Gives each of those `let`s so many steps. The search reports their errors, if it ever needs them.
    pub(super) fn compute_lets(&self, game: GameId, steps: u64) {
        for id in self.variants(game, |variants| variants.unset_lets.clone()) {
            let compute = || self.budget.within(steps, || self.interpreter().global(id));
            drop(self.globals.withholding(Withheld::Impure, compute));
        }
    }

    pub(super) fn rule_for(&self, need: Need, atom: &Atom) -> Option<Rc<Recognised>> {
        self.try_lets(atom.game.id);
        let fixed: Vec<Option<Value>> = self.variants(atom.game.id, |variants| {
            let arguments = atom.arguments.iter().zip(&variants.is_fixed);
            let is_fruitless = !variants.has_shown_any && variants.rules.len() >= FRUITLESS_READINGS;
            arguments
                .map(|(argument, fixed)| {
                    ((*fixed || argument.is_integer()) && !is_fruitless).then(|| fixed.then(|| argument.clone()))
                })
                .collect::<Option<_>>()
        })?;
        self.recognised(need, atom.game.id, &fixed)
    }

    pub(super) fn recognised(&self, need: Need, game: GameId, fixed: &[Option<Value>]) -> Option<Rc<Recognised>> {
        if let Some(known) = self.variants(game, |variants| variants.rules.get(fixed).cloned()) {
            return known;
        }
        if need == Need::Speed && self.variants(game, |variants| variants.misses >= MOST_MISSES) {
            return None;
        }

        let rule =
            Recognised::of(&self.searcher(), game, fixed).filter(|_| !self.program.game(game).retired).map(Rc::new);
        // A reading that was cut short shows nothing about the rule.
        if self.budget.poll().is_ok() {
            self.variants(game, |variants| {
                variants.has_shown_any |= rule.is_some();
                variants.misses +=
                    if rule.as_ref().is_some_and(|rule| rule.always_answers(Measure::Wins)) { -1 } else { 1 };
                variants.rules.insert(fixed.to_vec(), rule.clone())
            });
        }
        rule
    }
}

impl Rules for Engine {
    fn parameters_of(&self, atom: &Atom) -> Vec<Value> {
        self.variants(atom.game.id, |variants| {
            atom.arguments
                .iter()
                .zip(&variants.is_fixed)
                .filter(|(_, fixed)| **fixed)
                .map(|(argument, _)| argument.clone())
                .collect()
        })
    }

    fn rule_of(&self, atom: &Atom) -> Option<Rc<Recognised>> {
        self.rule_for(Need::Answer, atom)
    }
}
