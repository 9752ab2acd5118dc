//! Reads an answer straight from its table. A rule has the layout built in, and other code reads it as it runs.

use std::cell::Cell;
use std::rc::Rc;

use super::{Lowering, helper};
use crate::game::Measure;
use crate::jit::ir::{Bounds, Callee, FAILED, Label, Op, Test, Word};
use crate::jit::runtime::asking::Query;
use crate::jit::{Formula, Instance};
use crate::store::{MAX_ANSWER, Table};

impl Lowering<'_> {
    pub(super) fn look_up(&mut self, instance: &Rc<Instance>, key: &[Word]) -> Word {
        let baked = self.rule.is_some();
        let bounds = Bounds::new(0, if baked { instance.table.ceiling.get() - 1 } else { MAX_ANSWER });
        if instance.table.dense.dimensions == 0 || (baked && instance.table.dense.bytes() == 0) {
            let answer = self.resolve(instance, key);
            return self.code.read(answer, bounds);
        }
        if self.is_hopeful() {
            let cell = self.cell(&instance.table, key, self.function.fail);
            self.guard(Test::NotEqual, cell, 0);
            return self.answer_in(&instance.table, cell, bounds);
        }
        let outside = self.code.cold_label();
        let unknown = self.code.cold_label();
        let checkpoint = self.code.checkpoint();
        let cell = self.cell(&instance.table, key, outside);
        let recurses = self.rule.as_ref().is_some_and(|rule| rule.inside && Rc::ptr_eq(&rule.instance, instance));
        self.code.jump_if(Test::Equal, cell, 0, unknown);
        self.code.widen_to(checkpoint);
        let answer = self.answer_in(&instance.table, cell, bounds);
        // Solving a position polls by itself, and a hopeful version does not do it at all.
        let found = self.code.variable(answer);
        let join = self.code.label();
        let cost = self.function.cost;
        let calls_back = self.calls_back;
        self.code.jump(join);
        self.code.place(unknown);
        let (callee, failed) = if recurses {
            (Callee::Sibling(super::rule::CAREFUL), self.function.fail)
        } else {
            (self.shortcut(instance, outside), outside)
        };
        let call = |this: &mut Self| this.code.call(callee, key.to_vec());
        let answer = if recurses { call(self) } else { self.timed(instance, call) };
        self.code.require(Test::NotEqual, answer, FAILED, failed);
        self.code.set(found, answer);
        self.code.jump(join);
        self.code.place(outside);
        let answer = self.resolve(instance, key);
        self.code.set(found, answer);
        self.code.widen_to(checkpoint);
        self.code.place(join);
        self.function.cost = cost;
        self.calls_back = calls_back;
        self.code.read(found, bounds)
    }

    fn shortcut(&mut self, instance: &Instance, otherwise: Label) -> Callee {
        let address = self.load_cell(&instance.code.shortcut);
        self.code.require(Test::NotEqual, address, 0, otherwise);
        Callee::At(address)
    }

    /// The value of a sum of two positions of one table, straight from their cells.
    pub(super) fn value_of_pair(&mut self, instance: &Instance, keys: [&[Word]; 2]) -> Word {
        let [a, b] = keys.map(|key| self.cell(&instance.table, key, self.function.fail));
        let both = self.code.op(Op::And, a, b);
        self.guard(Test::NotEqual, both, 0);
        let value = self.code.op(Op::Xor, a, b);
        self.code.read(value, Bounds::new(0, instance.table.ceiling.get() - 1))
    }

    fn resolve(&mut self, instance: &Instance, key: &[Word]) -> Word {
        self.code.store_words(self.scratch(), key);
        if self.rule.is_some() {
            helper!(self, RESOLVE, Word::address(instance))
        } else {
            helper!(self, RESOLVE_FROM_OUTSIDE, Word::address(instance))
        }
    }

    /// The value or the winner by a formula of one number. Its answers for the small ones are remembered where the code can read them.
    pub(super) fn answer_of_formula(
        &mut self,
        formula: &dyn Formula,
        number: Word,
        query: Query,
        position: &[Word],
    ) -> Word {
        if let Some(modulus) = formula.modulus() {
            self.guard(Test::AtLeast, number, 0);
            let value = modulus.map_or(number, |modulus| self.divide(number, modulus.into()).1);
            return if query.measure == Measure::Wins { self.code.compare(Test::NotEqual, value, 0) } else { value };
        }
        let memo = formula.memo(query.measure);
        let unknown = if self.is_hopeful() { self.function.fail } else { self.code.cold_label() };
        let checkpoint = self.code.checkpoint();
        self.code.require(Test::Below, number, memo.len() as i64, unknown);
        let offset = self.code.op(Op::Multiply, number, 4);
        let address = self.code.op(Op::Add, Word::address(memo.as_ptr()), offset);
        let cell = self.code.load(4, address, 0, Bounds::new(0, u32::MAX.into()));
        self.code.require(Test::NotEqual, cell, 0, unknown);
        let answer = self.code.op(Op::Subtract, cell, 1);
        if self.is_hopeful() {
            self.keep(query);
            return answer;
        }
        let found = self.code.variable(answer);
        let calls_back = self.calls_back;
        self.code.widen_to(checkpoint);
        self.aside(unknown, |this| {
            let answer = this.pose(query, position, this.function.fail);
            this.code.set(found, answer);
        });
        // The hopeful version does without the call.
        self.calls_back = calls_back;
        self.code.read(found, Bounds::new(0, i64::MAX))
    }

    pub(super) fn answer_in(&mut self, table: &Table, cell: Word, bounds: Bounds) -> Word {
        if self.rule.is_none() {
            let mask = self.load_cell(&table.dense.cell_mask);
            let mask = self.code.op(Op::ShiftRight, mask, 1);
            return self.code.op(Op::And, cell, mask);
        }
        let answer = self.code.op(Op::Subtract, cell, table.dense.top_bit());
        let answer = self.code.read(answer, bounds);
        self.function.latest = Some((answer, cell, table.dense.top_bit()));
        answer
    }

    pub(super) fn cell(&mut self, table: &Table, key: &[Word], outside: Label) -> Word {
        let address = self.cell_address(table, key, Some(outside));
        if self.rule.is_some() {
            return self.code.load(table.dense.cell_bytes.get() as usize, address, 0, Bounds::ANY);
        }
        let cells = self.code.load(4, address, 0, Bounds::ANY);
        let mask = self.load_cell(&table.dense.cell_mask);
        self.code.op(Op::And, cells, mask)
    }

    /// Without `outside`, the key must be in the dense region.
    pub(super) fn cell_address(&mut self, table: &Table, key: &[Word], outside: Option<Label>) -> Word {
        let dense = &table.dense;
        let baked = self.rule.is_some();
        let field = |this: &mut Self, cell: &Cell<i64>| if baked { cell.get().into() } else { this.load_cell(cell) };
        let is_own = self.rule.as_ref().is_some_and(|rule| std::ptr::eq(&rule.instance.table, table));
        let mut address = self.function.hopeful.filter(|_| is_own).unwrap_or_else(|| field(self, &dense.address));
        for (axis, coordinate) in key.iter().enumerate() {
            let origin = field(self, &dense.origins[axis]);
            let coordinate = self.code.op(Op::Subtract, *coordinate, origin);
            if let Some(outside) = outside {
                let extent = field(self, &dense.extents[axis]);
                self.code.require(Test::Below, coordinate, extent, outside);
            }
            let step = field(self, &dense.steps[axis]);
            let offset = self.code.op(Op::Multiply, coordinate, step);
            address = self.code.op(Op::Add, address, offset);
        }
        address
    }

    /// With `--stats`, has the time of the call charged to the instance's game.
    fn timed(&mut self, instance: &Instance, call: impl FnOnce(&mut Self) -> Word) -> Word {
        let Some((running, account)) = self.jit.searcher.statistics.switch_for(instance.question.game) else {
            return call(self);
        };
        let running = Word::address(running);
        let outer = self.code.load(4, running, 0, Bounds::ANY);
        self.code.store(4, running, 0, i64::from(account));
        let result = call(self);
        self.code.store(4, running, 0, outer);
        result
    }
}
