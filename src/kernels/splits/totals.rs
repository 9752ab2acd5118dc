//! The values that the splits of each total are known to have.
//!
//! Takes of nearly the same size meet the same totals, so they share them. Parts that are not among the smallest are
//! marked for a block of totals at once: one part stands beside a run of consecutive heaps, whose xors are one vector.

use super::rows::{Lane, Part, Rows};
use super::{Split, sparse_space::Classes};

const BLOCK: usize = 16;
/// The takes that share totals differ by at most this.
const WIDEST: usize = BLOCK;
const RING: usize = 2 * BLOCK;

pub(super) struct Totals {
    /// The split that takes least.
    pub first: Split,
    pub takes: Vec<usize>,
    /// For each total in the ring, 1 for each value that one of its splits is known to have.
    marks: Vec<u8>,
    span: usize,
    /// The totals below this have all their marks.
    marked_to: usize,
    /// The totals below this have those of the larger parts.
    begun_to: usize,
}

impl Totals {
    /// The splits are in ascending order of what they take.
    pub fn shared(splits: &[Split]) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for split in splits {
            let fits = |totals: &&mut Self| {
                (totals.first.least, totals.first.unequal) == (split.least, split.unequal)
                    && split.take <= totals.first.take + WIDEST
            };
            match all.iter_mut().rev().take(4).find(fits) {
                Some(totals) => totals.takes.push(split.take),
                None => {
                    let takes = vec![split.take];
                    all.push(Self { first: *split, takes, marks: Vec::new(), span: 0, marked_to: 0, begun_to: 0 });
                }
            }
        }
        all
    }

    /// For when the rare heaps or the bound on the values have changed.
    pub fn forget(&mut self) {
        self.marked_to = 0;
        self.begun_to = 0;
    }

    #[inline(always)]
    pub fn marks(&self, total: usize) -> &[u8] {
        &self.marks[total % RING * self.span..][..self.span]
    }

    /// Marks this heap's totals: the splits with a rare part, and with the first so many varied ones. Gives their number.
    #[inline(always)]
    pub fn prepare<T: Lane>(&mut self, heap: usize, rows: &Rows<T>, classes: &Classes, varied: usize) -> usize {
        let Some(newest) = heap.checked_sub(self.first.take) else { return 0 };
        let least = self.first.least;
        let span = classes.bound().max(256);
        let parts = [classes.rare.as_deref().unwrap_or_default(), &classes.varied[..varied]];
        self.span = span;
        self.marks.resize(RING * span, 0);
        let mut count = 0;
        for total in self.marked_to.max(newest.saturating_sub(WIDEST))..newest + 1 {
            if total >= self.begun_to {
                // Blocks are aligned, so that each lies in one piece of the ring.
                let start = total - total % BLOCK;
                let block = &mut self.marks[start % RING * span..][..BLOCK * span];
                block.fill(0);
                for parts in parts {
                    // With a constant span, a mark needs no arithmetic and no check.
                    match span {
                        256 => mark_block(parts, rows, start, least, block, 256),
                        512 => mark_block(parts, rows, start, least, block, 512),
                        1024 => mark_block(parts, rows, start, least, block, 1024),
                        2048 => mark_block(parts, rows, start, least, block, 2048),
                        _ => mark_block(parts, rows, start, least, block, span),
                    }
                    count += BLOCK * parts.len();
                }
                self.begun_to = start + BLOCK;
            }
            let marks = &mut self.marks[total % RING * span..][..span];
            if total >= 2 * least {
                rows.pairs(total, least..(least + BLOCK).min(total / 2 + 1)).mark(marks);
            }
            // Two equal halves may have marked 0. For an even total, 0 is of class 0, so it will be looked for.
            if self.first.unequal && total.is_multiple_of(2) {
                marks[0] = 0;
            }
            count += BLOCK;
        }
        self.marked_to = newest + 1;
        count
    }
}

/// A part that is left out here is among the first `BLOCK` sizes, or stands beside one that is.
#[inline(always)]
fn mark_block<T: Lane>(parts: &[Part], rows: &Rows<T>, start: usize, least: usize, block: &mut [u8], span: usize) {
    let block = &mut block[..BLOCK * span];
    for part in parts {
        let size = part.heap as usize;
        if size >= least + BLOCK && size + least <= start {
            let run = rows.run_from::<BLOCK>(start - size);
            let mut xors = [T::narrow(part.value); BLOCK];
            for lane in 0..BLOCK {
                xors[lane] = xors[lane] ^ run[lane];
            }
            // Hidden from the optimiser, the xors go through memory, which leaves one load and one store for each mark.
            let xors = std::hint::black_box(&xors);
            for lane in 0..BLOCK {
                block[lane * span + (xors[lane].index() & (span - 1))] = 1;
            }
        }
    }
}
