//! Integers: comparisons, and the operations that are not linear.

use dashu_int::IBig;

use super::{Reader, refuse};
use crate::automata::{Formula, Linear, Numeration, Var};
use crate::check::tree::BinaryOp;
use crate::diagnostic::{Result, Span};

impl Reader<'_> {
    pub fn equal(&self, left: &Linear, right: &Linear) -> Formula {
        self.closed(&(left - right), Formula::equal(left, right))
    }

    pub fn at_most(&self, left: &Linear, right: &Linear) -> Formula {
        self.closed(&(left - right), Formula::at_most(left, right))
    }

    pub fn less(&self, left: &Linear, right: &Linear) -> Formula {
        self.closed(&(left - right), Formula::less(left, right))
    }

    /// Each definition has one solution, so the comparison may be negated with them inside.
    fn closed(&self, mentioned: &Linear, comparison: Formula) -> Formula {
        if comparison.as_truth().is_some() {
            return comparison;
        }
        let (variables, definitions) = self.definitions_in(mentioned);
        definitions.and(&comparison).for_some(variables)
    }

    /// The variables of the expression that stand for other integers, and what makes them so.
    pub fn definitions_in(&self, linear: &Linear) -> (Vec<Var>, Formula) {
        let definitions = linear.slopes.keys().filter_map(|variable| self.definitions.get(variable));
        definitions.fold((Vec::new(), true.into()), |(variables, all), (more, definition)| {
            ([&variables[..], more].concat(), Formula::and(&all, definition))
        })
    }

    /// The one integer that is in the relation. Without a least value, it is a difference of two variables.
    pub(super) fn define(
        &mut self,
        least: Option<IBig>,
        relation: impl FnOnce(&mut Self, &Linear) -> Formula,
    ) -> Linear {
        let mut variables = vec![self.variable()];
        let above = Linear::of(variables[0]);
        let (number, is_normal) = match least {
            Some(least) => (&above + &Linear::number(least), true.into()),
            None => {
                variables.push(self.variable());
                let below = Linear::of(variables[1]);
                let is_zero = |part: &Linear| Formula::equal(part, &Linear::default());
                (&above - &below, is_zero(&above).or(&is_zero(&below)))
            }
        };
        let definition = relation(self, &number).and(&is_normal);
        self.definitions.extend(variables.iter().map(|variable| (*variable, (variables.clone(), definition.clone()))));
        number
    }

    pub(super) fn choose_number(&mut self, condition: &Formula, then: &Linear, otherwise: &Linear) -> Linear {
        let least = then.least().zip(otherwise.least()).map(|(a, b)| a.min(b).clone());
        self.choose_at_least(least, condition, then, otherwise)
    }

    fn choose_at_least(
        &mut self,
        least: Option<IBig>,
        condition: &Formula,
        then: &Linear,
        otherwise: &Linear,
    ) -> Linear {
        match condition.as_truth() {
            Some(truth) => if truth { then } else { otherwise }.clone(),
            None if then == otherwise => then.clone(),
            None => self.define(least, |reader, chosen| {
                condition.choose(&reader.equal(chosen, then), &reader.equal(chosen, otherwise))
            }),
        }
    }

    pub(super) fn minimum(&mut self, a: &Linear, b: &Linear) -> Linear {
        self.choose_number(&self.at_most(a, b), a, b)
    }

    pub(super) fn maximum(&mut self, a: &Linear, b: &Linear) -> Linear {
        self.choose_at_least(a.least().max(b.least()).cloned(), &self.at_most(b, a), a, b)
    }

    pub(super) fn absolute(&mut self, number: &Linear) -> Linear {
        let zero = Linear::default();
        self.choose_at_least(Some(IBig::ZERO), &self.at_most(&zero, number), number, &(&zero - number))
    }

    /// A relation on variables, said of numbers. It is false if one of them is negative.
    pub(super) fn of_naturals(&mut self, numbers: &[Linear], relation: impl FnOnce(Vec<Var>) -> Formula) -> Formula {
        let first = self.fresh;
        let (variables, naming) = self.named(numbers);
        naming.and(&relation(variables)).for_some((first..self.fresh).collect())
    }

    /// A variable for each number, and what makes them equal.
    pub(super) fn named(&mut self, numbers: &[Linear]) -> (Vec<Var>, Formula) {
        let mut naming = Formula::from(true);
        let mut name = |number: &Linear| {
            number.as_variable().filter(|variable| !self.definitions.contains_key(variable)).unwrap_or_else(|| {
                let variable = self.variable();
                naming = naming.and(&self.equal(&Linear::of(variable), number));
                variable
            })
        };
        (numbers.iter().map(&mut name).collect(), naming)
    }

    pub(super) fn arithmetic(&mut self, op: BinaryOp, left: &Linear, right: &Linear, span: Span) -> Result<Linear> {
        let divisor = right.as_number().filter(|divisor| **divisor > IBig::ZERO);
        let shifted =
            right.as_number().and_then(|bits| u8::try_from(bits).ok()).map(|bits| IBig::ONE << usize::from(bits));
        Ok(match op {
            BinaryOp::Add => left + right,
            BinaryOp::Subtract => left - right,
            BinaryOp::Multiply if let Some(factor) = right.as_number() => left.times(factor),
            BinaryOp::Multiply if let Some(factor) = left.as_number() => right.times(factor),
            BinaryOp::Divide if let Some(divisor) = divisor => self.quotient(left, divisor),
            BinaryOp::Remainder if let Some(divisor) = divisor => self.remainder(left, divisor),
            BinaryOp::ShiftLeft if let Some(factor) = &shifted => left.times(factor),
            BinaryOp::ShiftRight if let Some(divisor) = &shifted => self.quotient(left, divisor),
            BinaryOp::BitAnd if right.as_number() == Some(&IBig::ONE) => self.remainder(left, &2.into()),
            BinaryOp::BitAnd => self.bitwise(|a, b| a & b, left, right, span)?,
            BinaryOp::BitOr => self.bitwise(|a, b| a | b, left, right, span)?,
            BinaryOp::BitXor => self.bitwise(|a, b| a ^ b, left, right, span)?,
            _ => return refuse("this is not linear: only a constant may multiply, divide or shift a number"),
        })
    }

    pub(super) fn quotient(&mut self, number: &Linear, divisor: &IBig) -> Linear {
        let least = number.least().map(|least| least.min(&IBig::ZERO).clone());
        self.define(least, |reader, quotient| {
            let multiple = quotient.times(divisor);
            reader.at_most(&multiple, number).and(&reader.less(number, &(&multiple + &Linear::number(divisor.clone()))))
        })
    }

    pub(super) fn remainder(&mut self, number: &Linear, divisor: &IBig) -> Linear {
        // The same remainder, of a number that cannot be negative.
        let reduced = |part: &IBig| IBig::from(dashu_int::ops::RemEuclid::rem_euclid(part, divisor));
        let terms = number.slopes.iter().map(|(variable, slope)| Linear::of(*variable).times(&reduced(slope)));
        let number = terms.fold(Linear::number(reduced(&number.constant)), |sum, term| &sum + &term);
        if number.as_number().is_some() {
            return number;
        }
        self.define(Some(IBig::ZERO), |reader, remainder| {
            let quotient = reader.variable();
            let divides = reader.equal(&number, &(&Linear::of(quotient).times(divisor) + remainder));
            divides.and(&Formula::less(remainder, &Linear::number(divisor.clone()))).for_some(vec![quotient])
        })
    }

    pub(super) fn bitwise(
        &mut self,
        function: fn(u8, u8) -> u8,
        left: &Linear,
        right: &Linear,
        span: Span,
    ) -> Result<Linear> {
        let zero = Linear::default();
        let is_negative = self.less(left, &zero).or(&self.less(right, &zero));
        self.forbid(&is_negative, "a bit operation here can meet a negative number", span);
        self.demand(Numeration::BINARY)?;
        Ok(self.define(Some(IBig::ZERO), |reader, result| {
            let operands = [left.clone(), right.clone(), result.clone()];
            reader.of_naturals(&operands, |names| Formula::bitwise(function, [names[0], names[1], names[2]]))
        }))
    }
}
