//! Win, loss or draw and nothing more, which needs few of a graph's edges.
//!
//! A position is examined against what is known so far. A move to a lost one ends that at once, and a move to a won one
//! is forgotten. Only the moves to open positions are kept, for retrograde analysis. Where those are many, they are not
//! kept either: the position is examined again after the others have been settled, which mostly decides it.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use super::graph::{Node, Reversed};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::game::Outcome;
use crate::search::{Breadth, MoveSource, Searcher};
use crate::store::{Extents, Key, MAX_ANSWER, Table, key};
use crate::value::Position;

/// The work of examining a position, apart from its moves.
const POSITION_WORK: u64 = 64;

/// Finds what a position's moves lead to.
pub(crate) trait Examiner: MoveSource {
    /// Numbers each new successor in the frontier. Appends the open ones to `open`, if there are at most `most`.
    /// `None` if it cannot.
    fn examine(
        &self,
        key: &[u32],
        frontier: &Rc<Frontier>,
        most: usize,
        open: &mut Vec<Node>,
    ) -> Result<Option<Examined>>;
}

pub(crate) enum Examined {
    Won,
    /// So many moves lead to positions that are not decided, and all others to won ones.
    Open(usize),
}

/// The positions that have been met, by number. One that is still open once its batch is done is drawn.
#[derive(Default)]
pub(crate) struct Frontier {
    pub is_misere: bool,
    /// Whether it only numbers the positions, for a graph with all their moves.
    pub keeps_all: bool,
    /// Each position's number, by the space of its key.
    numbers: RefCell<Vec<Option<Rc<Table>>>>,
    outcomes: RefCell<Vec<Outcome>>,
    /// Where `outcomes` lies, for compiled code.
    pub address: Cell<i64>,
    /// The keys that have not been examined, in the order of their numbers, each after its length.
    waiting: RefCell<VecDeque<u32>>,
    is_busy: Cell<bool>,
}

/// The positions that one query has added.
struct Batch<'a> {
    frontier: &'a Frontier,
    first: usize,
    /// For each position, how many of its kept moves are not known to lose.
    open_moves: Vec<u32>,
    /// The positions whose sources have not heard of their outcome.
    decided: Vec<u32>,
    /// The positions with too many open moves to keep.
    wide: Vec<(usize, Key)>,
    /// The moves that have been kept and not yet turned round: their targets, and each source with its number of them.
    targets: Vec<Node>,
    sources: Vec<(u32, u32)>,
    reversed: Vec<Reversed>,
}

impl Frontier {
    pub fn new(is_misere: bool) -> Self {
        Self { is_misere, ..Self::default() }
    }

    pub(super) fn keeping_all(is_misere: bool) -> Self {
        Self { keeps_all: true, ..Self::new(is_misere) }
    }

    /// How many numbers have been given out.
    pub(super) fn len(&self) -> usize {
        self.outcomes.borrow().len()
    }

    pub(super) fn skip_to(&self, number: usize) {
        self.outcomes.borrow_mut().resize(number, Outcome::Drawn);
    }

    pub(super) fn add_root(&self, rules: &dyn Examiner, root: &[u32], budget: &Budget) -> Result<usize> {
        Ok(self.add(&self.numbers(root[0], rules.integers_in(root)), root, budget)? as usize)
    }

    /// The table stays where it is for as long as the frontier lasts. `integers` is as for `Table::new`.
    pub fn numbers(&self, space: u32, integers: usize) -> Rc<Table> {
        let mut all = self.numbers.borrow_mut();
        let spaces = all.len().max(space as usize + 1);
        all.resize(spaces, None);
        Rc::clone(all[space as usize].get_or_insert_with(|| Table::new(integers, MAX_ANSWER + 1, i64::MAX).into()))
    }

    /// The number of the position with this key, which joins those that wait if it is new.
    #[inline]
    pub fn number(&self, table: &Table, key: &[u32], budget: &Budget) -> Result<i64> {
        table.get(&key[1..]).map_or_else(|| self.add(table, key, budget), Ok)
    }

    fn add(&self, table: &Table, key: &[u32], budget: &Budget) -> Result<i64> {
        let mut outcomes = self.outcomes.borrow_mut();
        let number = outcomes.len() as i64;
        if number == MAX_ANSWER {
            return Err(too_large());
        }
        budget.room_for_one(&outcomes)?;
        outcomes.push(Outcome::Drawn);
        self.address.set(outcomes.as_ptr() as i64);
        let point: Extents = key::integers(&key[1..], table.dense.dimensions).collect();
        if table.dense.index_of(&point).is_none() {
            table.make_room(&point, budget);
        }
        self.waiting.borrow_mut().extend([key.len() as u32].iter().chain(key));
        table.insert(&point, &key[1..], number, budget).map(|()| number)
    }

    pub fn bytes(&self) -> usize {
        self.outcomes.borrow().len() + self.numbers.borrow().iter().flatten().map(|table| table.bytes()).sum::<usize>()
    }

    pub fn clear(&self) {
        self.numbers.borrow().iter().flatten().for_each(|table| table.clear());
        self.outcomes.take();
        self.waiting.take();
    }

    /// The position's number, if it belongs to a batch that is done.
    #[inline]
    pub(super) fn find(&self, key: &[u32]) -> Option<usize> {
        let number =
            self.numbers.borrow().get(key[0] as usize)?.as_ref()?.get(&key[1..]).filter(|_| !self.is_busy())?;
        Some(number as usize)
    }

    #[inline]
    pub fn known(&self, key: &[u32]) -> Option<Outcome> {
        self.find(key).map(|number| self.outcomes.borrow()[number])
    }

