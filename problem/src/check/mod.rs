//! Plain evaluation of a problem and its answer.

mod checker;
mod dry_run;
mod limits;

pub use checker::Checker;
pub(crate) use limits::evaluation_limits;
