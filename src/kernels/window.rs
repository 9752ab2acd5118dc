//! The set of the values in a stretch of a line, kept up to date as the stretch's ends move.

use std::ops::Range;

/// 256 values of a set, which are one vector.
pub(crate) type Chunk = [u64; 4];

/// A stretch is the places of a range that are a whole number of steps from its start. Its end is one too.
#[derive(Clone, Default)]
pub(crate) struct Window {
    stretch: Range<i64>,
    bits: Vec<Chunk>,
    /// So many chunks at the start are known to hold all their values.
    full: usize,
    /// How often each value is in the stretch. A window that has only ever grown needs none.
    counts: Option<Vec<u32>>,
    /// A place with no value. While the stretch includes it, the set is not known.
    gap: Option<i64>,
}

impl Window {
    /// Makes this the set of the values in the stretch; false if one of them is not known. A place that has had a value
    /// must keep it, and the step must always be the same.
    #[inline(always)]
    pub fn move_to(&mut self, wanted: Range<i64>, step: i64, value_at: impl Fn(i64) -> Option<u32>) -> bool {
        let place = match (self.stretch.start - wanted.start, wanted.end - self.stretch.end) {
            (0, 0) => return true,
            (0, longer) if longer == step => self.stretch.end,
            (longer, 0) if longer == step => wanted.start,
            _ => return self.slide(wanted, step, value_at),
        };
        let Some(value) = value_at(place) else { return self.meet_gap(place) };
        self.add(value);
        self.stretch = wanted;
        true
    }

    #[inline(never)]
    fn slide(&mut self, wanted: Range<i64>, step: i64, value_at: impl Fn(i64) -> Option<u32>) -> bool {
        let is_in_step = |place: i64| (place - wanted.start).abs() == step || (place - wanted.start) % step == 0;
        let places = |range: Range<i64>| {
            std::iter::successors(Some(range.end - step), |place| Some(place - step))
                .take_while(move |place| *place >= range.start)
        };
        if self.gap.is_some_and(|gap| wanted.contains(&gap) && is_in_step(gap)) {
            return false;
        }
        self.gap = None;
        let mut kept = self.stretch.start.max(wanted.start)..self.stretch.end.min(wanted.end);
        let overlaps = !kept.is_empty() && is_in_step(self.stretch.start);
        if !overlaps || (kept != self.stretch && self.counts.is_none()) {
            self.clear();
            if overlaps {
                self.counts = Some(Vec::new());
            }
            kept = wanted.start..wanted.start;
        } else if let Some(counts) = &mut self.counts {
            let dropped = places(self.stretch.start..kept.start).chain(places(kept.end..self.stretch.end));
            for value in dropped.filter_map(&value_at).map(|value| value as usize) {
                counts[value] -= 1;
                self.bits.as_flattened_mut()[value / 64] &= !(u64::from(counts[value] == 0) << (value % 64));
                self.full = self.full.min(value / 256);
            }
        }
        // From the far end, since a gap there stays in the stretch for longest.
        for added in [kept.end..wanted.end, wanted.start..kept.start] {
            for place in places(added) {
                let Some(value) = value_at(place) else { return self.meet_gap(place) };
                self.add(value);
            }
        }
        self.stretch = if wanted.is_empty() { 0..0 } else { wanted };
        true
    }

    #[inline(always)]
    fn add(&mut self, value: u32) {
        let value = value as usize;
        if value / 256 >= self.bits.len() {
            self.make_room(value);
        }
        self.bits[value / 256][value / 64 % 4] |= 1 << (value % 64);
        if let Some(counts) = &mut self.counts {
            counts[value] += 1;
        }
    }

    #[cold]
    fn make_room(&mut self, value: usize) {
        self.bits.resize(value / 256 + 1, [0; 4]);
        if let Some(counts) = &mut self.counts {
            counts.resize(256 * self.bits.len(), 0);
        }
    }

    #[cold]
    fn meet_gap(&mut self, place: i64) -> bool {
        self.clear();
        self.gap = Some(place);
        false
    }

    fn clear(&mut self) {
        self.bits.clear();
        if let Some(counts) = &mut self.counts {
            counts.clear();
        }
        self.stretch = 0..0;
        self.full = 0;
        self.gap = None;
    }

    /// The set, 64 values to a word.
    #[inline(always)]
    pub fn bits(&self) -> &[u64] {
        self.bits.as_flattened()
    }

    #[inline(always)]
    pub fn chunk(&self, index: usize) -> &Chunk {
        self.bits.get(index).unwrap_or(&[0; 4])
    }

    /// How many chunks at the start hold all their values.
    #[inline(always)]
    pub fn full_chunks(&mut self) -> usize {
        while is_full(self.chunk(self.full)) {
            self.full += 1;
        }
        self.full
    }
}

#[inline(always)]
pub(super) fn is_full(chunk: &Chunk) -> bool {
    chunk[0] & chunk[1] & chunk[2] & chunk[3] == u64::MAX
}
