//! Sets of small integers as one word, in which bit `k` stands for `k`.

use super::FAILED;
use super::board::Neighbours;
use super::memory::Heap;
use crate::jit::Jit;
use crate::jit::types::MASK_BITS;
use crate::search::deep::Reason;
use crate::value::{List, Value};

/// `None` unless every item has a bit.
pub(in crate::jit) fn pack(set: &List) -> Option<i64> {
    if set.len() > MASK_BITS as usize {
        return None;
    }
    set.iter().try_fold(0, |mask, item| match item {
        Value::Int(bit @ 0..MASK_BITS) => Some(mask | 1 << bit),
        _ => None,
    })
}

pub(in crate::jit) fn unpack(mask: i64) -> Value {
    Value::Set(members(mask).map(Value::Int).collect::<List>().into())
}

fn members(mask: i64) -> impl Iterator<Item = i64> {
    let rests = std::iter::successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|rest| *rest != 0).map(|rest| rest.trailing_zeros().into())
}

/// The expression at this address has met an item with no bit. The code must be compiled again.
pub(super) fn stray(jit: &Jit, expression: usize) -> i64 {
    jit.state.wide_sets.borrow_mut().insert(expression);
    jit.context.fail(Reason::Retry)
}

/// Leaves the list of the connected sets of the vertices.
pub(super) fn components(jit: &Jit, graph: &Neighbours, mut left: i64) -> i64 {
    let arena = &jit.context.arena;
    let has_vertices = (i64::BITS - left.leading_zeros()) as usize <= graph.0.len();
    let Some(block) = arena.allocate(left.count_ones() as usize).filter(|_| has_vertices) else { return FAILED };
    let start = block.address();
    let mut count = 0;
    while left != 0 {
        let mut unread = left & left.wrapping_neg();
        let before = left;
        left ^= unread;
        while unread != 0 {
            let reached = graph.0[unread.trailing_zeros() as usize] as i64 & left;
            left ^= reached;
            unread = unread & (unread - 1) | reached;
        }
        block.0[count] = before ^ left;
        count += 1;
    }
    arena.shorten(block, count);
    jit.context.give(&[start, count as i64])
}
