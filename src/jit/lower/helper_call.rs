//! Calls to the runtime's helpers, and the scratch space through which values of any type go to and from them.

use super::{Lowering, Typed, loops};
use crate::jit::ir::{Bounds, Callee, FAILED, Helper, Test, Word};
use crate::jit::runtime::SCRATCH_WORDS;
use crate::jit::types::Type;

impl Lowering<'_> {
    pub(super) fn scratch(&self) -> Word {
        Word::address(self.jit.context.scratch.as_ptr())
    }

    /// A value that does not fit is left to the interpreter.
    pub(super) fn fill_scratch(&mut self, words: &[Word]) {
        match words.len() {
            0..=SCRATCH_WORDS => self.code.store_words(self.scratch(), words),
            _ => self.code.jump(self.function.fail),
        }
    }

    pub(super) fn call_helper(&mut self, helper: &'static Helper, mut arguments: Vec<Word>) -> Word {
        arguments.insert(0, self.load_cell(&self.jit.context.host));
        self.function.cost = self.function.cost.saturating_add(loops::HELPER_COST);
        self.allocations += usize::from(helper.effects.allocates);
        self.calls_back |= helper.effects.reenters;
        let result = self.code.call(Callee::Helper(helper), arguments);
        if helper.effects.can_fail {
            self.guard(Test::NotEqual, result, FAILED);
        }
        if helper.effects.reenters && self.code.has_layouts_built_in() {
            let moved = self.code.cold_label();
            let stale = self.is_stale();
            self.code.jump_if(Test::NotEqual, stale, 0, moved);
            self.aside(moved, Self::retry);
        }
        result
    }

    /// Leaves the value in `scratch`, and gives the address of its type, for a helper that takes a value of any type.
    pub(super) fn pass(&mut self, value: &Typed) -> Word {
        self.fill_scratch(&value.words);
        self.keep(value.ty.clone())
    }

    /// The value that a helper has left.
    pub(super) fn result(&mut self, ty: &Type) -> Typed {
        if ty.width() > SCRATCH_WORDS {
            self.code.jump(self.function.fail);
        }
        self.load(ty, self.scratch(), Bounds::ANY)
    }
}
