//! Between the interpreter's values and compiled code's words.

use std::rc::Rc;

use dashu_int::IBig;
use smallvec::SmallVec;

use super::memory::{Heap, words, words_mut};
use crate::interpret::Interpreter;
use crate::jit::types::{End, Sequence, Term, Type, split};
use crate::value::{Atom, List, Position, Range, Shape, Value};

pub(in crate::jit) type Words = SmallVec<[i64; 8]>;

/// Appends the value's words as that type; `None` if it is not one. The words may point into the value.
pub(in crate::jit) fn flatten(value: &Value, ty: &Type, heap: &impl Heap, out: &mut Words) -> Option<()> {
    match (ty, value) {
        (Type::Boxed, _) => out.push(heap.keep(value.clone())?),
        (Type::None, Value::None) => {}
        (Type::Int, Value::Int(number)) => out.push(*number),
        (Type::Bool, Value::Bool(truth)) => out.push(i64::from(*truth)),
        (Type::Sequence(Sequence::Text, _), Value::Text(text)) => {
            let address = heap.allocate(text.len())?;
            words_mut(address, text.len())
                .iter_mut()
                .zip(text.as_str().chars())
                .for_each(|(word, one)| *word = one as i64);
            out.extend([address, text.len() as i64]);
        }
        (Type::Sequence(Sequence::List, item), Value::List(items))
        | (Type::Sequence(Sequence::Set, item), Value::Set(items)) => match (items.integers(), &**item) {
            (Some(bare), Type::Int) => out.extend([bare.as_ptr() as i64, bare.len() as i64]),
            _ if let Some(values) = items.values() => {
                lay_out(values.iter(), item.width(), heap, out, |own, out| flatten(own, item, heap, out))?
            }
            _ => lay_out(items.iter(), item.width(), heap, out, |own, out| flatten(&own, item, heap, out))?,
        },
        (Type::Board, Value::Set(cells)) => out.extend(super::board::pack(cells)?),
        (Type::Tuple(fields), Value::Tuple(items)) => flatten_fields(items.iter(), fields, heap, out)?,
        (Type::Range(end), Value::Range(range)) if *end == End::of(range.end.is_some(), range.inclusive) => {
            for number in [&range.start, range.end.as_ref().unwrap_or(&IBig::ZERO), &range.step] {
                out.push(number.try_into().ok()?);
            }
        }
        (Type::Position(terms), _) => flatten_position(&value.position().ok()?, terms, heap, out)?,
        _ => return None,
    }
    Some(())
}

pub(in crate::jit) fn flatten_fields(
    items: impl ExactSizeIterator<Item = Value>,
    fields: &[Type],
    heap: &impl Heap,
    out: &mut Words,
) -> Option<()> {
    (items.len() == fields.len()).then_some(())?;
    items.zip(fields).try_for_each(|(item, field)| flatten(&item, field, heap, out))
}

fn flatten_position(position: &Position, terms: &[Term], heap: &impl Heap, out: &mut Words) -> Option<()> {
    let arguments = |part: &Position, term: &Term, out: &mut Words| {
        let atom = part.atom().filter(|atom| atom.game.id == term.game)?;
        flatten_fields(atom.arguments.iter().cloned(), term.arguments.fields(), heap, out)
    };
    out.push(1);
    match terms {
        [term @ Term { many: true, .. }] => {
            lay_out(position.parts().iter(), term.arguments.width(), heap, out, |part, out| arguments(part, term, out))
        }
        _ if terms.len() != position.parts().len() || terms.iter().any(|term| term.many) => None,
        _ => position.parts().iter().zip(terms).try_for_each(|(part, term)| arguments(part, term, out)),
    }
}

