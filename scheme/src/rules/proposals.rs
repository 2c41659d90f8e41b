//! The possible answers of one oracle to one question, and when each has its turn.
//!
//! Scores are logarithms of shares of the search's work, and the `k`th answer costs `ln k`. So the
//! work is divided as a probability distribution would divide it, however many goals there are.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use annai_kanren::{Cost, Question, Reply, Value};
use annai_synth::Length;

use crate::rank::WEIGHTS;

/// More than these would never have their turn.
const MAX_PENDING: usize = 4096;
const BYTES_PER_ANSWER: usize = 256;
/// Puts a proposal that is sure before all that are not.
const SURE_SCORE: f32 = -1e6;

pub(crate) struct Proposal<W> {
    /// Orders proposals. What is below 0 adds nothing to the search's score.
    pub(crate) score: f32,
    pub(crate) length: Length,
    /// Whether it is known to lead to a solution, so that it need not wait for its rank.
    pub(crate) is_sure: bool,
    pub(crate) witness: W,
}

/// Every caller gets the same `answers` in the same order.
pub(crate) struct Proposals<W> {
    answers: Vec<(Value, Cost)>,
    /// How many of the answers were not sure.
    rank: usize,
    pending: BinaryHeap<Proposal<W>>,
    /// The least length of a whole solution that a sure proposal has had.
    shortest: Option<Length>,
    /// How many there have been.
    pub(super) count: usize,
    /// Whether a scan may find more.
    pub(super) is_open: bool,
}

impl<W: Ord> Proposals<W> {
    pub(crate) fn new(is_open: bool) -> Self {
        Self {
            answers: Vec::new(),
            rank: 0,
            pending: BinaryHeap::new(),
            shortest: None,
            count: 0,
            is_open,
        }
    }

    pub(crate) fn push(&mut self, proposal: Proposal<W>) {
        self.count += 1;
        if proposal.is_sure || self.pending.len() < MAX_PENDING {
            self.pending.push(proposal);
        }
    }

    pub(super) fn propose(&mut self, witness: W, length: Length, score: f32) {
        self.push(Proposal { score, length, is_sure: false, witness });
    }

    /// Proposes what leads to a solution that is longer by `rest`, unless there has been one that
    /// is shorter by `slack`.
    pub(super) fn propose_sure(&mut self, witness: W, length: Length, rest: Length, slack: Length) {
        let whole = length + rest;
        if self.shortest.is_none_or(|shortest| whole < shortest + slack) {
            self.shortest = self.shortest.filter(|&shortest| shortest < whole).or(Some(whole));
            self.push(Proposal { score: SURE_SCORE + whole.0, length, is_sure: true, witness });
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.pending.capacity() * size_of::<Proposal<W>>() + BYTES_PER_ANSWER * self.answers.len()
    }

    /// The reply, if an earlier caller has had the answer that is asked for.
    pub(crate) fn known(&self, question: &Question) -> Option<Reply> {
        let (value, cost) = self.answers.get(question.index)?;
        let is_due = cost.score <= question.allowance;
        Some(if is_due { Reply::Answer(value.clone(), *cost) } else { Reply::Later(cost.score) })
    }

    /// The score at which the next proposal has its turn, which is infinite if there is none.
    pub(super) fn next_score(&self) -> f32 {
        self.pending.peek().map_or(f32::INFINITY, |next| {
            let of_rank =
                if next.is_sure { 0.0 } else { WEIGHTS.rule.per_rank * (self.rank as f32).ln_1p() };
            next.score.max(0.0) + of_rank
        })
    }

    /// Makes the next proposal an `answer`, if the question can afford it.
    pub(crate) fn next(
        &mut self,
        question: &Question,
        answer: impl FnOnce(W) -> Option<Value>,
    ) -> Reply {
        let score = self.next_score();
        if score.is_finite() && score > question.allowance {
            return Reply::Later(score);
        }
        let Some(Proposal { witness, length, is_sure, .. }) = self.pending.pop() else {
            return Reply::Exhausted;
        };
        let Some(value) = answer(witness) else { return Reply::Later(score) };
        let cost = Cost { score, length: length.0 };
        self.rank += usize::from(!is_sure);
        self.answers.push((value.clone(), cost));
        Reply::Answer(value, cost)
    }
}

/// The greatest proposal has the lowest score, and then the least witness.
impl<W: Ord> Ord for Proposal<W> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.score.total_cmp(&self.score).then(other.witness.cmp(&self.witness))
    }
}

impl<W: Ord> PartialOrd for Proposal<W> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<W: Ord> PartialEq for Proposal<W> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<W: Ord> Eq for Proposal<W> {}
