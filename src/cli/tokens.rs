//! Cuts text into tokens for colours and hints.

use crate::syntax::is_word_character;

/// Words, strings, comments and single marks. Unlike the parser, this takes text that is half typed.
pub(super) fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let mut escaped = true;
        let length = match first {
            '#' => rest.find('\n'),
            '"' => {
                let closes = |one: char| {
                    !std::mem::replace(&mut escaped, false)
                        && (one == '"' || one == '\n' || {
                            escaped = one == '\\';
                            false
                        })
                };
                rest.find(closes).map(|end| end + 1)
            }
            _ if is_word_character(first) => rest.find(|one: char| !is_word_character(one)),
            _ => Some(first.len_utf8()),
        };
        let token;
        (token, rest) = rest.split_at(length.unwrap_or(rest.len()));
        Some(token)
    })
}
