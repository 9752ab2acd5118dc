//! Bash's game, taking 1 to `m`: the value is the heap modulo `m + 1`, since the `m` heaps below have all the others.

use dashu_int::IBig;

use crate::value::integer::modulo;

pub(super) fn move_to(heap: &IBig, most: &IBig, target: &IBig) -> Option<[IBig; 2]> {
    let take = modulo(&(heap - target), &(most + 1));
    (target <= most && !take.is_zero() && take <= *heap).then(|| [heap - take, most.clone()])
}

/// The winner has one winning move, and each pair of moves then takes `m + 1`: neither player affects the length.
pub(super) fn length(heap: &IBig, most: &IBig) -> IBig {
    if most.is_zero() {
        return IBig::ZERO;
    }
    let round = most + 1;
    heap / &round * 2 + IBig::from(heap % &round != IBig::ZERO)
}
