//! The memory that compiled code works in, and the only file that turns its addresses back into references.
//!
//! # Safety
//! The functions here trust the addresses that they are given, so they must not leave `native`. Inside it, every
//! address comes from compiled code or from `flatten`, and points into one of:
//! - the arena, below its top. The top moves back only to a mark taken before all that is still in use;
//! - the constants of the code that is running, which whoever entered it keeps alive;
//! - a list that one of those two keeps alive and so keeps unchanged, since a shared list is copied before an edit;
//! - a variable of the interpreter's frame or globals, which stay in place while a hot loop runs.
#![expect(unsafe_code)]

use std::cell::Cell;

use memmap2::MmapMut;

use crate::value::Value;

pub(in crate::jit) fn words<'a>(address: i64, count: usize) -> &'a [i64] {
    // SAFETY: see the module. An empty sequence may have any address.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(address as *const i64, count) } }
}

/// Only for words that nothing else refers to yet.
pub(in crate::jit) fn words_mut<'a>(address: i64, count: usize) -> &'a mut [i64] {
    // SAFETY: see the module.
    if count == 0 { &mut [] } else { unsafe { std::slice::from_raw_parts_mut(address as *mut i64, count) } }
}

pub(in crate::jit) fn value<'a>(address: i64) -> &'a Value {
    // SAFETY: see the module.
    unsafe { &*(address as *const Value) }
}

/// Only for a held variable's item, which nothing else refers to.
pub(in crate::jit) fn value_mut<'a>(address: i64) -> &'a mut Value {
    // SAFETY: see the module.
    unsafe { &mut *(address as *mut Value) }
}

/// Room for the words, or `None` when there is no more.
pub(in crate::jit) trait Heap {
    fn allocate(&self, words: usize) -> Option<i64>;
    /// Keeps the value alive, and gives its address.
    fn keep(&self, value: Value) -> Option<i64>;
}

/// A stack of words that is taken back a whole loop round at a time. Only the pages in use cost memory.
pub(in crate::jit) struct Arena {
    _map: MmapMut,
    pub top: Cell<i64>,
    pub end: i64,
    /// The address of the newest kept value, or 0. The word after each one has the address of the one before.
    pub last_kept: Cell<i64>,
}

const VALUE_WORDS: usize = size_of::<Value>() / 8;

impl Arena {
    pub fn new(bytes: usize) -> Option<Self> {
        let mut map = MmapMut::map_anon(bytes).ok()?;
        let start = map.as_mut_ptr() as i64;
        Some(Self { _map: map, top: Cell::new(start), end: start + bytes as i64, last_kept: Cell::new(0) })
    }

    pub fn release(&self, mark: i64) {
        while self.last_kept.get() >= mark {
            let kept = self.last_kept.get();
            self.last_kept.set(words(kept, VALUE_WORDS + 1)[VALUE_WORDS]);
            // SAFETY: `keep` wrote a value here, and it has just left the chain, so it is dropped once.
            unsafe { (kept as *mut Value).drop_in_place() }
        }
        self.top.set(mark);
    }
}

impl Heap for Arena {
    #[inline]
    fn allocate(&self, words: usize) -> Option<i64> {
        let start = self.top.get();
        (words <= (self.end - start) as usize / 8).then(|| self.top.replace(start + 8 * words as i64))
    }

    fn keep(&self, value: Value) -> Option<i64> {
        let address = self.allocate(VALUE_WORDS + 1)?;
        words_mut(address, VALUE_WORDS + 1)[VALUE_WORDS] = self.last_kept.replace(address);
        // SAFETY: the words were just allocated, and a word's alignment suits a `Value`.
        unsafe { (address as *mut Value).write(value) };
        Some(address)
    }
}
