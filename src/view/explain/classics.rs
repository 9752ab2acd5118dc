//! The reasons that the classic games' theorems give.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::ROWS;
use super::together::{Window, xor_table};
use crate::diagnostic::{Result, grouped};
use crate::theory::{self, Classic, fibonacci_nim, moore, wythoff};
use crate::value::{Atom, Position};
use crate::view::Viewer;
use crate::view::layout::{abridged, align_right, columns};

impl Viewer<'_> {
    pub(super) fn classic_reason(&self, classic: Classic, atom: &Atom, position: &Position) -> Result<Vec<String>> {
        let number = |index: usize| atom.arguments[index].integer();
        let value = || self.value(position).map(|value| abridged(&value));
        Ok(match classic {
            Classic::Nim => {
                vec![format!("A Nim heap's value is its size, {}. Alone, it is won by taking all of it.", value()?)]
            }
            Classic::Bash => bash(&number(0)?, &number(1)?),
            Classic::Wythoff => golden_pairs(&number(0)?, &number(1)?),
            Classic::Moore => self.moore_reason(&theory::heaps(atom)?, &number(1)?)?,
            Classic::Staircase => {
                let odd: Vec<IBig> = theory::heaps(atom)?.into_iter().step_by(2).collect();
                let mut lines = vec![
                    "Only the odd stairs count: stones moved onto one can be moved on at once.".to_owned(),
                    "They play as Nim heaps, and the winner leaves their xor at 0.".to_owned(),
                ];
                lines.extend(xor_table(|index| format!("stair {}", 2 * index + 1), &odd, None));
                lines
            }
            Classic::Lasker => vec![
                "In Lasker's Nim a heap's value is its size, but 4k + 3 and 4k + 4 swap theirs.".to_owned(),
                format!(
                    "{} leaves {} on division by 4, so its value is {}.",
                    abridged(&number(0)?),
                    number(0)? % 4,
                    value()?
                ),
            ],
            Classic::FibonacciNim => {
                let terms = fibonacci_nim::zeckendorf(&number(0)?, self.budget())?;
                let (smallest, limit) = (terms.last().cloned().unwrap_or_default(), number(1)?);
                let shown: Vec<String> = terms[terms.len().saturating_sub(4)..].iter().map(abridged).collect();
                vec![
                    "Write the heap as a sum of Fibonacci numbers, always taking the largest:".to_owned(),
                    format!(
                        "  {} = {}{}",
                        abridged(&number(0)?),
                        if terms.len() > 4 { "… + " } else { "" },
                        shown.join(" + ")
                    ),
                    "Whoever can take the smallest term wins, since the reply cannot reach the next.".to_owned(),
                    format!(
                        "That is {}, which is {} the limit of {}.",
                        abridged(&smallest),
                        if smallest <= limit { "within" } else { "past" },
                        abridged(&limit)
                    ),
                ]
            }
            Classic::Euclid => {
                let (large, small) = (number(0)?.max(number(1)?), number(0)?.min(number(1)?));
                let relation = if large == small {
                    "is 1"
                } else if self.wins(position)? {
                    "is above it"
                } else {
                    "is between them"
                };
                vec![
                    "The player to move wins when the larger number over the smaller is 1, or above".to_owned(),
                    "the golden ratio. In between there is only one move, and it leaves a win.".to_owned(),
                    format!("{} / {} {relation}. The value is {}.", abridged(&large), abridged(&small), value()?),
                ]
            }
        })
    }

    fn moore_reason(&self, heaps: &[IBig], k: &IBig) -> Result<Vec<String>> {
        let (sums, modulus) = (moore::column_sums(heaps, self.budget())?, k + 1);
        let left: Vec<IBig> = sums.iter().map(|sum| IBig::from(*sum) % &modulus).collect();
        let window = Window::new(heaps, left.iter().rposition(|left| !left.is_zero()));
        let each = 1 + sums.iter().max().map_or(1, |sum| sum.to_string().len());
        let row = |name: String, digit: &dyn Fn(usize) -> String| {
            vec![name, window.show(|bit| align_right(&digit(bit), each))]
        };
        let mut rows: Vec<Vec<String>> = heaps
            .iter()
            .take(ROWS)
            .map(|heap| row(abridged(heap), &|bit| u8::from(heap.bit(bit)).to_string()))
            .collect();
        rows.extend((heaps.len() > ROWS).then(|| vec![format!("{} more", grouped((heaps.len() - ROWS) as u64))]));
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

fn bash(heap: &IBig, most: &IBig) -> Vec<String> {
    let round: IBig = most + 1;
    let (times, left) = (abridged(&(heap / &round)), heap % &round);
    vec![
        format!("Whatever one player takes, the other can make it up to {}.", abridged(&round)),
        format!("So the lost heaps are the multiples of {}, and a heap's value is its remainder:", abridged(&round)),
        format!("  {} = {times} × {} + {}", abridged(heap), abridged(&round), abridged(&left)),
    ]
}

fn golden_pairs(a: &IBig, b: &IBig) -> Vec<String> {
    let pair = |index: &IBig| {
        format!("({}, {})", abridged(&wythoff::lower(index)), abridged(&(wythoff::lower(index) + index)))
    };
    let index = a.max(b) - a.min(b);
    let mut lines = vec![
        "The lost pairs are (⌊kφ⌋, ⌊kφ⌋ + k), either way round, with φ the golden ratio.".to_owned(),
        format!("These heaps differ by {}, and pair k = {0} is {}.", abridged(&index), pair(&index)),
    ];
    lines.push(match wythoff::winning_moves(a, b).first() {
        Some([x, y]) => {
            let index = x.max(y) - x.min(y);
            format!(
                "They are not that pair, but one move reaches pair k = {}, which is {}.",
                abridged(&index),
                pair(&index)
            )
        }
        None => "They are that pair. No two lost pairs share a heap or a difference.".to_owned(),
    });
    lines
}
