//! Lowers calls of built-in functions.

use super::{Lowered, Lowering, Stop, Typed, helper};
use crate::builtins::Builtin;
use crate::check::tree::{Expr, ExprKind};
use crate::jit::bounds::Bounds;
use crate::jit::ir::{Op, Test, Unary, Word};
use crate::jit::runtime::{self, held, numbers, sequences};
use crate::jit::types::{End, Sequence, Type};

/// What a built-in function gives when the interpreter runs it.
pub(super) fn result_type(name: &str) -> Type {
    match name {
        "len" | "count" | "mex" | "gcd" | "lcm" | "pow_mod" | "int" | "ord" | "sg" | "steps" | "remoteness" => {
            Type::Int
        }
        "any" | "all" | "wins" | "eof" => Type::Bool,
        "str" | "chr" | "join" | "outcome" | "read_word" => Type::text(),
        "read_ints" => Type::list(Type::Int),
        "split" => Type::list(Type::text()),
        "print" => Type::None,
        _ => Type::Boxed,
    }
}

impl Lowering<'_> {
    pub(super) fn builtin(&mut self, call: &Expr, builtin: &'static Builtin, arguments: &[Expr]) -> Lowered<Typed> {
        if let Some(value) = self.number_function(builtin.name, arguments)? {
            return Ok(value);
        }
        match (builtin.name, arguments) {
            _ if builtin.is_view() => Err(Stop::Unsupported("views are not compiled")),
            ("sg" | "wins" | "outcome" | "steps" | "remoteness", [position]) => self.query(builtin.name, position),
            ("len" | "count", [sequence]) => self.length(sequence).map(Typed::int),
            ("sum", [items]) => self.sum(call, items),
            ("product" | "nim_sum", [items]) => self.accumulate(items, builtin.name == "product"),
            ("any" | "all", [items]) => self.quantify(items, builtin.name == "any"),
            ("first", [items]) => self.first(call, items),
            ("min" | "max", _) => self.extreme(call, arguments, if builtin.name == "min" { Op::Min } else { Op::Max }),
            ("list", [items]) => self.list_from(items),
            ("set", [items]) if let Some(board) = self.board_from(items)? => Ok(board),
            ("regions" | "canonical" | "components", _) => self.board_function(call.span, builtin, arguments),
            ("set" | "sorted", [items]) => {
                let list = self.list_from(items)?;
                self.sort(list, if builtin.name == "set" { Sequence::Set } else { Sequence::List })
            }
            ("mex", [items]) => {
                let list = self.list_from(items)?;
                let list = self.coerce(list, &Type::list(Type::Int))?;
                let least = helper!(self.pure, sequences::mex, list.words[0], list.words[1]);
                Ok(Typed::int(self.code.read(least, Bounds::LENGTH)))
            }
            ("reversed", [items]) => self.reversed(items),
            ("enumerate" | "zip" | "combinations" | "subsets", _) if self.has_pure_arguments(arguments) => {
                self.write_out_early(call)
            }
            ("replace" | "remove" | "insert", _) => self.edited(builtin.name, arguments),
            ("join", [items, Expr { kind: ExprKind::Constant(separator), .. }])
                if separator.text().is_ok_and(str::is_empty) =>
            {
                self.joined(call, items)
            }
            _ => {
                let operands = self.expressions(arguments)?;
                match (builtin.name, &operands[..]) {
                    ("int", [own @ Typed { ty: Type::Int | Type::Bool, .. }]) => Ok(Typed::int(own.words[0])),
                    ("ord", [own @ Typed { ty: Type::Sequence(Sequence::Text, _), .. }]) => {
                        self.guard(Test::Equal, own.words[1], 1);
                        Ok(Typed::int(self.code.load(8, own.words[0], 0, Bounds::new(0, char::MAX as i64))))
                    }
                    _ => self.operate(call.span, operands, &result_type(builtin.name), |own| {
                        ExprKind::Builtin(builtin, own)
                    }),
                }
            }
        }
    }

    fn has_pure_arguments(&self, arguments: &[Expr]) -> bool {
        arguments.iter().all(|argument| self.is_pure(argument))
    }

    fn number_function(&mut self, name: &str, arguments: &[Expr]) -> Lowered<Option<Typed>> {
        let natural = |this: &mut Self, word: Word| Typed::int(this.code.read(word, Bounds::new(0, i64::MAX)));
        Ok(Some(match (name, arguments) {
            (
                "abs" | "isqrt" | "popcount" | "bit_length" | "is_prime" | "primes" | "divisors" | "factors",
                [number],
            ) => {
                let number = self.integer(number)?;
                self.of_one_number(name, number)
            }
            ("gcd", [a, b]) => {
                let divisor = helper!(self.checked, numbers::gcd, self.integer(a)?, self.integer(b)?);
                natural(self, divisor)
            }
            ("nim_mul", [a, b]) => {
                let product = helper!(self.checked, numbers::nim_mul, self.integer(a)?, self.integer(b)?);
                natural(self, product)
            }
            ("digits", _) => {
                let (number, base) = self.digit_arguments(arguments)?;
                helper!(self.allocating, numbers::digits, number, base);
                self.numbers_up_to(base)
            }
            ("read_int", _) => {
                helper!(self.checked, runtime::read_int);
                self.left(&Type::Int)
            }
            _ => return Ok(None),
        }))
    }

    fn of_one_number(&mut self, name: &str, number: Word) -> Typed {
        match name {
            "abs" => Typed::int(self.absolute(number)),
            "isqrt" => Typed::int(self.isqrt(number)),
            "bit_length" => Typed::int(self.bit_length(number)),
            "popcount" => {
                self.guard(Test::AtLeast, number, 0);
                Typed::int(self.code.unary(Unary::Ones, number, Bounds::new(0, 63)))
            }
            "is_prime" => {
                let truth = helper!(self.checked, numbers::is_prime, number);
                Typed::bool(self.code.read(truth, Bounds::BOOLEAN))
            }
            "divisors" => self.divisors(number, true),
            "primes" => {
                helper!(self.allocating, numbers::primes, number);
                self.numbers_up_to(number)
            }
            _ => {
                helper!(self.allocating, numbers::factors, number);
                self.numbers_up_to(number)
            }
        }
    }

    fn length(&mut self, sequence: &Expr) -> Lowered<Word> {
        if let Some((address, Type::Sequence(..))) = self.held(sequence)? {
            let length = helper!(self.checked, held::length, address);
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
        let own = self.copy(&sequence);
        let last = self.code.op(Op::Subtract, own.words[1], 1);
        self.count(0.into(), own.words[1], |this, index, _| {
            let (item, place) = (this.item(&sequence, index)?, this.code.op(Op::Subtract, last, index));
            this.put(&own, place, item)
        })?;
        Ok(if *kind == Sequence::Set { Typed { ty: Type::list(Type::clone(stored)), ..own } } else { own })
    }

    fn edited(&mut self, name: &str, arguments: &[Expr]) -> Lowered<Typed> {
        let (sequence, index) = (self.expression(&arguments[0])?, self.integer(&arguments[1])?);
        let Type::Sequence(kind @ (Sequence::List | Sequence::Text), _) = sequence.ty else {
            return Err(Stop::Unsupported("a tuple or a boxed value is edited"));
        };
        let item = match arguments.get(2).map(|item| self.expression(item)).transpose()? {
            Some(item)
                if name == "replace" && (kind == Sequence::List || item.words.get(1) == Some(&Word::Constant(1))) =>
            {
                return self.replaced(sequence, index, item);
            }
            Some(item) if kind == Sequence::List => Some(self.list_of(vec![item])?),
            item => item.map(|item| self.coerce(item, &Type::text())).transpose()?,
        };
        let places = self.code.op(Op::Add, sequence.words[1], i64::from(name == "insert"));
        self.guard(Test::Below, index, places);
        let resumes = self.code.op(Op::Add, index, i64::from(name != "insert"));
        let (before, after) =
            (self.stretch(&sequence, 0.into(), index), self.stretch(&sequence, resumes, sequence.words[1]));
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
