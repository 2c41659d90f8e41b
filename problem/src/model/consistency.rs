//! Finds two examples that give different results for one call.

use std::hash::{Hash, Hasher};

use annai_kanren::Value;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Argument, Example};
use crate::error::ProblemError;
use crate::error::ProblemErrorKind::Contradiction;

/// An example, compared by its function and arguments. It is one pointer, since there may be millions.
struct Call<'a>(&'a Example);

impl Call<'_> {
    /// Each argument, and whether it is data.
    fn arguments(&self) -> impl Iterator<Item = (&Value, bool)> {
        self.0.arguments.iter().map(|argument| match argument {
            Argument::Data(value) => (value, true),
            Argument::Function(expression, _) => (expression, false),
        })
    }
}

impl PartialEq for Call<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.function == other.0.function && self.arguments().eq(other.arguments())
    }
}

impl Eq for Call<'_> {}

impl Hash for Call<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.function.hash(state);
        self.arguments().for_each(|argument| argument.hash(state));
    }
}

pub(crate) fn check(examples: &[Example]) -> Result<(), ProblemError> {
    let mut calls = FxHashSet::with_capacity_and_hasher(examples.len(), FxBuildHasher);
    for example in examples {
        if let Some(Call(earlier)) = calls.replace(Call(example))
            && earlier.result != example.result
        {
            return Err(Contradiction.between(&example.place, &earlier.place));
        }
    }
    Ok(())
}
