//! What the compiler and the verifier know of a runtime function.

use std::any::TypeId;
use std::fmt;

/// Every helper takes the address of the running `Jit` before its own parameters, and returns one word.
pub(in crate::jit) struct Helper {
    pub name: &'static str,
    /// One for each word.
    pub parameters: fn() -> Vec<Parameter>,
    pub effects: Effects,
    /// For machine code: a C function of those words.
    pub address: fn() -> usize,
    /// For the interpreter of the intermediate code. The words must be what `parameters` says.
    pub invoke: unsafe fn(&[i64]) -> i64,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::jit) enum Parameter {
    Number,
    /// An address that is computed as the code runs, or lies in a constant.
    Address,
    /// The address of something of this type, which the unit keeps alive.
    Kept(TypeId),
}

#[derive(Clone, Copy)]
pub(in crate::jit) struct Effects {
    /// The helper may return `FAILED`, and the code must then give up.
    pub can_fail: bool,
    /// The helper always leaves something in the arena.
    pub allocates: bool,
    /// The helper may solve positions, and so move any table.
    pub reenters: bool,
}

impl Effects {
    pub const PURE: Self = Self { can_fail: false, allocates: false, reenters: false };
    pub const FALLIBLE: Self = Self { can_fail: true, ..Self::PURE };
    pub const ALLOCATING: Self = Self { allocates: true, ..Self::FALLIBLE };
    pub const REENTRANT: Self = Self { reenters: true, ..Self::FALLIBLE };
}

impl fmt::Debug for Helper {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name)
    }
}
