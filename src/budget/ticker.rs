//! A thread that asks each running budget, a hundred times a second, to look at its limits.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const TICK: Duration = Duration::from_millis(10);

static WATCHED: Mutex<Vec<Arc<AtomicBool>>> = Mutex::new(Vec::new());
static WOKEN: Condvar = Condvar::new();
static IS_RUNNING: AtomicBool = AtomicBool::new(false);

/// Raises its flag at every tick, until dropped.
pub(super) struct Watch(Arc<AtomicBool>);

/// If the system refuses the thread, the flag is raised at once, so that the budget finds out.
pub(super) fn watch(flag: &Arc<AtomicBool>) -> Watch {
    let mut flags = watched();
    if !is_running() {
        let started = std::thread::Builder::new().stack_size(1 << 16).spawn(tick).is_ok();
        IS_RUNNING.store(started, Ordering::Relaxed);
        flag.fetch_or(!started, Ordering::Relaxed);
    }
    flags.push(Arc::clone(flag));
    WOKEN.notify_one();
    Watch(Arc::clone(flag))
}

pub(super) fn is_running() -> bool {
    IS_RUNNING.load(Ordering::Relaxed)
}

impl Drop for Watch {
    fn drop(&mut self) {
        watched().retain(|flag| !Arc::ptr_eq(flag, &self.0));
    }
}

fn watched() -> MutexGuard<'static, Vec<Arc<AtomicBool>>> {
    WATCHED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn tick() {
    loop {
        std::thread::sleep(TICK);
        let flags = WOKEN.wait_while(watched(), |flags| flags.is_empty()).unwrap_or_else(PoisonError::into_inner);
        flags.iter().for_each(|flag| flag.store(true, Ordering::Relaxed));
    }
}
