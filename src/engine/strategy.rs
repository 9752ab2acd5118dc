//! The planner.

mod overrides;

pub(crate) use overrides::{Method, Overrides};
