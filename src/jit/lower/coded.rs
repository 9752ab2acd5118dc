//! Turns a key's sequences into their codes, and back.

use std::rc::Rc;

use super::{Lowered, Lowering, Typed, helper};
use crate::jit::Instance;
use crate::jit::coding::{Coding, NO_CODE, Order, row_type};
use crate::jit::ir::{Bounds, Label, Op, Test, Word};
use crate::jit::types::Type;

impl Lowering<'_> {
    /// The arguments as the instance's key.
    pub(super) fn key_for(&mut self, instance: &Instance, arguments: Vec<Typed>) -> Lowered<Typed> {
        let stray = self.code.cold_label();
        let key = self.path(|this| {
            let field = |(argument, ty): (Typed, &Type)| {
                let written = this.coerce(argument, ty.written())?;
                let Type::Coded(coding) = ty else { return Ok(written) };
                Ok(Typed::new(ty.clone(), [this.encode(&written, coding, stray)?]))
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
        let code = self.code.current(sum);
        self.code.require(Test::Below, code, NO_CODE, stray);
        Ok(self.code.read(code, Bounds::new(0, NO_CODE - 1)))
    }

    /// The sequence that a code stands for, or any other value as it is.
    pub(super) fn decoded(&mut self, value: Typed) -> Lowered<Typed> {
        let Type::Coded(coding) = &value.ty else { return Ok(value) };
        self.kept.push(coding.clone());
        let first = helper!(self, DECODE, Word::address(Rc::as_ptr(coding)), value.words[0]);
        let ty = row_type(&coding.written).expect("only such a type has codes");
        let items = Bounds::new(coding.least, coding.least + coding.span as i64 - 1);
        let length = coding.shape.length as i64;
        let mut row = |index: usize| {
            let address = self.code.op(Op::Add, first, 8 * length * index as i64);
            Typed { items, ..Typed::new(ty.clone(), [address, length.into()]) }
        };
        match coding.shape.rows {
            Some(rows) => {
                let rows = (0..rows).map(row).collect();
                self.list_of(rows)
            }
            None => Ok(row(0)),
        }
    }
}
