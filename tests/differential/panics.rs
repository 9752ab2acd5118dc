//! Names the program that was running at a panic. One under compiled code aborts, so this cannot wait for the report.

use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
use std::thread::{self, ThreadId};

/// What each job is running.
static RUNNING: Mutex<Vec<(ThreadId, String)>> = Mutex::new(Vec::new());

pub fn install_hook() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let (running, own) = (RUNNING.lock().unwrap().clone(), thread::current().id());
        // A thread that the engine started may belong to any job.
        let is_job = running.iter().any(|(job, _)| *job == own);
        for (_, case) in running.iter().filter(|(job, _)| !is_job || *job == own) {
            say(&format!("{panic}\nwhile running {case}"));
        }
        if running.is_empty() || !is_job {
            usual(panic);
        }
    }));
}

/// `None` if the job panics.
pub fn caught<T>(case: String, job: impl FnOnce() -> T) -> Option<T> {
    let own = thread::current().id();
    RUNNING.lock().unwrap().push((own, case));
    let outcome = panic::catch_unwind(AssertUnwindSafe(job));
    RUNNING.lock().unwrap().retain(|(job, _)| *job != own);
    outcome.ok()
}

/// Writes past the test harness, which would lose what it has captured in an abort.
#[allow(clippy::disallowed_methods)]
pub fn say(text: &str) {
    let _ = writeln!(std::io::stderr(), "{text}");
}
