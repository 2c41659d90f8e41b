//! Owned s-expressions: what goes into a search and what comes out of it.

mod atom;
mod number;
mod value;

pub use atom::{Atom, Unique};
pub(crate) use atom::{CHARACTER_NAMES, is_delimiter, is_plain};
pub use number::Number;
pub(crate) use value::ValueBuilder;
pub use value::{Pair, Value};
