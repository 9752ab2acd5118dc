//! Reads and writes a list of integers that stays with the interpreter, with no call while nothing else touches it.

use super::variables::Binding;
use super::{Key, Lowering, helper};
use crate::check::tree::Variable;
use crate::jit::ir::{Bounds, Op, Register, Test, Word};
use crate::jit::types::Type;

/// Where the integers lie, and how many of them may be read there, and written. A count is 0 until a helper has looked.
#[derive(Clone, Copy)]
pub(super) struct View {
    address: Register,
    readable: Register,
    writable: Register,
}

impl Lowering<'_> {
    pub(super) fn open_view(&mut self, key: Key) {
        let [address, readable, writable] = [0; 3].map(|zero| self.code.variable(zero));
        self.script.views.insert(key, View { address, readable, writable });
    }

    /// With the address of the variable.
    pub(super) fn view_of(&self, variable: Variable) -> Option<(View, Word)> {
        let Binding::ByReference(reference, key, _) = self.scope.bindings.get(&variable)? else { return None };
        Some((*self.script.views.get(key)?, *reference))
    }

    /// Something else may come to share the list, or to note its hash.
    pub(super) fn stop_writing(&mut self, variable: Variable) {
        if let Some((view, _)) = self.view_of(variable) {
            self.code.set(view.writable, 0);
        }
    }

    /// The list may move or change its length.
    pub(super) fn close_view(&mut self, variable: Variable) {
        if let Some((view, _)) = self.view_of(variable) {
            self.code.set(view.readable, 0);
            self.code.set(view.writable, 0);
        }
    }

    pub(super) fn read_through(&mut self, (view, reference): (View, Word), index: Word) -> Word {
        let unseen = self.code.cold_label();
        self.code.jump_if(Test::NotBelow, index, view.readable, unseen);
        let address = self.address_in(view, index);
        let number = self.code.load_word(address, 0);
        let number = self.code.variable(number);
        self.seldom(unseen, |this| {
            helper!(this, READ, reference, index, this.keep(Type::Int));
            let read = this.result(&Type::Int).words[0];
            this.code.set(number, read);
            helper!(this, VIEW, reference);
            this.renew(view);
        });
        self.code.read(number, Bounds::ANY)
    }

    pub(super) fn write_through(&mut self, (view, reference): (View, Word), index: Word, number: Word) {
        let unseen = self.code.cold_label();
        self.code.jump_if(Test::NotBelow, index, view.writable, unseen);
        let address = self.address_in(view, index);
        self.code.store_words(address, &[number]);
        self.seldom(unseen, |this| {
            helper!(this, SET_ITEM, reference, index, number, 0);
            helper!(this, VIEW_TO_EDIT, reference);
            this.renew(view);
            this.code.set(view.writable, view.readable);
        });
    }

    fn address_in(&mut self, view: View, index: Word) -> Word {
        let offset = self.code.op(Op::Multiply, index, 8);
        self.code.op(Op::Add, view.address, offset)
    }

    fn renew(&mut self, view: View) {
        let list = self.result(&Type::list(Type::Int));
        self.code.set(view.address, list.words[0]);
        self.code.set(view.readable, list.words[1]);
    }
}
