//! Values whose type or length depends on the variables. An operation on one is read once for each case.

use std::rc::Rc;

use super::{Reader, Term, Yielded, counters, refuse};
use crate::automata::Formula;
use crate::diagnostic::Result;
use crate::value::Value;

const MOST_CASES: usize = 16;
/// Of known values, or of positions.
const MOST_ALTERNATIVES: usize = 1024;
const TOO_MANY: &str = "there are too many cases to write out";
/// A filtered list of more items can only be gone through, or searched with `in`.
const LONGEST_FILTERED: usize = 8;

/// Exactly one of the conditions holds.
pub(super) type Cases = Vec<(Formula, Term)>;

/// Joins the cases of each `none` or string. Other values can be equal and still be told apart, by their order.
pub(super) fn merged(cases: impl Iterator<Item = (Formula, Value)>) -> Vec<(Formula, Value)> {
    let mut distinct: Vec<(Formula, Value)> = Vec::new();
    for (guard, value) in cases {
        let is_simple = matches!(value, Value::None) || value.text().is_ok();
        match distinct.iter_mut().find(|(_, other)| is_simple && *other == value) {
            Some(case) => case.0 = case.0.or(&guard),
            None => distinct.push((guard, value)),
        }
    }
    distinct
}

/// Each round of a loop can double a variable's alternatives.
pub(super) fn few<T>(alternatives: Vec<T>) -> Result<Vec<T>> {
    if alternatives.len() > MOST_ALTERNATIVES { refuse(TOO_MANY) } else { Ok(alternatives) }
}

impl Term {
    pub(super) fn cases(self) -> Cases {
        if let Term::Either(cases) = self { cases } else { vec![(true.into(), self)] }
    }

    /// Whether one term of the same form can stand for both.
    fn is_like(&self, other: &Term) -> bool {
        match (self, other) {
            (Term::Int(_), Term::Int(_)) | (Term::Bool(_), Term::Bool(_)) | (Term::Cases(_), Term::Cases(_)) => true,
            (Term::List { is_tuple, items }, Term::List { is_tuple: same, items: others }) => {
                is_tuple == same && items.len() == others.len()
            }
            _ => false,
        }
    }
}

impl Reader<'_> {
    /// `choose`, for terms of different forms.
    pub(super) fn either(&mut self, condition: &Formula, then: Term, otherwise: Term) -> Result<Term> {
        let mut cases: Cases = then.cases().into_iter().map(|(guard, term)| (condition.and(&guard), term)).collect();
        for (guard, term) in otherwise.cases() {
            let guard = condition.not().and(&guard);
            match cases.iter_mut().find(|(_, other)| other.is_like(&term)) {
                Some(case) => *case = (case.0.or(&guard), self.choose(&guard, term, case.1.clone())?),
                None => cases.push((guard, term)),
            }
        }
        if cases.len() > MOST_CASES { refuse(TOO_MANY) } else { Ok(Term::Either(cases)) }
    }

    /// Reads an operation for each case of its operands.
    pub(super) fn by_cases<const N: usize>(
        &mut self,
        operands: [Term; N],
        read: &dyn Fn(&mut Self, [Term; N]) -> Result<Term>,
    ) -> Result<Term> {
        self.by_cases_of_all(operands.into(), &|reader, terms| {
            read(reader, std::array::from_fn(|at| terms[at].clone()))
        })
    }

    pub(super) fn by_cases_of_all(
        &mut self,
        mut operands: Vec<Term>,
        read: &dyn Fn(&mut Self, Vec<Term>) -> Result<Term>,
    ) -> Result<Term> {
        self.interpreter.budget.spend(super::expressions::READING_WORK)?;
        let Some(place) = operands.iter().position(|term| matches!(term, Term::Either(_) | Term::Listed(_))) else {
            return read(self, operands);
        };
        let mut result: Option<Term> = None;
        for (guard, term) in self.by_length(operands[place].clone())?.cases() {
            operands[place] = term;
            let own = self.under(&guard, |reader| reader.by_cases_of_all(operands.clone(), read))?;
            result = Some(match result {
                Some(others) => self.choose(&guard, own, others)?,
                None => own,
            });
        }
        Ok(result.expect("a term has a case"))
    }

    /// A short filtered list as a case for each length. Any other term is left as it is.
    fn by_length(&mut self, term: Term) -> Result<Term> {
        let Term::Listed(yielded) = term else { return Ok(term) };
        if yielded.len() > LONGEST_FILTERED || yielded.iter().any(|one| !counters(&one.order).is_empty()) {
            return refuse("this list can be long, so it can only be gone through or searched with `in`");
        }
        let list = |items: Vec<Term>| Term::List { is_tuple: false, items };
        yielded.iter().try_fold(list(Vec::new()), |shorter, one| {
            let longer = self.by_cases([shorter.clone()], &|reader, [shorter]| {
                Ok(list([reader.items(&shorter)?, vec![one.term.clone()]].concat()))
            })?;
            self.choose(&one.path, longer, shorter)
        })
    }

    /// What a comprehension gives.
    pub(super) fn listed(yielded: Vec<Yielded>) -> Term {
        match yielded.iter().all(|one| one.order.len() == 1 && one.path.as_truth() == Some(true)) {
            true => Term::List { is_tuple: false, items: yielded.into_iter().map(|one| one.term).collect() },
            false => Term::Listed(Rc::from(yielded)),
        }
    }

    /// Reads code in which the counters of a comprehension stand for one item. They cannot stand for two at once.
    pub(super) fn with_item<T>(&mut self, one: &Yielded, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (own, outer) = (counters(&one.order), self.in_use.len());
        if own.iter().any(|counter| self.in_use.contains(counter)) {
            return refuse("this list is used inside a loop over itself; write its range here instead");
        }
        self.in_use.extend(own);
        let outcome = read(self);
        self.in_use.truncate(outer);
        outcome
    }
}
