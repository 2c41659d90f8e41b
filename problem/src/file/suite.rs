//! Suite files: named problems, each with checks that are held out of its search.

use std::fmt;

use annai_kanren::{Atom, Document, Form, Source, Value};

use super::builder::Builder;
use super::statement::{Statement, head_of, statements};
use crate::error::ProblemError;
use crate::error::ProblemErrorKind::Expected;
use crate::model::{Example, Problem};

/// One `(problem "name" form ... (held-out check ...))`, which is also how it prints.
#[derive(Clone, Debug)]
pub struct SuiteEntry {
    /// What the problem is called.
    pub name: String,
    /// All that a search may see.
    pub problem: Problem,
    /// The examples that judge its answer.
    pub held_out: Vec<Example>,
}

impl SuiteEntry {
    /// Reads every problem of a suite file.
    pub fn read_all(suite: &Source) -> Result<Vec<Self>, ProblemError> {
        Document::read(suite)?.forms().map(Self::read).collect()
    }

    fn read(form: Form) -> Result<Self, ProblemError> {
        let malformed = || {
            Expected("`(problem \"NAME\" FORM ...)`; `annai synth` solves a single problem")
                .at(form.place())
        };
        let Some(("problem", operands)) = form.as_call() else { return Err(malformed()) };
        let (name, body) = operands.split_first().ok_or_else(malformed)?;
        let Value::Atom(Atom::String(name)) = name.value() else {
            return Err(malformed());
        };
        let (held_out, given): (Vec<Form>, Vec<Form>) =
            body.iter().partition(|form| head_of(form.value()) == Some("held-out"));
        let mut builder = Builder::read(given)?;
        let mut block = vec![Statement::BeginBlock(None)];
        for group in held_out {
            block.extend(statements(group.as_call().ok_or_else(malformed)?.1)?);
        }
        block.push(Statement::EndBlock);
        let held_out = builder.read_checks(&block, &[])?;
        let problem = builder.finish(form.place())?.consistent()?;
        Ok(Self { name: name.to_string(), problem, held_out })
    }
}

impl fmt::Display for SuiteEntry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "(problem {}", Value::string(&self.name))?;
        let Problem { definitions, examples, .. } = &self.problem;
        definitions.iter().try_for_each(|definition| write!(out, "\n  {definition}"))?;
        examples.iter().try_for_each(|example| write!(out, "\n  {example}"))?;
        if !self.held_out.is_empty() {
            out.write_str("\n  (held-out")?;
            self.held_out.iter().try_for_each(|example| write!(out, "\n    {example}"))?;
            out.write_str(")")?;
        }
        out.write_str(")")
    }
}
