//! Ctrl-C and the time limit, for the moments when no budget is being polled, such as while input is awaited.

use std::time::Duration;

use super::arguments::Flags;
use super::terminal::complain;
use crate::budget::set_interrupted;

/// How long the work has to stop by itself, with a message that names the place.
const GRACE: Duration = Duration::from_secs(1);

/// A command that `goes_on` after each piece of work is not ended by Ctrl-C; one that is `timed_by_piece` not by time.
pub(super) fn install(flags: &Flags, goes_on: bool, timed_by_piece: bool) {
    // Without the handler, Ctrl-C still ends the process.
    let _ = ctrlc::set_handler(move || {
        set_interrupted(true);
        if goes_on {
            return;
        }
        std::thread::sleep(GRACE / 4);
        complain("interrupted\n");
        std::process::exit(130);
    });
    if let Some(limit) = flags.time_limit.filter(|_| !timed_by_piece) {
        // Without this thread, the budget still keeps the time.
        let _ = std::thread::Builder::new().stack_size(1 << 16).spawn(move || {
            std::thread::sleep(limit.saturating_add(GRACE));
            complain(&format!("the time limit of {} s was reached; raise it with --time-limit\n", limit.as_secs_f64()));
            std::process::exit(3);
        });
    }
}
