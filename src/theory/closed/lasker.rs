//! Lasker's Nim (Lasker, 1931): a heap's value is its size, but `4k + 3` and `4k + 4` swap theirs.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::{ClosedForm, Knows, beside, visit_all};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::game::{Flow, GO_ON, MoveVisitor, STOP};
use crate::value::Atom;
use crate::value::layout::abridged;

pub(super) struct Lasker;

impl ClosedForm for Lasker {
    fn method(&self) -> &'static str {
        "theorem (Lasker)"
    }

    fn knows(&self) -> Knows {
        Knows::Values
    }

    fn value(&self, atom: &Atom, _: &Budget) -> Result<Option<IBig>> {
        Ok(Some(value(&atom.arguments[0].integer()?)))
    }

    fn list_moves(&self, atom: &Atom, target: &IBig, budget: &Budget, visit: MoveVisitor) -> Result<Flow> {
        let heap = atom.arguments[0].integer()?;
        let taken = Some(value(target)).filter(|left| *left < heap);
        if visit_all(atom, taken.map(|left| [left]), visit)?.is_break() {
            return STOP;
        }
        let mut from = IBig::ONE;
        while let Some(part) = first_split(&heap, target, &from, budget)?.filter(|part| part * 2 <= heap) {
            if visit(&|| beside(atom, [part.clone()]).plus(&beside(atom, [&heap - &part])))?.is_break() {
                return STOP;
            }
            from = part + 1;
        }
        GO_ON
    }

    fn reason(&self, atom: &Atom, _: &Budget) -> Result<Vec<String>> {
        let heap = atom.arguments[0].integer()?;
        let value = abridged(&value(&heap));
        Ok(vec![
            "In Lasker's Nim a heap's value is its size, but 4k + 3 and 4k + 4 swap theirs.".to_owned(),
            format!("{} leaves {} on division by 4, so its value is {value}.", abridged(&heap), &heap % 4),
        ])
    }
}

/// What a positive heap's value adds to its size, by its size modulo 4.
const OFFSETS: [i8; 4] = [-1, 0, 0, 1];

fn low_bits(number: &IBig) -> usize {
    usize::try_from(number & 3).unwrap_or(0)
}

/// This is its own inverse.
pub(in crate::theory) fn value(heap: &IBig) -> IBig {
    if heap.is_zero() { IBig::ZERO } else { heap + OFFSETS[low_bits(heap)] }
}

/// The least part from `from` on that splits the heap into the target value.
fn first_split(heap: &IBig, target: &IBig, from: &IBig, budget: &Budget) -> Result<Option<IBig>> {
    let from = from.max(&IBig::ONE).clone();
    let parts = (0..4).map(|residue| first_with_residue(heap, target, &from, residue, budget));
    Ok(parts.collect::<Result<Vec<Option<IBig>>>>()?.into_iter().flatten().min().filter(|part| part < heap))
}

/// A residue modulo 4 fixes both parts' offsets, and so the sum of their values. With their xor, that fixes the bits
/// that the two values share; each bit of the target may go to either.
fn first_with_residue(
    heap: &IBig,
    target: &IBig,
    from: &IBig,
    residue: usize,
    budget: &Budget,
) -> Result<Option<IBig>> {
    let offset = OFFSETS[residue];
    let twice_shared = heap + offset + OFFSETS[low_bits(&(heap - residue))] - target;
    let shared = &twice_shared >> 1;
    let low = (IBig::from(residue) + offset) & 3;
    let possible = twice_shared >= IBig::ZERO
        && low_bits(&twice_shared).is_multiple_of(2)
        && (&shared & target).is_zero()
        && low_bits(&low) & !low_bits(target) == low_bits(&shared);
    let (free, least): (IBig, UBig) = (target >> 2 << 2, (from + offset).unsigned_abs());
    let mut value: UBig = IBig::unsigned_abs(&free | shared | low);
    if !possible || value < least {
        return Ok(None);
    }
    for bit in (0..value.bit_len()).rev().filter(|bit| free.bit(*bit)) {
        budget.poll()?;
        value.clear_bit(bit);
        if value < least {
            value.set_bit(bit);
        }
    }
    Ok(Some(IBig::from(value) - offset))
}
