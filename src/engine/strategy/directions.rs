//! Gives a long search for a winner turns in both directions of its loops.
//!
//! The direction that takes the larger steps often ends at once, where the other would solve every position below. Its
//! line of play is the shorter, so that one gets most of the work. Both fill the same table.

use crate::diagnostic::Result;
use crate::engine::Engine;
use crate::jit::{Jit, Keyed};
use crate::search::{Filler, Reversing};
use crate::store::volume;

/// The turn of the direction with the longer line is the other's divided by this.
const HANDICAP: u64 = 8;
/// If both lines are this long, neither direction will end soon.
const LONG_LINE: usize = 1024;

/// A kernel is put off only for a position whose region has so many times the cells of the present one…
const FAR: u64 = 16;
/// …and for one part in so many of its own work.
const KERNEL_SHARE: u64 = 16;
/// With less work than the first, the kernel is done before the rule has been compiled.
const TRIAL_WORK: [u64; 2] = [1 << 18, 1 << 27];

enum Turn {
    Over(Option<i64>),
    /// With the length of the line of play.
    Paused(usize),
}

impl Engine {
    /// Solves the position into its table.
    #[inline]
    pub(super) fn either_way(&self, jit: &Jit, position: Keyed) -> Result<Option<i64>> {
        let instance = position.instance;
        let first_turn = match self.strategy.thresholds.reversing {
            Some(Reversing { first_stretch: 1.., first_turn, .. }) if instance.course.is_open() => first_turn,
            _ => return jit.solve(position),
        };
        let turn = match instance.filler.as_ref().filter(|filler| !filler.is_retired()) {
            Some(filler) => self.before_kernel(jit, position, filler)?,
            None => match self.turn(jit, position, first_turn)? {
                Turn::Paused(line) => self.in_turns(jit, position, first_turn, line)?,
                over => over,
            },
        };
        if let Turn::Over(answer) = turn { Ok(answer) } else { jit.solve(position) }
    }

    #[inline]
    fn turn(&self, jit: &Jit, position: Keyed, work: u64) -> Result<Turn> {
        let mut line = 0;
        let search = || jit.solve(position).inspect_err(|stop| line = stop.trail.len());
        Ok(self.budget.within_work(work, search)?.map_or(Turn::Paused(line), Turn::Over))
    }

    /// The same, in the present direction alone.
    fn held_turn(&self, jit: &Jit, position: Keyed, work: u64) -> Result<Turn> {
        let is_held = &position.instance.course.is_held;
        is_held.set(true);
        let turn = self.turn(jit, position, work);
        is_held.set(false);
        turn
    }

    /// The same, in the other direction, which stays only if it ends the search.
    fn other_way(&self, jit: &Jit, position: Keyed, work: u64) -> Result<Turn> {
        position.instance.turn_round();
        let turn = self.held_turn(jit, position, work);
        if !matches!(turn, Ok(Turn::Over(_))) {
            position.instance.turn_round();
        }
        turn
    }

    /// The present direction has just had this much work, and had a line of this length.
    #[cold]
    fn in_turns(&self, jit: &Jit, position: Keyed, mut work: u64, mut line: usize) -> Result<Turn> {
        let instance = position.instance;
        while instance.course.can_turn() {
            let other = match self.other_way(jit, position, work / HANDICAP)? {
                Turn::Paused(other) => other,
                over => return Ok(over),
            };
            if 2 * other < line {
                instance.turn_round();
            }
            if line.min(other) >= LONG_LINE {
                break;
            }

            work = work.saturating_mul(2);
            match self.held_turn(jit, position, work)? {
                Turn::Paused(latest) => line = latest,
                over => return Ok(over),
            }
        }
        Ok(Turn::Paused(line))
    }

    /// A kernel solves every position below the one that is asked about, so the rule gets a short try first.
    #[inline]
    fn before_kernel(&self, jit: &Jit, position: Keyed, filler: &Filler) -> Result<Turn> {
        let instance = position.instance;
        let tried = &instance.course.tried;
        let cells = position.cells_below();
        let work = (cells.saturating_mul(filler.kernel.work_per_cell()) / KERNEL_SHARE)
            .min(TRIAL_WORK[1])
            .saturating_sub(tried.get());
        if work < TRIAL_WORK[0] || cells / FAR < volume(&instance.table.dense.shape()) {
            return Ok(Turn::Paused(0));
        }

        let before = self.budget.work();
        let turn = filler.while_suspended(|| {
            let mut length = TRIAL_WORK[0] / 4;
            while self.budget.work() - before < work {
                if let over @ Turn::Over(_) = self.held_turn(jit, position, length)? {
                    return Ok(over);
                }
                if instance.course.can_turn()
                    && let over @ Turn::Over(_) = self.other_way(jit, position, length)?
                {
                    return Ok(over);
                }
                length = (2 * length).min(work / 4);
            }
            Ok(Turn::Paused(0))
        });
        tried.set(tried.get() + (self.budget.work() - before));
        turn
    }
}
