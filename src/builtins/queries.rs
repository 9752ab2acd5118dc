//! Questions about positions.

use dashu_int::IBig;

use super::{Builtin, Effects, Gives, Host, Id};
use crate::diagnostic::Result;
use crate::game::{Flow, GO_ON, Measure, MoveVisitor, Outcome, STOP};
use crate::value::{Position, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::new((Id::Sg, "sg"), Gives::Integer,
        &["p"],
        "The Sprague-Grundy value of a position.",
        ("sg(nim(3) + nim(5))", "6"),
        |host, args| Ok(measure(host, Measure::Value, &args[0])?.into()),
    ).with(Effects::QUERY),
    Builtin::new((Id::Wins, "wins"), Gives::Boolean, &["p"], "Whether the player to move wins.", ("wins(wythoff(3, 5))", "false"), |host, args| {
        Ok((outcome(host, &args[0])? == Outcome::Won).into())
    }).with(Effects::QUERY),
    Builtin::new((Id::Outcome, "outcome"), Gives::Text,
        &["p"],
        "`\"N\"` if the next player wins, `\"P\"` if the previous player does, `\"D\"` if play goes on for ever.",
        ("outcome(bash(8, 3))", "\"P\""),
        |host, args| Ok(outcome(host, &args[0])?.letter().into()),
    ).with(Effects::QUERY),
    Builtin::new((Id::Moves, "moves"), Gives::Any,
        &["p"],
        "The distinct positions one move away, in the rule's order; for a sum, part by part. Computed on demand.",
        ("moves(nim(1) + bash(5, 2))", "[nim(0) + bash(5, 2), nim(1) + bash(4, 2), nim(1) + bash(3, 2)]"),
        |_, args| Ok(Value::lazy(MoveList::new(&args[0], None)?)),
    ).with(Effects::QUERY),
    Builtin::new((Id::WinningMoves, "winning_moves"), Gives::Any,
        &["p"],
        "The moves that win. Computed on demand.",
        ("winning_moves(nim([3, 4, 5]))", "[nim(1) + nim(4) + nim(5)]"),
        |_, args| Ok(Value::lazy(MoveList::new(&args[0], Some(IBig::ZERO))?)),
    ).with(Effects::QUERY),
    Builtin::new((Id::MovesTo, "moves_to"), Gives::Any,
        &["p", "v"],
        "The moves to positions whose value is `v`. Computed on demand.",
        ("moves_to(lasker(3), 3)", "[lasker(1) + lasker(2)]"),
        |_, args| Ok(Value::lazy(MoveList::new(&args[0], Some(args[1].integer()?))?)),
    ).with(Effects::QUERY),
    Builtin::new((Id::BestMove, "best_move"), Gives::Any,
        &["p"],
        "The first winning move, or `none`. Where play can go round in a cycle, one that brings the win nearer.",
        ("best_move(bash(10, 3))", "bash(8, 3)"),
        |host, args| Ok(host.oracle().best_move(&args[0].position()?.existing()?)?.into()),
    ).with(Effects::QUERY),
    Builtin::new((Id::Parts, "parts"), Gives::Any,
        &["p"],
        "The list of a sum's parts.",
        ("parts(2 * nim(1))", "[nim(1), nim(1)]"),
        |host, args| {
            let sum = args[0].position()?.existing()?;
            let sum = if sum.is_misere() { sum } else { sum.written_out(host.budget())? };
            Ok(Value::list(sum.parts().iter().cloned().map(Value::from)))
        },
    ),
    Builtin::new((Id::Steps, "steps"), Gives::Integer,
        &["p"],
        "The length of play when the winner delays and the loser hurries: the step function of Every-SG.",
        ("steps(nim([2, 2]))", "2"),
        |host, args| Ok((measure(host, Measure::Steps, &args[0])? >> 1).into()),
    ).with(Effects::QUERY),
    Builtin::new((Id::Remoteness, "remoteness"), Gives::Integer,
        &["p"],
        "The length of play when the winner hurries and the loser delays.",
        ("remoteness(nim([2, 2]))", "4"),
        |host, args| Ok((measure(host, Measure::Remoteness, &args[0])? >> 1).into()),
    ).with(Effects::QUERY),
    Builtin::new((Id::Misere, "misere"), Gives::Any,
        &["p"],
        "The position played so that whoever makes the last move loses.",
        ("wins(misere(nim([1, 1])))", "true"),
        |_, args| Ok(args[0].position()?.misere().into()),
    ),
    Builtin::new((Id::Genus, "genus"), Gives::Any,
        &["p"],
        "The normal `value`, with the misère values beside 0, 1, 2, … Nim heaps of 2 as its `exponents`, the last two of \
     which alternate for ever. It is `tame` if all that play can reach has the genus of a Nim position.",
        ("(genus(kayles(5)), genus(kayles(5)).tame)", "(4^146, false)"),
        |host, args| host.oracle().genus(&args[0].position()?.existing()?),
    ).with(Effects::QUERY),
    Builtin::new((Id::Every, "every"), Gives::Any,
        &["[ps]"],
        "The positions played together, with a move in each unfinished one at every turn.",
        ("wins(every([nim(2), bash(3, 2)]))", "false"),
        |host, args| {
            let games = host.items(&args[0])?.iter().map(|game| game.position()).collect::<Result<Vec<Position>>>()?;
            Ok(Position::every(games)?.into())
        },
    ),
];

fn measure(host: &dyn Host, measure: Measure, position: &Value) -> Result<IBig> {
    host.oracle().measure(measure, &position.position()?.existing()?)
}

fn outcome(host: &dyn Host, position: &Value) -> Result<Outcome> {
    host.oracle().outcome(&position.position()?.existing()?)
}

/// The recipe of `moves`, `winning_moves` and `moves_to`.
pub(crate) struct MoveList {
    from: Position,
    target: Option<IBig>,
}

impl MoveList {
    pub fn new(from: &Value, target: Option<IBig>) -> Result<Self> {
        Ok(Self { from: from.position()?.existing()?, target })
    }

    /// The recipe, if the value is a move list that has not been written out.
    pub fn of(value: &Value) -> Option<&MoveList> {
        match value {
            Value::Lazy(lazy) if lazy.items.get().is_none() => lazy.recipe.downcast_ref(),
            _ => None,
        }
    }

    pub fn each(&self, host: &dyn Host, visit: MoveVisitor) -> Result<Flow> {
        host.oracle().moves(&self.from, self.target.as_ref(), visit)
    }

    pub fn len(&self, host: &dyn Host) -> Result<usize> {
        let mut count = 0;
        let _ = self.each(host, &mut |_| {
            count += 1;
            GO_ON
        })?;
        Ok(count)
    }

    pub fn nth(&self, host: &dyn Host, index: usize) -> Result<Option<Position>> {
        let mut passed = 0;
        let mut found = None;
        let _ = self.each(host, &mut |next| {
            if passed < index {
                passed += 1;
                return GO_ON;
            }
            found = Some(next()?);
            STOP
        })?;
        Ok(found)
    }

    pub fn contains(&self, host: &dyn Host, position: &Position) -> Result<bool> {
        let Some(target) = &self.target else { return host.oracle().is_move(&self.from, position) };
        let found = |next: crate::game::Move| if next()? == *position { STOP } else { GO_ON };
        Ok(host.oracle().moves(&self.from, Some(target), &mut { found })?.is_break())
    }
}
