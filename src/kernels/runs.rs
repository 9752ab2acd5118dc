//! Runs of moves along a row, a column or any other line.
//!
//! A position's run is its neighbour's with a few cells more or fewer at the ends. So each line keeps its set of values,
//! and a mex is a scan of bit sets, not of moves. Single moves that reach far back are read for many cells at once.

use super::spans::{Layout, LinearFamily, Point, dot};
use super::stretch::{Active, BLOCK, Run, Stretch};
use super::{LinearRule, pairs};
use crate::budget::{Budget, STEP};
use crate::diagnostic::Result;
use crate::game::Measure;
use crate::interpret::Interpreter;
use crate::kernels::window::{Chunk, Window, is_full};
use crate::search::{Filled, Kernel};
use crate::store::{Cells, raw_cell, read_cell, write_cell};

const LONGEST_STRETCH: i64 = 1 << 12;
const MOST_LINES: i64 = 1 << 22;
/// So many sets of such values outgrow the cache, and each run then costs a miss at each cell.
const MANY_LINES: usize = 1 << 14;
const LARGE_VALUE: u32 = 1 << 12;
const MISS_WORK: u64 = 128;

pub(super) struct Runs {
    rule: LinearRule,
    directions: Vec<Option<Point>>,
}

/// The shortest step from one position to a later one whose moves lie on the same line.
pub(super) fn direction(moves: &LinearFamily, arguments: usize) -> Option<Point> {
    let [part] = &moves.parts[..] else { return None };
    let along = part.map(|coordinate| coordinate.by_counter);
    let pivot = along.iter().position(|step| *step != 0)?;
    let furthest = [64, 8, 3][arguments - 1];
    let reach = |axis: usize| if axis + arguments < 3 { 0..=0 } else { -furthest..=furthest };
    let steps = reach(0).flat_map(|a| reach(1).flat_map(move |b| reach(2).map(move |c| [a, b, c])));
    let fitting = steps.filter(|step| *step > [0; 3]).filter(|step| {
        let moved = part.map(|coordinate| dot(coordinate.by_axis, *step));
        moved == along.map(|component| moved[pivot] / along[pivot] * component)
    });
    fitting.min_by_key(|step| step.map(i64::abs))
}

impl Runs {
    pub fn new(rule: LinearRule) -> Self {
        Self { directions: rule.families.iter().map(|moves| direction(moves, rule.arguments)).collect(), rule }
    }
}

impl Kernel for Runs {
    fn fill(&self, cells: Cells, filled: &mut Filled, interpreter: Interpreter) -> Result<()> {
        pulp::Arch::new().dispatch(Fill(self, cells, filled, interpreter.budget))
    }

    fn method(&self) -> &'static str {
        if self.directions.iter().any(Option::is_some) {
            "kernel (runs)"
        } else if self.rule.only_splits() {
            "kernel (splits in a box)"
        } else {
            "kernel (fixed moves)"
        }
    }

    fn cells_worth_a_try(&self) -> u64 {
        1 << 26
    }

    fn has_flat_cost(&self) -> bool {
        self.rule.families.iter().zip(&self.directions).all(|(moves, along)| along.is_some() || !moves.has_counter)
    }
}

struct Fill<'a>(&'a Runs, Cells<'a>, &'a mut Filled, &'a Budget);

impl pulp::WithSimd for Fill<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> Result<()> {
        let layout = Layout::of(&self.1);
        let Fill(runs, cells, filled, budget) = self;
        match cells.width {
            1 => fill::<1>(runs, &layout, cells.bytes.as_chunks_mut().0, filled, budget),
            2 => fill::<2>(runs, &layout, cells.bytes.as_chunks_mut().0, filled, budget),
            _ => fill::<4>(runs, &layout, cells.bytes.as_chunks_mut().0, filled, budget),
        }
    }
}

