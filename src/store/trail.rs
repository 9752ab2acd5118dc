//! A line of play as a stack of keys, at about eight bytes a move.

use super::Key;
use crate::budget::Budget;
use crate::diagnostic::Result;

/// Each entry is a key, and then one word with its space and its length.
#[derive(Default)]
pub(crate) struct Trail {
    words: Vec<u32>,
    pub len: usize,
}

const LENGTH_BITS: u32 = 8;

impl Trail {
    /// Makes sure that the key can be pushed within the memory limit.
    #[inline]
    pub fn room_for(&self, key: &[u32], budget: &Budget) -> Result<()> {
        if self.words.capacity() - self.words.len() > key.len() { Ok(()) } else { budget.reserve(self.words.len(), 8) }
    }

    pub fn push(&mut self, space: u32, key: &[u32]) {
        self.words.extend_from_slice(key);
        self.words.push(space << LENGTH_BITS | key.len() as u32);
        self.len += 1;
    }

    pub fn last(&self) -> Option<(u32, &[u32])> {
        self.backwards().next()
    }

    pub fn pop(&mut self) -> Option<(u32, Key)> {
        let (space, key) = self.last().map(|(space, key)| (space, Key::from_slice(key)))?;
        self.words.truncate(self.words.len() - key.len() - 1);
        self.len -= 1;
        Some((space, key))
    }

    /// The entries, the last first.
    pub fn backwards(&self) -> impl Iterator<Item = (u32, &[u32])> {
        let mut rest = &self.words[..];
        std::iter::from_fn(move || {
            let (tag, before) = rest.split_last()?;
            let (earlier, key) = before.split_at(before.len() - (tag & ((1 << LENGTH_BITS) - 1)) as usize);
            rest = earlier;
            Some((tag >> LENGTH_BITS, key))
        })
    }
}
