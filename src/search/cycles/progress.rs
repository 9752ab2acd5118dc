//! The best move, which in a game with cycles must also bring the win nearer.

use dashu_int::IBig;
use hashbrown::HashMap;

use super::{Smith, unless_cycle};
use crate::diagnostic::Result;
use crate::game::{GO_ON, Measure, STOP};
use crate::search::Searcher;
use crate::value::{Position, Shape};

impl Searcher<'_> {
    /// The first winning move, if a search in the rule's order ends: playing such moves follows that search's proof.
    /// Otherwise the first of those that are nearest to the win.
    pub fn best_move(&self, position: &Position) -> Result<Option<Position>> {
        let readings = self.memo.cycles.readings.get();
        let mut best = None;
        let _ = self.moves(position, Some(&IBig::ZERO), &mut |next| {
            best = Some(next()?);
            STOP
        })?;
        let is_sum = matches!(position.shape(), Shape::Sum(_));
        let in_order = || match is_sum {
            true => self.measure(Measure::Value, position),
            false => Searcher { shortcuts: None, ..*self }.search(Measure::Wins, position),
        };
        if best.is_none() || readings == self.memo.cycles.readings.get() || unless_cycle(in_order())?.is_some() {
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

    /// The total of the parts' values, and then of their rounds. From a lost sum, any move can be answered so that this
    /// falls, or else so that it stays and a part without cycles has moved on.
    fn distance_of_sum(&self, sum: &Position, known: &mut HashMap<Position, Smith>) -> Result<(IBig, u64)> {
        let mut total = (IBig::ZERO, 0);
        for part in sum.parts() {
            if !known.contains_key(part) {
                let value = unless_cycle(self.measure(Measure::Value, part))?;
                known
                    .insert(part.clone(), value.map_or_else(|| self.smith(part), |value| Ok(Smith::Finite(value, 0)))?);
            }
            if let Smith::Finite(value, rounds) = &known[part] {
                total = (total.0 + value, total.1 + u64::from(*rounds));
            }
        }
        Ok(total)
    }
}
