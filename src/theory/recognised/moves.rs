//! The moves to a given value from a huge position of a recognised rule, in the rule's own order.

use dashu_int::IBig;
use hashbrown::HashSet;

use super::pattern::Pattern;
use super::{Kind, Recognised};
use crate::analysis::form::{Family, Guard};
use crate::diagnostic::Result;
use crate::game::{Flow, Measure, MoveVisitor};
use crate::search::Searcher;
use crate::theory::{lasker, wythoff};
use crate::value::integer::modulo;
use crate::value::{Atom, Position};

/// Below this, running the rule and looking at each move is quick enough.
const LARGE: u32 = 1 << 12;

/// How to find the counter's next value that is worth a look.
enum Finder {
    /// Only these positions, by their arguments, can have the value.
    Among(Vec<Vec<IBig>>),
    /// Values repeat from this heap on, so a stretch of one period with no find may be skipped to its end.
    Repeating(IBig, IBig),
    /// To this value.
    Lasker(IBig),
}

type Test<'a> = &'a dyn Fn(&Position) -> Result<bool>;

impl Recognised {
    pub fn moves_to(
        &self,
        searcher: &Searcher,
        atom: &Atom,
        target: &IBig,
        visit: MoveVisitor,
    ) -> Result<Option<Flow>> {
        let Some(numbers) = self.large_numbers(atom) else { return Ok(None) };
        let Some(finder) = self.finder(searcher, &numbers, target)? else { return Ok(None) };
        self.find_moves(searcher, &numbers, &finder, &|next| searcher.has_value(next, target), visit)
    }

    /// The moves that pass a test which cannot tell heaps from `from` on that are a period apart.
    pub fn repeating_moves(
        &self,
        searcher: &Searcher,
        atom: &Atom,
        (from, period): (usize, usize),
        fits: Test,
        visit: MoveVisitor,
    ) -> Result<Option<Flow>> {
        let Some(numbers) = self.large_numbers(atom) else { return Ok(None) };
        self.find_moves(searcher, &numbers, &Finder::Repeating(from.into(), period.into()), fits, visit)
    }

    /// `None` also where the form cannot list the moves: it does not say which game a part is of, nor in what order two
    /// counters run.
    fn large_numbers(&self, atom: &Atom) -> Option<Vec<IBig>> {
        let is_listed = !self.form.has_twins && self.form.families.iter().all(|family| family.counters <= 1);
        self.numbers(atom).filter(|numbers| is_listed && numbers.iter().any(|number| *number >= LARGE.into()))
    }

    fn find_moves(
        &self,
        searcher: &Searcher,
        numbers: &[IBig],
        finder: &Finder,
        fits: Test,
        visit: MoveVisitor,
    ) -> Result<Option<Flow>> {
        let mut seen = HashSet::new();
        for round in self.form.families.chunk_by(|a, b| a.round == b.round) {
            let search =
                |family: &Family, from: Option<IBig>| self.next_move(searcher, family, numbers, fits, finder, from);
            let mut heads =
                round.iter().map(|family| search(family, None)).collect::<Result<Vec<Option<(IBig, Position)>>>>()?;
            while let Some(index) = (0..heads.len())
                .filter(|index| heads[*index].is_some())
                .min_by_key(|index| heads[*index].as_ref().map(|head| &head.0))
            {
                let Some((counter, next)) = heads[index].take() else { break };
                if seen.insert(next.clone()) && visit(&|| Ok(next.clone()))?.is_break() {
                    return Ok(Some(Flow::Break(())));
                }
                heads[index] = search(&round[index], Some(counter + 1))?;
            }
        }
        Ok(Some(Flow::Continue(())))
    }

    fn finder(&self, searcher: &Searcher, numbers: &[IBig], target: &IBig) -> Result<Option<Finder>> {
        if let Kind::Wythoff = self.kind {
            return Ok(target.is_zero().then(|| {
                Finder::Among(wythoff::winning_moves(&numbers[0], &numbers[1]).into_iter().map(Vec::from).collect())
            }));
        }
        if !self.is_one_heap() || !self.always_answers(Measure::Value) || self.value(searcher, numbers)?.is_none() {
            return Ok(None);
        }
        self.with_heap(searcher, 0, |heap, _| {
            let Some(Pattern { preperiod, period, saltus }) =
                heap.proved().filter(|_| numbers[0] >= heap.rule.start.into())
            else {
                return Ok(None);
            };
            let heaps: Vec<IBig> = match (saltus.is_zero(), heap.rule.splits.is_empty()) {
                (true, true) if heap.rule.start == 0 && heap.rule.floor == 0 && heap.rule.takes.len() == 1 => {
                    vec![&numbers[0] - modulo(&(&numbers[0] - target), &period)]
                }
                (true, _) => return Ok(Some(Finder::Repeating(preperiod.into(), period))),
                // Each heap of one period has at most one later copy with the value.
                (false, true) => {
                    let copy = |first: usize| {
                        let rises = (target - heap.known(&first.into())?) / &saltus;
                        Some(if first < preperiod { first.into() } else { rises.max(IBig::ZERO) * &period + first })
                    };
                    (0..preperiod + usize::try_from(&period).unwrap_or(0)).filter_map(copy).collect()
                }
                (false, false) => return Ok(heap.is_lasker().then(|| Finder::Lasker(target.clone()))),
            };
            Ok(Some(Finder::Among(heaps.into_iter().map(|heap| vec![heap]).collect())))
        })
    }