/// Appends the two words of a sequence with these items.
pub(in crate::jit) fn lay_out<T>(
    items: impl ExactSizeIterator<Item = T>,
    width: usize,
    heap: &impl Heap,
    out: &mut Words,
    mut flatten_item: impl FnMut(T, &mut Words) -> Option<()>,
) -> Option<()> {
    let count = items.len();
    let (address, mut own) = (heap.allocate(count.checked_mul(width)?)?, Words::new());
    for (index, item) in items.enumerate() {
        own.clear();
        flatten_item(item, &mut own)?;
        words_mut(address + (8 * index * width) as i64, width)
            .iter_mut()
            .zip(&own)
            .for_each(|(slot, word)| *slot = *word);
    }
    out.extend([address, count as i64]);
    Some(())
}

/// The words of each item of a sequence.
pub(in crate::jit) fn items<'a>(sequence: &[i64], item: &Type) -> impl ExactSizeIterator<Item = &'a [i64]> + use<'a> {
    let (address, width) = (sequence[0], item.width());
    (0..sequence[1] as usize).map(move |index| words(address + (8 * index * width) as i64, width))
}

/// The value that the words stand for. It is `None` only if a lazy list inside it fails.
pub(in crate::jit) fn inflate(own: &[i64], ty: &Type, interpreter: &Interpreter) -> Option<Value> {
    Some(match ty {
        Type::Never | Type::None => Value::None,
        Type::Int => Value::Int(own[0]),
        Type::Bool => Value::Bool(own[0] != 0),
        Type::Board => super::board::unpack(own[0], own[1]),
        Type::Boxed => super::memory::value(own[0]).clone(),
        Type::Sequence(Sequence::Text, _) => words(own[0], own[1] as usize)
            .iter()
            .map(|code| char::from_u32(*code as u32))
            .collect::<Option<String>>()?
            .into(),
        Type::Sequence(kind, item) => {
            let list = match **item {
                Type::Int => List::from(words(own[0], own[1] as usize).to_vec()),
                _ => items(own, item).map(|words| inflate_item(words, item, interpreter)).collect::<Option<List>>()?,
            };
            if *kind == Sequence::Set { Value::Set(Rc::new(list)) } else { list.into() }
        }
        Type::Tuple(fields) => Value::Tuple(Rc::new(inflate_fields(own, fields, interpreter)?)),
        Type::Range(end) => {
            let last = (*end != End::Open).then(|| own[1].into());
            Value::Range(Rc::new(Range {
                start: own[0].into(),
                end: last,
                inclusive: *end != End::Excluded,
                step: own[2].into(),
            }))
        }
        Type::Position(terms) => inflate_position(own, terms, interpreter)?.into(),
    })
}

/// A lazy list may not lie inside another value.
pub(in crate::jit) fn inflate_item(own: &[i64], ty: &Type, interpreter: &Interpreter) -> Option<Value> {
    interpreter.force(inflate(own, ty, interpreter)?).ok()
}

pub(in crate::jit) fn inflate_fields<C: FromIterator<Value>>(
    own: &[i64],
    fields: &[Type],
    interpreter: &Interpreter,
) -> Option<C> {
    split(fields, own).map(|(field, words)| inflate_item(words, field, interpreter)).collect()
}

fn inflate_position(own: &[i64], terms: &[Term], interpreter: &Interpreter) -> Option<Position> {
    // Which part is the missing one is not recorded, so only the interpreter can name it.
    (own[0] != 0).then_some(())?;
    let layouts: Vec<Type> = terms.iter().map(Term::layout).collect();
    let mut parts = Vec::new();
    for (term, (_, own)) in terms.iter().zip(split(&layouts, &own[1..])) {
        let mut add = |own: &[i64]| {
            let (game, arguments) = (
                &interpreter.program.game(term.game).signature,
                inflate_fields(own, term.arguments.fields(), interpreter)?,
            );
            parts.push(Position::new(Shape::Atom(Atom { game: Rc::clone(game), arguments })));
            Some(())
        };
        if term.many { items(own, &term.arguments).try_for_each(add)? } else { add(own)? }
    }
    Position::sum(parts).ok()
}
