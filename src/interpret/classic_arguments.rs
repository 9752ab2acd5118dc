//! Checks what a user passes to a built-in game, so that a mistake is reported at the call and not inside the rule.

use super::Interpreter;
use crate::builtins::Host;
use crate::check::Game;
use crate::diagnostic::{Diagnostic, Result};
use crate::value::{Value, brief};

impl Interpreter<'_> {
    /// In `classics.game`, a parameter's name says what it holds. Heaps given as any sequence become a list.
    pub fn check_classic_arguments(&self, game: &Game, arguments: &mut [Value]) -> Result<()> {
        for (name, argument) in game.signature.parameters.iter().zip(arguments) {
            let checked = match &**name {
                "heaps" | "stairs" => self.items(argument).and_then(|items| {
                    items.iter().try_for_each(|item| item.integer().map(drop))?;
                    *argument = Value::List(items);
                    Ok(())
                }),
                "s" => self.items(argument).and_then(|takes| {
                    match takes.iter().find(|k| !k.is_integer() || *k < Value::Int(1)) {
                        Some(wrong) => Err(wrong.is_not("a number to take, at least 1")),
                        None => Ok(()),
                    }
                }),
                "code" => octal_code(argument),
                _ => argument.integer().map(drop),
            };
            checked.map_err(|error| error.note(format!("in the argument `{name}` of `{}`", game.signature.name)))?;
        }
        Ok(())
    }
}

/// Before the point a move takes nothing, so it must split the heap: 4 in two, 8 in three, C either.
fn octal_code(code: &Value) -> Result<()> {
    let sound = code.text()?.split_once('.').is_some_and(|(whole, digits)| {
        ["", "0", "4", "8", "c", "C"].contains(&whole) && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
    });
    if sound {
        return Ok(());
    }
    Err(Diagnostic::error(format!("{} is not an octal or hexadecimal code", brief(code)))
        .help("a code is `0.` or `4.` and then digits from 0 to F, such as \"0.77\" or \"0.137\""))
}
