//! Lowers statements.

use std::rc::Rc;

use super::iterate::Order;
use super::loops::Round;
use super::variables::{Binding, Mutable};
use super::{Lowered, Lowering, Stop, Typed, helper};
use crate::analysis::trend;
use crate::builtins::Id;
use crate::check::tree::{BinaryOp, Expr, ExprKind, Loop, LoopHead, Stmt, Variable};
use crate::check::{Node, change_of};
use crate::diagnostic::Span;
use crate::jit::ir::{Label, Test};
use crate::jit::types::Type;
use crate::value::Value;

/// Where control and values go from a block.
pub(super) struct Targets<'t, 'a> {
    /// What the taker of the moves or items needs.
    pub order: Order,
    pub sink: &'t mut dyn FnMut(&mut Lowering<'a>, &Expr) -> Lowered<()>,
    pub on_break: Option<Label>,
    pub on_continue: Option<Label>,
    /// Whether the block belongs to a hot loop itself, so that the interpreter takes over at any statement that fails.
    pub resumable: bool,
}

impl<'t, 'a> Targets<'t, 'a> {
    pub fn new(order: Order, sink: &'t mut dyn FnMut(&mut Lowering<'a>, &Expr) -> Lowered<()>) -> Self {
        Self { order, sink, on_break: None, on_continue: None, resumable: false }
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn block(&mut self, block: &[Stmt], targets: &mut Targets<'_, 'a>) -> Lowered<()> {
        for (index, statement) in block.iter().enumerate() {
            match targets.resumable {
                _ if self.code.dead => break,
                true => self.resumable_statement(&block[index..], targets)?,
                false => self.statement(statement, targets)?,
            }
        }
        Ok(())
    }

    pub(super) fn statement(&mut self, statement: &Stmt, targets: &mut Targets<'_, 'a>) -> Lowered<()> {
        match statement {
            Stmt::Let { pattern, value, mutable } => {
                let value = if *mutable { self.value_to_store(value)? } else { self.expression(value)? };
                self.bind(pattern, value, *mutable)?;
            }
            Stmt::Assign { variable, path, op, value, span } => match self.scope.bindings.get(variable).cloned() {
                Some(Binding::Mutable(mutable)) => self.assignment(*variable, &mutable, path, *op, value, *span)?,
                Some(Binding::ByReference(address, key, ty)) => {
                    let (change, operand) = change_of(*variable, path, *op, value);
                    self.referenced_assignment(*variable, (address, key, &ty), path, change, operand)?
                }
                _ => return Err(Stop::Unsupported("it assigns a variable from outside")),
            },
            Stmt::If(condition, then, otherwise) => {
                let other = self.code.label();
                let join = self.code.label();
                self.path(|this| {
                    this.require(condition, other)?;
                    this.block(then, targets)
                })?;
                self.code.jump(join);
                self.code.place(other);
                self.path(|this| this.block(otherwise, targets))?;
                self.code.place(join);
            }
            Stmt::Loop(looped) => self.lower_loop(looped, None, targets)?,
            Stmt::Break => self.code.jump(targets.on_break.unwrap_or(self.function.fail)),
            Stmt::Continue => self.code.jump(targets.on_continue.unwrap_or(self.function.fail)),
            Stmt::Return(_) if targets.resumable => self.code.jump(self.function.fail),
            Stmt::Return(None) => self.leave_by_default()?,
            Stmt::Return(Some(value)) => {
                self.expression_or(value, self.scope.missing).and_then(|value| self.leave_with(value))?
            }
            Stmt::Moving(block) => {
                self.scope.moving = true;
                let outcome = self.block(block, targets);
                self.scope.moving = false;
                outcome?;
            }
            Stmt::Move { target: item, .. } | Stmt::Yield(item) => (targets.sink)(self, item)?,
            Stmt::Assert(assertion) => self.require(&assertion.condition, self.function.fail)?,
            Stmt::Discard(value) => drop(self.expression(value)?),
            Stmt::Show(_) => return Err(Stop::Unsupported("it prints")),
        }
        Ok(())
    }

    /// `source`, if given, is the sequence that a `for` goes through, in place of the written one.
    pub(super) fn lower_loop(
        &mut self,
        looped: &Rc<Loop>,
        source: Option<Typed>,
        targets: &mut Targets<'_, 'a>,
    ) -> Lowered<()> {
        let body = Node::Block(&looped.body);
        let outer_break = targets.on_break;
        let outer_continue = targets.on_continue;
        let order = order_for(looped, targets.order);
        let resumable = targets.resumable;
        let forget = |this: &mut Self| this.scope.known.retain(|variable, _| !body.assigns(*variable));
        let mut round_of = |this: &mut Self, round: &Round, head: &mut dyn FnMut(&mut Self) -> Lowered<()>| {
            targets.on_break = if looped.catches_break { Some(round.done) } else { outer_break };
            targets.on_continue = Some(round.next);
            forget(this);
            if targets.resumable {
                return this.resumable_round(looped, round, head, targets);
            }
            head(this)?;
            match trend::final_condition(looped) {
                Some((condition, then)) => this.require(condition, round.done).and_then(|()| this.block(then, targets)),
                None => this.block(&looped.body, targets),
            }
        };
        let outcome = match &looped.head {
            LoopHead::While(condition) => {
                let counts = body.any(|node| {
                    matches!(node, Node::Stmt(Stmt::Assign { op: Some(BinaryOp::Add | BinaryOp::Subtract), .. }))
                });
                self.note_long_loop(order.unrolls && counts);
                let done = self.code.label();
                let round = |this: &mut Self, next: Label| {
                    round_of(this, &Round { next, done, rest: None }, &mut |this| this.require(condition, done))?;
                    this.function.most_rounds =
                        trend::rising_counter(looped).and_then(|(counter, ..)| this.room_of(counter));
                    Ok(())
                };
                self.looping(u64::MAX, round, |this, top| this.code.jump(top)).map(|()| self.code.place(done))
            }
            LoopHead::Each(pattern, written) => {
                let mut consume = |this: &mut Self, item: Typed, round: Round| {
                    round_of(this, &round, &mut |this| this.bind(pattern, item.clone(), false))
                };
                let mut each_of = |this: &mut Self, source: Typed| {
                    let source = if resumable { this.written_out(source)? } else { source };
                    this.each_of(source, order, &mut consume)
                };
                match source {
                    Some(source) => each_of(self, source),
                    // The interpreter can take over only a sequence that exists as a value. And the sequence comes
                    // before the body, which matters if it reads input or a variable that the body changes.
                    None if resumable
                        || !self.is_pure(written)
                        || Node::Expr(written).free_variables().into_iter().any(|read| body.assigns(read)) =>
                    {
                        self.expression(written).and_then(|source| each_of(self, source))
                    }
                    None => self.each(written, order, &mut consume),
                }
            }
        };
        forget(self);
        targets.on_break = outer_break;
        targets.on_continue = outer_continue;
        outcome
    }

    /// The value as a `var` holds it. Only a boxed one can be a lazy list.
    fn value_to_store(&mut self, expr: &Expr) -> Lowered<Typed> {
        let value = self.expression(expr)?;
        if value.ty != Type::Boxed || value.value().is_some_and(|known| !matches!(known, Value::Lazy(_))) {
            return Ok(value);
        }
        self.allocations += 1;
        helper!(self, STORED, value.words[0]);
        Ok(self.result(&Type::Boxed))
    }

    fn assignment(
        &mut self,
        variable: Variable,
        mutable: &Mutable,
        path: &[Expr],
        op: Option<BinaryOp>,
        value: &Expr,
        span: Span,
    ) -> Lowered<()> {
        let path = self.expressions(path)?;
        let value = if path.is_empty() && op.is_none() { self.value_to_store(value)? } else { self.expression(value)? };
        let current = self.borrow(variable)?;
        let Some((index, deeper)) = path.split_first().filter(|_| matches!(current.ty, Type::Sequence(..))) else {
            let changed = self.changed(current, &path, op, value, span)?;
            return self.assign(variable, mutable, changed, false);
        };
        let index = self.coerce(index.clone(), &Type::Int)?;
        let item = self.index_into(current.clone(), index.clone(), span)?;
        let item = self.changed(item, deeper, op, value, span)?;
        self.settle(mutable.key, &mutable.ty, &Self::holding(&current, &item)?)?;
        // Copied at the first edit since its items were last shared, and edited in place from then on.
        let address = self.code.variable(current.words[0]);
        let owned = self.code.label();
        self.code.jump_if(Test::NotEqual, mutable.owned, 0, owned);
        self.path(|this| {
            let copy = this.copy(&current);
            this.code.set(address, copy.words[0]);
            Ok(())
        })?;
        self.code.place(owned);
        let unshared = current.like(self.code.current(address), current.words[1]);
        self.put(&unshared, index.words[0], item)?;
        self.assign(variable, mutable, unshared, true)
    }

    /// What `target` becomes by `target[path…] op= value`.
    fn changed(
        &mut self,
        target: Typed,
        path: &[Typed],
        op: Option<BinaryOp>,
        value: Typed,
        span: Span,
    ) -> Lowered<Typed> {
        let Some((index, deeper)) = path.split_first() else {
            return match op {
                Some(op) => self.binary(op, target, value, span),
                None => Ok(value),
            };
        };
        let index = self.coerce(index.clone(), &Type::Int)?;
        let item = self.index_into(target.clone(), index.clone(), span)?;
        let item = self.changed(item, deeper, op, value, span)?;
        if let Type::Sequence(..) = target.ty {
            return self.replaced(target, index.words[0], item);
        }
        let replace = Id::Replace.builtin();
        self.operate(span, vec![target, index, item], &Type::Boxed, |operands| ExprKind::Builtin(replace, operands))
    }
}

/// What a loop needs of its sequence, given what the taker of its moves or items needs.
fn order_for(looped: &Loop, taker: Order) -> Order {
    let body = Node::Block(&looped.body);
    let leaves = body.any(|node| matches!(node, Node::Stmt(Stmt::Break | Stmt::Return(_))));
    let changes = body.free_variables().into_iter().any(|variable| body.assigns(variable));
    let moves = body.any(|node| matches!(node, Node::Stmt(Stmt::Move { .. })));
    Order { kept: taker.kept || leaves || changes, may_stop: taker.may_stop || leaves, unrolls: moves, ..taker }
}
