//! Misère quotients (Plambeck and Siegel, "Misère quotients for impartial games").
//!
//! Two sums are alike if no third tells their outcomes apart, and the classes form a monoid. Heaps join one at a time. A
//! candidate is checked on all sums at once, and mended at its earliest failure until it has none.

mod monoid;
mod presentation;
mod verify;

use hashbrown::HashMap;

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::search::misere::{Form, Forms};
pub(super) use monoid::Element;
use monoid::{Counter, Heap, Monoid};
pub(super) use presentation::Presentation;

/// Always a verified one, of all sums of the forms that have joined.
#[derive(Clone, Default)]
pub(super) struct Quotient {
    monoid: Monoid,
    heaps: Vec<Heap>,
    forms: Vec<Form>,
    numbers: HashMap<Form, u32>,
}

impl Quotient {
    pub fn order(&self) -> usize {
        self.monoid.order()
    }

    /// A number that grows whenever a form joins, which is when the elements' numbers may change.
    pub fn version(&self) -> usize {
        self.heaps.len()
    }

    pub fn times(&self, a: Element, b: Element) -> Element {
        self.monoid.times(a, b)
    }

    pub fn is_lost(&self, element: Element) -> bool {
        self.monoid.is_lost[element as usize]
    }

    /// `None` unless the form has joined.
    pub fn element(&self, form: Form) -> Option<Element> {
        if form == 0 { Some(0) } else { self.numbers.get(&form).map(|heap| self.monoid.images[*heap as usize]) }
    }

    /// Lets the form join, after all that play can reach from it.
    pub fn include(&mut self, forms: &Forms, form: Form, budget: &Budget) -> Result<()> {
        if self.element(form).is_some() {
            return Ok(());
        }
        budget.check_stack()?;
        forms.options(form).iter().flatten().try_for_each(|part| self.include(forms, *part, budget))?;
        self.heaps.push(
            forms.options(form).iter().map(|option| option.iter().map(|part| self.numbers[part]).collect()).collect(),
        );
        self.monoid = self.with_last_heap(budget).inspect_err(|_| drop(self.heaps.pop()))?;
        self.numbers.insert(form, self.forms.len() as u32);
        self.forms.push(form);
        Ok(())
    }

    fn with_last_heap(&self, budget: &Budget) -> Result<Monoid> {
        let count = self.heaps.len();
        let only = |heap: usize| -> Vec<usize> { (0..count).map(|other| usize::from(other == heap)).collect() };
        let mut candidate = self.monoid.clone();
        candidate.images.push(0);
        let mut counters = vec![Counter::reaching(only(count - 1), 2)];
        let mut earlier = Vec::new();
        loop {
            candidate = candidate.recalibrated(&self.heaps, &counters, budget)?;
            let Some(failure) = verify::first_failure(&candidate, &self.heaps, budget)? else { return Ok(candidate) };
            let counting = |weights: &dyn Fn(usize) -> Vec<usize>| -> Vec<Counter> {
                let totals = (0..count)
                    .map(weights)
                    .map(|weighting| (failure.iter().map(|heap| weighting[*heap]).sum(), weighting));
                totals
                    .filter(|(total, _)| *total > 0)
                    .map(|(total, weighting)| Counter::reaching(weighting, total))
                    .collect()
            };
            // Counting generators mends many like failures at once. Counting the very heaps is sure to mend this one.
            let copies =
                |generator: usize, image: &Element| candidate.word(*image).filter(|heap| *heap == generator).count();
            counters = counting(&|generator| candidate.images.iter().map(|image| copies(generator, image)).collect());
            if failure == earlier || !candidate.can_take(&counters) {
                counters = counting(&only);
            }
            earlier = failure;
        }
    }
}
