//! The ways in which a guide can order a search.

use annai_kanren::{ScoreError, Scorer};

use crate::Prior;

/// The order in which programs are tried.
pub enum Strategy<'a> {
    /// miniKanren's own interleaving search.
    Interleaving,
    /// Best first, by the costs that a scorer gives each clause. A language with oracles sets those
    /// costs itself.
    Guided(&'a mut dyn Scorer),
    /// Best first, by a language's own costs, which a rater adjusts once for the problem.
    Advised(&'a dyn Rater),
    /// Best first, by the costs of a prior.
    Likeliest(&'a dyn Prior),
}

/// A problem as a [`Rater`] is shown it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Description {
    /// A sequence of tokens, each of which is a set of features, by name.
    pub tokens: Vec<Vec<String>>,
}

/// A guide that is asked once about a whole problem.
pub trait Rater {
    /// Rates the options of a language, by name. A rating is the logarithm of how much likelier the
    /// problem makes the option, and one that is left out is 0.
    fn rate(&self, problem: &Description) -> Result<Vec<(String, f32)>, ScoreError>;
}
