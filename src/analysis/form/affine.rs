//! Sums of multiples of symbols and a constant.

use dashu_int::IBig;

/// Every number in a form is below this, so that no arithmetic on two of them overflows.
const LARGEST: i128 = 1 << 60;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Affine {
    pub slopes: [i128; super::MOST_ARGUMENTS + 1],
    pub constant: i128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Guard {
    NotNegative(Affine),
    NotZero(Affine),
}

impl Affine {
    pub fn symbol(index: usize) -> Self {
        Self { slopes: std::array::from_fn(|symbol| i128::from(symbol == index)), constant: 0 }
    }

    pub fn number(constant: i128) -> Self {
        Self { constant, ..Self::default() }
    }

    pub fn as_number(&self) -> Option<i128> {
        (self.slopes == Self::default().slopes).then_some(self.constant)
    }

    /// `self + times * other`, unless its numbers grow too large.
    pub fn plus(&self, times: i128, other: &Affine) -> Option<Affine> {
        let mix =
            |ours: i128, theirs: i128| ours.checked_add(times.checked_mul(theirs)?).filter(|sum| sum.abs() < LARGEST);
        let mut sum = Affine::number(mix(self.constant, other.constant)?);
        for (index, slope) in sum.slopes.iter_mut().enumerate() {
            *slope = mix(self.slopes[index], other.slopes[index])?;
        }
        Some(sum)
    }

    /// With `replacement` in place of the symbol.
    pub fn substituting(&self, symbol: usize, replacement: &Affine) -> Option<Affine> {
        self.plus(-self.slopes[symbol], &Affine::symbol(symbol))?.plus(self.slopes[symbol], replacement)
    }

    /// Symbols past the end of the values count as 0.
    pub fn at(&self, values: &[IBig]) -> IBig {
        values.iter().zip(self.slopes).fold(self.constant.into(), |sum: IBig, (value, slope)| sum + value * slope)
    }
}

impl Guard {
    pub fn affine(&self) -> &Affine {
        let (Guard::NotNegative(affine) | Guard::NotZero(affine)) = self;
        affine
    }

    pub fn map(&self, change: impl FnOnce(&Affine) -> Option<Affine>) -> Option<Guard> {
        Some(if let Guard::NotZero(_) = self { Guard::NotZero } else { Guard::NotNegative }(change(self.affine())?))
    }

    pub fn holds(&self, values: &[IBig]) -> bool {
        match self {
            Guard::NotNegative(affine) => affine.at(values) >= IBig::ZERO,
            Guard::NotZero(affine) => !affine.at(values).is_zero(),
        }
    }
}
