//! Problems: definitions with holes, and the examples that they must fit.

mod check;
mod definition;
mod example;
mod reader;
mod statement;
mod suite;

use std::fmt;

use annai_kanren::{Document, Place, Source, Value};

pub use definition::Definition;
pub use example::{Argument, Example};
pub use suite::SuiteEntry;

use crate::error::ProblemError;
use reader::Draft;

/// What a search is asked to find. It prints as a problem file.
///
/// There is at least one hole and one example. Every example calls one of the definitions, whose
/// names are distinct, and no two examples contradict each other.
#[derive(Clone, Debug)]
pub struct Problem {
    definitions: Vec<Definition>,
    examples: Vec<Example>,
}

impl Problem {
    /// Reads a problem file, and adds `examples`, each of the form `ARGUMENT ... -> RESULT`.
    /// Either part may be empty.
    pub fn read(file: &Source, examples: &[Source]) -> Result<Self, ProblemError> {
        let document = Document::read(file)?;
        let mut draft = Draft::read(document.forms().collect())?;
        let function = draft.function().to_owned();
        for example in examples {
            draft.examples.push(Example::read(&function, example)?);
        }
        draft.finish(file.place(0..0))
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
        Draft { examples, ..Draft::default() }.finish(Place::nowhere())
    }

    /// The sketches, helpers and constants, in the order written.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    /// The examples, in the order written.
    pub fn examples(&self) -> &[Example] {
        &self.examples
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.definitions.iter().try_for_each(|definition| writeln!(out, "{definition}"))?;
        self.examples.iter().try_for_each(|example| writeln!(out, "{example}"))
    }
}
