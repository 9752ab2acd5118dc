//! The built-in games that have closed forms: one file each, with its conditions, its source and its explanation.

mod bash;
mod euclid;
mod fibonacci_nim;
pub(super) mod lasker;
mod moore;
mod nim;
mod staircase;
pub(super) mod wythoff;

use dashu_int::IBig;

use crate::budget::Budget;
use crate::check::Game;
use crate::diagnostic::Result;
use crate::game::{Flow, GO_ON, Measure, MoveVisitor, STOP};
use crate::value::{Atom, Position, Value};

/// Only the rules in `classics.game` itself qualify, whatever a user's game is called.
pub(crate) fn of(game: &Game) -> Option<&'static dyn ClosedForm> {
    if !game.is_classic() {
        return None;
    }
    Some(match &*game.signature.name {
        "bash" => &bash::Bash,
        "euclid" => &euclid::Euclid,
        "fibonacci_nim" => &fibonacci_nim::FibonacciNim,
        "lasker" => &lasker::Lasker,
        "moore" => &moore::Moore,
        "nim" => &nim::Nim,
        "staircase" => &staircase::Staircase,
        "wythoff" => &wythoff::Wythoff,
        _ => return None,
    })
}

/// What a closed form knows of every position. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Knows {
    /// And the winning moves.
    Winners,
    /// And the moves to every value.
    Values,
    /// How long play lasts, which neither player can affect.
    Lengths,
}

/// A theorem about one built-in game. Each method gives `None` where the theorem says nothing.
pub(crate) trait ClosedForm {
    /// Its name in `--stats`.
    fn method(&self) -> &'static str;

    fn knows(&self) -> Knows;

    fn value(&self, _atom: &Atom, _budget: &Budget) -> Result<Option<IBig>> {
        Ok(None)
    }

    /// A form that knows only winners must replace this.
    fn wins(&self, atom: &Atom, budget: &Budget) -> Result<Option<bool>> {
        Ok(self.value(atom, budget)?.map(|value| !value.is_zero()))
    }

    fn length(&self, _atom: &Atom, _budget: &Budget) -> Result<Option<IBig>> {
        Ok(None)
    }

    /// Visits the moves to the target value, in the order of the rule in `classics.game`. A form that knows only
    /// winners is asked only for 0.
    fn list_moves(&self, atom: &Atom, target: &IBig, budget: &Budget, visit: MoveVisitor) -> Result<Flow>;

    /// The lines in which `explain` says why the position is won or lost.
    fn reason(&self, atom: &Atom, budget: &Budget) -> Result<Vec<String>>;

    /// Whether the first argument is a Nim heap, for which misère play has a theorem too.
    fn is_nim(&self) -> bool {
        false
    }

    /// Whether every heap may lose the same amounts, as far as 0, and nothing else.
    fn is_subtraction(&self) -> bool {
        false
    }
}

impl dyn ClosedForm {
    /// Whether it gives the value of every position, and the moves to every value.
    pub fn gives_values(&self) -> bool {
        self.knows() >= Knows::Values
    }

    /// Whether it gives this measure of every position.
    pub fn gives(&self, measure: Measure) -> bool {
        match measure {
            Measure::Wins => true,
            Measure::Value => self.gives_values(),
            Measure::Steps | Measure::Remoteness => self.knows() >= Knows::Lengths,
        }
    }

    pub fn measure(&self, measure: Measure, atom: &Atom, budget: &Budget) -> Result<Option<IBig>> {
        Ok(match measure {
            Measure::Wins => self.wins(atom, budget)?.map(IBig::from),
            Measure::Value => self.value(atom, budget)?,
            Measure::Steps | Measure::Remoteness => self.length(atom, budget)?.map(super::normal_length),
        })
    }

    pub fn moves_to(&self, atom: &Atom, target: &IBig, budget: &Budget, visit: MoveVisitor) -> Result<Option<Flow>> {
        if !self.gives_values() && !target.is_zero() {
            return Ok(None);
        }
        self.list_moves(atom, target, budget, visit).map(Some)
    }
}

/// The arguments of a game of two integers.
fn pair(atom: &Atom) -> Result<(IBig, IBig)> {
    Ok((atom.arguments[0].integer()?, atom.arguments[1].integer()?))
}

/// The list of heaps that is the first argument.
fn heaps(atom: &Atom, budget: &Budget) -> Result<Vec<IBig>> {
    match &atom.arguments[0] {
        Value::List(items) => {
            budget.reserve(items.len(), size_of::<IBig>())?;
            items.iter().map(|heap| heap.integer()).collect()
        }
        other => Err(other.is_not("a list")),
    }
}

/// Another position of the same game.
pub(super) fn beside<const N: usize>(atom: &Atom, arguments: [IBig; N]) -> Position {
    Position::of(&atom.game, arguments.map(Value::from))
}

/// Visits the positions of the same game that have these arguments.
fn visit_all<const N: usize>(
    atom: &Atom,
    moves: impl IntoIterator<Item = [IBig; N]>,
    visit: MoveVisitor,
) -> Result<Flow> {
    for arguments in moves {
        if visit(&|| Ok(beside(atom, arguments.clone())))?.is_break() {
            return STOP;
        }
    }
    GO_ON
}
