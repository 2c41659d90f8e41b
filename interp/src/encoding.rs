//! From a problem to a query of `evalo`, and from an answer back to a checked program.

use annai_kanren::{Atom, Limits, Query, Value};
use annai_problem::{Problem, ProblemError};
use annai_synth::{Allowance, Language};

use crate::{Interpreter, file, mini};

/// A problem in the terms of a language's `evalo`.
pub struct Encoding<'a> {
    language: &'a Interpreter,
    problem: &'a Problem,
    term: Value,
    /// The input and the output of each example of the function to find.
    rows: Vec<(Value, Value)>,
    /// The way back to Racket. A language file needs none, since its whole program is unknown.
    sketch: Option<mini::Sketch<'a>>,
}

impl Interpreter {
    /// The problem in the terms of `evalo`, or the first thing in it that the language lacks.
    pub fn encode<'a>(&'a self, problem: &'a Problem) -> Result<Encoding<'a>, ProblemError> {
        let (term, rows, sketch) = if self.path().is_some() {
            (Atom::Unknown(0).into(), file::rows(problem)?, None)
        } else {
            let (sketch, rows) = mini::Sketch::with_rows(problem)?;
            (sketch.term().clone(), rows, Some(sketch))
        };
        Ok(Encoding { language: self, problem, term, rows, sketch })
    }
}

impl Encoding<'_> {
    /// The program, with an unknown for each hole.
    pub fn term(&self) -> &Value {
        &self.term
    }

    /// The arguments of `evalo` for each example.
    pub fn calls(&self) -> Vec<Vec<Value>> {
        let rows = self.rows.iter().cloned();
        rows.map(|(input, output)| vec![self.term.clone(), input, output]).collect()
    }

    /// The query whose answers are the instances of [`Self::term`] that fit the examples.
    pub fn query(&self) -> Query {
        let query = self.language.evalo().query(self.term().clone(), self.calls());
        query.expect("evalo takes a program, an input and an output")
    }

    /// The text of the program that an answer's term stands for, if that passes every example.
    pub fn decode(&self, answer: &Value) -> Option<String> {
        self.decode_without(answer, &[])
    }

    /// The same, if it passes all but the examples with the indices in `given_up`.
    pub(crate) fn decode_without(&self, answer: &Value, given_up: &[usize]) -> Option<String> {
        let Self { language, problem, .. } = self;
        let passes = |program: &String| {
            let mut runner =
                language.runner(problem, program, &Limits::default(), Allowance::Usual);
            let mut examples = problem.examples().iter().enumerate();
            examples.all(|(index, it)| given_up.contains(&index) || runner.check(it).is_ok())
        };
        match &self.sketch {
            Some(sketch) => sketch.complete(answer).filter(passes),
            None => file::completions(language.evalo(), answer, &self.rows).find(passes),
        }
    }
}
