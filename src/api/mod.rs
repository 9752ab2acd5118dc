//! The public Rust interface: run source, get its output or its error.

mod rig;

use std::cell::RefCell;
use std::rc::Rc;
use std::{fmt, io};

use crate::builtins::Console;
use crate::check::ModuleId;
use crate::diagnostic::Diagnostic;
use crate::engine::{Engine, Mode, Options};

pub use rig::Rig;

/// Runs programs, and keeps their definitions and memoized values for the next.
pub struct Solver {
    engine: Engine,
    earlier: Option<ModuleId>,
    output: Rc<RefCell<Vec<u8>>>,
}

/// Why a program stopped. It displays as the command would show it.
#[derive(Clone, Debug)]
pub struct Error {
    text: String,
    status: u8,
}

impl Solver {
    /// A solver that knows the built-in games. Its programs have no input to read.
    pub fn new(mode: Mode) -> Self {
        Self::with(Options { mode, statistics: true, ..Options::default() }, "")
    }

    fn with(options: Options, input: &str) -> Self {
        let output = Rc::default();
        let console = Console::new(Box::new(io::Cursor::new(input.to_owned())), Box::new(Shared(Rc::clone(&output))));
        Self { engine: Engine::new(options, console, crate::disk::DISK, None), earlier: None, output }
    }

    /// Runs the source as `grundy eval` would, and gives what it printed.
    pub fn run(&mut self, source: &str) -> Result<String, Error> {
        let outcome = self.evaluate(source);
        let printed = self.take_output();
        outcome.map(|()| printed).map_err(|errors| self.error(&errors))
    }

    fn evaluate(&mut self, source: &str) -> Result<(), Vec<Diagnostic>> {
        let unit = self.engine.load_text("<source>", source, self.earlier.as_slice())?;
        self.earlier = Some(unit.module);
        self.engine.warnings.clear();
        self.engine.run(&unit).map_err(|error| vec![error])
    }

    fn take_output(&self) -> String {
        String::from_utf8_lossy(&self.output.take()).into_owned()
    }

    /// The text of `--stats`, for everything run so far. It is for people to read, and its form may change.
    pub fn statistics(&self) -> String {
        self.engine.report()
    }

    fn error(&self, errors: &[Diagnostic]) -> Error {
        Error {
            text: errors.iter().map(|error| self.engine.render(error, false)).collect(),
            status: errors.iter().map(|error| error.kind.exit_status()).max().unwrap_or(2),
        }
    }
}

impl Error {
    /// What the command would exit with: 1 for a failed assertion, 2 for an error, 3 for a limit.
    pub fn exit_status(&self) -> u8 {
        self.status
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl std::error::Error for Error {}

struct Shared(Rc<RefCell<Vec<u8>>>);

impl io::Write for Shared {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
