//! Wythoff's game (Wythoff, 1907): the lost pairs are `(⌊kφ⌋, ⌊kφ⌋ + k)`. This gives winners, not values.

use dashu_int::IBig;

use crate::builtins::isqrt;

/// `⌊kφ⌋`, exactly: doubles misplace it from about 10^8 on.
pub(crate) fn lower(k: &IBig) -> IBig {
    (k + isqrt(&(k * k * 5))) / 2
}

pub(super) fn wins(a: &IBig, b: &IBig) -> bool {
    *a.min(b) != lower(&(a.max(b) - a.min(b)))
}

/// The one heap that makes a lost pair with this one.
fn partner(heap: &IBig) -> IBig {
    // `⌊x / φ⌋` is `⌊xφ⌋ - x`.
    let index = lower(&(heap + 1)) - (heap + 1);
    if lower(&index) == *heap { heap + index } else { lower(heap) - heap }
}

pub(crate) fn winning_moves(a: &IBig, b: &IBig) -> Vec<[IBig; 2]> {
    let both = a.min(b) - lower(&(a.max(b) - a.min(b)));
    let candidates = [[partner(b), b.clone()], [a.clone(), partner(a)], [a - &both, b - &both]];
    candidates.into_iter().filter(|[x, y]| x + y < a + b).collect()
}
