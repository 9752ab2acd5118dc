//! Builds the graph of a game with cycles from its compiled rule.

use super::Jit;
use super::listing::{Listed, Listing};
use super::runtime::FAILED;
use super::table::Table;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::game::{Measure, Question};
use crate::search::{Breadth, Graph, GraphReader, Node, Record};
use crate::value::Position;

/// The key of `0`. That of any other position starts with more.
const ZERO: &[u32] = &[];

#[derive(Default)]
pub(super) struct Explored {
    graph: Graph,
    nodes: Nodes,
}

/// Each key's node. They are kept as the answers of tables like the games' own, which are dense where that pays.
#[derive(Default)]
struct Nodes {
    zero: Option<Node>,
    /// By the first word of a key.
    tables: Vec<Option<Table>>,
}

impl Nodes {
    #[inline]
    fn table(&self, key: &[u32]) -> Option<&Table> {
        self.tables.get(*key.first()? as usize)?.as_ref()
    }

    #[inline]
    fn get(&self, key: &[u32]) -> Option<Node> {
        if key == ZERO { self.zero } else { self.table(key)?.get(&key[1..]).map(|node| node as Node) }
    }

    fn insert(&mut self, jit: &Jit, key: &[u32], node: Node, budget: &Budget) -> Result<()> {
        let Some((first, own)) = key.split_first() else {
            self.zero = Some(node);
            return Ok(());
        };
        self.tables.resize_with(self.tables.len().max(*first as usize + 1), || None);
        let table = self.tables[*first as usize].get_or_insert_with(|| {
            let like = jit.table_of(key);
            Table::new(like.index, like.question, Vec::new(), like.schema.types.clone(), None)
        });
        let words = if table.dense.dimensions > 0 { table.schema.flat_words(own) } else { Default::default() };
        if table.dense.index_of(&words).is_none() {
            table.make_room(&words, budget);
        }
        table.insert(&words, own, node.into(), budget)
    }
}

impl Jit<'_> {
    /// False if the interpreter must build the graph: a move leads to a sum, say.
    pub fn read_graph(&self, position: &Position, read: GraphReader) -> Result<bool> {
        let (inner, misere) = position.convention();
        let Some(atom) = inner.atom().filter(|atom| !self.program().game(atom.game.id).retired) else {
            return Ok(false);
        };
        self.hosting(|| {
            let (question, (fixed, key)) =
                (Question { game: atom.game.id, measure: Measure::Value, misere: false }, self.divide(atom));
            let Some((words, table)) = self.fitting_table(question, fixed, &key) else { return Ok(false) };
            self.read_graph_at(&table, &words, misere, read)
        })
    }

    /// A graph that is cut short is dropped. A query inside a rule finds none, and builds its own.
    fn read_graph_at(&self, table: &Table, words: &[i64], misere: bool, read: GraphReader) -> Result<bool> {
        let mut listed = Listed::default();
        let Some(root) = listed.push(self, table, words).filter(|_| !table.defies_graph.get()) else {
            return Ok(false);
        };
        let slot = &self.state.graphs[usize::from(misere)];
        let mut explored = slot.take().unwrap_or_default();
        let node = match explored.nodes.get(root.key) {
            Some(node) => node,
            None => {
                let (first, before, _timer) = (
                    explored.graph.len(),
                    explored.graph.bytes(),
                    self.searcher.statistics.time_game(table.question.game),
                );
                if !self.explore(&mut explored, root.key, misere)? {
                    table.defies_graph.set(true);
                    return Ok(false);
                }
                let record = Record {
                    bytes: (explored.graph.bytes() - before) as u64,
                    ..Record::by("native code, retrograde analysis")
                };
                self.searcher.statistics.absorb([(table.question.game, record)].into());
                first as Node
            }
        };
        let outcome = read(&mut explored.graph, node);
        slot.set(Some(explored));
        outcome.map(|()| true)
    }

    fn explore(&self, Explored { graph, nodes }: &mut Explored, root: &[u32], misere: bool) -> Result<bool> {
        let (budget, mut listed, mut moves, mut breadth) =
            (self.budget(), Box::default(), Vec::new(), Breadth::default());
        // The keys of the nodes that have no moves yet, each after its length.
        let (mut waiting, mut count) =
            (std::collections::VecDeque::from([&[root.len() as u32], root].concat()), graph.len() + 1);
        nodes.insert(self, root, graph.len() as Node, budget)?;
        while let Some(length) = waiting.pop_front() {
            budget.poll()?;
            let key: super::table::Key = waiting.drain(..length as usize).collect();
            let position = |key: &[u32]| {
                key.first()
                    .and_then(|_| self.position_of(&self.table_of(key), &key[1..]))
                    .unwrap_or_else(Position::zero)
            };
            breadth.check(&self.searcher, graph.len(), count - 1, || (position(root), position(&key)))?;
            moves.clear();
            if *key != *ZERO {
                if self.list(&key, Listing::AsWritten, &mut listed)?.is_none()
                    || listed.each().any(|(parts, _)| parts.len() > 1)
                {
                    return Ok(false);
                }
                let targets = || {
                    listed.each().map(|(parts, _)| if parts.is_empty() { ZERO } else { listed.part(parts.start).key })
                };
                targets().for_each(|target| nodes.table(target).into_iter().for_each(|own| own.prefetch(&target[1..])));
                for target in targets() {
                    if nodes.get(target).inspect(|node| moves.push(*node)).is_none() {
                        nodes.insert(self, target, count as Node, budget)?;
                        waiting.extend([target.len() as u32].iter().chain(target));
                        moves.push(count as Node);
                        count += 1;
                    }
                }
            }
            graph.add(&moves, misere, budget)?;
        }
        Ok(true)
    }
}

/// The outcome of the position whose key is in `scratch`, by its number.
pub(super) extern "C" fn outcome(jit: &Jit, table: &Table, misere: i64) -> i64 {
    let (words, mut outcome) = (jit.context.given(table.schema.width()), FAILED);
    let read =
        &mut |graph: &mut Graph, node: Node| graph.verdict(node, jit.budget()).map(|own| outcome = own.outcome as i64);
    let done = jit.read_graph_at(table, &words, misere != 0, read);
    jit.context.or_stop(done.map(|_| outcome))
}
