//! `lists[index] += [number]`, in a loop that does nothing else with `lists`.
//!
//! Such appends land all over memory, so they are made in batches, whose cache misses overlap.
#![expect(unsafe_code)]

use std::rc::Rc;

use super::FAILED;
use super::in_place::editable;
use crate::budget::prefetch;
use crate::jit::Jit;
use crate::value::Value;

const BATCH: usize = 256;
/// A look at every item is worth it after one append for so many of them.
const ITEMS_PER_APPEND: usize = 16;

#[derive(Default)]
pub(in crate::jit) struct Appends {
    /// A list, and an integer. The loop does nothing else with the list of lists, so each stays in place until `finish`.
    waiting: Vec<(*mut Value, i64)>,
    /// The address of the items that have all been seen to be lists, or 0.
    vetted: usize,
    /// How many appends have looked at their own item since then.
    unvetted: usize,
}

pub(super) fn push_later(jit: &Jit, lists: &mut Value, index: usize, number: i64) -> i64 {
    let Some(lists) = editable(jit, lists).map(|lists| lists.values_mut()).filter(|lists| index < lists.len()) else {
        return FAILED;
    };
    let appends = &mut *jit.context.appends.borrow_mut();
    let is_list = |item: &Value| matches!(item, Value::List(_));
    if appends.vetted != lists.as_ptr() as usize {
        if !is_list(&lists[index]) {
            return FAILED;
        }
        appends.unvetted += 1;
        if appends.unvetted * ITEMS_PER_APPEND >= lists.len() {
            appends.unvetted = 0;
            appends.vetted = if lists.iter().all(is_list) { lists.as_ptr() as usize } else { 0 };
        }
    }
    prefetch(&lists[index]);
    appends.waiting.push((&raw mut lists[index], number));
    if appends.waiting.len() == BATCH {
        appends.push_all();
    }
    0
}

impl Appends {
    /// For the end of the loop, after which the lists may change in any way.
    pub fn finish(&mut self) {
        self.push_all();
        self.vetted = 0;
        self.unvetted = 0;
    }

    fn push_all(&mut self) {
        for (address, _) in &self.waiting {
            // SAFETY: see `waiting`.
            if let Value::List(items) = unsafe { &**address } {
                // A short list has its counts in one line of the cache, and its length in the next.
                [0, 64].into_iter().for_each(|offset| prefetch(Rc::as_ptr(items).wrapping_byte_add(offset)));
            }
        }
        for (address, number) in self.waiting.drain(..) {
            // SAFETY: see `waiting`. Only this loop has the list of lists, and it is not reading it now.
            if let Value::List(items) = unsafe { &mut *address } {
                Rc::make_mut(items).push(Value::Int(number));
            }
        }
    }
}
