//! Starts a partner for the pruned search.

use std::sync::Arc;

use super::portable::Portable;
use super::replica::Replica;
use crate::engine::Engine;
use crate::game::Measure;
use crate::jit::{Instance, Jit, Keyed};
use crate::search::MoveSource;
use crate::search::pruned::{Exchange, Partnership};
use crate::value::{Position, Value};

/// The partner gives up, and frees its table, once the process holds more than one part in so many of the memory limit.
const MEMORY_SHARE: u64 = 3;

impl Engine {
    /// Has another engine search the position too, if there is a thread to spare. Also says how many parts of values
    /// were copied for it.
    pub(in crate::engine) fn invite(
        &self,
        jit: &Jit,
        instance: &Instance,
        key: &[u32],
    ) -> Option<(Partnership<'_>, u64)> {
        let memory = self.budget.usable_memory() / MEMORY_SHARE;
        if self.options.threads < 2
            || self.is_sharing.get()
            || !jit.is_portable(key)
            || crate::budget::resident_bytes() > memory
        {
            return None;
        }
        let position = Portable::of(&Value::from(jit.position_of(key)?))?;
        let mut replica = Replica::of(self);
        replica.options.limits.memory = Some(memory);
        let copied_parts = replica.parts() + position.parts();
        let measure = instance.question.measure;
        let layout = instance.layout();
        let exchange = Arc::new(Exchange::default());
        let shared = Arc::clone(&exchange);
        let work = move || {
            replica.run(Arc::clone(&shared.is_over), |engine| {
                engine.accept(measure, &position.restore(&engine.program).position().ok()?, &layout, &shared)
            })
        };
        let partner = std::thread::Builder::new().spawn(work).ok()?;
        self.is_sharing.set(true);
        let wait = move || {
            if let Some(records) = super::joined(partner.join(), self) {
                self.statistics.absorb(records);
            }
            self.is_sharing.set(false);
        };
        Some((Partnership::new(instance.space(), exchange, Some(Box::new(wait))), copied_parts))
    }

    /// Searches beside the thread that invited it. Any trouble just ends the help, and is for that thread to find.
    fn accept(&self, measure: Measure, position: &Position, layout: &str, exchange: &Arc<Exchange>) -> Option<()> {
        let jit = self.jit()?;
        jit.with_key(&jit.request(measure, position)?, |keyed: Keyed| {
            if keyed.instance.layout() == layout {
                let join = |key: &[u32]| Some(Partnership::new(key[0], Arc::clone(exchange), None));
                drop(self.prune_beside(&jit, keyed, 0, &join));
            }
        })
    }
}
