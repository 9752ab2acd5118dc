//! Staircase Nim: the value is the xor of the odd stairs. Stones moved onto an odd stair can be moved on at once.

use dashu_int::IBig;

use super::heaps;
use crate::diagnostic::Result;
use crate::game::{Flow, GO_ON, MoveVisitor, STOP};
use crate::value::{Atom, Position, Value};

pub(super) fn value(stairs: &[IBig]) -> IBig {
    stairs.iter().step_by(2).fold(IBig::ZERO, |total, stones| total ^ stones)
}

/// A move changes one odd stair: the one moved from, or the one moved onto.
pub(super) fn moves_to(atom: &Atom, target: &IBig, visit: MoveVisitor) -> Result<Flow> {
    let stairs = heaps(atom)?;
    let change = value(&stairs) ^ target;
    for (index, stones) in stairs.iter().enumerate() {
        let counted = &stairs[index - index % 2];
        let moved = if index % 2 == 0 { counted - (counted ^ &change) } else { (counted ^ &change) - counted };
        let after = || {
            let mut after = stairs.clone();
            after[index] -= &moved;
            if index > 0 {
                after[index - 1] += &moved;
            }
            Ok(Position::of(&atom.game, [Value::list(after.into_iter().map(Value::from))]))
        };
        if IBig::ZERO < moved && moved <= *stones && visit(&after)?.is_break() {
            return STOP;
        }
    }
    GO_ON
}