#[inline(always)]
fn fill<const WIDTH: usize>(
    runs: &Runs,
    layout: &Layout,
    cells: &mut [[u8; WIDTH]],
    filled: &mut Filled,
    budget: &Budget,
) -> Result<()> {
    let mut lines = Vec::new();
    let mut rings = Vec::new();
    for along in &runs.directions {
        let count = along.map(|step| layout.index(step)).filter(|count| *count <= MOST_LINES).unwrap_or(0).max(0);
        budget.reserve(count as usize, 2 * size_of::<Window>())?;
        rings.push(lines.len()..lines.len() + count as usize);
        lines.resize(lines.len() + count as usize, Window::default());
    }
    let families = &runs.rule.families;
    let only_splits = runs.rule.only_splits();
    let mut stretch = Stretch::new(families);
    let mut seen = Vec::new();
    let longest = if runs.has_flat_cost() { LONGEST_STRETCH } else { BLOCK as i64 };
    for mut point in layout.rows() {
        // One split at a time is what the compiled rule does better.
        if only_splits && filled.largest >= pairs::VALUES {
            break;
        }
        let row = &cells[layout.index(point) as usize..][..layout.extents[2] as usize];
        let is_settled = |(column, cell): &(i64, &[u8; WIDTH])| {
            raw_cell(*cell) != 0 || !runs.rule.exists([point[0], point[1], *column], &mut 1)
        };
        point[2] = (0..).zip(row).take_while(is_settled).count() as i64;
        while point[2] < layout.extents[2] {
            if WIDTH == 1 && filled.largest < pairs::VALUES {
                for (across, family) in stretch.across.iter_mut().zip(families) {
                    if let Some(across) = across {
                        across.reach(family, point, layout, cells.as_flattened());
                    }
                }
            }
            let mut length = (layout.extents[2] - point[2]).min(longest);
            if runs.rule.exists(point, &mut length) && stretch.begin(families, &rings, layout, point, &mut length) {
                let first = layout.index(point) as usize;
                let mut filler = StretchFiller { cells, lines: &mut lines, seen: &mut seen, filled, rule: &runs.rule };
                if !filler.solve(&mut stretch, first, length as usize) {
                    return Ok(());
                }
            }
            point[2] += length;
            let is_past_cache = lines.len() >= MANY_LINES && filled.largest >= LARGE_VALUE;
            let misses = if is_past_cache { stretch.runs.len() as u64 } else { 0 };
            budget.spend(STEP + (8 + MISS_WORK * misses) * length as u64)?;
        }
    }
    Ok(())
}

struct StretchFiller<'a, const WIDTH: usize> {
    cells: &'a mut [[u8; WIDTH]],
    lines: &'a mut [Window],
    /// The values of the present position's moves outside its runs, as bits. It has room for one more than the largest so far.
    seen: &'a mut Vec<Chunk>,
    filled: &'a mut Filled,
    rule: &'a LinearRule,
}

