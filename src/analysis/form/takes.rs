//! Reads a rule for one heap whose takes go on for ever, as squares and primes do, as far as some largest heap.
//!
//! Below that horizon each loop has only so many rounds, so all are unrolled. A round's guards say at which heaps it runs.

use super::terms::{Term, at_most, bind, both};
use super::{ALLOWANCE, Affine, Bindings, Guard, Paths, Reader};
use crate::analysis::trend;
use crate::check::tree::{Expr, Loop, Pattern};
use crate::interpret::Interpreter;
use crate::value::{GameId, Value};

/// Enough to try each number up to the horizon as a take.
const STEPS_PER_HEAP: u64 = 16;

/// All the moves of the heaps from 0 to the horizon.
#[derive(Default)]
pub(crate) struct Takes {
    pub horizon: usize,
    /// The heaps below this do not exist, and no take leads to one.
    pub least_heap: usize,
    /// Ascending.
    pub list: Vec<Take>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Take {
    /// The take is a move of this heap and of each larger one.
    pub from: usize,
    /// From 1 to `from`.
    pub size: usize,
}

pub(crate) fn takes(interpreter: Interpreter, game: GameId, fixed: &[Option<Value>], horizon: usize) -> Option<Takes> {
    let (mut reader, terms) = Reader::new(interpreter, game, fixed).filter(|(reader, _)| reader.arguments == 1)?;
    reader.takes = Some(Takes { horizon, ..Takes::default() });
    reader.within(ALLOWANCE + STEPS_PER_HEAP * horizon as u64, |reader| {
        let domain: Vec<Guard> = reader.rule(game, &terms)?.0.into_iter().map(Guard::NotNegative).collect();
        let mut takes = reader.takes.take().filter(|_| reader.games.len() == 1)?;
        takes.least_heap = takes.start_of(&domain)?;
        takes.list.sort_unstable();
        Some(takes)
    })
}

impl Takes {
    /// The least and the greatest heap that pass the inequalities among the guards.
    fn heaps(&self, guards: &[Guard]) -> Option<(i128, i128)> {
        let mut least = 0;
        let mut greatest = self.horizon as i128;
        for guard in guards {
            let Guard::NotNegative(Affine { slopes: [slope, ..], constant }) = *guard else { continue };
            match slope {
                0 if constant < 0 => return None,
                0 => {}
                1.. => least = least.max(-constant.div_euclid(slope)),
                _ => greatest = greatest.min(constant.div_euclid(-slope)),
            }
        }
        (least <= greatest).then_some((least, greatest))
    }

    /// The heap from which the guards hold all the way to the horizon.
    fn start_of(&self, guards: &[Guard]) -> Option<usize> {
        let (least, greatest) = self.heaps(guards)?;
        let has_gaps = guards.iter().any(|guard| matches!(guard, Guard::NotZero(_)));
        (greatest == self.horizon as i128 && !has_gaps).then_some(least as usize)
    }

    /// `None` if the move is made, and is no take.
    pub(super) fn add(&mut self, guards: &[Guard], parts: &[Vec<Affine>]) -> Option<()> {
        if self.heaps(guards).is_some() {
            let ([part], from) = (parts, self.start_of(guards)?) else { return None };
            let size = usize::try_from(Affine::symbol(0).plus(-1, &part[0])?.as_number()?).ok()?;
            self.list.push((1..=from).contains(&size).then_some(Take { from, size })?);
        }
        Some(())
    }

    /// The paths that some heap may follow, each with its inequalities reduced to two.
    fn open(&self, paths: Paths) -> Paths {
        let reduced = |mut guards: Vec<Guard>| {
            let (least, greatest) = self.heaps(&guards)?;
            guards.retain(|guard| matches!(guard, Guard::NotZero(_)));
            let bounds = [(1, -least), (-1, greatest)].map(|(slope, constant)| {
                Guard::NotNegative(Affine { slopes: Affine::symbol(0).slopes.map(|unit| unit * slope), constant })
            });
            guards.extend(bounds);
            Some(guards)
        };
        paths.into_iter().filter_map(reduced).collect()
    }

    /// The least and the greatest that the term can be.
    pub(super) fn range_of(&self, term: &Affine) -> [i128; 2] {
        let ends = [term.constant, term.constant + term.slopes[0] * self.horizon as i128];
        [ends[0].min(ends[1]), ends[0].max(ends[1])]
    }
}

impl Reader<'_> {
    fn open(&self, paths: &Paths, further: &Paths) -> Option<Paths> {
        self.interpreter.budget.step().ok()?;
        Some(self.takes.as_ref()?.open(both(paths, further)?))
    }

    /// A round for each of the ascending items that can be at most `last`.
    pub(super) fn unroll_for(
        &mut self,
        (looped, pattern): (&Loop, &Pattern),
        (items, last): (impl Iterator<Item = Value>, &Term),
        scope: &mut Bindings,
        paths: &Paths,
    ) -> Option<()> {
        let condition = trend::final_condition(looped);
        for item in items.map(Term::Known) {
            let mut inside = self.open(paths, &at_most(&item, 0, last)?)?;
            bind(pattern, item, scope)?;
            if let Some((condition, _)) = condition.filter(|_| !inside.is_empty()) {
                let holds = self.paths(condition, true, scope)?;
                inside = self.open(&inside, &holds)?;
            }
            if inside.is_empty() {
                break;
            }
            self.nested(condition.map_or(&looped.body, |(_, then)| then), scope, inside)?;
        }
        Some(())
    }

    /// `while c { …; k += step }`.
    pub(super) fn unroll_while(
        &mut self,
        looped: &Loop,
        condition: &Expr,
        scope: &mut Bindings,
        paths: &Paths,
    ) -> Option<()> {
        let (variable, step, round) = trend::rising_counter(looped)?;
        let mut inside = paths.clone();
        loop {
            let holds = self.paths(condition, true, scope)?;
            inside = self.open(&inside, &holds)?;
            if inside.is_empty() {
                // The counter's last value depends on the heap.
                return scope.remove(&variable).map(drop);
            }
            self.nested(round, scope, inside.clone())?;
            let Term::Known(Value::Int(counter)) = scope.get_mut(&variable)? else { return None };
            *counter = counter.checked_add(step)?;
        }
    }
}
