//! `same`: working on the claimed position in place of the written one.

use super::Searcher;
use crate::diagnostic::Result;
use crate::value::{Position, Shape};

impl Searcher<'_> {
    /// The position with each part's `same` applied once. `--plain` ignores them.
    pub fn simplified(&self, position: &Position) -> Result<Position> {
        let (sum, misere) = position.convention();
        let has_claim = |part: &Position| match part.shape() {
            Shape::Atom(atom) => self.trusts_claim(atom.game.id),
            Shape::Multiple(copied, _) => {
                copied.parts().iter().filter_map(Position::atom).any(|atom| self.trusts_claim(atom.game.id))
            }
            _ => false,
        };
        if !sum.parts().iter().any(has_claim) || self.shortcuts_for(position).is_none() {
            return Ok(position.clone());
        }
        let simple = sum.parts().iter().try_fold(Position::zero(), |total, part| {
            let claimed = match part.shape() {
                Shape::Atom(atom) if has_claim(part) => self.interpreter.claimed(atom)?,
                Shape::Multiple(copied, times) => Some(self.simplified(copied)?.times(*times)?),
                _ => None,
            };
            total.plus(claimed.as_ref().unwrap_or(part))
        })?;
        Ok(if misere { simple.misere() } else { simple })
    }

    pub fn trusts_claim(&self, game: crate::value::GameId) -> bool {
        self.shortcuts.is_some() && self.interpreter.program.game(game).claim.is_some()
    }
}
