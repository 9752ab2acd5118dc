//! Lets a kernel fill a table's box, and decides how far the box grows for it.

use std::cell::Cell;
use std::rc::Rc;

use super::dense::{Extents, volume};
use super::{Filled, Kernel, Table};
use crate::diagnostic::Result;
use crate::game::Measure;
use crate::interpret::Interpreter;

const FREE_CELLS: u64 = 1 << 21;
/// A box may grow to this many cells for each position that the kernel has filled.
const CELLS_PER_FILLED: u64 = 16;

pub(in crate::jit) struct Filler {
    pub kernel: Rc<dyn Kernel>,
    pub positions: Cell<u64>,
    pub moves: Cell<u64>,
    /// Whether the present box still awaits its turn, or had it cut short.
    pub(super) is_due: Cell<bool>,
}

impl Filler {
    pub fn new(kernel: Rc<dyn Kernel>) -> Self {
        Self { kernel, positions: Cell::new(0), moves: Cell::new(0), is_due: Cell::new(false) }
    }

    /// A larger box with the key in it, if the kernel has earned one, or else the rule has by solving `affordable`.
    pub(super) fn extents_for(&self, table: &Table, words: &[i64], affordable: u64) -> Option<Extents> {
        table.dense.note_outside(words);
        let extents = table.dense.grown_for(words, if self.kernel.has_flat_cost() { 8 } else { 1 })?;
        // Where a position's moves span the box, searching even one line of it costs as much as filling it all.
        let longest = table.dense.shape().into_iter().max().unwrap_or(0) as u64;
        let spans = extents.len() == 1 || 16 * self.moves.get() / self.positions.get().max(1) >= longest;
        let most = if spans { u64::MAX } else { self.kernel.cells_worth_a_try() };
        let earned = (FREE_CELLS + CELLS_PER_FILLED * self.positions.get()).min(most);
        (volume(&extents) <= earned.max(affordable)).then_some(extents)
    }
}

impl Table {
    /// Runs the kernel, if it is due.
    #[inline]
    pub fn fill(&self, interpreter: Interpreter) -> Result<()> {
        match &self.filler {
            Some(filler) if filler.is_due.get() => self.run_kernel(filler, interpreter),
            _ => Ok(()),
        }
    }

    #[cold]
    fn run_kernel(&self, filler: &Filler, interpreter: Interpreter) -> Result<()> {
        let budget = interpreter.budget;
        while filler.is_due.get() {
            let fitting = self.dense.largest_answer();
            let mut filled = Filled { positions: 0, moves: 0, largest: 1 };
            let outcome = self.dense.with_cells(|cells| {
                if self.question.measure == Measure::Value {
                    filled.largest = cells.largest_answer().max(1);
                }
                filler.kernel.fill(cells, &mut filled, interpreter)
            });
            filler.positions.set(filler.positions.get() + filled.positions);
            filler.moves.set(filler.moves.get() + filled.moves);
            // Compiled code trusts the ceiling, so it must cover what was written even if nothing more can be done.
            self.admit(i64::from(filled.largest).min(fitting), budget)?;
            outcome?;
            filler.is_due.set(false);
            if i64::from(filled.largest) > fitting && self.admit(filled.largest.into(), budget).is_ok() {
                filler.is_due.set(true);
            }
        }
        Ok(())
    }
}
