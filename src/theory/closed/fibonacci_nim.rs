//! Fibonacci Nim (Whinihan, 1963): the player to move wins exactly when the limit reaches the smallest term of the
//! heap's Zeckendorf sum. This gives winners, not values.

use dashu_int::IBig;

use super::{ClosedForm, Knows, pair, visit_all};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::game::{Flow, MoveVisitor};
use crate::value::Atom;
use crate::value::layout::abridged;

pub(super) struct FibonacciNim;

impl ClosedForm for FibonacciNim {
    fn method(&self) -> &'static str {
        "theorem (Zeckendorf)"
    }

    fn knows(&self) -> Knows {
        Knows::Winners
    }

    fn wins(&self, atom: &Atom, budget: &Budget) -> Result<Option<bool>> {
        let (heap, limit) = pair(atom)?;
        Ok(Some(zeckendorf(&heap, budget)?.last().is_some_and(|smallest| *smallest <= limit)))
    }

    fn list_moves(&self, atom: &Atom, _: &IBig, budget: &Budget, visit: MoveVisitor) -> Result<Flow> {
        let (heap, limit) = pair(atom)?;
        visit_all(atom, winning_moves(&heap, &limit, budget)?, visit)
    }

    fn reason(&self, atom: &Atom, budget: &Budget) -> Result<Vec<String>> {
        let (heap, limit) = pair(atom)?;
        let terms = zeckendorf(&heap, budget)?;
        let smallest = terms.last().cloned().unwrap_or_default();
        let shown: Vec<String> = terms[terms.len().saturating_sub(4)..].iter().map(abridged).collect();
        let omitted = if terms.len() > 4 { "… + " } else { "" };
        let relation = if smallest <= limit { "within" } else { "past" };
        Ok(vec![
            "Write the heap as a sum of Fibonacci numbers, always taking the largest:".to_owned(),
            format!("  {} = {omitted}{}", abridged(&heap), shown.join(" + ")),
            "Whoever can take the smallest term wins, since the reply cannot reach the next.".to_owned(),
            format!("That is {}, which is {relation} the limit of {}.", abridged(&smallest), abridged(&limit)),
        ])
    }
}

/// Fibonacci numbers, no two of them neighbours, that add up to the heap: the largest first.
fn zeckendorf(heap: &IBig, budget: &Budget) -> Result<Vec<IBig>> {
    let mut term = IBig::ONE;
    let mut above = IBig::from(2);
    while above <= *heap {
        budget.poll()?;
        (above, term) = (&above + term, above);
    }
    let mut left = heap.clone();
    let mut terms = Vec::new();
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

/// A take `k` wins when what is left has no term up to `2k`. The terms of `k` are then not next to any of those, so
/// `k` is the sum of the heap's last few terms.
fn winning_moves(heap: &IBig, limit: &IBig, budget: &Budget) -> Result<Vec<[IBig; 2]>> {
    let mut terms = zeckendorf(heap, budget)?;
    let mut take = IBig::ZERO;
    let mut moves = Vec::new();
    while let Some(term) = terms.pop() {
        budget.poll()?;
        take += term;
        if take <= *limit && terms.last().is_none_or(|next| *next > &take * 2) {
            moves.push([heap - &take, &take * 2]);
        }
    }
    Ok(moves)
}
