//! The answers for all small positions, from the moves' automata. A cell that is not `UNKNOWN` is exact, unless
//! some move leads far beyond the table.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::ending::Ending;
use super::proof::{Aspect, Relations};
use super::read::{MOST_SLOTS, Move, Rule};
use crate::automata::{Automaton, Linear, Space, Var};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};

/// The cell of a position that does not exist.
pub(super) const ABSENT: u16 = u16::MAX - 1;
/// The cell of one whose answer depends on positions outside the table.
pub(super) const UNKNOWN: u16 = u16::MAX;
/// Values that reach this are taken to have no bound.
pub(super) const MOST_VALUES: u16 = 32;
/// The same, for tables of one heap, where values may climb with a period.
const MOST_CLIMBING: u16 = 1 << 13;
/// A move that leads further than so many bits beyond the table goes unseen.
pub(super) const BITS_BEYOND: u32 = 3;
pub(super) const LONGEST_SIDE: u32 = 1 << 16;
const SORTING_WORK: u64 = 200;

/// The positions of one kind whose integers are all below the side. For winners, a cell is 0 if lost and 1 if won.
#[derive(Default)]
pub(super) struct Table {
    pub side: u32,
    pub cells: Vec<u16>,
}

impl Table {
    #[inline]
    pub fn index(&self, mut point: impl Iterator<Item = u32>) -> Option<usize> {
        point.try_fold(0, |index, number| (number < self.side).then(|| index * self.side as usize + number as usize))
    }

    fn point(&self, mut index: usize, slots: usize) -> [u32; MOST_SLOTS] {
        let mut point = [0; MOST_SLOTS];
        for number in point[..slots].iter_mut().rev() {
            (*number, index) = ((index % self.side as usize) as u32, index / self.side as usize);
        }
        point
    }
}

/// A move, with the place of each part's slots among the tracks of its relation.
struct Road<'a> {
    from: usize,
    relation: &'a Automaton,
    parts: Vec<(usize, Vec<usize>)>,
}

struct Filling<'a> {
    rules: &'a [Rule],
    roads: Vec<Road<'a>>,
    tables: Vec<Table>,
    aspect: Aspect,
    /// The digits of the numbers in the tables, and of those that moves are followed to.
    length: u32,
    reach: u32,
    /// A power of 2.
    most_values: u16,
    budget: &'a Budget,
}

/// A table of at most so many cells for each kind. The relations are in the base of the space.
pub(super) fn tables(
    rules: &[Rule],
    relations: &Relations,
    ending: &Ending,
    aspect: Aspect,
    cells: u32,
    space: Space,
) -> Result<Vec<Table>> {
    let Space { numeration, budget } = space;
    let mut tables = Vec::new();
    let mut roads = Vec::new();
    for (kind, (rule, domain)) in rules.iter().zip(&relations.domains).enumerate() {
        let Some(domain) = domain else {
            tables.push(Table::default());
            continue;
        };
        let side = (f64::from(cells).powf(1.0 / rule.slots.max(1) as f64) + 1e-6).min(LONGEST_SIDE.into()) as u32;
        let count = (side as usize).pow(rule.slots as u32);
        budget.reserve(count, 2)?;
        let mut table = Table { side, cells: vec![ABSENT; count] };
        // A side just past a power of 10 has ten times as many numbers of its length, in each slot.
        let domain = (0..rule.slots as Var).try_fold(domain.clone(), |inside, slot| {
            space.and(&inside, &space.linear(&(&Linear::of(slot) - &Linear::number(side - 1)), false)?)
        })?;
        let work = domain.each_small(&vec![None; rule.slots], numeration.length_below(side), &mut |point| {
            if let Some(index) = table.index(point.iter().copied()) {
                table.cells[index] = UNKNOWN;
            }
            ControlFlow::Continue(())
        });
        budget.spend(work + count as u64)?;
        roads
            .extend(rule.moves.iter().zip(&relations.moves[kind]).map(|(one, relation)| Road::of(kind, one, relation)));
        tables.push(table);
    }
    let side = tables.iter().map(|table| table.side).max().unwrap_or(1);
    let [length, reach] = [side, side << BITS_BEYOND].map(|bound| numeration.length_below(bound));
    let has_one_slot = rules.iter().zip(&tables).all(|(rule, table)| rule.slots <= 1 || table.cells.is_empty());
    let most_values = if has_one_slot && aspect.is_value { MOST_CLIMBING } else { MOST_VALUES };
    let mut filling = Filling { rules, roads, tables, aspect, length, reach, most_values, budget };
    // In most rules the cells' own order is that of play. Only those that it leaves unknown are sorted.
    let mut waiting: Vec<(SmallVec<[i64; 4]>, usize, usize)> = Vec::new();
    for (kind, rule) in rules.iter().enumerate() {
        for index in 0..filling.tables[kind].cells.len() {
            filling.solve(kind, index)?;
            if filling.tables[kind].cells[index] == UNKNOWN {
                let point = &filling.tables[kind].point(index, rule.slots)[..rule.slots];
                let key =
                    [ending.stages[kind] as i64].into_iter().chain(ending.measures.iter().map(|gauge| gauge.at(point)));
                budget.spend(SORTING_WORK).and_then(|()| budget.room_for_one(&waiting))?;
                waiting.push((key.chain([ending.ranks[kind] as i64]).collect(), kind, index));
            }
        }
    }
    waiting.sort_unstable();
    waiting.into_iter().try_for_each(|(_, kind, index)| filling.solve(kind, index))?;
    Ok(filling.tables)
}

