//! The proof of some laws, for Walnut to do again. It gets the moves as formulas, and only the laws as automata.

use std::fmt::Write;
use std::rc::Rc;

use super::law::Law;
use super::proof::TOTAL;
use super::read::{Move, Rule};
use crate::automata::{Folder, Formula, Linear, Script, Space, Var};
use crate::check::Program;
use crate::diagnostic::Result;

/// The values of a move's parts, and their running xors, are the variables from this one. No rule has so many.
const FIRST_VALUE: Var = 1 << 30;

const INSTRUCTIONS: &str = "\
To check this proof with Walnut 4, run in this folder

    java -cp WALNUT/bin Main.Prover proof.txt

It holds if each `eval` prints TRUE. What is left to trust is that the formulas named `move…` are the rule's moves.

  no_fault…     no position makes the rule fail
  ends…         a measure falls at the move, so play ends
  covers…       the law speaks of just the positions that exist
  never_keeps…  no move joins two lost positions, or two of one value
  reaches…      each other position has a move to a lost one, or each lower value is reached

In misère play, the end of play counts as a move to a lost position.
";

/// The laws must be in the numeration of the space.
pub(super) fn for_walnut(laws: &[Rc<Law>], space: Space, program: &Program) -> Result<Folder> {
    let mut script = Script::new(space)?;
    let mut notes = INSTRUCTIONS.to_owned();
    for (number, law) in laws.iter().enumerate() {
        let _ = writeln!(notes, "\n{}\n", law.account(program));
        let mut relations = vec![0; law.rules.len()];
        let kinds = || law.guess.automata.iter().enumerate().filter_map(|(kind, own)| Some((kind, own.as_ref()?)));
        for (kind, automaton) in kinds().filter(|(_, automaton)| !automaton.tracks().is_empty()) {
            relations[kind] = script.give(&format!("law{number}_{kind}"), automaton);
            let mut tracks = law.names(kind, program);
            tracks.extend(law.guess.aspect.is_value.then(|| "value".to_owned()));
            let name = &program.game(law.rules[kind].kind.game).signature.name;
            let _ = writeln!(
                notes,
                "  law{number}_{kind}({}) is about `{name}`, with x0, x1, … for those.",
                tracks.join(", ")
            );
        }
        let checker = Checker { law, relations };
        kinds().try_for_each(|(kind, _)| checker.check(&mut script, kind, &format!("{number}_{kind}")))?;
    }
    Ok([script.finish(), vec![("README.txt".to_owned(), notes)]].concat())
}

struct Checker<'a> {
    law: &'a Law,
    /// For each kind, the script's number for its automaton.
    relations: Vec<usize>,
}

impl Checker<'_> {
    fn check(&self, script: &mut Script, kind: usize, title: &str) -> Result<()> {
        let rule @ Rule { domain, .. } = &self.law.rules[kind];
        let aspect = self.law.guess.aspect;
        for (index, fault) in rule.faults.iter().enumerate() {
            script.deny(&format!("no_fault{title}_{index}"), &fault.formula)?;
        }
        let (mut reached, mut has_move) = (Formula::from(false), Formula::from(false));
        for (index, one) in rule.moves.iter().enumerate() {
            let relation = script.define(&format!("move{title}_{index}"), &one.relation())?;
            let falls = Formula::all(one.parts.iter().map(|part| self.falls(kind, part)));
            script.deny(&format!("ends{title}_{index}"), &relation.and(&falls.not()))?;
            let parts: Vec<Var> = one.variables().filter(|variable| *variable as usize >= rule.slots).collect();
            reached = reached.or(&relation.and(&self.after(one)?).for_some(parts.clone()));
            has_move = has_move.or(&relation.for_some(parts));
        }
        let total = Linear::of(TOTAL);
        if aspect.misere {
            let is_zero = if aspect.is_value { Formula::equal(&total, &Linear::default()) } else { true.into() };
            reached = reached.or(&has_move.not().and(&is_zero));
        }
        let reached = script.define(&format!("options{title}"), &reached)?;
        let value = rule.slots as Var;
        let said = self.said(kind, &(0..value).collect::<Vec<Var>>(), value);
        let [is_off, is_kept, is_missed] = if aspect.is_value {
            let has_value = said.for_some(vec![value]);
            let lower = Formula::less(&total, &Linear::of(value));
            let same = Formula::equal(&total, &Linear::of(value));
            [
                domain.choose(&has_value.not(), &has_value),
                said.and(&reached).and(&same),
                said.and(&lower).and(&reached.not()),
            ]
        } else {
            [said.and(&domain.not()), said.and(&reached), domain.and(&said.not()).and(&reached.not())]
        };
        let claims = [("covers", is_off), ("never_keeps", is_kept), ("reaches", is_missed)];
        claims.iter().try_for_each(|(claim, failure)| script.deny(&format!("{claim}{title}"), failure))
    }

    /// That the position is lost, or has the value.
    fn said(&self, kind: usize, slots: &[Var], value: Var) -> Formula {
        match &self.law.guess.automata[kind] {
            Some(automaton) if automaton.tracks().is_empty() => (!automaton.is_empty()).into(),
            _ => {
                let value = self.law.guess.aspect.is_value.then_some(value);
                Formula::holds(self.relations[kind], slots.iter().copied().chain(value).collect())
            }
        }
    }

    /// That the move's parts are lost, or have the value `TOTAL`.
    fn after(&self, one: &Move) -> Result<Formula> {
        let Some(((kind, slots), others)) = one.parts.split_first() else { return Ok(self.law.guess.at_the_end()) };
        let running = |index: usize| if index == others.len() { TOTAL } else { FIRST_VALUE + 2 * index as Var };
        others.iter().enumerate().try_fold(self.said(*kind, slots, running(0)), |so_far, (index, (kind, slots))| {
            let [earlier, own] = [running(index), running(index) + 1];
            let xor = self.law.guess.xor(self.law.numeration, [earlier, own, running(index + 1)])?;
            Ok(so_far.and(&self.said(*kind, slots, own).and(&xor).for_some(vec![own])).for_some(vec![earlier]))
        })
    }

    fn falls(&self, from: usize, (to, slots): &(usize, Vec<Var>)) -> Formula {
        let ending = &self.law.ending;
        let by_rank = Formula::from(ending.ranks[*to] < ending.ranks[from]);
        let by_measure = ending.measures.iter().rev().fold(by_rank, |otherwise, gauge| {
            let (stays, falls) = gauge.change(self.law.rules[from].slots, slots);
            stays.and(&falls.or(&otherwise))
        });
        if ending.stages[*to] == ending.stages[from] {
            by_measure
        } else {
            (ending.stages[*to] < ending.stages[from]).into()
        }
    }
}
