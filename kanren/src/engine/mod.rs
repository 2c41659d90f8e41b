//! Compiled relations, and the two searches over them. Nothing here evaluates Scheme.

mod answer;
pub(crate) mod compile;
pub(crate) mod frontier;
pub(crate) mod interleave;
mod limits;
mod machine;
mod query;
pub(crate) mod store;

pub use answer::Answer;
pub(crate) use limits::Meter;
pub use limits::{Cancel, Limits, Stop};
pub use query::{ArityError, Query, Relation};
