//! Ranges of integers, which may be longer than any list, or endless.

use dashu_int::IBig;

use super::Value;
use crate::diagnostic::{Diagnostic, Result};

#[derive(Clone)]
pub(crate) struct Range {
    pub start: IBig,
    pub end: Option<IBig>,
    pub inclusive: bool,
    /// Never 0.
    pub step: IBig,
}

impl Range {
    pub fn new(start: IBig, end: Option<IBig>, inclusive: bool, step: IBig) -> Result<Self> {
        if step.is_zero() {
            return Err(
                Diagnostic::error("a range's step cannot be 0").help("step by a positive or a negative integer")
            );
        }
        Ok(Self { start, end, inclusive, step })
    }

    /// `None` if it is endless.
    pub fn len(&self) -> Option<IBig> {
        let sign = self.step.signum();
        let reach = (self.end.as_ref()? - &self.start) * &sign - IBig::from(!self.inclusive);
        Some(if reach < IBig::ZERO { IBig::ZERO } else { reach / (&self.step * sign) + 1 })
    }

    pub fn finite_len(&self) -> Result<IBig> {
        self.len().ok_or_else(|| {
            Diagnostic::error(format!("the range {self} has no end")).help("give it one, as in `0..100`")
        })
    }

    pub fn at(&self, index: &IBig) -> IBig {
        &self.start + &self.step * index
    }

    pub fn contains(&self, number: &IBig) -> bool {
        let offset = number - &self.start;
        let index = &offset / &self.step;
        &index * &self.step == offset && index >= IBig::ZERO && self.len().is_none_or(|length| index < length)
    }

    pub fn iter(&self) -> impl Iterator<Item = Value> {
        let length = self.len();
        let indices = std::iter::successors(Some(IBig::ZERO), |index| Some(index + 1));
        indices
            .take_while(move |index| length.as_ref().is_none_or(|length| index < length))
            .map(|index| self.at(&index).into())
    }

    /// The start, the step and the length, where every `start + step * index` can be computed in machine words.
    pub fn in_words(&self) -> Option<(i64, i64, i64)> {
        let word = |number: &IBig| i64::try_from(number).ok();
        let start = word(&self.start)?;
        let step = word(&self.step)?;
        let reach = word(self.end.as_ref()?)?.checked_sub(start)?.checked_mul(step.signum())?;
        let reach = reach.checked_sub(i64::from(!self.inclusive))?;
        Some((start, step, if reach < 0 { 0 } else { (reach / step.checked_abs()?).checked_add(1)? }))
    }

    /// The same for two ranges exactly when they have the same items.
    pub(super) fn key(&self) -> (Option<IBig>, Option<IBig>, bool, Option<IBig>) {
        let length = self.len();
        let longer_than = |count: u8| length.as_ref().is_none_or(|length| *length > IBig::from(count));
        (
            longer_than(0).then(|| self.start.clone()),
            longer_than(1).then(|| self.at(&IBig::ONE)),
            length.is_none(),
            length,
        )
    }
}
