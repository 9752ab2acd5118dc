//! Lasker's Nim (Lasker, 1931): a heap's value is its size, but `4k + 3` and `4k + 4` swap theirs.

use dashu_int::IBig;

use super::{beside, visit_all};
use crate::budget::Budget;
use crate::builtins::{Flow, GO_ON, MoveVisitor, STOP};
use crate::diagnostic::Result;
use crate::value::Atom;

/// What a positive heap's value adds to its size, by its size modulo 4.
const OFFSETS: [i8; 4] = [-1, 0, 0, 1];

fn low_bits(number: &IBig) -> usize {
    usize::try_from(number & 3).unwrap_or(0)
}

/// This is its own inverse.
pub(super) fn value(heap: &IBig) -> IBig {
    if heap.is_zero() { IBig::ZERO } else { heap + OFFSETS[low_bits(heap)] }
}

pub(super) fn moves_to(atom: &Atom, target: &IBig, budget: &Budget, visit: MoveVisitor) -> Result<Flow> {
    let heap = atom.arguments[0].integer()?;
    let taken = Some(value(target)).filter(|left| *left < heap);
    if visit_all(taken.map(|left| beside(atom, [left])), visit)?.is_break() {
        return STOP;
    }
    let mut classes: Vec<_> = (0..4).map(|residue| smaller_parts(&heap, target, residue).peekable()).collect();
    loop {
        budget.poll()?;
        let heads = classes.iter_mut().enumerate().filter_map(|(class, parts)| Some((parts.peek()?.clone(), class)));
        let Some((part, class)) = heads.min().filter(|(part, _)| part * 2 <= heap) else { return GO_ON };
        classes[class].next();
        if visit(&|| beside(atom, [part.clone()]).plus(&beside(atom, [&heap - &part])))?.is_break() {
            return STOP;
        }
    }
}

/// The parts, ascending and with this residue modulo 4, that split the heap into the target value.
///
/// The residue fixes both parts' offsets, and so the sum of their values. With their xor, that fixes the bits that the
/// two values share; each bit of the target may go to either.
fn smaller_parts(heap: &IBig, target: &IBig, residue: usize) -> impl Iterator<Item = IBig> + use<> {
    let offset = OFFSETS[residue];
    let twice_shared = heap + offset + OFFSETS[low_bits(&(heap - residue))] - target;
    let (shared, low) = (&twice_shared >> 1, (IBig::from(residue) + offset) & 3);
    let possible = twice_shared >= IBig::ZERO
        && low_bits(&twice_shared).is_multiple_of(2)
        && (&shared & target).is_zero()
        && low_bits(&low) & !low_bits(target) == low_bits(&shared);
    let free = target >> 2 << 2;
    let next_subset = move |subset: &IBig| Some((subset - &free) & &free).filter(|next: &IBig| !next.is_zero());
    std::iter::successors(possible.then_some(IBig::ZERO), next_subset)
        .map(move |subset| (subset | &shared | &low) - offset)
        .filter(|part| *part > IBig::ZERO)
}
