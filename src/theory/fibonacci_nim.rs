//! Fibonacci Nim (Whinihan, 1963): the player to move wins exactly when the limit reaches the smallest term of the
//! heap's Zeckendorf sum. This gives winners, not values.

use dashu_int::IBig;

use crate::budget::Budget;
use crate::diagnostic::Result;

/// Fibonacci numbers, no two of them neighbours, that add up to the heap: the largest first.
pub(crate) fn zeckendorf(heap: &IBig, budget: &Budget) -> Result<Vec<IBig>> {
    let (mut term, mut above) = (IBig::ONE, IBig::from(2));
    while above <= *heap {
        budget.poll()?;
        (above, term) = (&above + term, above);
    }
    let (mut left, mut terms) = (heap.clone(), Vec::new());
    while !left.is_zero() {
        budget.poll()?;
        if term <= left {
            left -= &term;
            terms.push(term.clone());
        }
        (term, above) = (above - &term, term);
    }
    Ok(terms)
}

pub(super) fn wins(heap: &IBig, limit: &IBig, budget: &Budget) -> Result<bool> {
    Ok(zeckendorf(heap, budget)?.last().is_some_and(|smallest| smallest <= limit))
}

/// A take `k` wins when what is left has no term up to `2k`. The terms of `k` are then not next to any of those, so
/// `k` is the sum of the heap's last few terms.
pub(super) fn winning_moves(heap: &IBig, limit: &IBig, budget: &Budget) -> Result<Vec<[IBig; 2]>> {
    let (mut terms, mut take, mut moves) = (zeckendorf(heap, budget)?, IBig::ZERO, Vec::new());
    while let Some(term) = terms.pop() {
        take += term;
        if take <= *limit && terms.last().is_none_or(|next| *next > &take * 2) {
            moves.push([heap - &take, &take * 2]);
        }
    }
    Ok(moves)
}
