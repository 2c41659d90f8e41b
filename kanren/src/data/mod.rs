//! Owned s-expressions: what goes into a search and what comes out of it.

mod arithmetic;
mod atom;
mod exact;
mod number;
mod numeral;
mod object;
mod value;

pub(crate) use arithmetic::Operation;
pub use atom::{Atom, Unique};
pub(crate) use atom::{CHARACTER_NAMES, is_delimiter, is_plain};
pub(crate) use exact::Refusal;
pub use number::Number;
pub(crate) use numeral::is_numeral;
pub use object::Object;
pub(crate) use object::{Kind, Mutable, Role, Shared};
pub(crate) use value::ValueBuilder;
pub use value::{Pair, Value};
