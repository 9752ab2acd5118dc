//! `grundy test`: runs files on as many threads as allowed, and reports as one thread would.

use std::fmt;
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
    Ended(Tally),
}

/// How tests have ended. A file that fails to load counts as one that failed.
#[derive(Default)]
pub(super) struct Tally {
    passed: usize,
    failed: usize,
    not_run: usize,
    pub status: u8,
}

impl Tally {
    fn of(errors: &[Diagnostic]) -> Self {
        let failed = usize::from(!errors.is_empty());
        Self { passed: 1 - failed, failed, not_run: 0, status: exit_status(errors) }
    }

    fn add(&mut self, more: &Self) {
        self.passed += more.passed;
        self.failed += more.failed;
        self.not_run += more.not_run;
        self.status = self.status.max(more.status);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} passed, {} failed", self.passed, self.failed)?;
        if self.not_run > 0 {
            write!(out, ", {} not run: the time limit was reached", self.not_run)?;
        }
        Ok(())
    }
}

pub(super) fn run(files: &[PathBuf], flags: &Flags) -> u8 {
    let started = Instant::now();
    let (senders, receivers): (Vec<Sender<Event>>, Vec<_>) = files.iter().map(|_| channel()).unzip();
    let jobs = Mutex::new(files.iter().zip(senders));
    let next_job = || jobs.lock().ok()?.next();
    let mut tally = Tally::default();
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
                Event::Ended(ended) => tally.add(&ended),
            }
        }
    });
    tally.status.max(super::status_of_writing(written.and_then(|()| writeln!(output, "{tally}"))))
}

fn test_file(engine: &mut Engine, file: &Path, flags: &Flags, events: &Sender<Event>) {
    let tell = |engine: &Engine, errors: &[Diagnostic]| drop(events.send(Event::Complaint(describe(engine, errors))));
    match engine.load_file(file) {
        Ok(unit) => {
            let _ = events.send(Event::Complaint(super::warnings(engine)));
            if !unit.tests.is_empty() {
                let _ = engine.console.write(&format!("{}\n", file.display()));
            }
            let _ = events.send(Event::Ended(run_tests(engine, &unit.tests, |errors| tell(engine, errors))));
            if let Some(count) =
                engine.claims_checked().filter(|_| engine.program.games.iter().any(|game| game.claim.is_some()))
            {
                let line = format!("  `same` was checked on {}\n", crate::diagnostic::counted(count, "position"));
                let _ = engine.console.write(&line).and(engine.console.flush());
            }
        }
        Err(errors) => {
            tell(engine, &errors);
            let _ = events.send(Event::Ended(Tally::of(&errors)));
        }
    }
    if flags.stats {
        let _ = events.send(Event::Complaint(engine.report()));
    }
}

/// Prints a line for each test, and gives `tell` the errors of each that ran.
pub(super) fn run_tests(engine: &Engine, tests: &[Test], tell: impl Fn(&[Diagnostic])) -> Tally {
    let mut tally = Tally::default();
    for test in tests {
        let print =
            |verdict: &str| engine.console.write(&format!("  {verdict}  {}\n", test.name)).and(engine.console.flush());
        if let Err(late) = engine.budget.check_time() {
            tally.add(&Tally { not_run: 1, status: late.kind.exit_status(), ..Tally::default() });
            let _ = print("not run");
            continue;
        }
        let error = engine.budget.as_a_test(|| engine.run_scripts(std::slice::from_ref(&test.script))).err();
        let written = print(if error.is_some() { "FAIL" } else { "ok  " });
        tell(error.as_slice());
        tally.add(&Tally::of(error.as_slice()));
        if written.is_err() || error.is_some_and(|error| error.kind == Kind::Interrupted) {
            break;
        }
    }
    tally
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
