//! Membership in a list or a set that is known while compiling, in constant time.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::FAILED;
use super::arguments::{Operand, Operator};
use super::inflate::inflate_item;
use super::memory::Laid;
use super::order::order;
use crate::check::tree::CompareOp;
use crate::jit::Jit;
use crate::jit::types::Type;
use crate::value::{Value, operators};

/// The operand is the sequence that the index was made from, and an item.
pub(in crate::jit) struct Index {
    operand: Type,
    /// Half of each distinct item's hash, which spares a miss the look at the item, and its place.
    places: HashTable<(u32, u32)>,
}

impl Operator for Index {
    fn operand_type(&self) -> &Type {
        &self.operand
    }
}

fn hash(value: Laid) -> u64 {
    fn feed(value: Laid, hasher: &mut impl Hasher) {
        match value.ty() {
            Type::Sequence(_, item) if item.is_bare() => hasher.write(bytemuck::cast_slice(value.item_words())),
            // Rows may be shared many times over, so only the first few count.
            Type::Sequence(..) => value.items().take(16).for_each(|item| feed(item, hasher)),
            ty if ty.has_fields() => value.fields().for_each(|field| feed(field, hasher)),
            _ => value.words().iter().for_each(|word| hasher.write_i64(*word)),
        }
    }
    let mut hasher = FixedState::default().build_hasher();
    feed(value, &mut hasher);
    hasher.finish()
}

impl Index {
    /// The items are of an ordered type. `None` if there is no room, or if they are too large to compare.
    pub fn of(jit: &Jit, sequence: Laid) -> Option<Self> {
        let Type::Sequence(_, item) = sequence.ty() else { return None };
        let count = u32::try_from(sequence.items().len()).ok()?;
        jit.budget().reserve(count as usize, 3 * size_of::<(u32, u32)>()).ok()?;
        let operand = Type::Tuple([sequence.ty().clone(), Type::clone(item)].into());
        let mut index = Self { operand, places: HashTable::with_capacity(count as usize) };
        for (place, item) in (0..count).zip(sequence.items()) {
            if !index.has(sequence, item)? {
                let full = hash(item);
                let rehash = |(_, place): &(u32, u32)| hash(sequence.item(*place as usize));
                index.places.insert_unique(full, ((full >> 24) as u32, place), rehash);
            }
        }
        Some(index)
    }

    #[inline]
    fn has(&self, sequence: Laid, item: Laid) -> Option<bool> {
        let full = hash(item);
        for (_, place) in self.places.iter_hash(full).filter(|(half, _)| *half == (full >> 24) as u32) {
            if order(sequence.item(*place as usize), item)?.is_eq() {
                return Some(true);
            }
        }
        Some(false)
    }
}

pub(super) fn indexed(_: &Jit, operand: Operand<Index>) -> i64 {
    let index = operand.of;
    operand.lend(false, |pair| {
        let [sequence, item] = pair.pair();
        index.has(sequence, item).map_or(FAILED, i64::from)
    })
}

/// For a container that the interpreter holds.
pub(super) fn held(jit: &Jit, container: &Value, item: Operand<Type>) -> i64 {
    let item = inflate_item(item.copy().laid(), &jit.searcher.interpreter);
    item.and_then(|item| operators::compare(CompareOp::In, &item, container).ok()).map_or(FAILED, i64::from)
}
