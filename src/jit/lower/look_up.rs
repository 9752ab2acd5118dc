//! Reads an answer straight from its table. Tight code has the layout built in, and all other code reads it as it runs.

use std::cell::Cell;
use std::rc::Rc;

use super::{Lowering, helper};
use crate::game::Measure;
use crate::jit::ir::{Bounds, Callee, FAILED, Label, Op, Register, Test, Word};
use crate::jit::runtime::asking::Query;
use crate::jit::tiers::Tier;
use crate::jit::{Formula, Instance};
use crate::store::{MAX_ANSWER, Table};

/// The work of a look-up in a hash table, which may be a cache miss.
const PROBE_WORK: i64 = 12;

impl Lowering<'_> {
    pub(super) fn look_up(&mut self, instance: &Rc<Instance>, key: &[Word]) -> Word {
        let table = &instance.table;
        let is_rule = self.rule.is_some();
        let bounds = Bounds::new(0, if is_rule { table.ceiling.get() - 1 } else { MAX_ANSWER });
        let has_cells = table.dense.dimensions > 0 && !(is_rule && table.dense.bytes() == 0);
        let key_length = table.records.key_length.get().filter(|_| is_rule);
        if !has_cells && key_length.is_none() {
            let answer = self.resolve(instance, key);
            return self.code.read(answer, bounds);
        }
        if self.is_hopeful() && key_length.is_none() {
            let cell = self.cell(table, key, self.function.fail);
            self.guard(Test::NotEqual, cell, 0);
            return self.answer_in(table, cell, bounds);
        }
        let absent = if self.is_hopeful() { self.function.fail } else { self.code.cold_label() };
        let outside = if key_length.is_some() { self.code.label() } else { absent };
        let found = self.code.variable(0);
        let join = self.code.label();
        let checkpoint = self.code.checkpoint();
        let cost = self.function.cost;
        let calls_back = self.calls_back;
        if has_cells {
            self.read_or_solve(instance, key, found, [join, outside, absent]);
            self.code.widen_to(checkpoint);
        }
        if let Some(key_length) = key_length {
            self.code.place(outside);
            let answer = self.probe(table, key, key_length, absent);
            self.code.set(found, answer);
            self.charge(PROBE_WORK.into());
            self.code.jump(join);
            self.code.widen_to(checkpoint);
        }
        if !self.is_hopeful() {
            self.code.place(absent);
            let answer = self.resolve(instance, key);
            self.code.set(found, answer);
            self.code.widen_to(checkpoint);
        }
        self.code.place(join);
        // Solving a position polls by itself, and a hopeful version does not do it at all.
        self.function.cost = cost;
        self.calls_back = calls_back;
        self.code.read(found, bounds)
    }

    /// Goes to the first label with the answer set, to the second if the key has no cell, or else to the third.
    fn read_or_solve(&mut self, instance: &Rc<Instance>, key: &[Word], found: Register, labels: [Label; 3]) {
        let [done, outside, unsolved] = labels;
        let unknown = if self.is_hopeful() { unsolved } else { self.code.cold_label() };
        let cell = self.cell(&instance.table, key, outside);
        self.code.jump_if(Test::Equal, cell, 0, unknown);
        let answer = self.answer_in(&instance.table, cell, Bounds::ANY);
        self.code.set(found, answer);
        self.code.jump(done);
        if self.is_hopeful() {
            return;
        }
        self.code.place(unknown);
        let (answer, failed) =
            if self.rule.as_ref().is_some_and(|rule| rule.inside && Rc::ptr_eq(&rule.instance, instance)) {
                (self.code.call(Callee::Sibling(super::rule::CAREFUL), key.to_vec()), self.function.fail)
            } else {
                let callee = self.shortcut(instance, unsolved);
                (self.timed(instance, |this| this.code.call(callee, key.to_vec())), unsolved)
            };
        self.code.require(Test::NotEqual, answer, FAILED, failed);
        self.code.set(found, answer);
        self.code.jump(done);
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
        self.fill_scratch(key);
        if self.rule.is_some() {
            helper!(self, RESOLVE, Word::address(instance))
        } else {
            // The instance may have a successor by now.
            let stale = self.is_stale();
            self.guard(Test::Equal, stale, 0);
            helper!(self, RESOLVE_FROM_OUTSIDE, Word::address(instance))
        }
    }

    /// The value or the winner by a formula. Its values for small heaps are remembered where the code can read them.
    pub(super) fn answer_of_formula(
        &mut self,
        formula: &dyn Formula,
        numbers: &[Word],
        query: Query,
        position: &[Word],
    ) -> Word {
        let measure = query.measure;
        let answer_for = |this: &mut Self, value: Word| {
            if measure == Measure::Wins { this.code.compare(Test::NotEqual, value, 0) } else { value }
        };
        if let (Some(modulus), [number]) = (formula.modulus(), numbers) {
            self.guard(Test::AtLeast, *number, 0);
            let value = modulus.map_or(*number, |modulus| self.divide(*number, modulus.into()).1);
            return answer_for(self, value);
        }
        let Some(memos) = (0..numbers.len()).map(|heap| formula.memo(heap)).collect::<Option<Vec<_>>>() else {
            return self.pose(query, position, self.function.fail);
        };

        let unknown = if self.is_hopeful() { self.function.fail } else { self.code.cold_label() };
        let checkpoint = self.code.checkpoint();
        let mut total = Word::Constant(0);
        for (number, memo) in numbers.iter().zip(memos) {
            self.code.require(Test::Below, *number, memo.len() as i64, unknown);
            let offset = self.code.op(Op::Multiply, *number, 4);
            let address = self.code.op(Op::Add, Word::address(memo.as_ptr()), offset);
            let cell = self.code.load(4, address, 0, Bounds::new(0, u32::MAX.into()));
            self.code.require(Test::NotEqual, cell, 0, unknown);
            let value = self.code.op(Op::Subtract, cell, 1);
            total = self.code.op(Op::Xor, total, value);
        }
        let answer = answer_for(self, total);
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

    /// Lets the code build in the width of the table's cells, and its layout too if the code is tight.
    pub(super) fn rely_on(&mut self, table: &Table) {
        table.dependents.add(&self.stale);
        if let Tier::Tight = self.tier {
            table.layout_dependents.add(&self.stale);
        }
    }

    fn knows_width(&self, table: &Table) -> bool {
        self.rule.is_some() || table.dependents.has(&self.stale)
    }

    /// Gives up if the code is loose and has done its share of work.
    pub(super) fn require_patience(&mut self) {
        let Tier::Loose(address) = self.tier else { return };
        let patience = self.code.load_word(address.into(), 0);
        let spent = self.label_to_retry();
        self.code.jump_if(Test::Less, patience, 0, spent);
        self.retry_at(spent);
    }

    pub(super) fn spend_patience(&mut self, work: Word) {
        let Tier::Loose(address) = self.tier else { return };
        let patience = self.code.load_word(address.into(), 0);
        let patience = self.code.op(Op::Subtract, patience, work);
        self.code.store_words(address.into(), &[patience]);
    }

    pub(super) fn answer_in(&mut self, table: &Table, cell: Word, bounds: Bounds) -> Word {
        if !self.knows_width(table) {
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
        if self.knows_width(table) {
            return self.code.load(table.dense.cell_bytes.get() as usize, address, 0, Bounds::ANY);
        }
        let cells = self.code.load(4, address, 0, Bounds::ANY);
        let mask = self.load_cell(&table.dense.cell_mask);
        self.code.op(Op::And, cells, mask)
    }

    /// Without `outside`, the key must be in the dense region.
    pub(super) fn cell_address(&mut self, table: &Table, key: &[Word], outside: Option<Label>) -> Word {
        let dense = &table.dense;
        let knows_width = self.knows_width(table);
        let is_tight = knows_width && matches!(self.tier, Tier::Tight);
        let base = Word::address(dense);
        let field = |this: &mut Self, cell: &Cell<i64>| match is_tight {
            true => cell.get().into(),
            false => this.code.load(
                8,
                base,
                (cell.as_ptr() as usize - std::ptr::from_ref(dense) as usize) as i32,
                Bounds::ANY,
            ),
        };
        let is_own = self.rule.as_ref().is_some_and(|rule| std::ptr::eq(&rule.instance.table, table));
        let mut address = self.function.hopeful.filter(|_| is_own).unwrap_or_else(|| field(self, &dense.address));
        for (axis, coordinate) in key.iter().enumerate() {
            let origin = field(self, &dense.origins[axis]);
            let coordinate = self.code.op(Op::Subtract, *coordinate, origin);
            if let Some(outside) = outside {
                let extent = field(self, &dense.extents[axis]);
                self.code.require(Test::Below, coordinate, extent, outside);
            }
            let is_last = knows_width && axis + 1 == key.len();
            let step = if is_last { dense.cell_bytes.get().into() } else { field(self, &dense.steps[axis]) };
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
