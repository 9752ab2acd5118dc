//! The values of one heap rule: computed as far as needed, until a theorem gives all the rest.

use dashu_int::IBig;

use super::all_but::AllBut;
use super::heap_rule::{ANY, HeapRule, Split};
use super::pattern::{Pattern, repeats};
use super::sparse_space::Kernel;
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Kind, Result, grouped};
use crate::theory::lasker;

/// The value of a heap below the rule's start.
pub(crate) type Small<'a> = &'a dyn Fn(usize) -> Result<IBig>;

/// A heap past this is not computed for its own sake, but only through a period.
const MOST_HEAPS: usize = 1 << 31;
/// The search for a period ends after this many heaps, or this many moves looked at.
const HEAPS_FOR_A_PERIOD: usize = 1 << 26;
const WORK_FOR_A_PERIOD: u64 = 1 << 38;
const LONGEST_REACH: i128 = 1 << 20;

pub(crate) struct Sequence {
    pub(super) rule: HeapRule,
    /// By heap, from 0. Those below the rule's lowest are placeholders.
    values: Vec<u32>,
    state: State,
    /// How many moves the kernel has looked at.
    moves: u64,
    next_check: usize,
    /// How many heaps the proof of the period rests on.
    proved_from: usize,
}

enum State {
    /// The heap modulo this, or the heap itself.
    Remainder(Option<IBig>),
    Lasker,
    Finite(Box<Kernel>),
    Cofinite(AllBut),
    Periodic {
        from: usize,
        period: usize,
        saltus: u32,
    },
    /// No theorem here fits, or an exceptional heap has no value.
    Declined,
}

impl Sequence {
    pub(super) fn new(rule: HeapRule) -> Self {
        let state = match (&rule.takes[..], &rule.splits[..], rule.start.max(rule.floor)) {
            ([(1, most)], [], 0) => State::Remainder((*most != ANY).then(|| IBig::from(most + 1))),
            ([(1, ANY)], [Split { take: 0, least: 1, unequal: false }], 0) => State::Lasker,
            _ if rule.reach() > LONGEST_REACH => State::Declined,
            (_, [], _) if rule.is_endless() => State::Cofinite(AllBut::default()),
            _ if rule.is_endless() => State::Declined,
            _ => State::Finite(Box::default()),
        };
        Self { rule, values: Vec::new(), state, moves: 0, next_check: 64, proved_from: 0 }
    }

