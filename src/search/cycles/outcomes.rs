//! Win, loss or draw and nothing more, which needs few of a graph's edges.
//!
//! A position is examined against what is known so far. A move to a lost one ends that at once, and a move to a won one
//! is forgotten. Only the moves to open positions are kept, for retrograde analysis. Where those are many, they are not
//! kept either: the position is examined again after the others have been settled, which mostly decides it.

use std::rc::Rc;

use super::compiled::Analysis;
use super::frontier::{Examined, Examiner, Frontier, too_large};
use super::graph::{Node, Reversed};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::game::Outcome;
use crate::search::Searcher;
use crate::store::{Key, MAX_ANSWER, Paged};

/// The work of examining a position, apart from its moves.
const POSITION_WORK: u64 = 48;
/// So few kept moves are read again until nothing changes, which is quicker than turning them round.
const FEW_MOVES: usize = 24;

const LOST: u8 = Outcome::Lost as u8;
const WON: u8 = Outcome::Won as u8;
/// A position that is still open once its batch is done is drawn.
const OPEN: u8 = Outcome::Drawn as u8;

#[derive(Default)]
pub(super) struct Outcomes {
    /// For each position that has been examined, and then one that stands for all the others.
    outcomes: Paged<u8>,
    /// The number of the present batch's first position. The rest is that batch's, and counts from there.
    first: usize,
    /// For each position, how many of its kept moves are not known to lose.
    open_moves: Paged<u32>,
    /// The positions whose sources have not heard of their outcome.
    decided: Paged<u32>,
    /// The positions with too many open moves to keep.
    wide: Vec<(usize, Key)>,
    /// The moves that have been kept and not yet turned round: their targets, and each source and its number of them.
    targets: Paged<Node>,
    sources: Paged<u32>,
    reversed: Vec<Reversed>,
}

impl Analysis for Outcomes {
    const KEEPS_ALL: bool = false;

    fn bytes(&self) -> usize {
        self.outcomes.len()
    }

    fn add_batch(
        &mut self,
        searcher: &Searcher,
        rules: &dyn Examiner,
        frontier: &Rc<Frontier>,
        root: &[u32],
    ) -> Result<Option<usize>> {
        let budget = searcher.interpreter.budget;
        self.first = frontier.len();
        if self.outcomes.is_empty() {
            self.lengthen(frontier, budget)?;
        }
        let mut most = searcher.thresholds.kept_moves;
        let note = |key: &[u32], examined: Examined| self.note(None, key, examined, most, frontier, budget);
        if !frontier.explore(searcher, rules, root, note)? {
            return Ok(None);
        }

        for round in 1.. {
            if self.decided.is_empty() {
                break;
            } else if round == 1 && self.wide.is_empty() && self.targets.len() <= FEW_MOVES {
                self.settle_few();
                break;
            }
            self.propagate(budget)?;
            if round == searcher.thresholds.examinations {
                most = usize::MAX;
            }
            // These have shown all their moves, so they meet nothing new unless keys have changed their types.
            let wide = std::mem::take(&mut self.wide);
            wide.iter().for_each(|(_, key)| frontier.wait(key));
            let mut again = wide.iter().map(|(node, _)| *node);
            let note =
                &mut |key: &[u32], examined: Examined| self.note(again.next(), key, examined, most, frontier, budget);
            if !rules.examine_all(frontier, note)? {
                return Ok(None);
            }
        }

        [&mut self.open_moves, &mut self.decided, &mut self.targets, &mut self.sources]
            .into_iter()
            .for_each(Paged::clear);
        self.wide.clear();
        self.reversed.clear();
        frontier.answers.settled.set(frontier.len() as i64);
        Ok(Some(self.first))
    }
}

impl Outcomes {
    #[inline]
    pub fn of(&self, node: usize) -> Outcome {
        [Outcome::Lost, Outcome::Won, Outcome::Drawn][usize::from(self.outcomes[node])]
    }

    #[inline]
    fn lengthen(&mut self, frontier: &Frontier, budget: &Budget) -> Result<()> {
        self.outcomes.push(OPEN, budget)?;
        frontier.answers.address.set(self.outcomes.as_ptr() as i64);
        frontier.answers.examined.set(self.outcomes.len() as i64 - 1);
        Ok(())
    }

    /// `again` is the position's place in the batch, unless it is the next new one.
    #[inline]
    fn note(
        &mut self,
        again: Option<usize>,
        key: &[u32],
        examined: Examined,
        most: usize,
        frontier: &Frontier,
        budget: &Budget,
    ) -> Result<()> {
        let node = again.unwrap_or(self.open_moves.len());
        if again.is_none() {
            self.open_moves.push(0, budget)?;
            self.lengthen(frontier, budget)?;
        }
        match examined {
            Examined::Won | Examined::Open([]) => {
                self.outcomes[self.first + node] = if let Examined::Won = examined { WON } else { LOST };
                self.decided.push(node as u32, budget)?;
            }
            Examined::Open(open) if open.len() > most => self.wide.push((node, Key::from_slice(key))),
            Examined::Open(_) if self.targets.len() > MAX_ANSWER as usize => return Err(too_large()),
            Examined::Open(open) => {
                self.targets.extend(open.iter().map(|target| *target as Node), budget)?;
                self.sources.extend([node as u32, open.len() as u32].into_iter(), budget)?;
                self.open_moves[node] = open.len() as u32;
            }
        }
        budget.spend(POSITION_WORK)
    }

    /// For a batch whose moves have all been kept.
    fn settle_few(&mut self) {
        let outcomes = &mut self.outcomes[..];
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            let mut rest = &self.targets[..];
            for [source, count] in self.sources.as_chunks().0.iter().rev() {
                let (earlier, targets) = rest.split_at(rest.len() - *count as usize);
                let seen = targets.iter().fold(0, |seen, target| seen | 1 << outcomes[*target as usize]);
                let outcome = if seen & 1 << LOST != 0 {
                    WON
                } else if seen == 1 << WON {
                    LOST
                } else {
                    OPEN
                };
                let before = std::mem::replace(&mut outcomes[self.first + *source as usize], outcome);
                has_changed |= before != outcome;
                rest = earlier;
            }
        }
    }

    /// Settles all that follows through the kept moves.
    fn propagate(&mut self, budget: &Budget) -> Result<()> {
        if !self.targets.is_empty() {
            let rows = self.sources.as_chunks().0.iter().scan(&self.targets[..], |rest, [source, count]| {
                Some((*source as usize, rest.split_off(..*count as usize)?))
            });
            self.reversed.push(Reversed::of(rows, self.first, self.open_moves.len(), budget)?);
            self.targets.clear();
            self.sources.clear();
        }

        let outcomes = &mut self.outcomes[self.first..];
        let open_moves = &mut self.open_moves[..];
        let mut done = 0;
        while let Some(node) = self.decided.get(done).map(|node| *node as usize) {
            budget.poll()?;
            let is_lost = outcomes[node] == LOST;
            for reversed in self.reversed.iter().filter(|reversed| node < reversed.len()) {
                for source in reversed.sources(node) {
                    match open_moves[source] {
                        0 => {}
                        open if is_lost || open == 1 => {
                            open_moves[source] = 0;
                            outcomes[source] = if is_lost { WON } else { LOST };
                            self.decided.push(source as u32, budget)?;
                        }
                        _ => open_moves[source] -= 1,
                    }
                }
            }
            done += 1;
        }
        self.decided.clear();
        Ok(())
    }
}
