//! Operations on sequences that lie in the arena. Lengths are in items, and `width` is the words in one item.

use std::cmp::Ordering;

use super::FAILED;
use super::memory::{Heap, words, words_mut};
use crate::jit::Jit;

/// Allocates the words, and gives their address once `fill` has set them.
#[inline]
pub(super) fn build(jit: &Jit, count: usize, fill: impl FnOnce(&mut [i64])) -> i64 {
    jit.context.arena.allocate(count).map_or(FAILED, |address| {
        fill(words_mut(address, count));
        address
    })
}

/// These three count in words.
pub(in crate::jit) extern "C" fn copy(jit: &Jit, address: i64, count: usize) -> i64 {
    match *words(address, count) {
        // Spares the commonest short lists a call to `memcpy`.
        [a, b] => build(jit, 2, |copy| copy.copy_from_slice(&[a, b])),
        ref all => build(jit, count, |copy| copy.copy_from_slice(all)),
    }
}

pub(in crate::jit) extern "C" fn concatenate(jit: &Jit, a: i64, a_count: usize, b: i64, b_count: usize) -> i64 {
    let (arena, a_end) = (&jit.context.arena, a + 8 * a_count as i64);
    // A list that ends where the arena does grows in place, which makes appending in a loop linear.
    if a_end == b && b + 8 * b_count as i64 == arena.top.get() {
        return a;
    }
    if a_end == arena.top.get() {
        return if copy(jit, b, b_count) == FAILED { FAILED } else { a };
    }
    build(jit, a_count + b_count, |joined| {
        joined[..a_count].copy_from_slice(words(a, a_count));
        joined[a_count..].copy_from_slice(words(b, b_count));
    })
}

pub(in crate::jit) extern "C" fn repeat(jit: &Jit, address: i64, count: usize, times: usize) -> i64 {
    build(jit, count.saturating_mul(times), |all| {
        all.chunks_exact_mut(count.max(1)).for_each(|one| one.copy_from_slice(words(address, count)));
    })
}

/// 0, 1 or 2 for less, equal or greater. Counts in words.
pub(in crate::jit) extern "C" fn order(_: &Jit, a: i64, a_count: usize, b: i64, b_count: usize) -> i64 {
    words(a, a_count).cmp(words(b, b_count)) as i64 + 1
}

pub(in crate::jit) extern "C" fn has_substring(_: &Jit, text: i64, length: usize, part: i64, count: usize) -> i64 {
    let part = words(part, count);
    (count == 0 || words(text, length).windows(count).any(|window| window[0] == part[0] && window == part)).into()
}

/// Whether the set has the item that is in `scratch`.
pub(in crate::jit) extern "C" fn set_has(jit: &Jit, set: i64, length: usize, width: usize) -> i64 {
    let (all, wanted) = (words(set, length * width), jit.context.given(width));
    let (mut low, mut high) = (0, length);
    while low < high {
        let middle = low.midpoint(high);
        match all[middle * width..][..width].cmp(&wanted) {
            Ordering::Less => low = middle + 1,
            Ordering::Equal => return 1,
            Ordering::Greater => high = middle,
        }
    }
    0
}

/// Merges the two sets that are in `scratch`, and leaves the result there. The bits of `keeps` are those of
/// `set_operator_keeps`.
pub(in crate::jit) extern "C" fn merge(jit: &Jit, width: usize, keeps: u64) -> i64 {
    let given = jit.context.given(4);
    let (mut a, mut b) = (words(given[0], given[1] as usize * width), words(given[2], given[3] as usize * width));
    let mut filled = 0;
    let address = build(jit, a.len() + b.len(), |merged| {
        if width == 1 {
            filled = merge_numbers(a, b, keeps, merged);
            return;
        }
        while !a.is_empty() || !b.is_empty() {
            let order = if a.is_empty() || b.is_empty() { b.len().cmp(&a.len()) } else { a[..width].cmp(&b[..width]) };
            if keeps >> (order as i64 + 1) & 1 == 1 {
                let kept = if order.is_le() { a } else { b };
                merged[filled..][..width].iter_mut().zip(kept).for_each(|(slot, word)| *slot = *word);
                filled += width;
            }
            a = &a[if order.is_le() { width } else { 0 }..];
            b = &b[if order.is_ge() { width } else { 0 }..];
        }
    });
    if address == FAILED { FAILED } else { jit.context.give(&[address, (filled / width) as i64]) }
}

/// The same for plain numbers, with no branch that depends on them. Gives the length.
fn merge_numbers(a: &[i64], b: &[i64], keeps: u64, merged: &mut [i64]) -> usize {
    let (mut in_a, mut in_b, mut filled) = (0, 0, 0);
    while let (Some(ours), Some(theirs)) = (a.get(in_a), b.get(in_b)) {
        merged[filled] = *ours.min(theirs);
        filled += (keeps >> (ours.cmp(theirs) as i64 + 1) & 1) as usize;
        in_a += usize::from(ours <= theirs);
        in_b += usize::from(ours >= theirs);
    }
    let (rest, is_kept) = if in_a < a.len() { (&a[in_a..], keeps & 1) } else { (&b[in_b..], keeps >> 2 & 1) };
    merged[filled..][..rest.len()].copy_from_slice(rest);
    filled + rest.len() * is_kept as usize
}

/// Sorts a list that nothing else refers to, and gives its length, less the repeats if they are to go.
pub(in crate::jit) extern "C" fn sort(_: &Jit, address: i64, length: usize, width: usize, distinct: i64) -> i64 {
    let all = words_mut(address, length * width);
    match width {
        1 => all.sort_unstable(),
        2 => all.as_chunks_mut::<2>().0.sort_unstable(),
        _ => {
            let mut items: Vec<&[i64]> = all.chunks_exact(width).collect();
            items.sort_unstable();
            let sorted = items.concat();
            all.copy_from_slice(&sorted);
        }
    }
    if distinct == 0 {
        return length as i64;
    }
    let mut kept = 0;
    for index in 0..length {
        if kept == 0 || (0..width).any(|word| all[index * width + word] != all[(kept - 1) * width + word]) {
            (0..width).for_each(|word| all[kept * width + word] = all[index * width + word]);
            kept += 1;
        }
    }
    kept as i64
}

pub(in crate::jit) extern "C" fn next_combination(_: &Jit, address: i64, size: usize, limit: usize) -> i64 {
    crate::builtins::next_combination(words_mut(address, size), limit).into()
}

pub(in crate::jit) extern "C" fn mex(_: &Jit, address: i64, length: usize) -> i64 {
    crate::value::integer::mex(words(address, length).iter().map(|value| *value as usize)) as i64
}

/// The marks of a rule are one byte for each value, in so many words. Their address is in `scratch`: as an argument,
/// it would be tied to a register that the loop of moves cannot keep.
pub(in crate::jit) extern "C" fn clear_marks(jit: &Jit, count: usize) -> i64 {
    words_mut(jit.context.scratch[0].get(), count).fill(0);
    0
}

pub(in crate::jit) extern "C" fn first_unmarked(jit: &Jit, count: usize) -> i64 {
    const ALL_MARKED: i64 = 0x0101_0101_0101_0101;
    let marks = words(jit.context.scratch[0].get(), count);
    let full = marks.iter().take_while(|word| **word == ALL_MARKED).count();
    let partial = marks.get(full).map_or(0, |word| word.to_ne_bytes().iter().take_while(|mark| **mark == 1).count());
    (8 * full + partial) as i64
}
