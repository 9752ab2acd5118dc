//! Exact integer arithmetic in machine words: whatever would not fit, or is an error, fails.

use super::{Key, Lowered, Lowering, Typed, helper};
use crate::check::tree::{BinaryOp, Expr};
use crate::diagnostic::Span;
use crate::jit::ir::{Bounds, Op, Test, Unary, Word};
use crate::jit::types::Type;
use crate::value::integer;

impl Lowering<'_> {
    pub(super) fn arithmetic(&mut self, op: BinaryOp, a: Word, b: Word) -> Word {
        if let Some(result) = a.constant().zip(b.constant()).and_then(|(a, b)| integer::small(op, a, b)) {
            return result.into();
        }
        match op {
            BinaryOp::Add => self.code.exact(Op::Add, a, b, self.function.fail),
            BinaryOp::Subtract => self.code.exact(Op::Subtract, a, b, self.function.fail),
            BinaryOp::Multiply => self.code.exact(Op::Multiply, a, b, self.function.fail),
            BinaryOp::Divide => self.divide(a, b).0,
            BinaryOp::Remainder => self.divide(a, b).1,
            BinaryOp::Power => self.power(a, b),
            BinaryOp::ShiftLeft => self.shift_left(a, b),
            BinaryOp::ShiftRight => {
                self.guard(Test::AtLeast, b, 0);
                let count = if self.code.bounds(b).high > 63 { self.code.op(Op::Min, b, 63) } else { b };
                self.code.op(Op::ShiftRight, a, count)
            }
            BinaryOp::BitOr => self.code.op(Op::Or, a, b),
            BinaryOp::BitXor => self.code.op(Op::Xor, a, b),
            BinaryOp::BitAnd => self.code.op(Op::And, a, b),
        }
    }

    /// The quotient rounded down, and the remainder. Cranelift drops whichever goes unused.
    pub(super) fn divide(&mut self, a: Word, b: Word) -> (Word, Word) {
        if let Some(unit @ 1..) = b.constant().filter(|divisor| divisor.count_ones() == 1) {
            return (self.code.op(Op::ShiftRight, a, i64::from(unit.ilog2())), self.code.op(Op::And, a, unit - 1));
        }
        self.guard(Test::NotEqual, b, 0);
        let left = self.code.bounds(a);
        let right = self.code.bounds(b);
        if left.low == i64::MIN && right.low < 0 {
            self.guard(Test::NotEqual, a, i64::MIN);
        }
        if self.code.dead {
            return (a, a);
        }
        let quotient = self.code.known_quotient([a, b]).unwrap_or_else(|| match left.low >= 0 && right.low > 0 {
            true => self.code.op(Op::NaturalQuotient, a, b),
            false => self.signed_quotient(a, b),
        });
        self.code.note_quotient(quotient, [a, b]);
        let product = self.code.op(Op::Multiply, quotient, b);
        let remainder = self.code.op(Op::Subtract, a, product);
        (quotient, if right.low > 0 { self.code.read(remainder, Bounds::new(0, right.high - 1)) } else { remainder })
    }

    /// Operands that may be negative seldom are, so the correction for them stays out of the way.
    fn signed_quotient(&mut self, a: Word, b: Word) -> Word {
        let quotient = self.code.variable(0);
        let negative = self.code.cold_label();
        let checkpoint = self.code.checkpoint();
        self.code.require(Test::AtLeast, a, 0, negative);
        self.code.require(Test::Greater, b, 0, negative);
        let natural = self.code.op(Op::NaturalQuotient, a, b);
        self.code.set(quotient, natural);
        self.code.widen_to(checkpoint);
        self.aside(negative, |this| {
            let truncated = this.code.op(Op::Quotient, a, b);
            let product = this.code.op(Op::Multiply, truncated, b);
            let remainder = this.code.op(Op::Subtract, a, product);
            // The machine has rounded up if the remainder is not 0, and its sign is not the divisor's.
            let signs = this.code.op(Op::Xor, remainder, b);
            let differ = this.code.compare(Test::Less, signs, 0);
            let inexact = this.code.compare(Test::NotEqual, remainder, 0);
            let excess = this.code.op(Op::And, differ, inexact);
            let floor = this.code.op(Op::Subtract, truncated, excess);
            this.code.set(quotient, floor);
        });
        let left = self.code.bounds(a);
        let right = self.code.bounds(b);
        let corners =
            [left.low, left.high].map(|end| [right.low, right.high].map(|divisor| end.div_euclid(divisor.max(1))));
        let bounds = corners.as_flattened().iter().map(|corner| Bounds::new(*corner, *corner)).reduce(Bounds::join);
        self.code.read(quotient, bounds.filter(|_| right.low >= 0).unwrap_or(Bounds::ANY))
    }

    /// `a * b % modulus`, where the product alone may pass 64 bits.
    pub(super) fn product_modulo(&mut self, factors: [&Expr; 2], modulus: &Expr, span: Span) -> Lowered<Typed> {
        let [a, b] = [self.expression(factors[0])?, self.expression(factors[1])?];
        let modulus = self.expression(modulus)?;
        if [&a, &b, &modulus].iter().any(|operand| operand.ty != Type::Int) {
            let product = self.binary(BinaryOp::Multiply, a, b, span)?;
            return self.binary(BinaryOp::Remainder, product, modulus, span);
        }
        let [a, b, modulus] = [a, b, modulus].map(|operand| operand.words[0]);
        let mut meeting = self.meeting(Key::Integers);
        let wide = self.code.cold_label();
        self.path(|this| {
            let product = this.code.exact(Op::Multiply, a, b, wide);
            let remainder = this.arithmetic(BinaryOp::Remainder, product, modulus);
            this.arrive(&mut meeting, Typed::int(remainder))
        })?;
        self.code.place(wide);
        let cost = self.function.cost;
        self.path(|this| {
            let remainder = helper!(this, MUL_MOD, a, b, modulus);
            let remainder = this.below(remainder, modulus);
            this.arrive(&mut meeting, Typed::int(remainder))
        })?;
        self.function.cost = cost;
        self.meet(meeting)
    }

    /// A remainder that a helper has given.
    pub(super) fn below(&mut self, remainder: Word, modulus: Word) -> Word {
        self.code.read(remainder, Bounds::new(0, self.code.bounds(modulus).high.max(1) - 1))
    }
    fn power(&mut self, base: Word, exponent: Word) -> Word {
        match (base.constant(), exponent.constant()) {
            (Some(2), _) => self.shift_left(1.into(), exponent),
            (_, Some(times @ 1..=4)) => {
                (1..times).fold(base, |power, _| self.code.exact(Op::Multiply, power, base, self.function.fail))
            }
            (Some(base @ 3..), None) => {
                let powers: Vec<i64> = std::iter::successors(Some(1), |power: &i64| power.checked_mul(base)).collect();
                self.guard(Test::Below, exponent, powers.len() as i64);
                let highest = powers[self.code.bounds(exponent).high.clamp(0, powers.len() as i64 - 1) as usize];
                let offset = self.code.op(Op::Multiply, exponent, 8);
                let address = self.code.op(Op::Add, Word::address(powers.as_ptr()), offset);
                self.keep(powers);
                self.code.load(8, address, 0, Bounds::new(1, highest))
            }
            _ => {
                helper!(self, POWER, base, exponent);
                self.code.load_word(self.scratch(), 0)
            }
        }
    }

    fn shift_left(&mut self, a: Word, count: Word) -> Word {
        self.guard(Test::Below, count, 63);
        let shifted = self.code.op(Op::ShiftLeft, a, count);
        if Bounds::of(Op::ShiftLeft, self.code.bounds(a), self.code.bounds(count)).is_none() {
            let back = self.code.op(Op::ShiftRight, shifted, count);
            self.guard(Test::Equal, back, a);
        }
        shifted
    }

    pub(super) fn absolute(&mut self, number: Word) -> Word {
        let negated = self.code.exact(Op::Subtract, 0.into(), number, self.function.fail);
        let larger = self.code.op(Op::Max, number, negated);
        self.code.read(larger, Bounds::new(0, self.code.bounds(larger).high.max(0)))
    }

    pub(super) fn isqrt(&mut self, number: Word) -> Word {
        self.guard(Test::AtLeast, number, 0);
        let high = self.code.bounds(number).high.max(0);
        let bounds = Bounds::new(0, high.isqrt());
        let large = self.code.cold_label();
        let root = self.code.variable(0);
        let checkpoint = self.code.checkpoint();
        self.code.require(Test::Less, number, 1 << 52, large);
        let small = self.code.unary(Unary::SquareRoot, number, bounds);
        self.code.set(root, small);
        self.code.widen_to(checkpoint);
        self.seldom(large, |this| {
            let exact = helper!(this, ISQRT, number);
            this.code.set(root, exact);
        });
        let root = self.code.read(root, bounds);
        // A constant is the same word everywhere, also where this number may be negative.
        if root.constant().is_none() {
            self.code.note_root(number, root);
        }
        root
    }

    pub(super) fn bit_length(&mut self, number: Word) -> Word {
        let magnitude = if self.code.bounds(number).low >= 0 { number } else { self.absolute(number) };
        let fewest = i64::from(self.code.bounds(magnitude).high.max(0).leading_zeros());
        let zeros = self.code.unary(Unary::LeadingZeros, magnitude, Bounds::new(fewest, 64));
        self.code.op(Op::Subtract, 64, zeros)
    }
}
