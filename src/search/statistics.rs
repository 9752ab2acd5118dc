//! What `--stats` reports: for each game, how it was solved and at what cost.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use indexmap::IndexSet;

use crate::diagnostic::Span;
use crate::value::{GameId, Position, Shape, Value};

const SEARCH: &str = "interpreted search";

#[derive(Default)]
pub(crate) struct Statistics {
    /// Timing and counting moves cost a little, so they are done only on request.
    pub detailed: bool,
    games: RefCell<Records>,
    /// The game and the address of the method's name that were noted last, since that is mostly noted next.
    latest_use: Cell<Option<(GameId, usize)>>,
    /// The game that time is being charged to, and since when.
    running: Cell<Option<(GameId, Instant)>>,
}

#[derive(Clone, Default)]
pub(crate) struct Record {
    pub methods: IndexSet<&'static str>,
    pub positions: u64,
    pub moves: u64,
    pub time: Duration,
    pub bytes: u64,
    /// What keeps it from running faster, and where.
    pub remarks: IndexSet<(Span, String)>,
}

pub(crate) type Records = BTreeMap<GameId, Record>;

impl Record {
    pub fn by(method: &'static str) -> Self {
        Self { methods: IndexSet::from([method]), ..Self::default() }
    }

    pub fn add(&mut self, other: Record) {
        self.methods.extend(other.methods);
        self.positions += other.positions;
        self.moves += other.moves;
        self.time += other.time;
        self.bytes += other.bytes;
        self.remarks.extend(other.remarks);
    }
}

/// Charges time to a game until dropped.
pub(crate) struct Timer<'a>(&'a Statistics, Option<GameId>);

impl Statistics {
    pub fn new(detailed: bool) -> Self {
        Self { detailed, ..Self::default() }
    }

    pub fn records(&self) -> Records {
        self.games.borrow().clone()
    }

    /// Adds what another thread has done.
    pub fn absorb(&self, records: Records) {
        records.into_iter().for_each(|(game, record)| self.games.borrow_mut().entry(game).or_default().add(record));
    }

    pub fn positions(&self) -> u64 {
        self.games.try_borrow().map_or(0, |games| games.values().map(|record| record.positions).sum())
    }

    pub fn forget(&self, game: GameId) {
        self.games.borrow_mut().remove(&game);
    }

    /// Notes a method that served the position's first game.
    pub fn used(&self, position: &Position, method: &'static str) {
        if let Some(game) = first_game(position) {
            self.used_for(game, method);
        }
    }

    pub fn used_for(&self, game: GameId, method: &'static str) {
        let pair = Some((game, method.as_ptr() as usize));
        if self.latest_use.replace(pair) != pair {
            self.games.borrow_mut().entry(game).or_default().methods.insert(method);
        }
    }

    /// Adds to the record of the position's first game.
    pub fn add(&self, position: &Position, record: Record) {
        self.absorb(first_game(position).map(|game| (game, record)).into_iter().collect());
    }

    pub(super) fn searched(&self, position: &Position, moves: usize) {
        let Some(game) = first_game(position) else { return };
        let mut games = self.games.borrow_mut();
        let record = games.entry(game).or_default();
        if !record.methods.iter().any(|method| *method == SEARCH) {
            record.methods.insert(SEARCH);
        }
        record.positions += 1;
        record.moves += moves as u64;
        // An estimate: the entry, the position's node, and a pointer for each part.
        record.bytes += (48 + 5 * size_of::<Value>() + size_of_val(position.parts())) as u64;
    }

    /// Counts what a kernel has done.
    pub fn computed(&self, game: GameId, positions: u64, moves: u64) {
        let record = Record { positions, moves, bytes: positions * size_of::<u32>() as u64, ..Record::default() };
        self.games.borrow_mut().entry(game).or_default().add(record);
    }

    pub fn time(&self, position: &Position) -> Option<Timer<'_>> {
        self.time_game(first_game(position).filter(|_| self.detailed)?)
    }

    #[inline]
    pub fn time_game(&self, game: GameId) -> Option<Timer<'_>> {
        self.detailed.then(|| Timer(self, self.switch_to(Some(game))))
    }

    fn switch_to(&self, game: Option<GameId>) -> Option<GameId> {
        let now = Instant::now();
        let (previous, since) = self.running.replace(game.map(|game| (game, now)))?;
        self.games.borrow_mut().entry(previous).or_default().time += now - since;
        Some(previous)
    }
}

impl Drop for Timer<'_> {
    fn drop(&mut self) {
        self.0.switch_to(self.1);
    }
}

/// The depth is limited, since this is called at each level of a position that may be deeply nested.
fn first_game(position: &Position) -> Option<GameId> {
    fn within(position: &Position, depth: usize) -> Option<GameId> {
        let inner = match position.shape() {
            Shape::Atom(atom) | Shape::Missing(atom) => return Some(atom.game.id),
            Shape::Sum(_) => position.parts(),
            Shape::Misere(inner) | Shape::Multiple(inner, _) => std::slice::from_ref(inner),
            Shape::Every(games) => games,
        };
        within(inner.iter().find(|part| !part.is_zero())?, depth.checked_sub(1)?)
    }
    within(position, 16)
}
