//! Copies of a list or a string with one change.

use super::{Builtin, Gives, Id};
use crate::diagnostic::Result;
use crate::value::Value;

pub(super) const ALL: &[Builtin] = &[
    Builtin::new(
        (Id::Replace, "replace"),
        Gives::Any,
        &["xs", "i", "v"],
        "The list or string with `v` in place of item `i`.",
        ("replace(\"...\", 1, \"x\")", "\".x.\""),
        |_, args| args[0].spliced(args[1].below(length(&args[0])?)?, 1, Some(&args[2])),
    ),
    Builtin::new(
        (Id::Remove, "remove"),
        Gives::Any,
        &["xs", "i"],
        "The list or string without item `i`.",
        ("remove([7, 8, 9], 0)", "[8, 9]"),
        |_, args| args[0].spliced(args[1].below(length(&args[0])?)?, 1, None),
    ),
    Builtin::new(
        (Id::Insert, "insert"),
        Gives::Any,
        &["xs", "i", "v"],
        "The list or string with `v` put in before item `i`, or at the end.",
        ("insert([7, 9], 1, 8)", "[7, 8, 9]"),
        |_, args| {
            let length = length(&args[0])?;
            let index = if args[1] == length.into() { length } else { args[1].below(length)? };
            args[0].spliced(index, 0, Some(&args[2]))
        },
    ),
];

fn length(sequence: &Value) -> Result<usize> {
    match sequence {
        Value::List(items) | Value::Tuple(items) => Ok(items.len()),
        Value::Text(text) => Ok(text.len()),
        Value::Set(_) => {
            Err(sequence.is_not("a list or a string").help("edit a set with `s | set([x])` and `s - set([x])`"))
        }
        _ => Err(sequence.is_not("a list or a string")),
    }
}
