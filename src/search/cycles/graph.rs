//! The graph of the positions that play can reach, by number, with what has been found on it.
//!
//! The graph grows as queries come. No earlier node has a move to a later batch, so only each new batch is analysed.

use super::smith::{Smith, Values};
use crate::budget::{Budget, Pages};
use crate::diagnostic::{Diagnostic, Result};
use crate::game::Outcome;
use crate::store::Paged;

pub(crate) type Node = u32;

/// A misère position with no move has one, to this node, which comes one move after the end.
pub(crate) const PAST_THE_END: Node = 0;

pub(crate) struct Graph {
    /// Where each node's moves start, and then where the last one's end.
    starts: Vec<u32>,
    targets: Paged<Node>,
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
        Self { starts: vec![0, 0], targets: Paged::default(), lengths: vec![0], values: Values::default() }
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
    #[inline]
    pub fn add(&mut self, moves: impl ExactSizeIterator<Item = Node>, is_misere: bool, budget: &Budget) -> Result<()> {
        if self.targets.len() + moves.len() + self.len() >= 1 << 30 {
            return Err(Diagnostic::limit("this game has cycles, and more than 2 ** 30 positions and moves")
                .help("ask about a smaller position"));
        }
        match moves.len() {
            0 if is_misere => self.targets.push(PAST_THE_END, budget)?,
            _ => self.targets.extend(moves, budget)?,
        }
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
        Reversed::of(rows, first, self.len() - first, budget)
    }
}
pub(super) struct Reversed {
    /// Where each node's sources start, and then where the last one's end.
    starts: Pages,
    sources: Pages,
}

impl Reversed {
    /// Each row is a source with its targets. Only the `count` nodes from `first` on are kept, and they count from
    /// there, as the sources do.
    pub fn of<'a>(
        rows: impl Iterator<Item = (usize, &'a [Node])> + Clone,
        first: usize,
        count: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let mut start_pages = Pages::zeroed(4 * (count + 2), budget)?;
        let starts = start_pages.words_mut();
        let place = |target: &Node| (*target as usize).wrapping_sub(first);
        for (_, targets) in rows.clone() {
            for target in targets {
                if let Some(sources) = starts[2..].get_mut(place(target)) {
                    *sources += 1;
                }
            }
        }
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);

        let mut source_pages = Pages::zeroed(4 * starts[count + 1] as usize, budget)?;
        let sources = source_pages.words_mut();
        for (source, targets) in rows {
            budget.poll()?;
            for target in targets {
                if let Some(next) = starts[1..=count].get_mut(place(target)) {
                    sources[*next as usize] = source as u32;
                    *next += 1;
                }
            }
        }
        Ok(Self { starts: start_pages, sources: source_pages })
    }

    pub fn len(&self) -> usize {
        self.starts.words().len() - 2
    }
    #[inline]
    pub fn sources(&self, node: usize) -> impl Iterator<Item = usize> {
        let starts = self.starts.words();
        self.sources.words()[starts[node] as usize..starts[node + 1] as usize].iter().map(|source| *source as usize)
    }
}
