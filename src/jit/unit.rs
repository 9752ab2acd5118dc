//! Compiled code with all that it points to, and the ways into it.
#![expect(unsafe_code)]

use crate::search::deep::Odometer;
use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

use super::backend::Code;
use super::lower::Exit;
use super::runtime::memory::Laid;
use super::types::Type;
use crate::check::tree::GlobalId;
use crate::diagnostic::Span;
use crate::store::MAX_DIMENSIONS;

pub(super) struct Unit {
    pub code: Code,
    /// Raised when a table that is built into the code changes shape.
    pub stale: Rc<Cell<bool>>,
    /// Constants that had no value yet. Code that needs one gives up.
    pub awaited: Vec<GlobalId>,
    pub callout: Option<Span>,
    /// The type of an expression's result.
    pub result: Type,
    /// The ways out of a loop, by the number that it returns.
    pub exits: Vec<Exit>,
    /// The function of a rule that other code may call directly: it leaves nothing behind if it fails.
    pub shortcut: Option<usize>,
    /// Its size in intermediate code.
    pub instructions: usize,
    pub _kept: Vec<Rc<dyn Any>>,
}

/// Both are for a `Jit` that is hosting, and for a key of the instance that the unit was compiled for.
impl Unit {
    /// Runs a listing, or a rule for keys outside the dense region.
    #[inline]
    pub fn run_on_key(&self, key: Laid) -> i64 {
        // SAFETY: such a unit takes the words of a key, and a `Laid` is live.
        unsafe { self.code.enter(key.words()) }
    }

    /// Runs a rule on a key inside the region.
    #[inline]
    pub fn run_in_region(&self, key: Laid) -> i64 {
        let mut arguments = [0; 1 + MAX_DIMENSIONS];
        arguments[1..].iter_mut().zip(key.words()).for_each(|(argument, word)| *argument = *word);
        // SAFETY: such a unit takes 0 and the key's integers. When the region changes, its code is stale or tests the key.
        unsafe { self.code.enter(&arguments) }
    }

    /// Runs the same unit on some of the odometer's next cells. Gives 1 once it has passed the last.
    pub fn sweep(&self, odometer: &Odometer) -> i64 {
        // SAFETY: in place of 0, the unit takes the address of an odometer. It writes only cells of that, and tests each key.
        unsafe { self.code.enter(&[std::ptr::from_ref(odometer) as i64]) }
    }
}
