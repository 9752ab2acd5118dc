//! Passes the interpreter's variables to compiled code. One that has never been seen to change is built in.

use std::cell::Cell;
use std::rc::Rc;

use super::Compiled;
use crate::check::Node;
use crate::check::tree::Variable;
use crate::interpret::Frame;
use crate::jit::Jit;
use crate::jit::lower::Input;
use crate::jit::runtime::flatten::flatten;
use crate::jit::runtime::memory::{Heap, Words};
use crate::jit::types::Type;
use crate::value::Value;

/// A larger container is not copied at each entry, but read where it lies.
const MOST_ITEMS_COPIED: usize = 64;

pub(super) struct Watched {
    variable: Variable,
    assigned: bool,
    /// The identity of the variable's first value, until the variable is seen with another.
    steady: Cell<Option<(u8, i64)>>,
}

/// Equal for two values only if they are the same one, as long as the first is alive.
fn identity(value: &Value) -> Option<(u8, i64)> {
    Some(match value {
        Value::Int(number) => (0, *number),
        Value::Bool(truth) => (1, i64::from(*truth)),
        Value::Text(text) => (2, Rc::as_ptr(text) as i64),
        Value::List(items) => (3, Rc::as_ptr(items) as i64),
        Value::Set(items) => (4, Rc::as_ptr(items) as i64),
        Value::Tuple(items) => (5, Rc::as_ptr(items) as i64),
        _ => return None,
    })
}

/// Takes the cost of copying the value out of `room`; `None` if it does not fit.
fn room_after(room: usize, value: &Value) -> Option<usize> {
    match value {
        Value::Text(text) => room.checked_sub(text.len() / 4),
        Value::List(items) | Value::Set(items) | Value::Tuple(items) => {
            items.values().into_iter().flatten().try_fold(room, |room, item| room_after(room.checked_sub(1)?, item))
        }
        _ => Some(room),
    }
}

/// A type for the value that also holds the earlier ones, unless only boxing would.
pub(super) fn wider(earlier: Option<&Type>, value: &Value) -> Type {
    let ty = Type::of(value);
    earlier.map(|earlier| earlier.join(&ty)).filter(|joined| *joined != Type::Boxed || ty.width() < 2).unwrap_or(ty)
}

impl Jit<'_> {
    fn value_of(&self, variable: Variable, frame: &Frame) -> Option<Value> {
        match variable {
            Variable::Local(slot) => frame.slots.get(slot).cloned(),
            Variable::Global(id) => self.searcher.interpreter.globals.get(id),
        }
    }

    pub(super) fn watch(&self, code: Node, frame: &Frame) -> Vec<Watched> {
        let varies =
            |variable: &Variable| !matches!(variable, Variable::Global(id) if !self.program().global(*id).mutable);
        let watched = |variable: Variable| {
            let steady = Cell::new(self.value_of(variable, frame).as_ref().and_then(identity));
            Watched { variable, assigned: code.assigns(variable), steady }
        };
        code.free_variables().into_iter().filter(varies).map(watched).collect()
    }

    pub(super) fn choose_inputs(
        &self,
        watched: &[Watched],
        earlier: Option<&Compiled>,
        frame: &Frame,
    ) -> Option<Vec<(Variable, Input)>> {
        let choose = |(index, Watched { variable, assigned, steady }): (usize, &Watched)| {
            let value = self.value_of(*variable, frame)?;
            steady.set(steady.get().filter(|first| !assigned && Some(*first) == identity(&value)));
            let earlier = earlier.and_then(|compiled| match &compiled.inputs[index].1 {
                Input::Constant(value) => Some(Type::of(value)),
                Input::Words(ty) => Some(ty.clone()),
                Input::ByReference(_) => None,
            });
            let ty = wider(earlier.as_ref(), &value);
            let input = match steady.get() {
                Some(_) => Input::Constant(value),
                None if (*assigned && !ty.is_flat()) || room_after(MOST_ITEMS_COPIED, &value).is_none() => {
                    Input::ByReference(ty)
                }
                None => Input::Words(ty),
            };
            Some((*variable, input))
        };
        watched.iter().enumerate().map(choose).collect()
    }

    /// `None` if the code was not built for these values.
    pub(super) fn arguments(&self, compiled: &Compiled, sequence: Option<&Value>, frame: &mut Frame) -> Option<Words> {
        let arena = &self.context.arena;
        let mut words = Words::new();
        let pass = |value: Value, ty: &Type, words: &mut Words| {
            flatten(&value, ty, arena, words)?;
            if ty.holds_addresses() { arena.keep(value).map(drop) } else { Some(()) }
        };
        if compiled.moving != frame.moving {
            return None;
        }
        for (variable, input) in &compiled.inputs {
            let value = self.value_of(*variable, frame)?;
            match (input, variable) {
                (Input::Constant(built_in), _) if identity(built_in) == identity(&value) => {}
                (Input::Constant(_), _) => return None,
                (Input::Words(ty), _) => pass(value, ty, &mut words)?,
                (Input::ByReference(_), Variable::Local(slot)) => words.push(&raw mut frame.slots[*slot] as i64),
                (Input::ByReference(_), Variable::Global(id)) => {
                    words.push(self.searcher.interpreter.globals.cell(*id).as_ptr() as i64)
                }
            }
        }
        if let Some((sequence, ty)) = sequence.zip(compiled.sequence.as_ref()) {
            pass(sequence.clone(), ty, &mut words)?;
        }
        Some(words)
    }
}
