//! The theorems: one file each, with its conditions and its source.
//!
//! Each gives `None` where it does not hold, and lists moves in the order of its rule in `classics.game`.

mod bash;

mod euclid;
pub(crate) mod every;
pub(crate) mod fibonacci_nim;
mod lasker;
pub(crate) mod misere;
pub(crate) mod misere_nim;
pub(crate) mod moore;
mod nim;
pub(crate) mod recognised;

mod staircase;

pub(crate) mod wythoff;

use dashu_int::IBig;

use crate::budget::Budget;
use crate::check::Game;
use crate::diagnostic::Result;
use crate::game::{Flow, GO_ON, Measure, MoveVisitor, STOP};
use crate::value::{Atom, Position, Value};

/// A built-in game that has a closed form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Classic {
    Nim,
    Bash,
    Wythoff,
    Moore,
    Staircase,
    Lasker,
    FibonacciNim,
    Euclid,
}

impl Classic {
    /// Only the rules in `classics.game` itself qualify, whatever a user's game is called.
    pub fn of(game: &Game) -> Option<Self> {
        Some(match &*game.signature.name {
            _ if !game.is_classic() => return None,
            "nim" => Self::Nim,
            "bash" => Self::Bash,
            "wythoff" => Self::Wythoff,
            "moore" => Self::Moore,
            "staircase" => Self::Staircase,
            "lasker" => Self::Lasker,
            "fibonacci_nim" => Self::FibonacciNim,
            "euclid" => Self::Euclid,
            _ => return None,
        })
    }

    pub fn method(self) -> &'static str {
        match self {
            Self::Nim => "theorem (Bouton)",
            Self::Bash => "theorem (remainder)",
            Self::Wythoff => "theorem (golden ratio)",
            Self::Moore => "theorem (Moore's columns)",
            Self::Staircase => "theorem (odd stairs)",
            Self::Lasker => "theorem (Lasker)",
            Self::FibonacciNim => "theorem (Zeckendorf)",
            Self::Euclid => "theorem (continued fraction)",
        }
    }

    /// Whether it gives the value of every position, and the moves to every value.
    pub fn gives_values(self) -> bool {
        !matches!(self, Self::Wythoff | Self::Moore | Self::FibonacciNim)
    }

    /// Whether it gives this measure of every position.
    pub fn gives(self, measure: Measure) -> bool {
        match measure {
            Measure::Wins => true,
            Measure::Value => self.gives_values(),
            Measure::Steps | Measure::Remoteness => matches!(self, Self::Nim | Self::Bash | Self::Euclid),
        }
    }

    pub fn measure(self, measure: Measure, atom: &Atom, budget: &Budget) -> Result<Option<IBig>> {
        let number = |index: usize| atom.arguments[index].integer();
        Ok(match (measure, self) {
            (Measure::Wins, Self::Wythoff) => Some(wythoff::wins(&number(0)?, &number(1)?).into()),
            (Measure::Wins, Self::Moore) => Some(moore::wins(&heaps(atom)?, &number(1)?, budget)?.into()),
            (Measure::Wins, Self::FibonacciNim) => Some(fibonacci_nim::wins(&number(0)?, &number(1)?, budget)?.into()),
            (Measure::Wins, _) => self.measure(Measure::Value, atom, budget)?.map(|value| (!value.is_zero()).into()),
            (Measure::Value, Self::Nim) => Some(number(0)?),
            (Measure::Value, Self::Bash) => Some(number(0)? % (number(1)? + 1)),
            (Measure::Value, Self::Staircase) => Some(staircase::value(&heaps(atom)?)),
            (Measure::Value, Self::Lasker) => Some(lasker::value(&number(0)?)),
            (Measure::Value, Self::Euclid) => Some(euclid::value(&number(0)?, &number(1)?, budget)?),
            (Measure::Value, Self::Moore) => moore::value(&heaps(atom)?, &number(1)?),
            (Measure::Value, _) => None,
            (_, Self::Nim) => Some(normal_length(nim::length(&number(0)?))),
            (_, Self::Bash) => Some(normal_length(bash::length(&number(0)?, &number(1)?))),
            (_, Self::Euclid) => Some(normal_length(euclid::length(&number(0)?, &number(1)?, budget)?)),
            _ => None,
        })
    }

    pub fn moves_to(self, atom: &Atom, target: &IBig, budget: &Budget, visit: MoveVisitor) -> Result<Option<Flow>> {
        if !self.gives_values() && !target.is_zero() {
            return Ok(None);
        }
        let number = |index: usize| atom.arguments[index].integer();
        let mut pairs = |pairs: Vec<[IBig; 2]>| visit_all(pairs.into_iter().map(|pair| beside(atom, pair)), visit);
        Ok(Some(match self {
            Self::Nim => visit_all(nim::move_to(&number(0)?, target).map(|left| beside(atom, [left])), visit)?,
            Self::Bash => pairs(bash::move_to(&number(0)?, &number(1)?, target).into_iter().collect())?,
            Self::Wythoff => pairs(wythoff::winning_moves(&number(0)?, &number(1)?))?,
            Self::FibonacciNim => pairs(fibonacci_nim::winning_moves(&number(0)?, &number(1)?, budget)?)?,
            Self::Euclid => pairs(euclid::moves_to(&number(0)?, &number(1)?, target, budget)?)?,
            Self::Lasker => lasker::moves_to(atom, target, budget, visit)?,
            Self::Staircase => staircase::moves_to(atom, target, visit)?,
            Self::Moore => moore::winning_moves(atom, budget, visit)?,
        }))
    }
}

/// A length of play as a measure. In normal play, the first player wins exactly the games of odd length.
fn normal_length(length: IBig) -> IBig {
    (&length << 1) + (length & 1)
}

/// Another position of the same game.
fn beside<const N: usize>(atom: &Atom, arguments: [IBig; N]) -> Position {
    Position::of(&atom.game, arguments.map(Value::from))
}

/// The list of heaps that is the first argument.
pub(crate) fn heaps(atom: &Atom) -> Result<Vec<IBig>> {
    match &atom.arguments[0] {
        Value::List(items) => items.iter().map(|heap| heap.integer()).collect(),
        other => Err(other.is_not("a list")),
    }
}

fn visit_all(positions: impl IntoIterator<Item = Position>, visit: MoveVisitor) -> Result<Flow> {
    for position in positions {
        if visit(&|| Ok(position.clone()))?.is_break() {
            return STOP;
        }
    }
    GO_ON
}
