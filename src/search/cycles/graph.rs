//! The graph of the positions that play can reach, by number, with what has been found on it.
//!
//! The graph grows as queries come. No earlier node has a move to a later batch, so only each new batch is analysed.

use super::smith::{Smith, Values};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::game::Outcome;

pub(crate) type Node = u32;

/// A misère position with no move has one, to this node, which comes one move after the end.
pub(crate) const PAST_THE_END: Node = 0;

pub(crate) struct Graph {
    /// Where each node's moves start, and then where the last one's end.
    starts: Vec<u32>,
    targets: Vec<Node>,
    pub(super) lengths: Vec<u32>,
    pub(super) values: Values,
}

/// Who wins a position, and in how many moves when the winner hurries and the loser delays.
#[derive(Clone, Copy)]
pub(crate) struct Verdict {
    pub outcome: Outcome,
    pub remoteness: u32,
}

impl Verdict {
    /// Twice the remoteness, plus 1 for a win. `None` for a draw.
    pub(super) fn length(self) -> Option<i64> {
        (self.outcome != Outcome::Drawn)
            .then(|| 2 * i64::from(self.remoteness) + i64::from(self.outcome == Outcome::Won))
    }
}

impl Default for Graph {
    fn default() -> Self {
        Self { starts: vec![0, 0], targets: Vec::new(), lengths: vec![0], values: Values::default() }
    }
}

impl Graph {
    /// How many nodes have their moves.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn bytes(&self) -> usize {
        4 * (self.starts.len() + self.targets.len() + self.lengths.len()) + self.values.bytes()
    }

    /// Adds the next node. Every node that a move leads to must be added before the next question.
    pub fn add(&mut self, moves: &[Node], is_misere: bool, budget: &Budget) -> Result<()> {
        let moves = if moves.is_empty() && is_misere { &[PAST_THE_END] } else { moves };
        if self.targets.len() + moves.len() + self.len() >= 1 << 30 {
            return Err(Diagnostic::limit("this game has cycles, and more than 2 ** 30 positions and moves")
                .help("ask about a smaller position"));
        }
        if self.targets.len() + moves.len() > self.targets.capacity() {
            budget.reserve(self.targets.len() + moves.len(), 8)?;
        }
        self.targets.extend_from_slice(moves);
        self.starts.push(self.targets.len() as u32);
        Ok(())
    }

    #[inline]
    pub(super) fn moves(&self, node: usize) -> &[Node] {
        &self.targets[self.starts[node] as usize..self.starts[node + 1] as usize]
    }

    #[inline]
    pub fn verdict(&mut self, node: Node, budget: &Budget) -> Result<Verdict> {
        if node as usize >= self.lengths.len() {
            self.find_lengths(budget)?;
        }
        Ok(super::retrograde::verdict(self.lengths[node as usize]))
    }

    pub fn smith(&mut self, node: Node, budget: &Budget) -> Result<Smith> {
        if node as usize >= self.values.len() {
            self.find_values(budget)?;
        }
        Ok(self.values.of(node, self.moves(node as usize)))
    }

    /// The moves among the nodes from `first` on, turned round. Its nodes count from `first`.
    pub(super) fn reversed(&self, first: usize, budget: &Budget) -> Result<Reversed> {
        let rows = (first..self.len()).map(|node| (node - first, self.moves(node)));
        Reversed::of(rows, first, self.len() - first, self.targets.len() - self.starts[first] as usize, budget)
    }
}
pub(super) struct Reversed {
    starts: Vec<u32>,
    sources: Vec<u32>,
}

impl Reversed {
    /// Each row is a source with its targets, of which there are `moves` in all. Only the `count` nodes from `first` on
    /// are kept, and they count from there, as the sources do.
    pub fn of<'a>(
        rows: impl Iterator<Item = (usize, &'a [Node])> + Clone,
        first: usize,
        count: usize,
        moves: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let kept = |targets: &'a [Node]| targets.iter().filter_map(move |target| (*target as usize).checked_sub(first));
        budget.reserve(moves + 4 * count, 4)?;
        let mut starts = vec![0u32; count + 2];
        rows.clone().flat_map(|(_, targets)| kept(targets)).for_each(|target| starts[target + 2] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut sources = vec![0; starts[count + 1] as usize];
        for (source, targets) in rows {
            budget.poll()?;
            for target in kept(targets) {
                sources[starts[target + 1] as usize] = source as u32;
                starts[target + 1] += 1;
            }
        }
        Ok(Self { starts, sources })
    }
    #[inline]
    pub fn sources(&self, node: usize) -> impl Iterator<Item = usize> {
        self.sources[self.starts[node] as usize..self.starts[node + 1] as usize].iter().map(|source| *source as usize)
    }
}
