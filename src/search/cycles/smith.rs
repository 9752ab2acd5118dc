//! Smith's values: the Sprague-Grundy theory of games with cycles.
//!
//! A position has the value `m` if it has moves to all smaller values, none to `m`, and each of its other moves can be
//! answered by a move to value `m` that was found earlier. The values are handed out for `m` = 0, 1, 2, … in turn. A
//! position that gets none is infinite, and what matters of it is the set of its moves' finite values.

use dashu_int::IBig;

use super::graph::{Graph, Node, Reversed};
use crate::budget::Budget;
use crate::diagnostic::Result;

#[derive(Clone)]
pub(crate) enum Smith {
    /// With how many rounds of answering it takes, at most, until the other player must lower the value or give up.
    Finite(IBig, u32),
    Infinite(Vec<u32>),
}

const INFINITE: u32 = u32::MAX;
const OPEN: u32 = u32::MAX - 1;

/// Each node's value and its rounds.
pub(super) struct Values(Vec<(u32, u32)>);

impl Default for Values {
    fn default() -> Self {
        Self(vec![(0, 0)])
    }
}

impl Values {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    pub fn of(&self, node: Node, moves: &[Node]) -> Smith {
        match self.0[node as usize] {
            (INFINITE, _) => Smith::Infinite(
                moves.iter().map(|to| self.0[*to as usize].0).filter(|value| *value != INFINITE).collect(),
            ),
            (value, rounds) => Smith::Finite(value.into(), rounds),
        }
    }
}

/// What an earlier batch tells a node of this one, in the pass for one value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum News {
    HasMoveToIt,
    MoveIsAnswered,
}

struct Pass<'a> {
    value: u32,
    reversed: &'a Reversed,
    found: &'a mut [(u32, u32)],
    has_move_to_it: &'a mut [bool],
    unanswered: &'a mut [u32],
    settled: Vec<u32>,
}

impl Graph {
    pub(super) fn find_values(&mut self, budget: &Budget) -> Result<()> {
        let first = self.values.len();
        let reversed = self.reversed(first, budget)?;
        let count = self.len() - first;
        let found = &mut vec![(OPEN, 0); count];
        let has_move_to_it = &mut vec![false; count];
        let unanswered = &mut vec![0; count];
        let mut unsettled: Vec<usize> = (0..count).collect();
        for value in 0.. {
            let mut pass = Pass { value, reversed: &reversed, found, has_move_to_it, unanswered, settled: Vec::new() };
            let news = self.begin(&mut pass, &unsettled, budget)?;
            pass.run(news, budget)?;
            unsettled.retain(|node| found[*node].0 >= OPEN);
            unsettled.iter().filter(|node| !has_move_to_it[**node]).for_each(|node| found[*node].0 = INFINITE);
            if unsettled.iter().all(|node| found[*node].0 == INFINITE) {
                break;
            }
        }
        self.values.0.append(found);
        Ok(())
    }

    /// Counts the moves that need an answer, and gives the news from earlier batches in the order of their rounds.
    fn begin(&self, pass: &mut Pass, unsettled: &[usize], budget: &Budget) -> Result<Vec<(u32, News, usize)>> {
        let earlier = &self.values.0;
        let mut news = Vec::new();
        for &node in unsettled {
            budget.poll()?;
            pass.has_move_to_it[node] = false;
            pass.unanswered[node] = 0;
            for &to in self.moves(earlier.len() + node) {
                let (value, rounds) =
                    earlier.get(to as usize).copied().unwrap_or_else(|| pass.found[to as usize - earlier.len()]);
                pass.unanswered[node] += u32::from(value >= pass.value);
                if (to as usize) < earlier.len() && value == pass.value {
                    news.push((rounds, News::HasMoveToIt, node));
                } else if (to as usize) < earlier.len() && value > pass.value {
                    let answers = self.moves(to as usize).iter().map(|answer| earlier[*answer as usize]);
                    let quickest = answers.filter(|(value, _)| *value == pass.value).map(|(_, rounds)| rounds).min();
                    news.extend(quickest.map(|rounds| (rounds, News::MoveIsAnswered, node)));
                }
            }
            if pass.unanswered[node] == 0 {
                pass.settle(node, 1);
            }
        }
        news.sort_unstable();
        Ok(news)
    }
}

impl Pass<'_> {
    fn run(&mut self, news: Vec<(u32, News, usize)>, budget: &Budget) -> Result<()> {
        let mut news = news.into_iter().peekable();
        let mut done = 0;
        let reversed = self.reversed;
        loop {
            budget.poll()?;
            let next = self.settled.get(done).map(|node| (self.found[*node as usize].1, *node as usize));
            match (news.next_if(|(rounds, ..)| next.is_none_or(|next| *rounds <= next.0)), next) {
                (Some((rounds, News::HasMoveToIt, node)), _) => self.note_move_to_it(node, rounds),
                (Some((rounds, News::MoveIsAnswered, node)), _) => self.note_answer(node, rounds),
                (None, Some((rounds, node))) => {
                    reversed.sources(node).for_each(|source| self.note_move_to_it(source, rounds));
                    done += 1;
                }
                (None, None) => return Ok(()),
            }
        }
    }

    fn note_move_to_it(&mut self, node: usize, rounds: u32) {
        if self.found[node].0 >= OPEN && !std::mem::replace(&mut self.has_move_to_it[node], true) {
            let reversed = self.reversed;
            reversed.sources(node).for_each(|source| self.note_answer(source, rounds));
        }
    }

    fn note_answer(&mut self, node: usize, rounds: u32) {
        if self.found[node].0 == OPEN {
            self.unanswered[node] -= 1;
            if self.unanswered[node] == 0 {
                self.settle(node, rounds + 1);
            }
        }
    }

    fn settle(&mut self, node: usize, rounds: u32) {
        if self.found[node].0 == OPEN {
            self.found[node] = (self.value, rounds);
            self.settled.push(node as u32);
        }
    }
}
