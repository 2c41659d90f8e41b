//! Synthesis problems: definitions with holes, and the examples that they must fit.
//!
//! A [`Problem`] is read from a Racket test file, a data file or a reference implementation. A
//! [`Checker`] runs an answer on its examples, and [`Tokens`] lay an answer out.

// Each module uses only those before it: print, model, check, data, file, reference.
mod check;
mod clock;
mod data;
mod error;
mod file;
mod model;
mod print;
mod reference;

pub use check::Checker;
pub use clock::Clock;
pub use data::Format;
pub use error::{ProblemError, ProblemErrorKind};
pub use file::{FillError, ImportError, SuiteEntry};
pub use model::{Access, Argument, Definition, Example, Problem};
pub use print::{FreshNames, HOLE, Shape, Tokens, complete, evaluates_to_itself};
pub use reference::Coverage;
