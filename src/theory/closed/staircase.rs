//! Staircase Nim: the value is the xor of the odd stairs. Stones moved onto an odd stair can be moved on at once.

use dashu_int::IBig;

use super::{ClosedForm, Knows, heaps};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::game::{Flow, GO_ON, MoveVisitor, STOP};
use crate::theory::binary_table::xor_table;
use crate::value::{Atom, Position, Value};

pub(super) struct Staircase;

impl ClosedForm for Staircase {
    fn method(&self) -> &'static str {
        "theorem (odd stairs)"
    }

    fn knows(&self) -> Knows {
        Knows::Values
    }

    fn value(&self, atom: &Atom, budget: &Budget) -> Result<Option<IBig>> {
        Ok(Some(value(&heaps(atom, budget)?)))
    }

    /// A move changes one odd stair: the one moved from, or the one moved onto.
    fn list_moves(&self, atom: &Atom, target: &IBig, budget: &Budget, visit: MoveVisitor) -> Result<Flow> {
        let stairs = heaps(atom, budget)?;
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

    fn reason(&self, atom: &Atom, budget: &Budget) -> Result<Vec<String>> {
        let odd: Vec<IBig> = heaps(atom, budget)?.into_iter().step_by(2).collect();
        let mut lines = vec![
            "Only the odd stairs count: stones moved onto one can be moved on at once.".to_owned(),
            "They play as Nim heaps, and the winner leaves their xor at 0.".to_owned(),
        ];
        lines.extend(xor_table(|index| format!("stair {}", 2 * index + 1), &odd, None));
        Ok(lines)
    }
}

fn value(stairs: &[IBig]) -> IBig {
    stairs.iter().step_by(2).fold(IBig::ZERO, |total, stones| total ^ stones)
}
