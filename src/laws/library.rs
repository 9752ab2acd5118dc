//! The laws that have been proved, for later statements and queries.

use std::cell::RefCell;
use std::rc::Rc;

use hashbrown::HashMap;

use super::{Law, PositionKind};

/// A kind of position, whether its values are wanted, and whether play is misère.
pub(crate) type Wanted = (PositionKind, bool, bool);

#[derive(Default)]
pub(crate) struct Library(RefCell<HashMap<Wanted, Rc<Law>>>);

impl Library {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub fn get(&self, wanted: &Wanted) -> Option<Rc<Law>> {
        self.0.borrow().get(wanted).cloned()
    }

    pub fn add(&self, wanted: Wanted, law: Law) -> Rc<Law> {
        let law = Rc::new(law);
        self.0.borrow_mut().insert(wanted, Rc::clone(&law));
        law
    }
}
