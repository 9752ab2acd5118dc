//! What can be known of a rule before it is searched.

pub(crate) mod form;
mod origins;
pub(crate) mod trend;

pub(crate) use origins::{handed_on, unchanging};
