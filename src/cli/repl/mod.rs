//! The REPL.

mod assistant;
mod commands;
mod help;
mod input;
mod pasted;

use std::path::PathBuf;
use std::rc::Rc;

use super::arguments::Flags;
use super::prompt::Prompt;
use super::terminal::{self, complain};
use super::{describe, exit_status, rearm};
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::engine::{Engine, Session};
use crate::syntax::ast::{Item, ItemKind};
use crate::view::Style;
pub(super) use assistant::Assistant;
pub(super) use help::reference;

const WELCOME: &str = "\
Try:  game g(n) where n >= 0 { move g(n - k) for k in [1, 3, 4] }
then: g(10)    table(g(n) for n in 0..20)    explain(g(10))    :play g(10)
:help lists the rest, and :quit leaves.
";

type Errors = Vec<Diagnostic>;

struct Repl {
    engine: Engine,
    session: Session,
    prompt: Prompt,
    reading: input::Reading,
    /// Definitions that use a name which is not defined yet, and the errors that are still to be shown for them.
    waiting: (Vec<Rc<Item>>, Errors),
    status: u8,
    ended: bool,
}

pub(super) fn run(files: &[PathBuf], flags: &Flags) -> u8 {
    let engine = terminal::engine(&Flags { stats: true, ..flags.clone() }, true);
    let mut repl = Repl {
        engine,
        session: Session::default(),
        prompt: Prompt::new(),
        reading: Default::default(),
        waiting: Default::default(),
        status: 0,
        ended: false,
    };
    if repl.prompt.is_interactive() {
        complain(&format!("grundy {}\n{WELCOME}", env!("CARGO_PKG_VERSION")));
    }
    for file in files {
        let outcome = repl.session.load(&mut repl.engine, file);
        repl.report(outcome);
    }
    while let Some(input) = repl.read() {
        rearm(&repl.engine);
        repl.engine.style.set(Style { annotates: true, ..terminal::style(flags) });
        // A game shows its position before it reads a move.
        let is_held_back = repl.reading.is_transcript && !input.trim().starts_with(":p");
        let outcome = if is_held_back { repl.take_from_transcript(&input) } else { repl.take(&input) };
        repl.report(outcome);
    }
    repl.stop_waiting();
    if flags.stats {
        complain(&repl.engine.report());
    }
    let status = if repl.prompt.is_interactive() { 0 } else { repl.status };
    std::mem::forget(repl.engine);
    status
}

impl Repl {
    fn take(&mut self, input: &str) -> Result<(), Errors> {
        match input.trim().strip_prefix(':') {
            Some(command) => self.command(command),
            None => self.code(input),
        }
    }

    fn take_from_transcript(&mut self, text: &str) -> Result<(), Errors> {
        let console = Rc::clone(&self.engine.console);
        let (printed, outcome) = console.capture(|| self.take(text));
        self.reading.printed = printed.lines().map(str::to_owned).collect();
        outcome.and(console.write(&printed).and(console.flush()).map_err(|error| vec![error]))
    }

    /// Definitions may come in any order, as in a file: one that needs a later one waits for it.
    fn code(&mut self, text: &str) -> Result<(), Errors> {
        let items = self.engine.parse_text("<input>", text).map_err(|error| vec![error])?;
        let defines = |item: &Rc<Item>| !item.names().is_empty() || !matches!(item.kind, ItemKind::Statement(_));
        if !items.iter().all(defines) {
            self.stop_waiting();
            return self.session.enter(&mut self.engine, items);
        }
        let names: Vec<Rc<str>> = items.iter().flat_map(|item| item.names()).collect();
        let mut together = self.waiting.0.clone();
        together.retain(|item| !item.names().iter().any(|name| names.contains(name)));
        let others = together.len();
        together.extend(items.iter().cloned());
        let undefined = |errors: &Errors| errors.iter().all(|error| error.kind == Kind::Undefined);
        let errors = match self.session.enter(&mut self.engine, together.clone()) {
            Err(errors) if undefined(&errors) => errors,
            outcome => return outcome.map(|()| self.waiting = Default::default()),
        };
        let can_wait = items.iter().all(|item| !matches!(item.kind, ItemKind::Statement(_)));
        let alone = if others == 0 { Err(errors.clone()) } else { self.session.enter(&mut self.engine, items) };
        match alone {
            Err(errors_alone) if can_wait && undefined(&errors_alone) && self.prompt.is_interactive() => {
                self.waiting.0 = together;
                Err(errors_alone
                    .into_iter()
                    .map(|error| error.note("this definition is kept, and takes effect once that is defined"))
                    .collect())
            }
            Err(errors_alone) if can_wait && undefined(&errors_alone) => {
                self.waiting = (together, errors);
                Ok(())
            }
            outcome => outcome.map(|()| self.waiting.0 = together[..others].to_vec()),
        }
    }

    /// A pipe hears of its waiting definitions only when something runs without them.
    fn stop_waiting(&mut self) {
        let errors = std::mem::take(&mut self.waiting.1);
        self.report(Err(errors));
    }

    fn report(&mut self, outcome: Result<(), Errors>) {
        let errors = outcome.err().unwrap_or_default();
        complain(&(super::warnings(&mut self.engine) + &describe(&self.engine, &errors)));
        self.status = self.status.max(exit_status(&errors));
        let stops = |error: &Diagnostic| {
            error.kind == Kind::ClosedPipe || (error.kind == Kind::Interrupted && !self.prompt.is_interactive())
        };
        self.ended |= errors.iter().any(stops);
        if errors.iter().any(|error| error.kind == Kind::Interrupted) {
            self.reading.queued.clear();
        }
    }
}
