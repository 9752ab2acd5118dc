//! A `var` that only gathers the parts of one move, as a running xor of their values.
//!
//! The move must be sure to follow, since each part is solved as it is added.

use super::summands::{Xor, summed};
use super::{Lowered, Lowering, Stop};
use crate::builtins::Id;
use crate::check::Node;
use crate::check::tree::{BinaryOp, Expr, ExprKind, Pattern, Stmt, Variable};
use crate::game::Measure;
use crate::jit::ir::{Bounds, Register, Word};

#[derive(Clone, Copy)]
pub(super) struct RunningSum {
    total: Register,
    /// Whether the variable is a list of positions, and not their sum.
    is_list: bool,
}

/// The variable that a move leads to, and whether it is written as `sum` of that.
fn gathered_in(target: &Expr) -> Option<(Variable, bool)> {
    match summed(target).unwrap_or(target).kind {
        ExprKind::Variable(variable) => Some((variable, summed(target).is_some())),
        _ => None,
    }
}

/// Whether it is a list, if the statements only add to the variable, and then make that move whatever happens.
fn only_gathers(variable: Variable, statements: &[Stmt]) -> Option<bool> {
    let (index, is_list) = statements.iter().enumerate().find_map(|(index, statement)| {
        let Stmt::Moving(block) = statement else { return None };
        let [Stmt::Move { target, .. }] = &block[..] else { return None };
        gathered_in(target).filter(|(named, _)| *named == variable).map(|(_, is_list)| (index, is_list))
    })?;
    let mut additions = 0;
    let mut may_leave = false;
    Node::Block(&statements[..index]).walk(&mut |node| match node {
        Node::Stmt(Stmt::Assign { variable: assigned, path, op: Some(BinaryOp::Add), .. }) => {
            additions += usize::from(*assigned == variable && path.is_empty())
        }
        Node::Stmt(Stmt::Break | Stmt::Continue | Stmt::Return(_)) => may_leave = true,
        _ => {}
    });
    (!may_leave && Node::Block(statements).mentions(variable) == additions + 1).then_some(is_list)
}

impl Lowering<'_> {
    /// Lowers the first of the statements, if it starts such a sum or adds to one.
    pub(super) fn gather_parts(&mut self, statements: &[Stmt]) -> Lowered<bool> {
        let question = self.rule.as_ref().map(|rule| rule.instance.question);
        if !question.is_some_and(|question| question.measure == Measure::Value && !question.misere)
            || self.assumptions.has_other_sums
        {
            return Ok(false);
        }
        let (sum, value) = match &statements[0] {
            Stmt::Let { pattern: Pattern::Bind(variable), value, mutable: true }
                if let Some(is_list) = only_gathers(*variable, &statements[1..]) =>
            {
                let sum = RunningSum { total: self.code.variable(0), is_list };
                self.scope.sums.insert(*variable, sum);
                (sum, value)
            }
            Stmt::Assign { variable, value, .. } if let Some(sum) = self.scope.sums.get(variable) => (*sum, value),
            _ => return Ok(false),
        };

        let xor = &mut Xor { total: sum.total, bounds: Bounds::new(0, 0), missing: self.function.fail };
        let add = |this: &mut Self| match &value.bare().kind {
            _ if !sum.is_list => this.add_summands(value, xor, true),
            ExprKind::List(items) => items.iter().try_for_each(|item| this.add_summands(item, xor, true)),
            ExprKind::Builtin(builtin, items) if builtin.id == Id::List => this.add_items(&items[0], xor),
            _ => Err(Stop::Unsupported("this may be no list")),
        };
        if self.attempt(add)?.is_none() {
            self.assumptions.has_other_sums = true;
            return Err(Stop::Retry);
        }
        Ok(true)
    }

    /// The value of a move's target, if that is such a sum.
    pub(super) fn gathered_value(&mut self, target: &Expr) -> Option<Word> {
        let sum = *self.scope.sums.get(&gathered_in(target)?.0)?;
        Some(self.code.read(sum.total, Bounds::new(0, i64::MAX)))
    }
}
