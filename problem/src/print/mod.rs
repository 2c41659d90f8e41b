//! Prints answers as Racket, without recursion.

mod completion;
mod layout;
mod names;

pub use completion::complete;
pub(crate) use layout::literal;
pub use layout::{Shape, Tokens, evaluates_to_itself};
pub use names::FreshNames;

/// The name that marks a missing expression.
pub const HOLE: &str = "??";
