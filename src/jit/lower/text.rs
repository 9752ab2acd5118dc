//! Lowers conversions to and from strings.

use super::iterate::Order;
use super::{Lowered, Lowering, Stop, Typed, helper};
use crate::builtins::Id;
use crate::check::tree::{Expr, ExprKind};
use crate::diagnostic::Span;
use crate::jit::ir::{Bounds, Op, Test};
use crate::jit::runtime::SCRATCH_WORDS;
use crate::jit::types::{Sequence, Type};

/// The code points that are no characters.
const SURROGATES: std::ops::Range<i64> = 0xd800..0xe000;

impl Lowering<'_> {
    /// `None` if it is no such function, or the operands are not of the kinds that it takes.
    pub(super) fn text_function(&mut self, id: Id, operands: &[Typed], span: Span) -> Lowered<Option<Typed>> {
        let is_text = |value: &Typed| matches!(value.ty.present(), Type::Char | Type::Sequence(Sequence::Text, _));
        Ok(Some(match (id, operands) {
            (Id::Str, [value]) if !value.ty.has_boxes() => self.formatted(vec![value.clone()], span)?,
            (Id::Int, [number]) if matches!(number.ty.present(), Type::Int | Type::Bool) => {
                Typed::int(self.present(number.clone())?.words[0])
            }
            (Id::Int, [digit]) if digit.ty == Type::Char => {
                let digit = self.code.op(Op::Subtract, digit.words[0], i64::from(b'0'));
                self.guard(Test::Below, digit, 10);
                Typed::int(digit)
            }
            (Id::Int, [text]) if is_text(text) => {
                let text = self.opened(text.clone())?;
                self.parsed(&text)?
            }
            (Id::Ord, [text]) if is_text(text) => Typed::int(self.coerce(text.clone(), &Type::Char)?.words[0]),
            (Id::Chr, [number]) => {
                let code = self.coerce(number.clone(), &Type::Int)?.words[0];
                self.guard(Test::Below, code, Bounds::CHARACTER.high + 1);
                let offset = self.code.op(Op::Subtract, code, SURROGATES.start);
                self.guard(Test::NotBelow, offset, SURROGATES.end - SURROGATES.start);
                Typed::new(Type::Char, [code])
            }
            (Id::Split, [text, separator]) if is_text(text) && is_text(separator) => {
                let text = self.opened(text.clone())?;
                let separator = self.opened(separator.clone())?;
                helper!(self, SPLIT, text.words[0], text.words[1], separator.words[0], separator.words[1]);
                self.result(&Type::list(Type::text()))
            }
            _ => return Ok(None),
        }))
    }

    /// Up to 18 plain digits cannot overflow, and are read in line.
    fn parsed(&mut self, text: &Typed) -> Lowered<Typed> {
        let other = self.code.cold_label();
        let number = self.code.variable(0);
        self.path(|this| {
            this.code.require(Test::Greater, text.words[1], 0, other);
            this.code.require(Test::AtMost, text.words[1], 18, other);
            this.count(0.into(), text.words[1], |this, index, _| {
                let character = this.item(text, index)?.words[0];
                let digit = this.code.op(Op::Subtract, character, i64::from(b'0'));
                this.code.require(Test::Below, digit, 10, other);
                this.code.update(number, Op::Multiply, 10);
                this.code.update(number, Op::Add, digit);
                Ok(())
            })
        })?;
        self.aside(other, |this| {
            helper!(this, PARSE, text.words[0], text.words[1]);
            let result = this.result(&Type::Int).words[0];
            this.code.set(number, result);
        });
        Ok(Typed::int(self.code.read(number, Bounds::ANY)))
    }

    /// The parts as `print` shows them, one after the other.
    pub(super) fn formatted(&mut self, parts: Vec<Typed>, span: Span) -> Lowered<Typed> {
        if let [text @ Typed { ty: Type::Char | Type::Sequence(Sequence::Text, _), .. }] = &parts[..] {
            return Ok(text.clone());
        }
        let all = Typed::tuple(parts.clone());
        if !all.ty.is_ordered() || all.words.len() > SCRATCH_WORDS {
            return self.operate(span, parts, &Type::text(), ExprKind::Format);
        }
        helper!(self, FORMAT, self.pass(&all));
        Ok(self.result(&Type::text()).fresh())
    }

    pub(super) fn joined(&mut self, items: &Expr, separator: &Expr) -> Lowered<Typed> {
        // The interpreter has the separator before it takes the first item of a generator.
        if !self.is_pure(separator) {
            return Err(Stop::Unsupported("the separator reads input"));
        }
        let list = match items.kind {
            ExprKind::Range(_) => self.collect_each(items, Order::KEPT)?,
            _ => self.list_from(items)?,
        };
        let separator = self.expression(separator)?;
        let separator = self.coerce(separator, &Type::text())?;
        if *list.stored() == Type::Char && separator.words[1].constant() == Some(0) {
            return Ok(Typed::new(Type::text(), list.words));
        }
        if !list.ty.is_ordered() {
            return Err(Stop::Unsupported("only the interpreter prints these items"));
        }
        helper!(self, JOIN, self.pass(&Typed::tuple(vec![list, separator])));
        Ok(self.result(&Type::text()).fresh())
    }
}
