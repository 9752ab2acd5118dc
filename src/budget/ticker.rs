//! A thread that asks each running budget, a hundred times a second, to look at its limits.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

const TICK: Duration = Duration::from_millis(10);

static WATCHED: Mutex<Vec<Arc<AtomicBool>>> = Mutex::new(Vec::new());
static WOKEN: Condvar = Condvar::new();

/// Raises its flag at every tick, until dropped.
pub(super) struct Watch(Arc<AtomicBool>);

pub(super) fn watch(flag: &Arc<AtomicBool>) -> Watch {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| drop(std::thread::Builder::new().stack_size(1 << 16).spawn(tick)));
    watched().push(Arc::clone(flag));
    WOKEN.notify_one();
    Watch(Arc::clone(flag))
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
