//! Searches a hash table of integer keys in line. `store::key` and `store::hashed` give the layout and the hash.

use super::Lowering;
use crate::jit::ir::{Bounds, Label, Op, Test, Word};
use crate::store::{MIXER, Table, WEIGHTS};

const HALF: i64 = u32::MAX as i64;

impl Lowering<'_> {
    /// The answer in the key's record. Stored keys have `key_length` words.
    pub(super) fn probe(&mut self, table: &Table, key: &[Word], key_length: usize, absent: Label) -> Word {
        let mut packed = self.packed(key);
        packed.resize(packed.len().max(key_length), 0.into());
        let excess = packed.drain(key_length..).fold(Word::Constant(0), |all, word| self.code.op(Op::Or, all, word));
        self.code.require(Test::Equal, excess, 0, absent);
        let hash = self.hash(&packed);
        let slot = self.code.variable(hash);
        let records = self.load_cell(&table.records.address);
        let slot_mask = self.load_cell(&table.records.slot_mask);
        let top = self.code.here();
        let index = self.code.op(Op::And, slot, slot_mask);
        let offset = self.code.op(Op::Multiply, index, 4 * (1 + key_length as i64));
        let record = self.code.op(Op::Add, records, offset);
        let cell = self.code.load(4, record, 0, Bounds::new(0, HALF));
        self.code.require(Test::NotEqual, cell, 0, absent);
        let mut differences = Word::Constant(0);
        for (word, place) in packed.into_iter().zip(1..) {
            let stored = self.code.load(4, record, 4 * place, Bounds::new(0, HALF));
            let difference = self.code.op(Op::Xor, stored, word);
            differences = self.code.op(Op::Or, differences, difference);
        }
        self.code.update(slot, Op::Add, 1);
        self.code.jump_if(Test::NotEqual, differences, 0, top);
        self.code.op(Op::Subtract, cell, 1)
    }

    /// The low halves of the zigzag numbers, and then the high halves.
    fn packed(&mut self, key: &[Word]) -> Vec<Word> {
        let halves = |word: &Word| {
            let doubled = self.code.op(Op::Add, *word, *word);
            let sign = self.code.op(Op::ShiftRight, *word, 63);
            let zigzag = self.code.op(Op::Xor, doubled, sign);
            if self.code.bounds(zigzag).within(0, HALF) {
                return (zigzag, Word::Constant(0));
            }
            let high = self.code.op(Op::ShiftRight, zigzag, 32);
            (self.code.op(Op::And, zigzag, HALF), self.code.op(Op::And, high, HALF))
        };
        let (low, high): (Vec<Word>, Vec<Word>) = key.iter().map(halves).unzip();
        [low, high].concat()
    }

    fn hash(&mut self, packed: &[Word]) -> Word {
        let mut sum = Word::Constant(0);
        for (word, weight) in packed.iter().zip(WEIGHTS) {
            let term = self.code.op(Op::Multiply, *word, weight);
            sum = self.code.op(Op::Add, sum, term);
        }
        let high = self.code.op(Op::ShiftRight, sum, 32);
        let folded = self.code.op(Op::Xor, sum, high);
        let mixed = self.code.op(Op::Multiply, folded, MIXER);
        self.code.op(Op::ShiftRight, mixed, 32)
    }
}
