//! Writing goals in Rust, and converting between Rust's values and terms.

mod convert;
mod goal;
mod macros;

pub use convert::{ConversionError, FromValue};
pub use goal::{Goal, OpenGoal, Term};
