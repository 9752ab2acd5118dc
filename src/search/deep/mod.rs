//! Depth-first search to any depth, over rules that are fused with their tables.
//!
//! Such a rule never lists its moves: each is a look-up, and a miss is a call. It recurses on a little of the machine's
//! stack. When it stalls, each position that was in progress joins the line, and they are then run again from the
//! innermost, each with the whole of that stack.

mod line;
mod odometer;
mod summit;
mod sweep;

use super::{Searcher, Sweeping};
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::store::{Table, Trail};
use crate::value::Position;
use line::Line;
pub(crate) use odometer::Odometer;
use sweep::Sweep;

/// Rules that solve positions straight into tables. Each table has a space of keys.
pub(crate) trait FusedRules {
    /// Solves the position, and those below it as far as the stack allows.
    fn attempt(&self, space: u32, key: &[u32]) -> Result<(), Stall>;

    /// Solves the positions that exist among some of the odometer's next cells. True once it has passed the last.
    fn attempt_cells(&self, space: u32, odometer: &Odometer) -> Result<bool, Stall>;

    /// Lets a kernel fill what it can of a region that is about to be swept.
    fn prepare_sweep(&self, space: u32, is_downward: bool) -> Result<()>;

    /// Has the interpreter solve the position. False if the table cannot hold the answer.
    fn interpret(&self, space: u32, key: &[u32]) -> Result<bool>;

    /// Has the rule leave its queries to the interpreter from now on. False if that changes nothing.
    fn leave_queries(&self, space: u32) -> bool;

    fn position_at(&self, space: u32, key: &[u32]) -> Option<Position>;
}

pub(crate) struct Stall {
    pub reason: Reason,
    /// The positions that were in progress, the innermost first.
    pub unwound: Trail,
}

/// Why compiled code gave up.
#[derive(Default)]
pub(crate) enum Reason {
    /// An overflow, an error or a value of an unforeseen kind: the innermost position needs the interpreter.
    #[default]
    Bail,
    /// The stack ran low, or a table has moved. The same work can be tried again.
    Retry,
    Stop(Diagnostic),
}

/// The position that was asked about.
#[derive(Clone, Copy)]
pub(crate) struct Root<'a> {
    pub space: u32,
    pub table: &'a Table,
    /// The position's integers, if the table has a dense region.
    pub point: &'a [i64],
}

pub(crate) enum Ending {
    /// The answer is in the table.
    Solved,
    /// The rules at hand cannot solve the position.
    Stranded,
    /// The rules have changed, and the search must start again.
    Restart,
}

/// Sweeps the region below the root before any search, where the planner asks for that.
#[inline]
pub(crate) fn sweep_first(searcher: &Searcher, rules: &impl FusedRules, root: Root) -> Result<()> {
    match searcher.thresholds.sweeping {
        Sweeping::AtOnce { cells } => sweep::at_once(searcher, rules, root, cells),
        _ => Ok(()),
    }
}

/// Takes over after the first attempt at the root has stalled.
pub(crate) fn finish(searcher: &Searcher, rules: &impl FusedRules, root: Root, stall: Stall) -> Result<Ending> {
    let mut line = Line::default();
    match follow(searcher, rules, root, stall, &mut line) {
        // A query reads its table just as a move does, so the cycle may be in a game that is only asked about. The
        // interpreter's queries can tell.
        Err(error)
            if error.kind == Kind::Cycle && line.spaces().filter(|space| rules.leave_queries(*space)).count() > 0 =>
        {
            Ok(Ending::Restart)
        }
        outcome => outcome.map_err(|error| line.trace(searcher, rules, error)),
    }
}

fn follow(searcher: &Searcher, rules: &impl FusedRules, root: Root, first: Stall, line: &mut Line) -> Result<Ending> {
    let mut outcome = Err(first);
    let mut sweep = Sweep::default();
    loop {
        if let Err(Stall { reason, unwound }) = outcome {
            let extended = line.extend(searcher, rules, &unwound);
            match reason {
                Reason::Stop(error) => return Err(error),
                _ if unwound.len == 0 => return Ok(Ending::Stranded),
                Reason::Retry => {
                    extended?;
                    if sweep.take_turn(searcher, rules, root, line)? {
                        return Ok(Ending::Solved);
                    }
                }
                Reason::Bail => {
                    extended?;
                    if !line.pop().map_or(Ok(false), |(space, key)| rules.interpret(space, &key))? {
                        return Ok(Ending::Stranded);
                    }
                }
            }
        }
        searcher.interpreter.budget.spend(line::ENTRY_WORK)?;
        let Some((space, key)) = line.pop() else { return Ok(Ending::Solved) };
        outcome = rules.attempt(space, &key);
    }
}
