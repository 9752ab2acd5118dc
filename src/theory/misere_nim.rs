//! Misère Nim (Bouton, 1901; values as in Conway's *On Numbers and Games*, chapter 12): the value is the xor of the
//! heaps, with its last bit flipped if no heap exceeds 1.
//!
//! It holds only for sums of Nim heaps. Other games do not follow it through their normal values.

use dashu_int::IBig;
use hashbrown::HashSet;

use super::closed::{self, beside};
use crate::check::Program;
use crate::diagnostic::Result;
use crate::game::{Flow, GO_ON, MoveVisitor, STOP};
use crate::value::Position;

/// The sizes of the parts, if all of them are Nim heaps.
pub(crate) fn heaps(sum: &Position, program: &Program) -> Option<Vec<IBig>> {
    let size = |part: &Position| {
        let atom =
            part.atom().filter(|atom| closed::of(program.game(atom.game.id)).is_some_and(|form| form.is_nim()))?;
        atom.arguments[0].integer().ok()
    };
    sum.parts().iter().map(size).collect()
}

/// The xor of the heaps, and how many exceed 1.
pub(crate) fn summary(heaps: &[IBig]) -> (IBig, usize) {
    (heaps.iter().fold(IBig::ZERO, |total, heap| total ^ heap), heaps.iter().filter(|heap| **heap > IBig::ONE).count())
}

pub(crate) fn value(heaps: &[IBig]) -> IBig {
    let (total, large) = summary(heaps);
    total ^ IBig::from(large == 0)
}

/// All of the sum's games are Nim heaps, and each multiple comes after a copy of its own.
pub(crate) fn moves_to(sum: &Position, target: &IBig, visit: MoveVisitor) -> Result<Flow> {
    let size = |part: &Position| part.atom().and_then(|atom| atom.arguments[0].integer().ok());
    let (total, large) = summary(&sum.with_few_copies()?.parts().iter().filter_map(size).collect::<Vec<IBig>>());
    let mut seen = HashSet::new();
    for (index, part) in sum.parts().iter().enumerate() {
        let Some(heap) = &size(part).filter(|heap| seen.insert(heap.clone())) else { continue };
        let left = &total ^ heap ^ target;
        let others_are_small = large == usize::from(*heap > IBig::ONE);
        let left = if others_are_small && left <= IBig::ONE { left ^ 1 } else { left };
        let Some(atom) = part.atom().filter(|_| left < *heap) else { continue };
        if visit(&|| Ok(sum.replacing(index, &beside(atom, [left.clone()]))?.misere()))?.is_break() {
            return STOP;
        }
    }
    GO_ON
}
