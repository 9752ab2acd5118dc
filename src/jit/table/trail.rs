//! A line of play as a stack of keys, at about eight bytes a move.

use super::Key;

/// Each entry is a key, and then one word with its table's index and its length.
#[derive(Default)]
pub(in crate::jit) struct Trail {
    pub words: Vec<u32>,
    pub len: usize,
}

const LENGTH_BITS: u32 = 8;

impl Trail {
    pub fn push(&mut self, table: usize, key: &[u32]) {
        self.words.extend_from_slice(key);
        self.words.push((table as u32) << LENGTH_BITS | key.len() as u32);
        self.len += 1;
    }

    pub fn last(&self) -> Option<(usize, &[u32])> {
        self.backwards().next()
    }

    pub fn pop(&mut self) -> Option<(usize, Key)> {
        let (table, key) = self.last().map(|(table, key)| (table, Key::from_slice(key)))?;
        self.words.truncate(self.words.len() - key.len() - 1);
        self.len -= 1;
        Some((table, key))
    }

    /// The entries, the last first.
    pub fn backwards(&self) -> impl Iterator<Item = (usize, &[u32])> {
        let mut rest = &self.words[..];
        std::iter::from_fn(move || {
            let (tag, before) = rest.split_last()?;
            let (earlier, key) = before.split_at(before.len() - (tag & ((1 << LENGTH_BITS) - 1)) as usize);
            rest = earlier;
            Some(((tag >> LENGTH_BITS) as usize, key))
        })
    }
}
