//! Queries that have a meaning when play can go round in a cycle.
//!
//! Each is first tried as if there were none, so a game without cycles pays nothing. An answer found that way is right
//! in any game, since it rests on lines of play that all end. Once a game has shown a cycle, its graph is built.

mod graph;
mod progress;
mod retrograde;
mod smith;

use std::cell::{Cell, RefCell};

use dashu_int::IBig;
use hashbrown::HashSet;
use indexmap::IndexSet;

use super::{Record, Searcher};
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::game::{Measure, Outcome};
use crate::value::{GameId, Position, Shape, brief};
pub(crate) use graph::{Graph, Node, Verdict};
pub(crate) use smith::Smith;

pub(crate) type GraphReader<'a> = &'a mut dyn FnMut(&mut Graph, Node) -> Result<()>;

#[derive(Default)]
pub(super) struct Cycles {
    /// The games that have led to a cycle.
    games: RefCell<HashSet<GameId>>,
    explored: RefCell<Explored>,
    /// The positions whose graphs are being built.
    roots: RefCell<HashSet<Position>>,
    /// How many answers have come from a graph.
    readings: Cell<u64>,
}

#[derive(Default)]
struct Explored {
    graph: Graph,
    /// From node 1 on.
    positions: IndexSet<Position, foldhash::fast::RandomState>,
}

/// A part's index in its sum, and its moves' finite values.
type InfinitePart = (usize, Vec<u32>);

impl Cycles {
    pub fn forget(&self) {
        self.explored.take();
    }
}

fn game_of(part: &Position) -> Option<GameId> {
    part.convention().0.atom().map(|atom| atom.game.id)
}

