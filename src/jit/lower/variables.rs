//! Variables in registers, and the values of paths that meet.

use std::rc::Rc;

use hashbrown::HashMap;

use super::{Key, Lowered, Lowering, Stop, Typed};
use crate::check::tree::{Pattern, Variable};
use crate::jit::ir::{Bounds, Label, Register, Test, Word};
use crate::jit::types::{Sequence, Term, Type};
use crate::value::Value;

/// One frame's worth of the interpreter's state.
#[derive(Default)]
pub(super) struct Scope {
    pub bindings: HashMap<Variable, Binding>,
    /// The present values of integer variables, so that what a test shows of one carries on to its next use.
    pub known: HashMap<Variable, Word>,
    pub sums: HashMap<Variable, super::running_sum::RunningSum>,
    pub moving: bool,
    /// The `var`s that are bound as values, and bound again at each edit.
    pub replaced: hashbrown::HashSet<Variable>,
    pub inlined_through: u64,
    /// Where `return` goes.
    pub returns: Option<Meeting>,
    /// What a bare `return` gives, if not `none`.
    pub by_default: Option<Typed>,
    /// Where to go if the returned position does not exist.
    pub missing: Option<Label>,
    pub sharing: super::place::Sharing,
}

#[derive(Clone)]
pub(super) enum Binding {
    Value(Typed),
    Mutable(Rc<Mutable>),
    /// The value stays in the interpreter's variable at this address, and is expected to have this type.
    ByReference(Word, Key, Type),
}

pub(super) struct Mutable {
    pub key: Key,
    pub ty: Type,
    pub registers: Vec<Register>,
    bounds: Bounds,
    /// How many items its list has room for while nothing else refers to them, so that they may be edited in place. Else 0.
    pub room: Register,
    /// Whether the interpreter has passed it in, and could keep it in its own way instead.
    pub is_input: bool,
    /// How many loops are around its declaration.
    depth: usize,
}

/// A label that several paths reach, each with a value.
pub(super) struct Meeting {
    key: Key,
    pub label: Label,
    ty: Option<Type>,
    registers: Vec<(Register, Bounds)>,
    /// The value, as long as only one path has come.
    only: Option<Typed>,
    items: Bounds,
}

/// What each word of the type can hold, if its integers lie within `integers`.
pub(super) fn word_bounds(ty: &Type, integers: Bounds) -> Vec<Bounds> {
    match ty {
        Type::Int => vec![integers],
        Type::Bool => vec![Bounds::BOOLEAN],
        Type::Char => vec![Bounds::CHARACTER],
        Type::Sequence(..) => vec![Bounds::ANY, Bounds::LENGTH],
        Type::Mask => vec![Bounds::new(0, i64::MAX)],
        Type::Tuple(fields) | Type::Record(_, fields) => {
            fields.iter().flat_map(|field| word_bounds(field, integers)).collect()
        }
        Type::Optional(fields) => {
            fields.iter().flat_map(|field| word_bounds(field, integers.join(Bounds::new(0, 0)))).collect()
        }
        Type::Position(terms) => {
            let terms = terms.iter().map(Term::layout).flat_map(|layout| word_bounds(&layout, integers));
            [Bounds::BOOLEAN].into_iter().chain(terms).collect()
        }
        _ => vec![Bounds::ANY; ty.width()],
    }
}

/// Bounds widen in a few large steps, so that a counter settles in a few tries.
fn widened(bounds: Bounds) -> Bounds {
    let low = [0, -1 << 31, -1 << 47].into_iter().find(|low| *low <= bounds.low);
    let high = [1 << 31, 1 << 47].into_iter().find(|high| *high >= bounds.high);
    Bounds::new(low.unwrap_or(i64::MIN), high.unwrap_or(i64::MAX))
}

