//! How each measure of a position follows from its successors'.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use crate::game::Measure;
use crate::value::integer::mex;

/// `successors` holds the same measure of each position one move away.
pub(super) fn fold(measure: Measure, misere: bool, successors: &[IBig]) -> IBig {
    if successors.is_empty() {
        return IBig::from(misere);
    }
    match measure {
        Measure::Value => mex(successors.iter().map(|value| usize::try_from(value).unwrap_or(usize::MAX))).into(),
        Measure::Wins => IBig::from(successors.iter().any(IBig::is_zero)),
        Measure::Steps | Measure::Remoteness => {
            let lost = successors.iter().filter(|length| !length.bit(0));
            let (winners, losers) = match measure {
                Measure::Steps => (lost.max(), successors.iter().min()),
                _ => (lost.min(), successors.iter().max()),
            };
            // One move longer, and the other player's win.
            (winners.or(losers).expect("there is a successor") + 2) ^ 1
        }
    }
}
