//! A candidate for a quotient: a finite commutative monoid, each heap's element, and the elements that are lost.
//!
//! Sums are ordered by their number of the last heap, then of the one before, and so on, so that every move leads to an
//! earlier sum. The elements are numbered in the order of their earliest sums, and 0 is the empty one.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};

pub(in crate::theory::misere) type Element = u16;
/// A heap's options, each a sum of earlier heaps.
pub(super) type Heap = Vec<SmallVec<[u32; 4]>>;

const MOST_ELEMENTS: usize = 1 << 14;
const MOST_REFINED: usize = 1 << 24;
const MOST_READINGS: usize = 1 << 12;

#[derive(Clone)]
pub(super) struct Monoid {
    products: Vec<Element>,
    pub images: Vec<Element>,
    pub is_lost: Vec<bool>,
    /// Each element's earliest sum is that of another, with one more of this heap, which is the last in it.
    pub origins: Vec<(Element, usize)>,
}

/// Counts a sum's heaps by their weights: exactly up to `start`, and from there on modulo `period`.
pub(super) struct Counter {
    weights: Vec<usize>,
    start: usize,
    period: usize,
}

impl Counter {
    /// The larger the count that is needed, the likelier that a longer period is too.
    pub fn reaching(weights: Vec<usize>, start: usize) -> Self {
        let period = match start {
            ..2 => 1,
            2..8 => 2,
            _ => 12,
        };
        Self { weights, start, period }
    }
}

impl Default for Monoid {
    fn default() -> Self {
        Self { products: vec![0], images: Vec::new(), is_lost: vec![false], origins: vec![(0, 0)] }
    }
}

fn too_large() -> Diagnostic {
    Diagnostic::limit("the candidates for the quotient have grown past the limit, and it may be infinite")
        .help("ask for the quotient of fewer heaps")
}

impl Monoid {
    pub fn order(&self) -> usize {
        self.is_lost.len()
    }

    #[inline]
    pub fn row(&self, element: Element) -> &[Element] {
        &self.products[element as usize * self.order()..][..self.order()]
    }

    #[inline]
    pub fn times(&self, a: Element, b: Element) -> Element {
        self.products[a as usize * self.order() + b as usize]
    }

    pub fn element(&self, sum: impl IntoIterator<Item = usize>) -> Element {
        sum.into_iter().fold(0, |element, heap| self.times(element, self.images[heap]))
    }

    /// The heaps of the element's earliest sum, the last first.
    pub fn word(&self, element: Element) -> impl Iterator<Item = usize> {
        let elements = std::iter::successors(Some(element), |prefix| Some(self.origins[*prefix as usize].0));
        elements.take_while(|prefix| *prefix != 0).map(|prefix| self.origins[prefix as usize].1)
    }

    pub fn can_take(&self, counters: &[Counter]) -> bool {
        let readings =
            counters.iter().fold(1usize, |readings, counter| readings.saturating_mul(counter.start + counter.period));
        readings <= MOST_READINGS && readings * self.order() <= MOST_REFINED
    }

    /// A new candidate. Sums are told apart by the counters too, each class is won or lost as its earliest sum's moves
    /// say, and classes that no sum tells apart are then merged. So it is right at every sum up to one that was the first
    /// to be wrong, if that has become the earliest of its class.
    pub fn recalibrated(&self, heaps: &[Heap], counters: &[Counter], budget: &Budget) -> Result<Monoid> {
        if !self.can_take(counters) {
            return Err(too_large());
        }
        let refined = Refined::new(self, counters, budget)?;
        refined.reduced(&refined.losers(heaps, budget)?, budget)
    }
}

/// An element of the old monoid, and the counters' readings as one number.
type Pair = (Element, u16);

struct Refined<'a> {
    old: &'a Monoid,
    readings: usize,
    /// The sum of each two readings.
    sums: Vec<u16>,
    images: Vec<Pair>,
    /// In the order of their earliest sums, each with its origin.
    elements: Vec<(Pair, u32, u32)>,
    numbers: Vec<u32>,
}

impl<'a> Refined<'a> {
    fn new(old: &'a Monoid, counters: &[Counter], budget: &Budget) -> Result<Self> {
        let mut readings = 1;
        let mut sums = vec![0u16];
        let mut images: Vec<Pair> = old.images.iter().map(|image| (*image, 0)).collect();
        for Counter { weights, start, period } in counters {
            let size = readings * (start + period);
            let before = readings;

            let digit = |count: usize| if count < *start { count } else { start + (count - start) % period };
            let sum = |a: usize, b: usize| {
                sums[a % before * before + b % before] + (digit(a / before + b / before) * before) as u16
            };
            sums = (0..size).flat_map(|a| (0..size).map(move |b| (a, b))).map(|(a, b)| sum(a, b)).collect();
            images.iter_mut().zip(weights).for_each(|(image, weight)| image.1 += (digit(*weight) * before) as u16);
            readings = size;
        }
        budget.reserve(readings * old.order(), 64)?;
        let mut refined = Self {
            old,
            readings,
            sums,
            images,
            elements: vec![((0, 0), 0, 0)],
            numbers: vec![u32::MAX; readings * old.order()],
        };
        refined.numbers[0] = 0;
        for heap in 0..refined.images.len() {
            budget.spend(4 * refined.elements.len() as u64)?;
            let mut done = 0;
            while let Some((pair, ..)) = refined.elements.get(done) {
                let product = refined.times(*pair, refined.images[heap]);
                let number = &mut refined.numbers[product.0 as usize * readings + product.1 as usize];
                if *number == u32::MAX {
                    *number = refined.elements.len() as u32;
                    refined.elements.push((product, done as u32, heap as u32));
                }
                done += 1;
            }
        }
        Ok(refined)
    }

