//! What compiled code calls, and the state that it shares with them.
//!
//! A helper that returns `FAILED` makes the code give up. The interpreter then redoes the work exactly, or finds the
//! error and reports it, so no helper explains anything. A helper that gives several words leaves them in `scratch`.

pub(super) mod appends;
pub(super) mod board;
pub(super) mod callout;
pub(super) mod convert;
pub(super) mod held;
pub(super) mod memory;
pub(super) mod numbers;
pub(super) mod sequences;

use std::cell::{Cell, RefCell};

use super::Jit;
use super::table::{Schema, Trail};
use crate::diagnostic::{Diagnostic, Result};
use crate::interpret::Withheld;
use memory::Arena;

pub(super) const FAILED: i64 = -1;
pub(super) const SCRATCH_WORDS: usize = 64;

/// Compiled code has these fields' addresses built in.
pub(super) struct Context {
    /// The address of the `Jit` that entered the code, which the code passes to each helper.
    pub host: Cell<i64>,
    pub arena: Arena,
    /// Where a list's items wait until it is complete, since making an item may itself allocate.
    pub pile: Arena,
    pub scratch: [Cell<i64>; SCRATCH_WORDS],
    /// Below this address, a rule does not go on to another position but hands it to the driver.
    pub search_floor: Cell<i64>,
    /// Below this address, a function gives up.
    pub call_floor: Cell<i64>,
    /// The last coordinate of the position that a sweep has reached.
    pub swept_to: Cell<i64>,
    pub appends: RefCell<appends::Appends>,
    /// The keys whose look-ups are still to be made.
    pub deferred: RefCell<Vec<u32>>,
    /// The moves that are being listed.
    pub listed: RefCell<Box<super::listing::Listed>>,
    /// The `let`s that were withheld where the code was entered.
    pub withheld_outside: Cell<Withheld>,
    pub reason: RefCell<Reason>,
    /// The positions whose code has given up, the innermost first.
    pub unwound: RefCell<Trail>,
}

/// Why the code gave up.
#[derive(Default)]
pub(super) enum Reason {
    /// An overflow, an error or a value of an unforeseen kind: the innermost position needs the interpreter.
    #[default]
    Bail,
    /// The stack ran low, or a table has moved. The same work can be tried again.
    Retry,
    Stop(Diagnostic),
}

impl Context {
    pub fn new(arena_bytes: usize) -> Option<Box<Self>> {
        Some(Box::new(Self {
            host: Cell::new(0),
            arena: Arena::new(arena_bytes)?,
            pile: Arena::new(arena_bytes)?,
            scratch: [const { Cell::new(0) }; SCRATCH_WORDS],
            search_floor: Cell::new(0),
            call_floor: Cell::new(0),
            swept_to: Cell::new(0),
            appends: RefCell::default(),
            deferred: RefCell::default(),
            listed: RefCell::default(),
            withheld_outside: Cell::default(),
            reason: RefCell::default(),
            unwound: RefCell::default(),
        }))
    }

    #[inline]
    pub fn give(&self, words: &[i64]) -> i64 {
        self.scratch.iter().zip(words).for_each(|(cell, word)| cell.set(*word));
        0
    }

    /// A copy, since the next helper overwrites them.
    #[inline]
    pub fn given(&self, count: usize) -> convert::Words {
        let mut words = [0; 8];
        if count > words.len() {
            return self.scratch[..count].iter().map(Cell::get).collect();
        }
        words.iter_mut().zip(&self.scratch).for_each(|(word, cell)| *word = cell.get());
        convert::Words::from_buf_and_len(words, count)
    }

    /// Lends the key that is in `scratch`, for packing.
    #[inline(always)]
    pub fn with_key<T>(&self, schema: &Schema, pack: impl FnOnce(&[i64]) -> T) -> T {
        let copy;
        pack(if schema.may_interpret() {
            copy = self.given(schema.width());
            &copy
        } else {
            memory::words(self.scratch.as_ptr() as i64, schema.width())
        })
    }

    pub fn fail(&self, reason: Reason) -> i64 {
        self.reason.replace(reason);
        FAILED
    }

    /// The result, or a failure that carries its error.
    pub fn or_stop(&self, outcome: Result<i64>) -> i64 {
        outcome.unwrap_or_else(|error| self.fail(Reason::Stop(error)))
    }
}

pub(super) extern "C" fn poll(jit: &Jit) -> i64 {
    jit.context.or_stop(jit.budget().poll().map(|()| 0))
}

pub(super) extern "C" fn release(jit: &Jit, mark: i64) -> i64 {
    jit.context.arena.release(mark);
    0
}

pub(super) extern "C" fn retry(jit: &Jit) -> i64 {
    jit.context.fail(Reason::Retry)
}

pub(super) extern "C" fn input_mark(jit: &Jit) -> i64 {
    jit.searcher.interpreter.console.mark() as i64
}

pub(super) extern "C" fn read_int(jit: &Jit) -> i64 {
    match jit.searcher.interpreter.console.integer(jit.budget()) {
        Ok(crate::value::Value::Int(number)) => jit.context.give(&[number]),
        _ => FAILED,
    }
}
