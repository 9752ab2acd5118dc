//! Text that lines up in a terminal, wide characters too.

use std::fmt::{self, Display};

use unicode_width::UnicodeWidthStr;

use super::{Value, cut};

/// The most rows in any list of an explanation.
pub(crate) const ROWS: usize = 8;

pub(crate) fn width(text: &str) -> usize {
    text.width()
}

pub(crate) fn align_right(text: &str, to: usize) -> String {
    " ".repeat(to.saturating_sub(width(text))) + text
}

pub(crate) fn align_left(text: &str, to: usize) -> String {
    text.to_owned() + &" ".repeat(to.saturating_sub(width(text)))
}

/// Indented lines of left-aligned cells.
pub(crate) fn columns(rows: &[Vec<String>]) -> Vec<String> {
    let widest =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| width(cell)).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(widest).collect();
    let line = |row: &Vec<String>| {
        row.iter().zip(&widths).map(|(cell, to)| format!("  {}", align_left(cell, *to))).collect::<String>()
    };
    rows.iter().map(|row| line(row).trim_end().to_owned()).collect()
}

/// The value as `print` shows it.
pub(crate) fn bare(value: &Value) -> impl Display {
    fmt::from_fn(move |out| match value {
        Value::Text(text) => out.write_str(text.as_str()),
        _ => value.fmt(out),
    })
}

/// With escapes for line ends and other control characters, which could move the cursor, and for the two other
/// characters that XML forbids.
pub(crate) fn one_line(text: &str) -> String {
    let is_unfit = |one: char| one.is_control() || matches!(one, '\u{fffe}' | '\u{ffff}');
    text.chars().map(|one| if is_unfit(one) { one.escape_default().to_string() } else { one.to_string() }).collect()
}

pub(crate) fn paint(text: &str, code: &str, colour: bool) -> String {
    if colour { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_owned() }
}

/// Short enough for one line of prose: long numbers lose their middle, and a long text its end.
pub(crate) fn abridged(value: &impl Display) -> String {
    const LONGEST: usize = 60;
    let text = cut(value, 1 << 21);
    let mut short = String::new();
    for run in text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_utf8_lossy) {
        short += &match run.len() {
            digits @ 25.. if run.starts_with(|first: char| first.is_ascii_digit()) => {
                format!("{}…{}", &run[..6], &run[digits - 6..])
            }
            _ => run.into_owned(),
        };
        if short.len() > 4 * LONGEST {
            break;
        }
    }
    cut(&one_line(&short), LONGEST)
}
