//! Proves that the values of a hexadecimal game climb periodically for ever, whatever the saltus.
//!
//! The claim is that heap `from + r + period * q` has the value of heap `from + r`, plus `saltus * q`. By induction it
//! holds if, for every `r`, `q` and `v`, some move has the claimed value `v` when `v` is below the heap's own, and none
//! has when it is equal. That speaks only of sums and xors, so a finite automaton that reads `q` and `v` in binary,
//! lowest bit first, decides it: it guesses the bits of each part's own `q`, and keeps the carries.

use std::cmp::Ordering;

use indexmap::IndexSet;

use super::heap_rule::HeapRule;
use crate::budget::Budget;
use crate::diagnostic::Result;

/// The preperiod and the period together may be this long: there are about a sixth of its cube of ways to split.
pub(super) const LONGEST: usize = 400;
/// The proof is given up after this many steps of the automaton.
const MOST_STEPS: usize = 30_000_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Claim {
    pub from: usize,
    pub period: usize,
    pub saltus: u32,
}

/// One way that a move may come out, part of the way through the bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Way {
    /// What is left to read of the xor of the parts below `from`.
    fixed: u32,
    /// The carry in the value of each of the other parts, ascending.
    climbing: [Option<u32>; 3],
    /// The carry in the sum of their `q`s, which must come to the heap's own.
    total: i32,
}

/// All the ways that fit the bits so far, the carry in the heap's claimed value, and how `v` compares with that.
type State = (Vec<Way>, u32, Ordering);

impl Claim {
    /// The rule has finitely many takes and no unequal splits, and every heap from `from` on may be a part.
    pub fn is_proved(&self, rule: &HeapRule, values: &[u32], budget: &Budget) -> Result<bool> {
        let start = |heap: usize| (self.ways(rule, values, heap), values[heap], Ordering::Equal);
        let mut states: IndexSet<State> = IndexSet::new();
        for heap in self.from..self.from + self.period {
            budget.poll()?;
            states.insert(start(heap));
        }
        let mut after_zeros = Vec::new();
        let mut steps = 0;
        while let Some((ways, carry, order)) = states.get_index(after_zeros.len()).cloned() {
            budget.poll()?;
            steps += 8 * ways.len();
            if steps > MOST_STEPS {
                return Ok(false);
            }
            for (q, v) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let claimed = carry + self.saltus * q;
                let (index, _) =
                    states.insert_full((self.read(&ways, q, v), claimed >> 1, v.cmp(&(claimed & 1)).then(order)));
                if q + v == 0 {
                    after_zeros.push(index);
                }
            }
        }
        // Leading zeros change no number, and so many of them use up every carry.
        let is_sound = |index: usize| {
            let (ways, _, order) = &states[(0..64).fold(index, |index, _| after_zeros[index])];
            order.is_gt() || ways.iter().any(Way::is_complete) == order.is_lt()
        };
        Ok((0..states.len()).all(is_sound))
    }

    /// The moves from `heap + period * q`. Each part is given by its size below `from + period`.
    fn ways(&self, rule: &HeapRule, values: &[u32], heap: usize) -> Vec<Way> {
        let end = self.from + self.period;
        let period = self.period as i128;
        let mut ways = hashbrown::HashSet::new();
        let mut add = |take: i128, others: &[usize], least: usize| {
            let left = heap as i128 - take - others.iter().sum::<usize>() as i128;
            for last in (least + (left - least as i128).rem_euclid(period) as usize..end).step_by(self.period) {
                let mut way = Way { fixed: 0, climbing: [None; 3], total: ((last as i128 - left) / period) as i32 };
                for (slot, part) in others.iter().chain([&last]).enumerate() {
                    match *part < self.from {
                        true => way.fixed ^= values[*part],
                        false => way.climbing[slot] = Some(values[*part]),
                    }
                }
                way.climbing.sort_unstable();
                ways.insert(way);
            }
        };
        rule.takes.iter().flat_map(|(first, last)| *first..=*last).for_each(|take| add(take, &[], rule.floor as usize));
        for split in &rule.splits {
            (split.least..end).for_each(|a| add(split.take as i128, &[a], a));
        }
        for triple in &rule.triples {
            (triple.least..end).for_each(|a| (a..end).for_each(|b| add(triple.take as i128, &[a, b], b)));
        }
        let mut ways: Vec<Way> = ways.into_iter().collect();
        ways.sort_unstable();
        ways
    }

    /// The ways that are left after one more bit of `q` and of `v`.
    fn read(&self, ways: &[Way], q: u32, v: u32) -> Vec<Way> {
        let step = |way: &Way, guess: u32| {
            let mut next = *way;
            let mut xor = way.fixed;
            for (slot, carry) in next.climbing.iter_mut().enumerate() {
                let bit = guess >> slot & 1;
                if bit != 0 && carry.is_none() {
                    return None;
                }
                let sum = carry.map(|carry| carry + self.saltus * bit);
                (xor, *carry) = (xor ^ sum.unwrap_or(0), sum.map(|sum| sum >> 1));
            }
            let total = way.total + guess.count_ones() as i32;
            next.climbing.sort_unstable();
            (xor & 1 == v && total & 1 == q as i32).then_some(Way { fixed: way.fixed >> 1, total: total >> 1, ..next })
        };
        let mut next: Vec<Way> = ways.iter().flat_map(|way| (0..8).filter_map(move |guess| step(way, guess))).collect();
        next.sort_unstable();
        next.dedup();
        next
    }
}

impl Way {
    fn is_complete(&self) -> bool {
        self.total == 0 && self.fixed == 0 && self.climbing.iter().flatten().all(|carry| *carry == 0)
    }
}
