//! The reasons for several games played together: sums, misère Nim and `every`.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::{ROWS, with_rest};
use crate::diagnostic::{Result, counted};
use crate::theory::{every, misere_nim};
use crate::value::{Position, integer};
use crate::view::Viewer;
use crate::view::change::changed_part;
use crate::view::layout::{abridged, align_right, columns, width};

const MOST_COLUMNS: usize = 24;

/// The binary columns to show: all of them, or a stretch that starts at the highest one that matters.
pub(super) struct Window {
    pub bits: std::ops::Range<usize>,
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
pub(super) fn xor_table(name: impl Fn(usize) -> String, numbers: &[IBig], chosen: Option<usize>) -> Vec<String> {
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
    rows.extend(
        (numbers.len() > shown.len())
            .then(|| vec![format!("{} more", crate::diagnostic::grouped((numbers.len() - shown.len()) as u64))]),
    );
    rows.push(row("xor".to_owned(), &total));
    columns(&rows)
}

impl Viewer<'_> {
    pub(super) fn sum_reason(&self, sum: &Position, best: Option<&Position>) -> Result<Vec<String>> {
        let values = sum.parts().iter().map(|part| self.value(part)).collect::<Result<Vec<IBig>>>()?;
        let chosen = best.and_then(|best| changed_part(sum, best)).map(|(index, ..)| index);
        let mut lines =
            vec!["A sum's value is the xor of its parts' values: each binary column, odd or even.".to_owned()];
        lines.extend(xor_table(|index| abridged(&sum.parts()[index]), &values, chosen));
        let Some(index) = chosen else {
            lines
                .push("Every column is even. A move changes one part's value, which makes some column odd.".to_owned());
            return Ok(lines);
        };
        let (total, own) = (self.value(sum)?, &values[index]);
        lines.push(format!("To make every column even, change the value of {}", abridged(&sum.parts()[index])));
        lines.push(format!("from {} to {0} xor {} = {}.", abridged(own), abridged(&total), abridged(&(own ^ &total))));
        Ok(lines)
    }

    pub(super) fn every_reason(&self, games: &[Position]) -> Result<Vec<String>> {
        let steps = games.iter().map(|game| every::steps(&self.searcher, game)).collect::<Result<Vec<IBig>>>()?;
        let longest = (0..games.len()).rev().max_by_key(|index| &steps[*index]).unwrap_or(0);
        let row = |index: usize| {
            let side = if steps[index].bit(0) { "won" } else { "lost" };
            vec![
                abridged(&games[index]),
                format!("{} step{}", abridged(&steps[index]), if steps[index].is_one() { "" } else { "s" }),
                side.to_owned(),
            ]
        };
        let rows: Vec<Vec<String>> =
            (0..games.len().min(ROWS)).chain((longest >= ROWS).then_some(longest)).map(row).collect();
        let mut lines = vec![
            "Each turn moves in every unfinished game, so the game that lasts longest decides.".to_owned(),
            "Its winner drags it out and its loser hurries, which gives it so many steps:".to_owned(),
        ];
        lines.extend(with_rest(&rows, games.len(), "game"));
        lines.push(match steps[longest].bit(0) {
            true => {
                format!("The most is {}, which is odd, so the player to move moves last.", abridged(&steps[longest]))
            }
            false => {
                format!("The most is {}, which is even, so the other player moves last.", abridged(&steps[longest]))
            }
        });
        Ok(lines)
    }
}

pub(super) fn misere_nim(heaps: &[IBig]) -> Vec<String> {
    let (total, large) = misere_nim::summary(heaps);
    let ones = counted(heaps.iter().filter(|heap| heap.is_one()).count() as u64, "single stone");
    let mut lines =
        vec![format!("In misère Nim, count the heaps that exceed 1: here {large}. The xor is {}.", abridged(&total))];
    match large {
        0 => {
            lines.push(format!("With only {ones} left, each move takes one."));
            lines.push(format!(
                "Their number is {} takes the last, and loses.",
                if total.is_zero() { "even, so the other player" } else { "odd, so the player to move" }
            ));
        }
        1 => {
            lines.push(format!("One large heap stands beside {ones}. That is always a win: cut it"));
            lines.push("down to 0 or 1, whichever leaves an odd number of single stones.".to_owned());
        }
        _ => {
            lines.push("With two or more, play as in normal Nim: the player who keeps the xor at 0 is".to_owned());
            lines.push("the one who later finds a single large heap, and wins from there.".to_owned());
            lines.extend(xor_table(|index| format!("heap {}", index + 1), heaps, None));
        }
    }
    lines
}
