//! Tests of the public API, written in the syntax that a user types.

mod atoms;
mod checker;
mod data;
mod fill;
mod problems;
mod racket;

use annai_kanren::Source;
use annai_problem::{Problem, ProblemError};

fn read(file: &str, examples: &[&str]) -> Result<Problem, ProblemError> {
    let examples: Vec<Source> = examples.iter().map(|text| Source::new("example", *text)).collect();
    Problem::read(&Source::new("file", file), &examples)
}

fn problem(file: &str) -> Problem {
    read(file, &[]).unwrap()
}
