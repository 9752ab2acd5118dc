//! Has the interpreter do the rare operation, so that the code around it can stay compiled.

use super::arguments::{Operand, Operator};
use super::flatten::flatten;
use super::inflate::inflate;
use super::memory::{Heap, Laid, Words};
use super::{FAILED, Reason};
use crate::builtins::Host;
use crate::check::tree::{Pattern, Stmt, Variable};
use crate::diagnostic::{Diagnostic, Kind};
use crate::interpret::{Frame, no_sink};
use crate::jit::Jit;
use crate::jit::types::Type;
use crate::value::Value;

pub(in crate::jit) struct Callout {
    /// For an expression, a `return` of it.
    pub statement: Stmt,
    pub variables: Vec<Variable>,
    /// A tuple of the variables' types.
    pub types: Type,
    pub slots: usize,
    pub moving: bool,
    pub result: Type,
    /// Whether the statement prints, and so must not be run again to find its error.
    pub commits: bool,
}

impl Operator for Callout {
    fn operand_type(&self) -> &Type {
        &self.types
    }
}

pub(in crate::jit) struct Conversion {
    pub from: Type,
    pub to: Type,
    /// Whether the result must outlast an edit of the value.
    pub keeps: bool,
}

impl Operator for Conversion {
    fn operand_type(&self) -> &Type {
        &self.from
    }
}

pub(super) fn run(jit: &Jit, variables: Operand<Callout>) -> i64 {
    let callout = variables.of;
    let interpreter = &jit.searcher.interpreter;
    let mut frame = Frame::new(callout.slots, &[]);
    frame.moving = callout.moving;
    if bind_all(jit, &callout.variables, variables.copy().laid(), &mut frame).is_none() {
        return FAILED;
    }
    let globals = interpreter.globals;
    // A statement that prints is never run again, so it runs in its turn.
    let lets = if callout.commits { jit.context.withheld_outside.get() } else { globals.withheld() };
    let (outcome, was_refused) = globals
        .with_withheld(lets, || interpreter.block(std::slice::from_ref(&callout.statement), &mut frame, &mut no_sink));
    match outcome {
        _ if was_refused => {
            jit.context.fail(Reason::Stop(Diagnostic::new(Kind::Premature, "a `let` is needed out of turn")))
        }
        Ok(_) => give(jit, frame.returned, &callout.result),
        Err(error) if callout.commits => jit.context.fail(Reason::Stop(error)),
        Err(error) => fail(jit, error),
    }
}

pub(in crate::jit) fn bind_all(jit: &Jit, variables: &[Variable], values: Laid, frame: &mut Frame) -> Option<()> {
    let interpreter = &jit.searcher.interpreter;
    // One variable's words may point into another's old value, so none is replaced until all are read.
    let values = values.fields().map(|value| inflate(value, interpreter));
    let values: smallvec::SmallVec<[Value; 4]> = values.collect::<Option<_>>()?;
    variables
        .iter()
        .zip(values)
        .try_for_each(|(variable, value)| interpreter.bind(&Pattern::Bind(*variable), value, frame).ok())
}

/// The interpreter finds a plain error again, with its whole context. One from a search would cost that search again.
pub(in crate::jit) fn fail(jit: &Jit, error: Diagnostic) -> i64 {
    let cheap = matches!(error.kind, Kind::Error | Kind::Assertion) && error.trail.is_empty();
    if cheap { FAILED } else { jit.context.fail(Reason::Stop(error)) }
}

/// Leaves the value in `scratch` as that type.
pub(in crate::jit) fn give(jit: &Jit, value: Value, ty: &Type) -> i64 {
    let arena = &jit.context.arena;
    let mut words = Words::new();
    let value = if *ty == Type::Boxed { Ok(value) } else { jit.searcher.interpreter.force(value) };
    let flattened = value.ok().and_then(|value| {
        flatten(&value, ty, arena, &mut words)?;
        if ty.holds_addresses() && *ty != Type::Boxed { arena.keep(value).map(drop) } else { Some(()) }
    });
    flattened.map_or(FAILED, |()| jit.context.give(&words))
}

/// Leaves the value in `scratch` as the other type.
pub(super) fn convert(jit: &Jit, value: Operand<Conversion>) -> i64 {
    let Conversion { to, keeps, .. } = value.of;
    let value = value.copy();
    if let Some(lent @ (Value::List(_) | Value::Set(_))) = value.laid().boxed().filter(|_| !keeps) {
        let mut words = Words::new();
        return flatten(lent, to, &jit.context.arena, &mut words).map_or(FAILED, |()| jit.context.give(&words));
    }
    inflate(value.laid(), &jit.searcher.interpreter).map_or(FAILED, |value| give(jit, value, to))
}

/// Leaves the items of any sequence as a list of boxed values.
pub(super) fn boxed_items(jit: &Jit, sequence: &Value) -> i64 {
    match jit.searcher.interpreter.items(sequence) {
        Ok(items) => give(jit, Value::List(items), &Type::list(Type::Boxed)),
        Err(error) => fail(jit, error),
    }
}

/// Leaves the value in `scratch` as a `var` holds it.
pub(super) fn stored(jit: &Jit, value: &Value) -> i64 {
    if !matches!(value, Value::Lazy(_)) {
        return jit.context.give(&[&raw const *value as i64]);
    }
    jit.searcher
        .interpreter
        .stored(value.clone())
        .map_or_else(|error| fail(jit, error), |value| give(jit, value, &Type::Boxed))
}

pub(super) fn is_missing(_: &Jit, value: &Value) -> i64 {
    matches!(value, Value::Position(position) if position.is_missing()).into()
}
