//! Splits in a dense region, a vector at a time, while all values fit a set of one word.
//!
//! A split along the row is the xor of the row with its own reverse. A split across the rows is the xor of two earlier
//! rows, which serves a block of cells at once.

use super::spans::{Layout, Linear, LinearFamily, Point, Ray, Span};

const LANES: usize = 32;
/// All values must be below this, and then so are their xors.
pub(super) const VALUES: u32 = u32::BITS;

/// For each lane, the set of the xors that it was given, and whether all their cells were known.
struct Xors {
    sets: [u32; LANES],
    tops: [u8; LANES],
}

impl Xors {
    const EMPTY: Self = Self { sets: [0; LANES], tops: [u8::MAX; LANES] };

    #[inline(always)]
    fn add(&mut self, ours: &[u8; LANES], theirs: &[u8; LANES]) {
        for lane in 0..LANES {
            self.sets[lane] |= 1_u32.wrapping_shl((ours[lane] ^ theirs[lane]).into());
        }
        for lane in 0..LANES {
            self.tops[lane] &= ours[lane] & theirs[lane];
        }
    }

    #[inline(always)]
    fn are_known(&self, lanes: usize) -> bool {
        self.tops[..lanes].iter().fold(u8::MAX, |all, top| all & top) >= 0x80
    }
}

pub(super) fn lies_along_row(family: &LinearFamily) -> bool {
    let [ours, theirs] = &family.parts[..] else { return false };
    let steps = [ours, theirs].map(|part| part.map(|coordinate| coordinate.by_counter));
    matches!(steps, [[0, 0, 1], [0, 0, -1]] | [[0, 0, -1], [0, 0, 1]])
}

/// The set of the xors of `rising` with the reverse of `falling`. `None` if they are short, or not all known.
#[inline(always)]
pub(super) fn along_row(rising: &[u8], falling: &[u8]) -> Option<u32> {
    let mut xors = Xors::EMPTY;
    // The last vector may overlap the one before, since a set takes no harm from that.
    let last = (rising.last_chunk()?, falling.first_chunk()?);
    for (ours, theirs) in rising.as_chunks().0.iter().zip(falling.as_rchunks().1.iter().rev()).chain([last]) {
        let mut reversed: [u8; LANES] = *theirs;
        reversed.reverse();
        xors.add(ours, &reversed);
    }
    xors.are_known(LANES).then(|| xors.sets.iter().fold(0, |all, set| all | set))
}

/// What a family of splits across the rows gives the next few cells.
#[derive(Clone, Default)]
pub(super) struct Across {
    cells: std::ops::Range<i64>,
    /// `None` if they could not be read in this way.
    sets: Option<[u32; LANES]>,
    /// Of each cell.
    pub moves: i64,
}

impl Across {
    /// Whether the counters are the same all along a row, and the two parts move with it.
    pub fn suits(family: &LinearFamily) -> bool {
        let follows = |part: &[_; 3]| part.map(|coordinate: Linear| coordinate.by_axis[2]) == [0, 0, 1];
        family.parts.len() == 2
            && family.parts.iter().all(follows)
            && family.guards.iter().all(|guard| guard.by_counter == 0 || guard.by_axis[2] == 0)
    }

    /// The sets of the cells from this one on, if they have been read.
    #[inline(always)]
    pub fn from(&self, index: i64) -> Option<&[u32]> {
        let sets = self.sets.as_ref().filter(|_| self.cells.contains(&index))?;
        Some(&sets[(index - self.cells.start) as usize..(self.cells.end - self.cells.start) as usize])
    }

    /// Reads a block from this point, unless it lies in the last one.
    #[inline(always)]
    pub fn reach(&mut self, family: &LinearFamily, point: Point, layout: &Layout, cells: &[u8]) {
        let index = layout.index(point);
        if self.cells.contains(&index) {
            return;
        }
        let mut length = (layout.extents[2] - point[2]).min(LANES as i64);
        let span = family.span(point, layout, &mut length);
        self.cells = index..index + length;
        self.sets = None;
        let Span::Between(low, high) = span else { return };
        let targets = [0, 1].map(|part| family.target(part, point, layout));
        let mut xors = Xors::EMPTY;
        for counter in low.at..high.at + 1 {
            let block = |(first, step): (Ray, i64)| {
                cells[first.at.wrapping_add(step.wrapping_mul(counter)) as usize..].first_chunk()
            };
            let Some((ours, theirs)) = block(targets[0]).zip(block(targets[1])) else { return };
            xors.add(ours, theirs);
        }
        self.sets = xors.are_known(length as usize).then_some(xors.sets);
        self.moves = high.at - low.at + 1;
    }
}
