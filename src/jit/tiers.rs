//! The two versions of a rule's code. A loose one reads its tables' layouts as it runs, so it outlasts their growth. A
//! tight one has them built in. That is quicker, and is compiled once the loose one has done enough work to pay for it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::unit::Unit;
use crate::search::Tightening;

#[derive(Default)]
pub(super) struct Tiers {
    loose: RefCell<Option<Rc<Unit>>>,
    tight: RefCell<Option<Rc<Unit>>>,
    /// The work that the loose version may still do. Below 0, it gives up.
    patience: Cell<i64>,
}

/// Which version is being compiled.
#[derive(Clone, Copy)]
pub(super) enum Tier {
    /// With the address of its patience.
    Loose(i64),
    Tight,
}

impl Tiers {
    /// `None` if a version must be compiled.
    #[inline]
    pub fn current(&self) -> Option<Rc<Unit>> {
        let fresh = |slot: &RefCell<Option<Rc<Unit>>>| slot.borrow().as_ref().filter(|unit| !unit.stale.get()).cloned();
        fresh(&self.tight).or_else(|| fresh(&self.loose).filter(|_| self.patience.get() >= 0))
    }

    /// The code must keep `self` alive.
    #[cold]
    pub fn renew(
        &self,
        Tightening { per_instruction, most }: Tightening,
        compile: impl Fn(Tier) -> Result<Unit, &'static str>,
    ) -> Result<Rc<Unit>, &'static str> {
        let (tier, slot) = match self.patience.get() < 0 || most == 0 {
            true => (Tier::Tight, &self.tight),
            false => (Tier::Loose(self.patience.as_ptr() as i64), &self.loose),
        };
        loop {
            let unit = Rc::new(compile(tier)?);
            // Compiling may replace a table that the code has already built in.
            if !unit.stale.get() {
                self.patience.set(most.min(per_instruction * unit.instructions as i64));
                slot.replace(Some(Rc::clone(&unit)));
                return Ok(unit);
            }
        }
    }

    pub fn units(&self) -> impl Iterator<Item = Rc<Unit>> {
        [&self.loose, &self.tight].into_iter().filter_map(|slot| slot.borrow().clone())
    }

    pub fn clear(&self) {
        self.loose.take();
        self.tight.take();
    }
}
