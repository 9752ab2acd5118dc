//! Lists that a `var` edits in place, and the compaction that frees the ones that it has dropped.
//!
//! An owned list has room for more items than its length. If its items are sequences, that room is followed by a word
//! for each, last item first: the row's own room, or 0 if the row may be shared. So dropping items from the front moves
//! none of those words.
#![expect(unsafe_code)]

use hashbrown::HashMap;

use super::FAILED;
use super::arguments::Operand;
use super::memory::{Heap, Laid, words};
use crate::jit::Jit;
use crate::jit::types::Type;

/// Gives the address of a copy of the list, with the new room. `room` is 0, or else the list is owned and has that room.
pub(super) fn own(jit: &Jit, list: Operand<Type>, room: usize, new_room: usize) -> i64 {
    let Type::Sequence(_, item) = list.of else { return FAILED };
    let width = item.width();
    let has_rows = matches!(**item, Type::Sequence(..));
    let arena = &jit.context.arena;
    list.lend(false, |list| {
        let address = list.words()[0];
        if room > 0 && !has_rows && address + 8 * (room * width) as i64 == arena.top.get() {
            return arena.allocate((new_room - room) * width).map_or(FAILED, |_| address);
        }
        let Some(block) = arena.allocate(new_room * (width + usize::from(has_rows))) else { return FAILED };
        let (items, rooms) = block.0.split_at_mut(new_room * width);
        items[..list.item_words().len()].copy_from_slice(list.item_words());
        if has_rows {
            let (unowned, kept) = rooms.split_at_mut(new_room - room);
            unowned.fill(0);
            // SAFETY: an owned list of rows has `room` words after its room for items.
            kept.copy_from_slice(unsafe { words(address + 8 * (room * width) as i64, room) });
        }
        block.address()
    })
}

/// A shorter list is copied again wherever it comes.
const WORTH_SHARING: usize = 16;

/// Frees all above the mark that the values do not reach. They hold no box and no list of parts, and nothing else
/// points there. Leaves their new words where the old ones were, and gives the number of words that they reach.
pub(super) fn compact(jit: &Jit, values: Operand<Type>, mark: i64) -> i64 {
    let arena = &jit.context.arena;
    // A list may lie inside a value that the arena keeps.
    let may_lie_outside = arena.last_kept.get() >= mark;
    let mut compaction =
        Compaction { jit, mark, may_lie_outside, reached: 0, copied: Vec::new(), moved: HashMap::new() };
    let values = values.copy();
    let mut roots = values.laid().words().to_vec();
    let room = (arena.end - mark) as usize / 8;
    // Without the memory for it, all stays as it is for good.
    if compaction.evacuate(values.laid(), &mut roots).is_none() || compaction.copied.len() > room {
        return room as i64;
    }
    // SAFETY: the code passes an earlier top, above which it will use only what the new words point to.
    unsafe { arena.release(mark) };
    let block = arena.allocate(compaction.copied.len()).expect("it was seen to fit");
    block.0.copy_from_slice(&compaction.copied);
    jit.context.buffer.spill(&roots);
    (compaction.copied.len() + compaction.reached) as i64
}

struct Compaction<'a> {
    jit: &'a Jit<'a>,
    mark: i64,
    may_lie_outside: bool,
    /// The words of the longest list that stays where it is. An edit will copy it.
    reached: usize,
    /// What will lie at the mark.
    copied: Vec<i64>,
    /// The new addresses of the longer lists, so that what was shared stays shared.
    moved: HashMap<(i64, i64, *const Type), i64>,
}

impl Compaction<'_> {
    /// `out` has the value's words, and gets its new addresses.
    fn evacuate(&mut self, value: Laid, out: &mut [i64]) -> Option<()> {
        let Type::Sequence(_, item) = value.ty() else {
            let mut offset = 0;
            for field in value.fields() {
                self.evacuate(field, &mut out[offset..])?;
                offset += field.words().len();
            }
            return Some(());
        };
        let arena = &self.jit.context.arena;
        let (address, items) = (value.words()[0], value.item_words());
        let is_nested = item.holds_addresses();
        let is_safe = match (arena.start..arena.end).contains(&address) {
            // A row below the mark may have been given items that lie above it.
            true => !is_nested && address + 8 * items.len() as i64 <= self.mark,
            false => !self.may_lie_outside,
        };
        let identity = (address, value.words()[1], std::ptr::from_ref(value.ty()));
        let is_noted = is_nested || items.len() >= WORTH_SHARING;
        if is_safe || items.is_empty() {
            self.reached = self.reached.max(items.len());
            return Some(());
        } else if is_noted && let Some(moved) = self.moved.get(&identity) {
            out[0] = *moved;
            return Some(());
        }
        let start = self.copied.len();
        if start + items.len() > self.copied.capacity() {
            self.jit.budget().reserve(start + items.len(), 16).ok()?;
        }
        self.copied.extend_from_slice(items);
        out[0] = self.mark + 8 * start as i64;
        if is_noted {
            self.moved.insert(identity, out[0]);
        }
        for (index, row) in value.items().enumerate().take_while(|_| is_nested) {
            let mut words = super::memory::Words::from_slice(row.words());
            self.evacuate(row, &mut words)?;
            self.copied[start + index * words.len()..][..words.len()].copy_from_slice(&words);
        }
        Some(())
    }
}
