//! The next value of a rule with finitely many takes and splits, by rare and common values (Gangolli and Plambeck, 1989).
//!
//! A mask calls a value common if it has an odd number of the mask's bits, and rare otherwise. Two common values xor
//! to a rare one, so every common option comes from a split with a rare heap, and those are few. The other splits are
//! then scanned only until each rare value below the least missing common one has turned up. Any mask gives the right
//! answer; a good one makes it quick.

use super::heap_rule::{HeapRule, Split};

#[derive(Default)]
pub(super) struct Kernel {
    /// How many moves have been looked at.
    pub work: u64,
    /// For each value below a power of two that is above them all, how many heaps have it.
    counts: Vec<u64>,
    /// One for each possible option, and one more that stays clear.
    marks: Vec<u8>,
    mask: u32,
    /// The heaps with rare values, ascending, with those values.
    rare: Vec<(u32, u32)>,
}

impl Kernel {
    pub fn next(&mut self, rule: &HeapRule, values: &[u32], given: Option<u32>) -> u32 {
        let (heap, value) = (values.len(), given.unwrap_or_else(|| self.mex(rule, values)));
        if value as usize >= self.counts.len() {
            self.counts.resize((value as usize + 1).next_power_of_two(), 0);
        }
        self.counts[value as usize] += 1;
        if !rule.splits.is_empty() {
            if heap.is_power_of_two() {
                self.choose_mask(values);
            }
            self.rare.extend(self.is_rare(value).then_some((heap as u32, value)));
        }
        value
    }

    fn is_rare(&self, value: u32) -> bool {
        (value & self.mask).count_ones().is_multiple_of(2)
    }

    /// The Walsh-Hadamard transform of the counts gives, for every mask at once, its rare heaps less its common ones.
    fn choose_mask(&mut self, values: &[u32]) {
        let mut excess: Vec<i64> = self.counts.iter().map(|count| *count as i64).collect();
        for half in (0..excess.len().ilog2()).map(|bit| 1 << bit) {
            for (low, high) in excess.chunks_exact_mut(2 * half).map(|pair| pair.split_at_mut(half)) {
                low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
            }
        }
        self.mask = (0..excess.len()).min_by_key(|mask| excess[*mask]).unwrap_or(0) as u32;
        self.rare = (0..).zip(values.iter().copied()).filter(|(_, value)| self.is_rare(*value)).collect();
    }

    fn mex(&mut self, rule: &HeapRule, values: &[u32]) -> u32 {
        let heap = values.len();
        self.marks.clear();
        self.marks.resize(self.counts.len() + 1, 0);
        for (first, last) in &rule.takes {
            let left = (heap as i128 - last).max(rule.floor)..=heap as i128 - first;
            left.for_each(|left| self.marks[values[left as usize] as usize] = 1);
            self.work += (last - first + 1) as u64;
        }
        // Each split's total, and the sizes of its smaller part.
        let sizes = |split: &Split| {
            let total = heap.checked_sub(split.take as usize)?;
            Some((total, split.least as usize..(total + 2 - usize::from(split.unequal)) / 2))
                .filter(|(_, smaller)| !smaller.is_empty())
        };
        let splits: smallvec::SmallVec<[(usize, std::ops::Range<usize>); 4]> =
            rule.splits.iter().filter_map(sizes).collect();
        let is_sparse = self.rare.len() < heap / 4;
        if is_sparse {
            splits.iter().for_each(|(total, smaller)| self.mark_rare(values, *total, smaller));
        }
        let (mut candidate, mut scanned) = (0, 0);
        loop {
            candidate += self.marks[candidate..].iter().take_while(|mark| **mark != 0).count();
            let exhausted = splits.iter().all(|(_, smaller)| smaller.start + scanned >= smaller.end);
            if exhausted || (is_sparse && !self.is_rare(candidate as u32)) {
                return candidate as u32;
            }
            let stretch = (scanned / 4).max(32);
            for (total, smaller) in &splits {
                let (from, to) =
                    ((smaller.start + scanned).min(smaller.end), (smaller.start + scanned + stretch).min(smaller.end));
                self.mark_pairs(&values[from..to], &values[total + 1 - to..total + 1 - from]);
            }
            scanned += stretch;
        }
    }

    fn mark_rare(&mut self, values: &[u32], total: usize, smaller: &std::ops::Range<usize>) {
        let below = |size: usize| self.rare.partition_point(|(heap, _)| (*heap as usize) < size);
        // The rare heap is the smaller part, or else the larger one.
        for sizes in [smaller.clone(), (total + 1 - smaller.end).max(smaller.end)..total + 1 - smaller.start] {
            let rare = &self.rare[below(sizes.start)..below(sizes.end)];
            rare.iter().for_each(|(heap, value)| self.marks[(value ^ values[total - *heap as usize]) as usize] = 1);
            self.work += rare.len() as u64;
        }
    }

    fn mark_pairs(&mut self, smaller: &[u32], larger: &[u32]) {
        let marks = &mut self.marks[..];
        smaller.iter().zip(larger.iter().rev()).for_each(|(a, b)| marks[(a ^ b) as usize] = 1);
        self.work += smaller.len() as u64;
    }
}
