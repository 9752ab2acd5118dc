//! Moore's Nim (Moore, 1910): a position is lost exactly when each binary column adds up to a multiple of `k + 1`.
//! This gives winners; values only where the game is Nim (`k = 1`) or one big heap (`k` at least the number of heaps).

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::{ClosedForm, Knows, heaps};
use crate::budget::Budget;
use crate::diagnostic::{Result, grouped};
use crate::game::{Flow, GO_ON, MoveVisitor, STOP};
use crate::theory::binary_table::Window;
use crate::value::layout::{ROWS, abridged, align_right, columns};
use crate::value::{Atom, Position, Value, integer};

pub(super) struct Moore;

impl ClosedForm for Moore {
    fn method(&self) -> &'static str {
        "theorem (Moore's columns)"
    }

    fn knows(&self) -> Knows {
        Knows::Winners
    }

    fn value(&self, atom: &Atom, budget: &Budget) -> Result<Option<IBig>> {
        let heaps = heaps(atom, budget)?;
        Ok(match reach(&heaps, &atom.arguments[1].integer()?) {
            1 => Some(heaps.iter().fold(IBig::ZERO, |total, heap| total ^ heap)),
            all if all == heaps.len() => Some(heaps.iter().sum()),
            _ => None,
        })
    }

    fn wins(&self, atom: &Atom, budget: &Budget) -> Result<Option<bool>> {
        let heaps = heaps(atom, budget)?;
        let modulus = reach(&heaps, &atom.arguments[1].integer()?) + 1;
        Ok(Some(column_sums(&heaps, budget)?.iter().any(|sum| sum % modulus != 0)))
    }

    fn list_moves(&self, atom: &Atom, _: &IBig, budget: &Budget, visit: MoveVisitor) -> Result<Flow> {
        winning_moves(atom, budget, visit)
    }

    fn reason(&self, atom: &Atom, budget: &Budget) -> Result<Vec<String>> {
        let heaps = heaps(atom, budget)?;
        let sums = column_sums(&heaps, budget)?;
        let modulus: IBig = atom.arguments[1].integer()? + 1;
        let left: Vec<IBig> = sums.iter().map(|sum| IBig::from(*sum) % &modulus).collect();
        let window = Window::new(&heaps, left.iter().rposition(|left| !left.is_zero()));
        let each = 1 + sums.iter().max().map_or(1, |sum| sum.to_string().len());
        let row = |name: String, digit: &dyn Fn(usize) -> String| {
            vec![name, window.show(|bit| align_right(&digit(bit), each))]
        };
        let mut rows: Vec<Vec<String>> = heaps
            .iter()
            .take(ROWS)
            .map(|heap| row(abridged(heap), &|bit| u8::from(heap.bit(bit)).to_string()))
            .collect();
        if heaps.len() > ROWS {
            rows.push(vec![format!("{} more", grouped((heaps.len() - ROWS) as u64))]);
        }
        rows.push(row("sum".to_owned(), &|bit| sums[bit].to_string()));
        rows.push(row(format!("mod {}", abridged(&modulus)), &|bit| left[bit].to_string()));
        let mut lines = vec![format!(
            "A position is lost when each binary column adds up to a multiple of k + 1 = {}.",
            abridged(&modulus)
        )];
        lines.extend(columns(&rows));
        lines.push(match left.iter().all(IBig::is_zero) {
            true => "Each one does, and a move in at most k heaps must upset the highest that it changes.".to_owned(),
            false => "Some do not. They can be mended from the highest down, using at most k heaps.".to_owned(),
        });
        Ok(lines)
    }
}

/// The number of ones in each binary column, the lowest first.
fn column_sums(heaps: &[IBig], budget: &Budget) -> Result<Vec<usize>> {
    let mut sums = vec![0; heaps.iter().map(integer::bits).max().unwrap_or(0)];
    for heap in heaps {
        budget.poll()?;
        (0..integer::bits(heap)).for_each(|bit| sums[bit] += usize::from(heap.bit(bit)));
    }
    Ok(sums)
}

/// A `k` past the number of heaps plays like that number.
fn reach(heaps: &[IBig], k: &IBig) -> usize {
    usize::try_from(k).unwrap_or(usize::MAX).min(heaps.len())
}

