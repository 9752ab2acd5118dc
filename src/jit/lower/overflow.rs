//! Products that may pass 64 bits where all that matters is that they are large, as in `while power <= n`.

use super::statement::Targets;
use super::variables::Binding;
use super::{Lowered, Lowering, Stop, Typed};
use crate::check::Node;
use crate::check::tree::{BinaryOp, CompareOp, Expr, ExprKind, Loop, LoopHead, Stmt, Variable};
use crate::diagnostic::Span;
use crate::jit::ir::{Label, Op, Test, Word};
use crate::jit::types::Type;

/// `while power <= limit { …; power *= factor }`, or the same with `<`.
pub(super) struct Powers<'t> {
    pub power: Variable,
    limit: &'t Expr,
    factor: &'t Expr,
    rest: &'t [Stmt],
}

impl<'t> Powers<'t> {
    pub fn of(looped: &'t Loop) -> Option<Self> {
        let LoopHead::While(Expr { kind: ExprKind::Compare(first, chain), .. }) = &looped.head else { return None };
        let [(CompareOp::Less | CompareOp::AtMost, limit)] = &chain[..] else { return None };
        let (Stmt::Assign { variable, path, op: Some(BinaryOp::Multiply), value, .. }, rest) =
            looped.body.split_last()?
        else {
            return None;
        };
        let is_tested = matches!(first.kind, ExprKind::Variable(tested) if tested == *variable);
        let is_plain = path.is_empty() && Node::Expr(limit).mentions(*variable) == 0;
        (is_tested && is_plain).then_some(Self { power: *variable, limit, factor: value, rest })
    }

    /// Whether the statement at this index is such a loop, and its block declares the power and has no later use for it.
    pub fn is_last_use(block: &[Stmt], index: usize) -> bool {
        let Stmt::Loop(looped) = &block[index] else { return false };
        Powers::of(looped).is_some_and(|Powers { power, .. }| {
            let declares = |statement: &Stmt| matches!(statement, Stmt::Let { pattern, .. } if pattern.variables().contains(&power));
            let later = Node::Block(&block[index + 1..]);
            matches!(power, Variable::Local(_)) && block[..index].iter().any(declares) && later.mentions(power) == 0 && !later.assigns(power)
        })
    }
}

impl<'a> Lowering<'a> {
    /// The body of such a loop, which goes to `done` when the power outgrows a word.
    pub(super) fn round_of_powers(
        &mut self,
        powers: &Powers,
        done: Label,
        targets: &mut Targets<'_, 'a>,
    ) -> Lowered<()> {
        self.block(powers.rest, targets)?;
        let power = self.borrow(powers.power)?;
        let factor = self.expression(powers.factor)?;
        let (Some(Binding::Mutable(mutable)), Type::Int, Type::Int) =
            (self.scope.bindings.get(&powers.power).cloned(), &power.ty, &factor.ty)
        else {
            self.assumptions.has_other_powers = true;
            return Err(Stop::Retry);
        };
        let before = self.code.checkpoint();
        let product = self.product_or([power.words[0], factor.words[0]], |this| {
            // The limit may be the very same product, which is not at hand here.
            this.code.widen_to(before);
            this.integer(powers.limit)?;
            this.code.jump(done);
            Ok(())
        })?;
        self.assign(powers.power, &mutable, Typed::int(product))
    }

    /// Goes on only if `a * b` passes the test against the limit.
    pub(super) fn require_product(
        &mut self,
        [a, b]: [&Expr; 2],
        test: Test,
        limit: &Expr,
        span: Span,
        otherwise: Label,
    ) -> Lowered<()> {
        let [a, b, limit] = [self.expression(a)?, self.expression(b)?, self.expression(limit)?];
        let product = match [&a, &b, &limit].iter().all(|operand| operand.ty == Type::Int) {
            true => Typed::int(self.product_or([a.words[0], b.words[0]], |this| {
                this.code.jump(otherwise);
                Ok(())
            })?),
            false => self.binary(BinaryOp::Multiply, a, b, span)?,
        };
        self.require_order(test, product, limit, span, otherwise)
    }

    /// The product. Where it is above every word, the code is that of `too_large`, which jumps away.
    fn product_or(&mut self, [a, b]: [Word; 2], too_large: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<Word> {
        let overflow = self.code.cold_label();
        let start = self.code.label();

        let product = self.code.exact(Op::Multiply, a, b, overflow);
        self.code.jump(start);
        self.code.place(overflow);
        self.path(|this| {
            this.guard(Test::Greater, a, 0);
            this.guard(Test::Greater, b, 0);
            too_large(this)
        })?;
        self.code.place(start);
        Ok(product)
    }
}
