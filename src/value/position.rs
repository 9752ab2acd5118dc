//! Positions: a game with its arguments, and the ways to play several together.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use smallvec::SmallVec;

use super::{Value, brief, descend};
use crate::diagnostic::{Diagnostic, Result, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct GameId(pub usize);

/// What a position knows of its game. The rule itself is not a value.
pub(crate) struct Signature {
    pub id: GameId,
    pub name: Rc<str>,
    pub parameters: Vec<Rc<str>>,
    /// The game's `where` condition.
    pub condition: Option<Span>,
}

pub(crate) type Arguments = SmallVec<[Value; 2]>;

/// One game with its arguments.
#[derive(Clone)]
pub(crate) struct Atom {
    pub game: Rc<Signature>,
    pub arguments: Arguments,
}

#[derive(Clone)]
pub(crate) struct Position(pub(super) Rc<Node>);

pub(super) struct Node {
    pub shape: Shape,
    /// 0 until it is first needed.
    pub hash: Cell<u64>,
}

/// A side of a sum.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum End {
    Front,
    Back,
}

pub(crate) enum Shape {
    Atom(Atom),
    /// A position that its game's `where` rules out. It swallows whatever it is made part of, and a move to it is none.
    Missing(Atom),
    /// No parts, or at least two, each an atom, an `every` or a multiple.
    Sum(Parts),
    /// So many copies of a position that has no multiple in it, if they make more than `MOST_WRITTEN_OUT` games.
    Multiple(Position, u64),
    Misere(Position),
    Every(Vec<Position>),
}

#[derive(Default)]
pub(crate) struct Parts {
    /// The first `unused` are room to grow at the front.
    written: Vec<Position>,
    unused: usize,
    /// How many games there are, with each copy in a multiple.
    games: u64,
    pub(super) ascending: OnceCell<Box<[(Position, u64)]>>,
}

impl Parts {
    fn put_in_front(&mut self, parts: &[Position]) {
        if self.unused < parts.len() {
            let room = parts.len() + self.written.len();
            self.written.splice(..0, std::iter::repeat_n(parts[0].clone(), room));
            self.unused += room;
        }
        self.unused -= parts.len();
        self.written[self.unused..][..parts.len()].clone_from_slice(parts);
    }
}

impl Position {
    pub fn new(shape: Shape) -> Self {
        Self(Rc::new(Node { shape, hash: Cell::new(0) }))
    }

    pub fn zero() -> Self {
        Self::new(Shape::Sum(Parts::default()))
    }

    /// For callers that know the position to exist.
    pub fn of(game: &Rc<Signature>, arguments: impl IntoIterator<Item = Value>) -> Self {
        Self::new(Shape::Atom(Atom { game: Rc::clone(game), arguments: arguments.into_iter().collect() }))
    }

    pub fn sum(positions: impl IntoIterator<Item = Position>) -> Result<Self> {
        positions.into_iter().try_fold(Self::zero(), |total, next| total.plus(&next))
    }

    pub fn plus(mut self, other: &Position) -> Result<Self> {
        self.add(other, End::Back).map(|()| self)
    }

    /// Adds in place, if this sum has one owner. On an error it is as it was.
    pub fn add(&mut self, other: &Position, end: End) -> Result<()> {
        let yields = self.is_zero() || (other.is_missing() && (end == End::Front || !self.is_missing()));
        if yields {
            *self = other.clone();
        }
        if yields || other.is_zero() || self.is_missing() {
            return Ok(());
        }
        if self.is_misere() || other.is_misere() {
            return Err(misere_in_a_sum());
        }
        let games = super::multiple::counted(self.games().checked_add(other.games()))?;
        if let Some(Node { shape: Shape::Sum(parts), hash }) = Rc::get_mut(&mut self.0) {
            hash.set(0);
            parts.ascending.take();
            parts.games = games;
            match end {
                End::Front => parts.put_in_front(other.parts()),
                End::Back => parts.written.extend_from_slice(other.parts()),
            }
            return Ok(());
        }
        let sides = if end == End::Front { [other.parts(), self.parts()] } else { [self.parts(), other.parts()] };
        *self = Self::new(Shape::Sum(Parts { written: sides.concat(), games, ..Parts::default() }));
        Ok(())
    }

