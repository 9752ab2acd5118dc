//! The direction in which a search for the winner takes its loops of moves.
//!
//! A won position costs as many moves as come before the first that wins, so a loop that runs the wrong way can make a
//! linear search quadratic. Where won positions are costly, the other direction gets a short trial, and the cheaper stays.
//! Going backwards is allowed only while every move lowers the total of the arguments, so it meets no cycle or endless
//! line that the rule's order would have passed by.

use std::cell::Cell;

use super::{Instance, Jit};
use crate::search::Reversing;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    /// The rule's order, for good.
    Fixed,
    Forwards,
    Backwards,
}

pub(crate) struct Course {
    direction: Cell<Direction>,
    /// Whether the rule has been seen to have a loop of moves that may be long.
    pub(super) has_loops: Cell<bool>,
    /// Set while the planner chooses the direction, so that reviews change nothing.
    pub is_held: Cell<bool>,
    /// The work of the searches that were tried in place of its kernel.
    pub tried: Cell<u64>,
    /// The moves that won positions have tried in this stretch, less its length. A review is due at 0.
    pub(super) scanned: Cell<i64>,
    /// The length of the stretch, and the table's positions at its start.
    stretch: Cell<(i64, i64)>,
    /// In a trial: the moves for each position in the direction that it challenges.
    to_beat: Cell<Option<i64>>,
}

impl Course {
    pub(super) fn new(reversing: Option<Reversing>) -> Self {
        let (direction, first) = match reversing {
            Some(Reversing { first_stretch: 0, .. }) => (Direction::Backwards, i64::MAX),
            Some(Reversing { first_stretch, .. }) => (Direction::Forwards, first_stretch),
            None => (Direction::Fixed, i64::MAX),
        };
        Self {
            direction: direction.into(),
            has_loops: false.into(),
            is_held: false.into(),
            tried: 0.into(),
            scanned: Cell::new(-first),
            stretch: Cell::new((first, 0)),
            to_beat: None.into(),
        }
    }

    pub(super) fn direction(&self) -> Direction {
        self.direction.get()
    }

    /// Whether nothing has ruled out the other direction.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.direction() != Direction::Fixed
    }

    pub fn can_turn(&self) -> bool {
        self.is_open() && self.has_loops.get()
    }
}

impl Instance {
    /// Has its loops go the other way from its next position on, if they can.
    pub fn turn_round(&self) {
        self.course.direction.update(|direction| match direction {
            Direction::Fixed => Direction::Fixed,
            Direction::Forwards => Direction::Backwards,
            Direction::Backwards => Direction::Forwards,
        });
        self.code.shortcut.set(0);
    }
}

pub(super) fn review(jit: &Jit, instance: &Instance) -> i64 {
    let Some(Reversing { costly, share, .. }) = jit.searcher.thresholds.reversing else { return fix(jit, instance) };
    let course = &instance.course;
    let positions = instance.table.positions.get();
    let (length, start) = course.stretch.get();
    let cost = (length + course.scanned.get()) / (positions - start).max(1);
    let (turns, next) = match course.to_beat.take() {
        _ if course.is_held.get() => (false, length.saturating_mul(2)),
        Some(to_beat) => (2 * cost > to_beat, length.saturating_mul(4 * share)),
        None if cost < costly => (false, length.saturating_mul(2)),
        None => {
            course.to_beat.set(Some(cost));
            (true, (length / share).max(1))
        }
    };
    course.stretch.set((next, positions));
    course.scanned.set(-next);
    if turns {
        instance.turn_round();
    }
    0
}

/// A move has failed to descend.
pub(super) fn fix(_: &Jit, instance: &Instance) -> i64 {
    instance.course.direction.set(Direction::Fixed);
    instance.code.solving_units().for_each(|unit| unit.stale.set(true));
    0
}
