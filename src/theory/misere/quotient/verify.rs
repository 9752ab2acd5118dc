//! Finds the earliest sum that a candidate gets wrong, or shows that there is none among all sums.
//!
//! A candidate is right if no move leads from lost to lost, and every won sum but the empty one has a move to a lost one.
//! The first is a finite check on elements. For the second, a sum is built up from its last heap, keeping its element and
//! the elements beside which it would be won with no winning move of its own. There are finitely many such states, and one
//! that allows no more than an earlier one needs no look.

use super::monoid::{Element, Heap, Monoid};
use crate::budget::Budget;
use crate::diagnostic::Result;

/// A set of elements, as bits.
type Set = Vec<u64>;

fn set_of(order: usize, elements: impl Iterator<Item = usize>) -> Set {
    let mut set = vec![0; order.div_ceil(64)];
    elements.for_each(|element| set[element / 64] |= 1 << (element % 64));
    set
}

#[inline]
fn has(set: &[u64], element: Element) -> bool {
    set.get(element as usize / 64).is_some_and(|word| word >> (element % 64) & 1 == 1)
}

fn is_within(set: &[u64], larger: &[u64]) -> bool {
    set.len() <= larger.len() && set.iter().zip(larger).all(|(ours, theirs)| ours & !theirs == 0)
}

struct Generator {
    heap: usize,
    element: Element,
    /// The elements beside which the heap is won, but has no move to a lost one.
    helpless: Set,
    /// The sums of heaps up to this one have so many elements, which are the first.
    reach: usize,
}

struct Verifier<'a> {
    monoid: &'a Monoid,
    generators: Vec<Generator>,
    /// For each element, the states seen: how many generators could still be added, and the set.
    seen: Vec<Vec<(usize, Set)>>,
    budget: &'a Budget,
}

/// The heaps of the earliest wrong sum, the last first. Every sum without the last heap is known to be right.
pub(super) fn first_failure(monoid: &Monoid, heaps: &[Heap], budget: &Budget) -> Result<Option<Vec<usize>>> {
    let order = monoid.order();
    let last = heaps.len() - 1;
    let lost_beside = |element: usize| {
        set_of(order, (0..order).filter(|other| monoid.is_lost[monoid.row(element as Element)[*other] as usize]))
    };
    let lost_beside = (0..order)
        .map(|element| budget.spend(2 * order as u64).map(|()| lost_beside(element)))
        .collect::<Result<Vec<Set>>>()?;
    let (mut generators, mut failures): (Vec<Generator>, Vec<Vec<usize>>) = Default::default();
    for (heap, options) in heaps.iter().enumerate() {
        budget.spend((4 * order + options.len() * order / 64) as u64)?;
        let element = monoid.images[heap];
        let mut can_win = vec![0; order.div_ceil(64)];
        for option in options {
            let option = monoid.element(option.iter().map(|part| *part as usize));
            can_win.iter_mut().zip(&lost_beside[option as usize]).for_each(|(all, lost)| *all |= lost);
        }
        let beside = |lost: bool| (0..order).map(move |other| (other, lost));
        let is = |(other, lost): &(usize, bool)| {
            has(&lost_beside[element as usize], *other as Element) == *lost && has(&can_win, *other as Element) == *lost
        };
        failures.extend(beside(true).find(is).map(|(other, _)| monoid.word(other as Element).chain([heap]).collect()));
        let helpless = set_of(order, beside(false).filter(is).map(|(other, _)| other));
        if !generators.iter().any(|earlier| earlier.element == element && is_within(&helpless, &earlier.helpless)) {
            let reach = monoid.origins.partition_point(|(_, last_heap)| *last_heap <= heap);
            generators.push(Generator { heap, element, helpless, reach });
        }
    }
    if let Some(Generator { element, helpless, .. }) = generators.last().filter(|generator| generator.heap == last) {
        let element = *element;
        let helpless = helpless.clone();
        let count = generators.len();
        let mut verifier = Verifier { monoid, generators, seen: vec![Vec::new(); order], budget };
        failures.extend(verifier.search(element, helpless, count)?.map(|heaps| [&heaps[..], &[last]].concat()));
    }
    failures.iter_mut().for_each(|heaps| heaps.sort_unstable_by(|a, b| b.cmp(a)));
    Ok(failures.into_iter().min())
}

impl Verifier<'_> {
    /// The earliest sum of the first so many generators that makes this one a failure.
    fn search(&mut self, element: Element, helpless: Set, count: usize) -> Result<Option<Vec<usize>>> {
        self.budget.spend(64 + (count * self.monoid.order()) as u64)?;
        self.budget.check_stack()?;
        if has(&helpless, 0) {
            return Ok(Some(Vec::new()));
        }
        let seen = &mut self.seen[element as usize];
        if seen.iter().any(|(theirs, set)| *theirs >= count && is_within(&helpless, set)) {
            return Ok(None);
        }
        seen.retain(|(theirs, set)| *theirs > count || !is_within(set, &helpless));
        seen.push((count, helpless.clone()));
        let monoid = self.monoid;
        let first = helpless.iter().position(|word| *word != 0).map_or(usize::MAX, |word| 64 * word);
        for index in (0..count).skip_while(|index| self.generators[*index].reach <= first).collect::<Vec<usize>>() {
            let Generator { heap, element: added, helpless: theirs, reach } = &self.generators[index];
            let with_added = monoid.row(*added);
            let with_element = monoid.row(element);
            let heap = *heap;
            let both = set_of(
                *reach,
                (0..*reach).filter(|other| has(&helpless, with_added[*other]) && has(theirs, with_element[*other])),
            );
            if both.iter().any(|word| *word != 0)
                && let Some(mut rest) = self.search(with_added[element as usize], both, index + 1)?
            {
                rest.push(heap);
                return Ok(Some(rest));
            }
        }
        Ok(None)
    }
}
