//! Winners, sieved from the few losers.
//!
//! Where a move adds the same amounts to the arguments wherever it starts, it can be followed backwards. Going through
//! the dense region in order, each lost position marks all that move to it as won. So a position that is still unmarked
//! when its turn comes is lost, provided that all its moves lead to earlier cells.

use super::LinearRule;
use super::spans::{Layout, Linear, LinearFamily, Point, Span};
use crate::budget::STEP;
use crate::diagnostic::Result;
use crate::game::Measure;
use crate::interpret::Interpreter;
use crate::search::{Filled, Kernel};
use crate::store::Cells;

const LOST: u8 = 0x80;
const WON: u8 = 0x81;

pub(super) struct Sieve {
    rule: LinearRule,
    /// Each family as moves from where it ends to where it starts.
    backwards: Vec<LinearFamily>,
}

impl Sieve {
    /// Gives the rule back if it does not fit.
    pub fn of(rule: LinearRule) -> Result<Self, LinearRule> {
        match rule.families.iter().map(|moves| reversed(moves, &rule)).collect() {
            Some(backwards) if rule.question.measure == Measure::Wins && rule.families.iter().all(descends) => {
                Ok(Self { rule, backwards })
            }
            _ => Err(rule),
        }
    }

    /// The backward families, kept to the region by guards of their own.
    fn within(&self, layout: &Layout) -> Vec<LinearFamily> {
        let bounded = |moves: &LinearFamily| {
            let mut moves = moves.clone();
            for (coordinate, extent) in moves.parts[0].into_iter().zip(layout.extents).skip(3 - self.rule.arguments) {
                let by_axis = coordinate.by_axis.map(|slope| -slope);
                let below =
                    Linear { by_axis, by_counter: -coordinate.by_counter, constant: extent - 1 - coordinate.constant };
                moves.guards.extend([coordinate, below]);
            }
            moves
        };
        self.backwards.iter().map(bounded).collect()
    }

    /// Whether the stretch's positions have moves; `None` unless all of those lead to earlier cells.
    fn has_moves(&self, point: Point, layout: &Layout, length: &mut i64) -> Option<bool> {
        let index = layout.index(point);
        let mut has_moves = false;
        for moves in &self.rule.families {
            match moves.span(point, layout, length) {
                Span::Empty => {}
                Span::Outside => return None,
                Span::Between(low, high) => {
                    let (target, step) = moves.target(0, point, layout);
                    let is_earlier = |end| {
                        super::spans::Ray { at: index - 1, slope: 1 }.plus(-1, target.plus(step, end)).holds(length)
                    };
                    has_moves = [low, high].into_iter().all(is_earlier).then_some(true)?;
                }
            }
        }
        Some(has_moves)
    }
}

/// Whether every move leads to an earlier cell. A won position's moves are never looked at, so a cycle would go unseen.
fn descends(moves: &LinearFamily) -> bool {
    let by_counter = moves.parts[0].map(|coordinate| coordinate.by_counter);
    let constant = moves.parts[0].map(|coordinate| coordinate.constant);
    let Some(axis) = by_counter.iter().position(|slope| *slope != 0) else { return constant < [0; 3] };
    if constant[..axis] != [0; 3][..axis] {
        return constant < [0; 3];
    }
    // The change rises, in the order of the cells, towards one end of the counter's range.
    let rise = by_counter[axis].signum();
    let ends = moves.guards.iter().filter(|guard| guard.by_axis == [0; 3] && guard.by_counter * rise < 0);
    ends.map(|guard| rise * guard.constant.div_euclid(guard.by_counter.abs()))
        .any(|end| std::array::from_fn(|axis| by_counter[axis] * end + constant[axis]) < [0; 3])
}

