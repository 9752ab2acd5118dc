//! Positions as their arguments' words. Nothing is built unless the interpreter has to see one.

use std::rc::Rc;

use super::variables::Scope;
use super::{Lowered, Lowering, Stop, Typed, helper};
use crate::check::Game;
use crate::check::tree::Expr;
use crate::diagnostic::{SourceId, Span};
use crate::jit::ir::{Label, Op, Test, Word};
use crate::jit::types::{Term, Type};
use crate::value::{GameId, MOST_WRITTEN_OUT, Value};

/// A longer sum of one game's positions becomes a list.
const MOST_TERMS: usize = 4;

impl Typed {
    /// Each term of a position, with its arguments or its list of them.
    pub(super) fn terms(&self) -> Vec<(Term, Typed)> {
        let Type::Position(terms) = &self.ty else { return Vec::new() };
        let layouts = Type::Tuple(terms.iter().map(Term::layout).collect());
        let parts = Typed { parts: Rc::clone(&self.parts), ..Typed::new(layouts, self.words[1..].iter().copied()) };
        terms.iter().cloned().zip(parts.fields()).collect()
    }

    pub(super) fn position(exists: Word, terms: Vec<(Term, Typed)>) -> Typed {
        let words = [exists].into_iter().chain(terms.iter().flat_map(|(_, part)| part.words.clone()));
        let whole = Typed::new(Type::Position(terms.iter().map(|(term, _)| term.clone()).collect()), words);
        Typed { parts: terms.into_iter().map(|(_, part)| part).collect(), ..whole }
    }
}

impl Lowering<'_> {
    pub(super) fn position(
        &mut self,
        id: GameId,
        arguments: &[Expr],
        span: Span,
        missing: Option<Label>,
    ) -> Lowered<Typed> {
        let game = self.jit.program().game(id);
        let arguments =
            arguments.iter().map(|argument| self.expression_or(argument, missing)).collect::<Lowered<Vec<Typed>>>()?;
        if game.is_classic() && !(span.source == SourceId::CLASSICS && self.scope.moving) {
            self.vouch_for(game, &arguments)?;
        }
        // A missing position as an argument makes this one missing too, which is left to the interpreter.
        for argument in &arguments {
            match argument.ty {
                Type::Position(_) => self.guard(Test::NotEqual, argument.words[0], 0),
                Type::Boxed if self.scope.moving => {
                    let missing = helper!(self, IS_MISSING, argument.words[0]);
                    self.guard(Test::Equal, missing, 0);
                }
                _ => {}
            }
        }
        let exists = match missing.or((!self.scope.moving).then_some(self.function.fail)) {
            Some(otherwise) => {
                self.require_existence(game, arguments.clone(), otherwise).map(|()| Word::Constant(1))?
            }
            None => self.flag(|this, otherwise| this.require_existence(game, arguments.clone(), otherwise))?,
        };
        let arguments = Typed::tuple(arguments);
        match Typed::position(
            exists,
            vec![(Term { game: id, arguments: arguments.ty.clone(), many: false }, arguments)],
        ) {
            position if position.ty.clone().bounded() == Type::Boxed => {
                Err(Stop::Unsupported("a position is too large"))
            }
            position => Ok(position),
        }
    }

    /// Goes on only if the interpreter's check of a built-in game's arguments is sure to pass and change nothing.
    fn vouch_for(&self, game: &Game, arguments: &[Typed]) -> Lowered<()> {
        let sample = |argument: &Typed| match &argument.ty {
            Type::Int => Some(Value::Int(0)),
            _ => argument.value(),
        };
        let samples: Option<Vec<Value>> = arguments.iter().map(sample).collect();
        let sound = samples.is_some_and(|mut samples| {
            arguments[0].ty == Type::Int
                && self.jit.searcher.interpreter.check_classic_arguments(game, &mut samples).is_ok()
        });
        if sound { Ok(()) } else { Err(Stop::Unsupported("a built-in game's arguments need checking")) }
    }

    pub(super) fn require_existence(&mut self, game: &Game, arguments: Vec<Typed>, otherwise: Label) -> Lowered<()> {
        let Some(condition) = &game.condition else { return Ok(()) };
        if self.conditions.contains(&game.signature.id) {
            return Err(Stop::Unsupported("a `where` names its own game"));
        }
        self.conditions.push(game.signature.id);
        let scope = Scope { inlined_through: self.scope.inlined_through, ..Scope::default() };
        let outcome = self.within(scope, arguments, |this| this.require(condition, otherwise));
        self.conditions.pop();
        outcome
    }

    pub(super) fn argument_named(&self, position: &Typed, name: &Rc<str>) -> Option<Typed> {
        let [(Term { game, many: false, .. }, arguments)] = &position.terms()[..] else { return None };
        let index =
            self.jit.program().game(*game).signature.parameters.iter().position(|parameter| parameter == name)?;
        Some(arguments.fields().swap_remove(index))
    }

    /// An integer here must be `0`.
    pub(super) fn as_position(&mut self, value: Typed) -> Typed {
        if value.ty != Type::Int {
            return value;
        }
        self.guard(Test::Equal, value.words[0], 0);
        Typed::position(1.into(), Vec::new())
    }

    pub(super) fn add_positions(&mut self, left: Typed, right: Typed) -> Lowered<Typed> {
        let left = self.as_position(left);
        let right = self.as_position(right);
        let terms = [left.terms(), right.terms()].concat();
        let long = terms.len() > MOST_TERMS || terms.iter().any(|(term, _)| term.many);
        let listed = Type::sum_of(terms.iter().map(|(term, _)| term));
        let sum = Typed::position(self.code.op(Op::And, left.words[0], right.words[0]), terms);
        match sum.ty.clone().bounded() {
            _ if long && listed != Type::Boxed => self.coerce(sum, &listed),
            Type::Boxed => self.coerce(sum, &Type::Boxed),
            _ => Ok(sum),
        }
    }

    /// `times * position`, written out as a list of this type. A larger multiple is the interpreter's to keep as a count.
    pub(super) fn copies(&mut self, position: Typed, times: Word, listed: &Type) -> Lowered<Typed> {
        let position = self.coerce(position, listed)?;
        let (term, parts) = position.terms().swap_remove(0);
        self.guard(Test::AtMost, times, MOST_WRITTEN_OUT as i64);
        let parts = self.repeat(parts, times);
        self.guard(Test::AtMost, parts.words[1], MOST_WRITTEN_OUT as i64);
        let is_zero = self.code.compare(Test::Equal, times, 0);
        Ok(Typed::position(self.code.op(Op::Or, position.words[0], is_zero), vec![(term, parts)]))
    }

    pub(super) fn coerce_position(&mut self, value: Typed, terms: &[Term]) -> Lowered<Typed> {
        let value = self.as_position(value);
        let to = Type::Position(terms.into());
        let [whole @ Term { many: true, .. }] = terms else {
            return if value.ty == to { Ok(value) } else { self.convert(value, &to) };
        };
        let mut all: Option<Typed> = None;
        for (term, part) in value.terms() {
            let part = match term.many {
                _ if term.game != whole.game => return self.give_up(),
                true => self.coerce(part, &whole.layout())?,
                false => self.coerce(part, &whole.arguments).and_then(|arguments| self.list_of(vec![arguments]))?,
            };
            all = Some(match all {
                Some(earlier) => self.concatenate(earlier, part)?,
                None => part,
            });
        }
        let all = all.unwrap_or_else(|| Typed::new(whole.layout(), [Word::Constant(0); 2]));
        Ok(Typed::position(value.words[0], vec![(whole.clone(), all)]))
    }
}
