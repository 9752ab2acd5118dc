//! Work on several threads. Each worker is an engine of its own, since values are not shared between threads.

mod crew;
mod plan;
mod portable;
mod replica;
mod rounds;

pub(super) use plan::{Plan, add_plans};
pub(super) use replica::Recipe;
