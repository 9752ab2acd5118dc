//! Guesses an automaton from a table: each prefix of digits is merged with the first that no continuation tells from it.

use super::read::MOST_SLOTS;
use super::table::{ABSENT, Table, UNKNOWN};
use crate::automata::{Automaton, MOST_ORDER, Numeration, Space, Var};
use crate::diagnostic::Result;

const MOST_STATES: usize = 300;
/// Each transition of the guess must have been compared on continuations of so many digits.
const LEAST_EVIDENCE: usize = 1;
const PREFIX_WORK: u64 = 10;

/// The first digits of each slot, by their numbers in the trie.
#[derive(Clone, Copy, Default)]
struct Prefix {
    nodes: [u32; MOST_SLOTS],
    length: usize,
}

/// The well-formed strings of digits up to some length. Leading zeros lead from the root to itself.
struct Trie {
    radix: usize,
    /// A row for each node that is not of the full length.
    next: Vec<Option<u32>>,
    /// Each node's state in the numeration, and its value if a number can end there.
    nodes: Vec<(u8, Option<u32>)>,
}

impl Trie {
    fn of(numeration: Numeration, length: usize) -> Self {
        let radix = numeration.radix();
        let mut strings = vec![([0; MOST_ORDER], 0, 0)];
        let mut next = Vec::new();
        while let Some(&(values, form, own)) = strings.get(next.len() / radix).filter(|(.., own)| *own < length) {
            for digit in 0..radix as u8 {
                next.push(numeration.after(form, digit).map(|form| {
                    if (own, digit) == (0, 0) {
                        return 0;
                    }
                    strings.push((numeration.extended(values, digit.into()), form, own + 1));
                    strings.len() as u32 - 1
                }));
            }
        }
        let node = |(values, form, _): ([i64; MOST_ORDER], u8, usize)| {
            (form, numeration.may_end(form).then_some(values[0] as u32))
        };
        Self { radix, next, nodes: strings.into_iter().map(node).collect() }
    }
}

pub(super) struct Learner<'a> {
    space: Space<'a>,
    table: &'a Table,
    slots: usize,
    alphabet: Vec<[u8; MOST_SLOTS]>,
    trie: Trie,
    /// The table has most tuples of so many digits.
    length: usize,
    states: Vec<Prefix>,
    /// A row for each state. `None` for a digit that no number has there.
    next: Vec<Option<usize>>,
}

impl<'a> Learner<'a> {
    /// `None` if the table shows no automaton in this numeration.
    pub fn of(space: Space<'a>, table: &'a Table, slots: usize) -> Result<Option<Self>> {
        let length = space.numeration.places().skip(1).take_while(|place| place * 3 <= (4 * table.side).into()).count();
        if length <= LEAST_EVIDENCE {
            return Ok(None);
        }
        let alphabet = space.alphabet(slots)?.iter().map(|digits| std::array::from_fn(|slot| digits[slot])).collect();
        let mut learner = Self {
            space,
            table,
            slots,
            alphabet,
            trie: Trie::of(space.numeration, length),
            length,
            states: vec![Prefix::default()],
            next: Vec::new(),
        };
        while let Some(state) = learner.states.get(learner.next.len() / learner.alphabet.len()).copied() {
            for symbol in 0..learner.alphabet.len() {
                space.budget.spend(0)?;
                let reached = learner.extended(&state, symbol).map(|prefix| learner.state_of(prefix));
                learner.next.push(reached);
            }
            let deepest = learner.states.last().map_or(0, |state| state.length);
            if learner.states.len() > MOST_STATES || deepest + 1 + LEAST_EVIDENCE > length {
                return Ok(None);
            }
        }
        Ok(learner.fits(&Prefix::default(), 0).then_some(learner))
    }

    #[inline]
    fn extended(&self, prefix: &Prefix, symbol: usize) -> Option<Prefix> {
        let mut longer = Prefix { length: prefix.length + 1, ..*prefix };
        for (node, digit) in longer.nodes[..self.slots].iter_mut().zip(self.alphabet[symbol]) {
            *node = self.trie.next[*node as usize * self.trie.radix + usize::from(digit)]?;
        }
        self.space.budget.charge(PREFIX_WORK);
        Some(longer)
    }

    #[inline]
    fn cell(&self, prefix: &Prefix) -> u16 {
        let mut index = Some(0);
        for node in &prefix.nodes[..self.slots] {
            let Some(number) = self.trie.nodes[*node as usize].1 else { return ABSENT };
            index = index.filter(|_| number < self.table.side).map(|index| index * self.table.side + number);
        }
        index.map_or(UNKNOWN, |index| self.table.cells[index as usize])
    }

    fn state_of(&mut self, prefix: Prefix) -> usize {
        let forms = |prefix: &Prefix| prefix.nodes.map(|node| self.trie.nodes[node as usize].0);
        let is_alike = |state: &Prefix| forms(state) == forms(&prefix) && self.agree(state, &prefix);
        self.states.iter().position(is_alike).unwrap_or_else(|| {
            self.states.push(prefix);
            self.states.len() - 1
        })
    }

    /// The second is the longer.
    fn agree(&self, a: &Prefix, b: &Prefix) -> bool {
        let goes_on = |symbol: usize| match (self.extended(a, symbol), self.extended(b, symbol)) {
            (Some(a), Some(b)) => self.agree(&a, &b),
            _ => true,
        };
        are_compatible(self.cell(a), self.cell(b)) && (b.length == self.length || (0..self.alphabet.len()).all(goes_on))
    }

    /// Whether the guess gives the table's answer for all that starts with the prefix.
    fn fits(&self, prefix: &Prefix, state: usize) -> bool {
        if prefix.length == self.length {
            return are_compatible(self.cell(prefix), self.cell(&self.states[state]));
        }
        (0..self.alphabet.len()).all(|symbol| {
            let reached = self.extended(prefix, symbol).zip(self.next[state * self.alphabet.len() + symbol]);
            reached.is_none_or(|(longer, next)| self.fits(&longer, next))
        })
    }

    pub fn largest(&self) -> u16 {
        self.states.iter().map(|state| self.cell(state)).filter(|cell| *cell < ABSENT).max().unwrap_or(0)
    }

    /// The positions that are guessed to have this answer.
    pub fn having(&self, answer: u16) -> Result<Automaton> {
        let step = |state: &usize, symbol: usize| self.next[state * self.alphabet.len() + symbol];
        self.space
            .well_formed((0..self.slots as Var).collect(), 0, step, |state| self.cell(&self.states[*state]) == answer)
    }
}

fn are_compatible(a: u16, b: u16) -> bool {
    a == b || a == UNKNOWN || b == UNKNOWN
}