fn reversed(moves: &LinearFamily, rule: &LinearRule) -> Option<LinearFamily> {
    let [part] = &moves.parts[..] else { return None };
    let only_adds = |axis: usize| part[axis].by_axis == std::array::from_fn(|other| i64::from(other == axis));
    if !(3 - rule.arguments..3).all(only_adds) {
        return None;
    }
    let by_counter = part.map(|coordinate| coordinate.by_counter);
    let constant = part.map(|coordinate| coordinate.constant);
    let from_the_end = |guard: &Linear| Linear {
        by_axis: guard.by_axis,
        by_counter: guard.by_counter - super::spans::dot(guard.by_axis, by_counter),
        constant: guard.constant - super::spans::dot(guard.by_axis, constant),
    };
    let start = part.map(|coordinate| Linear {
        by_counter: -coordinate.by_counter,
        constant: -coordinate.constant,
        ..coordinate
    });
    let guards = moves.guards.iter().chain(&rule.domain).map(from_the_end).collect();
    // A counter that changes no argument would have no bound in the region.
    (!moves.has_counter || by_counter != [0; 3]).then(|| LinearFamily {
        has_counter: moves.has_counter,
        guards,
        parts: vec![start],
    })
}

impl Kernel for Sieve {
    /// Winners are 0 or 1, so a cell is a byte.
    fn fill(&self, cells: Cells, filled: &mut Filled, interpreter: Interpreter) -> Result<()> {
        let layout = Layout::of(&cells);
        let cells = cells.bytes;
        let backwards = self.within(&layout);
        let mut singles = Vec::new();
        let mut runs = Vec::new();
        let known = |cells: &[u8]| {
            cells.chunks(128).map(|chunk| chunk.iter().map(|cell| cell >> 7).sum::<u8>() as u64).sum::<u64>()
        };
        let before = known(cells);
        let mut outcome = Ok(());
        'rows: for mut point in layout.rows() {
            let row = layout.index(point) as usize;
            while let Some(skipped) = first_not_won(&cells[row + point[2] as usize..row + layout.extents[2] as usize]) {
                let moves_before = filled.moves;
                point[2] += skipped as i64;
                let first = row + point[2] as usize;
                let mut length = (layout.extents[2] - point[2]).min(1 << 16);
                if self.rule.exists(point, &mut length) {
                    let Some(has_moves) = self.has_moves(point, &layout, &mut length) else { break 'rows };
                    singles.clear();
                    runs.clear();
                    for moves in &backwards {
                        match (moves.counters(point, &mut length), moves.target(0, point, &layout)) {
                            (Some((low, high)), (start, step)) if moves.has_counter => {
                                runs.push((low, high, start, step))
                            }
                            (Some(_), (start, _)) => singles.push(start.at as usize),
                            (None, _) => {}
                        }
                    }
                    let mut done = 0;
                    while let Some(skipped) = first_not_won(&cells[first + done..first + length as usize]) {
                        done += skipped;
                        let is_lost = has_moves || !self.rule.question.misere;
                        cells[first + done] = if is_lost { LOST } else { WON };
                        if is_lost {
                            singles.iter().for_each(|start| cells[start + done] = WON);
                            filled.moves += singles.len() as u64;
                            for (low, high, start, step) in &runs {
                                let start = start.after(done as i64);
                                let counters = low.after(done as i64)..high.after(done as i64) + 1;
                                filled.moves += (counters.end - counters.start) as u64;
                                counters.for_each(|counter| {
                                    cells[start.wrapping_add(counter.wrapping_mul(*step)) as usize] = WON
                                });
                            }
                        }
                        done += 1;
                    }
                }
                point[2] += length;

                if let Err(stop) = interpreter.budget.spend(STEP + length as u64 / 2 + filled.moves - moves_before) {
                    outcome = Err(stop);
                    break 'rows;
                }
            }
        }
        filled.positions += known(cells) - before;
        outcome
    }

    fn method(&self) -> &'static str {
        "kernel (sieve)"
    }

    fn cells_worth_a_try(&self) -> u64 {
        1 << 30
    }

    fn has_flat_cost(&self) -> bool {
        true
    }
}

#[inline]
fn first_not_won(cells: &[u8]) -> Option<usize> {
    cells.iter().position(|cell| *cell != WON)
}
