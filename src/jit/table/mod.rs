//! Memo tables: a dense box of small integer keys, and a hash table for every other key.

mod cells;
mod dense;
mod hashed;
mod kernel;
mod key;
mod trail;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::lower::Unit;
use super::types::Type;
use crate::budget::Budget;
use crate::diagnostic::{Result, Span};
use crate::game::{Measure, Question};
use crate::value::{GameId, Value};
pub(crate) use cells::{Cells, Filled, Kernel, raw_cell, read_cell, write_cell};
pub(super) use dense::{Dense, MAX_DIMENSIONS};
pub(super) use hashed::{Hashed, hash};
pub(super) use kernel::Filler;
pub(super) use key::{Key, Schema};
pub(super) use trail::Trail;

/// A box may have this many cells for each position solved. That is a few times what a hashed entry costs, for
/// look-ups that are several times quicker.
const CELLS_PER_POSITION: u64 = 128;
const FREE_CELLS: u64 = 1 << 16;

pub(super) struct Table {
    /// Its place in the list of all tables.
    pub index: usize,
    pub question: Question,
    /// For each parameter, its value if all of the table's positions share it. The others make up the key.
    pub fixed: Vec<Option<Value>>,
    pub schema: Schema,
    pub dense: Dense,
    hashed: RefCell<Hashed>,
    pub filler: Option<Filler>,
    /// Every answer so far is below this power of two, and the code is built on that.
    pub ceiling: Cell<i64>,
    pub positions: Cell<i64>,
    pub moves: Cell<i64>,
    pub bails: Cell<i64>,
    /// The code for keys outside the box, and for those inside.
    pub code: [RefCell<Option<Rc<Unit>>>; 2],
    /// The address of the function that solves a key in the box whose successors are all solved, or 0.
    pub shortcut: Cell<i64>,
    /// The stale flags of the code that has this table's layout built in.
    pub dependents: RefCell<Vec<Weak<Cell<bool>>>>,
    /// Why the interpreter must solve its positions after all.
    pub refusal: RefCell<Option<(String, Span)>>,
    /// The first place where its code calls the interpreter.
    pub callout: Cell<Option<Span>>,
    pub swept: Cell<bool>,
    /// The code for each kind of listing, once it has been tried.
    pub listings: [RefCell<Option<Option<Rc<Unit>>>>; 3],
    /// How many positions and moves that code has listed.
    pub listed: Cell<(u64, u64)>,
    pub defies_pruning: Cell<bool>,
    pub prunes_poorly: Cell<bool>,
    pub defies_graph: Cell<bool>,
}

impl Table {
    pub fn new(
        index: usize,
        question: Question,
        fixed: Vec<Option<Value>>,
        key: Vec<Type>,
        kernel: Option<Rc<dyn Kernel>>,
    ) -> Self {
        let schema = Schema::new(key);
        Self {
            index,
            question,
            fixed,
            dense: Dense::new(if schema.is_flat() && schema.width() <= MAX_DIMENSIONS { schema.width() } else { 0 }),
            schema,
            hashed: RefCell::default(),
            filler: kernel.map(Filler::new),
            ceiling: Cell::new(if question.measure == Measure::Wins { 2 } else { 64 }),
            positions: Cell::new(0),
            moves: Cell::new(0),
            bails: Cell::new(0),
            code: Default::default(),
            shortcut: Cell::new(0),
            dependents: RefCell::default(),
            refusal: RefCell::default(),
            callout: Cell::new(None),
            swept: Cell::new(false),
            listings: Default::default(),
            listed: Cell::default(),
            defies_pruning: Cell::new(false),
            prunes_poorly: Cell::new(false),
            defies_graph: Cell::new(false),
        }
    }

    pub fn is_refused(&self) -> bool {
        self.refusal.borrow().is_some()
    }

    pub fn may_be_pruned(&self) -> bool {
        matches!(self.question.measure, Measure::Value | Measure::Wins)
            && !self.question.misere
            && !self.defies_pruning.get()
    }

    pub fn is_mostly_hashed(&self) -> bool {
        self.hashed.borrow().bytes() > self.dense.bytes()
    }

