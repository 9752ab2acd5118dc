//! The answers for all small positions, from the moves' automata. A law is guessed from them, and never rests on them.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::ending::Ending;
use super::proof::{Aspect, Relations};
use super::read::{MOST_SLOTS, Move, Rule};
use crate::automata::{Automaton, Var};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};

/// The cell of a position that does not exist.
pub(super) const ABSENT: u8 = 254;
/// The cell of one whose answer depends on positions outside the table.
pub(super) const UNKNOWN: u8 = 255;
/// Values that pass this are taken to have no bound.
const MOST_VALUES: u32 = 32;
/// A move that leads further than so many bits beyond the table goes unseen.
const BITS_BEYOND: u32 = 3;
pub(super) const LONGEST_SIDE: u32 = 1 << 16;
const POSITION_WORK: u64 = 120;

/// The positions of one kind whose integers are all below the side. For winners, a cell is 0 if lost and 1 if won.
#[derive(Default)]
pub(super) struct Table {
    pub side: u32,
    pub cells: Vec<u8>,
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
    bits: u32,
    budget: &'a Budget,
}

/// A table of at most so many cells for each kind. The relations are in base 2.
pub(super) fn tables(
    rules: &[Rule],
    relations: &Relations,
    ending: &Ending,
    aspect: Aspect,
    cells: u32,
    budget: &Budget,
) -> Result<Vec<Table>> {
    let mut tables = Vec::new();
    let mut waiting: Vec<(SmallVec<[i64; 4]>, u32, u32)> = Vec::new();
    let mut roads = Vec::new();
    for (kind, (rule, domain)) in rules.iter().zip(&relations.domains).enumerate() {
        let Some(domain) = domain else {
            tables.push(Table::default());
            continue;
        };
        let side = (f64::from(cells).powf(1.0 / rule.slots.max(1) as f64) + 1e-6).min(LONGEST_SIDE.into()) as u32;
        let mut table = Table { side, cells: vec![ABSENT; (side as usize).pow(rule.slots as u32)] };
        budget.reserve(waiting.len() + table.cells.len(), 128)?;
        let work = domain.each_small(&vec![None; rule.slots], (side - 1).ilog2() + 1, &mut |point| {
            if let Some(index) = table.index(point.iter().copied()) {
                let measure = |weights: &Vec<i64>| {
                    weights.iter().zip(point).map(|(weight, number)| weight * i64::from(*number)).sum()
                };
                let key = [ending.stages[kind] as i64].into_iter().chain(ending.measures.iter().map(measure));
                waiting.push((key.chain([ending.ranks[kind] as i64]).collect(), kind as u32, index as u32));
                table.cells[index] = UNKNOWN;
            }
            ControlFlow::Continue(())
        });
        budget.spend(work + POSITION_WORK * table.cells.len() as u64)?;
        roads
            .extend(rule.moves.iter().zip(&relations.moves[kind]).map(|(one, relation)| Road::of(kind, one, relation)));
        tables.push(table);
    }
    waiting.sort_unstable();
    let bits = tables.iter().map(|table| table.side.max(2) - 1).max().unwrap_or(1).ilog2() + 1;
    let mut filling = Filling { rules, roads, tables, aspect, bits, budget };
    waiting.into_iter().try_for_each(|(_, kind, index)| filling.solve(kind as usize, index as usize))?;
    Ok(filling.tables)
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
        if answer != UNKNOWN && u32::from(answer) >= MOST_VALUES {
            let message = "the values seem to have no bound, so only a formula can give them: state one with `prove`";
            return Err(Diagnostic::limit(message).at(self.rules[kind].span));
        }
        self.tables[kind].cells[index] = answer;
        if answer == 0 && !self.aspect.is_value { self.mark_sources(kind, point) } else { Ok(()) }
    }

    fn answer(&self, kind: usize, point: &[u32]) -> Result<u8> {
        let Aspect { is_value, misere } = self.aspect;
        let mut seen = 0u64;
        let mut is_unknown = false;
        for road in self.roads.iter().filter(|road| road.from == kind) {
            let given: Tracks = (0..road.relation.tracks().len()).map(|place| point.get(place).copied()).collect();
            let work = road.relation.each_small(&given, self.bits + BITS_BEYOND, &mut |values| {
                let cell = |(kind, places): &(usize, Vec<usize>)| {
                    let table = &self.tables[*kind];
                    Some(table.cells[table.index(places.iter().map(|place| values[*place]))?])
                        .filter(|cell| *cell < ABSENT)
                };
                let ended = u8::from(misere && road.parts.is_empty());
                match road.parts.iter().try_fold(ended, |total, part| Some(total ^ cell(part)?)) {
                    Some(value) => seen |= 1 << value,
                    None => is_unknown = true,
                }
                if is_unknown { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            self.budget.spend(work)?;
        }
        Ok(match seen {
            _ if !is_value && seen & 1 == 1 => 1,
            _ if is_unknown => UNKNOWN,
            0 => misere.into(),
            _ => seen.trailing_ones() as u8,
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
                self.budget.spend(road.relation.each_small(&given, self.bits, &mut |values| {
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
