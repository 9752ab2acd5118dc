//! Euclid's game (Cole and Davie, 1969), along the quotients of Euclid's algorithm.
//!
//! With quotient `q`, the moves lead to the same pair with quotient `q - 1`, …, 1, or on to the algorithm's next pair,
//! of value `w` say. So the quotients 1, 2, … have the values 0, 1, … in order, with `w` left out.

use dashu_int::IBig;

use crate::budget::Budget;
use crate::diagnostic::Result;

/// The last quotient first.
fn quotients(a: &IBig, b: &IBig, budget: &Budget) -> Result<Vec<IBig>> {
    let (mut large, mut small, mut quotients) = (a.max(b).clone(), a.min(b).clone(), Vec::new());
    while !small.is_zero() {
        budget.poll()?;
        quotients.push(&large / &small);
        (small, large) = (large % &small, small);
    }
    quotients.reverse();
    Ok(quotients)
}

fn value_of(quotients: &[IBig]) -> IBig {
    quotients.iter().fold(IBig::ZERO, |next, quotient| if *quotient > next { quotient.clone() } else { quotient - 1 })
}

pub(super) fn value(a: &IBig, b: &IBig, budget: &Budget) -> Result<IBig> {
    Ok(value_of(&quotients(a, b, budget)?))
}

/// A won position has one winning move and a lost one has one move, so neither player affects the length.
pub(super) fn length(a: &IBig, b: &IBig, budget: &Budget) -> Result<IBig> {
    let step = |next: u64, quotient: &IBig| next + if next.is_multiple_of(2) || quotient.is_one() { 1 } else { 2 };
    Ok(quotients(a, b, budget)?.iter().fold(0, step).into())
}

pub(super) fn moves_to(a: &IBig, b: &IBig, target: &IBig, budget: &Budget) -> Result<Vec<[IBig; 2]>> {
    let quotients = quotients(a, b, budget)?;
    let Some((quotient, later)) = quotients.split_last() else { return Ok(Vec::new()) };
    let kept = match target.cmp(&value_of(later)) {
        std::cmp::Ordering::Less => target + 1,
        std::cmp::Ordering::Equal => IBig::ZERO,
        std::cmp::Ordering::Greater => target.clone(),
    };
    let times = quotient - kept;
    let moves = [(a >= b).then(|| [a - &times * b, b.clone()]), (b >= a).then(|| [a.clone(), b - &times * a])];
    Ok(moves.into_iter().flatten().filter(|_| times > IBig::ZERO).collect())
}
