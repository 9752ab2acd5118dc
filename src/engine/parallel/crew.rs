//! Starts a partner for the pruned search.

use super::portable::Portable;
use super::replica::Replica;
use crate::engine::Engine;
use crate::jit::{Crew, Invitation};
use crate::value::{Position, Value};

/// The partner gives up, and frees its table, once the process holds more than one part in so many of the memory limit.
const MEMORY_SHARE: u64 = 3;

impl Crew for Engine {
    fn invite(&self, position: &Position, invitation: Invitation) -> Option<Box<dyn FnOnce() + '_>> {
        let memory = self.budget.usable_memory() / MEMORY_SHARE;
        if self.options.threads < 2 || self.is_sharing.get() || crate::budget::resident_bytes() > memory {
            return None;
        }
        let (position, mut replica) = (Portable::of(&Value::from(position.clone()))?, Replica::of(self));
        replica.options.limits.memory = Some(memory);
        let work = move || {
            replica.run(invitation.cancelled(), |engine| {
                let position = position.restore(&engine.program).position().ok()?;
                engine.jit().map(|jit| jit.accept(&position, invitation))
            })
        };
        let partner = std::thread::Builder::new().spawn(work).ok()?;
        self.is_sharing.set(true);
        Some(Box::new(move || {
            partner.join().ok().flatten().into_iter().for_each(|records| self.statistics.absorb(records));
            self.is_sharing.set(false);
        }))
    }
}
