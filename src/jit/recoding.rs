//! Moves a game from written keys to codes once its first keys have been seen, and back at a key that has none.

use super::coding::Coding;
use super::runtime::memory::{Heap, Laid};
use super::types::Type;
use super::{Instance, Jit};
use crate::jit::ir::FAILED;
use crate::search;

impl Jit<'_> {
    /// Notes a key that is about to be solved, while the instance is being surveyed.
    #[cold]
    pub(super) fn survey(&self, instance: &Instance, key: Laid) {
        let Some(mut survey) = instance.survey.take() else { return };
        if !survey.note(key) {
            return;
        }
        let search::Coding { surveyed_keys, fewest_keys, surveyed_work, .. } = self.searcher.thresholds.coding;
        let work = self.budget().work() - *survey.started.get_or_insert(self.budget().work());
        if survey.keys < if work < surveyed_work { surveyed_keys } else { fewest_keys.min(surveyed_keys) } {
            instance.survey.replace(Some(survey));
        } else if let Some(types) = survey.coded(instance.schema.types()) {
            self.succeed(instance, types);
        }
    }

    /// Gives the instance a successor with keys of these types, unless it has one.
    fn succeed(&self, instance: &Instance, types: Vec<Type>) {
        let current = self.existing_instance(instance.question, &instance.fixed);
        if current.is_some_and(|current| std::ptr::eq(&*current, instance)) {
            self.new_instance(instance.question, instance.fixed.clone(), types);
        }
    }
}

/// Compiled code has met a key with no code.
pub(super) fn uncode(jit: &Jit, instance: &Instance) -> i64 {
    jit.succeed(instance, instance.schema.types().iter().map(|ty| ty.written().clone()).collect());
    0
}

/// Gives the address of the items of a sorted list.
pub(super) fn unrank(jit: &Jit, coding: &Coding, code: i64) -> i64 {
    jit.context.arena.allocate(coding.shape.items()).map_or(FAILED, |block| {
        coding.decode(code, block.0);
        block.address()
    })
}