pub(super) fn unbounded(rule: &Rule) -> Diagnostic {
    let message = "the values seem to have no bound, so only a formula can give them: state one with `prove`";
    Diagnostic::limit(message).at(rule.span)
}

impl<'a> Road<'a> {
    fn of(from: usize, one: &Move, relation: &'a Automaton) -> Self {
        let place = |variable: &Var| relation.tracks().partition_point(|track| track < variable);
        let parts = one.parts.iter().map(|(kind, variables)| (*kind, variables.iter().map(place).collect()));
        Self { from, relation, parts: parts.collect() }
    }
}

type Tracks = SmallVec<[Option<u32>; 16]>;

impl Filling<'_> {
    /// A lost position marks those that can move to it as won, so only the others have their moves listed.
    fn solve(&mut self, kind: usize, index: usize) -> Result<()> {
        if self.tables[kind].cells[index] != UNKNOWN {
            return Ok(());
        }
        let point = &self.tables[kind].point(index, self.rules[kind].slots)[..self.rules[kind].slots];
        let answer = self.answer(kind, point)?;
        if answer != UNKNOWN && answer >= self.most_values {
            return Err(unbounded(&self.rules[kind]));
        }
        self.tables[kind].cells[index] = answer;
        if answer == 0 && !self.aspect.is_value { self.mark_sources(kind, point) } else { Ok(()) }
    }

    fn answer(&self, kind: usize, point: &[u32]) -> Result<u16> {
        let Aspect { is_value, misere } = self.aspect;
        let mut seen: SmallVec<[u64; 1]> = smallvec::smallvec![0; usize::from(self.most_values / 64 + 1)];
        let mut is_unknown = false;
        for road in self.roads.iter().filter(|road| road.from == kind) {
            let given: Tracks = (0..road.relation.tracks().len()).map(|place| point.get(place).copied()).collect();
            let work = road.relation.each_small(&given, self.reach, &mut |values| {
                let cell = |(kind, places): &(usize, Vec<usize>)| {
                    let table = &self.tables[*kind];
                    Some(table.cells[table.index(places.iter().map(|place| values[*place]))?])
                        .filter(|cell| *cell < ABSENT)
                };
                let ended = u16::from(misere && road.parts.is_empty());
                match road.parts.iter().try_fold(ended, |total, part| Some(total ^ cell(part)?)) {
                    Some(value) => seen[usize::from(value / 64)] |= 1 << (value % 64),
                    None => is_unknown = true,
                }
                if is_unknown { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            self.budget.spend(work)?;
        }
        let full = seen.iter().take_while(|word| **word == u64::MAX).count();
        Ok(match (64 * full as u32 + seen[full].trailing_ones()) as u16 {
            1.. if !is_value => 1,
            _ if is_unknown => UNKNOWN,
            0 if seen.iter().all(|word| *word == 0) => misere.into(),
            mex => mex,
        })
    }

    fn mark_sources(&mut self, kind: usize, point: &[u32]) -> Result<()> {
        for road in &self.roads {
            let Some((_, places)) = road.parts.first().filter(|(to, _)| *to == kind) else { continue };
            let mut given: Tracks = smallvec::smallvec![None; road.relation.tracks().len()];
            // Two slots may be the same variable.
            if places.iter().zip(point).all(|(place, number)| *given[*place].get_or_insert(*number) == *number) {
                let table = &mut self.tables[road.from];
                let slots = self.rules[road.from].slots;
                self.budget.spend(road.relation.each_small(&given, self.length, &mut |values| {
                    if let Some(index) = table.index(values[..slots].iter().copied()) {
                        table.cells[index] = 1;
                    }
                    ControlFlow::Continue(())
                }))?;
            }
        }
        Ok(())
    }
}
