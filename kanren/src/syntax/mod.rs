//! From text to s-expressions that remember where they were written.

mod document;
mod error;
mod lexer;
mod reader;
mod source;

pub use document::{Document, Form};
pub use error::{ReadError, ReadErrorKind};
pub use source::{Place, Source};
