//! The reasons for a misère position: tameness, a quotient, or search.

use dashu_int::IBig;

use super::{ROWS, with_rest};
use crate::diagnostic::Result;
use crate::game::Measure;
use crate::theory::misere::Grounds;
use crate::value::Position;
use crate::value::layout::abridged;
use crate::view::Viewer;

impl Viewer<'_> {
    pub(super) fn misere_reason(
        &self,
        position: &Position,
        sum: &Position,
        best: Option<&Position>,
    ) -> Result<Vec<String>> {
        let rows = |remarks: &mut dyn Iterator<Item = String>| {
            let rows: Vec<Vec<String>> =
                sum.parts().iter().zip(remarks).take(ROWS).map(|(part, remark)| vec![abridged(part), remark]).collect();
            with_rest(&rows, sum.parts().len(), "part")
        };
        let (witness, quotient) = match self.misere.grounds(sum, |job| self.if_quick(job).map(drop))? {
            Some(Grounds::Tame(parts)) => {
                let mut lines = vec![
                    "Whoever moves last loses. Every part is tame, with all that play can reach, so the".to_owned(),
                    "sum plays as misère Nim does: a fickle part as 0 or 1 stone, a firm one as more.".to_owned(),
                ];
                lines.extend(rows(&mut parts.iter().map(|(value, is_firm)| {
                    format!("value {}, {}", abridged(value), if *is_firm { "firm" } else { "fickle" })
                })));
                let total = abridged(&parts.iter().fold(IBig::ZERO, |total, (value, _)| total ^ value));
                lines.push(match parts.iter().any(|(_, is_firm)| *is_firm) {
                    true => format!("Some part is firm, so the sum is lost when the xor is 0. It is {total}."),
                    false => format!("All are fickle, so the sum is lost when the xor is 1. It is {total}."),
                });
                return Ok(lines);
            }
            Some(Grounds::Wild { witness, quotient }) => (witness, quotient),
            None => (None, None),
        };
        let mut lines: Vec<String> = witness
            .iter()
            .map(|(wild, genus)| {
                format!("The rule of misère Nim does not apply: {} is wild, with genus {genus}.", abridged(wild))
            })
            .collect();
        if let Some((order, elements, product)) = quotient {
            lines.push(format!(
                "Whoever moves last loses. In a verified misère quotient of order {order}, the parts are:"
            ));
            lines.extend(rows(&mut elements.into_iter()));
            lines.push(format!(
                "Their product is {product}, which is {} of its P-elements.",
                if self.wins(position)? { "none" } else { "one" }
            ));
            return Ok(lines);
        }
        lines.push("Whoever moves last loses. The parts' normal values do not decide that, so the".to_owned());
        lines.push("whole position is searched. For the other player, the moves leave:".to_owned());
        let verdict = |next: &Position| {
            Ok(if self.searcher.measure(Measure::Wins, next)?.is_zero() { "a loss" } else { "a win" }.to_owned())
        };
        lines.extend(self.move_rows(position, best, verdict)?);
        Ok(lines)
    }
}
