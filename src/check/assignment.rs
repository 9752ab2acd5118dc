//! Sees where an assignment builds on its own target, as `xs = xs + [x]` does, so that it can edit in place.

use super::tree::{BinaryOp, Expr, ExprKind, Variable};
use crate::value::Change;

/// What `variable[path…] op= value` does, and its operand.
pub(crate) fn change_of<'a>(
    variable: Variable,
    path: &[Expr],
    op: Option<BinaryOp>,
    value: &'a Expr,
) -> (Change, &'a Expr) {
    match (op, &value.kind) {
        (Some(op), _) => (Change::Update(op), value),
        (_, ExprKind::Binary(op, left, right)) if is_place(left, variable, path) => (Change::Update(*op), right),
        (_, ExprKind::Binary(BinaryOp::Add, left, right)) if is_place(right, variable, path) => (Change::Prepend, left),
        (_, ExprKind::Index(container, range))
            if matches!(range.kind, ExprKind::Range(_)) && is_place(container, variable, path) =>
        {
            (Change::Index, range)
        }
        _ => (Change::Replace, value),
    }
}

/// Whether the expression is `variable[path…]`, with plain variables as its indices.
fn is_place(expr: &Expr, variable: Variable, path: &[Expr]) -> bool {
    match (&expr.kind, path.split_last()) {
        (ExprKind::Variable(found), None) => *found == variable,
        (ExprKind::Index(container, index), Some((Expr { kind: ExprKind::Variable(last), .. }, leading))) => {
            is_place(index, *last, &[]) && is_place(container, variable, leading)
        }
        _ => false,
    }
}
