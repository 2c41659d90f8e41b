//! What is asked about a problem.

use crate::Prior;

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
