//! The `mini` language: from a problem to a term of `languages/mini.scm`, and from an answer back
//! to Racket.

mod answer;
mod checker;
mod plan;
mod scope;
mod sketch;
mod term;

pub(crate) use checker::passes;
pub(crate) use sketch::Sketch;

/// The relational interpreter.
pub(crate) const SOURCE: &str = include_str!("../../languages/mini.scm");

/// The cost of a clause of `SOURCE`, by its name.
pub(crate) fn clause_cost(clause: &str) -> f32 {
    let _ = clause;
    1.0
}
