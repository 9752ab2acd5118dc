//! The reasons in a game where play can go round in a cycle.

use super::{ROWS, with_rest};
use crate::diagnostic::Result;
use crate::game::{Measure, Outcome};
use crate::value::layout::abridged;
use crate::value::{Position, Shape};
use crate::view::Viewer;
use crate::view::change::first_few;

impl Viewer<'_> {
    pub(super) fn cycles_reason(&self, position: &Position, best: Option<&Position>) -> Result<Vec<String>> {
        if matches!(position.shape(), Shape::Sum(_)) {
            return self.smith_reason(position);
        }
        let mut lines = vec![
            "Play can go round in a cycle, and endless play is a draw. For the other player, the moves leave:"
                .to_owned(),
        ];
        lines.extend(self.move_rows(position, best, |next| {
            let length = || self.searcher.query(Measure::Remoteness, next).map(|length| length >> 1);
            Ok(match self.searcher.outcome(next)? {
                Outcome::Drawn => "a draw".to_owned(),
                Outcome::Won => format!("a win in {}", length()?),
                Outcome::Lost => format!("a loss in {}", length()?),
            })
        })?);
        Ok(lines)
    }

    fn smith_reason(&self, sum: &Position) -> Result<Vec<String>> {
        let row = |part: &Position| {
            let (finite, mut infinite) = self.searcher.smith_of_parts(part)?;
            let value = infinite.pop().map_or_else(
                || abridged(&finite),
                |(_, values)| {
                    format!(
                        "∞ {{{}}}",
                        first_few(std::collections::BTreeSet::from_iter(values).iter().map(u32::to_string))
                    )
                },
            );
            Ok(vec![abridged(part), value])
        };
        let rows = sum.parts().iter().take(ROWS).map(row).collect::<Result<Vec<Vec<String>>>>()?;
        let mut lines =
            vec!["With cycles, a part has a finite value (Smith's), or else ∞ with those of its moves:".to_owned()];
        lines.extend(with_rest(&rows, sum.parts().len(), "part"));
        let (finite, infinite) = self.searcher.smith_of_parts(sum)?;
        lines.push(match infinite.len() {
            0 => format!("All are finite, so their xor decides, as in Nim. It is {}.", abridged(&finite)),
            1 => format!(
                "The finite ones' xor is {}. The sum is won if the infinite part can move to that, and else drawn.",
                abridged(&finite)
            ),
            _ => "Two parts are infinite, and such a sum is always drawn.".to_owned(),
        });
        Ok(lines)
    }
}
