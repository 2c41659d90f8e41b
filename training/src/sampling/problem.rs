//! A problem that has been drawn.

use annai_interp::Interpreter;
use annai_kanren::Value;
use annai_problem::{Example, Problem, ProblemError, SuiteEntry};

use super::{Extent, Row};

pub(crate) const HELD_OUT_EXAMPLES: usize = 3;

/// A drawn problem, with the program that it came from.
#[derive(Clone, Debug)]
pub struct Generated {
    /// The program, as a term of the language.
    pub program: Value,
    /// The choices that made the program, by name.
    pub clauses: Vec<String>,
    /// The depth and length of the first input.
    pub extent: Extent,
    pub(crate) given: Vec<Row>,
    pub(crate) held_out: Vec<Row>,
}

impl Generated {
    /// Whether its examples do not all have the same output.
    pub(crate) fn has_variety(&self) -> bool {
        self.given.iter().chain(&self.held_out).any(|row| row.1 != self.given[0].1)
    }

    pub(crate) fn to_entry(
        &self,
        language: &Interpreter,
        name: String,
    ) -> Result<SuiteEntry, ProblemError> {
        let examples = |rows: &[Row]| -> Vec<Example> {
            rows.iter().filter_map(|(input, output)| language.example(input, output)).collect()
        };
        let problem = Problem::from_examples(examples(&self.given))?;
        Ok(SuiteEntry { name, problem, held_out: examples(&self.held_out) })
    }
}
