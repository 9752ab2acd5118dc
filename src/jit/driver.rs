//! Runs compiled rules to any depth, and has the interpreter solve the positions that they give up on.
//!
//! Compiled code recurses on a little of the machine's stack. When it stops short, each position that was in progress
//! joins the line, and the driver then runs them again from the innermost, each with the whole of that stack.

use std::cell::RefCell;
use std::rc::Rc;

use dashu_int::IBig;

use super::Jit;
use super::line::Line;
use super::lower::{Unit, compile_rule};
use super::runtime::convert::{Words, flatten_fields, inflate_fields};
use super::runtime::{FAILED, Reason};
use super::sweep::Sweep;
use super::table::{Key, MAX_ANSWER, Table};
use super::types::Type;
use crate::budget::stack_pointer;
use crate::diagnostic::Result;
use crate::game::{Measure, Question};
use crate::value::{Atom, Position, Value};

const SEARCH_STACK_BYTES: usize = 1 << 20;
/// No driver starts with less stack than this, or inside more drivers than this.
const SPARE_STACK_BYTES: usize = 12 << 20;
const MOST_NESTED: usize = 4096;
/// Past this many, a table is given up if the interpreter has had to solve most of its positions.
const TOLERATED_BAILS: i64 = 200;

impl Jit<'_> {
    /// The answer for a single game. `None` leaves the position to the search that asked.
    pub fn measure(&self, measure: Measure, position: &Position) -> Result<Option<IBig>> {
        let (inner, misere) = position.convention();
        let Some(atom) = inner.atom().filter(|atom| !self.program().game(atom.game.id).retired) else {
            return Ok(None);
        };
        let (question, (fixed, key)) = (Question { game: atom.game.id, measure, misere }, self.divide(atom));
        // With `same`, moves come in another order. A search that stopped early could then miss the cycle that `best_move` would fall into.
        let by_value = || Ok(self.searcher.search(Measure::Value, position)?.min(IBig::ONE));
        let needs_value = measure == Measure::Wins && self.searcher.trusts_claim(atom.game.id);
        if key.iter().any(|argument| matches!(argument, Value::Big(_))) {
            return Ok(None);
        }
        if measure == Measure::Wins
            && let Some(values) = self.existing_table(Question { measure: Measure::Value, ..question }, &fixed)
            && let Some(value) =
                self.hosting(|| self.words_for(&values, &key).and_then(|words| self.known(&values, &words)))
        {
            return Ok(Some(IBig::from(value != 0)));
        }
        let existing = self.existing_table(question, &fixed);
        if existing.is_none()
            && let Some(answer) = self
                .while_cold(atom, || if needs_value { by_value() } else { self.searcher.search(measure, position) })?
        {
            return Ok(Some(answer));
        }
        let answer = self.hosting(|| match self.fitting_table(question, fixed, &key) {
            Some((words, table)) if table.is_refused() => Ok(self.known(&table, &words)),
            Some((_, table)) if needs_value && !self.prefers_pruning(&table) => {
                Ok(self.measure(Measure::Value, position)?.map(|value| i64::from(!value.is_zero())))
            }
            Some((words, table)) => self.solve_somehow(&table, &words),
            None => Ok(None),
        })?;
        Ok(answer.map(IBig::from))
    }

    /// A table that takes the key, and the key's words. The caller is hosting.
    pub(super) fn fitting_table(
        &self,
        question: Question,
        fixed: Vec<Option<Value>>,
        key: &[Value],
    ) -> Option<(Words, Rc<Table>)> {
        let fitted = |table: Option<Rc<Table>>| table.and_then(|table| Some((self.words_for(&table, key)?, table)));
        fitted(self.existing_table(question, &fixed))
            .or_else(|| fitted(self.wider_table(question, fixed, &key.iter().map(Type::of).collect::<Vec<Type>>())))
    }

    /// Interprets for as long as that is cheaper than compiling. A game that already has tables gets longer.
    fn while_cold(&self, atom: &Atom, search: impl FnOnce() -> Result<IBig>) -> Result<Option<IBig>> {
        let (heat, tables) = self.family(atom.game.id, |family| (family.heat, family.tables.len()));
        let (allowance, before) =
            ((self.state.hot * if tables < 4 { 1 } else { 10 }).saturating_sub(heat), self.budget().work());
        if allowance == 0 {
            return Ok(None);
        }
        let outcome = self.budget().within(allowance, search);
        self.family(atom.game.id, |family| family.heat = heat + (self.budget().work() - before));
        outcome
    }

    /// The words may point into the key.
    fn words_for(&self, table: &Table, key: &[Value]) -> Option<Words> {
        let mut words = Words::new();
        flatten_fields(key.iter().cloned(), &table.schema.types, &self.context.arena, &mut words).map(|()| words)
    }

    fn pack(&self, table: &Table, words: &[i64]) -> Option<Key> {
        let mut key = Key::new();
        table.schema.pack(words, &self.searcher.interpreter, &mut key).map(|()| key)
    }

    pub(super) fn known(&self, table: &Table, words: &[i64]) -> Option<i64> {
        table
            .dense
            .index_of(words)
            .map_or_else(|| table.get_hashed(&self.pack(table, words)?), |index| table.dense.get(index))
    }

    pub(super) fn position_of(&self, table: &Table, key: &[u32]) -> Option<Position> {
        let interpreter = &self.searcher.interpreter;
        let varying: Vec<Value> = self.hosting(|| {
            inflate_fields(&table.schema.unpack(key, &self.context.arena)?, &table.schema.types, interpreter)
        })?;
        let mut varying = varying.into_iter();
        let arguments = table.fixed.iter().filter_map(|fixed| fixed.clone().or_else(|| varying.next()));
        let position = Position::of(&self.program().game(table.question.game).signature, arguments);
        Some(if table.question.misere { position.misere() } else { position })
    }

    /// Solves a position and all below it. The caller is hosting.
    #[inline]
    pub(super) fn solve(&self, table: &Table, words: &[i64]) -> Result<Option<i64>> {
        let nesting = &self.state.nesting;
        if nesting.get() == MOST_NESTED || stack_pointer() < self.budget().stack_floor() + SPARE_STACK_BYTES {
            return Ok(self.known(table, words));
        }
        let _timer = self.searcher.statistics.time_game(table.question.game);
        table.fill(self.searcher.interpreter)?;
        nesting.set(nesting.get() + 1);
        let outcome = match self.attempt(table, || self.answer(table, words)) {
            FAILED => self.drive(table, words),
            answer => Ok(Some(answer)),
        };
        nesting.set(nesting.get() - 1);
        outcome
    }

    /// Runs one position's code with a fresh stretch of stack.
    #[inline]
    pub(super) fn attempt(&self, table: &Table, run: impl FnOnce() -> i64) -> i64 {
        let room = SEARCH_STACK_BYTES + 4 * table.ceiling.get().min(1 << 20) as usize;
        let outer = self.context.search_floor.replace((stack_pointer() - room) as i64);
        let answer = self.hosting(run);
        self.context.search_floor.set(outer);
        answer
    }

    /// Takes over after the first attempt has failed.
    #[cold]
    fn drive(&self, root: &Table, words: &[i64]) -> Result<Option<i64>> {
        let mut line = Line::default();
        self.follow(&mut line, root, words).map_err(|error| line.trace(self, error))
    }

    fn follow(&self, line: &mut Line, root: &Table, root_words: &[i64]) -> Result<Option<i64>> {
        let (mut failed, mut sweep) = (true, Sweep::default());
        loop {
            if failed {
                let (reason, unwound) = (self.context.reason.take(), self.context.unwound.take());
                let stranded = unwound.len == 0;
                let extended = line.extend(self, &unwound);
                match reason {
                    Reason::Stop(error) => return Err(error),
                    _ if stranded => return Ok(None),
                    Reason::Retry => extended.and_then(|()| sweep.take_turn(self, line, root, root_words))?,
                    Reason::Bail if extended.and_then(|()| self.interpret_last(line))? => {}
                    Reason::Bail => return Ok(None),
                }
                if sweep.is_complete() {
                    line.clear();
                }
            }
            self.budget().poll()?;
            let Some((table, key)) = line.pop(self) else { return Ok(self.known(root, root_words)) };
            failed = self.attempt(&table, || self.answer_at(&table, &key)) == FAILED;
        }
    }

    /// Has the interpreter solve the innermost position. False if no table can hold the answer.
    fn interpret_last(&self, line: &mut Line) -> Result<bool> {
        let Some((table, key)) = line.pop(self) else { return Ok(false) };
        let Some(position) = self.position_of(&table, &key) else { return Ok(false) };
        let awaits = |code: &RefCell<Option<Rc<Unit>>>| code.borrow().clone().filter(|unit| !unit.awaited.is_empty());
        let waiting: Vec<Rc<Unit>> = table.code.iter().filter_map(awaits).collect();
        table.bails.set(table.bails.get() + 1);
        if table.bails.get() > TOLERATED_BAILS && 2 * table.bails.get() > table.positions.get() {
            self.refuse(&table, "its numbers pass 64 bits, or its values keep changing in kind");
        }
        let outcome = self.searcher.search(table.question.measure, &position);
        for unit in waiting {
            unit.stale.set(
                unit.stale.get() || unit.awaited.iter().any(|id| self.searcher.interpreter.globals.get(*id).is_some()),
            );
        }
        let Some(answer) = i64::try_from(outcome?).ok().filter(|answer| *answer <= MAX_ANSWER) else {
            self.refuse(&table, "its answers pass 31 bits");
            return Ok(false);
        };
        self.hosting(|| match table.schema.unpack(&key, &self.context.arena) {
            Some(words) => table.insert(&words, &key, answer, self.budget()).map(|()| true),
            None => Ok(false),
        })
    }

    fn refuse(&self, table: &Table, reason: &str) {
        table
            .refusal
            .borrow_mut()
            .get_or_insert_with(|| (reason.to_owned(), self.program().game(table.question.game).span));
    }

    /// Looks the position up, or runs its code. On failure it is among the unwound.
    #[inline]
    fn answer(&self, table: &Table, words: &[i64]) -> i64 {
        if let Some(index) = table.dense.index_of(words) {
            return table.dense.get(index).unwrap_or_else(|| self.run_inside(table, words, 0));
        }
        let mut key = Key::new();
        if table.schema.pack(words, &self.searcher.interpreter, &mut key).is_none() {
            return FAILED;
        }
        table.get_hashed(&key).unwrap_or_else(|| self.run_outside(table, words, &key))
    }

    #[inline(never)]
    pub(super) fn answer_at(&self, table: &Table, key: &[u32]) -> i64 {
        let (arena, mark) = (&self.context.arena, self.context.arena.top.get());
        let answer = table.schema.unpack(key, arena).map_or(FAILED, |words| match table.dense.index_of(&words) {
            Some(_) => self.answer(table, &words),
            None => table.get_hashed(key).unwrap_or_else(|| self.run_outside(table, &words, key)),
        });
        arena.release(mark);
        answer
    }

    /// Unless `sweep_to` is 0, this sweeps the last coordinate up to just below it.
    #[inline]
    pub(super) fn run_inside(&self, table: &Table, words: &[i64], sweep_to: i64) -> i64 {
        let mut arguments = [sweep_to; super::table::MAX_DIMENSIONS + 1];
        arguments.iter_mut().zip(words).for_each(|(argument, word)| *argument = *word);
        match self.code(table, true) {
            Some(unit) => unit.code.enter(&arguments),
            None => self.unwind(table, words),
        }
    }

    #[inline(never)]
    fn run_outside(&self, table: &Table, words: &[i64], key: &[u32]) -> i64 {
        table.make_room(words, self.budget());
        if let Err(stop) = table.fill(self.searcher.interpreter) {
            return self.context.fail(Reason::Stop(stop));
        }
        if let Some(index) = table.dense.index_of(words) {
            return table.dense.get(index).unwrap_or_else(|| self.run_inside(table, words, 0));
        }
        let answer = match self.code(table, false) {
            _ if (stack_pointer() as i64) < self.context.search_floor.get() => self.context.fail(Reason::Retry),
            Some(unit) => unit.code.enter(words),
            None => FAILED,
        };
        let answer = match answer {
            FAILED => FAILED,
            _ => self.context.or_stop(table.insert(words, key, answer, self.budget()).map(|()| answer)),
        };
        if answer == FAILED {
            self.context.unwound.borrow_mut().push(table.index, key);
        }
        answer
    }

    fn unwind(&self, table: &Table, words: &[i64]) -> i64 {
        if let Some(key) = self.pack(table, words) {
            self.context.unwound.borrow_mut().push(table.index, &key);
        }
        FAILED
    }

    #[inline]
    fn code(&self, table: &Table, inside: bool) -> Option<Rc<Unit>> {
        let current = table.code[usize::from(inside)].borrow().clone();
        current.filter(|unit| !unit.stale.get() && !table.is_refused()).or_else(|| self.compile(table, inside))
    }

    #[cold]
    fn compile(&self, table: &Table, inside: bool) -> Option<Rc<Unit>> {
        let table = Rc::clone(&self.state.tables.borrow().all[table.index]);
        while !table.is_refused() {
            match compile_rule(self, &table, inside).map(Rc::new) {
                // Compiling may replace a table that the code has already built in.
                Ok(unit) if unit.stale.get() => {}
                Ok(unit) => {
                    table.callout.set(unit.callout);
                    // `--stats` times a game in the driver, which the shortcut passes by.
                    if inside && (self.state.hot == 0 || !self.searcher.statistics.detailed) {
                        table.shortcut.set(unit.shortcut.map_or(0, |function| unit.code.address(function)));
                    }
                    table.code[usize::from(inside)].replace(Some(Rc::clone(&unit)));
                    return Some(unit);
                }
                Err(reason) => self.refuse(&table, reason),
            }
        }
        None
    }
}

/// A rule's look-up that its own code could not finish. The key is in `scratch`, as for the next two.
pub(super) extern "C" fn resolve(jit: &Jit, table: &Table) -> i64 {
    jit.answer(table, &jit.context.given(table.schema.width()))
}

pub(super) extern "C" fn resolve_from_outside(jit: &Jit, table: &Table) -> i64 {
    let outcome = jit.solve_somehow(table, &jit.context.given(table.schema.width()));
    jit.context.or_stop(outcome.map(|answer| answer.unwrap_or(FAILED)))
}

pub(super) extern "C" fn unwound(jit: &Jit, table: &Table) -> i64 {
    jit.unwind(table, &jit.context.given(table.schema.width()))
}

/// A rule has found an answer that its table, and so its code, was not built for.
pub(super) extern "C" fn outgrow(jit: &Jit, table: &Table, answer: i64) -> i64 {
    match answer {
        0..=MAX_ANSWER => {
            jit.context.fail(table.admit(answer, jit.budget()).map_or_else(Reason::Stop, |()| Reason::Retry))
        }
        _ => FAILED,
    }
}
