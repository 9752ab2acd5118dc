//! Ctrl-C and the time limit, for the moments when no budget is being polled, such as while input is awaited.

use std::time::Duration;

use super::arguments::Flags;
use super::complain;
use crate::budget::set_interrupted;

/// How long the work has to stop by itself, with a message that names the place.
const GRACE: Duration = Duration::from_secs(1);

pub(super) fn install(flags: &Flags) {
    // Without the handler, Ctrl-C still ends the process.
    let _ = ctrlc::set_handler(|| {
        set_interrupted(true);
        std::thread::sleep(GRACE / 4);
        complain("interrupted\n");
        std::process::exit(130);
    });
    if let Some(limit) = flags.time_limit {
        std::thread::spawn(move || {
            std::thread::sleep(limit.saturating_add(GRACE));
            complain(&format!("the time limit of {} s was reached; raise it with --time-limit\n", limit.as_secs_f64()));
            std::process::exit(3);
        });
    }
}
