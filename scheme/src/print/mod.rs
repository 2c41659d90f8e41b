//! From what the search has found to Racket that a person would write.
//!
//! These functions recurse, but only over answers, whose depth is bounded.

mod layout;
mod loops;
mod tidy;

pub(crate) use layout::complete;
pub(crate) use tidy::Tidier;
