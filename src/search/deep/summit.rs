//! Looks for the coordinate at which a climbing line of play will end, by trying positions further and further up.
//!
//! A wrong guess costs time and nothing else, since a sweep from there only stalls.

use super::sweep::{DEEPEST_RETRY, ends_a_sweep};
use super::{FusedRules, Odometer, Reason, Root, Stall};
use crate::diagnostic::Result;
use crate::search::Searcher;
use crate::store::{Extents, cells};

/// A trial starts again when a table has moved under it, so many times at most.
const MOST_RESTARTS: usize = 16;
/// A sweep may start past the end by one part in so many.
const TOLERANCE: i64 = 16;

pub(super) struct Climb<'a> {
    pub root: Root<'a>,
    /// The latest position of the line.
    pub latest: Extents,
    pub axis: usize,
    /// Of a region that has that position.
    pub extents: Extents,
    pub most_cells: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Trial {
    /// Play goes on from there for longer than the stack allows.
    Climbs,
    /// The position is solved, or does not exist.
    Ends,
    /// The rule has an error there, as it may well have past the end.
    Fails,
}

impl Climb<'_> {
    /// The extents of a region that reaches the end. `None` if there is none of the allowed size.
    pub fn summit(mut self, searcher: &Searcher, rules: &impl FusedRules) -> Result<Option<Extents>> {
        let mut low = self.latest[self.axis];
        let mut high = low;
        let mut at_high = Trial::Climbs;
        while at_high == Trial::Climbs {
            low = high;
            high *= 2;
            self.extents[self.axis] = high + 1;
            if cells(&self.root.table.covering(&self.extents)) > self.most_cells
                || self.root.table.cover(&self.extents, searcher.interpreter.budget).is_err()
            {
                return Ok(None);
            }
            at_high = self.trial(rules, high)?;
        }
        while high - low > 1 && (at_high == Trial::Fails || high - low > low / TOLERANCE) {
            let middle = low.midpoint(high);
            match self.trial(rules, middle)? {
                Trial::Climbs => low = middle,
                beyond => (high, at_high) = (middle, beyond),
            }
        }
        self.extents[self.axis] = high + i64::from(at_high == Trial::Ends);
        Ok(Some(self.extents))
    }

    fn trial(&mut self, rules: &impl FusedRules, coordinate: i64) -> Result<Trial> {
        self.latest[self.axis] = coordinate;
        for _ in 0..MOST_RESTARTS {
            let Err(Stall { reason, unwound }) = rules.attempt_cells(self.root.space, &Odometer::at(&self.latest))
            else {
                return Ok(Trial::Ends);
            };
            match reason {
                Reason::Retry if unwound.len < DEEPEST_RETRY => {}
                Reason::Retry => break,
                Reason::Stop(stop) if ends_a_sweep(&stop) => return Err(stop),
                _ => return Ok(Trial::Fails),
            }
        }
        Ok(Trial::Climbs)
    }
}
