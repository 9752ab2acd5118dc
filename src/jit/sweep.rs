//! Solves a box of positions from the bottom up, when a search from the top is descending through most of it.
//!
//! A sweep needs no line of play, so a query fifty million moves deep takes no more memory than its table. It only
//! fills the table ahead of the search, so it needs no proof that moves go down. It may meet positions that the query
//! never reaches: their errors are dropped, and since the search keeps getting turns, their cost is bounded.

use super::Jit;
use super::line::Line;
use super::runtime::convert::Words;
use super::runtime::{FAILED, Reason};
use super::table::Table;
use crate::diagnostic::{Kind, Result};

/// Ticks of sweeping for each tick of searching.
const SHARE: u64 = 16;
/// A sweep is worth it if the search has met one cell in this many of those that it has passed…
const SPARSEST: i64 = 32;
/// …and has come far enough that an early end would not leave a huge table unused.
const CELLS_PER_MOVE_SEARCHED: i64 = 1024;
const MOST_FAILURES: u32 = 16;

#[derive(Default)]
pub(super) enum Sweep {
    #[default]
    Undecided,
    Running(Progress),
    Complete,
    Abandoned,
}

pub(super) struct Progress {
    /// The axes, the fastest first.
    axes: Vec<usize>,
    extents: Words,
    next: Words,
    failures: u32,
    paused_at: u64,
}

impl Sweep {
    /// Whether it has solved the position that was asked about.
    pub fn is_complete(&self) -> bool {
        matches!(self, Sweep::Complete)
    }

    pub fn take_turn(&mut self, jit: &Jit, line: &Line, table: &Table, root: &[i64]) -> Result<()> {
        let budget = jit.budget();
        match self {
            Sweep::Undecided if let Some(progress) = plan(line, table, root) => {
                let wider: Words =
                    progress.extents.iter().zip(table.dense.shape()).map(|(wanted, own)| own.max(*wanted)).collect();
                let fits = wider[..] == table.dense.shape()[..] || table.reshape(&wider, budget).is_ok();
                table.fill(jit.searcher.interpreter)?;
                *self = if fits { Sweep::Running(progress) } else { Sweep::Abandoned };
            }
            Sweep::Running(progress) if budget.ticks() > progress.paused_at => {}
            _ => return Ok(()),
        }
        let Sweep::Running(progress) = self else { return Ok(()) };
        table.swept.set(true);
        match budget.within_ticks(SHARE, || progress.run(jit, table))? {
            None => progress.paused_at = budget.ticks() + 1,
            Some(()) if jit.known(table, root).is_some() => *self = Sweep::Complete,
            Some(()) => *self = Sweep::Abandoned,
        }
        Ok(())
    }
}

fn plan(line: &Line, table: &Table, root: &[i64]) -> Option<Progress> {
    let (_, key) =
        line.last().filter(|(index, _)| *index == table.index && table.dense.dimensions > 0 && line.len() >= 1024)?;
    let (latest, depth) = (table.schema.flat_words(key), line.len() as i64);
    root.iter().chain(&latest).all(|word| (0..1 << 40).contains(word)).then_some(())?;
    let falling = (0..root.len()).max_by_key(|axis| root[*axis] - latest[*axis])?;
    let mut extents: Words = root.iter().map(|word| word + 1).collect();
    for words in line.recent().filter(|(index, _)| *index == table.index).map(|(_, key)| table.schema.flat_words(key)) {
        (0..root.len())
            .filter(|axis| *axis != falling)
            .for_each(|axis| extents[axis] = extents[axis].max(words[axis].saturating_add(1)));
    }
    let cells = extents.iter().try_fold(1i64, |cells, extent| cells.checked_mul(*extent))?;
    let passed = cells / extents[falling] * (root[falling] - latest[falling]);
    let mut axes: Vec<usize> = (0..root.len()).rev().filter(|axis| *axis != falling).collect();
    axes.push(falling);
    (0 < passed && passed <= SPARSEST * depth && cells <= CELLS_PER_MOVE_SEARCHED * depth).then(|| Progress {
        axes,
        extents,
        next: root.iter().map(|_| 0).collect(),
        failures: 0,
        paused_at: 0,
    })
}

impl Progress {
    fn run(&mut self, jit: &Jit, table: &Table) -> Result<()> {
        while self.failures < MOST_FAILURES && jit.attempt(table, || self.fill(jit, table)) == FAILED {
            let depth = jit.context.unwound.take().len;
            match jit.context.reason.take() {
                Reason::Stop(stop)
                    if !matches!(stop.kind, Kind::Error | Kind::Cycle | Kind::Assertion | Kind::Limit) =>
                {
                    return Err(stop);
                }
                Reason::Retry if depth < 64 => continue,
                _ => self.failures += 1,
            }
            if !self.advance() {
                break;
            }
        }
        // A limit that was the whole query's, and not one position's, comes up again here.
        jit.budget().poll()
    }

    /// Goes on to the end of the box, or to a position that fails.
    fn fill(&mut self, jit: &Jit, table: &Table) -> i64 {
        let slowest = self.axes[self.axes.len() - 1];
        loop {
            jit.budget().set_share(self.next[slowest], self.extents[slowest]);
            // The code runs through a stretch of the last axis by itself.
            let last = self.next.len() - 1;
            let stop = self.extents[last].min(self.next[last] + if self.axes[0] == last { 1 << 16 } else { 1 });
            jit.context.swept_to.set(self.next[last]);
            let outcome = jit.run_inside(table, &self.next, stop);
            // A sweep inside this one may have moved the mark.
            self.next[last] =
                if outcome == FAILED { jit.context.swept_to.get().clamp(self.next[last], stop - 1) } else { stop - 1 };
            if outcome == FAILED {
                return FAILED;
            }
            if !self.advance() {
                return 0;
            }
        }
    }

    #[inline]
    fn advance(&mut self) -> bool {
        self.axes.iter().any(|axis| {
            self.next[*axis] += 1;
            let within = self.next[*axis] < self.extents[*axis];
            self.next[*axis] *= i64::from(within);
            within
        })
    }
}
