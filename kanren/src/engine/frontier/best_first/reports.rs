//! What a frontier tells its caller and its observer.

use super::agenda::Origin;
use crate::data::Value;
use crate::engine::frontier::{CandidateView, Choice, Cost, ScoreError};
use crate::engine::{Answer, Stop};

/// An answer that the frontier found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The query's term.
    pub answer: Answer,
    /// The score by which the search ordered it. A group that was solved apart adds only what its
    /// solution costs beyond its cheapest, so the scores of successive solutions need not rise.
    pub score: f32,
    /// The sum of the [`Cost::length`] of all its choices.
    pub length: f32,
    /// The examples that it need not fit, in order. See
    /// [`Frontier::giving_up_examples_at`](super::Frontier::giving_up_examples_at).
    pub given_up: Vec<usize>,
    /// The last choice in each of the groups that it was put together from.
    pub last_choices: Vec<Origin>,
}

/// What one [`Frontier::step`](super::Frontier::step) did.
#[derive(Clone, Debug)]
pub enum Step {
    /// It expanded a candidate, or let an oracle work on one.
    Expanded,
    /// It found an answer. Stepping on finds the next.
    Solved(Box<Solution>),
    /// No candidate is left, so there is no further answer.
    Exhausted,
}

/// Why a step could not be taken.
#[derive(Debug, thiserror::Error)]
pub enum SearchError {
    /// A limit was reached.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// The scorer failed.
    #[error("the guide failed: {0}")]
    Scorer(ScoreError),
}

/// Watches a search. `()` is the observer that ignores everything.
pub trait Observer {
    /// The candidate of `choice` was expanded as the given step, counted from 1.
    fn expanded(
        &mut self,
        _step: u64,
        _origin: Option<Origin>,
        _choice: &Choice<'_>,
        _costs: &[Cost],
    ) {
    }

    /// An oracle gave `value` to the next constraint of `candidate`, as the given step.
    fn answered(
        &mut self,
        _step: u64,
        _origin: Option<Origin>,
        _candidate: &CandidateView<'_>,
        _value: &Value,
        _cost: Cost,
    ) {
    }

    /// A candidate from `origin` completed its group.
    fn completed(&mut self, _origin: Option<Origin>) {}

    /// The step ends with `solution`.
    fn solved(&mut self, _solution: &Solution) {}
}

impl Observer for () {}
