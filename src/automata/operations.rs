//! And, or, not, there is, and the renaming of variables.

use super::{Automaton, Space, Var};
use crate::diagnostic::Result;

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

    /// The subset construction.
    fn exists(self, dropped: Var, automaton: &Automaton) -> Result<Automaton> {
        let radix = self.numeration.radix();
        let stride = radix.pow(automaton.tracks.partition_point(|track| *track < dropped) as u32);
        let step = |states: &Vec<u32>, symbol: usize| {
            let first = symbol % stride + symbol / stride * stride * radix;
            let rows = states.iter().map(|state| automaton.row(*state));
            let reached = rows.flat_map(|row| (0..radix).map(move |digit| row[first + digit * stride]));
            self.budget.charge(8 * (states.len() * radix) as u64);
            Some(ascending(reached.filter(|state| *state != automaton.dead).collect()))
                .filter(|states| !states.is_empty())
        };
        // The dropped number may be longer than all the others.
        let mut start = vec![0];
        while let Some(more) = step(&start, 0).filter(|more| more.len() > start.len()) {
            start = more;
        }
        let tracks = automaton.tracks.iter().copied().filter(|track| *track != dropped).collect();
        self.explore(tracks, start, step, |states| states.iter().any(|state| automaton.is_accepting(*state)))
    }
}

pub(super) fn ascending(mut items: Vec<u32>) -> Vec<u32> {
    items.sort_unstable();
    items.dedup();
    items
}
