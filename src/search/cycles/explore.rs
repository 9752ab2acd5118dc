//! Builds the graph below a position, breadth first, from the moves that the interpreter lists.

use std::collections::VecDeque;

use super::graph::{Graph, Node};
use crate::diagnostic::Result;
use crate::search::catalog::Interpreted;
use crate::search::{Breadth, Listing, MoveSource};
use crate::store::{Key, KeyMap};
use crate::value::Position;

/// The key of a move with no parts.
const ZERO: &[u32] = &[0];
/// The work of a move, which is mostly one cache miss.
const MOVE_WORK: u64 = 32;

#[derive(Default)]
pub(super) struct Explored {
    pub graph: Graph,
    pub nodes: KeyMap,
}

impl Explored {
    /// Adds a new root and all that play reaches from it. After an error, the graph is of no further use.
    pub fn explore(&mut self, source: &Interpreted, root: &[u32]) -> Result<Node> {
        let searcher = source.searcher;
        let Self { graph, nodes } = self;
        let budget = searcher.interpreter.budget;
        let position =
            |key: &[u32]| if key == ZERO { None } else { source.position_of(key) }.unwrap_or_else(Position::zero);
        let integers_in = |key: &[u32]| if key == ZERO { 0 } else { source.integers_in(key) };
        let mut listed = Box::default();
        let mut moves = Vec::new();
        let mut breadth = Breadth::default();
        // The keys of the nodes that have no moves yet, each after its length.
        let mut waiting = VecDeque::from([&[root.len() as u32], root].concat());
        let first = graph.len() as Node;
        let mut count = first + 1;
        nodes.insert(root, first, || integers_in(root), budget)?;
        while let Some(length) = waiting.pop_front() {
            let key: Key = waiting.drain(..length as usize).collect();
            breadth.check(searcher, graph.len(), count as usize - 1, || (position(root), position(&key)))?;
            moves.clear();
            if *key == *ZERO {
                graph.add([].into_iter(), false, budget)?;
                continue;
            }
            let trace = |error| searcher.memo.trace(error, 1, |_| position(&key));
            source.list(&key, Listing::Whole, &mut listed).map_err(trace)?;
            let targets =
                || listed.each().map(|(parts, _)| if parts.is_empty() { ZERO } else { listed.part(parts.start).key });
            targets().for_each(|target| nodes.prefetch(target));
            for target in targets() {
                let known = nodes.get(target);
                moves.push(known.unwrap_or(count));
                if known.is_none() {
                    nodes.insert(target, count, || integers_in(target), budget)?;
                    waiting.extend([target.len() as u32].iter().chain(target));
                    count += 1;
                }
            }
            graph.add(moves.iter().copied(), listed.is_misere, budget)?;
            budget.spend(MOVE_WORK * (1 + moves.len() as u64))?;
        }
        Ok(first)
    }
}
