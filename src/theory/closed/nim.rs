//! Nim (Bouton, 1901): a heap's value is its size.

use dashu_int::IBig;

use super::{ClosedForm, Knows, visit_all};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::game::{Flow, MoveVisitor};
use crate::value::Atom;
use crate::value::layout::abridged;

pub(super) struct Nim;

impl ClosedForm for Nim {
    fn method(&self) -> &'static str {
        "theorem (Bouton)"
    }

    fn knows(&self) -> Knows {
        Knows::Lengths
    }

    fn value(&self, atom: &Atom, _: &Budget) -> Result<Option<IBig>> {
        atom.arguments[0].integer().map(Some)
    }

    /// The only winning move takes everything.
    fn length(&self, atom: &Atom, _: &Budget) -> Result<Option<IBig>> {
        Ok(Some((!atom.arguments[0].integer()?.is_zero()).into()))
    }

    fn list_moves(&self, atom: &Atom, target: &IBig, _: &Budget, visit: MoveVisitor) -> Result<Flow> {
        visit_all(atom, (*target < atom.arguments[0].integer()?).then(|| [target.clone()]), visit)
    }

    fn reason(&self, atom: &Atom, _: &Budget) -> Result<Vec<String>> {
        let size = abridged(&atom.arguments[0]);
        Ok(vec![format!("A Nim heap's value is its size, {size}. Alone, it is won by taking all of it.")])
    }

    fn is_nim(&self) -> bool {
        true
    }

    fn is_subtraction(&self) -> bool {
        true
    }
}