impl Lowering<'_> {
    /// The variable's value, for a use that keeps no reference to its items.
    pub(super) fn borrow(&mut self, variable: Variable) -> Lowered<Typed> {
        match (self.scope.bindings.get(&variable).cloned(), variable) {
            (Some(Binding::Value(value)), _) => Ok(value),
            (Some(Binding::Mutable(mutable)), _) if mutable.ty == Type::Int => {
                let known = self.scope.known.get(&variable).copied();
                let word = known.unwrap_or_else(|| self.code.read(mutable.registers[0], mutable.bounds));
                self.scope.known.insert(variable, word);
                Ok(Typed::int(word))
            }
            (Some(Binding::Mutable(mutable)), _) => {
                let words = mutable.registers.iter().zip(word_bounds(&mutable.ty, Bounds::ANY));
                Ok(Typed::new(mutable.ty.clone(), words.map(|(register, bounds)| self.code.read(*register, bounds))))
            }
            (Some(Binding::ByReference(address, _, ty)), _) => {
                self.stop_writing(variable);
                let keeps = self.shares();
                self.convert_keeping(Typed::new(Type::Boxed, [address]), &ty, keeps)
            }
            (None, Variable::Global(id)) => match self.jit.searcher.interpreter.globals.get(id) {
                Some(value) => Ok(self.constant(value)),
                None => {
                    self.awaited.push(id);
                    self.give_up()
                }
            },
            (None, Variable::Local(_)) => Err(Stop::Unsupported("it reads a variable from outside")),
        }
    }

    /// Whether the variable is a `var` that may hold a list.
    pub(super) fn holds_addresses(&self, variable: Variable) -> bool {
        match self.scope.bindings.get(&variable) {
            Some(Binding::Mutable(mutable)) => mutable.ty.holds_addresses(),
            binding => matches!(binding, Some(Binding::ByReference(..))),
        }
    }
    /// The variable's value, if it is known now and never changes.
    pub(super) fn known_value(&self, variable: Variable) -> Option<Value> {
        match (self.scope.bindings.get(&variable), variable) {
            (Some(Binding::Value(value)), _) => value.value(),
            (None, Variable::Global(id)) => {
                self.jit.searcher.interpreter.globals.get(id).filter(|value| !matches!(value, Value::Lazy(_)))
            }
            _ => None,
        }
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, value: Typed, mutable: bool) -> Lowered<()> {
        match pattern {
            Pattern::Discard => {}
            Pattern::Bind(variable) if mutable => self.declare(*variable, self.key(pattern), value)?,
            Pattern::Bind(variable) => drop(self.scope.bindings.insert(*variable, Binding::Value(value))),
            Pattern::Tuple(parts, _) => {
                let value = self.present(value)?;
                let fields = match &value.ty {
                    Type::Tuple(fields) if fields.len() == parts.len() => value.fields(),
                    Type::Sequence(Sequence::List, _) => {
                        self.guard(Test::Equal, value.words[1], parts.len() as i64);
                        (0..parts.len() as i64).map(|index| self.item(&value, index.into())).collect::<Lowered<_>>()?
                    }
                    Type::Boxed => self.convert(value, &Type::Tuple(vec![Type::Boxed; parts.len()].into()))?.fields(),
                    _ => return self.give_up(),
                };
                parts.iter().zip(fields).try_for_each(|(part, field)| self.bind(part, field, mutable))?;
            }
        }
        Ok(())
    }

    pub(super) fn declare(&mut self, variable: Variable, key: Key, value: Typed) -> Lowered<()> {
        let ty = self.assume(key, &value.ty);
        let value = self.coerce(value, &ty)?;
        let first = if ty == Type::Int { widened(self.code.bounds(value.words[0])) } else { Bounds::ANY };
        let bounds = self.assumptions.bounds.get(&key).map_or(first, |assumed| assumed.join(first));
        let registers = value.words.iter().map(|word| self.code.variable(*word)).collect();
        let depth = self.function.escapes.len();
        let is_input = self.is_script && depth == 0 && self.scope.inlined_through == 0;
        let mutable = Mutable { key, ty, registers, bounds, room: self.code.variable(0), is_input, depth };
        self.scope.known.remove(&variable);
        self.scope.bindings.insert(variable, Binding::Mutable(Rc::new(mutable)));
        Ok(())
    }

    pub(super) fn assign(&mut self, variable: Variable, mutable: &Rc<Mutable>, value: Typed) -> Lowered<()> {
        let value = self.fit(mutable.key, &mutable.ty, value)?;
        if mutable.ty == Type::Int {
            let bounds = self.code.bounds(value.words[0]);
            if !bounds.within(mutable.bounds.low, mutable.bounds.high) {
                self.assumptions.bounds.insert(mutable.key, widened(bounds.join(mutable.bounds)));
                return Err(Stop::Retry);
            }
            self.scope.known.insert(variable, value.words[0]);
        }
        self.outlive(mutable);
        mutable.registers.iter().zip(&value.words).for_each(|(register, word)| self.code.set(*register, *word));
        self.code.set(mutable.room, 0);
        Ok(())
    }

    /// How many values an integer variable can have had, if it has only risen to its present one.
    pub(super) fn room_of(&self, variable: Variable) -> Option<u64> {
        let Some(Binding::Mutable(mutable)) = self.scope.bindings.get(&variable) else { return None };
        Some(self.code.bounds(*self.scope.known.get(&variable)?).high.abs_diff(mutable.bounds.low))
    }

    /// Notes that the variable may keep what is allocated here, past the rounds of the loops inside its scope.
    pub(super) fn outlive(&mut self, mutable: &Rc<Mutable>) {
        for escapes in &mut self.function.escapes[mutable.depth..] {
            if mutable.ty.holds_addresses() && !escapes.variables.iter().any(|noted| Rc::ptr_eq(noted, mutable)) {
                escapes.variables.push(Rc::clone(mutable));
            }
        }
    }

    /// Notes that what is allocated here must stay where it is, in all but the outermost `depth` loops.
    pub(super) fn pin(&mut self, depth: usize) {
        self.function.escapes[depth..].iter_mut().for_each(|escapes| escapes.is_pinned = true);
    }

    pub(super) fn meeting(&mut self, key: Key) -> Meeting {
        Meeting { key, label: self.code.label(), ty: None, registers: Vec::new(), only: None, items: Bounds::ANY }
    }

    pub(super) fn arrive(&mut self, meeting: &mut Meeting, value: Typed) -> Lowered<()> {
        if self.code.dead {
            return Ok(());
        }
        let first = meeting.ty.is_none();
        let ty = meeting.ty.get_or_insert_with(|| self.assume(meeting.key, &value.ty)).clone();
        let value = self.fit(meeting.key, &ty, value)?;
        for (index, word) in value.words.iter().enumerate() {
            let bounds = self.code.bounds(*word);
            match meeting.registers.get_mut(index) {
                Some((register, all)) => {
                    self.code.set(*register, *word);
                    *all = all.join(bounds);
                }
                None => meeting.registers.push((self.code.variable(*word), bounds)),
            }
        }
        meeting.items = if first { value.items } else { meeting.items.join(value.items) };
        meeting.only = first.then_some(value);
        self.code.jump(meeting.label);
        Ok(())
    }

    pub(super) fn meet(&mut self, meeting: Meeting) -> Lowered<Typed> {
        self.code.place(meeting.label);
        let Some(ty) = meeting.ty.filter(|_| !self.code.dead) else { return self.give_up() };
        let words: Vec<Word> =
            meeting.registers.into_iter().map(|(register, bounds)| self.code.read(register, bounds)).collect();
        // What the only path computed is still in its registers, with whatever was known of its parts.
        let known = meeting.only.unwrap_or_else(|| Typed { items: meeting.items, ..Typed::new(ty, []) });
        Ok(Typed { words: words.into(), ..known })
    }
}
