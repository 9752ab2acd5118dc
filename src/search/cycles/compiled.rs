//! The graph of a game with cycles, as compiled code finds it. The code numbers each move's target by itself.

use std::cell::RefCell;
use std::rc::Rc;

use super::graph::{Graph, Node};
use super::outcomes::{Examined, Examiner, Frontier};
use crate::diagnostic::Result;
use crate::search::Searcher;
use crate::search::runaway::Breadth;
use crate::value::Position;

/// The node of a move with no parts.
pub(crate) const NO_PARTS: Node = 1;
/// The work of a move, which is mostly one cache miss.
const MOVE_WORK: u64 = 16;

pub(super) struct CompiledGraph {
    pub graph: RefCell<Graph>,
    /// It decides nothing, so an examination gives all of a position's moves.
    pub nodes: Rc<Frontier>,
}

impl CompiledGraph {
    pub fn new(is_misere: bool) -> Self {
        Self { graph: RefCell::default(), nodes: Rc::new(Frontier::keeping_all(is_misere)) }
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.len() == 0
    }

    pub fn bytes(&self) -> usize {
        self.graph.borrow().bytes() + self.nodes.bytes()
    }

    pub fn clear(&self) {
        self.graph.take();
        self.nodes.clear();
    }

    /// Adds a new root and all that play reaches from it. `None` if the examiner cannot do it.
    pub fn explore(&self, searcher: &Searcher, rules: &dyn Examiner, root: &[u32]) -> Result<Option<Node>> {
        let mut graph = self.graph.take();
        let node = self.nodes.while_busy(|| self.extend(&mut graph, searcher, rules, root))?;
        if node.is_some() {
            self.graph.replace(graph);
        }
        Ok(node)
    }

    fn extend(
        &self,
        graph: &mut Graph,
        searcher: &Searcher,
        rules: &dyn Examiner,
        root: &[u32],
    ) -> Result<Option<Node>> {
        let nodes = &self.nodes;
        let budget = searcher.interpreter.budget;
        let position = |key: &[u32]| rules.position_of(key).unwrap_or_else(Position::zero);
        if self.is_empty() {
            graph.add(&[], nodes.is_misere, budget)?;
            nodes.skip_to(graph.len());
        }
        let first = nodes.add_root(rules, root, budget)?;
        let mut breadth = Breadth::default();
        let mut moves = Vec::new();
        while let Some(key) = nodes.next_waiting() {
            breadth.check(searcher, graph.len(), nodes.len() - 1, || (position(root), position(&key)))?;
            moves.clear();
            let trace = |error| searcher.memo.trace(error, 1, |_| position(&key));
            let Some(Examined::Open(_)) = rules.examine(&key, nodes, usize::MAX, &mut moves).map_err(trace)? else {
                return Ok(None);
            };
            graph.add(&moves, nodes.is_misere, budget)?;
            budget.spend(MOVE_WORK * (2 + moves.len() as u64))?;
        }
        Ok(Some(first as Node))
    }
}