    pub fn drop_hashed(&self) {
        self.hashed.take();
    }

    /// How many positions the compiled rule has solved.
    pub fn solved(&self) -> u64 {
        (self.positions.get() - self.bails.get()).max(0) as u64
    }

    pub fn bytes(&self) -> usize {
        self.dense.bytes() + self.hashed.borrow().bytes() + self.schema.bytes()
    }

    #[inline]
    pub fn get_hashed(&self, key: &[u32]) -> Option<i64> {
        self.hashed.borrow().get(key)
    }

    #[inline]
    pub fn get(&self, key: &[u32]) -> Option<i64> {
        self.index_of(key).map_or_else(|| self.get_hashed(key), |index| self.dense.get(index))
    }

    #[inline]
    pub fn prefetch(&self, key: &[u32]) {
        match self.index_of(key) {
            Some(index) => self.dense.prefetch(index),
            None => self.hashed.borrow().prefetch(key),
        }
    }

    /// The key's cell, if it is in the box.
    #[inline]
    fn index_of(&self, key: &[u32]) -> Option<usize> {
        (!self.dense.is_empty()).then_some(())?;
        self.dense.index_of_each(self.schema.each_flat_word(key))
    }

    /// The answer must be at most `MAX_ANSWER`.
    pub fn insert(&self, words: &[i64], key: &[u32], answer: i64, budget: &Budget) -> Result<()> {
        self.admit(answer, budget)?;
        self.positions.set(self.positions.get() + 1);
        match self.dense.index_of(words) {
            Some(index) => self.dense.set(index, answer),
            None => {
                self.dense.note_outside(words);
                self.hashed.borrow_mut().insert(key, answer, budget)?;
            }
        }
        Ok(())
    }

    /// The largest answer that the table takes as it is.
    pub fn largest_answer(&self) -> i64 {
        (self.ceiling.get() - 1).min(self.dense.largest_answer())
    }

    /// Makes room for answers up to this one.
    pub fn admit(&self, answer: i64, budget: &Budget) -> Result<()> {
        if answer <= self.largest_answer() {
            return Ok(());
        }
        self.dense.widen_for(answer, budget)?;
        while self.ceiling.get() <= answer {
            self.ceiling.set(self.ceiling.get() * 4);
        }
        self.retire_code();
        Ok(())
    }

    /// Grows the box to take in a key that is about to be solved, if enough of it would be used.
    #[inline]
    pub fn make_room(&self, words: &[i64], budget: &Budget) {
        let affordable = FREE_CELLS + CELLS_PER_POSITION * self.positions.get() as u64;
        let extents = match &self.filler {
            Some(filler) => filler.extents_for(self, words, affordable),
            None => self.dense.extents_for(words, affordable),
        };
        if let Some(extents) = extents {
            // Without the memory for it, the hash table goes on serving.
            let _ = self.reshape(&extents, budget);
        }
    }

    pub fn reshape(&self, extents: &[i64], budget: &Budget) -> Result<()> {
        self.dense.reshape(extents, budget)?;
        self.retire_code();
        self.filler.iter().for_each(|filler| filler.is_due.set(true));
        let stays =
            |key: &[u32], answer: i64| self.index_of(key).inspect(|index| self.dense.set(*index, answer)).is_none();
        // The answers have moved even if there is no room to free their old records.
        let _ = self.hashed.borrow_mut().retain(stays, budget);
        Ok(())
    }

    pub fn retire_code(&self) {
        self.dependents.take().iter().filter_map(Weak::upgrade).for_each(|stale| stale.set(true));
    }

    /// Frees everything. No code may be running.
    pub fn clear(&self) {
        self.retire_code();
        self.shortcut.set(0);
        self.code.iter().for_each(|code| drop(code.take()));
        self.listings.iter().for_each(|code| drop(code.take()));
        self.listed.take();
        self.dense.clear();
        self.hashed.take();
        self.filler.iter().for_each(|filler| filler.is_due.set(false));
        self.positions.set(0);
        self.moves.set(0);
    }
}

/// The largest answer that any table takes.
pub(super) const MAX_ANSWER: i64 = i32::MAX as i64;
