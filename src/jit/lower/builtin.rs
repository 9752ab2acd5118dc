//! Lowers calls of built-in functions.

use super::{Lowered, Lowering, Stop, Typed, helper};
use crate::builtins::{Builtin, Gives, Id};
use crate::check::tree::{Expr, ExprKind};
use crate::jit::ir::{Bounds, Op, Test, Unary, Word};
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
            (Id::Enumerate | Id::Zip | Id::Combinations | Id::Subsets, _) if self.has_pure_arguments(arguments) => {
                self.write_out_early(call)
            }
            (Id::Replace | Id::Remove | Id::Insert, _) => self.edited(builtin.id, arguments),
            (Id::Join, [items, Expr { kind: ExprKind::Constant(separator), .. }])
                if separator.text().is_ok_and(str::is_empty) =>
            {
                self.joined(call, items)
            }
            _ => {
                let operands = self.expressions(arguments)?;
                match (builtin.id, &operands[..]) {
                    (Id::Int, [number @ Typed { ty: Type::Int | Type::Bool, .. }]) => Ok(Typed::int(number.words[0])),
                    (Id::Ord, [text @ Typed { ty: Type::Sequence(Sequence::Text, _), .. }]) => {
                        self.guard(Test::Equal, text.words[1], 1);
                        Ok(Typed::int(self.code.load(8, text.words[0], 0, Bounds::new(0, char::MAX as i64))))
                    }
                    _ => self.operate(call.span, operands, &result_type(builtin), |operands| {
                        ExprKind::Builtin(builtin, operands)
                    }),
                }
            }
        }
    }

    fn has_pure_arguments(&self, arguments: &[Expr]) -> bool {
        arguments.iter().all(|argument| self.is_pure(argument))
    }

    fn number_function(&mut self, id: Id, arguments: &[Expr]) -> Lowered<Option<Typed>> {
        let natural = |this: &mut Self, word: Word| Typed::int(this.code.read(word, Bounds::new(0, i64::MAX)));
        Ok(Some(match (id, arguments) {
            (
                Id::Abs
                | Id::Isqrt
                | Id::Popcount
                | Id::BitLength
                | Id::IsPrime
                | Id::Primes
                | Id::Divisors
                | Id::Factors,
                [number],
            ) => {
                let number = self.integer(number)?;
                self.of_one_number(id, number)
            }
            (Id::Gcd, [a, b]) => {
                let divisor = helper!(self, GCD, self.integer(a)?, self.integer(b)?);
                natural(self, divisor)
            }
            (Id::NimMul, [a, b]) => {
                let product = helper!(self, NIM_MUL, self.integer(a)?, self.integer(b)?);
                natural(self, product)
            }
            (Id::Digits, _) => {
                let (number, base) = self.digit_arguments(arguments)?;
                helper!(self, DIGITS, number, base);
                self.numbers_up_to(base)
            }
            (Id::ReadInt, _) => {
                helper!(self, READ_INT);
                self.result(&Type::Int)
            }
            _ => return Ok(None),
        }))
    }

    fn of_one_number(&mut self, id: Id, number: Word) -> Typed {
        match id {
            Id::Abs => Typed::int(self.absolute(number)),
            Id::Isqrt => Typed::int(self.isqrt(number)),
            Id::BitLength => Typed::int(self.bit_length(number)),
            Id::Popcount => {
                self.guard(Test::AtLeast, number, 0);
                Typed::int(self.code.unary(Unary::Ones, number, Bounds::new(0, 63)))
            }
            Id::IsPrime => {
                let truth = helper!(self, IS_PRIME, number);
                Typed::bool(self.code.read(truth, Bounds::BOOLEAN))
            }
            Id::Divisors => self.divisors(number, true),
            Id::Primes => {
                helper!(self, PRIMES, number);
                self.numbers_up_to(number)
            }
            _ => {
                helper!(self, FACTORS, number);
                self.numbers_up_to(number)
            }
        }
    }

    fn length(&mut self, sequence: &Expr) -> Lowered<Word> {
        if let Some((address, Type::Sequence(..))) = self.referenced(sequence)? {
            let length = helper!(self, LENGTH, address);
            return Ok(self.code.read(length, Bounds::LENGTH));
        }
        let value = match sequence.kind {
            ExprKind::Generator(_) => return self.tally(sequence),
            ExprKind::Variable(variable) => self.borrow(variable)?,
            _ => self.expression(sequence)?,
        };
        match &value.ty {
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
            ExprKind::Generator(_) | ExprKind::Range(_) => self.list_from(items)?,
            _ => self.expression(items)?,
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
        let index = self.integer(&arguments[1])?;
        let Type::Sequence(kind @ (Sequence::List | Sequence::Text), _) = sequence.ty else {
            return Err(Stop::Unsupported("a tuple or a boxed value is edited"));
        };
        let item = match arguments.get(2).map(|item| self.expression(item)).transpose()? {
            Some(item)
                if id == Id::Replace && (kind == Sequence::List || item.words.get(1) == Some(&Word::Constant(1))) =>
            {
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

    /// `join` with no separator, of strings.
    fn joined(&mut self, call: &Expr, items: &Expr) -> Lowered<Typed> {
        let characters = self.collect(self.items_key(call), |this, push| {
            this.each(items, super::iterate::Order::KEPT, &mut |this, piece, _| {
                if piece.ty != Type::text() {
                    return Err(Stop::Unsupported("the pieces are not strings"));
                }
                let codes = Typed::new(Type::list(Type::Int), piece.words);
                this.each_of(codes, super::iterate::Order::KEPT, &mut |this, code, _| push(this, code))
            })
        })?;
        Ok(Typed::new(Type::text(), characters.words))
    }
}
