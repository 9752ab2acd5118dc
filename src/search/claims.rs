//! `same`: working on the claimed position in place of the written one.

use super::Searcher;
use crate::diagnostic::Result;
use crate::value::Position;

impl Searcher<'_> {
    /// The position with each part's `same` applied once. `--plain` ignores them.
    pub fn simplified(&self, position: &Position) -> Result<Position> {
        let (sum, misere) = position.convention();
        let has_claim = |part: &Position| part.atom().is_some_and(|atom| self.trusts_claim(atom.game.id));
        if !sum.parts().iter().any(has_claim) || self.shortcuts_for(position).is_none() {
            return Ok(position.clone());
        }
        let simple = sum.parts().iter().try_fold(Position::zero(), |total, part| {
            let claimed =
                part.atom().filter(|_| has_claim(part)).map_or(Ok(None), |atom| self.interpreter.claimed(atom))?;
            total.plus(claimed.as_ref().unwrap_or(part))
        })?;
        Ok(if misere { simple.misere() } else { simple })
    }

    pub fn trusts_claim(&self, game: crate::value::GameId) -> bool {
        self.shortcuts.is_some() && self.interpreter.program.game(game).claim.is_some()
    }
}
