//! What is known of the words at this point of the code: what a passed test teaches, and which tests that settles.

use super::Emitter;
use crate::jit::ir::{Bounds, Test, Word};

impl Emitter {
    pub fn note_order(&mut self, less: Word, more: Word) {
        self.ordered.push((less, more));
    }

    pub fn note_root(&mut self, number: Word, root: Word) {
        self.roots.push((number, root));
    }

    pub fn note_quotient(&mut self, quotient: Word, operands: [Word; 2]) {
        self.quotients.push((quotient, operands));
    }

    pub fn known_quotient(&self, operands: [Word; 2]) -> Option<Word> {
        self.quotients.iter().rev().take(16).find(|(_, noted)| *noted == operands).map(|(quotient, _)| *quotient)
    }

    pub(super) fn is_at_most(&self, a: Word, b: Word, depth: u32) -> bool {
        let above = self.ordered.iter().rev().take(32).filter(|(less, _)| *less == a);
        a == b || (depth > 0 && above.into_iter().any(|(_, more)| self.is_at_most(*more, b, depth - 1)))
    }

    pub(super) fn decide(&self, test: Test, a: Word, b: Word) -> Option<bool> {
        let a = self.bounds(a);
        let b = self.bounds(b);
        let verdict = |always: bool, never: bool| (always || never).then_some(always);
        let holds = |test: Test| match test {
            Test::Equal => verdict(a.low == b.high && a.high == b.low, a.high < b.low || b.high < a.low),
            Test::Less => verdict(a.high < b.low, a.low >= b.high),
            Test::AtMost => verdict(a.high <= b.low, a.low > b.high),
            Test::Below if b.low >= 0 => verdict(a.low >= 0 && a.high < b.low, a.high < 0 || a.low >= b.high),
            _ => None,
        };
        holds(test).or(holds(test.negated()).map(|opposite| !opposite))
    }

    /// The test is not settled by the bounds, so none of this overflows or leaves a range empty.
    pub(super) fn learn(&mut self, test: Test, a: Word, b: Word) {
        let left = self.bounds(a);
        let right = self.bounds(b);
        match test {
            Test::Less | Test::AtMost => {
                let gap = i64::from(test == Test::Less);
                self.note_order(a, b);
                self.limit_factors(a, b, right.high - gap);
                self.narrow(a, i64::MIN, right.high - gap);
                self.narrow(b, left.low + gap, i64::MAX);
            }
            Test::Greater => self.learn(Test::Less, b, a),
            Test::AtLeast => self.learn(Test::AtMost, b, a),
            Test::Equal => self.narrow(a, right.low, right.high),
            Test::NotEqual if b.constant() == Some(left.low) => self.narrow(a, left.low + 1, i64::MAX),
            Test::Below if right.low >= 0 => self.narrow(a, 0, right.high - 1),
            _ => {}
        }
    }

    /// The product is at most `limit`, whose own bound is `high`.
    fn limit_factors(&mut self, product: Word, limit: Word, high: i64) {
        let found =
            self.products.iter().rev().take(16).find(|(recorded, _)| *recorded == product).filter(|_| high >= 0);
        let (factor, most) = match found.map(|(_, factors)| *factors) {
            Some([a, b]) if a == b => (a, high.isqrt()),
            Some([Word::Constant(times @ 1..), factor] | [factor, Word::Constant(times @ 1..)]) => {
                (factor, high / times)
            }
            _ => return,
        };
        self.narrow(factor, i64::MIN, most);
        if self.bounds(factor).low >= 0 {
            self.note_order(factor, limit);
        }
    }

    fn narrow(&mut self, word: Word, low: i64, high: i64) {
        let (Word::Register(register), old) = (word, self.bounds(word)) else { return };
        if old.low.max(low) <= old.high.min(high) {
            self.narrowed.push((register, old));
            self.bounds[register.index()] = Bounds::new(old.low.max(low), old.high.min(high));
            self.assert(register, self.bounds(word));
        }
    }
}
