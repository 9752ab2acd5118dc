//! `grundy test`: runs files on as many threads as allowed, and reports as one thread would.

use std::io::{self, Read, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{Sender, channel};
use std::time::Instant;

use super::arguments::Flags;
use super::terminal::{self, complain};
use super::{describe, exit_status};
use crate::check::Test;
use crate::diagnostic::{Diagnostic, Kind};
use crate::engine::Engine;

enum Event {
    Output(Vec<u8>),
    Complaint(String),
    /// A test ended, or a file failed to load, with this exit status.
    Ended(u8),
}

pub(super) fn run(files: &[PathBuf], flags: &Flags) -> u8 {
    let started = Instant::now();
    let (senders, receivers): (Vec<Sender<Event>>, Vec<_>) = files.iter().map(|_| channel()).unzip();
    let jobs = Mutex::new(files.iter().zip(senders));
    let next_job = || jobs.lock().ok()?.next();
    let mut passed = 0;
    let mut failed = 0;
    let mut status = 0;
    let mut output = io::stdout();
    let mut written = Ok(());
    let work = || {
        while let Some((file, events)) = next_job() {
            // Input shared by several files would go to whichever asked first.
            let input: Box<dyn Read> = if files.len() == 1 { Box::new(io::stdin()) } else { Box::new(io::empty()) };
            // The threads go to the files, or else to the work within the one.
            let threads = if files.len() == 1 { flags.threads } else { Some(NonZeroUsize::MIN) };
            let file_flags = Flags { threads, ..flags.clone() };
            let mut engine = terminal::engine_on(&file_flags, input, Relay(events.clone()), files.len() == 1);
            engine.budget.start_clock(started);
            test_file(&mut engine, file, flags, &events);
        }
    };
    std::thread::scope(|scope| {
        let start = |_: &usize| std::thread::Builder::new().spawn_scoped(scope, work).is_ok();
        if (0..flags.threads().min(files.len())).filter(start).count() == 0 {
            work();
        }
        for event in receivers.into_iter().flatten() {
            match event {
                Event::Output(bytes) => {
                    written = output.write_all(&bytes);
                    if written.is_err() {
                        break;
                    }
                }
                Event::Complaint(text) => complain(&text),
                Event::Ended(0) => passed += 1,
                Event::Ended(ended_with) => (failed, status) = (failed + 1, status.max(ended_with)),
            }
        }
    });
    status.max(super::status_of_writing(written.and_then(|()| writeln!(output, "{passed} passed, {failed} failed"))))
}

fn test_file(engine: &mut Engine, file: &Path, flags: &Flags, events: &Sender<Event>) {
    let end = |engine: &Engine, errors: &[Diagnostic]| {
        let _ = events.send(Event::Complaint(describe(engine, errors)));
        let _ = events.send(Event::Ended(exit_status(errors)));
    };
    match engine.load_file(file) {
        Ok(unit) => {
            if !unit.tests.is_empty() {
                let _ = engine.console.write(&format!("{}\n", file.display()));
            }
            run_tests(engine, &unit.tests, |errors| end(engine, errors));
            if let Some(count) =
                engine.claims_checked().filter(|_| engine.program.games.iter().any(|game| game.claim.is_some()))
            {
                let line = format!("  `same` was checked on {}\n", crate::diagnostic::counted(count, "position"));
                let _ = engine.console.write(&line).and(engine.console.flush());
            }
        }
        Err(errors) => end(engine, &errors),
    }
    if flags.stats {
        let _ = events.send(Event::Complaint(engine.report()));
    }
}

/// Prints a line for each test, and gives `ended` its errors: none if it passed.
pub(super) fn run_tests(engine: &Engine, tests: &[Test], mut ended: impl FnMut(&[Diagnostic])) {
    for test in tests {
        let error = engine.run_scripts(std::slice::from_ref(&test.script)).err();
        let line = format!("  {}  {}\n", if error.is_some() { "FAIL" } else { "ok  " }, test.name);
        let written = engine.console.write(&line).and(engine.console.flush());
        ended(error.as_slice());
        if written.is_err() || error.is_some_and(|error| error.kind == Kind::Interrupted) {
            return;
        }
    }
}

/// A worker's standard output.
struct Relay(Sender<Event>);

impl Write for Relay {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(Event::Output(bytes.to_vec())).map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
