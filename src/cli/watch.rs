//! `grundy run --watch`: runs the file again whenever it, or one that it uses, is saved.
//!
//! Each run is a process of its own, so that saving a fix also ends a run that would never have ended.

use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::arguments::Flags;
use super::terminal::{self, complain};
use crate::budget::is_interrupted;
use crate::diagnostic::Diagnostic;

const LOOK_EVERY: Duration = Duration::from_millis(100);

pub(super) fn run(file: &Path, flags: &Flags) -> u8 {
    // Every run gets the same input.
    let mut input = Vec::new();
    let piped = !io::stdin().is_terminal() && io::stdin().read_to_end(&mut input).is_ok();
    loop {
        let mut engine = terminal::engine(flags, false);
        drop(engine.load_file(file));
        let files = engine.files_read();
        let seen = contents(&files);
        let mut child = match start(piped.then(|| input.clone())) {
            Ok(child) => Some(child),
            Err(error) => return super::fail(&Diagnostic::error(format!("cannot start the run: {error}"))),
        };
        while contents(&files) == seen && !is_interrupted() {
            std::thread::sleep(LOOK_EVERY);
            if child.take_if(|child| !matches!(child.try_wait(), Ok(None))).is_some() {
                complain(&format!("── waiting for changes to {}; Ctrl-C ends ──\n", file.display()));
            }
        }
        if let Some(mut child) = child {
            let _ = child.kill().and(child.wait());
        }
        if is_interrupted() {
            return 130;
        }
        // An editor may still be writing.
        std::thread::sleep(LOOK_EVERY);
    }
}

fn contents(files: &[PathBuf]) -> Vec<Option<Vec<u8>>> {
    files.iter().map(|file| std::fs::read(file).ok()).collect()
}

fn start(input: Option<Vec<u8>>) -> io::Result<Child> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(std::env::args_os().skip(1).filter(|word| word != "--watch"));
    let mut child = command.stdin(if input.is_some() { Stdio::piped() } else { Stdio::inherit() }).spawn()?;
    if let Some((mut pipe, input)) = child.stdin.take().zip(input) {
        std::thread::Builder::new().spawn(move || pipe.write_all(&input)).inspect_err(|_| drop(child.kill()))?;
    }
    Ok(child)
}
