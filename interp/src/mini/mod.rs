//! The `mini` language: from a problem to a term of `languages/mini.scm`, and from an answer back
//! to Racket.

mod answer;
mod code;
mod compiler;
mod plan;
mod scope;
mod sketch;
mod term;

pub(crate) use sketch::Sketch;

/// The relational interpreter.
pub(crate) const SOURCE: &str = include_str!("../../languages/mini.scm");

/// The cost of a clause of `SOURCE`, by its name. A coordinate search over 300 generated problems
/// chose these, and took those solved in 200 steps from 111, at equal costs, to 251.
pub(crate) fn clause_cost(clause: &str) -> f32 {
    match clause {
        "lookupo/()" => 0.13,
        "evalo/cons" => 0.6,
        "evalo/car" => 1.5,
        "evalo/cdr" => 4.0,
        "evalo/list" => 8.0,
        "evalo/lambda" | "evalo/app" => 16.0,
        _ => 0.25,
    }
}
