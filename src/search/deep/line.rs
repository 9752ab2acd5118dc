//! The line of play: the positions that wait on each other, watched for cycles and for running away.

use std::cell::RefCell;

use super::FusedRules;
use crate::diagnostic::{Diagnostic, Result};
use crate::search::{Depth, Searcher};
use crate::store::{Key, Trail};
use crate::value::Position;

/// The work of putting a position on the line, or of taking it off.
pub(super) const ENTRY_WORK: u64 = 32;

#[derive(Default)]
pub(super) struct Line {
    trail: Trail,
    first: Option<(u32, Key)>,
    /// An earlier entry that each new one is compared with. It moves on as the line doubles (Brent's method), so a
    /// cycle is found with no marks in the tables.
    anchor: Option<(usize, u32, Key)>,
    depth: Depth,
}

impl Line {
    pub fn len(&self) -> usize {
        self.trail.len
    }

    /// The last few entries, the last first.
    pub fn recent(&self) -> impl Iterator<Item = (u32, &[u32])> {
        self.trail.backwards().take(1024)
    }

    pub fn spaces(&self) -> impl Iterator<Item = u32> {
        self.trail.backwards().map(|(space, _)| space)
    }

    pub fn pop(&mut self) -> Option<(u32, Key)> {
        self.trail.pop()
    }

    /// Adds the positions that the code was in, which are listed from the innermost.
    pub fn extend(&mut self, searcher: &Searcher, rules: &impl FusedRules, unwound: &Trail) -> Result<()> {
        let budget = searcher.interpreter.budget;
        budget.charge(ENTRY_WORK * unwound.len as u64);
        for (space, key) in unwound.backwards() {
            let index = self.trail.len;
            match &self.anchor {
                Some((at, anchor_space, anchor)) if *at < index && (*anchor_space, &anchor[..]) == (space, key) => {
                    return Err(searcher.cycle(&position(rules, space, key)));
                }
                Some((at, ..)) if *at < index && index <= 2 * at => {}
                _ => self.anchor = Some((index, space, Key::from_slice(key))),
            }
            self.first.get_or_insert_with(|| (space, Key::from_slice(key)));
            self.trail.room_for(key, budget)?;
            self.trail.push(space, key);
        }
        let (Some((first_space, first)), Some((space, key))) = (&self.first, self.trail.last()) else { return Ok(()) };
        self.depth
            .check(searcher, self.trail.len, || (position(rules, *first_space, first), position(rules, space, key)))
    }

    pub fn trace(&self, searcher: &Searcher, rules: &impl FusedRules, error: Diagnostic) -> Diagnostic {
        // The entries are asked for from the last to the first, which is the way that a trail reads.
        let cursor = RefCell::new((self.trail.len, self.trail.backwards()));
        searcher.memo.trace(error, self.trail.len, |index| {
            let (next, entries) = &mut *cursor.borrow_mut();
            if index >= *next {
                *next = self.trail.len;
                *entries = self.trail.backwards();
            }
            let entry = entries.nth(std::mem::replace(next, index) - index - 1);
            entry.map_or_else(Position::zero, |(space, key)| position(rules, space, key))
        })
    }
}

/// For messages only, so a full arena costs no more than the position's name.
fn position(rules: &impl FusedRules, space: u32, key: &[u32]) -> Position {
    rules.position_at(space, key).unwrap_or_else(Position::zero)
}
