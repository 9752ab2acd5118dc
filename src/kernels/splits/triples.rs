//! Splits into three heaps, as one heap beside a split of the rest in two. That is linear in the heap, not quadratic.

use crate::budget::Budget;
use crate::diagnostic::Result;

/// Take so many, and split the rest into three heaps of at least `least`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Triple {
    pub take: usize,
    pub least: usize,
}

/// For each total, the set of the values of its splits into two heaps of at least `least`.
pub(super) struct PairSets {
    pub least: usize,
    sets: Vec<Box<[u64]>>,
}

impl PairSets {
    pub fn new(least: usize) -> Self {
        Self { least, sets: Vec::new() }
    }

    /// Makes the sets that the splits of this total need. Every value is below `bound`, a power of two.
    pub fn prepare(&mut self, total: usize, values: &[u32], bound: usize, budget: &Budget) -> Result<()> {
        while self.sets.len() + self.least <= total {
            budget.poll()?;
            let sum = self.sets.len();
            let mut set = vec![0; bound.div_ceil(64)];
            for value in (self.least..=sum / 2).map(|part| values[part] ^ values[sum - part]) {
                set[value as usize / 64] |= 1 << (value % 64);
            }
            self.sets.push(set.into());
        }
        Ok(())
    }

    /// Whether some split of the total in three has the value. Its smallest part is the one that stands alone.
    pub fn has(&self, total: usize, wanted: u32, values: &[u32]) -> bool {
        (self.least..=total / 3).any(|part| {
            let rest = wanted ^ values[part];
            self.sets[total - part].get(rest as usize / 64).is_some_and(|word| word >> (rest % 64) & 1 == 1)
        })
    }
}
