//! Periods of sequences: found by looking, and brought down to the least.

use dashu_int::IBig;

use crate::diagnostic::Result;
use crate::value::Value;

/// From item `preperiod` on, the item `period` later is greater by `saltus`.
pub(crate) struct Pattern {
    pub preperiod: usize,
    pub period: IBig,
    pub saltus: IBig,
}

/// For each shift from 1 up, how many of the last items equal the ones that far before them (the Z algorithm).
pub(crate) fn repeats<T: PartialEq>(items: &[T]) -> impl Iterator<Item = (usize, usize)> {
    let count = items.len();
    let mut lengths = vec![0u32];
    let mut left = 0;
    let mut right = 0;
    (1..count).map(move |shift| {
        let mut length = if shift < right { (lengths[shift - left] as usize).min(right - shift) } else { 0 };
        while shift + length < count && items[count - 1 - length] == items[count - 1 - shift - length] {
            length += 1;
        }
        if shift + length > right {
            (left, right) = (shift, shift + length);
        }
        lengths.push(length as u32);
        (shift, length)
    })
}

impl Pattern {
    /// The least period that holds over at least two periods and half of the items. Only integers may climb.
    pub fn seen(items: &[Value]) -> Option<Pattern> {
        let fits = |(period, matched): &(usize, usize)| matched >= period && 2 * (period + matched) >= items.len();
        let numbers: Option<Vec<IBig>> =
            items.iter().map(|item| item.is_integer().then(|| item.integer().ok()).flatten()).collect();
        let Some(numbers) = numbers else {
            let (period, matched) = repeats(items).find(fits)?;
            return Some(Pattern {
                preperiod: items.len() - period - matched,
                period: period.into(),
                saltus: IBig::ZERO,
            });
        };
        let steps: Vec<IBig> = numbers.windows(2).map(|pair| &pair[1] - &pair[0]).collect();
        let (period, matched) = repeats(&steps)
            .filter(|(_, matched)| *matched > 0)
            .map(|(period, matched)| (period, matched + 1))
            .find(fits)?;
        let preperiod = items.len() - period - matched;
        Some(Pattern { preperiod, period: period.into(), saltus: &numbers[preperiod + period] - &numbers[preperiod] })
    }

    /// The least period of the same endless sequence, and then the least preperiod. The least divides every other.
    pub fn least(self, mut item: impl FnMut(&IBig) -> Result<IBig>) -> Result<Pattern> {
        let mut holds =
            |index: IBig, period: &IBig, saltus: &IBig| Ok(item(&(&index + period))? - item(&index)? == *saltus);
        let mut best = self;
        if let Ok(whole) = usize::try_from(&best.period) {
            for period in divisors(whole as u64).into_iter().filter(|part| *part < whole as u64).map(IBig::from) {
                let saltus = &best.saltus * &period / whole;
                let mut outcomes = (0..whole).map(|offset| holds((best.preperiod + offset).into(), &period, &saltus));
                if outcomes.find(|outcome: &Result<bool>| !matches!(outcome, Ok(true))).transpose()?.is_none() {
                    best = Pattern { period, saltus, ..best };
                    break;
                }
            }
        }
        while best.preperiod > 0 && holds((best.preperiod - 1).into(), &best.period, &best.saltus)? {
            best.preperiod -= 1;
        }
        Ok(best)
    }
}

/// In ascending order.
fn divisors(number: u64) -> Vec<u64> {
    let mut divisors = vec![1];
    for (prime, power) in num_prime::nt_funcs::factorize64(number) {
        divisors =
            (0..=power as u32).flat_map(|times| divisors.iter().map(move |part| part * prime.pow(times))).collect();
    }
    divisors.sort_unstable();
    divisors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_period_is_found_without_trying_every_number_below_a_huge_one() {
        for (whole, least) in [(360u64, 12u64), (1_000_000_000_000_000_001, 1_000_000_000_000_000_001), (1, 1)] {
            let pattern = Pattern { preperiod: 0, period: whole.into(), saltus: IBig::ZERO };
            assert_eq!(pattern.least(|index| Ok(index % IBig::from(least))).unwrap().period, least.into());
        }
    }
}
