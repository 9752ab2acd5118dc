//! Finds the conditions that, once false in a rising loop, stay false: `a < n - a`, `k * k <= n`.

use crate::check::Node;
use crate::check::tree::{BinaryOp, CompareOp, Expr, ExprKind, Loop, LoopHead, Pattern, Stmt, Variable};
use crate::value::Value;

#[derive(Clone, Copy, PartialEq)]
enum Trend {
    Falling,
    Flat,
    Rising,
}

impl Trend {
    fn reversed(self) -> Trend {
        [Trend::Rising, Trend::Flat, Trend::Falling][self as usize]
    }

    fn plus(self, other: Trend) -> Option<Trend> {
        if self == Trend::Flat { Some(other) } else { (other == Trend::Flat || other == self).then_some(self) }
    }
}

struct Counter<'a> {
    variable: Variable,
    is_natural: bool,
    body: Node<'a>,
}

/// If the loop's body is one such condition around a block: both.
pub(crate) fn final_condition(looped: &Loop) -> Option<(&Expr, &[Stmt])> {
    let LoopHead::Each(_, Expr { kind: ExprKind::Range(range), .. }) = &looped.head else { return None };
    let is_natural = matches!(range.start.kind, ExprKind::Constant(Value::Int(0..)));
    final_condition_rising(looped, is_natural).filter(|_| range.step.is_none())
}

/// The same, for a loop whose items are known to be ascending integers.
pub(crate) fn final_condition_rising(looped: &Loop, is_natural: bool) -> Option<(&Expr, &[Stmt])> {
    let LoopHead::Each(Pattern::Bind(variable), _) = &looped.head else { return None };
    let [Stmt::If(condition, then, otherwise)] = &looped.body[..] else { return None };
    let ExprKind::Compare(left, rest) = &condition.kind else { return None };
    let counter = Counter { variable: *variable, is_natural, body: Node::Block(&looped.body) };
    let gap = match &rest[..] {
        [(CompareOp::Less | CompareOp::AtMost, right)] => {
            counter.trend(right)?.plus(counter.trend(left)?.reversed())?
        }
        [(CompareOp::Greater | CompareOp::AtLeast, right)] => {
            counter.trend(left)?.plus(counter.trend(right)?.reversed())?
        }
        _ => return None,
    };
    (gap == Trend::Falling && otherwise.is_empty()).then_some((condition, then))
}

impl Counter<'_> {
    /// `None` if the expression may go both ways.
    fn trend(&self, expr: &Expr) -> Option<Trend> {
        let is_counter = |expr: &Expr| matches!(expr.kind, ExprKind::Variable(variable) if variable == self.variable);
        let is_positive = |expr: &Expr| matches!(expr.kind, ExprKind::Constant(Value::Int(1..)));
        match &expr.kind {
            _ if is_counter(expr) => Some(Trend::Rising),
            ExprKind::Constant(_) => Some(Trend::Flat),
            ExprKind::Variable(variable) => (!self.body.assigns(*variable)).then_some(Trend::Flat),
            ExprKind::Binary(op, left, right) => match op {
                BinaryOp::Add => self.trend(left)?.plus(self.trend(right)?),
                BinaryOp::Subtract => self.trend(left)?.plus(self.trend(right)?.reversed()),
                BinaryOp::Multiply | BinaryOp::Divide if is_positive(right) => self.trend(left),
                BinaryOp::Multiply if is_positive(left) => self.trend(right),
                BinaryOp::Multiply if self.is_natural && is_counter(left) && is_counter(right) => Some(Trend::Rising),
                _ => (self.trend(left)? == Trend::Flat && self.trend(right)? == Trend::Flat).then_some(Trend::Flat),
            },
            _ => None,
        }
    }
}

/// The variable that every round of the loop ends by raising and that nothing else in it changes, its step, and the
/// rest of the round.
pub(crate) fn rising_counter(looped: &Loop) -> Option<(Variable, i64, &[Stmt])> {
    let (Stmt::Assign { variable, path, op: Some(BinaryOp::Add), value, .. }, rest) = looped.body.split_last()? else {
        return None;
    };
    let ExprKind::Constant(Value::Int(step @ 1..)) = value.kind else { return None };
    let is_disturbed = Node::Block(rest).assigns(*variable)
        || Node::Block(rest).any(|node| matches!(node, Node::Stmt(Stmt::Continue)));
    (path.is_empty() && !is_disturbed).then_some((*variable, step, rest))
}
