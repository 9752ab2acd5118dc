//! Follows a game's parameters to the positions that its rule names. Nothing but speed rests on what is found.

use hashbrown::HashSet;

use crate::check::tree::{Expr, ExprKind, FunctionId, Variable};
use crate::check::{Node, Program};
use crate::value::GameId;

const MOST_BODIES: usize = 1000;

/// For each argument, the game's parameter that it is a plain copy of.
type Origins = Vec<Option<usize>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Body {
    Game(GameId),
    Function(FunctionId),
}

/// The parameters that reach every mention of the game unchanged, through any functions and other games.
/// A move that did change one would just lead to another table.
pub(crate) fn unchanging(program: &Program, game: GameId) -> Vec<bool> {
    let agreed = agreed(program, game, game, true).unwrap_or_default();
    let count = program.game(game).signature.parameters.len();
    let fixed: Vec<bool> = (0..count).map(|index| agreed.get(index) == Some(&Some(index))).collect();
    // A game that never leads back to itself would get a table for each position.
    if fixed.iter().all(|fixed| *fixed) { vec![false; count] } else { fixed }
}

/// What the rule of `from` and its helpers give `to` at every mention.
pub(crate) fn handed_on(program: &Program, from: GameId, to: GameId) -> Origins {
    agreed(program, from, to, false).unwrap_or_default()
}

/// `None` if there is no mention.
fn agreed(program: &Program, from: GameId, to: GameId, enters_games: bool) -> Option<Origins> {
    let unchanged = (0..program.game(from).signature.parameters.len()).map(Some).collect();
    let mut unvisited = vec![(Body::Game(from), unchanged)];
    let mut seen = HashSet::<(Body, Origins)>::new();
    let mut agreed: Option<Origins> = None;
    while let Some((body, origins)) = unvisited.pop().filter(|_| seen.len() < MOST_BODIES) {
        let blocks = match body {
            Body::Game(id) => [&program.game(id).body[..], program.game(id).claim.as_deref().unwrap_or_default()],
            Body::Function(id) => [&program.function(id).body[..], &[]],
        };
        let mut follow = |expr: &Expr| {
            let (callee, arguments) = match &expr.kind {
                ExprKind::Position(id, arguments) => (Body::Game(*id), arguments),
                ExprKind::Call(id, arguments) => (Body::Function(*id), arguments),
                _ => return,
            };
            let passed: Origins = arguments.iter().map(|argument| origin(argument, &origins)).collect();
            if callee == Body::Game(to) {
                let earlier = agreed.get_or_insert_with(|| passed.clone());
                earlier
                    .iter_mut()
                    .zip(passed)
                    .for_each(|(earlier, origin)| *earlier = origin.filter(|_| *earlier == origin));
            } else if (enters_games || matches!(callee, Body::Function(_))) && seen.insert((callee, passed.clone())) {
                unvisited.push((callee, passed));
            }
        };
        blocks.into_iter().for_each(|block| Node::Block(block).each_expression(&mut follow));
    }
    agreed
}

fn origin(argument: &Expr, origins: &Origins) -> Option<usize> {
    match argument.kind {
        ExprKind::Variable(Variable::Local(slot)) => origins.get(slot).copied().flatten(),
        _ => None,
    }
}
