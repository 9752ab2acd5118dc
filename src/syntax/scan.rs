//! The pass before the grammar: it matches brackets and quotes, and joins the lines inside `( )` and `[ ]`.
//!
//! An unclosed bracket is best reported where it opens, which a parser that fails at the end cannot do.

use super::habits;
use crate::diagnostic::{Diagnostic, Result, SourceId, Span};

const MAX_NESTING: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Bracket(char),
    Quote,
    FormatQuote,
    /// The braces around an expression in an f-string.
    Hole,
}

pub(super) enum Scanned {
    /// The text with comments and continued line ends blanked out, byte for byte.
    Closed(String),
    /// The text ends inside a bracket, which more text could mend.
    LeftOpen(Diagnostic),
}

pub(super) fn scan(source: SourceId, text: &str) -> Result<Scanned> {
    let mut scanner = Scanner { source, text, at: 0, open: Vec::new(), joined: String::with_capacity(text.len()) };
    while let Some(character) = text[scanner.at..].chars().next() {
        match scanner.open.last() {
            Some(&(quote @ (Open::Quote | Open::FormatQuote), _)) => scanner.in_string(character, quote)?,
            _ => scanner.in_code(character)?,
        }
    }
    match scanner.open.last() {
        Some(&(open, at)) => Ok(Scanned::LeftOpen(scanner.unclosed(open, at))),
        None => Ok(Scanned::Closed(scanner.joined)),
    }
}

struct Scanner<'a> {
    source: SourceId,
    text: &'a str,
    at: usize,
    open: Vec<(Open, usize)>,
    joined: String,
}

impl Scanner<'_> {
    fn in_code(&mut self, character: char) -> Result<()> {
        let rest = &self.text[self.at..];
        if let Some((length, error)) = habits::foreign_symbol(&self.text[..self.at], rest) {
            return Err(error.at(Span::new(self.source, self.at, self.at + length)));
        }
        match (character, self.open.last().copied()) {
            ('#', _) => return self.blank(rest.find('\n').unwrap_or(rest.len())),
            ('\n', Some((Open::Bracket('(' | '['), _))) => return self.blank(1),
            ('\n', Some((Open::Hole, at))) => return Err(self.unclosed(Open::Hole, at)),
            ('(' | '[' | '{', _) => self.push(Open::Bracket(character))?,
            (')' | ']' | '}', _) => self.close(character)?,
            ('"', _) => {
                let before = self.text[..self.at].strip_suffix('f');
                let formatted = before.is_some_and(|before| !before.ends_with(habits::is_word_character));
                self.push(if formatted { Open::FormatQuote } else { Open::Quote })?;
            }
            _ => {}
        }
        self.copy(character.len_utf8())
    }

    fn in_string(&mut self, character: char, quote: Open) -> Result<()> {
        let following = self.text[self.at + character.len_utf8()..].chars().next().filter(|next| *next != '\n');
        match character {
            '\\' => return self.copy(1 + following.map_or(0, char::len_utf8)),
            '{' | '}' if quote == Open::FormatQuote && following == Some(character) => return self.copy(2),
            '{' if quote == Open::FormatQuote => self.push(Open::Hole)?,
            '}' if quote == Open::FormatQuote => {
                let error = Diagnostic::error("this `}` closes nothing").at(self.mark(self.at));
                return Err(error.help("write `}}` for a brace in an f-string"));
            }
            '"' => drop(self.open.pop()),
            '\n' => return Err(self.unclosed(quote, self.open.last().map_or(self.at, |(_, at)| *at))),
            char::REPLACEMENT_CHARACTER => {
                return Err(habits::not_utf8().at(Span::new(self.source, self.at, self.at + character.len_utf8())));
            }
            _ => {}
        }
        self.copy(character.len_utf8())
    }

    fn copy(&mut self, length: usize) -> Result<()> {
        self.joined.push_str(&self.text[self.at..self.at + length]);
        self.at += length;
        Ok(())
    }

    fn blank(&mut self, length: usize) -> Result<()> {
        self.joined.extend(std::iter::repeat_n(' ', length));
        self.at += length;
        Ok(())
    }

    fn push(&mut self, open: Open) -> Result<()> {
        if self.open.len() == MAX_NESTING {
            let error = Diagnostic::limit(format!("brackets are nested more than {MAX_NESTING} deep"));
            return Err(error.at(self.mark(self.at)).help("name the inner parts with `let`"));
        }
        self.open.push((open, self.at));
        Ok(())
    }

    fn close(&mut self, found: char) -> Result<()> {
        match self.open.pop() {
            Some((open, _)) if closer(open) == found => Ok(()),
            Some((open, at)) => {
                Err(self.unclosed(open, at).related(self.mark(self.at), format!("`{found}` comes first")))
            }
            None => {
                let error = Diagnostic::error(format!("this `{found}` closes nothing")).at(self.mark(self.at));
                Err(error.help("remove it, or add the bracket that opens it"))
            }
        }
    }

    fn unclosed(&self, open: Open, at: usize) -> Diagnostic {
        let (what, help) = match open {
            Open::Bracket(bracket) => (format!("`{bracket}`"), format!("add the missing `{}`", closer(open))),
            Open::Hole => ("`{`".to_owned(), "add the missing `}`, or write `{{` for a brace".to_owned()),
            _ => ("string".to_owned(), "end it with `\"` on the same line; write `\\n` for a line end".to_owned()),
        };
        Diagnostic::error(format!("this {what} is never closed")).at(self.mark(at)).label("opened here").help(help)
    }

    fn mark(&self, at: usize) -> Span {
        Span::new(self.source, at, at + 1)
    }
}

fn closer(open: Open) -> char {
    match open {
        Open::Bracket('(') => ')',
        Open::Bracket('[') => ']',
        Open::Bracket(_) | Open::Hole => '}',
        Open::Quote | Open::FormatQuote => '"',
    }
}
