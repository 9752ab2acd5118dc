//! Periods of heaps of several kinds that move and split into each other: Guy and Smith's theorem, for any rule that is read.
//!
//! Suppose that the table repeats with period `p` from heap `e` to its end, and that past its end heaps `n` and `n + p`
//! have the same moves, but for one part of at least `e` that is `p` longer. Then the repeat goes on for ever, by
//! induction on the length of play. Automata decide the second condition. Any other repeat gets the usual proof.

use dashu_int::IBig;
use dashu_int::ops::Gcd;
use indexmap::IndexSet;

use super::proof::{Aspect, Guess, Relations};
use super::read::{MOST_SLOTS, Move, Rule};
use super::table::{ABSENT, BITS_BEYOND, Table, UNKNOWN};
use crate::analysis::pattern::repeats;
use crate::automata::{Automaton, Compiler, Formula, Linear, Space, Var};
use crate::diagnostic::Result;

/// The moves may repeat only with a multiple of the values' period, so this many are tried.
const MOST_MULTIPLES: usize = 12;
const MOST_CLIMBS: usize = 2;
/// A variable that is neither the heap nor a part.
const SHIFTED: Var = 2 * MOST_SLOTS as Var;

/// One kind's cells, by slot, for ever.
#[derive(Clone)]
pub(crate) struct Period {
    pub from: usize,
    pub length: usize,
    pub saltus: u16,
    /// As far as the end of the first period.
    pub cells: Vec<u16>,
    pub grounds: Grounds,
}

#[derive(Clone)]
pub(crate) enum Grounds {
    FixedPoint,
    /// The moves repeat past so many heaps.
    Moves(usize),
    /// A theorem for rules that are recognised, in words.
    Theorem(String),
}

impl Period {
    /// `None` where there is no position.
    pub fn at(&self, slot: &IBig) -> Option<IBig> {
        let past = (slot - self.from).max(IBig::ZERO);
        let rounds = past / self.length;
        let cell = self.cells[usize::try_from(slot - &rounds * self.length).ok()?];
        (cell != ABSENT).then(|| rounds * self.saltus + cell)
    }

    /// In a base. Heaps that are a period apart stay so when a digit is added to both.
    pub(super) fn automaton(&self, space: Space, slots: usize, is_value: bool) -> Result<Automaton> {
        let having = |accepts: &dyn Fn(usize) -> bool| {
            let step = |heap: &usize, digit: usize| {
                let longer = space.numeration.radix() * heap + digit;
                Some(longer.checked_sub(self.from).map_or(longer, |past| self.from + past % self.length))
            };
            space.well_formed((0..slots as Var).collect(), 0, step, |heap| accepts(*heap))
        };
        if !is_value {
            return having(&|heap| self.cells[heap] == 0);
        }
        let common = self.length.gcd(usize::from(self.saltus));
        let [run, rise] = [self.length, self.saltus.into()].map(|number| (number / common) as i64);
        let offset = |heap: usize| {
            let cell = self.cells[heap];
            (cell != ABSENT).then_some(run * i64::from(cell) - rise * heap as i64)
        };
        let line = &Linear::of(slots as Var).times(&run.into()) - &Linear::of(0).times(&rise.into());
        let offsets: IndexSet<i64> = (0..self.cells.len()).filter_map(offset).collect();
        offsets.into_iter().try_fold(space.without(&space.all(0..=slots as Var)?, &space.truth(true)?)?, |all, own| {
            let on_line = space.linear(&(&line - &Linear::number(own)), true)?;
            space.or(&all, &space.and(&having(&|heap| offset(heap) == Some(own))?, &on_line)?)
        })
    }
}

/// Kinds of at most one slot, with their tables, in a base.
pub(super) struct Heaps<'a> {
    pub space: Space<'a>,
    pub rules: &'a [Rule],
    pub relations: &'a Relations,
    pub tables: &'a [Table],
    /// The first is the one whose law is sought.
    pub kinds: &'a [usize],
    pub aspect: Aspect,
}

