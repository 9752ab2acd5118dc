//! A proved law, and what it answers: winners, values and the moves to a value.

use std::rc::Rc;

use dashu_int::IBig;
use hashbrown::HashSet;

use super::ending::Ending;
use super::proof::{Guess, TOTAL};
use super::read::{Move, Rank, Rule, counters};
use crate::automata::{Automaton, Compiler, Given, Linear, Numeration, Space, Var};
use crate::budget::Budget;
use crate::check::Program;
use crate::diagnostic::{Result, counted};
use crate::game::{Flow, GO_ON, Measure, MoveVisitor, STOP};
use crate::value::Position;

/// A variable that no move has.
const PREVIOUS: Var = 15;

pub(crate) struct Law {
    pub numeration: Numeration,
    pub(super) rules: Rc<[Rule]>,
    /// The kind that it was sought for.
    pub(super) root: usize,
    pub(super) guess: Guess,
    pub(super) ending: Ending,
}

impl Law {
    pub(super) fn automaton(&self) -> &Automaton {
        self.guess.automata[self.root].as_ref().expect("a law covers the kind that it was sought for")
    }

    /// The set of the lost positions, or the relation to the values.
    pub(super) fn relation(&self, is_value: bool, budget: &Budget) -> Result<Automaton> {
        if is_value == self.guess.aspect.is_value {
            return Ok(self.automaton().clone());
        }
        let space = Space { numeration: self.numeration, budget };
        let value = self.rules[self.root].slots as Var;
        space.keeping(space.and(self.automaton(), &space.constant(value, &IBig::ZERO)?)?, |track| track != value)
    }

    /// For the position with these integers, which exists. `None` if the law does not give that measure.
    pub fn measure(&self, measure: Measure, numbers: &[IBig], budget: &Budget) -> Result<Option<IBig>> {
        let given = slots(numbers);
        let value =
            || Ok(self.automaton().least(&given, &[numbers.len() as Var], budget)?.and_then(|mut found| found.pop()));
        match (measure, self.guess.aspect.is_value) {
            (Measure::Wins, false) => Ok(Some((!self.automaton().holds(&given, budget)?).into())),
            (Measure::Wins, true) => Ok(value()?.map(|value: IBig| value.min(IBig::ONE))),
            (Measure::Value, true) => value(),
            _ => Ok(None),
        }
    }

    /// Visits the distinct moves to the target value, in the rule's order. `None` if the law does not know them.
    pub fn moves_to(
        &self,
        program: &Program,
        numbers: &[IBig],
        target: &IBig,
        budget: &Budget,
        visit: MoveVisitor,
    ) -> Result<Option<Flow>> {
        if !self.guess.aspect.is_value && !target.is_zero() {
            return Ok(None);
        }
        let space = Space { numeration: self.numeration, budget };
        let given = [slots(numbers), vec![(TOTAL, target.clone())]].concat();
        let mut compiler = Compiler::new(space, &[]);
        let mut cursors = Vec::new();
        for one in &self.rules[self.root].moves {
            let automaton = space.and(&*compiler.compile(&one.guard)?, &self.guess.after(space, one)?)?;
            cursors.extend(Cursor::first(one, automaton, &given, budget)?);
        }
        let mut seen = HashSet::new();
        while let Some(index) = (0..cursors.len()).min_by_key(|index| cursors[*index].place()) {
            let cursor = &cursors[index];
            let part = |(kind, variables): &(usize, Vec<Var>)| {
                let kind = &self.rules[*kind].kind;
                Position::of(
                    &program.game(kind.game).signature,
                    kind.arguments(variables.iter().map(|variable| cursor.value(*variable))),
                )
            };
            let next = Position::sum(cursor.one.parts.iter().map(part))?;
            let next = if self.guess.aspect.misere { next.misere() } else { next };
            if seen.insert(next.clone()) && visit(&|| Ok(next.clone()))?.is_break() {
                return STOP.map(Some);
            }
            if !cursors[index].advance(space)? {
                cursors.swap_remove(index);
            }
        }
        GO_ON.map(Some)
    }

