//! Nim (Bouton, 1901): a heap's value is its size.

use dashu_int::IBig;

/// The heap that has the target value, if a move leaves it.
pub(super) fn move_to(heap: &IBig, target: &IBig) -> Option<IBig> {
    (target < heap).then(|| target.clone())
}

/// The only winning move takes everything.
pub(super) fn length(heap: &IBig) -> IBig {
    (!heap.is_zero()).into()
}