impl Heaps<'_> {
    /// `None` if the tables show no period that can be proved.
    pub fn proved(&self) -> Result<Option<Guess>> {
        let columns: Vec<&[u16]> = self.endless().map(|kind| &self.tables[kind].cells[..]).collect();
        let known = |cells: &&[u16]| cells.iter().take_while(|cell| **cell != UNKNOWN).count();
        let Some(count) = columns.iter().map(known).min() else { return Ok(None) };
        if self.kinds.iter().any(|kind| self.tables[*kind].cells[0] == UNKNOWN) {
            return Ok(None);
        }
        let rows: Vec<Vec<u16>> = (0..count).map(|heap| columns.iter().map(|cells| cells[heap]).collect()).collect();
        for (from, length) in candidates(&rows).take(MOST_MULTIPLES) {
            if self.moves_repeat(from, length, count - length)? {
                return self.guess(from, length, Grounds::Moves(count)).map(Some);
            }
        }
        let step = |pair: &[Vec<u16>]| -> Vec<u16> {
            pair[0].iter().zip(&pair[1]).map(|(low, high)| high.wrapping_sub(*low)).collect()
        };
        let steps: Vec<Vec<u16>> = rows.windows(2).filter(|_| self.aspect.is_value).map(step).collect();
        let climbs = |(from, length): &(usize, usize)| rows[from + length] != rows[*from];
        let plain = candidates(&rows).take(1);
        for (from, length) in plain.chain(candidates(&steps).take(MOST_CLIMBS).filter(climbs)) {
            let guess = self.guess(from, length, Grounds::FixedPoint)?;
            if guess.is_fixed_point(self.space, self.rules, self.relations)? {
                return Ok(Some(guess));
            }
        }
        Ok(None)
    }

    fn endless(&self) -> impl Iterator<Item = usize> {
        self.kinds.iter().copied().filter(|kind| self.rules[*kind].slots == 1)
    }

    fn guess(&self, from: usize, length: usize, grounds: Grounds) -> Result<Guess> {
        let period = |kind: usize| match &self.tables[kind].cells[..] {
            [only] => Period { from: 0, length: 1, saltus: 0, cells: vec![*only], grounds: grounds.clone() },
            cells => {
                let saltus = cells[from + length].saturating_sub(cells[from]);
                Period { from, length, saltus, cells: cells[..from + length].to_vec(), grounds: grounds.clone() }
            }
        };
        let mut automata = vec![None; self.rules.len()];
        for kind in self.kinds {
            automata[*kind] =
                Some(period(*kind).automaton(self.space, self.rules[*kind].slots, self.aspect.is_value)?);
        }
        let periods = || self.kinds.iter().map(|kind| period(*kind));
        let largest = periods().flat_map(|period| period.cells).filter(|cell| *cell != ABSENT).max().unwrap_or(0);
        let ceiling = periods().all(|period| period.saltus == 0).then(|| (u32::from(largest) + 1).next_power_of_two());
        Ok(Guess { aspect: self.aspect, automata, ceiling, period: Some(period(self.kinds[0])) })
    }

    /// Whether the table has missed no move, and the condition on moves holds for each heap from `least` on.
    fn moves_repeat(&self, from: usize, length: usize, least: usize) -> Result<bool> {
        let space = self.space;
        let heap = Linear::of(0);
        for kind in self.kinds {
            let rule = &self.rules[*kind];
            let is_in_table = Formula::less(&heap, &Linear::number(self.tables[*kind].side));
            let unseen = Linear::number(self.tables[*kind].side << BITS_BEYOND);
            let is_late = Formula::at_most(&Linear::number(least), &heap).and(&(rule.slots == 1).into());
            let moves = rule.moves.iter().zip(&self.relations.moves[*kind]).map(|(one, all)| on_sizes(space, one, all));
            // That a heap exists is treated as a move to no parts.
            for relation in self.relations.domains[*kind].clone().map(Ok).into_iter().chain(moves) {
                let relation = [relation?];
                let parts = || relation[0].tracks().iter().copied().filter(|track| *track > 0);
                let width = parts().count();
                // The relation, with some of the heap and its parts a period longer or shorter.
                let moved = |places: &[Var], by: i64| {
                    let name = |place: Var| if places.contains(&place) { SHIFTED + place } else { place };
                    let is_moved = |place: &Var| {
                        Formula::equal(&Linear::of(name(*place)), &(&Linear::of(*place) + &Linear::number(by)))
                    };
                    let holds = Formula::holds(0, (0..=width as Var).map(name).collect());
                    Formula::all(places.iter().map(is_moved))
                        .and(&holds)
                        .for_some(places.iter().copied().map(name).collect())
                };
                let is_from = |part: Var, least: usize| Formula::at_most(&Linear::number(least), &Linear::of(part));
                let period = length as i64;
                let (now, later) = (moved(&[], 0), moved(&[0], period));
                let longer = Formula::any(parts().map(|part| is_from(part, from).and(&moved(&[0, part], period))));
                let shorter =
                    Formula::any(parts().map(|part| is_from(part, from + length).and(&moved(&[part], -period))));
                let leaps = Formula::any(parts().map(|part| Formula::at_most(&unseen, &Linear::of(part))));
                let failures = [
                    now.and(&is_in_table).and(&leaps),
                    is_late.and(&now).and(&later.not()).and(&longer.not()),
                    is_late.and(&later).and(&now.not()).and(&shorter.not()),
                ];
                let mut compiler = Compiler::new(space, &relation);
                for failure in failures {
                    if !compiler.compile(&failure)?.is_empty() {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }
}

/// Where each repeat starts, and its period. It shows twice, and over a third of the rows.
fn candidates<T: PartialEq>(rows: &[T]) -> impl Iterator<Item = (usize, usize)> {
    let long = repeats(rows).filter(|(length, matched)| matched >= length && 3 * matched >= rows.len());
    long.map(|(length, matched)| (rows.len() - length - matched, length))
}

/// The move's relation with its parts' sizes on the tracks from 1.
fn on_sizes(space: Space, one: &Move, relation: &Automaton) -> Result<Automaton> {
    let sizes: Vec<Var> = one.variables().collect();
    if sizes.len() > MOST_SLOTS {
        return Err(crate::diagnostic::Diagnostic::limit("a move leaves more than six heaps").at(one.span));
    }
    let named = sizes.iter().zip(1..).try_fold(relation.clone(), |named, (size, track)| {
        space.and(&named, &space.linear(&(&Linear::of(track) - &Linear::of(*size)), true)?)
    })?;
    space.keeping(named, |track| track as usize <= sizes.len())
}