    /// How many games are played side by side, with each copy in a multiple.
    pub fn games(&self) -> u64 {
        match self.shape() {
            Shape::Sum(parts) => parts.games,
            Shape::Multiple(copied, times) => copied.games() * times,
            _ => 1,
        }
    }

    pub fn misere(self) -> Self {
        if self.is_misere() || self.is_missing() { self } else { Self::new(Shape::Misere(self)) }
    }

    pub fn every(games: Vec<Position>) -> Result<Self> {
        if let Some(missing) = games.iter().find(|game| game.is_missing()) {
            return Ok(missing.clone());
        }
        if games.iter().any(Position::is_misere) {
            return Err(Diagnostic::error("a misère position cannot be part of `every`")
                .help("the last turn of the whole game is what counts: write `misere(every(ps))`"));
        }
        Ok(Self::new(Shape::Every(games)))
    }

    #[inline]
    pub fn shape(&self) -> &Shape {
        &self.0.shape
    }

    #[inline]
    pub fn atom(&self) -> Option<&Atom> {
        match self.shape() {
            Shape::Atom(atom) => Some(atom),
            _ => None,
        }
    }

    /// A sum's parts in the order written; any other position, a multiple too, is its own one part.
    pub fn parts(&self) -> &[Position] {
        match self.shape() {
            Shape::Sum(parts) => &parts.written[parts.unused..],
            _ => std::slice::from_ref(self),
        }
    }

    /// This sum with one part replaced, the others in place.
    pub fn replacing(&self, index: usize, replacement: &Position) -> Result<Self> {
        let parts = self.parts();
        Self::sum(parts[..index].iter().chain([replacement]).chain(&parts[index + 1..]).cloned())
    }

    /// The position without its `misere`, and whether it had one.
    pub fn convention(&self) -> (&Position, bool) {
        match self.shape() {
            Shape::Misere(inner) => (inner, true),
            _ => (self, false),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.parts().is_empty()
    }

    pub fn is_sum(&self) -> bool {
        matches!(self.shape(), Shape::Sum(_) | Shape::Multiple(..))
    }

    pub fn is_misere(&self) -> bool {
        matches!(self.shape(), Shape::Misere(_))
    }

    pub fn is_missing(&self) -> bool {
        matches!(self.shape(), Shape::Missing(_))
    }

    /// Fails if the position does not exist.
    pub fn existing(self) -> Result<Self> {
        let Shape::Missing(atom) = self.shape() else { return Ok(self) };
        let error = Diagnostic::error(format!("the position {} does not exist", brief(&self)))
            .help("only a `move` may name a position that `where` rules out; check the arguments first");
        Err(match atom.game.condition {
            Some(condition) => error.related(condition, "this rules it out"),
            None => error,
        })
    }
}

pub(super) fn misere_in_a_sum() -> Diagnostic {
    Diagnostic::error("a misère position cannot be part of a sum")
        .help("the last move of the whole sum is what counts: write `misere(a + b)`")
}

impl Drop for Node {
    fn drop(&mut self) {
        match &mut self.shape {
            Shape::Atom(atom) | Shape::Missing(atom) => {
                // Every other kind of value sees to its own depth.
                if atom.arguments.iter().any(|argument| matches!(argument, Value::Position(_))) {
                    descend(|| atom.arguments.clear());
                }
            }
            Shape::Every(games) => descend(|| games.clear()),
            Shape::Sum(_) | Shape::Multiple(..) | Shape::Misere(_) => {}
        }
    }
}
