//! The moves as automata, and the check that makes a guess a law.

use super::periods::Period;
use super::read::{Move, Rule};
use crate::automata::{Automaton, Compiler, Formula, Linear, Numeration, Space, Var};
use crate::diagnostic::{Diagnostic, Result};

/// Variables that neither a slot, a value nor a move has.
pub(super) const TOTAL: Var = 12;
const PART: Var = 13;
const NEXT: Var = 14;
/// The table's formula has the square of this many cases.
const LONGEST_XOR_TABLE: u32 = 128;

/// What a law gives for each kind of position: the lost ones, or each one's value on the track after its slots.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Aspect {
    pub is_value: bool,
    pub misere: bool,
}

/// The rules of some kinds of position, in one numeration. Other kinds have nothing.
pub(super) struct Relations {
    pub domains: Vec<Option<Automaton>>,
    /// For each move, the relation between the slots and the variables of its parts. It has a track for each of those.
    pub moves: Vec<Vec<Automaton>>,
}

impl Relations {
    pub fn of(space: Space, rules: &[Rule], kinds: &[usize]) -> Result<Self> {
        let mut compiler = Compiler::new(space, &[]);
        let mut relations = Self { domains: vec![None; rules.len()], moves: vec![Vec::new(); rules.len()] };
        for kind in kinds {
            let rule = &rules[*kind];
            let slots = || 0..rule.slots as Var;
            relations.domains[*kind] = Some(space.and(&*compiler.compile(&rule.domain)?, &space.all(slots())?)?);
            for one in &rule.moves {
                let relation = compiler.compile(&one.relation()).map_err(|obstacle| obstacle.at(one.span))?;
                relations.moves[*kind].push(space.and(&relation, &space.all(slots().chain(one.variables()))?)?);
            }
        }
        Ok(relations)
    }
}

/// A guess, or a law, for each kind of position that play reaches.
pub(super) struct Guess {
    pub aspect: Aspect,
    pub automata: Vec<Option<Automaton>>,
    /// A power of 2 above every value, if the values are known to have one.
    pub ceiling: Option<u32>,
    /// Of the kind that it was sought for, if it was made from one.
    pub period: Option<Period>,
}

impl Guess {
    /// Whether the guess is what one round of the rules makes of it. If play always ends, it is then the truth, by
    /// induction on the length of play.
    pub fn is_fixed_point(&self, space: Space, rules: &[Rule], relations: &Relations) -> Result<bool> {
        let mut kinds = Vec::new();
        for (kind, guessed) in self.automata.iter().enumerate() {
            let (Some(guessed), Some(domain)) = (guessed, &relations.domains[kind]) else { continue };
            let (rule, relations) = (&rules[kind], &relations.moves[kind]);
            // A wrong guess nearly always has a move that keeps its answer, which shows with no costly projection.
            let kept = space.renamed(guessed, |track| if track == rule.slots as Var { TOTAL } else { track })?;
            let mut options = Vec::new();
            for (one, relation) in rule.moves.iter().zip(relations) {
                options.push(self.after(space, one, relation)?);
                if space.meet(&options[options.len() - 1], &kept)? {
                    return Ok(false);
                }
            }
            kinds.push((guessed, domain, rule, relations, options));
        }
        for (guessed, domain, rule, relations, options) in kinds {
            if !space.are_equal(guessed, &space.and(domain, &self.round(space, rule, relations, options)?)?)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn round(&self, space: Space, rule: &Rule, relations: &[Automaton], options: Vec<Automaton>) -> Result<Automaton> {
        let value = rule.slots as Var;
        let mut reached = space.truth(false)?;
        let mut has_move = space.truth(false)?;
        for (option, relation) in options.into_iter().zip(relations) {
            reached = space.or(&reached, &space.keeping(option, |track| track < value || track == TOTAL)?)?;
            if self.aspect.misere {
                has_move = space.or(&has_move, &space.keeping(relation.clone(), |track| track < value)?)?;
            }
        }
        // In misère play, a position with no move counts as one with a move to the value 0.
        if self.aspect.misere {
            let zero = if self.aspect.is_value { space.constant(TOTAL, &0.into())? } else { space.truth(true)? };
            reached = space.or(&reached, &space.without(&zero, &has_move)?)?;
        }
        let missed = space.not(&reached)?;
        if !self.aspect.is_value {
            return Ok(missed);
        }
        let is_lower = space.linear(&(&(&Linear::of(TOTAL) - &Linear::of(value)) + &Linear::number(1)), false)?;
        let misses_lower = space.keeping(space.and(&missed, &is_lower)?, |track| track != TOTAL)?;
        space.without(&space.renamed(&missed, |track| if track == TOTAL { value } else { track })?, &misses_lower)
    }

    /// Those of the moves whose parts are lost, or have the value `TOTAL`.
    pub fn after(&self, space: Space, one: &Move, moves: &Automaton) -> Result<Automaton> {
        let part = |(kind, variables): &(usize, Vec<Var>), value: Var| {
            let guessed = self.automata[*kind].as_ref().expect("a guess covers every kind that play reaches");
            space.renamed(guessed, |track| variables.get(track as usize).copied().unwrap_or(value))
        };
        let Some((first, others)) = one.parts.split_first() else {
            return space.and(moves, &*Compiler::new(space, &[]).compile(&self.at_the_end())?);
        };
        debug_assert!(others.is_empty() || (self.aspect.is_value && !self.aspect.misere));
        others.iter().try_fold(space.and(moves, &part(first, TOTAL)?)?, |total, next| {
            let xor = Compiler::new(space, &[]).compile(&self.xor(space.numeration, [TOTAL, PART, NEXT])?)?;
            let added = space.keeping(space.and(&part(next, PART)?, &xor)?, |track| track != PART)?;
            let sum = space.keeping(space.and(&total, &added)?, |track| track != TOTAL)?;
            space.renamed(&sum, |track| if track == NEXT { TOTAL } else { track })
        })
    }

    /// What `after` asks of a move to no parts.
    pub fn at_the_end(&self) -> Formula {
        match self.aspect {
            Aspect { is_value: true, misere } => Formula::equal(&Linear::of(TOTAL), &Linear::number(u8::from(misere))),
            Aspect { misere, .. } => (!misere).into(),
        }
    }

    /// The third is the xor of the others. Outside base 2, that is a finite table.
    pub fn xor(&self, numeration: Numeration, variables: [Var; 3]) -> Result<Formula> {
        if numeration == Numeration::BINARY {
            return Ok(Formula::bitwise(|a, b| a ^ b, variables));
        }
        let Some(ceiling) = self.ceiling.filter(|ceiling| *ceiling <= LONGEST_XOR_TABLE) else {
            return Err(Diagnostic::limit("values this large can be added only in base 2"));
        };
        let is = |place: usize, number: u32| Formula::equal(&Linear::of(variables[place]), &Linear::number(number));
        let row = |a: u32| is(0, a).and(&Formula::any((0..ceiling).map(|b| is(1, b).and(&is(2, a ^ b)))));
        Ok(Formula::any((0..ceiling).map(row)))
    }
}
