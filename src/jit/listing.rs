//! A position's moves as keys, from compiled code.

use std::ops::Range;
use std::rc::Rc;

use super::Jit;
use super::lower::{Unit, compile_listing};
use super::pruned::{Knowledge, Known};
use super::runtime::convert::items;
use super::runtime::{FAILED, Reason};
use super::table::{MAX_ANSWER, Table};
use super::types::{Sequence, Type, split};
use crate::diagnostic::{Kind, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Listing {
    AsWritten,
    /// With each `same` applied, and with the parts whose values are known folded into their move's.
    Simplified,
    /// Just their number.
    Counted,
}

/// A position of any table.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    /// One more than its table's index, and then its key there.
    pub key: &'a [u32],
    /// The sum of its numbers and lengths.
    pub size: i64,
}

#[derive(Default)]
pub(super) struct Listed {
    keys: Vec<u32>,
    /// Where each part's key lies, and its size.
    parts: Vec<(u32, u32, i64)>,
    /// For each move: where its parts lie, and the value of those that are not listed.
    moves: Vec<(Range<usize>, u32)>,
    /// Where the parts of the move that is being listed start.
    next_part: usize,
    /// How many moves have had their known parts folded.
    folded: usize,
    /// The listing ends at a move that is known to have this value.
    pub goal: Option<u32>,
    pub has_met_goal: bool,
    /// The least and the greatest size of any part.
    pub sizes: Option<(i64, i64)>,
}

impl Listed {
    pub fn each(&self) -> impl Iterator<Item = (Range<usize>, u32)> {
        self.moves.iter().cloned()
    }

    /// Folds the known parts of the latest moves into their values. The later this is, the more of their records have arrived.
    #[inline]
    fn fold(&mut self, known: &Known) {
        while self.folded < self.moves.len() && !self.has_met_goal {
            let (mut parts, mut value) = self.moves[self.folded].clone();
            for index in parts.clone().rev() {
                if let Knowledge::Value(own) = known.get(self.part(index).key) {
                    (value, parts.end) = (value ^ own, parts.end - 1);
                    self.parts[index] = self.parts[parts.end];
                }
            }
            self.has_met_goal = parts.is_empty() && self.goal == Some(value);
            self.moves[self.folded] = (parts, value);
            self.folded += 1;
        }
    }

    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    #[inline]
    pub fn part(&self, index: usize) -> Part<'_> {
        let (start, end, size) = self.parts[index];
        Part { key: &self.keys[start as usize..end as usize], size }
    }

    #[inline(always)]
    pub fn push(&mut self, jit: &Jit, table: &Table, words: &[i64]) -> Option<Part<'_>> {
        let start = self.keys.len();
        self.keys.push(table.index as u32 + 1);
        table.schema.pack_onto(words, &jit.searcher.interpreter, &mut self.keys)?;
        let size = match table.schema.types[..] {
            [Type::Board] => cell_count(words),
            _ => size(words, &table.schema.types),
        };
        self.sizes = Some(self.sizes.map_or((size, size), |(least, most)| (least.min(size), most.max(size))));
        self.parts.push((start as u32, u32::try_from(self.keys.len()).ok()?, size));
        Some(self.part(self.parts.len() - 1))
    }
}

#[inline]
fn cell_count(board: &[i64]) -> i64 {
    (board[0].count_ones() + board[1].count_ones()).into()
}

fn size(words: &[i64], types: &[Type]) -> i64 {
    let own = |(ty, words): (&Type, &[i64])| match ty {
        Type::Int | Type::Bool => words[0],
        Type::Board => cell_count(words),
        Type::Sequence(Sequence::Set, _) => words[1],
        Type::Sequence(_, item) => {
            items(words, item).fold(words[1], |sum, own| sum.wrapping_add(size(own, std::slice::from_ref(item))))
        }
        Type::Tuple(fields) => size(words, fields),
        _ => 0,
    };
    match types {
        [only] => own((only, words)),
        _ => split(types, words).map(own).fold(0, i64::wrapping_add),
    }
}

impl Jit<'_> {
    pub(super) fn table_of(&self, key: &[u32]) -> Rc<Table> {
        Rc::clone(&self.state.tables.borrow().all[key[0] as usize - 1])
    }

    /// Fills `listed`, and gives the number of moves. `None` if the code gives up, which the interpreter must look into.
    pub(super) fn list(&self, key: &[u32], listing: Listing, listed: &mut Box<Listed>) -> Result<Option<usize>> {
        let table = self.table_of(key);
        let Some(unit) = self.listing_code(&table, listing) else { return Ok(None) };
        listed.keys.clear();
        listed.parts.clear();
        listed.moves.clear();
        (listed.next_part, listed.folded, listed.has_met_goal, listed.sizes) = (0, 0, false, None);
        // A query inside the rule may list moves too, and finds these set aside.
        std::mem::swap(listed, &mut self.context.listed.borrow_mut());
        let run =
            || table.schema.unpack(&key[1..], &self.context.arena).map_or(FAILED, |words| unit.code.enter(&words));
        let count = self.hosting(run);
        std::mem::swap(listed, &mut self.context.listed.borrow_mut());
        if count != FAILED {
            if listing == Listing::Simplified {
                listed.fold(&self.state.pruned.borrow());
            }
            if listing != Listing::Counted {
                table.listed.set((table.listed.get().0 + 1, table.listed.get().1 + count as u64));
            }
            return Ok(Some(count as usize));
        }
        // Constants that it awaited may have values by the next time.
        table.listings[listing as usize].borrow_mut().take_if(|_| !unit.awaited.is_empty());
        match self.context.reason.take() {
            Reason::Stop(stop) if !matches!(stop.kind, Kind::Error | Kind::Cycle | Kind::Assertion) => Err(stop),
            _ => Ok(None),
        }
    }

    #[inline]
    fn listing_code(&self, table: &Table, listing: Listing) -> Option<Rc<Unit>> {
        let slot = &table.listings[listing as usize];
        if slot.borrow().is_none() {
            let unit = compile_listing(self, table, listing).ok();
            table.callout.set(table.callout.get().or(unit.as_ref().and_then(|unit| unit.callout)));
            slot.replace(Some(unit.map(Rc::new)));
        }
        slot.borrow().clone().flatten()
    }
}

/// Takes the key from `scratch`.
pub(super) extern "C" fn add_part(jit: &Jit, table: &Table, folds: i64) -> i64 {
    let Ok(mut listed) = jit.context.listed.try_borrow_mut() else { return FAILED };
    let list = &mut **listed;
    let Some(part) = jit.context.with_key(&table.schema, move |own| list.push(jit, table, own)) else {
        return FAILED;
    };
    if folds != 0 {
        jit.state.pruned.borrow().prefetch(part.key);
    }
    0
}

/// Gives 1 if the goal is met.
pub(super) extern "C" fn end_move(jit: &Jit, value: i64) -> i64 {
    let listed = &mut **jit.context.listed.borrow_mut();
    if value > MAX_ANSWER {
        return FAILED;
    }
    let start = std::mem::replace(&mut listed.next_part, listed.parts.len());
    listed.moves.push((start..listed.next_part, value as u32));
    if listed.goal.is_some() {
        listed.fold(&jit.state.pruned.borrow());
    }
    jit.context.or_stop(jit.budget().room_for_one(&listed.moves).map(|()| listed.has_met_goal.into()))
}
