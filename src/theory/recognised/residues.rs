//! Finds the least counter with a fitting move, in a family of one or two counters whose heaps repeat or climb.
//!
//! Write each counter as a residue plus a multiple of the period. Give each part a stand-in below
//! `preperiod + period`: the part itself if it is in the preperiod, and otherwise the heap some periods below it. With
//! the residues and the stand-ins fixed, each guard and each part's value is linear in the multiples, which `digits`
//! can solve for.

use dashu_int::IBig;

use super::digits::{Demand, Row, Systems};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::value::integer::{bits, modulo};

/// From heap `preperiod` on, heaps that are a period apart are alike.
#[derive(Clone, Copy)]
pub(super) struct Repeat {
    /// No move leaves a smaller heap.
    pub lowest: usize,
    pub preperiod: usize,
    pub period: usize,
}

/// Values that rise by `saltus` in each period, and the one that is wanted.
pub(super) struct Climb {
    /// Of the heaps below `preperiod + period`.
    pub values: Vec<IBig>,
    pub saltus: i128,
    pub target: IBig,
}

pub(super) enum Goal<'a> {
    Value(&'a Climb),
    /// The parts' stand-ins pass this test.
    Test(&'a dyn Fn(&[usize]) -> Result<bool>),
}

/// A constant plus multiples of the counters.
pub(super) struct Line {
    pub constant: IBig,
    pub slopes: [i128; 2],
}

impl Line {
    fn at(&self, counters: [usize; 2]) -> IBig {
        &self.constant + self.slopes[0] * counters[0] as i128 + self.slopes[1] * counters[1] as i128
    }
}

/// A family at one position, with counters that start from 0.
pub(super) struct Moves {
    /// None of these may be negative.
    pub guards: Vec<Line>,
    /// The parts' sizes. If there are several, their sum is the same for every move.
    pub parts: Vec<Line>,
    /// The guards allow no greater counters. The second is 0 if there is only one.
    pub greatest: [IBig; 2],
    pub repeat: Repeat,
}

impl Moves {
    /// The least first counter of any move that meets the goal.
    pub fn least_counter(&self, goal: &Goal, budget: &Budget) -> Result<Option<IBig>> {
        let period = self.repeat.period;
        let last_residue = |counter: usize| usize::try_from(&self.greatest[counter]).unwrap_or(period).min(period - 1);
        // Systems share their demands and slopes if the same parts are in the preperiod.
        let mut by_small_parts: Vec<Systems> = (0..1 << self.parts.len()).map(|_| Systems::default()).collect();
        for residues in (0..=last_residue(0)).flat_map(|first| (0..=last_residue(1)).map(move |second| [first, second]))
        {
            let sizes: Vec<IBig> = self.parts.iter().map(|part| part.at(residues)).collect();
            self.each_choice(&sizes, &mut Vec::new(), &mut |stand_ins| {
                budget.poll()?;
                if let Goal::Test(fits) = goal
                    && !fits(stand_ins)?
                {
                    return Ok(());
                }
                let small = stand_ins.iter().fold(0, |mask, heap| 2 * mask + usize::from(self.is_small(*heap)));
                by_small_parts[small].add(self.rows(residues, &sizes, stand_ins, goal), residues[0]);
                Ok(())
            })?;
        }
        let widths = [0, 1].map(|counter| bits(&(&self.greatest[counter] / period)));
        let mut counters = Vec::new();
        for systems in &by_small_parts {
            if let Some((multiple, residue)) = systems.solve(widths, budget)? {
                counters.push(multiple * period + residue);
            }
        }
        Ok(counters.into_iter().min())
    }

    fn is_small(&self, heap: usize) -> bool {
        heap < self.repeat.preperiod
    }

    /// Visits each way to give stand-ins to the parts after those `chosen`. Each is a whole number of periods from the
    /// part's size at the residues.
    fn each_choice(
        &self,
        sizes: &[IBig],
        chosen: &mut Vec<usize>,
        visit: &mut dyn FnMut(&[usize]) -> Result<()>,
    ) -> Result<()> {
        let Some(size) = sizes.get(chosen.len()) else { return visit(chosen) };
        let Repeat { lowest, preperiod, period } = self.repeat;
        let first_from = |start: usize| start + usize::try_from(modulo(&(size - start), &period.into())).unwrap_or(0);
        let is_the_rest =
            sizes.len() > 1 && chosen.len() + 1 == sizes.len() && chosen.iter().all(|heap| self.is_small(*heap));
        let forced = if is_the_rest {
            Some(sizes.iter().sum::<IBig>() - chosen.iter().sum::<usize>())
        } else {
            (self.parts[chosen.len()].slopes == [0, 0]).then(|| size.clone())
        };
        let stand_ins = match forced.map(usize::try_from) {
            None => first_from(lowest)..preperiod + period,
            Some(Ok(size)) if self.is_small(size) => size.max(lowest)..size + 1,
            Some(_) => first_from(preperiod)..preperiod + period,
        };
        for stand_in in stand_ins.step_by(period) {
            chosen.push(stand_in);
            self.each_choice(sizes, chosen, visit)?;
            chosen.pop();
        }
        Ok(())
    }

    /// What the counters' multiples of the period must satisfy.
    fn rows(&self, residues: [usize; 2], sizes: &[IBig], stand_ins: &[usize], goal: &Goal) -> Vec<Row> {
        let period = IBig::from(self.repeat.period);
        let mut rows = Vec::new();
        for guard in &self.guards {
            let slack = guard.at(residues);
            let constant = (&slack - modulo(&slack, &period)) / &period;
            rows.push(Row { demand: Demand::NotNegative, constant, slopes: guard.slopes });
        }
        for ((part, size), stand_in) in self.parts.iter().zip(sizes).zip(stand_ins) {
            let periods_above = (size - stand_in) / &period;
            let is_small = self.is_small(*stand_in);
            if let Goal::Value(climb) = goal {
                let saltus = if is_small { 0 } else { climb.saltus };
                let constant = &climb.values[*stand_in] + &periods_above * saltus;
                rows.push(Row { demand: Demand::Cancels, constant, slopes: part.slopes.map(|slope| slope * saltus) });
            }
            let demand = if is_small { Demand::Zero } else { Demand::NotNegative };
            rows.push(Row { demand, constant: periods_above, slopes: part.slopes });
        }
        if let Goal::Value(climb) = goal {
            rows.push(Row { demand: Demand::Cancels, constant: climb.target.clone(), slopes: [0, 0] });
        }
        rows
    }
}
