//! The ways to fit a rule's integers to the natural numbers that automata read.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::rc::Rc;

use dashu_int::IBig;

use super::positions::MOST_KINDS;
use super::{Kind, Reader, refuse};
use crate::automata::{Compiler, Formula, Linear, Numeration, Space};
use crate::budget::Budget;
use crate::diagnostic::{self, Result, Span};

/// The least one that serves is taken, since a shift makes automata larger.
const SHIFTS: [u8; 8] = [0, 1, 2, 3, 4, 8, 16, LARGEST_SHIFT];
pub(super) const LARGEST_SHIFT: u8 = 48;
/// The integers of a state have no more bits.
pub(super) const STATE_BITS: u32 = 12;
pub(super) const TOO_NEGATIVE: &str =
    "an argument here can be too far below 0; if play never gets there, say so with a `where` on the game";

pub(crate) struct Reading {
    /// A slot holds its argument plus this.
    pub shift: u8,
    /// Whether one integer of a position is taken as its heap, and each state of the others as a kind of its own.
    pub is_narrow: bool,
    has_met_a_state: Cell<bool>,
}

/// Does the job under each reading that could make a difference, until one serves.
pub(crate) fn in_some_reading<T>(
    budget: &Budget,
    narrowings: &[bool],
    job: impl Fn(Rc<Reading>) -> Result<T>,
) -> Result<T> {
    let mut shifts = SHIFTS.iter();
    loop {
        let shift = *shifts.next().unwrap_or(&LARGEST_SHIFT);
        let reading = Rc::new(Reading { shift, is_narrow: narrowings[0], has_met_a_state: Cell::new(false) });
        let obstacle = match job(Rc::clone(&reading)) {
            Err(obstacle) if obstacle.kind == diagnostic::Kind::Limit => budget.spend(0).map(|()| obstacle)?,
            outcome => return outcome,
        };
        if obstacle.message != TOO_NEGATIVE || shift == LARGEST_SHIFT {
            let has_other = narrowings.len() > 1 && reading.has_met_a_state.get();
            return if has_other { in_some_reading(budget, &narrowings[1..], job) } else { Err(obstacle) };
        }
    }
}

impl Reader<'_> {
    /// The kinds that a position can have where the guard holds, each with its condition and its integers.
    pub(super) fn narrowed(
        &mut self,
        guard: Formula,
        wide: Kind,
        mut numbers: Vec<Linear>,
        span: Span,
    ) -> Result<Vec<(Formula, Kind, Vec<Linear>)>> {
        if !self.reading.is_narrow || numbers.len() < 2 {
            return Ok(vec![(guard, wide, numbers)]);
        }
        self.reading.has_met_a_state.set(true);
        let settled = self.kinds.iter().find_map(|kind| kind.heap.filter(|_| kind.game == wide.game));
        let first_unknown = numbers.iter().position(|number| number.as_number().is_none());
        let heap = settled.or(first_unknown).unwrap_or(usize::MAX).min(numbers.len() - 1);
        let size = numbers.remove(heap);
        let mut states = vec![(guard, Vec::new())];
        for number in &numbers {
            for (guard, state) in std::mem::take(&mut states) {
                for value in self.values_of(number, &guard, span)? {
                    let is_it = self.equal(number, &Linear::number(value.clone()));
                    states.push((guard.and(&is_it), [&state[..], &[value]].concat()));
                }
                if states.len() > MOST_KINDS {
                    return refuse("the integers beside the heap have too many states");
                }
            }
        }
        Ok(states.into_iter().map(|(guard, state)| (guard, wide.narrowed(heap, &state), vec![size.clone()])).collect())
    }

    fn values_of(&mut self, number: &Linear, guard: &Formula, span: Span) -> Result<Vec<IBig>> {
        let unbounded = || refuse("more than one integer here can be large");
        if let Some(known) = number.as_number() {
            return Ok(vec![known.clone()]);
        } else if self.axes.is_some() {
            return unbounded();
        }
        let shift = self.reading.shift;
        let shifted = number + &Linear::number(shift);
        self.forbid(&guard.and(&self.less(&shifted, &Linear::default())), TOO_NEGATIVE, span);
        let variable = self.variable();
        let reached = self.scope.context.and(&self.scope.path).and(guard);
        let space = Space { numeration: self.base.unwrap_or(Numeration::BINARY), budget: self.interpreter.budget };
        let relation = Compiler::new(space, &[]).compile(&reached.and(&self.equal(&Linear::of(variable), &shifted)))?;
        let values = space.keeping(Rc::unwrap_or_clone(relation), |track| track == variable)?;
        let values = space.and(&values, &space.all([variable])?)?;
        let is_large = space.linear(&(&Linear::number(1u32 << STATE_BITS) - &Linear::of(variable)), false)?;
        if !space.and(&values, &is_large)?.is_empty() {
            return unbounded();
        }
        let mut found = Vec::new();
        values.each_small(&[None], space.numeration.length_below(1 << STATE_BITS), &mut |value| {
            found.push(IBig::from(value[0]) - shift);
            ControlFlow::Continue(())
        });
        Ok(found)
    }
}