    /// Does a batch. One that is cut short takes all the numbers with it.
    pub(super) fn while_busy<T>(&self, batch: impl FnOnce() -> Result<Option<T>>) -> Result<Option<T>> {
        self.is_busy.set(true);
        let done = batch();
        self.is_busy.set(false);
        if !matches!(done, Ok(Some(_))) {
            self.clear();
        }
        done
    }

    /// Whether a batch is being solved, so that a query inside a rule must go elsewhere.
    pub fn is_busy(&self) -> bool {
        self.is_busy.get()
    }

    /// For a root that is not known. `None` if the examiner cannot do it.
    pub(super) fn solve(
        self: &Rc<Self>,
        searcher: &Searcher,
        rules: &dyn Examiner,
        root: &[u32],
    ) -> Result<Option<Outcome>> {
        let first = self.len();
        Ok(self.while_busy(|| self.solve_batch(searcher, rules, root))?.map(|()| self.outcomes.borrow()[first]))
    }

    fn solve_batch(self: &Rc<Self>, searcher: &Searcher, rules: &dyn Examiner, root: &[u32]) -> Result<Option<()>> {
        let budget = searcher.interpreter.budget;
        let position = |key: &[u32]| rules.position_of(key).unwrap_or_else(Position::zero);
        let first = self.add_root(rules, root, budget)?;
        let mut batch = Batch::new(self, first);
        let examine = |batch: &mut Batch, node: usize, key: Key, most: usize| {
            let trace = |error| searcher.memo.trace(error, 1, |_| position(&key));
            let Some(examined) = rules.examine(&key, self, most, &mut batch.targets).map_err(trace)? else {
                return Ok(false);
            };
            batch.note(node, key, examined, most, budget).map(|()| true)
        };
        let mut breadth = Breadth::default();
        let mut most = searcher.thresholds.kept_moves;
        while let Some(key) = self.next_waiting() {
            let node = batch.open_moves.len();
            let met = self.outcomes.borrow().len() - first;
            breadth.check(searcher, node, met - 1, || (position(root), position(&key)))?;
            batch.open_moves.push(0);
            if !examine(&mut batch, node, key, most)? {
                return Ok(None);
            }
        }
        // A position that is still open has shown all its moves, so examining it again meets nothing new.
        for round in 1.. {
            if !batch.propagate(budget)? {
                break;
            }
            if round == searcher.thresholds.examinations {
                most = usize::MAX;
            }
            for (node, key) in std::mem::take(&mut batch.wide) {
                if !examine(&mut batch, node, key, most)? {
                    return Ok(None);
                }
            }
            // That holds unless the keys have changed their types meanwhile.
            if !self.waiting.borrow().is_empty() {
                return Ok(None);
            }
        }
        Ok(Some(()))
    }

    pub(super) fn next_waiting(&self) -> Option<Key> {
        let mut waiting = self.waiting.borrow_mut();
        let length = waiting.pop_front()?;
        (0..length).map(|_| waiting.pop_front()).collect()
    }
}

impl<'a> Batch<'a> {
    fn new(frontier: &'a Frontier, first: usize) -> Self {
        Self {
            frontier,
            first,
            open_moves: Vec::new(),
            decided: Vec::new(),
            wide: Vec::new(),
            targets: Vec::new(),
            sources: Vec::new(),
            reversed: Vec::new(),
        }
    }

    fn note(&mut self, node: usize, key: Key, examined: Examined, most: usize, budget: &Budget) -> Result<()> {
        match examined {
            Examined::Won | Examined::Open(0) => {
                let outcome = if let Examined::Won = examined { Outcome::Won } else { Outcome::Lost };
                self.frontier.outcomes.borrow_mut()[self.first + node] = outcome;
                self.decided.push(node as u32);
            }
            Examined::Open(count) if count > most => self.wide.push((node, key)),
            Examined::Open(count) => {
                if self.targets.len() > MAX_ANSWER as usize {
                    return Err(too_large());
                }
                if self.targets.capacity() - self.targets.len() < count {
                    budget.reserve(self.targets.len(), 2 * size_of::<Node>())?;
                }
                self.open_moves[node] = count as u32;
                self.sources.push((node as u32, count as u32));
            }
        }
        budget.spend(POSITION_WORK)
    }

    /// Settles all that follows through the kept moves. False if nothing had been decided since the last time.
    fn propagate(&mut self, budget: &Budget) -> Result<bool> {
        if self.decided.is_empty() {
            return Ok(false);
        }
        let targets = std::mem::take(&mut self.targets);
        let sources = std::mem::take(&mut self.sources);
        if !targets.is_empty() {
            let rows = sources.iter().scan(&targets[..], |rest, (source, count)| {
                Some((*source as usize, rest.split_off(..*count as usize)?))
            });
            self.reversed.push(Reversed::of(rows, self.first, self.open_moves.len(), targets.len(), budget)?);
        }
        drop((targets, sources));
        let outcomes = &mut self.frontier.outcomes.borrow_mut()[self.first..];
        let mut done = 0;
        while let Some(node) = self.decided.get(done).map(|node| *node as usize) {
            budget.poll()?;
            let is_lost = outcomes[node] == Outcome::Lost;
            for source in self.reversed.iter().flat_map(|reversed| reversed.sources(node)) {
                match self.open_moves[source] {
                    0 => {}
                    open if is_lost || open == 1 => {
                        self.open_moves[source] = 0;
                        outcomes[source] = if is_lost { Outcome::Won } else { Outcome::Lost };
                        self.decided.push(source as u32);
                    }
                    _ => self.open_moves[source] -= 1,
                }
            }
            done += 1;
        }
        self.decided.clear();
        Ok(true)
    }
}

fn too_large() -> Diagnostic {
    Diagnostic::limit("this game has cycles, and more than 2 ** 31 positions or open moves")
        .help("ask about a smaller position")
}
