//! Linear expressions, and the automata of the basic relations.

use std::collections::BTreeMap;
use std::ops::{Add, Sub};

use dashu_int::IBig;
use dashu_int::ops::Abs;

use super::operations::ascending;
use super::{Automaton, MOST_ORDER, Numeration, Space, Var};
use crate::diagnostic::{Diagnostic, Result};

/// An automaton has states in proportion to its slopes and its constant. A larger constant is read as digits instead.
const LARGEST_SLOPE: i64 = 1 << 14;
const LARGEST_CONSTANT: i64 = 48;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Linear {
    /// None of them is 0.
    pub slopes: BTreeMap<Var, IBig>,
    pub constant: IBig,
}

impl Linear {
    pub fn of(variable: Var) -> Self {
        Self { slopes: [(variable, IBig::ONE)].into(), constant: IBig::ZERO }
    }

    pub fn number(number: impl Into<IBig>) -> Self {
        Self { slopes: BTreeMap::new(), constant: number.into() }
    }

    pub fn times(&self, factor: &IBig) -> Self {
        let slopes =
            self.slopes.iter().filter(|_| !factor.is_zero()).map(|(variable, slope)| (*variable, slope * factor));
        Self { slopes: slopes.collect(), constant: &self.constant * factor }
    }

    pub fn as_number(&self) -> Option<&IBig> {
        self.slopes.is_empty().then_some(&self.constant)
    }

    pub fn as_variable(&self) -> Option<Var> {
        self.slopes.keys().next().copied().filter(|variable| *self == Self::of(*variable))
    }

    pub fn at(&self, values: &BTreeMap<Var, IBig>) -> IBig {
        self.slopes.iter().map(|(variable, slope)| slope * &values[variable]).sum::<IBig>() + &self.constant
    }

    /// Its least value, if it has one.
    pub fn least(&self) -> Option<&IBig> {
        self.slopes.values().all(|slope| *slope > IBig::ZERO).then_some(&self.constant)
    }
}

impl Add for &Linear {
    type Output = Linear;

    fn add(self, other: &Linear) -> Linear {
        let mut slopes = self.slopes.clone();
        other.slopes.iter().for_each(|(variable, slope)| *slopes.entry(*variable).or_default() += slope);
        slopes.retain(|_, slope| !slope.is_zero());
        Linear { slopes, constant: &self.constant + &other.constant }
    }
}

impl Sub for &Linear {
    type Output = Linear;

    fn sub(self, other: &Linear) -> Linear {
        self.add(&other.times(&IBig::NEG_ONE))
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Sum {
    /// The values of the digits so far, with 0, 1, … more digits to come.
    Open([i64; MOST_ORDER]),
    /// Below 0 whatever follows.
    Negative,
}

impl Space<'_> {
    /// Where the expression is 0; or, unless `is_equation`, at most 0.
    pub fn linear(self, linear: &Linear, is_equation: bool) -> Result<Automaton> {
        let small =
            |number: &IBig, most: i64| i64::try_from(number).ok().filter(|number| (-most..=most).contains(number));
        let Some(constant) = small(&linear.constant, LARGEST_CONSTANT) else {
            let spare = linear.slopes.keys().last().map_or(0, |last| last + 1);
            let rest = Linear { constant: IBig::ZERO, ..linear.clone() };
            let relation = self.linear(&(&rest + &Linear::of(spare).times(&linear.constant.signum())), is_equation)?;
            let both = self.and(&relation, &self.constant(spare, &linear.constant.clone().abs())?)?;
            return self.keeping(both, |track| track != spare);
        };
        let slopes: Option<Vec<i64>> = linear.slopes.values().map(|slope| small(slope, LARGEST_SLOPE)).collect();
        let slopes = slopes.ok_or_else(|| Diagnostic::limit("a factor or a divisor is above 16,384"))?;
        let weighed = |digits: &[u8]| slopes.iter().zip(digits).map(|(slope, digit)| slope * i64::from(*digit)).sum();
        let sums: Vec<i64> = self.alphabet(slopes.len())?.iter().map(|digits| weighed(digits)).collect();
        let rising: i64 = slopes.iter().map(|slope| *slope.max(&0)).sum();
        let falling: i64 = slopes.iter().map(|slope| *slope.min(&0)).sum();
        let numeration = self.numeration;
        let places = numeration.start();
        // The digits to come spell numbers below the place of the last one read. A bound that holds for as many lengths
        // in a row as the recurrence has terms holds for all greater ones, since its coefficients are positive.
        let step = |sum: &Sum, symbol: usize| {
            let Sum::Open(values) = sum else { return Some(Sum::Negative) };
            let values = numeration.extended(*values, sums[symbol]);
            let mut lengths = 0..numeration.order();
            if lengths.clone().all(|more| values[more] + falling * places[more] >= (1 - constant).max(0)) {
                None
            } else if lengths.all(|more| values[more] + rising * places[more] <= (-1 - constant).min(0)) {
                (!is_equation).then_some(Sum::Negative)
            } else {
                Some(Sum::Open(values))
            }
        };
        let accepts = |sum: &Sum| match sum {
            Sum::Open([value, ..]) => value + constant == 0 || (value + constant < 0 && !is_equation),
            Sum::Negative => true,
        };
        self.well_formed(linear.slopes.keys().copied().collect(), Sum::Open([0; MOST_ORDER]), step, accepts)
    }

    /// Where the variable is this natural number.
    pub fn constant(self, variable: Var, number: &IBig) -> Result<Automaton> {
        self.budget.spend(dashu_int::ops::BitTest::bit_len(number).pow(2) as u64)?;
        let digits = self.numeration.digits(number);
        let step = |read: &usize, digit: usize| match (*read, digit) {
            (0, 0) => Some(0),
            _ => (digits.get(*read) == Some(&(digit as u8))).then_some(read + 1),
        };
        self.explore(vec![variable], 0, step, |read| *read == digits.len())
    }

    /// Where each bit of the third variable is that function of the bits of the others. It must keep two zeros 0.
    pub fn bitwise(self, function: fn(u8, u8) -> u8, variables: [Var; 3]) -> Result<Automaton> {
        if self.numeration != Numeration::BINARY {
            return Err(Diagnostic::limit("bit operations need base 2"));
        }
        let tracks = ascending(variables.into());
        let [a, b, result] = variables.map(|variable| tracks.partition_point(|track| *track < variable));
        let bit = |symbol: usize, index: usize| (symbol >> index & 1) as u8;
        let step =
            |(): &(), symbol: usize| (function(bit(symbol, a), bit(symbol, b)) == bit(symbol, result)).then_some(());
        self.explore(tracks, (), step, |()| true)
    }

    pub(super) fn power(self, variable: Var, zeros: u32) -> Result<Automaton> {
        let step = |read: &Option<u32>, digit: usize| match (read, digit) {
            (None, 1) => Some(Some(0)),
            (_, 0) => Some(read.map(|read| (read + 1) % zeros)),
            _ => None,
        };
        self.explore(vec![variable], None, step, |read| *read == Some(0))
    }
}
