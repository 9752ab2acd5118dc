//! Sets of small integers as masks. Any operation that is not here sees the set written out.
//!
//! `set(…)` of integers is taken to be small until it is seen not to be. The code is then compiled again.

use super::iterate::{Consumer, Order};
use super::loops::Round;
use super::{Lesson, Lowered, Lowering, Stop, Typed, helper};
use crate::check::tree::{BinaryOp, Expr, ExprKind};
use crate::diagnostic::Span;
use crate::jit::ir::{Bounds, Label, Op, Test, Unary, Word};
use crate::jit::types::{MASK_BITS, Type};

const ANY_MASK: Bounds = Bounds::new(0, i64::MAX);

impl<'a> Lowering<'a> {
    pub(super) fn each_member(&mut self, mask: &Typed, consume: Consumer<'_, 'a>) -> Lowered<()> {
        let highest = self.code.bounds(mask.words[0]).high.max(1).ilog2().into();
        let members = Bounds::new(mask.items.low.clamp(0, highest), mask.items.high.clamp(0, highest));
        let left = self.code.variable(mask.words[0]);
        let done = self.code.label();
        self.code.jump_if(Test::Equal, mask.words[0], 0, done);
        let round = |this: &mut Self, next: Label| {
            let bits = this.code.current(left);
            let member = this.code.unary(Unary::TrailingZeros, bits, members);
            let below = this.code.op(Op::Subtract, bits, 1);
            this.code.update(left, Op::And, below);
            consume(this, Typed::int(member), Round { next, done, rest: None })
        };
        self.looping(MASK_BITS as u64, round, |this, top| this.code.jump_if(Test::NotEqual, left, 0, top))?;
        self.code.place(done);
        Ok(())
    }

    pub(super) fn require_bit(&mut self, member: Word, mask: Word, otherwise: Label) {
        self.code.require(Test::Below, member, MASK_BITS, otherwise);
        let shifted = self.code.op(Op::ShiftRight, mask, member);
        let bit = self.code.op(Op::And, shifted, 1);
        self.code.require(Test::NotEqual, bit, 0, otherwise);
    }

    /// The mask of whatever `fill` gives its consumer, which must be integers. One that has no bit jumps to `stray`, or
    /// is dropped.
    fn gathered_bits(
        &mut self,
        stray: Option<Label>,
        fill: impl FnOnce(&mut Self, Consumer<'_, 'a>) -> Lowered<()>,
    ) -> Lowered<Typed> {
        let bits = self.code.variable(0);
        let mut members: Option<Bounds> = None;
        fill(self, &mut |this, item, round| {
            if item.ty != Type::Int {
                return Err(Stop::Unsupported("these are not integers"));
            }
            let bounds = this.code.bounds(item.words[0]);
            members = Some(members.map_or(bounds, |earlier| earlier.join(bounds)));
            this.code.require(Test::Below, item.words[0], MASK_BITS, stray.unwrap_or(round.next));
            let bit = this.code.op(Op::ShiftLeft, 1, item.words[0]);
            this.code.update(bits, Op::Or, bit);
            Ok(())
        })?;
        let members = members.ok_or(Stop::Unsupported("nothing shows that this is a mask"))?;
        Ok(Typed { items: members, ..Typed::new(Type::Mask, [self.code.read(bits, ANY_MASK)]) })
    }

    /// `set(items)`, if its items are integers that may be small.
    pub(super) fn mask_of_items(&mut self, items: &Expr, drops_strays: bool) -> Lowered<Option<Typed>> {
        let address = std::ptr::from_ref(items) as usize;
        if !drops_strays && self.jit.state.wide_sets.borrow().contains(&address) {
            return Ok(None);
        }
        let order = Order { unrolls: matches!(items.kind, ExprKind::List(_)), ..Order::KEPT };
        self.attempt_once(Lesson::NotMask { drops_strays }, items, |this| {
            let stray = this.code.cold_label();
            let fail = this.function.fail;
            let mask = this.path(|this| {
                this.gathered_bits((!drops_strays).then_some(stray), |this, consume| this.each(items, order, consume))
            })?;
            let cost = this.function.cost;
            this.aside(stray, |this| {
                // The careful version comes this way too, and it is that one's failure that is looked into.
                if !this.is_hopeful() {
                    this.raise_stale();
                    helper!(this, STRAY, address as i64);
                }
                this.code.jump(fail);
            });
            this.function.cost = cost;
            mask.ok_or(Stop::Dead)
        })
    }

    /// One side is a mask.
    pub(super) fn combine_masks(&mut self, op: BinaryOp, left: Typed, mut right: Typed, span: Span) -> Lowered<Typed> {
        let only_removes = matches!(op, BinaryOp::Subtract | BinaryOp::BitAnd);
        if only_removes && left.ty == Type::Mask && right.ty == Type::set(Type::Int) {
            let each = |this: &mut Self, consume: Consumer<'_, 'a>| this.each_of(right.clone(), Order::ANY, consume);
            right = self.attempt(|this| this.gathered_bits(None, each))?.unwrap_or(right);
        }
        let on_words = match op {
            BinaryOp::BitOr => Some(Op::Or),
            BinaryOp::BitXor => Some(Op::Xor),
            _ => only_removes.then_some(Op::And),
        };
        let Some(on_words) = on_words.filter(|_| left.ty.join(&right.ty) == Type::Mask) else {
            let left = self.written_out(left)?;
            let right = self.written_out(right)?;
            return self.binary(op, left, right, span);
        };
        let left = self.coerce(left, &Type::Mask)?;
        let right = self.coerce(right, &Type::Mask)?;
        let theirs = self.code.op(Op::Xor, right.words[0], -i64::from(op == BinaryOp::Subtract));
        let items = if only_removes { left.items } else { left.items.join(right.items) };
        Ok(Typed { items, ..Typed::new(Type::Mask, [self.code.op(on_words, left.words[0], theirs)]) })
    }
}
