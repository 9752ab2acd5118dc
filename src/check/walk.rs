//! A walk over the resolved tree, for every analysis that needs no context.

use smallvec::{SmallVec, smallvec};
use std::collections::BTreeSet;

use super::tree::{Expr, ExprKind, LoopHead, Stmt, Variable};

#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Expr(&'a Expr),
    Stmt(&'a Stmt),
    Block(&'a [Stmt]),
}

impl<'a> Node<'a> {
    /// Visits this node and then all below it, in the order written. Labels are left out, since solving never runs them.
    pub fn walk(self, visit: &mut dyn FnMut(Node<'a>)) {
        visit(self);
        self.children().into_iter().for_each(|child| child.walk(visit));
    }

    pub fn each_expression(self, visit: &mut dyn FnMut(&'a Expr)) {
        self.walk(&mut |node| {
            if let Node::Expr(expr) = node {
                visit(expr);
            }
        });
    }

    pub fn any(self, test: impl Fn(Node<'a>) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |node| found = found || test(node));
        found
    }

    /// The variables that the code uses without declaring them.
    pub fn free_variables(self) -> Vec<Variable> {
        let (used, declared) = self.variables();
        used.difference(&declared).copied().collect()
    }

    /// The variables that the code uses, and those that it declares.
    fn variables(self) -> (BTreeSet<Variable>, BTreeSet<Variable>) {
        let mut used = BTreeSet::new();
        let mut declared = BTreeSet::new();
        self.walk(&mut |node| match node {
            Node::Expr(Expr { kind: ExprKind::Variable(variable), .. }) | Node::Stmt(Stmt::Assign { variable, .. }) => {
                used.insert(*variable);
            }
            Node::Stmt(Stmt::Let { pattern, .. }) => declared.extend(pattern.variables()),
            Node::Stmt(Stmt::Assert(assertion)) => {
                used.extend(assertion.loop_variables.iter().map(|(_, slot)| Variable::Local(*slot)));
            }
            Node::Stmt(Stmt::Loop(looped)) => {
                if let LoopHead::Each(pattern, _) = &looped.head {
                    declared.extend(pattern.variables());
                }
            }
            _ => {}
        });
        (used, declared)
    }

    /// How long a frame must be for this code alone.
    pub fn slots(self) -> usize {
        let (mut used, declared) = self.variables();
        used.extend(declared);
        used.iter()
            .filter_map(|variable| if let Variable::Local(slot) = variable { Some(slot + 1) } else { None })
            .max()
            .unwrap_or(0)
    }

    /// In how many places the code reads or assigns the variable.
    pub fn mentions(self, wanted: Variable) -> usize {
        let mut count = 0;
        self.walk(&mut |node| {
            if let Node::Expr(Expr { kind: ExprKind::Variable(variable), .. })
            | Node::Stmt(Stmt::Assign { variable, .. }) = node
            {
                count += usize::from(*variable == wanted);
            }
        });
        count
    }

    pub fn assigns(self, wanted: Variable) -> bool {
        self.any(|node| matches!(node, Node::Stmt(Stmt::Assign { variable, .. }) if *variable == wanted))
    }

    fn children(self) -> SmallVec<[Node<'a>; 4]> {
        let all = |exprs: &mut dyn Iterator<Item = &'a Expr>| exprs.map(Node::Expr).collect();
        match self {
            Node::Block(block) => block.iter().map(Node::Stmt).collect(),
            Node::Stmt(stmt) => match stmt {
                Stmt::Let { value, .. } | Stmt::Yield(value) | Stmt::Show(value) | Stmt::Discard(value) => {
                    smallvec![Node::Expr(value)]
                }
                Stmt::Move { target, .. } => smallvec![Node::Expr(target)],
                Stmt::Assign { path, value, .. } => all(&mut path.iter().chain([value])),
                Stmt::If(condition, then, otherwise) => {
                    smallvec![Node::Expr(condition), Node::Block(then), Node::Block(otherwise)]
                }
                Stmt::Loop(looped) => smallvec![Node::Expr(looped.head.expr()), Node::Block(&looped.body)],
                Stmt::Break | Stmt::Continue => SmallVec::new(),
                Stmt::Return(value) => all(&mut value.iter()),
                Stmt::Moving(block) => smallvec![Node::Block(block)],
                Stmt::Assert(assertion) => all(&mut [&assertion.condition].into_iter().chain(&assertion.message)),
            },
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Constant(_) | ExprKind::Variable(_) => SmallVec::new(),
                ExprKind::Format(items)
                | ExprKind::List(items)
                | ExprKind::Tuple(items)
                | ExprKind::Position(_, items)
                | ExprKind::Call(_, items)
                | ExprKind::Builtin(_, items) => all(&mut items.iter()),
                ExprKind::Record(fields) => all(&mut fields.iter().map(|(_, value)| value)),
                ExprKind::Generator(generator) => smallvec![Node::Block(&generator.body)],
                ExprKind::Unary(_, operand) | ExprKind::Field(operand, _) => smallvec![Node::Expr(operand)],
                ExprKind::Binary(_, a, b) | ExprKind::And(a, b) | ExprKind::Or(a, b) | ExprKind::Index(a, b) => {
                    smallvec![Node::Expr(a), Node::Expr(b)]
                }
                ExprKind::Compare(first, rest) => {
                    all(&mut [&**first].into_iter().chain(rest.iter().map(|(_, next)| next)))
                }
                ExprKind::Range(range) => all(&mut [&range.start].into_iter().chain(&range.end).chain(&range.step)),
                ExprKind::If(a, b, c) => smallvec![Node::Expr(a), Node::Expr(b), Node::Expr(c)],
                ExprKind::Site(site) => smallvec![Node::Expr(&site.expr)],
            },
        }
    }
}
