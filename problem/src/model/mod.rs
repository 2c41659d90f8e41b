//! Problems: definitions with holes, and the examples that they must fit.

mod consistency;
mod definition;
mod dependencies;
mod example;

use std::fmt;
use std::sync::Arc;

use annai_kanren::{Place, Value};
use rustc_hash::FxHashSet;

pub use definition::{Access, Definition};
pub(crate) use definition::{Parts, lambda_parameters};
pub(crate) use dependencies::Dependencies;
pub use example::{Argument, Example};
pub(crate) use example::{DEFAULT_FUNCTION, refuse_syntax};

use crate::error::ProblemError;

/// What a search is asked to find. It prints as a problem file.
///
/// There is at least one hole and one example. Every example calls one of the definitions, whose
/// names are distinct. No two examples contradict each other, unless it was read as noisy.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) definitions: Vec<Definition>,
    pub(crate) examples: Vec<Example>,
    pub(crate) skipped_rows: Vec<Place>,
    /// What Racket runs that may fail for its order alone, or that may fail before any check.
    pub(crate) schedule: Arc<[Step]>,
    pub(crate) requires: Vec<Require>,
    /// The names that the user's own modules give a meaning.
    pub imported: Vec<String>,
}

/// Something that Racket runs on its way through a file.
#[derive(Clone, Debug)]
pub(crate) enum Step {
    /// The definition with this name.
    Define(String),
    /// An expression of a check, which may need a later definition.
    Use(Value, Place),
}

/// One operand of a `require`.
#[derive(Clone, Debug)]
pub(crate) struct Require {
    pub(crate) specification: Value,
    pub(crate) place: Place,
    /// Whether it stands outside all submodules.
    pub(crate) is_outermost: bool,
}

impl Problem {
    pub(crate) fn bare(definitions: Vec<Definition>, examples: Vec<Example>) -> Self {
        let (skipped_rows, schedule, requires, imported) = Default::default();
        Self { definitions, examples, skipped_rows, schedule, requires, imported }
    }

    /// The sketches, helpers and constants, in the order written.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    /// The examples, in the order written.
    pub fn examples(&self) -> &[Example] {
        &self.examples
    }

    /// The rows at the top of a CSV file that were taken for titles or a header, and that might
    /// have been meant as examples.
    pub fn skipped_rows(&self) -> &[Place] {
        &self.skipped_rows
    }

    /// The same problem with only the examples at `indices`. `None` if there are none, or if one
    /// is out of range.
    pub fn sample(&self, indices: impl IntoIterator<Item = usize>) -> Option<Self> {
        let examples = indices.into_iter().map(|index| self.examples.get(index).cloned());
        let examples = examples.collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())?;
        Some(Self {
            imported: self.imported.clone(),
            ..Self::bare(self.definitions.clone(), examples)
        })
    }

    /// The same problem with one more example, which must not contradict the others.
    #[must_use]
    pub fn with_example(&self, example: Example) -> Self {
        Self { examples: self.examples.iter().cloned().chain([example]).collect(), ..self.clone() }
    }

    /// The same problem, in which a function that only the checks imply takes `xs` for a list and
    /// `n` for a number.
    #[must_use]
    pub fn with_telling_names(mut self) -> Self {
        let taken: Vec<&str> = self.definitions.iter().map(Definition::name).collect();
        let rename = |it: &Definition| match it.is_implied() {
            true => it.with_telling_names(&self.examples, &taken).unwrap_or_else(|| it.clone()),
            false => it.clone(),
        };
        self.definitions = self.definitions.iter().map(rename).collect();
        self
    }

    /// The same problem, whose answer must not use the helpers with these indices.
    pub(crate) fn withholding(mut self, numbers: impl IntoIterator<Item = usize>) -> Self {
        let is_helper = |&number: &usize| !self.definitions[number].has_hole();
        let withheld: FxHashSet<usize> = numbers.into_iter().filter(is_helper).collect();
        if withheld.is_empty() {
            return self;
        }
        let graph = Dependencies::of(&self.definitions);
        let stays = |number: &usize| {
            !withheld.contains(number) && self.definitions[*number].access == Access::Offered
        };
        let called = self.examples.iter().filter_map(|example| graph.number(&example.function));
        let passed = self.passed_functions().flat_map(|expression| graph.mentioned_in(expression));
        let needed =
            graph.used_by((0..self.definitions.len()).filter(stays).chain(called).chain(passed));
        for number in withheld {
            self.definitions[number].access =
                if needed.contains(&number) { Access::Withheld } else { Access::Idle };
        }
        self
    }

    /// The expressions of the functions that examples pass as arguments.
    pub fn passed_functions(&self) -> impl Iterator<Item = &Value> + Clone {
        self.examples.iter().flat_map(Example::passed_functions)
    }

    pub(crate) fn consistent(self) -> Result<Self, ProblemError> {
        consistency::check(&self.examples).map(|()| self)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.definitions.iter().try_for_each(|definition| writeln!(out, "{definition}"))?;
        self.examples.iter().try_for_each(|example| writeln!(out, "{example}"))
    }
}
