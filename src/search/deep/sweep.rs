//! Solves a dense region from the end that a search is heading for, when that search is passing through most of it.
//!
//! A sweep needs no line of play, so a query fifty million moves deep takes no more memory than its table. It only
//! fills the table ahead of the search, so it needs no proof that moves go down. It may meet positions that the query
//! never reaches: their errors are dropped, and since the search keeps getting turns, their cost is bounded.

use super::line::Line;
use super::summit::Climb;
use super::{FusedRules, Odometer, Reason, Root, Stall};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::{Kind, Result};
use crate::interpret::Withheld;
use crate::search::{Searcher, Sweeping};
use crate::store::volume;
use crate::store::{Extents, MAX_DIMENSIONS, key};
use std::ops::Range;

const MOST_FAILURES: u32 = 16;

/// A stall from deeper than this is a position that leads far up or away, and not a table that has moved.
pub(super) const DEEPEST_RETRY: usize = 64;

pub(super) enum Sweep {
    /// It is considered again when the line has this length.
    Undecided(usize),
    Running {
        progress: Box<Progress>,
        turn: u64,
        /// The count of work at which the search's turn ends.
        due: u64,
    },
    Over,
}

impl Default for Sweep {
    fn default() -> Self {
        Sweep::Undecided(0)
    }
}

pub(super) struct Progress {
    extents: Extents,
    odometer: Odometer,
    failures: u32,
}

