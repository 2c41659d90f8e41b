//! From text to s-expressions that remember where they were written.

mod document;
mod entry;
mod error;
mod lexer;
mod places;
mod reader;

pub use document::{Document, Form};
pub use entry::Entry;
pub use error::{ReadError, ReadErrorKind};
pub(crate) use places::Places;
