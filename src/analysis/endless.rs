//! Finds a move that can be made for ever, each time to a new position.

use hashbrown::HashMap;

use super::constants;
use crate::builtins::Host;
use crate::check::Node;
use crate::check::tree::{BinaryOp, Expr, ExprKind, LoopHead, Pattern, Stmt, Variable};
use crate::diagnostic::Span;
use crate::game::{GO_ON, STOP};
use crate::interpret::Interpreter;
use crate::value::{Atom, Value};

const ALLOWANCE: u64 = 1000;

/// A move to the same game that no condition can prevent, and that adds the same to one argument every time.
pub(crate) fn unstoppable_move(interpreter: Interpreter, atom: &Atom) -> Option<Span> {
    let game = interpreter.program.game(atom.game.id);
    let leaves = |node: Node| matches!(node, Node::Stmt(Stmt::Return(_) | Stmt::Break | Stmt::Continue));
    if game.condition.is_some() || Node::Block(&game.body).any(leaves) {
        return None;
    }
    let is_fixed = super::unchanging(interpreter.program, atom.game.id);
    let fixed = (0..atom.arguments.len()).filter(|slot| is_fixed[*slot]);
    let known = fixed.map(|slot| (Variable::Local(slot), atom.arguments[slot].clone())).collect();
    let mut finder = Finder { interpreter, atom, known };
    let budget = interpreter.budget;
    budget.unpaused(|| budget.within(ALLOWANCE, || Ok(finder.block(&game.body)))).ok()??
}

struct Finder<'a> {
    interpreter: Interpreter<'a>,
    atom: &'a Atom,
    /// The variables that are the same at every position on the way.
    known: HashMap<Variable, Value>,
}

impl Finder<'_> {
    fn constant(&self, expr: &Expr) -> Option<Value> {
        constants::evaluate(self.interpreter, expr, |variable| self.known.get(&variable).cloned()).ok()
    }

    fn block(&mut self, block: &[Stmt]) -> Option<Span> {
        block.iter().find_map(|statement| match statement {
            Stmt::Moving(inner) => self.block(inner),
            Stmt::Loop(looped)
                if let LoopHead::Each(pattern, source) = &looped.head
                    && is_literal(source) =>
            {
                let items = self.constant(source)?;
                let interpreter = self.interpreter;
                let mut found = None;
                let _ = interpreter.each(&items, &mut |item| {
                    if let Pattern::Bind(variable) = pattern {
                        self.known.insert(*variable, item);
                    }
                    found = self.block(&looped.body);
                    if found.is_some() { STOP } else { GO_ON }
                });
                found
            }
            Stmt::Move { target: Expr { kind: ExprKind::Position(id, arguments), span }, .. }
                if *id == self.atom.game.id =>
            {
                // A position that does not exist, as an argument, would make this no move.
                let names_position = |node: Node| {
                    matches!(node, Node::Expr(Expr { kind: ExprKind::Position(..) | ExprKind::Call(..), .. }))
                };
                let always_exists = !arguments.iter().any(|argument| Node::Expr(argument).any(names_position));
                let drifts = arguments.iter().enumerate().any(|(slot, argument)| self.drifts(slot, argument));
                (always_exists && drifts).then_some(*span)
            }
            _ => None,
        })
    }

    /// Whether the argument is its parameter, plus or minus a constant that changes it.
    fn drifts(&self, slot: usize, argument: &Expr) -> bool {
        let ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), left, step) = &argument.kind else {
            return false;
        };
        matches!(left.kind, ExprKind::Variable(Variable::Local(read)) if read == slot)
            && match (self.constant(step), op) {
                (Some(number), _) if number.is_integer() => number != Value::Int(0),
                (Some(Value::Text(text)), BinaryOp::Add) => !text.as_str().is_empty(),
                (Some(Value::List(items)), BinaryOp::Add) => !items.is_empty(),
                _ => false,
            }
    }
}

/// A list or a range that is written out. Other endless games end at the limit on the length of play, with its status.
fn is_literal(source: &Expr) -> bool {
    match &source.kind {
        ExprKind::Constant(Value::List(_)) => true,
        ExprKind::Range(range) => {
            range.step.is_none()
                && range.start.literal().is_some()
                && range.end.as_ref().and_then(Expr::literal).is_some()
        }
        _ => false,
    }
}
