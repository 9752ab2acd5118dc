//! Turns a key's sequences into their codes, and back.

use std::rc::Rc;

use super::{Lowered, Lowering, Typed, helper};
use crate::jit::Instance;
use crate::jit::coding::{Coding, NO_CODE, Order, row_type};
use crate::jit::ir::{Bounds, Label, Op, Test, Word};
use crate::jit::types::Type;

/// What is known of a sequence's code, so that a move which replaces one item need not read the others.
pub(super) struct Code {
    coding: Rc<Coding>,
    /// Of the whole. An item with no digit puts it at `NO_CODE` or above.
    sum: Word,
    /// For a row of a grid with that code: its index, and what its own replacements add.
    row: Option<(Word, Word)>,
}

impl Lowering<'_> {
    /// The arguments as the instance's key.
    pub(super) fn key_for(&mut self, instance: &Instance, arguments: Vec<Typed>) -> Lowered<Typed> {
        let stray = self.code.cold_label();
        let key = self.path(|this| {
            let field = |(argument, ty): (Typed, &Type)| {
                let written = this.coerce(argument, ty.written())?;
                let Type::Coded(coding) = ty else { return Ok(written) };
                let code = match written.code.as_deref() {
                    Some(Code { coding: known, sum, row: None }) if known == coding => *sum,
                    _ => this.encode(&written, coding, stray)?,
                };
                this.code.require(Test::Below, code, NO_CODE, stray);
                Ok(Typed::new(ty.clone(), [code]))
            };
            arguments.into_iter().zip(instance.schema.types()).map(field).collect::<Lowered<Vec<Typed>>>()
        })?;
        let cost = self.function.cost;
        self.aside(stray, |this| match this.is_hopeful() {
            true => this.code.jump(this.function.fail),
            false => {
                helper!(this, UNCODE, Word::address(instance));
                this.raise_stale();
                this.retry();
            }
        });
        self.function.cost = cost;
        key.map(Typed::tuple).ok_or(super::Stop::Dead)
    }

    fn encode(&mut self, value: &Typed, coding: &Rc<Coding>, stray: Label) -> Lowered<Word> {
        self.kept.push(coding.clone());
        let sum = self.code.variable(0);
        let place = self.code.variable(Word::address(coding.weights.as_ptr()));
        let add_row = |this: &mut Self, row: &Typed| {
            let length = Word::Constant(coding.shape.length as i64);
            this.code.require(Test::Equal, row.words[1], length, stray);
            let previous = this.code.variable(if coding.order == Order::Falling { i64::MAX } else { i64::MIN });
            let add = |this: &mut Self, index: Word| {
                let item = this.item(row, index)?.words[0];
                if coding.order != Order::Any {
                    let before = this.code.current(previous);
                    this.code.require(
                        if coding.order == Order::Rising { Test::AtLeast } else { Test::AtMost },
                        item,
                        before,
                        stray,
                    );
                    this.code.set(previous, item);
                }
                // A number that wraps here lands past the end, like any other outside.
                let offset = this.code.op(Op::Subtract, item, coding.least);
                this.code.require(Test::Below, offset, coding.span as i64, stray);
                let offset = this.code.op(Op::Multiply, offset, 8);
                let address = this.code.op(Op::Add, place, offset);
                let weight = this.code.load_word(address, 0);
                this.code.update(sum, Op::Add, weight);
                this.code.update(place, Op::Add, 8 * coding.span as i64);
                Ok(())
            };
            match row.written_items() {
                Some(items) => (0..items.len() as i64).try_for_each(|index| add(this, index.into())),
                None => this.count(0.into(), length, |this, index, _| add(this, index)),
            }
        };
        match coding.shape.rows {
            Some(rows) => {
                self.code.require(Test::Equal, value.words[1], rows as i64, stray);
                self.count(0.into(), (rows as i64).into(), |this, index, _| {
                    let row = this.item(value, index)?;
                    add_row(this, &row)
                })?;
            }
            None => add_row(self, value)?,
        }
        Ok(self.code.current(sum))
    }

    /// The sequence that a code stands for, or any other value as it is.
    pub(super) fn decoded(&mut self, value: Typed) -> Lowered<Typed> {
        let Type::Coded(coding) = &value.ty else { return Ok(value) };
        self.kept.push(coding.clone());
        let first = match coding.order {
            Order::Any => self.digits_of(coding, value.words[0])?,
            _ => helper!(self, UNRANK, Word::address(Rc::as_ptr(coding)), value.words[0]),
        };
        let code = (coding.order == Order::Any)
            .then(|| Rc::new(Code { coding: Rc::clone(coding), sum: value.words[0], row: None }));
        let ty = row_type(&coding.written).expect("only such a type has codes");
        let items = Bounds::new(coding.least, coding.least + coding.span as i64 - 1);
        let length = coding.shape.length as i64;
        let mut row = |index: usize| {
            let address = self.code.op(Op::Add, first, 8 * length * index as i64);
            Typed { items, ..Typed::new(ty.clone(), [address, length.into()]) }
        };
        let whole = match coding.shape.rows {
            Some(rows) => {
                let rows = (0..rows).map(row).collect();
                self.list_of(rows)?
            }
            None => row(0),
        };
        Ok(Typed { code, ..whole })
    }

    /// Writes the items as `Coding::decode` does, but divides by a constant. Gives their address.
    fn digits_of(&mut self, coding: &Coding, code: Word) -> Lowered<Word> {
        let count = coding.shape.items() as i64;
        let first = self.allocate(count.into());
        let bounds = Bounds::new(0, self.code.bounds(code).high.max(0));
        let rest = self.code.variable(code);
        self.count(0.into(), count.into(), |this, done, _| {
            let current = this.code.read(rest, bounds);
            let (higher, digit) = this.divide(current, (coding.alphabet.len() as i64).into());
            this.code.set(rest, higher);
            let item = match coding.alphabet.len() == coding.span {
                true => this.code.op(Op::Add, digit, coding.least),
                false => this.word_at(&coding.alphabet, digit),
            };
            let back = this.code.op(Op::Multiply, done, 8);
            let address = this.code.op(Op::Subtract, first, back);
            this.code.store(8, address, 8 * (count as i32 - 1), item);
            Ok(())
        })?;
        Ok(first)
    }

    fn word_at(&mut self, words: &[i64], index: Word) -> Word {
        let offset = self.code.op(Op::Multiply, index, 8);
        let address = self.code.op(Op::Add, Word::address(words.as_ptr()), offset);
        self.code.load_word(address, 0)
    }

    /// The code of a row of this sequence, if that is a grid with one.
    pub(super) fn code_of_row(grid: &Typed, index: Word) -> Option<Rc<Code>> {
        let Code { coding, sum, .. } =
            grid.code.as_deref().filter(|code| code.row.is_none() && code.coding.shape.rows.is_some())?;
        Some(Rc::new(Code { coding: Rc::clone(coding), sum: *sum, row: Some((index, 0.into())) }))
    }

    /// The sequence's code once it has this item at the index, which must be in range.
    pub(super) fn code_with(&mut self, sequence: &Typed, index: Word, item: &Typed) -> Lowered<Option<Rc<Code>>> {
        let Some(Code { coding, sum, row }) = sequence.code.as_deref() else { return Ok(None) };
        let code = |sum: Word, row: Option<(Word, Word)>| Some(Rc::new(Code { coding: Rc::clone(coding), sum, row }));
        if row.is_none() && coding.shape.rows.is_some() {
            return Ok(match item.code.as_deref() {
                Some(Code { coding: same, sum: of, row: Some((at, change)) })
                    if Rc::ptr_eq(coding, same) && of == sum && *at == index && item.ty == *sequence.stored() =>
                {
                    code(self.code.op(Op::Add, *sum, *change), None)
                }
                _ => None,
            });
        }

        let old = self.item(sequence, index)?;
        if old.ty != item.ty || Some(&sequence.ty) != row_type(&coding.written) {
            return Ok(None);
        }
        let start = self.code.op(Op::Multiply, row.map_or(0.into(), |(at, _)| at), coding.shape.length as i64);
        let place = self.code.op(Op::Add, start, index);
        let [before, after] = [&old, item].map(|item| self.weight(coding, place, item.words[0]));
        let change = self.code.op(Op::Subtract, after, before);
        Ok(match *row {
            Some((at, earlier)) => code(*sum, Some((at, self.code.op(Op::Add, earlier, change)))),
            None => code(self.code.op(Op::Add, *sum, change), None),
        })
    }

    fn weight(&mut self, coding: &Coding, place: Word, item: Word) -> Word {
        // A number that wraps here lands past the end, like any other outside.
        let offset = self.code.op(Op::Subtract, item, coding.least);
        let is_outside = self.code.compare(Test::NotBelow, offset, coding.span as i64);
        let kept = self.code.op(Op::Subtract, is_outside, 1);
        let offset = self.code.op(Op::And, offset, kept);
        let start = self.code.op(Op::Multiply, place, coding.span as i64);
        let index = self.code.op(Op::Add, start, offset);
        let weight = self.word_at(&coding.weights, index);
        let penalty = self.code.op(Op::Multiply, is_outside, NO_CODE);
        self.code.op(Op::Add, weight, penalty)
    }
}
