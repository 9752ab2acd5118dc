//! Look-ups in a hash table that wait until the end of a rule, so that their cache misses overlap.
//!
//! A mex takes its values in any order. So each move only leaves its key on a stack, and starts to fetch its record.

use std::rc::Rc;

use super::Jit;
use super::runtime::FAILED;
use super::runtime::memory::words_mut;
use super::table::{Key, Table};

/// With more words than this waiting, the first records would leave the cache before they were read.
const MOST_WAITING: usize = 512;

/// Takes the key from `scratch`, and packing it must not need the interpreter. The position's own keys lie on the stack
/// from `start`, each after its table's index and its length. It has a byte at `marks` for each value below `ceiling`.
pub(super) extern "C" fn defer(jit: &Jit, table: &Table, start: usize, marks: i64, ceiling: usize) -> i64 {
    let (context, interpreter) = (jit.context, &jit.searcher.interpreter);
    let mut waiting = context.deferred.borrow_mut();
    waiting.extend([table.index as u32, u32::MAX]);
    let first = waiting.len();
    if context.with_key(&table.schema, |own| table.schema.pack_onto(own, interpreter, &mut waiting)).is_none() {
        return FAILED;
    }
    waiting[first - 1] = (waiting.len() - first) as u32;
    table.prefetch(&waiting[first..]);
    let has_room = waiting.len() - start < MOST_WAITING;
    drop(waiting);
    if has_room { 0 } else { mark_all(jit, start, marks, ceiling) }
}

pub(super) extern "C" fn start(jit: &Jit) -> i64 {
    jit.context.deferred.borrow().len() as i64
}

/// Marks the values of the keys that are waiting, and solves those that have none yet.
pub(super) extern "C" fn mark_all(jit: &Jit, start: usize, marks: i64, ceiling: usize) -> i64 {
    let (context, mut next) = (jit.context, start);
    let marks: &mut [u8] = bytemuck::cast_slice_mut(words_mut(marks, ceiling / 8));
    loop {
        let (mut waiting, tables) = (context.deferred.borrow_mut(), jit.state.tables.borrow());
        let Some([index, length]) = waiting[next..].first_chunk().map(|own| own.map(|word| word as usize)) else {
            waiting.truncate(start);
            return 0;
        };
        let (table, key) = (&tables.all[index], &waiting[next + 2..][..length]);
        let value = match table.get_hashed(key) {
            Some(value) => value,
            None => {
                let (table, key) = (Rc::clone(table), Key::from_slice(key));
                drop((waiting, tables));
                jit.answer_at(&table, &key)
            }
        };
        if value == FAILED {
            return FAILED;
        }
        marks.get_mut(value as usize).into_iter().for_each(|mark| *mark = 1);
        next += 2 + length;
    }
}
