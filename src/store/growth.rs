//! Which region a dense table takes next.
//!
//! An axis grows by doubling, since its end is not known. Once a table is large, each axis that is not growing is cut
//! back to the part that is in use, so a turn from 0 to 19 or a letter from 97 to 122 wastes nothing.

use std::cell::Cell;
use std::ops::Range;

use super::dense::{Dense, Extents, MAX_DIMENSIONS, Region};

/// No region grows for a coordinate that is further from 0.
const REACH: i64 = 1 << 40;
/// The same, for the cells that rounding adds.
pub(crate) const FURTHEST_CELL: i64 = 16 * REACH;
/// A region with fewer cells stays in the cache, whatever it wastes.
const WORTH_TRIMMING: u64 = 1 << 18;

pub(super) struct Growth {
    /// An axis that has any cells starts with at least so many.
    least_extent: i64,
    /// The least coordinates of the keys that were left outside, and one past the greatest, with 0 among them.
    wanted: [Cell<(i64, i64)>; MAX_DIMENSIONS],
    /// Whether each axis may still be cut back. That is done once, or a slowly filling one would go back and forth.
    may_shrink: [Cell<bool>; MAX_DIMENSIONS],
    is_held: Cell<bool>,
}

impl Growth {
    pub fn new(dimensions: usize, largest_first_extent: i64) -> Self {
        let least_extent = largest_first_extent.min([0, 1 << 14, 128, 16, 8, 4, 4][dimensions]);
        Self {
            least_extent,
            wanted: Default::default(),
            may_shrink: [const { Cell::new(true) }; MAX_DIMENSIONS],
            is_held: Cell::new(false),
        }
    }

    pub fn clear(&self) {
        self.wanted.iter().for_each(|wanted| wanted.set((0, 0)));
        self.may_shrink.iter().for_each(|may_shrink| may_shrink.set(true));
        self.is_held.set(false);
    }

    /// Keeps every axis from shrinking from now on.
    pub fn hold(&self) {
        self.is_held.set(true);
        self.may_shrink.iter().for_each(|may_shrink| may_shrink.set(false));
    }

    pub fn is_held(&self) -> bool {
        self.is_held.get()
    }
}

pub(crate) fn cells(region: &[Range<i64>]) -> u64 {
    region.iter().fold(1, |cells, range| cells.saturating_mul((range.end - range.start) as u64))
}

impl Dense {
    #[inline]
    fn is_in_reach(&self, words: &[i64]) -> bool {
        self.dimensions > 0 && words.iter().all(|word| (-REACH..REACH).contains(word))
    }

    #[inline]
    pub fn note_outside(&self, words: &[i64]) {
        if self.is_in_reach(words) {
            for (wanted, word) in self.growth.wanted.iter().zip(words) {
                wanted.update(|(low, end)| (low.min(*word), end.max(word + 1)));
            }
        }
    }

    /// A region from 0 with the key in it, where each axis that has to grow does so by so many eighths. It stops short
    /// at a key that is known to be wanted.
    pub fn grown_for(&self, words: &[i64], eighths: i64) -> Option<Extents> {
        if !self.is_in_reach(words) || words.iter().any(|word| *word < 0) {
            return None;
        }
        let least = self.growth.least_extent;
        let grown = |(axis, word): (usize, &i64)| {
            let extent = &self.extents[axis];
            let wanted = &self.growth.wanted[axis];
            let usual = (extent.get() + extent.get() * eighths / 8).max(least).max(word + 1);
            match wanted.get().1 {
                _ if *word < extent.get() => extent.get(),
                wanted if wanted > word + 1 && wanted >= least => usual.min(wanted),
                _ => usual,
            }
        };
        Some(words.iter().enumerate().map(grown).collect())
    }

    /// The range with these coordinates in it too. The side that grows takes the whole to a power of two.
    #[inline]
    fn stretched(&self, Range { mut start, mut end }: Range<i64>, (low, high): (i64, i64)) -> Range<i64> {
        let rounded = |size: i64| (size as u64).next_power_of_two() as i64;
        if start == end {
            end = self.growth.least_extent;
        }
        if low < start {
            // A start of 0 costs the code nothing, and one negative coordinate is often a mark that others do not follow.
            start = if low >= 0 { (end - rounded(end - low)).max(0) } else { -rounded(-low) };
        }
        if high > end {
            end = if high <= 0 { 0 } else { start.max(0) + rounded(high - start.max(0)) };
        }
        start..end
    }

    /// The regions with the key in them and no more cells than `affordable`, the best first.
    #[inline]
    pub(super) fn regions_for(&self, words: &[i64], affordable: u64) -> Option<[Region; 2]> {
        if !self.is_in_reach(words) {
            return None;
        }
        let needed = |(axis, word): (usize, &i64)| {
            let origin = self.origins[axis].get();
            self.stretched(origin..origin + self.extents[axis].get(), (*word, word + 1))
        };
        let size = |range: Range<i64>| (range.end - range.start) as u64;
        if words.iter().enumerate().map(needed).map(size).fold(1, u64::saturating_mul) > affordable {
            return None;
        }
        let needed: Region = words.iter().enumerate().map(needed).collect();
        Some([self.best_around(&needed, words, affordable), needed])
    }

    fn best_around(&self, needed: &Region, words: &[i64], affordable: u64) -> Region {
        let with_wanted = |(range, wanted): (&Range<i64>, &Cell<(i64, i64)>)| {
            let (low, high) = wanted.get();
            self.stretched(range.clone(), (if low < 0 { low } else { range.start }, high))
        };
        let all: Region = needed.iter().zip(&self.growth.wanted).map(with_wanted).collect();
        let mut best = if cells(&all) <= affordable { all } else { needed.clone() };
        let present = self.region();
        let may_shrink = |axis: usize| self.growth.may_shrink[axis].get() && best[axis] == present[axis];
        let steady: Extents = (0..self.dimensions).filter(|axis| may_shrink(*axis)).map(|axis| axis as i64).collect();
        if cells(&best) >= WORTH_TRIMMING
            && !steady.is_empty()
            && let Some(used) = self.used()
        {
            for axis in steady.into_iter().map(|axis| axis as usize) {
                let kept = used[axis].start.min(words[axis])..used[axis].end.max(words[axis] + 1);
                // A few cells at the start cost less than a subtraction at each look-up.
                let kept = if 0 < kept.start && 4 * kept.start < kept.end { 0..kept.end } else { kept };
                if 4 * (kept.end - kept.start) <= 3 * (best[axis].end - best[axis].start) {
                    best[axis] = kept;
                }
                self.growth.may_shrink[axis].set(false);
            }
        }
        // Cells at the end cost nothing until they are used, and each change has the rule compiled again.
        if self.is_extended_by(&best) && cells(&best).saturating_mul(2) <= affordable {
            best[0].end += best[0].end - best[0].start;
        }
        best
    }
}
