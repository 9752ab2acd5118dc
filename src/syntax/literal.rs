//! Reads the text of numbers and strings.

use dashu_int::IBig;

use super::{Builder, Pair};
use crate::diagnostic::{Diagnostic, Result, Span};

/// The size of the largest integer. Past it, a single operation would keep Ctrl-C waiting.
pub(crate) const MAX_INTEGER_BITS: usize = 1 << 22;

impl Builder<'_> {
    pub(super) fn integer(&self, pair: &Pair) -> Result<IBig> {
        let text = pair.as_str().replace('_', "").to_ascii_lowercase();
        let malformed = || {
            let help = "integers look like `42`, `1_000`, `1e18`, `0xff` or `0b101`; to multiply, write `*`";
            Diagnostic::error(format!("`{}` is not an integer", pair.as_str())).at(self.span(pair)).help(help)
        };
        let (radix, digits, exponent) = match (text.split_at_checked(2), text.split_once('e')) {
            (Some(("0x", digits)), _) => (16, digits, "0"),
            (Some(("0b", digits)), _) => (2, digits, "0"),
            (_, Some((digits, exponent))) => (10, digits, exponent),
            _ => (10, text.as_str(), "0"),
        };
        if exponent.is_empty() || !exponent.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(malformed());
        }
        let exponent: usize = exponent.parse().unwrap_or(usize::MAX);
        if digits.len().saturating_add(exponent) as f64 * f64::from(radix).log2() > MAX_INTEGER_BITS as f64 {
            let error = Diagnostic::limit("this integer has more than the limit of 4,194,304 bits");
            return Err(error.at(self.span(pair)).help("use a smaller number"));
        }
        Ok(IBig::from_str_radix(digits, radix).map_err(|_| malformed())? * IBig::from(10).pow(exponent))
    }

    pub(super) fn string(&self, pair: &Pair) -> Result<String> {
        let text = pair.as_str();
        self.unescape(&text[1..text.len() - 1], pair.as_span().start() + 1)
    }

    pub(super) fn format_text(&self, pair: &Pair) -> Result<String> {
        Ok(self.unescape(pair.as_str(), pair.as_span().start())?.replace("{{", "{").replace("}}", "}"))
    }

    fn unescape(&self, text: &str, offset: usize) -> Result<String> {
        let mut plain = String::with_capacity(text.len());
        let mut characters = text.char_indices();
        while let Some((at, character)) = characters.next() {
            if character != '\\' {
                plain.push(character);
                continue;
            }
            plain.push(match characters.next().map_or('\\', |(_, escaped)| escaped) {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                itself @ ('"' | '\\') => itself,
                other => {
                    let span = Span::new(self.source, offset + at, offset + at + 1 + other.len_utf8());
                    let help = r#"the escapes are \n, \t, \r, \" and \\; write \\ for a backslash"#;
                    return Err(Diagnostic::error(format!("`\\{other}` is not an escape")).at(span).help(help));
                }
            });
        }
        Ok(plain)
    }
}