    pub(super) fn method(&self) -> &'static str {
        match self.state {
            State::Remainder(None) => "theorem (Bouton)",
            State::Remainder(_) => "theorem (remainder)",
            State::Lasker => "theorem (Lasker)",
            State::Periodic { .. } => "theorem (proved period)",
            _ => "kernel (one heap)",
        }
    }

    /// The pattern of all heaps from `preperiod` on, if it has been proved. It may not be the least.
    pub fn proved(&self) -> Option<Pattern> {
        let (preperiod, period, saltus) = match &self.state {
            State::Remainder(None) => (0, IBig::ONE, 1),
            State::Remainder(Some(modulus)) => (0, modulus.clone(), 0),
            State::Lasker => (1, 4.into(), 4),
            State::Periodic { from, period, saltus } => (*from, (*period).into(), *saltus),
            _ => return None,
        };
        Some(Pattern { preperiod, period, saltus: saltus.into() })
    }

    pub fn is_provable_within(&self, heaps: usize) -> bool {
        self.proved_from <= heaps
    }

    /// The heaps computed and the moves looked at, so far.
    pub(super) fn work(&self) -> (u64, u64) {
        (self.values.len() as u64, self.moves)
    }

    pub(super) fn is_declined(&self) -> bool {
        matches!(self.state, State::Declined)
    }

    /// Whether a theorem would prove a period once it shows. None does for splits into unequal heaps.
    pub fn has_theorem(&self) -> bool {
        !self.is_declined() && !self.rule.splits.iter().any(|split| split.unequal)
    }

    pub fn value(&mut self, heap: &IBig, budget: &Budget, small: Small) -> Result<Option<IBig>> {
        if *heap < self.rule.lowest().into() {
            return Ok(None);
        }
        match usize::try_from(heap).ok().filter(|heap| *heap < MOST_HEAPS) {
            Some(heap) => self.compute(heap + 1, u64::MAX, budget, small)?,
            None => self.prove(budget, small)?,
        }
        Ok(self.known(heap))
    }

    /// Goes on until there is a proof, or says how far it got.
    pub fn prove(&mut self, budget: &Budget, small: Small) -> Result<()> {
        let outcome = if self.has_theorem() {
            self.compute(HEAPS_FOR_A_PERIOD, WORK_FOR_A_PERIOD, budget, small)
        } else {
            Ok(())
        };
        let progress = format!("no period has been proved in the first {} heaps", grouped(self.values.len() as u64));
        match (outcome, &self.state) {
            (Err(stop), _) => Err(stop.note(progress)),
            (_, State::Finite(_) | State::Cofinite(_)) => {
                let message = if self.has_theorem() {
                    progress
                } else {
                    "no theorem is known that proves a period for this rule".to_owned()
                };
                Err(Diagnostic::limit(message).help("a heap below 2 ** 31 can be computed without one"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn known(&self, heap: &IBig) -> Option<IBig> {
        let index = usize::try_from(heap).ok();
        match &self.state {
            State::Declined => None,
            State::Remainder(modulus) => Some(modulus.as_ref().map_or_else(|| heap.clone(), |modulus| heap % modulus)),
            State::Lasker => Some(lasker::value(heap)),
            _ if let Some(value) = index.and_then(|index| self.values.get(index)) => Some((*value).into()),
            State::Periodic { from, period, saltus } => {
                let offset = heap - from;
                Some(
                    &offset / period * saltus
                        + self.values[from + usize::try_from(offset % IBig::from(*period)).ok()?],
                )
            }
            _ => None,
        }
    }

    /// Computes so many heaps, unless a proof comes first or the kernel's work passes `most_work`.
    pub fn compute(&mut self, count: usize, most_work: u64, budget: &Budget, small: Small) -> Result<()> {
        while self.values.len() < count {
            budget.poll()?;
            budget.room_for_one(&self.values)?;
            let heap = self.values.len();
            let given = match &self.state {
                State::Finite(kernel) if kernel.work > most_work => break,
                State::Finite(_) | State::Cofinite(_) if (heap as i128) < self.rule.lowest() => Some(0),
                State::Finite(_) | State::Cofinite(_) if (heap as i128) < self.rule.start => match small(heap) {
                    Ok(value) if let Ok(value) = u16::try_from(&value) => Some(value.into()),
                    Err(stop) if !matches!(stop.kind, Kind::Error | Kind::Assertion) => return Err(stop),
                    _ => {
                        self.state = State::Declined;
                        break;
                    }
                },
                State::Finite(_) | State::Cofinite(_) => None,
                _ => break,
            };
            self.extend(given);
        }
        Ok(())
    }

    fn extend(&mut self, given: Option<u32>) {
        match &mut self.state {
            State::Cofinite(all_but) => {
                let (value, repeat) = all_but.next(&self.rule, &self.values, given);
                self.values.push(value);
                if let Some((from, saltus)) = repeat {
                    self.proved_from = self.values.len();
                    self.state = State::Periodic { from, period: self.values.len() - 1 - from, saltus };
                }
            }
            State::Finite(kernel) => {
                self.values.push(kernel.next(&self.rule, &self.values, given));
                self.moves = kernel.work;
                if self.values.len() >= self.next_check {
                    self.look_for_period();
                }
            }
            _ => {}
        }
    }

    /// With no splits, a value follows from the last `reach` of them, so one repeat of that window repeats for ever.
    /// With splits, the repeat must hold from `from` up to `2 * from + period + reach` (Guy and Smith, 1956): past that,
    /// the larger part of every split can be shortened or lengthened by the period.
    pub fn look_for_period(&mut self) {
        let (count, reach) = (self.values.len(), self.rule.reach() as usize);
        self.next_check = count + count / 8;
        if !self.has_theorem() || !matches!(self.state, State::Finite(_)) {
            return;
        }
        let earliest =
            self.rule.splits.iter().map(|split| split.least).fold(self.rule.start.max(self.rule.floor), i128::max)
                as usize;
        let proof = repeats(&self.values).find_map(|(period, matched)| {
            let from = (count - period - matched).max(earliest);
            let needed = if self.rule.splits.is_empty() { from + period + reach } else { 2 * (from + period) + reach };
            (count > needed).then_some((needed + 1, State::Periodic { from, period, saltus: 0 }))
        });
        if let Some(proof) = proof {
            (self.proved_from, self.state) = proof;
        }
    }
}
