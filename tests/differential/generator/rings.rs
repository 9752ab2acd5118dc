//! Writes a game that is one long cycle, with an `assert` of outcomes that are worked out here.
//!
//! `--plain` shares the checks for a game that never ends, so it cannot be the judge of them.

use super::Generator;

/// Ways to write the position after `n`, on a ring whose last position is `#`.
const STEPS: [&str; 5] = [
    "n + (if n < # then 1 else -#)",
    "n - (if n == # then # else -1)",
    "n + 1 - (# + 1) * int(n == #)",
    "n + ((n + 1) % (# + 1) - n)",
    "(n + 1) % (# + 1)",
];

impl Generator {
    pub(super) fn ring(&mut self) -> String {
        let (name, size) = (self.name(), self.rng.usize(1030..1300));
        let exits: Vec<usize> = (0..self.rng.u8(0..3)).map(|_| self.rng.usize(..size)).collect();
        let (step, start) = (self.pick(&STEPS).replace('#', &(size - 1).to_string()), self.rng.usize(..size));
        let ways_out: String = exits.iter().map(|exit| format!("move 0 if n == {exit}\n")).collect();
        let moves = if self.rng.bool() { ways_out + "move @(#)\n" } else { format!("move @(#)\n{ways_out}") };
        let outcome = outcome(size, &exits, start);
        let query = self.pick(&["best_move", "winning_moves", "wins"]);
        self.features.has_rule = true;
        format!("game @(n) {{\n{moves}}}\nassert outcome(@({start})) == \"{outcome}\"\nprint({query}(@({start})))\n")
            .replace('#', &step)
            .replace('@', &name)
    }
}

/// Play is forced up to the next exit, and whoever stands there wins.
fn outcome(size: usize, exits: &[usize], start: usize) -> char {
    match exits.iter().map(|exit| (exit + size - start) % size).min() {
        None => 'D',
        Some(distance) if distance % 2 == 0 => 'N',
        Some(_) => 'P',
    }
}
