//! Queries that have a meaning when play can go round in a cycle.
//!
//! Each is first tried as if there were none, so a game without cycles pays nothing. An answer found that way is right
//! in any game, since it rests on lines of play that all end. Once a game has shown a cycle, its graph is built.

mod compiled;
mod explore;
mod frontier;
mod graph;
mod outcomes;
mod progress;
mod retrograde;
mod smith;

use std::cell::{Cell, RefCell};

use dashu_int::IBig;
use hashbrown::{HashMap, HashSet};

use super::catalog::{Catalog, Interpreted, key_of};
use super::{Record, Searcher};
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::game::{Measure, Outcome};
use crate::value::{GameId, Position, brief};
use compiled::Compiled;
pub(crate) use compiled::NO_PARTS;
use explore::Explored;
pub(crate) use frontier::{Examined, ExaminedVisitor, Examiner, Frontier};
use graph::Graph;
use graph::{Node, Verdict};
pub(super) use progress::InOrder;
pub(crate) use retrograde::DRAWN;
pub(crate) use smith::Smith;

type GraphReader<'a> = &'a mut dyn FnMut(&mut Graph, Node) -> Result<()>;

#[derive(Default)]
pub(super) struct Cycles {
    /// The games that have led to a cycle.
    games: RefCell<HashSet<GameId>>,
    /// The parts of sums whose values' searches have met one. Compiled code takes milliseconds to find it again.
    parts: RefCell<HashSet<Position>>,
    /// The graph is taken out while it is in use. So one that is cut short is dropped, and a query inside a rule builds its own.
    interpreted: Cell<Option<Box<(Explored, Catalog)>>>,
    compiled: Compiled,
    /// Whether the code that is running asks for a remoteness.
    expects_lengths: Cell<bool>,
    /// For each game, the spaces of keys from which compiled code could not build a graph: a move leads to a sum, say.
    refused: RefCell<HashMap<GameId, Vec<u32>>>,
    /// The positions whose graphs are being built.
    roots: RefCell<HashSet<Position>>,
    /// The answers to queries inside a rule. The graph that gave one is soon replaced by the outer one.
    inner_verdicts: RefCell<HashMap<Position, Verdict>>,
    inner_values: RefCell<HashMap<Position, Smith>>,
    /// How many answers have come from a graph.
    readings: Cell<u64>,
}

/// A part's index in its sum, and its moves' finite values.
type InfinitePart = (usize, Vec<u32>);

impl Cycles {
    pub fn forget(&self) {
        self.parts.take();
        self.interpreted.take();
        self.inner_verdicts.take();
        self.inner_values.take();
        self.compiled.clear();
    }
}

fn game_of(part: &Position) -> Option<GameId> {
    part.convention().0.atom().map(|atom| atom.game.id)
}

