//! Euclid's game (Cole and Davie, 1969), along the quotients of Euclid's algorithm.
//!
//! With quotient `q`, the moves lead to the same pair with quotient `q - 1`, …, 1, or on to the algorithm's next pair,
//! of value `w` say. So the quotients 1, 2, … have the values 0, 1, … in order, with `w` left out.

use dashu_int::IBig;

use super::{ClosedForm, Knows, pair, visit_all};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::game::{Flow, MoveVisitor};
use crate::value::Atom;
use crate::value::layout::abridged;

pub(super) struct Euclid;

impl ClosedForm for Euclid {
    fn method(&self) -> &'static str {
        "theorem (continued fraction)"
    }

    fn knows(&self) -> Knows {
        Knows::Lengths
    }

    fn value(&self, atom: &Atom, budget: &Budget) -> Result<Option<IBig>> {
        let (a, b) = pair(atom)?;
        Ok(Some(value_of(&quotients(&a, &b, budget)?)))
    }

    /// A won position has one winning move and a lost one has one move, so neither player affects the length.
    fn length(&self, atom: &Atom, budget: &Budget) -> Result<Option<IBig>> {
        let (a, b) = pair(atom)?;
        let step = |next: u64, quotient: &IBig| next + if next.is_multiple_of(2) || quotient.is_one() { 1 } else { 2 };
        Ok(Some(quotients(&a, &b, budget)?.iter().fold(0, step).into()))
    }

    fn list_moves(&self, atom: &Atom, target: &IBig, budget: &Budget, visit: MoveVisitor) -> Result<Flow> {
        let (a, b) = pair(atom)?;
        visit_all(atom, moves_to(&a, &b, target, budget)?, visit)
    }

    fn reason(&self, atom: &Atom, budget: &Budget) -> Result<Vec<String>> {
        let (a, b) = pair(atom)?;
        let value = value_of(&quotients(&a, &b, budget)?);
        let relation = if a == b {
            "is 1"
        } else if value.is_zero() {
            "is between them"
        } else {
            "is above it"
        };
        let ratio = format!("{} / {}", abridged((&a).max(&b)), abridged((&a).min(&b)));
        Ok(vec![
            "The player to move wins when the larger number over the smaller is 1, or above".to_owned(),
            "the golden ratio. In between there is only one move, and it leaves a win.".to_owned(),
            format!("{ratio} {relation}. The value is {}.", abridged(&value)),
        ])
    }
}

/// The last quotient first.
fn quotients(a: &IBig, b: &IBig, budget: &Budget) -> Result<Vec<IBig>> {
    let mut large = a.max(b).clone();
    let mut small = a.min(b).clone();
    let mut quotients = Vec::new();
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

fn moves_to(a: &IBig, b: &IBig, target: &IBig, budget: &Budget) -> Result<Vec<[IBig; 2]>> {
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