    #[inline]
    fn times(&self, a: Pair, b: Pair) -> Pair {
        (self.old.times(a.0, b.0), self.sums[a.1 as usize * self.readings + b.1 as usize])
    }

    #[inline]
    fn number(&self, pair: Pair) -> usize {
        self.numbers[pair.0 as usize * self.readings + pair.1 as usize] as usize
    }

    fn losers(&self, heaps: &[Heap], budget: &Budget) -> Result<Vec<bool>> {
        let mut options = HashMap::new();
        let mut is_lost = vec![false; self.elements.len()];
        let options_of = |heap: usize| {
            let product = |sum: &SmallVec<[u32; 4]>| {
                sum.iter().fold((0, 0), |all, part| self.times(all, self.images[*part as usize]))
            };
            let mut options: Vec<Pair> = heaps[heap].iter().map(product).collect();
            options.sort_unstable();
            options.dedup();
            options
        };
        for element in 1..self.elements.len() {
            budget.spend(128)?;
            // Takes each heap off the earliest sum in turn: what comes after it, times what comes before.
            let mut at = element;
            let mut later = (0, 0);
            let mut last_heap = u32::MAX;
            is_lost[element] = loop {
                let (_, earlier, heap) = self.elements[at];
                if at == 0 {
                    break true;
                }
                let rest = self.times(self.elements[earlier as usize].0, later);
                let options = options.entry(heap).or_insert_with(|| options_of(heap as usize));
                if heap != last_heap && options.iter().any(|option| is_lost[self.number(self.times(*option, rest))]) {
                    break false;
                }
                at = earlier as usize;
                later = self.times(later, self.images[heap as usize]);
                last_heap = heap;
            };
        }
        Ok(is_lost)
    }

    /// Splits the lost and the won until multiplying by any generator keeps each class together.
    fn classes(&self, is_lost: &[bool], budget: &Budget) -> Result<Vec<u32>> {
        let mut generators: Vec<u32> = self.elements[1..].iter().map(|(_, _, heap)| *heap).collect();
        generators.dedup();
        let (mut classes, mut count): (Vec<u32>, usize) = (is_lost.iter().map(|lost| u32::from(*lost)).collect(), 0);
        let mut finer = HashMap::new();
        let mut unchanged = 0;
        for generator in generators.iter().map(|heap| self.images[*heap as usize]).cycle() {
            budget.spend(16 * self.elements.len() as u64)?;
            finer.clear();
            let class = |((pair, ..), class): (&(Pair, u32, u32), &u32)| {
                let next = finer.len() as u32;
                *finer.entry((*class, classes[self.number(self.times(generator, *pair))])).or_insert(next)
            };
            classes = self.elements.iter().zip(&classes).map(class).collect();
            unchanged = if std::mem::replace(&mut count, finer.len()) == finer.len() { unchanged + 1 } else { 0 };
            if count > MOST_ELEMENTS {
                return Err(too_large());
            } else if unchanged == generators.len() {
                break;
            }
        }
        Ok(classes)
    }

    fn reduced(&self, is_lost: &[bool], budget: &Budget) -> Result<Monoid> {
        let classes = self.classes(is_lost, budget)?;
        let mut firsts = Vec::new();
        for (element, class) in classes.iter().enumerate() {
            if *class as usize == firsts.len() {
                firsts.push(element);
            }
        }
        budget.reserve(firsts.len() * firsts.len(), size_of::<Element>())?;
        let class = |pair: Pair| classes[self.number(pair)] as Element;
        let pairs = firsts.iter().map(|first| self.elements[*first]);
        let mut products = Vec::with_capacity(firsts.len() * firsts.len());
        for (pair, ..) in pairs.clone() {
            budget.spend(4 * firsts.len() as u64)?;
            products.extend(pairs.clone().map(|(other, ..)| class(self.times(pair, other))));
        }
        Ok(Monoid {
            products,
            images: self.images.iter().map(|image| class(*image)).collect(),
            is_lost: firsts.iter().map(|first| is_lost[*first]).collect(),
            origins: pairs.map(|(_, earlier, heap)| (classes[earlier as usize] as Element, heap as usize)).collect(),
        })
    }
}