impl Searcher<'_> {
    pub fn has_shown_cycle(&self, game: GameId) -> bool {
        self.memo.cycles.games.borrow().contains(&game)
    }

    /// `None` if the answer must come from the graph.
    fn if_acyclic(&self, measure: Measure, position: &Position) -> Result<Option<IBig>> {
        let games = &self.memo.cycles.games;
        if game_of(position).is_some_and(|game| self.has_shown_cycle(game)) {
            return Ok(None);
        }
        let answer = unless_cycle(self.measure(measure, position))?;
        games.borrow_mut().extend(game_of(position).filter(|_| answer.is_none()));
        Ok(answer)
    }

    pub fn outcome(&self, position: &Position) -> Result<Outcome> {
        let of_value = |value: &IBig| if value.is_zero() { Outcome::Lost } else { Outcome::Won };
        if matches!(position.shape(), Shape::Sum(_)) && self.shortcuts_for(position).is_some() {
            // Beside finite values, an infinite part wins if it can move to their xor. All else with one is drawn.
            let (finite, infinite) = self.smith_of_parts(position)?;
            return Ok(match &infinite[..] {
                [] => of_value(&finite),
                [(_, values)] if values.iter().any(|value| IBig::from(*value) == finite) => Outcome::Won,
                _ => Outcome::Drawn,
            });
        }
        match self.if_acyclic(Measure::Wins, position)? {
            Some(wins) => Ok(of_value(&wins)),
            None => Ok(self.verdict(position)?.outcome),
        }
    }

    /// Like `measure`, but a cycle is an error only where it leaves the question without a meaning.
    pub fn query(&self, measure: Measure, position: &Position) -> Result<IBig> {
        let (answer, problem, help) = match measure {
            Measure::Wins => return Ok((self.outcome(position)? == Outcome::Won).into()),
            Measure::Value => {
                (self.finite_value(position)?, "has no finite value", "`outcome` tells who wins, in sums too")
            }
            Measure::Steps => (
                unless_cycle(self.measure(measure, position))?,
                "has no number of steps",
                "`remoteness` counts the moves of a winner who hurries",
            ),
            Measure::Remoteness => {
                (self.finite_remoteness(position)?, "is drawn, and has no remoteness", "ask for its `outcome` first")
            }
        };
        // The search finds the cycle again, to show it.
        answer.map_or_else(|| self.measure(measure, position), Ok).map_err(|mut error| {
            if error.kind != Kind::Cycle {
                return error;
            }
            (error.kind, error.message) = (Kind::Error, format!("{} {problem}: {}", brief(position), error.message));
            error.help(format!(
                "{help}; if play should always end, look for a move that changes nothing, such as taking 0"
            ))
        })
    }

    fn finite_remoteness(&self, position: &Position) -> Result<Option<IBig>> {
        if let Some(length) = self.if_acyclic(Measure::Remoteness, position)? {
            return Ok(Some(length));
        }
        let Verdict { outcome, remoteness } = self.verdict(position)?;
        Ok((outcome != Outcome::Drawn).then(|| IBig::from(remoteness) * 2 + u8::from(outcome == Outcome::Won)))
    }

    /// Smith's value, which is the Sprague-Grundy value if there is no cycle.
    pub fn finite_value(&self, position: &Position) -> Result<Option<IBig>> {
        self.smith_of_parts(position).map(|(finite, infinite)| infinite.is_empty().then_some(finite))
    }

    /// The xor of the parts' finite values, and the other parts.
    pub fn smith_of_parts(&self, position: &Position) -> Result<(IBig, Vec<InfinitePart>)> {
        let (mut finite, mut infinite) = (IBig::ZERO, Vec::new());
        for (index, part) in position.parts().iter().enumerate() {
            self.interpreter.budget.step()?;
            match self
                .if_acyclic(Measure::Value, part)?
                .map_or_else(|| self.smith(part), |value| Ok(Smith::Finite(value, 0)))?
            {
                Smith::Finite(value, _) => finite ^= value,
                Smith::Infinite(values) => infinite.push((index, values)),
            }
        }
        Ok((finite, infinite))
    }

    fn verdict(&self, position: &Position) -> Result<Verdict> {
        self.read_graph(position, |graph, node| graph.verdict(node, self.interpreter.budget))
    }

    fn smith(&self, position: &Position) -> Result<Smith> {
        self.read_graph(position, |graph, node| graph.smith(node, self.interpreter.budget))
    }

    fn read_graph<T>(&self, position: &Position, read: impl Fn(&mut Graph, Node) -> Result<T>) -> Result<T> {
        let (cycles, mut answer) = (&self.memo.cycles, None);
        cycles.readings.set(cycles.readings.get() + 1);
        if !cycles.roots.borrow_mut().insert(position.clone()) {
            let error =
                Diagnostic::error(format!("the moves of {} depend on its own answer, in a cycle", brief(position)));
            return Err(error.help("a rule may ask only about positions from which play cannot come back to it"));
        }
        let reader = &mut |graph: &mut Graph, node: Node| read(graph, node).map(|own| answer = Some(own));
        let outcome =
            match self.shortcuts_for(position).map_or(Ok(false), |shortcuts| shortcuts.read_graph(position, reader)) {
                Ok(false) => self.read_interpreted(position, reader),
                other => other.map(drop),
            };
        cycles.roots.borrow_mut().remove(position);
        outcome.map(|()| answer.expect("the graph was read"))
    }

    /// A graph that is cut short is dropped. A query inside a rule finds none, and builds its own.
    fn read_interpreted(&self, root: &Position, read: GraphReader) -> Result<()> {
        let (budget, Explored { mut graph, mut positions }) =
            (self.interpreter.budget, self.memo.cycles.explored.take());
        let node = positions.insert_full(root.clone()).0 as Node + 1;
        let mut breadth = super::Breadth::default();
        while let Some(position) = positions.get_index(graph.len() - 1).cloned() {
            budget.step()?;
            breadth.check(self, graph.len(), positions.len(), || (root.clone(), position.clone()))?;
            let successors =
                self.successors(&position).map_err(|error| self.memo.trace(error, 1, |_| position.clone()))?;
            let moves: Vec<Node> =
                successors.into_iter().map(|next| positions.insert_full(next).0 as Node + 1).collect();
            graph.add(&moves, position.is_misere(), budget)?;
        }
        self.statistics.add(root, Record::by("retrograde analysis"));
        let outcome = read(&mut graph, node);
        self.memo.cycles.explored.replace(Explored { graph, positions });
        outcome
    }
}

/// `None` if the search met a cycle of its own, and not one through a query that is still being answered.
pub(crate) fn unless_cycle<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.kind == Kind::Cycle && error.trail.closed => Ok(None),
        other => other.map(Some),
    }
}
