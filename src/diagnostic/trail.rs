//! How play reached an error. A line of play may be millions of moves long, so only its ends are kept.

use std::collections::VecDeque;

use super::counted;

const KEPT_AT_EACH_END: usize = 3;

#[derive(Clone, Debug, Default)]
pub(crate) struct Trail {
    /// Positions, the last one reached first.
    innermost: Vec<String>,
    outermost: VecDeque<String>,
    length: usize,
    /// Whether the trail is a cycle, which ends where it starts.
    pub cycle: bool,
    /// Whether the cycle has been followed back to its start.
    pub closed: bool,
}

impl Trail {
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Adds the stretch of play that came before what is here. `position(0)` is its earliest.
    pub fn extend_back(&mut self, length: usize, position: impl Fn(usize) -> String) {
        for index in (0..length).rev() {
            if self.innermost.len() < KEPT_AT_EACH_END {
                self.innermost.push(position(index));
            } else if index < KEPT_AT_EACH_END {
                self.outermost.push_front(position(index));
                self.outermost.truncate(KEPT_AT_EACH_END);
            }
        }
        self.length += length;
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let Some(last) = self.innermost.first() else { return Vec::new() };
        let skipped = self.length - self.innermost.len() - self.outermost.len();
        let gap = (skipped > 0).then(|| format!("({})", counted(skipped as u64, "more position")));
        let line: Vec<&str> =
            self.outermost.iter().chain(&gap).chain(self.innermost.iter().rev()).map(String::as_str).collect();
        match self.length {
            _ if self.cycle => vec![format!("the cycle is {}", line.join(" → "))],
            1 => vec![format!("while solving {last}")],
            _ => vec![format!("while solving {last}"), format!("reached by {}", line.join(" → "))],
        }
    }
}
