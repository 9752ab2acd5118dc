//! The driver's line of play: the positions that wait on each other, watched for cycles and for running away.

use std::cell::RefCell;
use std::rc::Rc;

use super::Jit;
use super::table::{Key, Table, Trail};
use crate::diagnostic::{Diagnostic, Result};
use crate::search::Depth;
use crate::value::Position;

#[derive(Default)]
pub(super) struct Line {
    trail: Trail,
    first: Option<(usize, Key)>,
    /// An earlier entry that each new one is compared with. It moves on as the line doubles (Brent's method), so a
    /// cycle is found with no marks in the tables.
    anchor: Option<(usize, usize, Key)>,
    depth: Depth,
}

impl Line {
    pub fn len(&self) -> usize {
        self.trail.len
    }

    pub fn last(&self) -> Option<(usize, &[u32])> {
        self.trail.last()
    }

    /// The last few entries, the last first.
    pub fn recent(&self) -> impl Iterator<Item = (usize, &[u32])> {
        self.trail.backwards().take(1024)
    }

    pub fn clear(&mut self) {
        self.trail = Trail::default();
    }

    pub fn pop(&mut self, jit: &Jit) -> Option<(Rc<Table>, Key)> {
        self.trail.pop().map(|(table, key)| (Rc::clone(&jit.state.tables.borrow().all[table]), key))
    }

    /// Adds the positions that the code was in, which are listed from the innermost.
    pub fn extend(&mut self, jit: &Jit, unwound: &Trail) -> Result<()> {
        for (table, key) in unwound.backwards() {
            let index = self.trail.len;
            match &self.anchor {
                Some((at, own_table, own_key)) if *at < index && (*own_table, &own_key[..]) == (table, key) => {
                    return Err(jit.searcher.cycle(&position(jit, table, key)));
                }
                Some((at, ..)) if *at < index && index <= 2 * at => {}
                _ => self.anchor = Some((index, table, Key::from_slice(key))),
            }
            self.first.get_or_insert_with(|| (table, Key::from_slice(key)));
            if self.trail.words.capacity() - self.trail.words.len() <= key.len() {
                jit.budget().reserve(self.trail.words.len(), 8)?;
            }
            self.trail.push(table, key);
        }
        let (Some((first_table, first)), Some((table, key))) = (&self.first, self.trail.last()) else { return Ok(()) };
        self.depth
            .check(&jit.searcher, self.trail.len, || (position(jit, *first_table, first), position(jit, table, key)))
    }

    pub fn trace(&self, jit: &Jit, error: Diagnostic) -> Diagnostic {
        // The entries are asked for from the last to the first, which is the way that a trail reads.
        let cursor = RefCell::new((self.trail.len, self.trail.backwards()));
        jit.searcher.memo.trace(error, self.trail.len, |index| {
            let (next, entries) = &mut *cursor.borrow_mut();
            if index >= *next {
                (*next, *entries) = (self.trail.len, self.trail.backwards());
            }
            let entry = entries.nth(std::mem::replace(next, index) - index - 1);
            entry.map_or_else(Position::zero, |(table, key)| position(jit, table, key))
        })
    }
}

/// For messages only, so a full arena costs no more than the position's name.
fn position(jit: &Jit, table: usize, key: &[u32]) -> Position {
    let table = Rc::clone(&jit.state.tables.borrow().all[table]);
    jit.position_of(&table, key).unwrap_or_else(Position::zero)
}
