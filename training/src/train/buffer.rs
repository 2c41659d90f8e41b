//! The replay buffer: the latest episodes, from which batches are drawn.

use std::collections::VecDeque;

use annai_guide::{NeuralScorer, Sample};
use annai_kanren::Relation;
use rand::RngExt;
use rayon::prelude::*;

use super::TrainError;
use super::episode::Episode;
use crate::random::Random;

/// `samples` holds those of each episode in turn, as many as the count beside it.
#[derive(Default)]
pub(super) struct Buffer {
    episodes: VecDeque<(Episode, usize)>,
    samples: VecDeque<Sample>,
}

impl Buffer {
    /// Adds episodes, and forgets the oldest beyond `capacity`.
    pub(super) fn extend(
        &mut self,
        episodes: Vec<Episode>,
        capacity: usize,
        evalo: &Relation,
        scorer: &NeuralScorer,
    ) -> Result<(), TrainError> {
        let replayed = episodes.into_par_iter().map_with(scorer.clone(), |scorer, mut episode| {
            Ok((episode.samples(evalo, scorer)?, episode))
        });
        for (samples, episode) in replayed.collect::<Result<Vec<_>, TrainError>>()? {
            self.episodes.push_back((episode, samples.len()));
            self.samples.extend(samples);
        }
        let forgotten = self.episodes.drain(..self.episodes.len().saturating_sub(capacity));
        self.samples.drain(..forgotten.map(|(_, count)| count).sum::<usize>());
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.samples.is_empty()
    }

    /// About how many episodes give this many samples, if any has given one.
    pub(super) fn episodes_for(&self, samples: usize) -> Option<usize> {
        (samples * self.episodes.len()).checked_div(self.samples.len())
    }

    pub(super) fn episodes(&self) -> Vec<Episode> {
        self.episodes.iter().map(|(episode, _)| episode.clone()).collect()
    }

    pub(super) fn batch(
        &self,
        size: usize,
        random: &mut Random,
    ) -> Result<Vec<&Sample>, TrainError> {
        if self.is_empty() {
            return Err(TrainError::NothingToLearn);
        }
        Ok((0..size).map(|_| &self.samples[random.random_range(0..self.samples.len())]).collect())
    }
}
