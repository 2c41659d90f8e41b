//! Goals with many answers, which Rust gives one by one, each with its cost.

use super::Cost;
use crate::data::Value;

/// Answers the goals from [`Program::define_oracle`](crate::Program::define_oracle).
pub trait Oracle {
    /// Each call is a step, and should do a bounded amount of work.
    fn consult(&mut self, question: &Question<'_>) -> Reply;
}

/// A call of a relation from [`Program::define_oracle`](crate::Program::define_oracle), whose
/// inputs are ground.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Question<'a> {
    /// The relation's name.
    pub name: &'a str,
    /// All its arguments but the last.
    pub inputs: &'a [Value],
    /// How many answers this call has had.
    pub index: usize,
    /// The score that the search can afford for it just now. It starts at 0.
    pub allowance: f32,
    /// An answer that adds this length or more will be dropped.
    pub max_length: f32,
}

impl<'a> Question<'a> {
    /// A question that sets no limit on score or length.
    pub fn new(name: &'a str, inputs: &'a [Value], index: usize) -> Self {
        Self { name, inputs, index, allowance: f32::INFINITY, max_length: f32::INFINITY }
    }
}

/// What a [`Question`] gets.
#[derive(Clone, Debug)]
pub enum Reply {
    /// The next value for the last argument, and what taking it adds to the candidate.
    Answer(Value, Cost),
    /// No answer yet: ask again when this allowance can be afforded. So work that may lead nowhere
    /// takes its turn with all other candidates.
    Later(f32),
    /// There is no further answer.
    Exhausted,
}
