//! What is asked about a problem.

use annai_kanren::Observer;
use annai_problem::Problem;

use crate::{Language, Prior};

/// What is wanted beyond one program that fits every example.
#[derive(Clone, Copy, Default)]
pub struct Aims<'a> {
    /// How many programs are wanted beside the best, each of which behaves unlike the others.
    pub alternatives: usize,
    /// Whether an answer may get examples wrong, at a price for each.
    pub noise: bool,
    /// Whether to search on until no cheaper candidate is left.
    pub optimal: bool,
    /// What ranks programs, in place of the language's own description length.
    pub prior: Option<&'a dyn Prior>,
    /// Programs to draw at random, in place of the best.
    pub draws: Option<Draws>,
}

/// A request for programs that fit, drawn in proportion to the prior.
#[derive(Clone, Copy, Debug)]
pub struct Draws {
    /// How many.
    pub count: usize,
    /// The most forms, variables and constants in a program.
    pub max_size: usize,
    /// The same seed gives the same draws.
    pub seed: u64,
}

/// Watches a synthesis, which is one search or several. `()` ignores everything.
pub trait Watcher: Observer {
    /// A search starts, and counts its steps from 1 again.
    fn began(&mut self) {}

    /// The last solution that the search reported stands for `program`.
    fn found(&mut self, _program: &str) {}

    /// A search has ended. Where constraints name goals by number, `goal` gives the text of each.
    fn ended(&mut self, _goal: &dyn Fn(usize) -> Option<String>) {}

    /// A program has been run on `done` of the problem's `total` examples.
    fn checked(&mut self, _done: usize, _total: usize) {}
}

impl Watcher for () {}

/// A problem, with all that is asked about it.
#[derive(Clone, Copy)]
pub struct Synthesis<'a> {
    /// What must be fitted.
    pub problem: &'a Problem,
    /// What the program is written in.
    pub language: &'a dyn Language,
    /// What is wanted.
    pub aims: Aims<'a>,
}
