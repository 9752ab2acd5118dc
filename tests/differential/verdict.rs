//! Says whether what a road gave is allowed, given what `--plain` gave.

use crate::generator::Program;
use crate::roads::{Failure, Reply};

const ASSERTION: u8 = 1;
const LIMIT: u8 = 3;

/// What is wrong with plain's own replies. The generator writes only true assertions, and only finite games.
pub fn fault_of_plain(replies: &[Reply]) -> Option<(&'static str, String)> {
    replies.iter().find_map(|reply| {
        let Failure { status, text } = reply.failure.as_ref()?;
        let is_refused = text.contains("never ends") || text.contains("no end in sight");
        let problem = match *status {
            _ if is_refused => "a finite game is refused",
            ASSERTION => "a true assertion fails",
            _ => return None,
        };
        Some((problem, reply.to_string()))
    })
}

/// The first difference that is not allowed: what kind it is, and both replies.
pub fn difference(program: &Program, plain: &[Reply], fast: &[Reply]) -> Option<(&'static str, String)> {
    for (index, (expected, found)) in plain.iter().zip(fast).enumerate().filter(|(_, (left, right))| left != right) {
        let is_as_far = expected.printed == found.printed;
        let problem = match (&expected.failure, &found.failure) {
            (None, None) => "the output differs",
            (None, Some(_)) => "it fails where plain answers",
            _ if !found.printed.starts_with(&expected.printed) => "the output before the error differs",
            // From here on, the two may have read different input and hold different values.
            (Some(stop), other) if may_be_passed(stop) && (other.is_none() || !is_as_far) => return None,
            (Some(stop), _) if stop.status == LIMIT => return None,
            (Some(_), None) => "it answers where plain fails outside any rule",
            _ if !is_as_far => "it gets past an error outside any rule",
            (Some(stop), Some(other)) if stop.status != other.status => "the exit status differs",
            // It may have passed plain's error, and met another before it printed anything.
            (Some(stop), _) if may_be_passed(stop) => return None,
            (Some(stop), Some(other)) if shows_cycle(stop) && shows_cycle(other) => continue,
            (Some(stop), Some(other)) if untraced(stop).eq(untraced(other)) => continue,
            _ => "the error differs",
        };
        let place = if program.is_session { format!("at input {}\n", index + 1) } else { String::new() };
        return Some((problem, format!("{place}--- plain\n{expected}--- this road\n{found}")));
    }
    None
}

/// A faster road may never visit the position whose rule fails, and may stay within a limit.
fn may_be_passed(failure: &Failure) -> bool {
    failure.status == LIMIT || failure.text.contains("while solving")
}

/// Which of a game's cycles is shown depends on the order of the search.
fn shows_cycle(failure: &Failure) -> bool {
    failure.text.contains("the cycle is")
}

/// A rule's error may come up as its moves are listed on one road, and as its position is solved on another.
fn untraced(failure: &Failure) -> impl Iterator<Item = &str> {
    failure.text.lines().filter(|line| !line.contains("│ while solving") && !line.contains("│ reached by"))
}
