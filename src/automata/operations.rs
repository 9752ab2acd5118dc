//! And, or, not, there is, and the renaming of variables.

use indexmap::IndexSet;

use super::{Automaton, Space, Var};
use crate::diagnostic::Result;

/// The work of one transition in the subset construction.
const STEP_WORK: u64 = 16;

impl Space<'_> {
    pub fn truth(self, truth: bool) -> Result<Automaton> {
        self.explore(Vec::new(), (), |(), _| Some(()), |()| truth)
    }

    /// Every tuple on these tracks.
    pub fn all(self, tracks: impl IntoIterator<Item = Var>) -> Result<Automaton> {
        self.well_formed(ascending(tracks.into_iter().collect()), (), |(), _| Some(()), |()| true)
    }

    pub fn and(self, left: &Automaton, right: &Automaton) -> Result<Automaton> {
        let (tracks, [ours, theirs]) = self.side_by_side(left, right)?;
        let step = |(a, b): &(u32, u32), symbol: usize| {
            let a = left.row(*a)[ours[symbol]];
            let b = right.row(*b)[theirs[symbol]];
            (a != left.dead && b != right.dead).then_some((a, b))
        };
        self.explore(tracks, (0, 0), step, |(a, b)| left.is_accepting(*a) && right.is_accepting(*b))
    }

    /// Whether some tuple is in both. It stops at the first.
    pub fn meet(self, left: &Automaton, right: &Automaton) -> Result<bool> {
        let (_, [ours, theirs]) = self.side_by_side(left, right)?;
        let mut pairs: IndexSet<(u32, u32), foldhash::fast::RandomState> = [(0, 0)].into_iter().collect();
        let mut done = 0;
        while let Some(&(a, b)) = pairs.get_index(done) {
            if left.is_accepting(a) && right.is_accepting(b) {
                return Ok(true);
            }
            self.admit(pairs.len(), 1, ours.len() as u64 * STEP_WORK)?;
            let reached = ours.iter().zip(&theirs).map(|(our, their)| (left.row(a)[*our], right.row(b)[*their]));
            pairs.extend(reached.filter(|(a, b)| *a != left.dead && *b != right.dead));
            done += 1;
        }
        Ok(false)
    }

    pub fn or(self, left: &Automaton, right: &Automaton) -> Result<Automaton> {
        self.combined(left, right, |a, b| a || b)
    }

    /// What is in the left set and not in the right.
    pub fn without(self, left: &Automaton, right: &Automaton) -> Result<Automaton> {
        self.combined(left, right, |a, b| a && !b)
    }

    pub fn not(self, automaton: &Automaton) -> Result<Automaton> {
        self.without(&self.truth(true)?, automaton)
    }

    pub fn are_equal(self, left: &Automaton, right: &Automaton) -> Result<bool> {
        Ok(self.combined(left, right, |a, b| a != b)?.is_empty())
    }

    fn combined(self, left: &Automaton, right: &Automaton, keeps: impl Fn(bool, bool) -> bool) -> Result<Automaton> {
        let (tracks, [ours, theirs]) = self.side_by_side(left, right)?;
        let step = |(a, b): &(u32, u32), symbol: usize| {
            let a = left.row(*a)[ours[symbol]];
            (a != left.dead || keeps(false, true)).then(|| (a, right.row(*b)[theirs[symbol]]))
        };
        self.well_formed(tracks, (0, 0), step, |(a, b)| keeps(left.is_accepting(*a), right.is_accepting(*b)))
    }

    /// The tracks of both, and for each symbol on those, what each automaton reads.
    fn side_by_side(self, left: &Automaton, right: &Automaton) -> Result<(Vec<Var>, [Vec<usize>; 2])> {
        let tracks = ascending([&left.tracks[..], &right.tracks].concat());
        let readings = [self.reading(&tracks, &left.tracks)?, self.reading(&tracks, &right.tracks)?];
        Ok((tracks, readings))
    }

    /// For each symbol on the tracks, the symbol of just those that are read, which may repeat.
    fn reading(self, tracks: &[Var], read: &[Var]) -> Result<Vec<usize>> {
        let indices: Vec<usize> = read.iter().map(|track| tracks.partition_point(|other| other < track)).collect();
        let radix = self.numeration.radix();
        let symbol =
            |digits: &[u8]| indices.iter().rev().fold(0, |higher, index| higher * radix + usize::from(digits[*index]));
        Ok(self.alphabet(tracks.len())?.iter().map(|digits| symbol(digits)).collect())
    }

    /// Two variables may get one name, and are then equal.
    pub fn renamed(self, automaton: &Automaton, name: impl Fn(Var) -> Var) -> Result<Automaton> {
        let names: Vec<Var> = automaton.tracks.iter().map(|track| name(*track)).collect();
        let tracks = ascending(names.clone());
        let read = self.reading(&tracks, &names)?;
        self.explore(
            tracks,
            0,
            |state, symbol| Some(automaton.row(*state)[read[symbol]]),
            |state| automaton.is_accepting(*state),
        )
    }

    /// "There is" for each variable that is not kept.
    pub fn keeping(self, automaton: Automaton, keeps: impl Fn(Var) -> bool) -> Result<Automaton> {
        let dropped: Vec<Var> = automaton.tracks.iter().copied().filter(|track| !keeps(*track)).collect();
        dropped.into_iter().rev().try_fold(automaton, |automaton, track| self.exists(track, &automaton))
    }

    /// The subset construction. It is most of the work of a proof, so a known set costs no allocation.
    fn exists(self, dropped: Var, automaton: &Automaton) -> Result<Automaton> {
        let radix = self.numeration.radix();
        let stride = radix.pow(automaton.tracks.partition_point(|track| *track < dropped) as u32);
        let symbols = automaton.symbols / radix;
        // Most transitions lead to the dead state. These are the others, each with its symbol on the tracks that stay.
        let live = |row: &[u32]| -> Vec<(usize, u32)> {
            let all = row.iter().enumerate().filter(|(_, to)| **to != automaton.dead);
            all.map(|(symbol, to)| (symbol % stride + symbol / (stride * radix) * stride, *to)).collect()
        };
        let rows: Vec<Vec<(usize, u32)>> = automaton.next.chunks(automaton.symbols).map(live).collect();
        // The dropped number may be longer than all the others.
        let mut start = IndexSet::from([0]);
        let mut done = 0;
        while let Some(state) = start.get_index(done) {
            start.extend(rows[*state as usize].iter().filter(|(symbol, _)| *symbol == 0).map(|(_, to)| *to));
            done += 1;
        }
        let mut sets: IndexSet<Box<[u32]>, foldhash::fast::RandomState> =
            [ascending(start.into_iter().collect()).into(), Box::default()].into_iter().collect();
        let mut reached = vec![Vec::new(); symbols];
        let mut next = Vec::new();
        while let Some(set) = sets.get_index(next.len() / symbols) {
            let mut steps = symbols;
            for row in set.iter().map(|state| &rows[*state as usize]) {
                row.iter().for_each(|(symbol, to)| reached[*symbol].push(*to));
                steps += row.len();
            }
            self.admit(sets.len(), symbols, steps as u64 * STEP_WORK)?;
            for set in &mut reached {
                set.sort_unstable();
                set.dedup();
                let known = if set.is_empty() { Some(1) } else { sets.get_index_of(&set[..]) };
                next.push(known.unwrap_or_else(|| sets.insert_full(set[..].into()).0) as u32);
                set.clear();
            }
        }
        let tracks = automaton.tracks.iter().copied().filter(|track| *track != dropped).collect();
        let accepts = sets.iter().map(|set| set.iter().any(|state| automaton.is_accepting(*state))).collect();
        self.minimal(Automaton { numeration: self.numeration, tracks, symbols, next, accepts, dead: u32::MAX })
    }
}

pub(super) fn ascending(mut items: Vec<u32>) -> Vec<u32> {
    items.sort_unstable();
    items.dedup();
    items
}
