//! Conversions to and from strings.

use dashu_int::IBig;

use super::{Builtin, Gives, Id, for_all};
use crate::diagnostic::Diagnostic;
use crate::syntax::MAX_INTEGER_BITS;
use crate::value::Value;

pub(super) const ALL: &[Builtin] = &[
    Builtin::new(
        (Id::Str, "str"),
        Gives::Text,
        &["x"],
        "The value as `print` shows it.",
        ("str([1, 2])", "\"[1, 2]\""),
        |host, args| {
            let mut text = String::new();
            args[0].write_bare_to(&mut text, host.budget())?;
            Ok(text.into())
        },
    ),
    Builtin::new(
        (Id::Int, "int"),
        Gives::Integer,
        &["x"],
        "The integer that a string spells; 1 or 0 for a boolean.",
        ("int(\"-12\")", "-12"),
        |_, args| match &args[0] {
            Value::Bool(truth) => Ok(Value::Int(i64::from(*truth))),
            Value::Text(text) => parse_integer(text.as_str().trim()).ok_or_else(|| {
                Diagnostic::error(format!("{} is not an integer", crate::value::brief(&args[0])))
                    .help("`int` reads decimal digits, with an optional sign")
            }),
            number if number.is_integer() => Ok(number.clone()),
            other => Err(other.is_not("a string or a boolean")),
        },
    ),
    Builtin::new(
        (Id::Ord, "ord"),
        Gives::Integer,
        &["c"],
        "The Unicode number of a character.",
        ("ord(\"a\")", "97"),
        |_, args| match &args[0] {
            Value::Text(text) if text.len() == 1 => Ok(Value::Int(u32::from(text.at(0)).into())),
            other => Err(other.is_not("a string of one character")),
        },
    ),
    Builtin::new(
        (Id::Chr, "chr"),
        Gives::Text,
        &["n"],
        "The character with that Unicode number.",
        ("chr(97)", "\"a\""),
        |_, args| {
            let character = u32::try_from(args[0].integer()?).ok().and_then(char::from_u32);
            Ok(character.ok_or_else(|| args[0].is_not("the Unicode number of a character"))?.into())
        },
    ),
    Builtin::new(
        (Id::Join, "join"),
        Gives::Text,
        &["[xs]", "separator"],
        "The items as `print` shows them, with the separator between.",
        ("join(1..3, \"-\")", "\"1-2-3\""),
        |host, args| {
            let separator = args[1].text()?;
            let mut text = String::new();
            let mut started = false;
            for_all(host, &args[0], |item| {
                if std::mem::replace(&mut started, true) {
                    text.push_str(separator);
                }
                item.write_bare_to(&mut text, host.budget())
            })?;
            Ok(text.into())
        },
    ),
    Builtin::new(
        (Id::Split, "split"),
        Gives::Texts,
        &["s", "separator"],
        "The pieces between the separators; an empty separator gives the characters.",
        ("split(\"a,b\", \",\")", "[\"a\", \"b\"]"),
        |host, args| match (args[0].text()?, args[1].text()?) {
            (_, "") => Ok(Value::List(host.items(&args[0])?)),
            (text, separator) => {
                host.budget().reserve(text.matches(separator).count(), 96)?;
                Ok(Value::list(text.split(separator).map(Value::from)))
            }
        },
    ),
];

/// Decimal digits with an optional sign, within the limit on integers.
pub(super) fn parse_integer(text: &str) -> Option<Value> {
    if let Ok(small) = text.parse() {
        return Some(Value::Int(small));
    }
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let sound = digits.len() <= MAX_INTEGER_BITS * 3 / 10 && digits.bytes().all(|byte| byte.is_ascii_digit());
    sound.then(|| text.parse::<IBig>().ok().map(Value::from))?
}
