//! Bash's game, taking 1 to `m`: the value is the heap modulo `m + 1`, since the `m` heaps below have all the others.

use dashu_int::IBig;

use super::{ClosedForm, Knows, pair, visit_all};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::game::{Flow, MoveVisitor};
use crate::value::Atom;
use crate::value::integer::modulo;
use crate::value::layout::abridged;

pub(super) struct Bash;

impl ClosedForm for Bash {
    fn method(&self) -> &'static str {
        "theorem (remainder)"
    }

    fn knows(&self) -> Knows {
        Knows::Lengths
    }

    fn value(&self, atom: &Atom, _: &Budget) -> Result<Option<IBig>> {
        let (heap, most) = pair(atom)?;
        Ok(Some(heap % (most + 1)))
    }

    /// The winner has one winning move, and each pair of moves then takes `m + 1`: neither player affects the length.
    fn length(&self, atom: &Atom, _: &Budget) -> Result<Option<IBig>> {
        let (heap, most) = pair(atom)?;
        if most.is_zero() {
            return Ok(Some(IBig::ZERO));
        }
        let round: IBig = most + 1;
        Ok(Some(&heap / &round * 2 + IBig::from(heap % &round != IBig::ZERO)))
    }

    fn list_moves(&self, atom: &Atom, target: &IBig, _: &Budget, visit: MoveVisitor) -> Result<Flow> {
        let (heap, most) = pair(atom)?;
        let take = modulo(&(&heap - target), &(&most + 1));
        let is_move = *target <= most && !take.is_zero() && take <= heap;
        visit_all(atom, is_move.then(|| [heap - take, most]), visit)
    }

    fn reason(&self, atom: &Atom, _: &Budget) -> Result<Vec<String>> {
        let (heap, most) = pair(atom)?;
        let round: IBig = most + 1;
        let times = abridged(&(&heap / &round));
        let left = abridged(&(&heap % &round));
        let round = abridged(&round);
        Ok(vec![
            format!("Whatever one player takes, the other can make it up to {round}."),
            format!("So the lost heaps are the multiples of {round}, and a heap's value is its remainder:"),
            format!("  {} = {times} × {round} + {left}", abridged(&heap)),
        ])
    }

    fn is_subtraction(&self) -> bool {
        true
    }
}
