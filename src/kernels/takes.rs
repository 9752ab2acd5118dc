//! One heap with a long list of takes. Each take is read for a block of heaps at once, and winners are sieved.

use std::cell::{Cell, RefCell};

use super::value_sets::{BLOCK, Bits, Flags, Sets, WideBits};
use crate::analysis::form::{self, Takes};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::game::{Measure, Question};
use crate::interpret::Interpreter;
use crate::search::{Filled, Kernel, Thresholds};
use crate::store::{Cells, read_cell, write_cell};
use crate::value::Value;

/// The takes are first read as far as this heap.
const FIRST_HORIZON: usize = 256;
/// The work of reading one take.
const READING_WORK: u64 = 4000;

pub(super) struct ManyTakes {
    question: Question,
    fixed: Vec<Option<Value>>,
    takes: RefCell<Takes>,
    thresholds: Thresholds,
    /// Set when the rule has proved to be of another kind, or its values too large.
    is_spent: Cell<bool>,
}

impl ManyTakes {
    pub fn of(
        interpreter: Interpreter,
        question: Question,
        fixed: &[Option<Value>],
        thresholds: &Thresholds,
    ) -> Option<Self> {
        if !matches!(question.measure, Measure::Value | Measure::Wins) {
            return None;
        }
        let takes = form::takes(interpreter, question.game, fixed, FIRST_HORIZON)?;
        // With a common divisor, play reaches only some of the heaps.
        let has_divisor = |divisor: usize| takes.list.iter().all(|take| take.size % divisor == 0);
        (takes.list.len() >= thresholds.kernel_moves.div_ceil(2) && !(2..=takes.list[0].size).any(has_divisor)).then(
            || Self {
                question,
                fixed: fixed.to_vec(),
                takes: takes.into(),
                thresholds: *thresholds,
                is_spent: Cell::new(false),
            },
        )
    }
}

impl Kernel for ManyTakes {
    fn fill(&self, cells: Cells, filled: &mut Filled, interpreter: Interpreter) -> Result<()> {
        let heaps = cells.extents[0] as usize;
        let budget = interpreter.budget;
        if heaps <= self.thresholds.kernel_heaps || self.is_spent.get() {
            return Ok(());
        }
        if self.takes.borrow().horizon < heaps {
            let further = form::takes(interpreter, self.question.game, &self.fixed, 2 * heaps);
            // A reading that was cut short shows nothing about the rule.
            budget.poll()?;
            let Some(further) = further.filter(|takes| takes.list.len() >= self.thresholds.kernel_moves) else {
                self.is_spent.set(true);
                return Ok(());
            };
            self.takes.replace(further);
        }
        budget.reserve(heaps, size_of::<u32>())?;
        let bytes = &mut cells.bytes[..heaps * cells.width];
        let heaps = Heaps { bytes, width: cells.width, takes: &self.takes.borrow(), kernel: self, filled, budget };
        pulp::Arch::new().dispatch(heaps)
    }

    fn method(&self) -> &'static str {
        "kernel (takes)"
    }

    fn has_flat_cost(&self) -> bool {
        false
    }

    fn cells_worth_a_try(&self) -> u64 {
        1 << 26
    }

    fn work_per_cell(&self) -> u64 {
        let takes = self.takes.borrow();
        8 + READING_WORK * takes.list.len() as u64 / takes.horizon as u64
    }
}

struct Heaps<'a> {
    bytes: &'a mut [u8],
    width: usize,
    takes: &'a Takes,
    kernel: &'a ManyTakes,
    filled: &'a mut Filled,
    budget: &'a Budget,
}

impl pulp::WithSimd for Heaps<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(mut self, _: S) -> Result<()> {
        if self.kernel.question.measure == Measure::Wins {
            return self.sieve();
        }
        // Each kind of set goes on from where the values outgrew the one before.
        let is_done = self.values::<Bits>()? || self.values::<WideBits>()? || self.values::<Flags>()?;
        self.kernel.is_spent.set(!is_done);
        Ok(())
    }
}

