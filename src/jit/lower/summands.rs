//! The value of a sum as a running xor, where it is written with multiples or with `sum`. No list of parts is built.

use super::iterate::Order;
use super::{Lesson, Lowered, Lowering, Stop, Typed};
use crate::builtins::Id;
use crate::check::tree::{BinaryOp, Expr, ExprKind};
use crate::game::Measure;
use crate::jit::ir::{Bounds, Label, Op, Register, Test, Word};
use crate::jit::types::Type;

/// The operands of the additions at the top of an expression.
fn summands(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Binary(BinaryOp::Add, left, right) => [summands(left), summands(right)].concat(),
        _ => vec![expr],
    }
}

fn factors(expr: &Expr) -> Option<[&Expr; 2]> {
    if let ExprKind::Binary(BinaryOp::Multiply, left, right) = &expr.kind { Some([left, right]) } else { None }
}

pub(super) fn summed(expr: &Expr) -> Option<&Expr> {
    match &expr.bare().kind {
        ExprKind::Builtin(builtin, arguments) if builtin.id == Id::Sum => arguments.first(),
        _ => None,
    }
}

pub(super) struct Xor {
    pub total: Register,
    pub bounds: Bounds,
    /// Where to go if a part does not exist.
    pub missing: Label,
}

impl Lowering<'_> {
    /// The answer in normal play. `None` if the position is not written so, or is better built.
    pub(super) fn answer_by_summands(
        &mut self,
        written: &Expr,
        measure: Measure,
        missing: Label,
    ) -> Lowered<Option<Word>> {
        if let Some(value) = self.gathered_value(written) {
            return Ok(Some(value));
        }
        // The winner of a sum that turns out to have one part needs no value.
        let suits = |summand: &&Expr| match measure {
            Measure::Value => factors(summand).is_some() || summed(summand).is_some(),
            Measure::Wins => factors(summand).is_some(),
            _ => false,
        };
        if !summands(written).iter().any(suits) || !self.is_pure(written) {
            return Ok(None);
        }
        self.attempt_once(Lesson::NotSummed { is_hopeful: self.is_hopeful() }, written, |this| {
            let mut xor = Xor { total: this.code.variable(0), bounds: Bounds::new(0, 0), missing };
            this.add_summands(written, &mut xor, false)?;
            let value = this.code.read(xor.total, xor.bounds);
            Ok(if measure == Measure::Wins { this.code.compare(Test::NotEqual, value, 0) } else { value })
        })
    }

    /// `is_late` if other parts may have been solved already.
    pub(super) fn add_summands(&mut self, written: &Expr, xor: &mut Xor, is_late: bool) -> Lowered<()> {
        let summands = summands(written);
        let mut named = Vec::new();
        for summand in summands.iter().filter(|summand| summed(summand).is_none()) {
            let (times, position) = match factors(summand) {
                Some([left, right]) => match [self.expression(left)?, self.expression(right)?] {
                    [times @ Typed { ty: Type::Int, .. }, position @ Typed { ty: Type::Position(_), .. }]
                    | [position @ Typed { ty: Type::Position(_), .. }, times @ Typed { ty: Type::Int, .. }] => {
                        (times.words[0], position)
                    }
                    _ => return Err(Stop::Unsupported("this is no multiple of a position")),
                },
                None => (Word::Constant(1), self.expression(summand)?),
            };
            self.guard(Test::AtLeast, times, 0);
            named.push((times, self.existing(position, times, xor, is_late)?, *summand));
        }
        for items in summands.iter().filter_map(|summand| summed(summand)) {
            self.add_items(items, xor)?;
        }
        named.into_iter().try_for_each(|(times, position, summand)| self.add_value(position, times, summand, xor))
    }

    pub(super) fn add_items(&mut self, items: &Expr, xor: &mut Xor) -> Lowered<()> {
        match items.kind {
            ExprKind::Generator(_) => {
                self.each_written(items, Order::KEPT, &mut |this, item, _| this.add_summands(item, xor, true))
            }
            _ => self.each(items, Order::KEPT, &mut |this, position, _| {
                let position = this.existing(position, 1.into(), xor, true)?;
                this.add_value(position, 1.into(), items, xor)
            }),
        }
    }

    /// Goes on only if so many copies of the position exist.
    fn existing(&mut self, position: Typed, times: Word, xor: &Xor, is_late: bool) -> Lowered<Typed> {
        let position = self.as_position(position);
        let terms = position.terms();
        if !matches!(position.ty, Type::Position(_))
            || terms.iter().any(|(term, _)| self.jit.searcher.has_shown_cycle(term.game))
        {
            return Err(Stop::Unsupported("a part has no value of its own"));
        }
        let is_sure = position.words[0] == Word::Constant(1)
            || terms.iter().all(|(term, _)| self.jit.program().game(term.game).condition.is_none());
        if !is_sure {
            // A move that turns out to be none must not have had its other parts solved. Looking them up does no harm.
            if is_late && !self.is_hopeful() && xor.missing != self.function.fail {
                return Err(Stop::Unsupported("a later part may not exist"));
            }
            let is_zero = self.code.compare(Test::Equal, times, 0);
            let exists = self.code.op(Op::Or, position.words[0], is_zero);
            self.code.require(Test::NotEqual, exists, 0, xor.missing);
        }
        Ok(Typed::position(1.into(), terms))
    }

    /// Copies cancel in pairs only if play in them ends, and it is finding the value of one that shows that.
    fn add_value(&mut self, position: Typed, times: Word, written: &Expr, xor: &mut Xor) -> Lowered<()> {
        let no_copies = self.code.label();
        self.path(|this| {
            this.code.require(Test::NotEqual, times, 0, no_copies);
            let fail = this.function.fail;
            let position = this.simplified(position, written, fail)?;
            let value = this.answer(position, Measure::Value, false, fail)?;
            xor.bounds = Bounds::of(Op::Xor, xor.bounds, this.code.bounds(value)).unwrap_or(Bounds::ANY);
            let is_odd = this.code.op(Op::And, times, 1);
            let value = this.code.op(Op::Multiply, value, is_odd);
            this.code.update(xor.total, Op::Xor, value);
            Ok(())
        })?;
        self.code.place(no_copies);
        Ok(())
    }
}
