//! `grundy fmt`.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::arguments::Flags;
use super::terminal::{self, complain};
use super::{describe, print};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::disk::DISK;
use crate::engine::Engine;
use crate::syntax::{MAX_SOURCE_BYTES, formatted, not_utf8, zero_character};
use crate::text::decode;

pub(super) fn run(files: &[PathBuf], only_checks: bool, flags: &Flags) -> u8 {
    let one = |file: &PathBuf| {
        let mut engine = terminal::engine(&Flags { plain: true, ..flags.clone() }, false);
        format_file(&mut engine, file, only_checks).unwrap_or_else(|error| {
            complain(&describe(&engine, std::slice::from_ref(&error)));
            error.kind.exit_status()
        })
    };
    files.iter().map(one).max().unwrap_or(0)
}

fn format_file(engine: &mut Engine, file: &Path, only_checks: bool) -> Result<u8> {
    let is_piped = file == Path::new("-");
    let mut bytes = Vec::new();
    let read = match is_piped {
        true => io::stdin().take(2 * MAX_SOURCE_BYTES as u64 + 8).read_to_end(&mut bytes).map(drop),
        false => (DISK.read)(file).map(|(_, content)| bytes = content),
    };
    read.map_err(|error| Diagnostic::error(format!("cannot read {}: {error}", file.display())))?;
    let (old, is_lossy) = decode(&bytes);
    let name = file.to_string_lossy();
    let source = engine.sources.add(if is_piped { "<input>" } else { &name }, &old);
    let text = &engine.sources.get(source).text;
    // What could not be read would be lost.
    let unread = text.match_indices(char::REPLACEMENT_CHARACTER).next().filter(|_| is_lossy);
    let unread = unread.map(|(at, found)| not_utf8().at(Span::new(source, at, at + found.len())));
    if let Some(error) = zero_character(source, text).or(unread) {
        return Err(error);
    }
    let new = engine.budget.run(|| formatted(source, text))?;
    let new = if old.contains("\r\n") { new.replace('\n', "\r\n") } else { new };
    Ok(match (only_checks, new.as_bytes() == bytes) {
        (false, _) if is_piped => print(new.as_bytes()),
        (_, true) => 0,
        (true, _) => print(format!("{name}\n").as_bytes()).max(1),
        (false, _) => {
            (DISK.write)(file, new.as_bytes())
                .map_err(|error| Diagnostic::error(format!("cannot write {name}: {error}")))?;
            0
        }
    })
}
