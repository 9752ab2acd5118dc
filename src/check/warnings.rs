//! Code that is legal, and probably not what was meant.

use super::tree::{BinaryOp, CompareOp, Expr, ExprKind, Stmt, UnaryOp, Variable};
use super::{Node, Program, Unit};
use crate::builtins::{Gives, Id};
use crate::diagnostic::{Diagnostic, Kind, Sources, Span};
use crate::value::Value;

/// How many functions and `let`s are looked through to learn what an expression gives.
const MOST_HOPS: usize = 4;

impl Program {
    /// For what the unit defines and runs.
    pub fn warnings(&self, unit: &Unit) -> Vec<Diagnostic> {
        let scripts = unit.statements.iter().chain(unit.tests.iter().map(|test| &test.script));
        let mut code: Vec<Node> = scripts.map(|script| Node::Block(&script.body)).collect();
        for definition in unit.links[..unit.fresh_items].iter().flat_map(|(defines, _)| defines) {
            match definition {
                super::Definition::Game(id) => code.extend(self.game(*id).nodes()),
                super::Definition::Function(id) => code.push(Node::Block(&self.function(*id).body)),
                super::Definition::Global(_) => {}
            }
        }
        let mut found = indexmap::IndexMap::new();
        for node in code {
            node.each_expression(&mut |expr| found.extend(self.warning_on(expr).map(|warning| (expr.span, warning))));
        }
        let warning = |(span, (message, help)): (Span, (&str, &str))| {
            Diagnostic::new(Kind::Warning, format!("warning: {message}")).at(span).help(help)
        };
        found.into_iter().map(warning).collect()
    }

    /// The message and the way out.
    fn warning_on(&self, expr: &Expr) -> Option<(&'static str, &'static str)> {
        match &expr.kind {
            ExprKind::Builtin(builtin, items) if builtin.id == Id::Count && self.is_booleans(&items[0], MOST_HOPS) => {
                Some((
                    "`count` counts every item, the false ones too",
                    "put the condition in an `if` clause, as in `count(x for x in xs if x > 1)`",
                ))
            }
            ExprKind::Compare(left, rest)
                if let (ExprKind::Position(game, _), [(_, right)]) = (&left.kind, &rest[..])
                    && !self.game(*game).is_classic()
                    && right.literal().is_some() =>
            {
                Some(("a position is never equal to a number", "its value is `sg(p)`, and `wins(p)` says who wins"))
            }
            _ if is_decrement(expr) => Some(("`--` negates twice, and changes nothing", "write `x -= 1`")),
            _ => None,
        }
    }

    /// The note for input that is just `p == q` on two positions.
    pub fn note_on_comparison(&self, unit: &Unit, sources: &Sources) -> Option<Diagnostic> {
        let [script] = &unit.statements[..] else { return None };
        let [Stmt::Show(Expr { kind: ExprKind::Compare(left, rest), .. })] = &script.body[..] else { return None };
        let [(op @ (CompareOp::Equal | CompareOp::NotEqual), right)] = &rest[..] else { return None };
        let op = if matches!(op, CompareOp::Equal) { "==" } else { "!=" };
        let [one, other] = [left.span, right.span].map(|span| sources.text(span));
        (self.is_position(left, MOST_HOPS) || self.is_position(right, MOST_HOPS)).then(|| {
            Diagnostic::new(
                Kind::Warning,
                format!("note: `{op}` compares how positions are spelled, not how they play"),
            )
            .help(format!("to compare their values, write `sg({one}) {op} sg({other})`"))
        })
    }

    /// Whether the sequence is of booleans, with no `if` clause.
    fn is_booleans(&self, items: &Expr, hops: usize) -> bool {
        match &items.bare().kind {
            ExprKind::Builtin(builtin, inner) if builtin.id == Id::List => self.is_booleans(&inner[0], hops),
            ExprKind::List(items) => items.first().is_some_and(|item| self.is_boolean(item, hops)),
            ExprKind::Constant(Value::List(items)) => matches!(items.iter().next(), Some(Value::Bool(_))),
            ExprKind::Generator(generator) => {
                let mut body = &generator.body[..];
                while let [Stmt::Loop(looped)] = body {
                    body = &looped.body;
                }
                matches!(body, [Stmt::Yield(item)] if self.is_boolean(item, hops))
            }
            _ => self.behind(items, hops).is_some_and(|inner| self.is_booleans(inner, hops - 1)),
        }
    }

    fn is_boolean(&self, expr: &Expr, hops: usize) -> bool {
        match &expr.bare().kind {
            ExprKind::Compare(..) | ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Unary(UnaryOp::Not, _) => true,
            ExprKind::Builtin(builtin, _) => matches!(builtin.gives, Gives::Boolean),
            _ => self.behind(expr, hops).is_some_and(|inner| self.is_boolean(inner, hops - 1)),
        }
    }

    fn is_position(&self, expr: &Expr, hops: usize) -> bool {
        match &expr.bare().kind {
            ExprKind::Position(..) => true,
            ExprKind::Binary(BinaryOp::Add | BinaryOp::Multiply, left, right) => {
                self.is_position(left, hops) || self.is_position(right, hops)
            }
            _ => self.behind(expr, hops).is_some_and(|inner| self.is_position(inner, hops - 1)),
        }
    }

    /// The expression that a top-level `let` stands for, or that a function ends by returning.
    fn behind(&self, expr: &Expr, hops: usize) -> Option<&Expr> {
        match &expr.bare().kind {
            _ if hops == 0 => None,
            ExprKind::Call(id, _) => match self.function(*id).body.last()? {
                Stmt::Return(value) => value.as_ref(),
                _ => None,
            },
            ExprKind::Variable(Variable::Global(id)) => Some(&self.global(*id).initializer.as_ref()?.value),
            _ => None,
        }
    }
}

/// `--x`.
pub(super) fn is_decrement(expr: &Expr) -> bool {
    let ExprKind::Unary(UnaryOp::Negate, inner) = &expr.kind else { return false };
    inner.span.start == expr.span.start + 1
        && inner.span.end == expr.span.end
        && matches!(&inner.kind, ExprKind::Unary(UnaryOp::Negate, name) if name.span.end == expr.span.end && name.span.start == expr.span.start + 2 && matches!(name.kind, ExprKind::Variable(_)))
}
