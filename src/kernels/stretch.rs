//! The moves of the cells along a stretch of a row, sorted by how they are best read.

use std::ops::Range;

use super::pairs::Across;
use super::spans::{Layout, LinearFamily, Point, Ray, Span};

/// How many cells' single moves are read at once.
pub(super) const BLOCK: usize = 64;

/// One family's moves, read one by one.
#[derive(Clone, Copy)]
pub(super) struct Active {
    pub low: Ray,
    pub high: Ray,
    pub targets: [(Ray, i64); 2],
    pub parts: usize,
}

/// One family's moves, as a stretch of a window whose places are cells.
pub(super) struct Run {
    pub start: Ray,
    pub end: Ray,
    pub step: i64,
    /// The family's windows, which the cells use in rotation. Which one a cell gets matters to speed alone.
    windows: Range<usize>,
    pub window: usize,
}

impl Run {
    /// `index` is that of the stretch's first cell.
    fn of(moves: Active, windows: Range<usize>, index: usize) -> Self {
        let (target, step) = moves.targets[0];
        let [first, last] = if step < 0 { [moves.high, moves.low] } else { [moves.low, moves.high] };
        let start = target.plus(step, first);
        let last = target.plus(step, last);
        // A step of 0 means a line that meets the region in one cell.
        let step = step.abs().max(1);
        let window = windows.start + (index + windows.len() - 1) % windows.len();
        Self { start, end: Ray { at: last.at + step, ..last }, step, windows, window }
    }

    /// Goes on to the next cell's window.
    #[inline(always)]
    pub fn turn(&mut self) {
        self.window = if self.window + 1 == self.windows.end { self.windows.start } else { self.window + 1 };
    }
}

pub(super) struct Stretch {
    pub runs: Vec<Run>,
    /// The first cell that each single move leads to, where that is at least a block back and moves along with the row.
    pub far: Vec<usize>,
    pub others: Vec<Active>,
    /// For each family that splits across the rows. Unlike the rest, these outlast a stretch.
    pub across: Vec<Option<Across>>,
    /// How many moves a cell has in all.
    pub moves: Ray,
    /// Whether a cell has any moves outside its runs.
    pub is_mixed: bool,
}

impl Stretch {
    pub fn new(families: &[LinearFamily]) -> Self {
        let across = families.iter().map(|family| Across::suits(family).then(Across::default)).collect();
        Self { runs: Vec::new(), far: Vec::new(), others: Vec::new(), across, moves: Ray::default(), is_mixed: false }
    }

    /// `rings` has each family's windows. False if the positions have moves that leave the region.
    pub fn begin(
        &mut self,
        families: &[LinearFamily],
        rings: &[Range<usize>],
        layout: &Layout,
        point: Point,
        length: &mut i64,
    ) -> bool {
        let index = layout.index(point);
        self.runs.clear();
        self.far.clear();
        self.others.clear();
        self.moves = Ray::default();
        self.is_mixed = false;
        for ((family, ring), across) in families.iter().zip(rings).zip(&self.across) {
            if let Some((sets, count)) = across.as_ref().and_then(|splits| Some((splits.from(index)?, splits.moves))) {
                *length = (*length).min(sets.len() as i64);
                self.moves.at += count;
                self.is_mixed = true;
                continue;
            }
            let (low, high) = match family.span(point, layout, length) {
                Span::Empty => continue,
                Span::Outside => return false,
                Span::Between(low, high) => (low, high),
            };
            self.moves = Ray { at: self.moves.at + 1, ..self.moves }.plus(1, high).plus(-1, low);
            let parts = family.parts.len();
            let mut targets = [Default::default(); 2];
            for (part, target) in targets.iter_mut().enumerate().take(parts) {
                *target = family.target(part, point, layout);
            }
            let moves = Active { low, high, targets, parts };
            let first = targets[0].0;
            self.is_mixed |= ring.is_empty();
            if !ring.is_empty() {
                self.runs.push(Run::of(moves, ring.clone(), index as usize));
            } else if !family.has_counter && parts == 1 && first.slope == 1 && first.at + BLOCK as i64 <= index {
                self.far.push(first.at as usize);
            } else {
                self.others.push(moves);
            }
        }
        true
    }
}
