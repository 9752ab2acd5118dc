//! The reasons for several games played together: sums, misère Nim and `every`.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::with_rest;
use crate::diagnostic::{Result, counted};
use crate::theory::binary_table::xor_table;
use crate::theory::{every, misere_nim};
use crate::value::Position;
use crate::value::layout::{ROWS, abridged};
use crate::view::Viewer;
use crate::view::change::changed_part;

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
        let total = self.value(sum)?;
        let value = &values[index];
        lines.push(format!("To make every column even, change the value of {}", abridged(&sum.parts()[index])));
        lines.push(format!(
            "from {} to {0} xor {} = {}.",
            abridged(value),
            abridged(&total),
            abridged(&(value ^ &total))
        ));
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
