//! Builds a list whose length is not known ahead.

use super::iterate::Order;
use super::{Key, Lowered, Lowering, Stop, Typed};
use crate::check::Node;
use crate::check::tree::{Expr, ExprKind};
use crate::jit::ir::{Bounds, Op, Test};
use crate::jit::types::{Sequence, Type};

/// Kept free above the buffer, for the words that the code hands to a helper.
pub(super) const BUFFER_SLACK_WORDS: usize = 1024;

pub(super) type Push<'p, 'a> = &'p mut dyn FnMut(&mut Lowering<'a>, Typed) -> Lowered<()>;

impl<'a> Lowering<'a> {
    /// The list of whatever `fill` pushes. Nothing else refers to its items.
    ///
    /// It grows at the top of the arena, unless making its items allocates too. They then wait in the buffer.
    pub(super) fn collect(
        &mut self,
        key: Key,
        fill: impl FnOnce(&mut Self, Push<'_, 'a>) -> Lowered<()>,
    ) -> Lowered<Typed> {
        let is_buffered = self.assumptions.buffered.contains(&key);
        let room = if is_buffered { &self.jit.context.buffer } else { &self.jit.context.arena };
        let depth = self.function.escapes.len();
        // What is allocated before the first item's loop lies below the list.
        let mut allocations = None;
        let length = self.code.variable(0);
        let mut stored = None;
        let mut bounds = None;
        fill(self, &mut |this, item| {
            let ty = stored.get_or_insert_with(|| this.assume(key, &item.ty)).clone();
            let item = this.fit(key, &ty, item)?;
            bounds = [this.integers_of(&item)].into_iter().chain(bounds).reduce(Bounds::join);
            if ty.holds_addresses() {
                this.pin(depth);
            }
            allocations.get_or_insert(
                this.function.escapes.get(depth).map_or(this.allocations, |escapes| escapes.allocations_before),
            );
            let address = this.load_cell(&room.top);
            this.guard(Test::Less, address, room.end - 16 * BUFFER_SLACK_WORDS as i64);
            this.code.store_words(address, &item.words);
            let top = this.code.op(Op::Add, address, 8 * ty.width() as i64);
            this.store_cell(&room.top, top);
            this.code.update(length, Op::Add, 1);
            Ok(())
        })?;
        let stored = stored.unwrap_or(Type::Never);
        let ty = Type::list(stored.clone()).bounded();
        if ty == Type::Boxed {
            return Err(Stop::Unsupported("lists are nested too deeply"));
        }
        let length = self.code.read(length, Bounds::LENGTH);
        let bytes = self.code.op(Op::Multiply, length, 8 * stored.width() as i64);
        let end = self.load_cell(&room.top);
        let start = self.code.op(Op::Subtract, end, bytes);
        let words = [start, length];
        let list = Typed { items: bounds.unwrap_or(Bounds::ANY), ..Typed::new(ty, words).fresh() };
        if is_buffered {
            self.store_cell(&room.top, start);
            return Ok(self.copy(&list));
        }
        if allocations.is_some_and(|before| self.allocations > before) {
            self.assumptions.buffered.insert(key);
            return Err(Stop::Retry);
        }
        self.allocations += 1;
        Ok(list)
    }

    pub(super) fn collect_each(&mut self, source: &Expr, order: Order) -> Lowered<Typed> {
        self.collect(self.items_key(source), |this, push| {
            this.each(source, order, &mut |this, item, _| push(this, item))
        })
    }

    /// The items of any sequence as a list, which may share them.
    pub(super) fn list_from(&mut self, source: &Expr) -> Lowered<Typed> {
        if let ExprKind::Generator(_) = source.kind {
            return self.collect_each(source, Order::KEPT);
        }
        let sequence = self.present_value(source)?;
        self.listed(sequence, source)
    }

    /// The same, for the value of the expression.
    pub(super) fn listed(&mut self, sequence: Typed, source: &Expr) -> Lowered<Typed> {
        let item = match &sequence.ty {
            Type::Sequence(Sequence::Text, _) => Type::Char,
            Type::Sequence(_, item) => Type::clone(item),
            Type::Tuple(fields) if fields.iter().all(|field| *field == Type::Int) => {
                return self.fixed_list(sequence.fields());
            }
            _ => {
                return self.collect(self.items_key(source), |this, push| {
                    this.each_of(sequence, Order::KEPT, &mut |this, item, _| push(this, item))
                });
            }
        };
        Ok(Typed { constant: None, ..sequence.retyped(Type::list(item)) })
    }

    /// Writes out a list that the interpreter would make on demand, where doing more than it does can do no harm.
    pub(super) fn write_out_early(&mut self, lazy: &Expr) -> Lowered<Typed> {
        if self.jit.program().effects(Node::Expr(lazy)).query {
            return Err(Stop::Unsupported("a generator that asks queries is kept for later"));
        }
        self.collect_each(lazy, Order { speculative: true, ..Order::KEPT })
    }
}
