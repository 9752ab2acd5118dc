//! Queries from compiled code that go to the engine, since they have no table of their own.

use std::cell::RefCell;
use std::rc::Rc;

use super::driver::resolve_from_outside;
use super::runtime::convert::{Words, inflate};
use super::runtime::{FAILED, callout};
use super::table::Table;
use super::types::{Term, Type, split};
use super::{Formula, Jit};
use crate::game::{Measure, Question};

/// What `ask` gives for a position that does not exist.
pub(super) const MISSING: i64 = -2;

/// A question that no one table was known to answer when the code was compiled.
pub(super) struct Query {
    position: Type,
    measure: Measure,
    misere: bool,
    direct: Option<Direct>,
    /// The table that served last, after the words of its fixed arguments.
    latest: RefCell<Option<(Words, Rc<Table>)>>,
}

pub(super) struct Direct {
    pub formula: Rc<dyn Formula>,
    /// Which of the position's words it takes.
    pub places: Vec<usize>,
}

impl Query {
    pub fn new(position: Type, measure: Measure, misere: bool, direct: Option<Direct>) -> Self {
        Self { position, measure, misere, direct, latest: RefCell::default() }
    }

    /// For a single game with flat arguments: the words of those that the table fixes, and of its key.
    fn divide(&self, table: &Table, words: &[i64]) -> Option<(Words, Words)> {
        let Type::Position(terms) = &self.position else { return None };
        let [Term { arguments, many: false, .. }] = &terms[..] else { return None };
        let (mut fixed, mut key, mut expected) = (Words::new(), Words::new(), table.schema.types.iter());
        for ((ty, own), value) in split(arguments.fields(), &words[1..]).zip(&table.fixed) {
            (if value.is_some() { ty.is_flat() } else { expected.next() == Some(ty) }).then_some(())?;
            (if value.is_some() { &mut fixed } else { &mut key }).extend_from_slice(own);
        }
        Some((fixed, key))
    }
}

/// Takes the position from `scratch`.
pub(super) extern "C" fn ask(jit: &Jit, query: &Query) -> i64 {
    let (words, latest) = (jit.context.given(query.position.width()), query.latest.borrow().clone());
    if let Some(Direct { formula, places }) = &query.direct {
        let numbers: Words = places.iter().map(|place| words[*place]).collect();
        match formula.answer(&jit.searcher, query.measure, &numbers) {
            Ok(Some(answer)) => return answer,
            Ok(None) => {}
            Err(error) => return callout::fail(jit, error),
        }
    }
    if let Some((fixed, table)) = latest.filter(|(_, table)| !table.is_refused())
        && let Some((_, key)) = query.divide(&table, &words).filter(|(own, _)| *own == fixed)
    {
        jit.context.give(&key);
        return resolve_from_outside(jit, &table);
    }
    let position =
        match inflate(&words, &query.position, &jit.searcher.interpreter).and_then(|value| value.position().ok()) {
            Some(position) if position.is_missing() => return MISSING,
            Some(position) if query.misere => position.misere(),
            Some(position) => position,
            None => return FAILED,
        };
    let answer = match jit.searcher.measure(query.measure, &position) {
        Ok(answer) => answer.try_into().unwrap_or(FAILED),
        Err(error) => callout::fail(jit, error),
    };
    if let Some(atom) = position
        .convention()
        .0
        .atom()
        .filter(|atom| query.position != Type::Boxed && !jit.searcher.trusts_claim(atom.game.id))
    {
        let (question, (fixed, _)) =
            (Question { game: atom.game.id, measure: query.measure, misere: query.misere }, jit.divide(atom));
        let table = jit.existing_table(question, &fixed).filter(|_| !jit.theorems.answer(question, &fixed));
        query.latest.replace(table.and_then(|table| Some((query.divide(&table, &words)?.0, table))));
    }
    answer
}