    /// The family's first move to the value with a counter of at least `from`, and that counter.
    fn next_move(
        &self,
        searcher: &Searcher,
        family: &Family,
        numbers: &[IBig],
        fits: Test,
        finder: &Finder,
        from: Option<IBig>,
    ) -> Result<Option<(IBig, Position)>> {
        let Some((low, high)) = counter_range(family, numbers) else { return Ok(None) };
        let low = from.map_or_else(|| low.clone(), |from| from.max(low.clone()));
        let look = |counter: &IBig| {
            searcher.interpreter.budget.poll()?;
            let values = [numbers, std::slice::from_ref(counter)].concat();
            if !family.guards.iter().all(|guard| guard.holds(&values)) {
                return Ok(None);
            }
            let next = Position::sum(
                family
                    .parts
                    .iter()
                    .map(|part| self.position(searcher, part.iter().map(|argument| argument.at(&values)))),
            )?;
            Ok(fits(&next)?.then(|| (counter.clone(), next)))
        };
        let first_among = |counters: &mut dyn Iterator<Item = IBig>| {
            counters.map(|counter| look(&counter)).find_map(Result::transpose).transpose()
        };
        let between = |first: IBig, last: IBig| {
            std::iter::successors(Some(first), |counter| Some(counter + 1)).take_while(move |counter| *counter <= last)
        };
        match finder {
            Finder::Lasker(target) if family.counters == 1 => {
                // The counter sets the heap that is left, or else the part that grows with it.
                let part =
                    family.parts.iter().map(|part| part[0]).max_by_key(|part| part.slopes[1]).unwrap_or_default();
                let mut counter = low;
                if family.parts.len() == 1 {
                    let only = (lasker::value(target) - part.at(numbers)) * part.slopes[1];
                    return if counter <= only { look(&only) } else { Ok(None) };
                }
                let (offset, budget) = (part.at(numbers), searcher.interpreter.budget);
                while let Some(size) = lasker::first_split(&numbers[0], target, &(&offset + &counter), budget)? {
                    counter = size - &offset;
                    match look(&counter)? {
                        None if counter < high => counter += 1,
                        found => return Ok(found),
                    }
                }
                Ok(None)
            }
            Finder::Among(positions) if family.counters == 1 => {
                let moving =
                    family.parts.iter().flatten().enumerate().find(|(_, argument)| argument.slopes[numbers.len()] != 0);
                let counter = |position: &Vec<IBig>| {
                    moving.map(|(axis, argument)| {
                        (&position[axis] - argument.at(numbers)) * argument.slopes[numbers.len()]
                    })
                };
                let mut counters: Vec<IBig> = positions
                    .iter()
                    .filter_map(counter)
                    .filter(|counter| low <= *counter && *counter <= high)
                    .collect();
                counters.sort();
                first_among(&mut counters.into_iter())
            }
            // Within the range, a part is small only near an end, and a guard of `!=` fails at one point.
            Finder::Repeating(preperiod, period) => {
                let margin: IBig = preperiod + period * (family.guards.len() + 1);
                let near_end = (&low + &margin).min(high.clone());
                first_among(
                    &mut between(low, near_end.clone()).chain(between((&high - margin).max(near_end + 1), high)),
                )
            }
            Finder::Among(_) | Finder::Lasker(_) => first_among(&mut between(low, high)),
        }
    }
}

/// The least and the greatest counter that the inequalities allow. Without a counter, both are 0.
fn counter_range(family: &Family, numbers: &[IBig]) -> Option<(IBig, IBig)> {
    let (mut lows, mut highs) = (Vec::new(), Vec::new());
    for guard in &family.guards {
        let (slope, rest) = (IBig::from(guard.affine().slopes[numbers.len()]), guard.affine().at(numbers));
        let floor = |divisor: &IBig| (&rest - modulo(&rest, divisor)) / divisor;
        match guard {
            _ if slope.is_zero() => guard.holds(numbers).then_some(())?,
            Guard::NotZero(_) => {}
            _ if slope > IBig::ZERO => lows.push(-floor(&slope)),
            _ => highs.push(floor(&-slope)),
        }
    }
    if family.counters == 1 {
        lows.into_iter().max().zip(highs.into_iter().min())
    } else {
        Some((IBig::ZERO, IBig::ZERO))
    }
}