/// Chooses the new heaps' bits from the top column down, 0 before 1, and backtracks.
///
/// A heap is free in every column after the one where it first lost a 1. However many heaps are free, up to `k`, the
/// next column can be balanced: by freeing more if enough may be freed, and otherwise with the free heaps' ones. So
/// a choice only has to leave its own column solvable, and no branch is a dead end.
fn winning_moves(atom: &Atom, budget: &Budget, visit: MoveVisitor) -> Result<Flow> {
    let heaps = heaps(atom, budget)?;
    let width = heaps.iter().map(integer::bits).max().unwrap_or(0);
    budget.reserve(width, 2 * heaps.len())?;
    let k = reach(&heaps, &atom.arguments[1].integer()?);
    let mut grid = Grid { freed_at: vec![usize::MAX; heaps.len()], heaps, width, k, ..Grid::default() };
    let mut first_choice = 0;
    loop {
        budget.poll()?;
        if grid.bits.len() < width * grid.heaps.len() {
            if [false, true][first_choice..].iter().any(|bit| grid.choose(*bit)) {
                first_choice = 0;
                continue;
            }
        } else if grid.freed > 0 {
            let after = || Ok(Position::of(&atom.game, [grid.chosen_heaps(), atom.arguments[1].clone()]));
            if visit(&after)?.is_break() {
                return STOP;
            }
        }
        let Some(undone) = grid.undo() else { return GO_ON };
        first_choice = usize::from(undone) + 1;
    }
}

#[derive(Default)]
struct Grid {
    heaps: Vec<IBig>,
    width: usize,
    k: usize,
    /// The bits chosen so far, column after column.
    bits: Vec<bool>,
    /// For each heap, the cell where it first lost a 1.
    freed_at: Vec<usize>,
    freed: usize,
    /// The column that `later` and `ones` describe.
    column: Option<usize>,
    /// For each heap, how many after it are free, and how many are not and have a 1 here.
    later: Vec<(usize, usize)>,
    ones: usize,
}

impl Grid {
    fn original(&self, column: usize, heap: usize) -> bool {
        self.heaps[heap].bit(self.width - 1 - column)
    }

    fn turn_to(&mut self, column: usize) {
        if self.column.replace(column) == Some(column) {
            return;
        }
        let start = column * self.heaps.len();
        self.ones = self.bits[start..].iter().filter(|bit| **bit).count();
        let mut free = 0;
        let mut fixed_ones = 0;
        self.later.resize(self.heaps.len(), (0, 0));
        for heap in (0..self.heaps.len()).rev() {
            self.later[heap] = (free, fixed_ones);
            free += usize::from(self.freed_at[heap] < start);
            fixed_ones += usize::from(self.freed_at[heap] >= start && self.original(column, heap));
        }
    }

    /// Takes the bit for the next cell, if its column can still be balanced.
    fn choose(&mut self, bit: bool) -> bool {
        let cell = self.bits.len();
        let column = cell / self.heaps.len();
        let heap = cell % self.heaps.len();
        self.turn_to(column);
        let changes = self.freed_at[heap] > cell && bit != self.original(column, heap);
        if changes && (bit || self.freed == self.k) {
            return false;
        }
        let freed = self.freed + usize::from(changes);
        let ones = self.ones + usize::from(bit);
        let (free, fixed_ones) = self.later[heap];
        let fewest = ones + fixed_ones.saturating_sub(self.k - freed);
        if fewest.next_multiple_of(self.k + 1) > ones + fixed_ones + free {
            return false;
        }
        if changes {
            self.freed_at[heap] = cell;
        }
        (self.freed, self.ones) = (freed, ones);
        self.bits.push(bit);
        true
    }

    fn undo(&mut self) -> Option<bool> {
        let cell = self.bits.len().checked_sub(1)?;
        self.turn_to(cell / self.heaps.len());
        let heap = cell % self.heaps.len();
        let bit = self.bits.pop()?;
        if self.freed_at[heap] == cell {
            (self.freed_at[heap], self.freed) = (usize::MAX, self.freed - 1);
        }
        self.ones -= usize::from(bit);
        Some(bit)
    }

    fn chosen_heaps(&self) -> Value {
        Value::list((0..self.heaps.len()).map(|heap| {
            let mut size = UBig::ZERO;
            let ones = (0..self.width).filter(|column| self.bits[column * self.heaps.len() + heap]);
            ones.for_each(|column| size.set_bit(self.width - 1 - column));
            IBig::from(size).into()
        }))
    }
}
