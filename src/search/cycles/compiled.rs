//! Answers for games with cycles from compiled code, which numbers each move's target by itself.

use std::cell::RefCell;
use std::rc::Rc;

use super::frontier::{Examined, Examiner, Frontier};
use super::graph::{Graph, Node};
use super::outcomes::Outcomes;
use super::smith::Smith;
use crate::diagnostic::Result;
use crate::game::{Measure, Outcome};
use crate::search::Searcher;
use crate::value::GameId;

/// The node of a move with no parts.
pub(crate) const NO_PARTS: Node = 1;

/// The work of a move, which is mostly one cache miss.
const MOVE_WORK: u64 = 16;

/// Each failure costs all games their compiled graph, so a game that has failed so often is tried no more.
const MOST_REFUSALS: usize = 3;

/// A game, and the key of one of its positions.
type Root<'a> = (GameId, &'a [u32]);

/// What is kept of the positions that a frontier has numbered.
pub(super) trait Analysis: Default {
    const KEEPS_ALL: bool;

    fn bytes(&self) -> usize;

    /// Gives the number of a new root. After `None` or an error, nothing here is of any further use.
    fn add_batch(
        &mut self,
        searcher: &Searcher,
        rules: &dyn Examiner,
        frontier: &Rc<Frontier>,
        root: &[u32],
    ) -> Result<Option<usize>>;
}

pub(super) struct Numbered<T> {
    frontier: Rc<Frontier>,
    analysis: RefCell<T>,
}

impl<T: Analysis> Numbered<T> {
    /// For normal and for misère play.
    fn pair() -> [Self; 2] {
        [false, true].map(|misere| Self { frontier: Frontier::new(misere, T::KEEPS_ALL), analysis: RefCell::default() })
    }

    fn bytes(&self) -> usize {
        self.frontier.bytes() + self.analysis.borrow().bytes()
    }

    fn clear(&self) {
        self.frontier.clear();
        self.analysis.take();
    }
}

pub(super) struct Compiled {
    graphs: [Numbered<Graph>; 2],
    outcomes: [Numbered<Outcomes>; 2],
}

impl Default for Compiled {
    fn default() -> Self {
        Self { graphs: Numbered::pair(), outcomes: Numbered::pair() }
    }
}

impl Compiled {
    pub fn clear(&self) {
        self.graphs.iter().for_each(Numbered::clear);
        self.outcomes.iter().for_each(Numbered::clear);
    }
}

impl Analysis for Graph {
    const KEEPS_ALL: bool = true;

    fn bytes(&self) -> usize {
        Graph::bytes(self)
    }

    fn add_batch(
        &mut self,
        searcher: &Searcher,
        rules: &dyn Examiner,
        frontier: &Rc<Frontier>,
        root: &[u32],
    ) -> Result<Option<usize>> {
        let budget = searcher.interpreter.budget;
        if frontier.len() == 0 {
            self.add([].into_iter(), frontier.is_misere, budget)?;
            frontier.skip_to(self.len());
        }
        let first = self.len();
        let add = |_: &[u32], examined: Examined| {
            let Examined::Open(moves) = examined else { unreachable!("an examination for a graph decides nothing") };
            self.add(moves.iter().map(|target| *target as Node), frontier.is_misere, budget)?;
            budget.spend(MOVE_WORK * (2 + moves.len() as u64))
        };
        Ok(frontier.explore(searcher, rules, root, add)?.then_some(first))
    }
}

impl Searcher<'_> {
    /// The frontier whose answers compiled code should read.
    #[inline]
    pub fn frontier_for(&self, measure: Measure, misere: bool) -> &Rc<Frontier> {
        let cycles = &self.memo.cycles;
        let of_graph = &cycles.compiled.graphs[usize::from(misere)].frontier;
        // Where the whole graph is wanted too, examining the same positions for their outcomes would be waste.
        match measure != Measure::Wins || cycles.expects_lengths.get() || of_graph.len() > 0 {
            true => of_graph,
            false => &cycles.compiled.outcomes[usize::from(misere)].frontier,
        }
    }

    /// `None` if the answer must come from the whole graph.
    #[inline]
    pub fn compiled_outcome(&self, rules: &dyn Examiner, root: Root, misere: bool) -> Result<Option<Outcome>> {
        if self.frontier_for(Measure::Wins, misere).keeps_all {
            let outcome = |graph: &mut Graph, node: Node| Ok(graph.verdict(node, self.interpreter.budget)?.outcome);
            return self.read_compiled_graph(rules, root, misere, outcome);
        }
        let outcomes = &self.memo.cycles.compiled.outcomes[usize::from(misere)];
        Ok(self.number_in(outcomes, rules, root)?.map(|node| outcomes.analysis.borrow().of(node)))
    }

    /// A finite value, or a remoteness as `query` gives it. `None` if there is none, or if the interpreter must find it.
    #[inline]
    pub fn compiled_measure(
        &self,
        rules: &dyn Examiner,
        root: Root,
        misere: bool,
        measure: Measure,
    ) -> Result<Option<i64>> {
        let budget = self.interpreter.budget;
        let read = |graph: &mut Graph, node: Node| {
            Ok(match measure {
                Measure::Value if let Smith::Finite(value, _) = graph.smith(node, budget)? => value.try_into().ok(),
                Measure::Remoteness => graph.verdict(node, budget)?.length(),
                _ => None,
            })
        };
        Ok(self.read_compiled_graph(rules, root, misere, read)?.flatten())
    }

    /// `None` if the interpreter must build the graph.
    #[inline]
    pub(super) fn read_compiled_graph<T>(
        &self,
        rules: &dyn Examiner,
        root: Root,
        misere: bool,
        read: impl FnOnce(&mut Graph, Node) -> Result<T>,
    ) -> Result<Option<T>> {
        let numbered = &self.memo.cycles.compiled.graphs[usize::from(misere)];
        let Some(node) = self.number_in(numbered, rules, root)? else { return Ok(None) };
        let graph = &mut numbered.analysis.borrow_mut();
        let found = read(graph, node as Node);
        numbered.frontier.answers.address.set(graph.lengths.as_ptr() as i64);
        numbered.frontier.answers.settled.set(graph.lengths.len() as i64);
        found.map(Some)
    }

    /// The root's number, once its batch is done.
    #[inline]
    fn number_in<T: Analysis>(
        &self,
        numbered: &Numbered<T>,
        rules: &dyn Examiner,
        (game, root): Root,
    ) -> Result<Option<usize>> {
        let Numbered { frontier, analysis } = numbered;
        let known = frontier.find(root);
        if known.is_some() || frontier.is_busy() || self.defies_compiled_graph(game, root[0]) {
            return Ok(known);
        }

        let before = self.statistics.detailed.then(|| numbered.bytes());
        let _timer = self.statistics.time_game(game);
        let node = frontier.while_busy(|| analysis.borrow_mut().add_batch(self, rules, frontier, root));
        if !matches!(node, Ok(Some(_))) {
            numbered.clear();
        }
        if node.as_ref().is_ok_and(Option::is_none) {
            self.memo.cycles.refused.borrow_mut().entry(game).or_default().push(root[0]);
        } else if node.is_ok() {
            self.statistics.used_for(game, "native code, retrograde analysis");
            self.statistics.grown(game, before.map_or(0, |before| numbered.bytes().saturating_sub(before)));
        }
        node
    }

    pub fn defies_compiled_graph(&self, game: GameId, space: u32) -> bool {
        let refused = self.memo.cycles.refused.borrow();
        refused.get(&game).is_some_and(|spaces| spaces.contains(&space) || spaces.len() >= MOST_REFUSALS)
    }
}
