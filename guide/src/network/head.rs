//! From embeddings to the scores of clauses or of candidates.

use candle_core::Tensor;

use super::error::{check_index, check_some};
use super::loss::log_sum_exp;
use super::weights::{HIDDEN, OUTPUT, values};
use super::{Head, Network, NetworkError};
use crate::ops::{Segments, linear};

impl Network {
    /// The natural logarithm of the probability of each of the `open` clauses, at a choice whose
    /// parts have the embeddings `rows`. Needs [`Head::Clauses`].
    pub fn log_probabilities(
        &self,
        rows: impl IntoIterator<Item = impl AsRef<[f32]>>,
        open: &[usize],
    ) -> Result<Vec<f32>, NetworkError> {
        self.check_head(Head::Clauses)?;
        self.check_clauses(open)?;
        let embeddings = self.stack(rows)?;
        let choice = Segments::consecutive([embeddings.dim(0)?]);
        let logits = values(&self.logits(&embeddings, choice)?)?;
        let logits = open.iter().map(|&clause| logits[clause]);
        let total = log_sum_exp(logits.clone());
        finite(logits.map(|logit| logit - total).collect())
    }

    /// The score of each part whose embedding is in `rows`. A candidate's score is the mean of its
    /// parts' scores, or zero if it has none, and higher is better. Needs [`Head::Candidates`].
    pub fn part_scores(
        &self,
        rows: impl IntoIterator<Item = impl AsRef<[f32]>>,
    ) -> Result<Vec<f32>, NetworkError> {
        self.check_head(Head::Candidates)?;
        finite(values(&self.perceptron(&self.stack(rows)?)?)?)
    }

    /// Takes `[parts, embedding width]` to `[choices, clauses]` or to `[candidates, 1]`. `groups`
    /// gives the parts of each choice or candidate.
    pub(super) fn logits(&self, parts: &Tensor, groups: Segments) -> candle_core::Result<Tensor> {
        match self.config.head {
            Head::Clauses => {
                let pooled = [groups.max(self.route, parts)?, groups.mean(self.route, parts)?];
                self.perceptron(&Tensor::cat(&pooled, 1)?)
            }
            Head::Candidates => groups.mean(self.route, &self.perceptron(parts)?),
        }
    }

    fn perceptron(&self, input: &Tensor) -> candle_core::Result<Tensor> {
        let hidden = linear(self.route, input, &self.weights[HIDDEN])?.relu()?;
        linear(self.route, &hidden, &self.weights[OUTPUT])
    }

    /// Returns `[rows, embedding width]`.
    fn stack(
        &self,
        rows: impl IntoIterator<Item = impl AsRef<[f32]>>,
    ) -> Result<Tensor, NetworkError> {
        let (expected, mut stacked) = (self.config.embedding_width(), Vec::new());
        for row in rows {
            let found = row.as_ref().len();
            if found != expected {
                return Err(NetworkError::EmbeddingWidth { found, expected });
            }
            stacked.extend_from_slice(row.as_ref());
        }
        check_some("part", stacked.len())?;
        Ok(Tensor::from_vec(stacked, ((), expected), &self.device)?)
    }

    pub(super) fn check_head(&self, needed: Head) -> Result<(), NetworkError> {
        let head = self.config.head;
        if head == needed { Ok(()) } else { Err(NetworkError::WrongHead(head)) }
    }

    pub(super) fn check_clauses(&self, clauses: &[usize]) -> Result<(), NetworkError> {
        let count = self.vocabulary.clauses().len();
        clauses.iter().try_for_each(|&clause| check_index("clause", clause, count))
    }
}

/// A search could not order its candidates by scores that are not numbers.
fn finite(scores: Vec<f32>) -> Result<Vec<f32>, NetworkError> {
    if scores.iter().all(|score| score.is_finite()) {
        Ok(scores)
    } else {
        Err(NetworkError::Overflow)
    }
}
