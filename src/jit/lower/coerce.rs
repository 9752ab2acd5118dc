//! Changes of type, and the way out to the interpreter for whatever has no lowering.

use super::{Lowered, Lowering, Stop, Typed, helper};
use crate::check::Node;
use crate::check::tree::{Expr, ExprKind, Stmt, Variable};
use crate::diagnostic::Span;
use crate::jit::ir::Word;
use crate::jit::runtime::SCRATCH_WORDS;
use crate::jit::runtime::callout::{Callout, Conversion};
use crate::jit::types::{Sequence, Type};

impl Lowering<'_> {
    /// The value as that type. Code fails where it is not one.
    pub(super) fn coerce(&mut self, value: Typed, to: &Type) -> Lowered<Typed> {
        match (&value.ty, to) {
            (from, _) if from == to => Ok(value),
            (_, Type::Boxed) if let Some(known) = value.value() => {
                Ok(Typed { constant: Some(known.clone()), ..Typed::new(Type::Boxed, [self.keep(known)]) })
            }
            (Type::Sequence(kind, item), Type::Sequence(same, _)) if kind == same && **item == Type::Never => {
                Ok(Typed { ty: to.clone(), ..value })
            }
            (_, Type::Board) if let Some(bits) = value.bits() => Ok(Typed::new(Type::Board, bits)),
            (Type::Board, Type::Sequence(Sequence::Set, _)) => {
                self.written_out(value).and_then(|cells| self.coerce(cells, to))
            }
            (Type::Tuple(from), Type::Tuple(fields)) if from.len() == fields.len() => {
                let fields = value.fields().into_iter().zip(fields.iter()).map(|(field, to)| self.coerce(field, to));
                Ok(Typed::tuple(fields.collect::<Lowered<_>>()?))
            }
            (Type::Int | Type::Position(_), Type::Position(terms)) => self.coerce_position(value, terms),
            (Type::Boxed | Type::Sequence(..), _) | (_, Type::Boxed) => self.convert(value, to),
            _ => self.give_up(),
        }
    }

    /// By way of the interpreter's form of the value.
    pub(super) fn convert(&mut self, value: Typed, to: &Type) -> Lowered<Typed> {
        if value.words.len().max(to.width()) > SCRATCH_WORDS {
            return Err(Stop::Unsupported("a tuple is too long"));
        }
        self.code.store_words(self.scratch(), &value.words);
        self.allocations += usize::from(to.holds_addresses());
        helper!(self, CONVERT, self.keep(Conversion { from: value.ty, to: to.clone() }));
        Ok(self.result(to))
    }

    pub(super) fn integer(&mut self, expr: &Expr) -> Lowered<Word> {
        let value = self.expression(expr)?;
        Ok(self.coerce(value, &Type::Int)?.words[0])
    }

    /// Has the interpreter evaluate the whole expression.
    pub(super) fn interpret(&mut self, expr: &Expr) -> Lowered<Typed> {
        let result = match &expr.bare().kind {
            ExprKind::Compare(..) | ExprKind::And(..) | ExprKind::Or(..) => Type::Bool,
            ExprKind::Builtin(builtin, _) => super::builtin::result_type(builtin),
            _ => Type::Boxed,
        };
        self.interpret_statement(Stmt::Return(Some(expr.clone())), expr.span, &result, false)
    }

    pub(super) fn interpret_statement(
        &mut self,
        statement: Stmt,
        span: Span,
        result: &Type,
        commits: bool,
    ) -> Lowered<Typed> {
        let mut variables = Node::Stmt(&statement).free_variables();
        // The interpreter has the other globals, and their present values, itself.
        variables.retain(|variable| matches!(variable, Variable::Local(_)) || self.is_in_registers(*variable));
        let values = variables.iter().map(|variable| self.operand(*variable)).collect::<Lowered<_>>()?;
        self.call_out(statement, span, (variables, values), result, commits)
    }

    /// Has the interpreter do one operation. `build` makes it from stand-ins for the operands.
    pub(super) fn operate(
        &mut self,
        span: Span,
        operands: Vec<Typed>,
        result: &Type,
        build: impl FnOnce(Vec<Expr>) -> ExprKind,
    ) -> Lowered<Typed> {
        self.perform(span, operands, result, false, |stand_ins| {
            Stmt::Return(Some(Expr { kind: build(stand_ins), span }))
        })
    }

    pub(super) fn perform(
        &mut self,
        span: Span,
        operands: Vec<Typed>,
        result: &Type,
        commits: bool,
        build: impl FnOnce(Vec<Expr>) -> Stmt,
    ) -> Lowered<Typed> {
        let variables: Vec<Variable> = (0..operands.len()).map(Variable::Local).collect();
        let statement =
            build(variables.iter().map(|variable| Expr { kind: ExprKind::Variable(*variable), span }).collect());
        self.call_out(statement, span, (variables, operands), result, commits)
    }

    fn call_out(
        &mut self,
        statement: Stmt,
        span: Span,
        (variables, values): (Vec<Variable>, Vec<Typed>),
        result: &Type,
        commits: bool,
    ) -> Lowered<Typed> {
        let values = values.into_iter().map(|value| self.ready_to_inflate(value)).collect::<Lowered<Vec<Typed>>>()?;
        let address = self.spill(values.iter().flat_map(|value| value.words.clone()).collect())?;
        let types = Type::Tuple(values.into_iter().map(|value| value.ty).collect());
        let slots = Node::Stmt(&statement).slots();
        let callout =
            Callout { statement, variables, types, slots, moving: self.scope.moving, result: result.clone(), commits };
        if !self.code.dead {
            self.callout.get_or_insert(span);
        }
        self.allocations += usize::from(result.holds_addresses());
        helper!(self, CALL_OUT, self.keep(callout), address);
        Ok(self.result(result))
    }

    /// A constant goes as the value that it already is, however large.
    pub(super) fn ready_to_inflate(&mut self, value: Typed) -> Lowered<Typed> {
        let large = value.constant.is_some()
            && matches!(value.ty, Type::Sequence(Sequence::List | Sequence::Set | Sequence::Text, _));
        if large { self.coerce(value, &Type::Boxed) } else { Ok(value) }
    }

    /// Writes the words just above the buffer, for a helper to read at once.
    pub(super) fn spill(&mut self, words: Vec<Word>) -> Lowered<Word> {
        if words.len() > super::sequence::BUFFER_SLACK_WORDS {
            return Err(Stop::Unsupported("too many values are live at once"));
        }
        let address = self.load_cell(&self.jit.context.buffer.top);
        self.code.store_words(address, &words);
        Ok(address)
    }
}