impl<const WIDTH: usize> StretchFiller<'_, WIDTH> {
    /// False at an answer that does not fit a cell.
    #[inline(always)]
    fn solve(&mut self, stretch: &mut Stretch, first: usize, length: usize) -> bool {
        let question = self.rule.question;
        let mut block = [0; BLOCK];
        let mut is_read = [false; BLOCK];
        let is_over = !stretch.is_mixed && stretch.runs.is_empty();
        self.seen.resize((self.filled.largest as usize + 1) / 256 + 1, [0; 4]);
        for done in 0..length {
            if done % BLOCK == 0 && !stretch.far.is_empty() {
                self.read_far(&stretch.far, done, (length - done).min(BLOCK), &mut block, &mut is_read);
            }
            stretch.runs.iter_mut().for_each(Run::turn);
            if raw_cell(&self.cells[first + done]) != 0 {
                continue;
            }
            let mut is_known = true;
            let mut small = 0;
            for run in &stretch.runs {
                let line = &mut self.lines[run.window];
                let cells = &*self.cells;
                let places = run.start.after(done as i64)..run.end.after(done as i64);
                is_known &= line.move_to(places, run.step, move |place| read_cell(&cells[place as usize]));
                small |= line.chunk(0)[0];
            }
            if stretch.is_mixed {
                self.seen[0][0] |= if is_read[done % BLOCK] { block[done % BLOCK] } else { 0 };
                is_known = is_known && self.mark_rest(stretch, first, done, is_read[done % BLOCK]);
                small |= self.seen[0][0];
            }
            let mex = if small == u64::MAX { self.large_mex(&stretch.runs) } else { small.trailing_ones() };
            match &mut self.seen[..] {
                _ if !stretch.is_mixed => {}
                [only] => *only = [0; 4],
                all => all.fill([0; 4]),
            }
            let answer = match question.measure {
                _ if !is_known => continue,
                _ if is_over => question.misere.into(),
                Measure::Wins => mex.min(1),
                _ => mex,
            };
            if answer > self.filled.largest {
                self.filled.largest = answer;
                self.seen.resize((answer as usize + 1) / 256 + 1, [0; 4]);
            }
            if answer >> (8 * WIDTH - 1) != 0 {
                return false;
            }
            write_cell(&mut self.cells[first + done], answer);
            self.filled.positions += 1;
            self.filled.moves += stretch.moves.after(done as i64) as u64;
        }
        true
    }

    /// Marks a cell's moves outside its runs. False if one's value is not known.
    #[inline(always)]
    fn mark_rest(&mut self, stretch: &Stretch, first: usize, done: usize, has_far: bool) -> bool {
        for sets in stretch.across.iter().flatten().filter_map(|across| across.from(first as i64)) {
            self.seen[0][0] |= u64::from(sets[done]);
        }
        let mut is_known = has_far || stretch.far.iter().all(|target| self.mark(read_cell(&self.cells[target + done])));
        for other in &stretch.others {
            is_known = is_known && self.mark_each(other, done as i64);
        }
        is_known
    }

    /// Gives each cell of a block the values of its far moves, if all are known and fit one word.
    #[inline(always)]
    fn read_far(
        &self,
        far: &[usize],
        done: usize,
        count: usize,
        block: &mut [u64; BLOCK],
        is_read: &mut [bool; BLOCK],
    ) {
        *is_read = [false; BLOCK];
        if self.filled.largest >= 64 || count < BLOCK {
            return;
        }
        let mut all = [u8::MAX; BLOCK];
        *block = [0; BLOCK];
        for sources in far.iter().filter_map(|target| self.cells[target + done..].first_chunk::<BLOCK>()) {
            for lane in 0..BLOCK {
                block[lane] |= 1 << (sources[lane][0] % 64);
            }
            for lane in 0..BLOCK {
                all[lane] &= sources[lane][WIDTH - 1];
            }
        }
        *is_read = all.map(|top| top >= 0x80);
    }

    #[inline(always)]
    fn mark(&mut self, value: Option<u32>) -> bool {
        // A value past the last word cannot matter to a mex that is at most one above the largest so far.
        if let Some((value, word)) =
            value.and_then(|value| Some((value, self.seen.as_flattened_mut().get_mut(value as usize / 64)?)))
        {
            *word |= 1 << (value % 64);
        }
        value.is_some()
    }

    #[inline(always)]
    fn mark_each(&mut self, moves: &Active, done: i64) -> bool {
        let [(a, a_step), (b, b_step)] = moves.targets.map(|(target, step)| (target.after(done), step));
        let low = moves.low.after(done);
        let high = moves.high.after(done);
        let at = |cells: &[[u8; WIDTH]], first: i64, step: i64, counter: i64| {
            read_cell(&cells[first.wrapping_add(step.wrapping_mul(counter)) as usize])
        };
        match moves.parts {
            0 => self.mark(Some(self.rule.question.misere.into())),
            1 => (low..high + 1).all(|counter| self.mark(at(self.cells, a, a_step, counter))),
            _ => {
                if WIDTH == 1 && self.filled.largest < pairs::VALUES && a_step.abs() == 1 && b_step == -a_step {
                    let (rising, falling) = if a_step == 1 { (a, b) } else { (b, a) };
                    let part = |first: i64| &self.cells.as_flattened()[first as usize..][..(high - low + 1) as usize];
                    if let Some(set) = pairs::along_row(part(rising + low), part(falling - high)) {
                        self.seen[0][0] |= u64::from(set);
                        return true;
                    }
                }
                self.seen.resize((self.filled.largest as usize + 1).next_power_of_two() / 256 + 1, [0; 4]);
                (low..high + 1).all(|counter| {
                    let pair = at(self.cells, a, a_step, counter).zip(at(self.cells, b, b_step, counter));
                    self.mark(pair.map(|(ours, theirs)| ours ^ theirs))
                })
            }
        }
    }

    /// The least value that is neither marked nor in a run.
    #[inline(always)]
    fn large_mex(&mut self, runs: &[Run]) -> u32 {
        let mut index = 0;
        for run in runs {
            index = index.max(self.lines[run.window].full_chunks());
        }
        loop {
            let mut set: Chunk = self.seen.get(index).copied().unwrap_or_default();
            for run in runs {
                let chunk = self.lines[run.window].chunk(index);
                set = [set[0] | chunk[0], set[1] | chunk[1], set[2] | chunk[2], set[3] | chunk[3]];
            }
            if !is_full(&set) {
                // Which word has the gap is hard to foresee, so nothing branches on it.
                let ones =
                    set.iter().rfold(0, |later, word| word.trailing_ones() + later * u32::from(*word == u64::MAX));
                return 256 * index as u32 + ones;
            }
            index += 1;
        }
    }
}
