//! Owned values: s-expressions, which go into a search and come out of it, and what procedures hold.

mod alias;
mod arithmetic;
mod atom;
pub(crate) mod code;
mod exact;
mod globals;
mod number;
mod numeral;
mod object;
pub(crate) mod primitive;
mod source;
mod value;

pub(crate) use alias::{Alias, Realm, Site};
pub(crate) use arithmetic::Operation;
pub use atom::{Atom, Unique};
pub(crate) use atom::{AtomType, CHARACTER_NAMES, is_delimiter, is_plain};
pub(crate) use exact::Refusal;
pub(crate) use globals::{Globals, Slot};
pub use number::Number;
pub(crate) use numeral::is_numeral;
pub use object::Object;
pub(crate) use object::{Kind, Mutable, Role, Shared};
pub(crate) use primitive::Primitive;
pub use source::{Place, Source};
pub(crate) use value::ValueBuilder;
pub use value::{Pair, Value};