impl Searcher<'_> {
    pub fn has_shown_cycle(&self, game: GameId) -> bool {
        self.memo.cycles.games.borrow().contains(&game)
    }

    /// Says whether a remoteness is likely to be asked of the positions whose outcomes are asked.
    pub fn expect_lengths(&self, are_expected: bool) {
        self.memo.cycles.expects_lengths.set(are_expected);
    }

    /// `None` if the answer must come from the graph.
    fn if_acyclic(&self, measure: Measure, position: &Position) -> Result<Option<IBig>> {
        let games = &self.memo.cycles.games;
        if game_of(position).is_some_and(|game| self.has_shown_cycle(game)) {
            return Ok(None);
        }
        let answer = unless_cycle(self.measure(measure, position))?;
        if answer.is_none() {
            games.borrow_mut().extend(game_of(position));
        }
        Ok(answer)
    }

    pub fn outcome(&self, position: &Position) -> Result<Outcome> {
        let of_value = |value: &IBig| if value.is_zero() { Outcome::Lost } else { Outcome::Won };
        let position = &position.with_few_copies()?;
        if position.is_sum() && self.shortcuts_for(position).is_some() {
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
            None => self.outcome_by_examination(position)?.map_or_else(|| Ok(self.verdict(position)?.outcome), Ok),
        }
    }

    fn outcome_by_examination(&self, position: &Position) -> Result<Option<Outcome>> {
        let (inner, misere) = position.convention();
        let mut outcome = None;
        if let Some((shortcuts, game)) = self.shortcuts_for(position).zip(game_of(position))
            && !self.is_soon_interpreted(position)?
        {
            shortcuts.with_compiled_moves(inner, &mut |rules, key| {
                outcome = self.compiled_outcome(rules, (game, key), misere)?;
                Ok(())
            })?;
        }
        self.memo.cycles.readings.update(|readings| readings + 1);
        Ok(outcome)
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
            error.kind = Kind::Error;
            error.message = format!("{} {problem}: {}", brief(position), error.message);
            error.help(format!(
                "{help}; if play should always end, look for a move that changes nothing, such as taking 0"
            ))
        })
    }

    fn finite_remoteness(&self, position: &Position) -> Result<Option<IBig>> {
        if let Some(length) = self.if_acyclic(Measure::Remoteness, position)? {
            return Ok(Some(length));
        }
        Ok(self.verdict(position)?.length().map(IBig::from))
    }

    /// Smith's value, which is the Sprague-Grundy value if there is no cycle.
    pub fn finite_value(&self, position: &Position) -> Result<Option<IBig>> {
        self.smith_of_parts(position).map(|(finite, infinite)| infinite.is_empty().then_some(finite))
    }

    /// The xor of the parts' finite values, and the other parts.
    pub fn smith_of_parts(&self, position: &Position) -> Result<(IBig, Vec<InfinitePart>)> {
        let mut finite = IBig::ZERO;
        let mut infinite = Vec::new();
        for (index, part) in position.parts().iter().enumerate() {
            self.interpreter.budget.step()?;
            let part = &part.with_few_copies()?;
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
        self.read_graph(position, &self.memo.cycles.inner_verdicts, |graph, node| {
            graph.verdict(node, self.interpreter.budget)
        })
    }

    fn smith(&self, position: &Position) -> Result<Smith> {
        self.read_graph(position, &self.memo.cycles.inner_values, |graph, node| {
            graph.smith(node, self.interpreter.budget)
        })
    }

    fn read_graph<T: Clone>(
        &self,
        position: &Position,
        inner: &RefCell<HashMap<Position, T>>,
        read: impl Fn(&mut Graph, Node) -> Result<T>,
    ) -> Result<T> {
        let cycles = &self.memo.cycles;
        let mut answer = None;
        cycles.readings.set(cycles.readings.get() + 1);
        if let Some(known) = inner.borrow().get(position) {
            return Ok(known.clone());
        }
        if !cycles.roots.borrow_mut().insert(position.clone()) {
            let error =
                Diagnostic::error(format!("the moves of {} depend on its own answer, in a cycle", brief(position)));
            return Err(error.help("a rule may ask only about positions from which play cannot come back to it"));
        }
        let reader = &mut |graph: &mut Graph, node: Node| read(graph, node).map(|found| answer = Some(found));
        let outcome = self.read_either_graph(position, reader);
        cycles.roots.borrow_mut().remove(position);
        let answer = outcome.map(|()| answer.expect("the graph was read"))?;
        if !cycles.roots.borrow().is_empty() {
            inner.borrow_mut().insert(position.clone(), answer.clone());
        }
        Ok(answer)
    }

    fn read_either_graph(&self, position: &Position, read: GraphReader) -> Result<()> {
        let (inner, misere) = position.convention();
        let mut is_read = false;
        if let Some((shortcuts, game)) = self.shortcuts_for(position).zip(game_of(position))
            && !self.is_soon_interpreted(position)?
        {
            shortcuts.with_compiled_moves(inner, &mut |source, key| {
                is_read = self.read_compiled_graph(source, (game, key), misere, &mut *read)?.is_some();
                Ok(())
            })?;
        }
        if is_read { Ok(()) } else { self.read_interpreted_graph(position, read) }
    }

    /// Whether the interpreter has built the position's graph in less time than compiling its rule would take.
    fn is_soon_interpreted(&self, position: &Position) -> Result<bool> {
        let Some(trial) =
            self.shortcuts_for(position).and_then(|shortcuts| shortcuts.trial_of_graph(position.convention().0))
        else {
            return Ok(false);
        };
        let build = || self.read_interpreted_graph(position, &mut |_, _| Ok(()));
        Ok(self.interpreter.budget.within_work(trial, build)?.is_some())
    }

    fn read_interpreted_graph(&self, root: &Position, read: GraphReader) -> Result<()> {
        let mut stored = self.memo.cycles.interpreted.take().unwrap_or_default();
        let (explored, catalog) = &mut *stored;
        let key = key_of(catalog.enter(root, self.interpreter.budget)?);
        let node = match explored.nodes.get(&key) {
            Some(node) => node,
            None => {
                let source = Interpreted { searcher: self, catalog };
                explored.explore(&source, &key)?
            }
        };
        self.statistics.add(root, Record::by("retrograde analysis"));
        let outcome = read(&mut explored.graph, node);
        self.memo.cycles.interpreted.set(Some(stored));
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