    /// What the proof consists of.
    pub(super) fn account(&self, program: &Program) -> String {
        let name = &program.game(self.rules[self.root].kind.game).signature.name;
        let (what, facts) = match self.guess.aspect.is_value {
            true => ("values", "no move keeps the value, and each lower value is reached"),
            false => ("lost positions", "no move joins two lost positions, and every other position has a move to one"),
        };
        let (play, ending) =
            if self.guess.aspect.misere { (" in misère play", ", except where play has ended") } else { ("", "") };
        let measures: Vec<String> = self.ending.measures.iter().map(|weights| self.written(weights, program)).collect();
        let end = match measures.join(", or else ") {
            falling if falling.is_empty() => "it never comes back to a game".to_owned(),
            falling => format!("a move lowers {falling}, or else leads on to another kind of position"),
        };
        let end = if self.guess.automata.iter().flatten().count() == 1 {
            end.replace(", or else leads on to another kind of position", "")
        } else {
            end
        };
        format!(
            "The {what} of `{name}`{play} are read off the digits ({}) by an automaton of {}.\nPlay ends, since {end}.\nIt was checked for all sizes that {facts}{ending}.",
            self.numeration,
            counted(self.automaton().states() as u64, "state"),
        )
    }

    fn written(&self, weights: &[i64], program: &Program) -> String {
        let kind = &self.rules[self.root].kind;
        let parameters = &program.game(kind.game).signature.parameters;
        let names = kind.arguments.iter().zip(parameters).flat_map(|(shape, name)| shape.names(name));
        let names = names.chain((self.rules[self.root].slots + 1..).map(|place| format!("integer {place}")));
        let term = |(weight, name): (&i64, String)| match weight {
            1 => name,
            -1 => format!("-{name}"),
            _ => format!("{weight} * {name}"),
        };
        let terms: Vec<String> = weights.iter().zip(names).filter(|(weight, _)| **weight != 0).map(term).collect();
        terms.join(" + ").replace("+ -", "- ")
    }
}

fn slots(numbers: &[IBig]) -> Vec<(Var, IBig)> {
    (0..).zip(numbers.iter().cloned()).collect()
}

/// Goes through the solutions of one move, in the order of its counters.
struct Cursor<'a> {
    one: &'a Move,
    automaton: Automaton,
    given: &'a Given,
    /// The counters, and then the other variables of the parts.
    wanted: Vec<Var>,
    found: Vec<IBig>,
}

impl<'a> Cursor<'a> {
    fn first(one: &'a Move, automaton: Automaton, given: &'a Given, budget: &Budget) -> Result<Option<Self>> {
        let variables =
            counters(&one.order).into_iter().chain(one.parts.iter().flat_map(|(_, variables)| variables.clone()));
        let wanted: indexmap::IndexSet<Var> =
            variables.filter(|variable| given.iter().all(|(known, _)| known != variable)).collect();
        let wanted: Vec<Var> = wanted.into_iter().collect();
        Ok(automaton.least(given, &wanted, budget)?.map(|found| Self { one, automaton, given, wanted, found }))
    }

    fn value(&self, variable: Var) -> IBig {
        let given = self.given.iter().map(|(known, value)| (known, value));
        let mut all = self.wanted.iter().zip(&self.found).chain(given);
        all.find(|(known, _)| **known == variable).map(|(_, value)| value.clone()).unwrap_or_default()
    }

    fn place(&self) -> Vec<IBig> {
        let number = |rank: &Rank| match rank {
            Rank::Step(step) => (*step).into(),
            Rank::Counter(counter) => self.value(*counter),
        };
        self.one.order.iter().map(number).collect()
    }

    /// False at the end.
    fn advance(&mut self, space: Space) -> Result<bool> {
        for level in (0..counters(&self.one.order).len()).rev() {
            let is_later = &(&Linear::of(PREVIOUS) - &Linear::of(self.wanted[level])) + &Linear::number(1);
            let later = space.and(&self.automaton, &space.linear(&is_later, false)?)?;
            let held = self.wanted[..level].iter().copied().chain([PREVIOUS]).zip(self.found.iter().cloned());
            let given: Vec<(Var, IBig)> = self.given.iter().cloned().chain(held).collect();
            if let Some(rest) = later.least(&given, &self.wanted[level..], space.budget)? {
                self.found.splice(level.., rest);
                return Ok(true);
            }
        }
        Ok(false)
    }
}
