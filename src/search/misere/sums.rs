//! Misère search over sums of forms. It stops at any sum that is tame.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::Sum;
use super::forms::{Forms, Nature, mex};
use crate::budget::Budget;
use crate::diagnostic::Result;

/// The misère values of a game beside 0, 1, 2, … Nim heaps of 2. The last two go on alternating.
pub(crate) type Exponents = SmallVec<[u32; 4]>;

#[derive(Default)]
pub(crate) struct Searched {
    wins: HashMap<Sum, bool>,
    exponents: HashMap<Sum, Exponents>,
}

fn exponent(exponents: &[u32], index: usize) -> u32 {
    exponents[index.min(exponents.len() - 2 + (index + exponents.len()) % 2)]
}

fn remember<T>(known: &mut HashMap<Sum, T>, sum: &Sum, answer: T, budget: &Budget) -> Result<()> {
    if known.len() == known.capacity() {
        budget.reserve(known.allocation_size(), 2)?;
    }
    known.insert(sum.clone(), answer);
    Ok(())
}

impl Searched {
    pub fn len(&self) -> usize {
        self.wins.len() + self.exponents.len()
    }

    fn known_winner(&self, forms: &Forms, sum: &Sum) -> Option<bool> {
        match forms.facts(sum) {
            (_, Nature::Wild(_)) => self.wins.get(sum).copied(),
            (value, nature) => Some(value != u32::from(nature == Nature::Fickle)),
        }
    }

    pub fn wins(&mut self, forms: &Forms, sum: &Sum, budget: &Budget) -> Result<bool> {
        if let Some(wins) = self.known_winner(forms, sum) {
            return Ok(wins);
        }
        budget.check_stack()?;
        let mut wins = false;
        // First the moves that cost nothing to judge.
        for (searches, next) in
            [false, true].into_iter().flat_map(|searches| forms.moves(sum).map(move |next| (searches, next)))
        {
            budget.step()?;
            wins = if searches {
                !self.wins(forms, &next, budget)?
            } else {
                self.known_winner(forms, &next) == Some(false)
            };
            if wins {
                break;
            }
        }
        remember(&mut self.wins, sum, wins, budget).map(|()| wins)
    }

    pub fn exponents(&mut self, forms: &Forms, sum: &Sum, budget: &Budget) -> Result<Exponents> {
        budget.step()?;
        match forms.facts(sum) {
            (value, Nature::Fickle) => return Ok(Exponents::from_slice(&[value ^ 1, value ^ 2, value])),
            (value, Nature::Firm) => return Ok(Exponents::from_slice(&[value, value ^ 2])),
            _ if let Some(known) = self.exponents.get(sum) => return Ok(known.clone()),
            _ => budget.check_stack()?,
        }
        let options =
            forms.moves(sum).map(|next| self.exponents(forms, &next, budget)).collect::<Result<Vec<Exponents>>>()?;
        let settled = options.iter().map(Exponents::len).max().unwrap_or(0);
        let mut exponents = Exponents::new();
        let repeats = |exponents: &Exponents| {
            exponents.len() > 2 && exponents[exponents.len() - 1] == exponents[exponents.len() - 3]
        };
        // A heap of 2 can go to 0 or to 1, and a single stone flips the last bit of a misère value.
        while exponents.len() < settled + 2 || !repeats(&exponents) {
            budget.poll()?;
            let in_the_heap = exponents.last().into_iter().flat_map(|last| [*last, last ^ 1]);
            exponents.push(mex(options.iter().map(|option| exponent(option, exponents.len())).chain(in_the_heap)));
        }
        while repeats(&exponents) {
            exponents.pop();
        }
        remember(&mut self.exponents, sum, exponents.clone(), budget).map(|()| exponents)
    }
}
