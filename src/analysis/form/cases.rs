//! A move whose target has `min`, `max` or `if` in it is read once for each way that they can come out.

use super::terms::{Part, Term, at_most, both};
use super::{Affine, Bindings, Guard, Paths, Reader};
use crate::check::tree::Expr;

const MOST_CASES: usize = 16;

#[derive(Default)]
pub(super) struct Case {
    /// For each choice on the way, which was taken and how many there are.
    choices: Vec<(usize, usize)>,
    passed: usize,
    guards: Vec<Guard>,
}

/// A sum's parts, and where the move leads to it.
pub(super) type Target = (Vec<Part>, Vec<Guard>);

impl Reader<'_> {
    pub(super) fn targets(&mut self, target: &Expr, scope: &Bindings) -> Option<Vec<Target>> {
        let mut targets = Vec::new();
        let mut choices = Vec::new();
        while targets.len() < MOST_CASES {
            self.case = Some(Case { choices, ..Case::default() });
            let (parts, conditions) = self.term(target, scope)?.position()?;
            let mut case = self.case.take()?;
            case.guards.extend(conditions.into_iter().map(Guard::NotNegative));
            targets.push((parts, case.guards));
            choices = case.choices;
            let Some(open) = choices.iter().rposition(|(taken, count)| taken + 1 < *count) else {
                return Some(targets);
            };
            choices.truncate(open + 1);
            choices[open].0 += 1;
        }
        None
    }

    /// The index of the outcome that this case takes. Each outcome is given by where it holds.
    pub(super) fn choose(&mut self, outcomes: &[Paths]) -> Option<usize> {
        let ways: Vec<(usize, &Vec<Guard>)> = outcomes
            .iter()
            .enumerate()
            .flat_map(|(index, paths)| paths.iter().map(move |path| (index, path)))
            .collect();
        let case = self.case.as_mut()?;
        if case.passed == case.choices.len() {
            case.choices.push((0, ways.len()));
        }
        let (outcome, guards) = ways.get(case.choices[case.passed].0)?;
        case.passed += 1;
        case.guards.extend(*guards);
        Some(*outcome)
    }

    /// The term as it is in this case, with each `min` and `max` decided.
    pub(super) fn decided(&mut self, term: &Term) -> Option<Affine> {
        let (Term::Least(terms) | Term::Greatest(terms)) = term else { return term.linear() };
        // Of equal terms, the first counts.
        let beats = |index: usize, other: usize| match term {
            Term::Least(_) => at_most(&terms[index], i128::from(other < index), &terms[other]),
            _ => at_most(&terms[other], i128::from(other < index), &terms[index]),
        };
        let wins = |index: usize| {
            let mut others = (0..terms.len()).filter(|other| *other != index);
            others.try_fold(vec![Vec::new()], |paths, other| both(&paths, &beats(index, other)?))
        };
        let chosen = self.choose(&(0..terms.len()).map(wins).collect::<Option<Vec<Paths>>>()?)?;
        self.decided(&terms[chosen])
    }
}
