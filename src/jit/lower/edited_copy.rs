//! `var next = xs` and then a few edits, which is how most people write a move on a list.

use super::variables::Binding;
use super::{Lowered, Lowering, Typed};
use crate::check::Node;
use crate::check::tree::{BinaryOp, Expr, Pattern, Stmt, Variable};
use crate::diagnostic::Span;
use crate::jit::ir::Word;
use crate::jit::types::{Sequence, Type};

/// A copy of so few items costs less than a call to the helper that would make it at the first edit.
const SHORT: i64 = 24;
const MOST_COPIES: usize = 3;

impl Lowering<'_> {
    /// Declares a `var`, with the rest of its block in view.
    ///
    /// If no edit is conditional or in a loop, each is a `replace` that gives the variable a new value. What is known of
    /// the list, its code above all, then lasts. Any other short list that is edited is copied at once.
    pub(super) fn declare_edited(&mut self, pattern: &Pattern, value: Typed, rest: &[Stmt]) -> Lowered<()> {
        let (Pattern::Bind(variable), Type::Sequence(Sequence::List | Sequence::Text, _)) = (pattern, &value.ty) else {
            return self.bind(pattern, value, true);
        };
        let is_edit = |statement: &Stmt| matches!(statement, Stmt::Assign { variable: edited, path, .. } if edited == variable && !path.is_empty());
        let edits = rest.iter().filter(|statement| is_edit(statement)).count();
        let is_straight = rest.iter().all(|statement| is_edit(statement) || !Node::Stmt(statement).assigns(*variable));
        let is_short = matches!(value.words[1], Word::Constant(1..=SHORT));
        let most = if is_short || value.code.is_some() { MOST_COPIES } else { usize::from(!value.is_fresh) };
        if is_straight && edits <= most {
            self.scope.replaced.insert(*variable);
            return self.bind(pattern, value, false);
        }
        self.scope.replaced.remove(variable);
        let is_edited = Node::Block(rest).any(|node| matches!(node, Node::Stmt(statement) if is_edit(statement)));
        if !is_short || !is_edited || value.stored().holds_addresses() {
            return self.bind(pattern, value, true);
        }
        let copy = self.copy(&value);
        self.bind(pattern, copy.clone(), true)?;
        // Another type may mean another copy, which is not known to be this variable's alone.
        if let Some(Binding::Mutable(mutable)) = self.scope.bindings.get(variable).cloned()
            && mutable.ty == copy.ty
        {
            self.code.set(mutable.room, copy.words[1]);
        }
        Ok(())
    }

    /// An edit of a variable that `declare_edited` has bound as a value.
    pub(super) fn replace_in(
        &mut self,
        variable: Variable,
        path: &[Expr],
        op: Option<BinaryOp>,
        value: &Expr,
        span: Span,
    ) -> Lowered<()> {
        let path = path.iter().map(|index| self.integer(index).map(Typed::int)).collect::<Lowered<Vec<Typed>>>()?;
        let value = self.keeping(value, |this| this.expression(value))?;
        let list = self.borrow(variable)?;
        let edited = self.changed(list, &path, (op, value), i64::MAX, span)?;
        self.scope.bindings.insert(variable, Binding::Value(edited));
        Ok(())
    }
}
