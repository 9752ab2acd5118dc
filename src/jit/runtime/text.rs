//! Conversions to and from strings, which lie in the arena as code points.

use std::fmt::Write;

use super::FAILED;
use super::arguments::Operand;
use super::callout::give;
use super::inflate::inflate_item;
use super::memory::{Heap, Laid};
use crate::builtins::Id;
use crate::jit::Jit;
use crate::jit::types::{Sequence, Type};
use crate::value::Value;

/// For a part of no more characters than this, preparing a linear search costs more than it can save.
const SHORT_PART: usize = 16;

/// Builds a string at the top of the arena, where nothing else may be allocated meanwhile.
struct Writer<'a> {
    jit: &'a Jit<'a>,
    start: i64,
}

impl Writer<'_> {
    #[inline]
    fn codes(&mut self, codes: &[i64]) -> Option<()> {
        let block = self.jit.context.arena.allocate(codes.len())?;
        block.0.iter_mut().zip(codes).for_each(|(slot, code)| *slot = *code);
        Some(())
    }

    /// The value as `print` shows it. It holds no box, so the interpreter does not run.
    fn bare(&mut self, value: Laid) -> Option<()> {
        match value.ty() {
            Type::Sequence(Sequence::Text, _) => self.codes(value.item_words()),
            Type::Char => self.codes(value.words()),
            Type::Int => self.number(value.words()[0]),
            _ => {
                let mut text = String::new();
                let interpreter = &self.jit.searcher.interpreter;
                inflate_item(value, interpreter)?.write_bare_to(&mut text, interpreter.budget).ok()?;
                self.write_str(&text).ok()
            }
        }
    }

    fn number(&mut self, number: i64) -> Option<()> {
        let mut rest = number.unsigned_abs();
        let length = rest.checked_ilog10().unwrap_or(0) as usize + 1 + usize::from(number < 0);
        let block = self.jit.context.arena.allocate(length)?;
        for slot in block.0.iter_mut().rev() {
            *slot = i64::from(b'0') + (rest % 10) as i64;
            rest /= 10;
        }
        if number < 0 {
            block.0[0] = b'-'.into();
        }
        Some(())
    }
}

impl Write for Writer<'_> {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        text.chars().try_for_each(|character| self.codes(&[character as i64])).ok_or(std::fmt::Error)
    }
}

/// Leaves the string that `write` makes.
#[inline]
fn written(jit: &Jit, write: impl FnOnce(&mut Writer) -> Option<()>) -> i64 {
    let top = &jit.context.arena.top;
    let mut writer = Writer { jit, start: top.get() };
    write(&mut writer).map_or(FAILED, |()| jit.context.give(&[writer.start, (top.get() - writer.start) / 8]))
}

/// Leaves a tuple's fields, one after the other.
pub(super) fn format(jit: &Jit, parts: Operand<Type>) -> i64 {
    parts.lend(false, |parts| written(jit, |writer| parts.fields().try_for_each(|part| writer.bare(part))))
}

/// The operand is a list and a separator.
pub(super) fn join(jit: &Jit, operand: Operand<Type>) -> i64 {
    let operand = operand.copy();
    let [items, separator] = operand.laid().pair();
    written(jit, |writer| {
        items.items().enumerate().try_for_each(|(index, item)| {
            writer.codes(if index == 0 { &[] } else { separator.item_words() })?;
            writer.bare(item)
        })
    })
}

/// Leaves the list of the pieces, which share the string's words.
pub(super) fn split(jit: &Jit, text: &[i64], separator: &[i64]) -> i64 {
    let arena = &jit.context.arena;
    let start = arena.top.get();
    let add = |piece: &[i64]| {
        arena.allocate(2).map(|block| block.0.copy_from_slice(&[piece.as_ptr() as i64, piece.len() as i64]))
    };
    let add_all = || {
        if separator.is_empty() {
            return text.chunks(1).try_for_each(add);
        }
        let mut rest = text;
        while let Some(at) = find(rest, separator) {
            add(&rest[..at])?;
            rest = &rest[at + separator.len()..];
        }
        add(rest)
    };
    add_all().map_or(FAILED, |()| jit.context.give(&[start, (arena.top.get() - start) / 16]))
}

/// Leaves the integer that the string spells.
pub(super) fn parse(jit: &Jit, text: &[i64]) -> i64 {
    let text: String = text.iter().filter_map(|code| char::from_u32(*code as u32)).collect();
    let number = (Id::Int.builtin().body)(&jit.searcher.interpreter, &[text.into()]);
    number.map_or(FAILED, |number| give(jit, number, &Type::Int))
}

/// A built-in function that reads input, and whose one argument, if it has any, is a count.
pub(in crate::jit) struct Reading {
    pub builtin: &'static crate::builtins::Builtin,
    pub result: Type,
}

pub(super) fn read(jit: &Jit, reading: &Reading, count: i64) -> i64 {
    let value = (reading.builtin.body)(&jit.searcher.interpreter, &[Value::Int(count)]);
    value.map_or(FAILED, |value| give(jit, value, &reading.result))
}

/// Where the part first comes in the text.
pub(super) fn find(text: &[i64], part: &[i64]) -> Option<usize> {
    match part {
        [] => return Some(0),
        [only] => return text.iter().position(|code| code == only),
        [first, rest @ ..] if rest.len() < SHORT_PART => {
            return text.windows(part.len()).position(|here| here[0] == *first && here[1..] == *rest);
        }
        _ => {}
    }
    let finder = memchr::memmem::Finder::new(bytemuck::cast_slice::<i64, u8>(part));
    let mut start = 0;
    loop {
        let offset = finder.find(bytemuck::cast_slice(&text[start..]))?;
        start += offset.div_ceil(8);
        // The bytes may also match across the words.
        if offset.is_multiple_of(8) {
            return Some(start);
        }
    }
}
