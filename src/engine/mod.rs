//! Owns the loaded definitions and their caches, and chooses the road for each query.

mod load;
mod report;
mod roads;

use std::cell::Cell;
use std::rc::Rc;

use crate::budget::{Budget, Limits};
use crate::builtins::Console;
use crate::check::tree::{Stmt, Variable};
use crate::check::{Program, Script, Unit};
use crate::diagnostic::{Diagnostic, Result, Sources, render};
use crate::interpret::{Globals, Interpreter, Presenter};
use crate::native::{self, Native};
use crate::solve::{Memo, Solver, Statistics};
use crate::value::Value;
pub(crate) use load::{Disk, Loaded};

/// Which roads a query may take. All give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Theorems where they hold, and native code for whatever runs hot.
    #[default]
    Fast,
    /// Only the interpreter and memoized search over the rules as written.
    Plain,
    /// Like `Fast`, but everything is compiled at first use. It is meant for testing the compiler.
    Eager,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Options {
    pub mode: Mode,
    pub limits: Limits,
    pub statistics: bool,
}

pub(crate) struct Engine {
    options: Options,
    loaded: Loaded,
    pub sources: Sources,
    pub program: Program,
    globals: Globals,
    pub budget: Budget,
    pub console: Rc<Console>,
    memo: Memo,
    /// `None` in plain mode.
    native: Option<native::State>,
    statistics: Statistics,
    calls: Cell<usize>,
}

impl Engine {
    pub fn new(options: Options, console: Console, disk: Disk) -> Self {
        let console = Rc::new(console);
        // A long run shows its results as they come.
        let flushed = Rc::clone(&console);
        let budget = Budget::new(options.limits).observed_by(move || flushed.flush());
        let native =
            (options.mode != Mode::Plain).then(|| native::State::new(&budget, options.mode == Mode::Eager)).flatten();
        let mut engine = Self {
            options,
            loaded: Loaded::new(disk),
            sources: Sources::default(),
            program: Program::default(),
            globals: Globals::default(),
            budget,
            native,
            console,
            memo: Memo::default(),
            statistics: Statistics::new(options.statistics),
            calls: Cell::new(0),
        };
        engine.load_classics();
        engine
    }

    /// Runs a file's statements in order.
    pub fn run(&self, unit: &Unit) -> Result<()> {
        let expect = |awaited: bool| {
            for script in &unit.statements {
                let [Stmt::Let { pattern, .. }] = &script.body[..] else { continue };
                for variable in pattern.variables() {
                    if let Variable::Global(id) = variable {
                        self.globals.expect(id, awaited);
                    }
                }
            }
        };
        expect(true);
        let outcome = self.run_scripts(&unit.statements);
        expect(false);
        outcome
    }

    pub fn run_scripts(&self, scripts: &[Script]) -> Result<()> {
        let outcome = self.budget.run(|| scripts.iter().try_for_each(|script| self.interpreter().run(script)));
        outcome.and(self.console.flush())
    }

    pub fn render(&self, diagnostic: &Diagnostic, colour: bool) -> String {
        render(diagnostic, &self.sources, colour)
    }

    fn fast(&self) -> Option<&Self> {
        (self.options.mode != Mode::Plain).then_some(self)
    }

    pub fn interpreter(&self) -> Interpreter<'_> {
        Interpreter {
            program: &self.program,
            globals: &self.globals,
            budget: &self.budget,
            console: &self.console,
            oracle: self,
            presenter: self,
            accelerator: self.fast().map(|engine| engine as _),
            calls: &self.calls,
        }
    }

    fn native(&self) -> Option<Native<'_>> {
        self.native.as_ref().map(|state| Native::new(self.solver(), state, self))
    }

    pub fn solver(&self) -> Solver<'_> {
        Solver {
            interpreter: self.interpreter(),
            memo: &self.memo,
            statistics: &self.statistics,
            shortcuts: self.fast().map(|engine| engine as _),
        }
    }
}

impl Presenter for Engine {
    fn show(&self, value: &Value) -> Result<()> {
        let mut line = String::new();
        value.write_to(&mut line, &self.budget)?;
        line.push('\n');
        self.console.write(&line)
    }
}
