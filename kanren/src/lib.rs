//! A fast miniKanren with interleaving and best-first search.

mod data;
mod syntax;

pub use data::{Atom, Number, Pair, Unique, Value};
pub use syntax::{Document, Form, Place, ReadError, ReadErrorKind, Source};
