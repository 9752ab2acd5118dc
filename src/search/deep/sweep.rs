//! Solves a dense region from the bottom up, when a search from the top is descending through most of it.
//!
//! A sweep needs no line of play, so a query fifty million moves deep takes no more memory than its table. It only
//! fills the table ahead of the search, so it needs no proof that moves go down. It may meet positions that the query
//! never reaches: their errors are dropped, and since the search keeps getting turns, their cost is bounded.

use super::line::Line;
use super::{FusedRules, Reason, Root, Stall};
use crate::diagnostic::{Kind, Result};
use crate::interpret::Withheld;
use crate::search::{Searcher, Sweeping};
use crate::store::{Extents, key};

const MOST_FAILURES: u32 = 16;
/// A row is solved in stretches of this many cells.
const STRETCH: i64 = 1 << 16;
/// A stall from deeper than this is a position that leads far up or away, and not a table that has moved.
const DEEPEST_RETRY: usize = 64;

#[derive(Default)]
pub(super) enum Sweep {
    #[default]
    Undecided,
    Running {
        progress: Progress,
        turn: u64,
        /// The count of work at which the search's turn ends.
        due: u64,
    },
    Over,
}

pub(super) struct Progress {
    /// The axes, the fastest first.
    axes: Vec<usize>,
    extents: Extents,
    next: Extents,
    failures: u32,
}

impl Sweep {
    /// Sweeps for a while, if it is time. True if that has solved the root.
    pub fn take_turn(&mut self, searcher: &Searcher, rules: &impl FusedRules, root: Root, line: &Line) -> Result<bool> {
        let Sweeping::WhenDescending { depth, sparsest, cells_per_move, first_turn, share } =
            searcher.thresholds.sweeping
        else {
            return Ok(false);
        };
        let budget = searcher.interpreter.budget;
        if matches!(self, Sweep::Undecided)
            && line.len() >= depth
            && let Some(progress) = plan(line, root, sparsest, cells_per_move)
        {
            *self = match progress.make_room(searcher, rules, root)? {
                true => Sweep::Running { progress, turn: first_turn, due: 0 },
                false => Sweep::Over,
            };
        }
        let Sweep::Running { progress, turn, due } = self else { return Ok(false) };
        if budget.work() < *due {
            return Ok(false);
        }
        if progress.run_for(*turn, searcher, rules, root)? {
            *self = Sweep::Over;
            return Ok(root
                .table
                .dense
                .index_of(root.point)
                .is_some_and(|index| root.table.dense.get(index).is_some()));
        }
        *due = budget.work() + *turn / share;
        *turn *= 2;
        Ok(false)
    }
}

pub(super) fn at_once(searcher: &Searcher, rules: &impl FusedRules, root: Root, most_cells: i64) -> Result<()> {
    let Some(extents) = extents_below(root).filter(|extents| crate::store::volume(extents) <= most_cells as u64) else {
        return Ok(());
    };
    let mut progress = Progress::new(extents, 0);
    if progress.make_room(searcher, rules, root)? {
        progress.run_for(1024 * most_cells as u64, searcher, rules, root)?;
    }
    Ok(())
}

fn is_in_reach(point: &[i64]) -> bool {
    point.iter().all(|coordinate| (0..1 << 40).contains(coordinate))
}

fn extents_below(root: Root) -> Option<Extents> {
    (root.table.dense.dimensions > 0 && is_in_reach(root.point))
        .then(|| root.point.iter().map(|coordinate| coordinate + 1).collect())
}

/// A sweep is worth it if the search has met many of the cells that it has passed, and has come far enough that an
/// early end would not leave a huge table unused.
fn plan(line: &Line, root: Root, sparsest: i64, cells_per_move: i64) -> Option<Progress> {
    let mut extents = extents_below(root)?;
    let point_of = |key: &[u32]| -> Extents { key::integers(key, root.point.len()).collect() };
    let (_, key) = line.recent().next().filter(|(space, _)| *space == root.space)?;
    let latest = Some(point_of(key)).filter(|latest| is_in_reach(latest))?;
    let fall = |axis: usize| root.point[axis] - latest[axis];
    let falling = (0..extents.len()).max_by_key(|axis| fall(*axis))?;
    for point in line.recent().filter(|(space, _)| *space == root.space).map(|(_, key)| point_of(key)) {
        for axis in (0..point.len()).filter(|axis| *axis != falling) {
            extents[axis] = extents[axis].max(point[axis].saturating_add(1));
        }
    }
    let cells = extents.iter().try_fold(1i64, |cells, extent| cells.checked_mul(*extent))?;
    let passed = cells / extents[falling] * fall(falling).max(0);
    let depth = line.len() as i64;
    (0 < passed && passed <= sparsest * depth && cells <= cells_per_move * depth)
        .then(|| Progress::new(extents, falling))
}

impl Progress {
    fn new(extents: Extents, slowest: usize) -> Self {
        let axes = (0..extents.len()).rev().filter(|axis| *axis != slowest).chain([slowest]).collect();
        Self { axes, next: extents.iter().map(|_| 0).collect(), extents, failures: 0 }
    }

    /// False if there is no memory for the region.
    fn make_room(&self, searcher: &Searcher, rules: &impl FusedRules, root: Root) -> Result<bool> {
        if root.table.cover(&self.extents, searcher.interpreter.budget).is_err() {
            return Ok(false);
        }
        rules.prepare_sweep(root.space).map(|()| true)
    }

    /// True if the sweep is over. A `let` that it computes is part of its turn, since the query may never need it.
    fn run_for(&mut self, turn: u64, searcher: &Searcher, rules: &impl FusedRules, root: Root) -> Result<bool> {
        let run = || searcher.interpreter.budget.within_work(turn, || self.run(searcher, rules, root));
        Ok(searcher.interpreter.globals.withholding(Withheld::Impure, run).transpose()? != Some(None))
    }

    fn run(&mut self, searcher: &Searcher, rules: &impl FusedRules, root: Root) -> Result<()> {
        let budget = searcher.interpreter.budget;
        let slowest = self.axes[self.axes.len() - 1];
        let last = self.next.len() - 1;
        while self.failures < MOST_FAILURES {
            budget.set_share(self.next[slowest], self.extents[slowest]);
            // The code runs through a stretch of the last axis by itself.
            let stop = self.extents[last].min(self.next[last] + if self.axes[0] == last { STRETCH } else { 1 });
            match rules.attempt_row(root.space, &self.next, stop) {
                Ok(()) => self.next[last] = stop - 1,
                Err((reached, Stall { reason, unwound })) => {
                    // A sweep inside this one may have moved the mark.
                    self.next[last] = reached.clamp(self.next[last], stop - 1);
                    match reason {
                        Reason::Stop(stop)
                            if matches!(stop.kind, Kind::Paused | Kind::Interrupted | Kind::ClosedPipe) =>
                        {
                            return Err(stop);
                        }
                        Reason::Retry if unwound.len < DEEPEST_RETRY => continue,
                        _ => self.failures += 1,
                    }
                }
            }
            if !self.advance() {
                break;
            }
        }
        // A limit that was the whole query's, and not one position's, comes up again here.
        budget.poll()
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
