//! Wythoff's game (Wythoff, 1907): the lost pairs are `(⌊kφ⌋, ⌊kφ⌋ + k)`. This gives winners, not values.

use dashu_int::IBig;

use super::{ClosedForm, Knows, pair, visit_all};
use crate::budget::Budget;
use crate::builtins::isqrt;
use crate::diagnostic::Result;
use crate::game::{Flow, MoveVisitor};
use crate::value::Atom;
use crate::value::layout::abridged;

pub(super) struct Wythoff;

impl ClosedForm for Wythoff {
    fn method(&self) -> &'static str {
        "theorem (golden ratio)"
    }

    fn knows(&self) -> Knows {
        Knows::Winners
    }

    fn wins(&self, atom: &Atom, _: &Budget) -> Result<Option<bool>> {
        let (a, b) = pair(atom)?;
        Ok(Some(wins(&a, &b)))
    }

    fn list_moves(&self, atom: &Atom, _: &IBig, _: &Budget, visit: MoveVisitor) -> Result<Flow> {
        let (a, b) = pair(atom)?;
        visit_all(atom, winning_moves(&a, &b), visit)
    }

    fn reason(&self, atom: &Atom, _: &Budget) -> Result<Vec<String>> {
        let (a, b) = pair(atom)?;
        let lost_pair = |index: &IBig| format!("({}, {})", abridged(&lower(index)), abridged(&(lower(index) + index)));
        let index = difference(&a, &b);
        let verdict = match winning_moves(&a, &b).first() {
            Some([x, y]) => {
                let index = difference(x, y);
                let reached = lost_pair(&index);
                format!(
                    "They are not that pair, but one move reaches pair k = {}, which is {reached}.",
                    abridged(&index)
                )
            }
            None => "They are that pair. No two lost pairs share a heap or a difference.".to_owned(),
        };
        Ok(vec![
            "The lost pairs are (⌊kφ⌋, ⌊kφ⌋ + k), either way round, with φ the golden ratio.".to_owned(),
            format!("These heaps differ by {}, and pair k = {0} is {}.", abridged(&index), lost_pair(&index)),
            verdict,
        ])
    }
}

/// `⌊kφ⌋`, exactly: doubles misplace it from about 10^8 on.
fn lower(k: &IBig) -> IBig {
    (k + isqrt(&(k * k * 5))) / 2
}

pub(in crate::theory) fn wins(a: &IBig, b: &IBig) -> bool {
    *a.min(b) != lower(&difference(a, b))
}

fn difference(a: &IBig, b: &IBig) -> IBig {
    a.max(b) - a.min(b)
}

/// The one heap that makes a lost pair with this one.
fn partner(heap: &IBig) -> IBig {
    // `⌊x / φ⌋` is `⌊xφ⌋ - x`.
    let index = lower(&(heap + 1)) - (heap + 1);
    if lower(&index) == *heap { heap + index } else { lower(heap) - heap }
}

pub(in crate::theory) fn winning_moves(a: &IBig, b: &IBig) -> Vec<[IBig; 2]> {
    let both = a.min(b) - lower(&difference(a, b));
    let candidates = [[partner(b), b.clone()], [a.clone(), partner(a)], [a - &both, b - &both]];
    candidates.into_iter().filter(|[x, y]| x + y < a + b).collect()
}
