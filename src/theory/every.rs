//! Every-SG (Smith, 1966, where the step function is called suspense): games played together last as long as the one
//! with the most steps, and that one decides. This gives winners and steps, not values.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::normal_length;
use crate::diagnostic::{Diagnostic, Result};
use crate::game::{Flow, Measure, MoveVisitor};
use crate::search::Searcher;
use crate::value::{Position, brief};

pub(crate) fn steps(searcher: &Searcher, game: &Position) -> Result<IBig> {
    // The game may be an `every` in turn, to any depth.
    searcher.interpreter.budget.check_stack()?;
    let measure = searcher.measure(Measure::Steps, game)?;
    if measure.bit(0) == measure.bit(1) {
        return Ok(measure >> 1);
    }
    Err(Diagnostic::error(format!("{} can turn into a misère position, so it cannot be part of `every`", brief(game)))
        .help("write `misere(every(ps))`"))
}

pub(crate) fn measure(searcher: &Searcher, measure: Measure, games: &[Position]) -> Result<Option<IBig>> {
    if !matches!(measure, Measure::Wins | Measure::Steps) {
        return Ok(None);
    }
    let most = games.iter().try_fold(IBig::ZERO, |most, game| steps(searcher, game).map(|steps| most.max(steps)))?;
    Ok(Some(if measure == Measure::Wins { most & 1 } else { normal_length(most) }))
}

/// A turn wins when the most steps that it leaves are even.
///
/// Each game can be brought to one step less than it has. A won game cannot be brought to a higher even count, nor a
/// lost game to any lower count. So a turn that is chosen in part can be finished to a win exactly when its own most
/// steps, with one less than each later game's, have an even maximum.
pub(crate) fn winning_moves(searcher: &Searcher, games: &[Position], visit: MoveVisitor) -> Result<Flow> {
    let mut later = vec![IBig::ZERO; games.len() + 1];
    for (index, game) in games.iter().enumerate().rev() {
        later[index] = (steps(searcher, game)? - IBig::ONE).max(later[index + 1].clone());
    }
    if later[0].bit(0) {
        return crate::game::GO_ON;
    }
    let mut earlier = vec![IBig::ZERO; games.len() + 1];
    let mut admits = |index: usize, next: &Position| {
        earlier[index + 1] = steps(searcher, next)?.max(earlier[index].clone());
        Ok(!(&earlier[index + 1]).max(&later[index + 1]).bit(0))
    };
    searcher.every_moves(games, &mut admits, visit)
}
