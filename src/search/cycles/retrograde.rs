//! Win, loss or draw, from the ends of play backwards (retrograde analysis).
//!
//! A position is won once a move is known to lead to a lost one, and lost once all are known to lead to won ones. What
//! is never settled is drawn. Settling the shortest lines first gives each one's remoteness too.

use super::graph::{Graph, Verdict};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::game::Outcome;

/// Any other length is twice one more than the remoteness, plus 1 for a win.
pub(crate) const DRAWN: u32 = u32::MAX;
const OVER: u32 = 2;

/// A batch of no more is often free of cycles, and costs less than turning its moves round would.
const FEW_NODES: usize = 32;

pub(super) fn verdict(length: u32) -> Verdict {
    let outcome = match length {
        DRAWN => Outcome::Drawn,
        _ if length % 2 == 1 => Outcome::Won,
        _ => Outcome::Lost,
    };
    Verdict { outcome, remoteness: (length / 2).saturating_sub(1) }
}

impl Graph {
    pub(super) fn find_lengths(&mut self, budget: &Budget) -> Result<()> {
        let first = self.lengths.len();
        if self.len() - first <= FEW_NODES && self.find_lengths_backwards() {
            return Ok(());
        }
        let reversed = self.reversed(first, budget)?;
        let count = self.len() - first;
        let mut batch =
            Batch { lengths: vec![DRAWN; count], open_moves: Vec::with_capacity(count), settled: Vec::new() };
        // The moves to earlier nodes that are not drawn, by their lengths.
        let mut known: Vec<(u32, u32)> = Vec::new();
        for node in 0..count {
            let moves = self.moves(first + node);
            batch.open_moves.push(moves.len() as u32);
            if moves.is_empty() {
                batch.settle(node, OVER);
            }
            let earlier = moves.iter().filter_map(|target| self.lengths.get(*target as usize));
            known.extend(earlier.filter(|length| **length != DRAWN).map(|length| (*length, node as u32)));
        }
        known.sort_unstable();
        let mut known = known.into_iter().peekable();
        let mut done = 0;
        loop {
            budget.poll()?;
            let next = batch.settled.get(done).map(|node| (batch.lengths[*node as usize], *node as usize));
            match (known.next_if(|(length, _)| next.is_none_or(|next| length / 2 <= next.0 / 2)), next) {
                (Some((length, source)), _) => batch.learn(source as usize, length),
                (None, Some((length, node))) => {
                    reversed.sources(node).for_each(|source| batch.learn(source, length));
                    done += 1;
                }
                (None, None) => break,
            }
        }
        self.lengths.extend(batch.lengths);
        Ok(())
    }

    /// From the last node to the first. False, with nothing changed, unless each new node's moves lead to later ones or
    /// out of the batch.
    fn find_lengths_backwards(&mut self) -> bool {
        let first = self.lengths.len();
        let is_onward =
            |node: usize| self.moves(node).iter().all(|target| !(first..=node).contains(&(*target as usize)));
        if !(first..self.len()).all(is_onward) {
            return false;
        }
        self.lengths.resize(self.len(), DRAWN);
        for node in (first..self.len()).rev() {
            let lengths = self.moves(node).iter().map(|target| self.lengths[*target as usize]);
            let nearest_loss = lengths.clone().filter(|length| length.is_multiple_of(2)).min();
            self.lengths[node] = match nearest_loss.or(lengths.max()) {
                None => OVER,
                Some(DRAWN) => DRAWN,
                Some(length) => (length + 2) ^ 1,
            };
        }
        true
    }
}

struct Batch {
    lengths: Vec<u32>,
    /// How many of each node's moves are not known to lose. 0 once it is settled.
    open_moves: Vec<u32>,
    settled: Vec<u32>,
}

impl Batch {
    fn settle(&mut self, node: usize, length: u32) {
        self.lengths[node] = length;
        self.open_moves[node] = 0;
        self.settled.push(node as u32);
    }

    /// One of the node's moves leads to a position of this length.
    #[inline]
    fn learn(&mut self, node: usize, length: u32) {
        match self.open_moves[node] {
            0 => {}
            open if open == 1 || length.is_multiple_of(2) => self.settle(node, (length + 2) ^ 1),
            _ => self.open_moves[node] -= 1,
        }
    }
}
