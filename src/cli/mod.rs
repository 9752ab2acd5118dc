//! The commands. No other part touches the terminal or the disk.
#![allow(clippy::disallowed_methods)]

mod arguments;
mod files;
mod interrupt;
mod testing;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::builtins::Console;
use crate::check::{ModuleId, Unit};
use crate::diagnostic::{Diagnostic, Kind, Result, Sources, counted, render};
use crate::engine::Engine;
use arguments::{Command, Flags};
pub(crate) use files::read_file;

/// No more errors than this are shown for one file: the later ones often follow from the first.
const MOST_ERRORS_SHOWN: usize = 10;

pub fn main() -> ExitCode {
    let (command, flags) = arguments::parse();
    interrupt::install(&flags);
    ExitCode::from(match command {
        Command::Run { file } => execute(&flags, |engine| engine.load_file(&file)),
        Command::Eval { files, code } => execute(&flags, |engine| {
            let imports = import_all(engine, &files)?;
            engine.load_text("<eval>", &code, &imports)
        }),
        Command::Test { paths } => with_files(&paths, |files| testing::run(files, &flags)),
        Command::Check { paths } => with_files(&paths, |files| check(files, &flags)),
    })
}

fn standard_engine(flags: &Flags) -> Engine {
    let console = Console::new(Box::new(io::stdin()), Box::new(BufWriter::with_capacity(1 << 16, io::stdout())));
    Engine::new(flags.options(), console, read_file)
}

fn import_all(engine: &mut Engine, files: &[PathBuf]) -> Result<Vec<ModuleId>, Vec<Diagnostic>> {
    files.iter().map(|file| engine.import(file)).collect()
}

fn execute(flags: &Flags, load: impl FnOnce(&mut Engine) -> Result<Unit, Vec<Diagnostic>>) -> u8 {
    let mut engine = standard_engine(flags);
    let errors = match load(&mut engine) {
        Ok(unit) => engine.run(&unit).err().into_iter().collect(),
        Err(errors) => errors,
    };
    complain(&describe(&engine, &errors));
    if flags.stats {
        complain(&engine.report());
    }
    // The system frees the tables faster than their destructors would.
    std::mem::forget(engine);
    exit_status(&errors)
}

fn check(files: &[PathBuf], flags: &Flags) -> u8 {
    let check_one = |file: &Path| {
        let mut engine = standard_engine(flags);
        let errors = engine.load_file(file).err().unwrap_or_default();
        complain(&describe(&engine, &errors));
        exit_status(&errors)
    };
    files.iter().map(|file| check_one(file)).max().unwrap_or(0)
}

fn with_files(paths: &[PathBuf], work: impl FnOnce(&[PathBuf]) -> u8) -> u8 {
    files::game_files(paths).map_or_else(|error| fail(&error), |files| work(&files))
}

/// Reports an error that has no place in any source.
fn fail(error: &Diagnostic) -> u8 {
    complain(&render(error, &Sources::default(), colour(&io::stderr())));
    error.kind.exit_status()
}

fn exit_status(errors: &[Diagnostic]) -> u8 {
    errors.iter().map(|error| error.kind.exit_status()).max().unwrap_or(0)
}

fn describe(engine: &Engine, errors: &[Diagnostic]) -> String {
    let shown = errors.iter().filter(|error| error.kind != Kind::ClosedPipe).take(MOST_ERRORS_SHOWN);
    let mut text: String = shown.map(|error| engine.render(error, colour(&io::stderr()))).collect();
    if errors.len() > MOST_ERRORS_SHOWN {
        text += &format!("and {}\n", counted((errors.len() - MOST_ERRORS_SHOWN) as u64, "more error"));
    }
    text
}

/// Writes to standard error. If that fails, there is nobody left to tell.
fn complain(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

fn colour(stream: &impl IsTerminal) -> bool {
    let set = |name: &str| std::env::var_os(name).filter(|value| !value.is_empty());
    stream.is_terminal() && set("NO_COLOR").is_none() && set("TERM").is_none_or(|term| term != "dumb")
}
