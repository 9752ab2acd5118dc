//! Shares the time out among numbered accounts, by a look from another thread at which one is running.
//!
//! Switching accounts is then one store. Reading the clock at each switch would cost more than a short query.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_micros(500);

#[derive(Default)]
pub(crate) struct Sampler {
    pub running: AtomicU32,
    times: Mutex<Vec<Duration>>,
}

impl Sampler {
    /// The thread ends once the sampler is dropped.
    pub fn start() -> Arc<Self> {
        let sampler = Arc::new(Self::default());
        let watched = Arc::downgrade(&sampler);
        let sample = move || {
            let mut since = Instant::now();
            while let Some(sampler) = watched.upgrade() {
                let now = Instant::now();
                sampler.charge(now - std::mem::replace(&mut since, now));
                drop(sampler);
                std::thread::sleep(INTERVAL);
            }
        };
        // Without the thread, every time is 0.
        drop(std::thread::Builder::new().stack_size(1 << 16).spawn(sample));
        sampler
    }

    fn charge(&self, time: Duration) {
        let account = self.running.load(Ordering::Relaxed) as usize;
        let mut times = self.times.lock().unwrap_or_else(PoisonError::into_inner);
        if account >= times.len() {
            times.resize(account + 1, Duration::ZERO);
        }
        times[account] += time;
    }

    pub fn time(&self, account: u32) -> Duration {
        self.times.lock().unwrap_or_else(PoisonError::into_inner).get(account as usize).copied().unwrap_or_default()
    }
}
