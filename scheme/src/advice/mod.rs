//! Where a guide comes in: it is shown the examples once, and sets the prices of the whole search.
//!
//! A call of a network costs as much as a thousand table entries, so it cannot be asked at each
//! step. What it can do cheaply is say which operators, constants and rules these examples call
//! for, more than examples in general do. Prices only order the search. Lengths rank the answers,
//! and no guide changes them.

mod description;
mod options;
mod priors;
mod ratings;

pub use description::describe;
pub(crate) use options::Rated;
pub use options::options;
pub(crate) use priors::{measure_by, order_by};
pub(crate) use ratings::Ratings;
