//! Other languages' habits and other keyboards' marks, each with what to write here.

use crate::diagnostic::{Diagnostic, SourceId, Span};
use crate::text::ZEROS_ADVICE;

const SYMBOLS: [(&str, &str); 14] = [
    ("^", "write `**` for a power, or `xor` for exclusive or"),
    ("//", "write `/`, which rounds down; a comment starts with `#`"),
    ("/*", "a comment starts with `#` and runs to the end of the line"),
    ("&&", "write `and`"),
    ("||", "write `or`"),
    ("..=", "write `a..b`, which includes `b`; `a..<b` leaves it out"),
    ("...", "write `a..b`, which includes `b`; `a..<b` leaves it out"),
    ("++", "write `x += 1` to count, or `+` to join"),
    ("===", "write `==`"),
    ("<>", "write `!=`"),
    ("=>", "write `fn f(x) = …` to define a function, or `>=` to compare"),
    ("'", "write a string in double quotes: \"ab\""),
    ("?", "write `if c then a else b`"),
    ("\\", "a line goes on by itself inside brackets and after an operator"),
];

/// If `rest` starts with a symbol that the language does not have: its length, and the error.
pub(super) fn foreign_symbol(before: &str, rest: &str) -> Option<(usize, Diagnostic)> {
    let mut characters = rest.chars();
    let first = characters.next()?;
    let second = characters.next();
    if first.is_ascii_alphanumeric() || first == ' ' {
        return None;
    }
    let unknown = |symbol: &str, help: &str| {
        Some((symbol.len(), Diagnostic::error(format!("`{symbol}` is not part of the language")).help(help)))
    };
    if let Some((symbol, help)) = SYMBOLS.iter().find(|(symbol, _)| rest.starts_with(symbol)) {
        return unknown(symbol, help);
    }
    match first {
        '!' if second != Some('=') => unknown("!", "write `not`"),
        '.' if second.is_some_and(|next| next.is_ascii_digit()) && !before.ends_with('.') => {
            let number = before.rsplit(|c: char| !is_word_character(c)).next().unwrap_or("");
            let error = if number.starts_with(|c: char| !c.is_ascii_digit()) {
                Diagnostic::error("a field has a name, not a number").help("read an item by its index, as in `pair[0]`")
            } else {
                Diagnostic::error("there are no fractions: every number is an integer").help(
                    "scale it, as in `n * 1618 / 1000`, or use `isqrt`; an octal code is a string, as in \"0.77\"",
                )
            };
            Some((1, error))
        }
        '\u{1b}' => {
            let error = Diagnostic::error("the text holds a terminal's colour codes");
            Some((1, error.help("copy it again as plain text; `NO_COLOR=1` turns them off at their source")))
        }
        char::REPLACEMENT_CHARACTER => Some((first.len_utf8(), not_utf8())),
        _ => {
            let help = format!("write `{}`", plain_form(first)?);
            let kind = if ('\u{ff01}'..='\u{ff5e}').contains(&first) { "full-width" } else { "typographic" };
            Some((first.len_utf8(), Diagnostic::error(format!("`{first}` is a {kind} character")).help(help)))
        }
    }
}

fn plain_form(character: char) -> Option<String> {
    let plain = match character {
        '\u{ff01}'..='\u{ff5e}' => return char::from_u32(character as u32 - 0xfee0).map(String::from),
        '“' | '”' | '„' | '‘' | '’' | '「' | '」' | '«' | '»' => "\"",
        '−' | '–' | '—' | '‐' | '‑' => "-",
        '、' => ",",
        '。' => ".",
        '…' => "..",
        '【' => "[",
        '】' => "]",
        '×' => "*",
        '÷' => "/",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        '⊕' => "xor",
        _ => return None,
    };
    Some(plain.to_owned())
}

pub(crate) fn zero_character(source: SourceId, text: &str) -> Option<Diagnostic> {
    let at = text.find('\0')?;
    Some(Diagnostic::error("the text holds a zero character").at(Span::new(source, at, at + 1)).help(ZEROS_ADVICE))
}

pub(crate) fn not_utf8() -> Diagnostic {
    Diagnostic::error("the text here is not valid UTF-8").help("save the file as UTF-8")
}

pub(crate) fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// A way out for a parse error at `found`, given the rest of its line on either side.
pub(super) fn advice(before: &str, found: &str, after: &str) -> Option<&'static str> {
    let words = |text: &str| -> Vec<String> {
        text.split(|c: char| !is_word_character(c)).filter(|word| !word.is_empty()).map(str::to_owned).collect()
    };
    let earlier = words(before);
    let later = words(after);
    let has = |words: &[String], word: &str| words.iter().any(|other| other == word);
    let first = earlier.first().map_or("", String::as_str);
    let inside_index = before.matches('[').count() > before.matches(']').count();
    Some(match found {
        "else" if has(&earlier, "if") && !has(&earlier, "then") && !before.contains('}') => {
            "write `if c then a else b` in place of `a if c else b`"
        }
        "if" if has(&later, "else") && !has(&later, "then") => "write `if c then a else b` in place of `a if c else b`",
        "if" | "for" if matches!(first, "let" | "var") => "for a list, write `[item for x in xs if c]`",
        _ if matches!(first, "def" | "function" | "func") => "define a function with `fn f(x) = …` or `fn f(x) { … }`",
        _ if earlier.last().is_some_and(|word| word == "elif") || has(&earlier, "elif") => "write `else if`",
        _ if matches!(first, "const" | "int" | "auto" | "long") || has(&earlier, "mut") => {
            "declare a constant with `let` and a variable with `var`"
        }
        _ if matches!(first, "import" | "include" | "from") => "load another file with `use \"other.game\"`",
        _ if first == "print" && !before.contains('(') => "write `print(…)`",
        ":" if inside_index => "a slice takes a range: `xs[1..]`, `xs[0..<i]`",
        ":" if after.trim().is_empty() => "a block stands in braces: `{ … }`",
        "=" if first == "for" => "write `for i in 1..n { … }`",
        "=" if !matches!(first, "let" | "var") => "write `==` to compare",
        "," if matches!(first, "for" | "let" | "var") && !has(&earlier, "in") => "unpack in brackets: `(a, b)`",
        "{" if !matches!(first, "if" | "for" | "while" | "game" | "fn" | "test") => {
            "write a set as `set([1, 2])` and a list as `[1, 2]`"
        }
        _ => return None,
    })
}