impl Sweep {
    /// Sweeps for a while, if it is time. True if that has solved the root.
    pub fn take_turn(&mut self, searcher: &Searcher, rules: &impl FusedRules, root: Root, line: &Line) -> Result<bool> {
        let Sweeping::WhenDeep { depth, sparsest, cells_per_move, cells_per_climb, first_turn, share } =
            searcher.thresholds.sweeping
        else {
            return Ok(false);
        };
        let budget = searcher.interpreter.budget;
        if matches!(*self, Sweep::Undecided(length) if line.len() >= length.max(depth)) {
            *self = Sweep::Undecided(line.len() + line.len() / 8);
            let progress = match heading(line, root).filter(|heading| heading.passed <= sparsest * line.len() as i64) {
                Some(Heading { extents, mut starts, axis, latest, .. }) if latest[axis] > root.point[axis] => {
                    *self = Sweep::Undecided(2 * line.len());
                    let climb =
                        Climb { root, latest, axis, extents, most_cells: cells_per_climb as u64 * line.len() as u64 };
                    let extents = speculate(first_turn, searcher, || climb.summit(searcher, rules))?.flatten();
                    starts[axis] = root.point[axis];
                    extents.map(|extents| Progress::new(&starts, extents, axis, true))
                }
                Some(Heading { extents, starts, axis, .. })
                    if volume(&extents) <= cells_per_move as u64 * line.len() as u64 =>
                {
                    Some(Progress::new(&starts, extents, axis, false))
                }
                _ => None,
            };
            if let Some(progress) = progress {
                *self = match progress.make_room(searcher, rules, root)? {
                    true => Sweep::Running { progress: Box::new(progress), turn: first_turn, due: 0 },
                    false => Sweep::Over,
                };
            }
        }
        let Sweep::Running { progress, turn, due } = self else { return Ok(false) };
        if budget.work() < *due {
            return Ok(false);
        }
        if progress.run_for(*turn, searcher, rules, root)? {
            // The end of a climb is a guess, and may be guessed again.
            *self = if progress.is_downward() { Sweep::Undecided(2 * line.len()) } else { Sweep::Over };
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
    let Some(extents) = extents_below(root).filter(|extents| volume(extents) <= most_cells as u64) else {
        return Ok(());
    };
    let mut progress = Progress::new(&[0; MAX_DIMENSIONS], extents, 0, false);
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

/// Where the line is going.
struct Heading {
    /// The axis along which it has come furthest.
    axis: usize,
    latest: Extents,
    /// Of the region from 0 that has the root and the line's recent positions.
    extents: Extents,
    /// 1 for each other axis that those positions count from 1, as months do, and else 0.
    starts: Extents,
    /// How many cells of that region lie between the root and the latest position.
    passed: i64,
}

fn heading(line: &Line, root: Root) -> Option<Heading> {
    let mut extents = extents_below(root)?;
    let point_of = |key: &[u32]| -> Extents { key::integers(key, root.point.len()).collect() };
    let (_, key) = line.recent().next().filter(|(space, _)| *space == root.space)?;
    let latest = Some(point_of(key)).filter(|latest| is_in_reach(latest))?;
    let distance = |axis: usize| (root.point[axis] - latest[axis]).abs();
    let axis = (0..extents.len()).max_by_key(|axis| (distance(*axis), latest[*axis] < root.point[*axis]))?;
    let mut least = Extents::from_slice(root.point);
    for point in line.recent().filter(|(space, _)| *space == root.space).map(|(_, key)| point_of(key)) {
        for other in (0..point.len()).filter(|other| *other != axis) {
            extents[other] = extents[other].max(point[other].saturating_add(1));
            least[other] = least[other].min(point[other]);
        }
    }
    extents[axis] = extents[axis].max(latest[axis] + 1);
    let cells = extents.iter().try_fold(1i64, |cells, extent| cells.checked_mul(*extent))?;
    let passed = cells / extents[axis] * distance(axis);
    let starts = (0..least.len()).map(|other| i64::from(other != axis && least[other] == 1)).collect();
    (passed > 0).then_some(Heading { axis, latest, extents, starts, passed })
}

/// Does work that the query may never need, for one turn. A `let` that it computes is part of the turn. `None` if the
/// turn ends first, and the default if the work needs a `let` that it may not compute.
fn speculate<T: Default>(turn: u64, searcher: &Searcher, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    let run = || searcher.interpreter.budget.within_work(turn, work);
    Ok(searcher
        .interpreter
        .globals
        .withholding(Withheld::Impure, run)
        .transpose()?
        .unwrap_or_else(|| Some(T::default())))
}

impl Progress {
    /// `starts` has the least coordinate on each axis.
    fn new(starts: &[i64], extents: Extents, slowest: usize, is_downward: bool) -> Self {
        let region: Vec<Range<i64>> =
            starts.iter().zip(&extents).map(|(start, end)| *start.min(&(end - 1))..*end).collect();
        Self { extents, odometer: Odometer::new(&region, slowest, is_downward), failures: 0 }
    }

    fn is_downward(&self) -> bool {
        self.odometer.step < 0
    }

    /// False if there is no memory for the region.
    fn make_room(&self, searcher: &Searcher, rules: &impl FusedRules, root: Root) -> Result<bool> {
        if root.table.cover(&self.extents, searcher.interpreter.budget).is_err() {
            return Ok(false);
        }
        rules.prepare_sweep(root.space, self.is_downward()).map(|()| true)
    }

    /// True if the sweep is over.
    fn run_for(&mut self, turn: u64, searcher: &Searcher, rules: &impl FusedRules, root: Root) -> Result<bool> {
        Ok(speculate(turn, searcher, || self.run(searcher, rules, root))?.is_some())
    }

    fn run(&mut self, searcher: &Searcher, rules: &impl FusedRules, root: Root) -> Result<()> {
        let budget = searcher.interpreter.budget;
        let mut is_over = false;
        while !is_over && self.failures < MOST_FAILURES {
            budget.spend(0)?;
            let (done, total) = self.odometer.share();
            budget.set_share(done, total);
            is_over = match rules.attempt_cells(root.space, &self.odometer) {
                Ok(is_over) => is_over,
                Err(Stall { reason: Reason::Stop(stop), .. }) if ends_a_sweep(&stop) => return Err(stop),
                Err(Stall { reason: Reason::Retry, unwound }) if unwound.len < DEEPEST_RETRY => false,
                Err(_) => {
                    self.failures += 1;
                    !self.odometer.advance()
                }
            };
        }
        // A limit that was the whole query's, and not one position's, comes up again here.
        budget.poll()
    }
}

/// Any other error may be that of a position which the query never reaches.
pub(super) fn ends_a_sweep(stop: &Diagnostic) -> bool {
    matches!(stop.kind, Kind::Paused | Kind::Interrupted | Kind::ClosedPipe)
}
