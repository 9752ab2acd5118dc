//! Numbers in binary columns, for the explanations that rest on them.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use crate::diagnostic::grouped;
use crate::value::integer;
use crate::value::layout::{ROWS, abridged, align_right, columns, width};

const MOST_COLUMNS: usize = 24;

/// The binary columns to show: all of them, or a stretch that starts at the highest one that matters.
pub(crate) struct Window {
    bits: std::ops::Range<usize>,
    all: usize,
}

impl Window {
    pub fn new(numbers: &[IBig], highest_wanted: Option<usize>) -> Self {
        let all = numbers.iter().map(integer::bits).max().unwrap_or(0).max(1);
        let end = highest_wanted.map_or(all, |bit| (bit + 1).max(MOST_COLUMNS).min(all));
        Self { bits: end.saturating_sub(MOST_COLUMNS)..end, all }
    }

    pub fn show(&self, digit: impl Fn(usize) -> String) -> String {
        let ellipsis = |cut: bool| if cut { "…" } else { "" };
        format!(
            "{}{}{}",
            ellipsis(self.bits.end < self.all),
            self.bits.clone().rev().map(digit).collect::<String>(),
            ellipsis(self.bits.start > 0)
        )
    }

    pub fn binary(&self, number: &IBig) -> String {
        self.show(|bit| u8::from(number.bit(bit)).to_string())
    }
}

/// The numbers in binary, above their xor. The one at `chosen` is always among the rows.
pub(crate) fn xor_table(name: impl Fn(usize) -> String, numbers: &[IBig], chosen: Option<usize>) -> Vec<String> {
    let total = numbers.iter().fold(IBig::ZERO, |total, number| total ^ number);
    let window = Window::new(numbers, integer::bits(&total).checked_sub(1));
    let shown: Vec<usize> = (0..numbers.len().min(ROWS)).chain(chosen.filter(|index| *index >= ROWS)).collect();
    let digits = shown
        .iter()
        .map(|index| &numbers[*index])
        .chain([&total])
        .map(|number| width(&abridged(number)))
        .max()
        .unwrap_or(0);
    let row = |name: String, number: &IBig| vec![name, align_right(&abridged(number), digits), window.binary(number)];
    let mut rows: Vec<Vec<String>> = shown.iter().map(|index| row(name(*index), &numbers[*index])).collect();
    if numbers.len() > shown.len() {
        rows.push(vec![format!("{} more", grouped((numbers.len() - shown.len()) as u64))]);
    }
    rows.push(row("xor".to_owned(), &total));
    columns(&rows)
}
