//! `grundy fmt`.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::arguments::Flags;
use super::terminal::{self, complain};
use super::{describe, print};
use crate::diagnostic::{Diagnostic, Result, Span, decode};
use crate::disk::DISK;
use crate::engine::Engine;
use crate::syntax::{MAX_SOURCE_BYTES, formatted};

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
    let old = decode(&bytes);
    let name = file.to_string_lossy();
    let source = engine.sources.add(if is_piped { "<input>" } else { &name }, &old);
    let text = &engine.sources.get(source).text;
    // What could not be read, or was read by a wrong guess at the encoding, would be lost.
    let is_utf8 = old.as_bytes() == bytes;
    let has_mark = old.starts_with('\u{feff}');
    let is_guess = !is_utf8 && !has_mark && bytes.contains(&0);
    let is_doubtful =
        |one: char| one == '\0' || (one == char::REPLACEMENT_CHARACTER && !is_utf8) || (is_guess && !one.is_ascii());
    if let Some((at, found)) = text.match_indices(is_doubtful).next() {
        let error = Diagnostic::error("the text here is not valid UTF-8").at(Span::new(source, at, at + found.len()));
        return Err(error.help("save the file as UTF-8 first"));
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