impl Heaps<'_> {
    fn count(&self) -> usize {
        self.bytes.len() / self.width
    }

    #[inline(always)]
    fn known(&self, heap: usize) -> Option<u32> {
        read_cell(&self.bytes[heap * self.width..][..self.width])
    }

    /// How many of the takes the heap has.
    #[inline(always)]
    fn moves_of(&self, heap: usize) -> usize {
        self.takes.list.partition_point(|take| take.from <= heap)
    }

    /// False if the answer does not fit a cell.
    #[inline(always)]
    fn write(&mut self, heap: usize, moves: usize, answer: u32) -> bool {
        self.filled.largest = self.filled.largest.max(answer);
        let fits = answer >> (8 * self.width - 1) == 0;
        if fits {
            write_cell(&mut self.bytes[heap * self.width..][..self.width], answer);
            self.filled.positions += 1;
            self.filled.moves += moves as u64;
        }
        fits
    }

    /// The first heap that is still unknown.
    fn start(&self) -> usize {
        (self.takes.least_heap..self.count()).find(|heap| self.known(*heap).is_none()).unwrap_or(self.count())
    }

    /// Each lost heap marks the new ones that move to it.
    fn sieve(&mut self) -> Result<()> {
        let start = self.start();
        let count = self.count();
        let mut by_size = self.takes.list.clone();
        by_size.sort_unstable_by_key(|take| take.size);
        let mut is_won = vec![false; count - start];
        let mut moves = 0;
        for heap in self.takes.least_heap..count {
            if self.known(heap).is_none() {
                while self.takes.list.get(moves).is_some_and(|take| take.from <= heap) {
                    moves += 1;
                }
                let answer = is_won[heap - start] || (moves == 0 && self.kernel.question.misere);
                self.write(heap, moves, answer.into());
            }
            if self.known(heap) == Some(0) {
                let [low, high] = [start, count].map(|end| by_size.partition_point(|take| heap + take.size < end));
                for take in by_size[low..high].iter().filter(|take| heap + take.size >= take.from) {
                    is_won[heap + take.size - start] = true;
                }

                self.budget.spend(16 + (high - low) as u64)?;
            }
        }
        Ok(())
    }

    /// False if a value is too large for these sets.
    #[inline(always)]
    fn values<S: Sets>(&mut self) -> Result<bool> {
        if self.filled.largest >= S::VALUES {
            return Ok(false);
        }
        let start = self.start();
        let count = self.count();
        let list = &self.takes.list;
        let mut codes: Vec<S::Code> =
            (0..count).map(|heap| S::code(if heap < start { self.known(heap).unwrap_or(0) } else { 0 })).collect();
        let mut sets = S::new();
        let mut near = Vec::new();
        let mut far = Vec::new();
        for first in (start..count).step_by(BLOCK) {
            let whole = self.moves_of(first);
            self.budget.spend(8 * (BLOCK + whole) as u64)?;
            for take in &list[near.len() + far.len()..whole] {
                if take.size < BLOCK { &mut near } else { &mut far }.push(take.size);
            }
            sets.gather(&codes[..first], &far);
            let mut moves = whole;
            for heap in first..count.min(first + BLOCK) {
                while list.get(moves).is_some_and(|take| take.from <= heap) {
                    moves += 1;
                }
                for size in &near {
                    sets.add(heap - first, codes[heap - size]);
                }
                for take in &list[whole..moves] {
                    sets.add(heap - first, codes[heap - take.size]);
                }
                let mex = sets.take_mex(heap - first, self.filled.largest);
                let value = if moves == 0 { self.kernel.question.misere.into() } else { mex };
                if self.known(heap).is_none() && !self.write(heap, moves, value) {
                    return Ok(true);
                }
                if value >= S::VALUES {
                    return Ok(false);
                }
                codes[heap] = S::code(value);
            }
        }
        Ok(true)
    }
}
