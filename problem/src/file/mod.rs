//! Problem files: how they are read, and how an answer is written into one.

mod builder;
mod checks;
mod fill;
mod imports;
mod modules;
mod outline;
mod schedule;
mod scopes;
mod statement;
mod suite;

use annai_kanren::{Document, Place, Source, Value};

pub(crate) use builder::Builder;
pub use fill::FillError;
pub use imports::ImportError;
pub use suite::SuiteEntry;

use crate::data::Table;
use crate::error::ProblemError;
use crate::error::ProblemErrorKind::NoRows;
use crate::model::{Example, Problem};

impl Problem {
    /// Reads a problem file, and adds `examples`, each of the form `ARGUMENT ... -> RESULT`.
    /// Either part may be empty. The name of `file` tells its [`Format`](crate::Format).
    pub fn read(file: &Source, examples: &[Source]) -> Result<Self, ProblemError> {
        Self::read_noisy(file, examples)?.consistent()
    }

    /// As [`Self::read`], but the examples may contradict each other.
    pub fn read_noisy(file: &Source, examples: &[Source]) -> Result<Self, ProblemError> {
        let mut builder = match Table::read(file)? {
            None => Builder::read(Document::read(file)?.forms().collect())?,
            Some(table) if table.examples.is_empty() => return Err(NoRows.at(file.place(0..0))),
            Some(Table { examples, skipped, .. }) => {
                Builder { examples, skipped_rows: skipped, ..Builder::default() }
            }
        };
        let function = builder.function().to_owned();
        for example in examples {
            builder.examples.push(Example::read(&function, example)?);
        }
        builder.finish(file.place(0..0))
    }

    /// The problem of finding a function `f` from rows of arguments and their result.
    pub fn from_rows(
        rows: impl IntoIterator<Item = (Vec<Value>, Value)>,
    ) -> Result<Self, ProblemError> {
        let examples = rows.into_iter().map(|(arguments, result)| Example::new(arguments, result));
        Self::from_examples(examples.collect())
    }

    /// The problem of finding the function that `examples` call.
    pub fn from_examples(examples: Vec<Example>) -> Result<Self, ProblemError> {
        Builder { examples, ..Builder::default() }.finish(Place::nowhere())?.consistent()
    }
}
