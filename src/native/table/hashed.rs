//! An open-addressed hash table whose records hold their keys, so that a look-up is one cache miss.
//!
//! hashbrown cannot serve here: the length of a record is known only at run time, and grows with the keys.

use crate::budget::Budget;
use crate::diagnostic::Result;

/// A record is its answer plus 1 (0 for an empty one), and then its key, padded with zeros.
#[derive(Default)]
pub(super) struct Hashed {
    records: Vec<u32>,
    key_length: usize,
    /// A power of two, or 0.
    capacity: usize,
    count: usize,
}

impl Hashed {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.records[..])
    }

    #[inline]
    pub fn get(&self, key: &[u32]) -> Option<i64> {
        if key.len() > self.key_length || self.count == 0 {
            return None;
        }
        let cell = self.records[self.find(key)];
        (cell != 0).then(|| i64::from(cell) - 1)
    }

    /// Where the key's record starts, or else the empty one where it belongs. The key has no zeros at its end.
    #[inline]
    fn find(&self, key: &[u32]) -> usize {
        let mut slot = hash(key) & (self.capacity - 1);
        loop {
            let start = slot * (self.key_length + 1);
            let record = &self.records[start..=start + self.key_length];
            let (own, padding) = record[1..].split_at(key.len());
            if record[0] == 0 || (own.iter().zip(key).all(|(a, b)| a == b) && padding.iter().all(|word| *word == 0)) {
                return start;
            }
            slot = (slot + 1) & (self.capacity - 1);
        }
    }

    pub fn insert(&mut self, key: &[u32], answer: i64, budget: &Budget) -> Result<()> {
        let full = 3 * self.count >= 2 * self.capacity;
        if full || key.len() > self.key_length {
            let (capacity, key_length) = ((self.capacity << usize::from(full)).max(64), self.key_length.max(key.len()));
            budget.reserve(capacity, 4 * (key_length + 1))?;
            let mut larger = Self::empty(capacity, key_length);
            for (key, answer) in self.entries() {
                budget.poll()?;
                larger.put(key, answer);
            }
            *self = larger;
        }
        self.put(key, answer);
        Ok(())
    }

    fn empty(capacity: usize, key_length: usize) -> Self {
        Self { records: vec![0; capacity * (key_length + 1)], key_length, capacity, count: 0 }
    }

    #[inline]
    fn put(&mut self, key: &[u32], answer: i64) {
        let start = self.find(key);
        self.count += usize::from(self.records[start] == 0);
        self.records[start] = answer as u32 + 1;
        self.records[start + 1..].iter_mut().zip(key).for_each(|(slot, word)| *slot = *word);
    }

    fn entries(&self) -> impl Iterator<Item = (&[u32], i64)> {
        let records = self.records.chunks_exact(self.key_length + 1).filter(|record| record[0] != 0);
        records.map(|record| (super::key::trimmed(&record[1..]), i64::from(record[0]) - 1))
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&[u32], i64) -> bool) {
        let kept: Vec<bool> = self.entries().map(|(key, answer)| keep(key, answer)).collect();
        let capacity = (2 * kept.iter().filter(|kept| **kept).count()).next_power_of_two().max(64);
        let old = std::mem::replace(self, Self::empty(capacity, self.key_length));
        old.entries().zip(kept).filter(|(_, kept)| *kept).for_each(|((key, answer), _)| self.put(key, answer));
    }
}

/// Folded multiplication, which spreads every bit of the key over the low bits that pick the slot.
#[inline]
fn hash(key: &[u32]) -> usize {
    let mix = |state: u64, pair: &[u32]| {
        let word = u64::from(pair[0]) | pair.get(1).map_or(0, |high| u64::from(*high) << 32);
        let product = u128::from(state ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    };
    key.chunks(2).fold(0x243f_6a88_85a3_08d3, mix) as usize
}
