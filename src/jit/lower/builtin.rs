//! Lowers calls of built-in functions.

use super::{Lowered, Lowering, Stop, Typed, helper};
use crate::builtins::{Builtin, Gives, Id};
use crate::check::tree::{Expr, ExprKind};
use crate::jit::ir::{Bounds, Op, Test, Unary, Word};
use crate::jit::runtime::text::Reading;
use crate::jit::types::{End, Sequence, Type};

/// What a built-in function gives when the interpreter runs it.
pub(super) fn result_type(builtin: &Builtin) -> Type {
    match builtin.gives {
        Gives::Nothing => Type::None,
        Gives::Boolean => Type::Bool,
        Gives::Integer => Type::Int,
        Gives::Text => Type::text(),
        Gives::Integers => Type::list(Type::Int),
        Gives::Texts => Type::list(Type::text()),
        Gives::Any => Type::Boxed,
    }
}

impl Lowering<'_> {
    pub(super) fn builtin(&mut self, call: &Expr, builtin: &'static Builtin, arguments: &[Expr]) -> Lowered<Typed> {
        if let Some(value) = self.number_function(builtin.id, arguments)? {
            return Ok(value);
        }
        match (builtin.id, arguments) {
            _ if builtin.reads_axes => Err(Stop::Unsupported("views are not compiled")),
            (Id::Sg | Id::Wins | Id::Outcome | Id::Steps | Id::Remoteness, [position]) => {
                self.query(builtin.id, position)
            }
            (Id::Len | Id::Count, [sequence]) => self.length(sequence).map(Typed::int),
            (Id::Sum, [items]) => self.sum(call, items),
            (Id::Product | Id::NimSum, [items]) => self.accumulate(items, builtin.id == Id::Product),
            (Id::Any | Id::All, [items]) => self.quantify(items, builtin.id == Id::Any),
            (Id::First, [items]) => self.first(call, items),
            (Id::Min | Id::Max, _) => {
                self.extreme(call, arguments, if builtin.id == Id::Min { Op::Min } else { Op::Max })
            }
            (Id::List, [items]) => self.list_from(items),
            (Id::Set, [items]) if let Some(board) = self.board_from(items)? => Ok(board),
            (Id::Set, [items]) if let Some(mask) = self.mask_of_items(items, false)? => Ok(mask),
            (Id::Cells, [rows, columns]) => self.cells(rows, columns),
            (Id::Regions | Id::Canonical | Id::Components, _) => self.board_function(call.span, builtin, arguments),
            (Id::Set | Id::Sorted, [items]) => {
                let list = self.list_from(items)?;
                self.sort(list, if builtin.id == Id::Set { Sequence::Set } else { Sequence::List })
            }
            (Id::Mex, [items]) => {
                let list = self.list_from(items)?;
                let list = self.coerce(list, &Type::list(Type::Int))?;
                let least = helper!(self, MEX, list.words[0], list.words[1]);
                Ok(Typed::int(self.code.read(least, Bounds::LENGTH)))
            }
            (Id::Reversed, [items]) => self.reversed(items),
            (Id::Enumerate | Id::Zip | Id::Combinations | Id::Subsets | Id::Partitions, _)
                if self.has_pure_arguments(arguments) =>
            {
                self.write_out_early(call)
            }
            (Id::Replace | Id::Remove | Id::Insert, _) => self.edited(builtin.id, arguments),
            (Id::Join, [items, separator]) => self.joined(items, separator),
            (Id::ReadInts | Id::ReadWord | Id::Eof, _) => {
                let count = arguments.first().map_or(Ok(0.into()), |count| self.integer(count))?;
                let result = result_type(builtin);
                helper!(self, READ_INPUT, self.keep(Reading { builtin, result: result.clone() }), count);
                Ok(self.result(&result))
            }
            _ => {
                let operands = self.expressions(arguments)?;
                if let Some(value) = self.text_function(builtin.id, &operands, call.span)? {
                    return Ok(value);
                }
                self.operate(call.span, operands, &result_type(builtin), |operands| {
                    ExprKind::Builtin(builtin, operands)
                })
            }
        }
    }
    fn has_pure_arguments(&self, arguments: &[Expr]) -> bool {
        arguments.iter().all(|argument| self.is_pure(argument))
    }

    fn length(&mut self, sequence: &Expr) -> Lowered<Word> {
        if let Some((address, Type::Sequence(..))) = self.referenced(sequence)? {
            let length = helper!(self, LENGTH, address);
            return Ok(self.code.read(length, Bounds::LENGTH));
        }
        let value = match sequence.kind {
            ExprKind::Generator(_) => return self.tally(sequence),
            _ => self.transiently(|this| this.read(sequence))?.value,
        };
        let value = self.present(value)?;
        match &value.ty {
            Type::Char => Ok(1.into()),
            Type::Mask => Ok(self.code.unary(Unary::Ones, value.words[0], Bounds::new(0, 63))),
            Type::Sequence(..) => Ok(value.words[1]),
            Type::Board => Ok(self.cell_count(&value)),
            Type::Tuple(fields) => Ok((fields.len() as i64).into()),
            Type::Range(end @ (End::Included | End::Excluded)) => {
                let length = self.range_length(&value, *end);
                Ok(self.code.op(Op::Max, length, 0))
            }
            _ => Err(Stop::Unsupported("the length is of a boxed value")),
        }
    }

    fn reversed(&mut self, items: &Expr) -> Lowered<Typed> {
        let sequence = match items.kind {
            ExprKind::Generator(_) => self.list_from(items)?,
            _ => match self.expression(items).and_then(|sequence| self.opened(sequence))? {
                other @ Typed { ty: Type::Range(_) | Type::Tuple(_) | Type::Mask | Type::Board, .. } => {
                    self.listed(other, items)?
                }
                sequence => sequence,
            },
        };
        let Type::Sequence(kind, stored) = &sequence.ty else {
            return Err(Stop::Unsupported("a boxed value is reversed"));
        };
        let reversed = self.copy(&sequence);
        let last = self.code.op(Op::Subtract, reversed.words[1], 1);
        self.count(0.into(), reversed.words[1], |this, index, _| {
            let item = this.item(&sequence, index)?;
            let place = this.code.op(Op::Subtract, last, index);
            this.put(&reversed, place, item)
        })?;
        Ok(if *kind == Sequence::Set { Typed { ty: Type::list(Type::clone(stored)), ..reversed } } else { reversed })
    }

    fn edited(&mut self, id: Id, arguments: &[Expr]) -> Lowered<Typed> {
        let sequence = self.expression(&arguments[0])?;
        let sequence = self.opened(sequence)?;
        let index = self.integer(&arguments[1])?;
        if let (Id::Replace, Type::Tuple(_)) = (id, &sequence.ty) {
            let item = self.expression(&arguments[2])?;
            return self.replaced_field(&sequence, index, item)?.ok_or(Stop::Unsupported("the fields differ in kind"));
        }
        let Type::Sequence(kind @ (Sequence::List | Sequence::Text), _) = sequence.ty else {
            return Err(Stop::Unsupported("a tuple or a boxed value is edited"));
        };
        let item = match arguments.get(2).map(|item| self.expression(item)).transpose()? {
            Some(item) if id == Id::Replace && (kind == Sequence::List || item.ty == Type::Char) => {
                return self.replaced(sequence, index, item);
            }
            Some(item) if kind == Sequence::List => Some(self.list_of(vec![item])?),
            item => item.map(|item| self.coerce(item, &Type::text())).transpose()?,
        };
        let places = self.code.op(Op::Add, sequence.words[1], i64::from(id == Id::Insert));
        self.guard(Test::Below, index, places);
        let resumes = self.code.op(Op::Add, index, i64::from(id != Id::Insert));
        let before = self.stretch(&sequence, 0.into(), index);
        let after = self.stretch(&sequence, resumes, sequence.words[1]);
        item.into_iter().chain([after]).try_fold(before, |joined, next| self.concatenate(joined, next))
    }
}
