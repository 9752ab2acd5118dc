//! The best move, which in a game with cycles must also bring the win nearer.

use std::cell::RefCell;

use dashu_int::IBig;
use hashbrown::HashMap;

use super::{Smith, unless_cycle};
use crate::diagnostic::{Kind, Result};
use crate::game::{GO_ON, Measure, STOP};
use crate::search::{Memo, Searcher, Statistics};
use crate::value::{GameId, Position};

/// The plain search that checks a best move.
#[derive(Default)]
pub(in crate::search) struct InOrder {
    memo: Memo,
    spent: RefCell<HashMap<Option<GameId>, u64>>,
}

impl InOrder {
    pub fn forget(&self) {
        self.memo.forget(|_| true);
        self.spent.borrow_mut().clear();
    }
}

impl Searcher<'_> {
    /// The first winning move, if a search in the rule's order ends: playing such moves follows that search's proof.
    /// Otherwise the first of those that are nearest to the win.
    pub fn best_move(&self, position: &Position) -> Result<Option<Position>> {
        let best = self.best_move_as_searched(position)?;
        let has_left_order = self.memo.has_reordered.get() || self.memo.transpositions.borrow().bytes() > 0;
        if best.is_some() && self.shortcuts.is_some() && has_left_order {
            return Ok(self.best_move_in_order(position)?.or(best));
        }
        Ok(best)
    }

    /// A pruned or reversed search tries moves in another order, and so may pass by a cycle that the rule's order meets. No quick method
    /// can rule that out, so the plain search gets an allowance for each game. `None` if that is spent.
    fn best_move_in_order(&self, position: &Position) -> Result<Option<Position>> {
        let InOrder { memo, spent } = &**self.memo.in_order.get_or_init(Box::default);
        let game = position.convention().0.parts().iter().find_map(Position::atom).map(|atom| atom.game.id);
        let allowance =
            self.thresholds.check_of_best_move.saturating_sub(spent.borrow().get(&game).copied().unwrap_or(0));
        if allowance == 0 {
            return Ok(None);
        }
        let budget = self.interpreter.budget;
        let plain = Searcher { shortcuts: None, memo, statistics: &Statistics::default(), ..*self };
        let before = budget.work();
        let outcome = budget.within_work(allowance, || plain.best_move_as_searched(position));
        *spent.borrow_mut().entry(game).or_default() += budget.work() - before;
        match outcome {
            Err(stop) if matches!(stop.kind, Kind::Paused | Kind::Premature) => Err(stop),
            // The rule's order may meet a fault or a limit that the answer does not depend on.
            outcome => budget.poll().map(|()| outcome.ok().flatten().flatten()),
        }
    }

    fn best_move_as_searched(&self, position: &Position) -> Result<Option<Position>> {
        let readings = self.memo.cycles.readings.get();
        let mut best = None;
        let _ = self.moves(position, Some(&IBig::ZERO), &mut |next| {
            best = Some(next()?);
            STOP
        })?;
        let is_sum = position.is_sum();
        let ends_in_order = || match is_sum {
            true => {
                position.parts().iter().try_fold(true, |ends, part| Ok(ends && self.acyclic_value(part)?.is_some()))
            }
            false => unless_cycle(Searcher { shortcuts: None, ..*self }.search(Measure::Wins, position))
                .map(|wins| wins.is_some()),
        };
        if best.is_none() || readings == self.memo.cycles.readings.get() || ends_in_order()? {
            return Ok(best);
        }
        let mut nearest = None;
        let mut known = HashMap::new();
        let _ = self.moves(position, Some(&IBig::ZERO), &mut |next| {
            let next = next()?;
            let distance = match is_sum {
                true => self.distance_of_sum(&next, &mut known)?,
                false => (IBig::ZERO, self.verdict(&next)?.remoteness.into()),
            };
            if nearest.as_ref().is_none_or(|nearest| distance < *nearest) {
                nearest = Some(distance);
                best = Some(next);
            }
            GO_ON
        })?;
        Ok(best)
    }

    /// `None` if play from this very position can go round in a cycle.
    fn acyclic_value(&self, part: &Position) -> Result<Option<IBig>> {
        let cyclic = &self.memo.cycles.parts;
        if cyclic.borrow().contains(part) {
            return Ok(None);
        }
        let value = unless_cycle(self.measure(Measure::Value, part))?;
        if value.is_none() {
            cyclic.borrow_mut().insert(part.clone());
        }
        Ok(value)
    }

    /// The total of the parts' values, and then of their rounds. From a lost sum, any move can be answered so that this
    /// falls, or else so that it stays and a part without cycles has moved on.
    fn distance_of_sum(&self, sum: &Position, known: &mut HashMap<Position, Smith>) -> Result<(IBig, u128)> {
        let mut total = (IBig::ZERO, 0);
        for (part, times) in sum.counted_parts() {
            if !known.contains_key(part) {
                let value = self.acyclic_value(part)?;
                known
                    .insert(part.clone(), value.map_or_else(|| self.smith(part), |value| Ok(Smith::Finite(value, 0)))?);
            }
            if let Smith::Finite(value, rounds) = &known[part] {
                total = (total.0 + value * times, total.1 + u128::from(*rounds) * u128::from(times));
            }
        }
        Ok(total)
    }
}
