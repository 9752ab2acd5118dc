//! Trims a body that was read for its moves alone, or for its `same` alone.

use std::rc::Rc;

use super::Node;
use super::tree::{Block, Stmt};

/// Without the loops and branches that held only the other kind of statement.
pub(super) fn without_idle(block: Block) -> Block {
    let trimmed = |statement: Stmt| match statement {
        Stmt::If(condition, then, otherwise) => match (without_idle(then), without_idle(otherwise)) {
            (then, otherwise) if then.is_empty() && otherwise.is_empty() => None,
            (then, otherwise) => Some(Stmt::If(condition, then, otherwise)),
        },
        Stmt::Moving(inner) => Some(without_idle(inner)).filter(|inner| !inner.is_empty()).map(Stmt::Moving),
        Stmt::Loop(mut looped) => {
            if let Some(unshared) = Rc::get_mut(&mut looped) {
                unshared.body = without_idle(std::mem::take(&mut unshared.body));
            }
            (!looped.body.is_empty()).then_some(Stmt::Loop(looped))
        }
        other => Some(other),
    };
    block.into_iter().filter_map(trimmed).collect()
}

pub(super) fn up_to_last_claim(mut block: Block) -> Block {
    let claims = |statement: &Stmt| Node::Stmt(statement).any(|node| matches!(node, Node::Stmt(Stmt::Return(Some(_)))));
    block.truncate(block.iter().rposition(claims).map_or(0, |last| last + 1));
    block
}
