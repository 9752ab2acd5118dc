//! A law and its proof in words.

use super::ending::Gauge;
use super::law::Law;
use super::periods::{Grounds, Period};
use crate::check::Program;
use crate::diagnostic::{counted, grouped};

impl Law {
    pub fn account(&self, program: &Program) -> String {
        [self.stated(program), self.why_play_ends(program), self.what_was_checked()].join("\n")
    }

    fn stated(&self, program: &Program) -> String {
        let rule = &self.rules[self.root];
        let name = &program.game(rule.kind.game).signature.name;
        let what = if self.guess.aspect.is_value { "values" } else { "lost positions" };
        let play = if self.guess.aspect.misere { " in misère play" } else { "" };
        let how = match self.period() {
            Some((pattern, _)) => {
                let rise = if pattern.saltus.is_zero() { String::new() } else { format!(", plus {}", pattern.saltus) };
                format!("come back after {}{rise}, from heap {} on", pattern.period, pattern.preperiod)
            }
            None => {
                let shift =
                    if rule.shift == 0 { String::new() } else { format!(" of each integer plus {}", rule.shift) };
                let states = counted(self.automaton().states() as u64, "state");
                format!("are read off the digits{shift} ({}) by an automaton of {states}", self.numeration)
            }
        };
        format!("The {what} of `{name}`{play} {how}.")
    }

    fn why_play_ends(&self, program: &Program) -> String {
        let measures: Vec<String> = self.ending.measures.iter().map(|gauge| self.written(gauge, program)).collect();
        let has_other_kinds = self.guess.automata.iter().flatten().count() > 1;
        let otherwise = if has_other_kinds { ", or else leads on to another kind of position" } else { "" };
        match measures.join(", or else ") {
            falling if falling.is_empty() => "Play ends, since it never comes back to a game.".to_owned(),
            falling => format!("Play ends, since a move lowers {falling}{otherwise}."),
        }
    }

    fn what_was_checked(&self) -> String {
        if let Some(Period { grounds: Grounds::Theorem(reason), .. }) = &self.guess.period {
            return reason.clone();
        } else if let Some(Period { length, grounds: Grounds::Moves(computed), .. }) = &self.guess.period {
            let last = grouped((computed - 1).saturating_sub(self.rules[self.root].shift.into()) as u64);
            return format!(
                "Heaps up to {last} were computed, of each kind that play reaches. It was checked that every larger heap\n\
                 has the moves of the one {length} before it, but for one part that may be {length} longer (Guy and Smith)."
            );
        }
        let facts = match self.guess.aspect.is_value {
            true => "no move keeps the value, and each lower value is reached",
            false => "no move joins two lost positions, and every other position has a move to one",
        };
        let ending = if self.guess.aspect.misere { ", except where play has ended" } else { "" };
        format!("It was checked for all sizes that {facts}{ending}.")
    }

    /// What the slots of a kind are called in its game.
    pub(super) fn names(&self, kind: usize, program: &Program) -> Vec<String> {
        let kind = &self.rules[kind].kind;
        let parameters = &program.game(kind.game).signature.parameters;
        kind.arguments.iter().zip(parameters).flat_map(|(shape, name)| shape.names(name)).collect()
    }

    fn written(&self, gauge: &Gauge, program: &Program) -> String {
        let Gauge::Weighed(weights) = gauge else { return "the largest integer less the smallest".to_owned() };
        let others = (self.rules[self.root].slots + 1..).map(|place| format!("integer {place}"));
        let names = self.names(self.root, program).into_iter().chain(others);
        let term = |(weight, name): (&i64, String)| match weight {
            1 => name,
            -1 => format!("-{name}"),
            _ => format!("{weight} * {name}"),
        };
        let terms: Vec<String> = weights.iter().zip(names).filter(|(weight, _)| **weight != 0).map(term).collect();
        terms.join(" + ").replace("+ -", "- ")
    }
}
