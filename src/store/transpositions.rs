//! The transposition table of the pruned search. When memory runs short, it drops what was cheapest to find.

use super::hashed::Hashed;
use crate::budget::Budget;
use crate::diagnostic::Result;

/// Only so many values can be noted as ruled out.
pub(crate) const NOTED_VALUES: u32 = 26;
const COST_BITS: u32 = 5;

#[derive(Clone, Copy)]
pub(crate) enum Knowledge {
    Value(u32),
    /// A bit for each value that the position does not have.
    RuledOut(u32),
}

impl Knowledge {
    pub fn ruled_out_below(self, end: u32) -> u32 {
        (0..end.min(NOTED_VALUES)).map(|value| u32::from(self.rules_out(value))).sum()
    }

    /// Whether what is known says if the position has this value.
    pub fn settles(self, value: u32) -> bool {
        matches!(self, Knowledge::Value(_)) || self.rules_out(value)
    }

    #[inline]
    pub fn rules_out(self, value: u32) -> bool {
        match self {
            Knowledge::Value(known) => known != value,
            Knowledge::RuledOut(values) => values.checked_shr(value).unwrap_or(0) & 1 == 1,
        }
    }
}

/// Knowledge, and the logarithm of the positions that it took, in one word.
#[derive(Clone, Copy)]
pub(crate) struct Finding(pub u32);

impl Finding {
    /// A value has at most `NOTED_VALUES` bits.
    pub fn new(knowledge: Knowledge, work: u64) -> Self {
        let entry = match knowledge {
            Knowledge::Value(value) => value << 1 | 1,
            Knowledge::RuledOut(values) => values << 1,
        };
        Self(entry << COST_BITS | work.max(1).ilog2().min(30))
    }

    #[inline]
    fn knowledge(self) -> Knowledge {
        let entry = self.0 >> COST_BITS;
        if entry & 1 == 1 { Knowledge::Value(entry >> 1) } else { Knowledge::RuledOut(entry >> 1) }
    }

    fn cost(self) -> usize {
        self.0 as usize % (1 << COST_BITS)
    }

    fn and(self, other: Self) -> Self {
        let both = match (self.knowledge(), other.knowledge()) {
            (Knowledge::RuledOut(ours), Knowledge::RuledOut(theirs)) => Knowledge::RuledOut(ours | theirs),
            (value @ Knowledge::Value(_), _) | (_, value) => value,
        };
        Self::new(both, 1 << self.cost().max(other.cost()))
    }
}

#[derive(Default)]
pub(crate) struct Transpositions {
    findings: Hashed,
    /// For tests: it also sheds at so many entries. That rises each time, or the search would take exponential time.
    pub most_entries: Option<usize>,
}

impl Transpositions {
    pub fn clear(&mut self) {
        self.findings = Hashed::default();
    }

    pub fn bytes(&self) -> usize {
        self.findings.bytes()
    }

    #[inline]
    pub fn get(&self, key: &[u32]) -> Knowledge {
        self.finding(key).knowledge()
    }

    #[inline]
    fn finding(&self, key: &[u32]) -> Finding {
        Finding(self.findings.get(key).unwrap_or(0) as u32)
    }

    #[inline]
    pub fn prefetch(&self, key: &[u32]) {
        self.findings.prefetch(key);
    }

    pub fn add(&mut self, key: &[u32], finding: Finding, budget: &Budget) -> Result<()> {
        // What is kept needs a table of its own for a moment, so growing must leave room for that too.
        let lacks_room = self.findings.is_full() && budget.reserve(self.findings.bytes(), 3).is_err();
        if lacks_room || self.most_entries.is_some_and(|most| self.findings.len() >= most) {
            self.shed(budget)?;
            self.most_entries = self.most_entries.map(|most| most + most / 8 + 1);
        }
        self.findings.insert(key, finding.and(self.finding(key)).0.into(), budget)
    }

    /// Keeps the costliest third.
    fn shed(&mut self, budget: &Budget) -> Result<()> {
        let cost = |entry: i64| Finding(entry as u32).cost();
        let mut counts = [0; 1 << COST_BITS];
        self.findings.entries().for_each(|(_, entry)| counts[cost(entry)] += 1);
        let mut room = counts.iter().sum::<usize>() / 3;
        for count in counts.iter_mut().rev() {
            *count = room.min(*count);
            room -= *count;
        }
        self.findings.retain(
            |_, entry| counts[cost(entry)].checked_sub(1).map(|left| counts[cost(entry)] = left).is_some(),
            budget,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Limits;

    #[test]
    fn shedding_keeps_the_costliest_and_never_invents() {
        let budget = Budget::new(Limits::default());
        let mut table = Transpositions { most_entries: Some(16), ..Transpositions::default() };
        // Keys of several lengths, each with a value of its own.
        let key = |number: u32| vec![number; 1 + number as usize % 5];
        for number in 1..2000 {
            let work = if number == 7 { 1 << 20 } else { 1 + u64::from(number % 9) };
            table.add(&key(number), Finding::new(Knowledge::RuledOut(1 << 25), 1), &budget).unwrap();
            table.add(&key(number), Finding::new(Knowledge::Value(number % 20), work), &budget).unwrap();
        }
        let kept: Vec<u32> =
            (1..2000).filter(|number| matches!(table.get(&key(*number)), Knowledge::Value(_))).collect();
        assert!(kept.contains(&7) && kept.len() < 1000, "{kept:?}");
        assert!((1..2000).all(|number| !table.get(&key(number)).rules_out(number % 20)));
    }
}
