//! From text to s-expressions that remember where they were written.

mod document;
mod error;
mod lexer;
mod places;
mod reader;
mod source;

pub use document::{Document, Form};
pub use error::{ReadError, ReadErrorKind};
pub(crate) use places::Places;
pub use source::{Place, Source};
