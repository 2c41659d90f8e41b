//! Fitting where examples may be wrong.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::verifier::Tally;
use super::{Candidate, Ending, Fitting, SAMPLE_SIZE, sampling};
use crate::{SynthesisError, Work};

/// With noise, a search that has found nothing after this work gives way to one on another sample,
/// which gets a little more.
const FIRST_WORK: Work = Work(20_000_000);
/// It grows slowly where a sample must be clean, and fast where the search can give examples up.
const SLOW_GROWTH: f64 = 1.3;
const FAST_GROWTH: f64 = 2.5;
/// Noise is taken to be rarer than this, so a program that is wrong more often is no reason to stop.
const MAX_NOISE: f32 = 0.4;
/// With noise, the loop ends after this many samples in a row that bring nothing better.
const MAX_IDLE_ROUNDS: usize = 2;
/// How many of the best programs a sample is matched to.
const MAX_REPRESENTED: usize = 8;
/// How many rejected examples get a search of their own, and the work of each.
const MAX_RETRIES: usize = 4;
const RETRY_WORK: Work = Work(80_000_000);

impl Candidate {
    fn failures(&self) -> Vec<usize> {
        self.rejections.iter().map(|it| it.example).collect()
    }
}

impl Fitting<'_, '_> {
    /// Searches one sample after another, for no more than `most_work` each.
    pub(super) fn fit_noisy(
        &mut self,
        most_work: Work,
    ) -> Result<(Ending, Option<Tally>), SynthesisError> {
        let sample = self.first_sample();
        let ending = match sample.len() == self.verifier.subset.len() {
            true => self.search(&sample, most_work)?,
            false => match self.resample(sample, most_work)? {
                Ending::Satisfied if !self.conventions().gives_up => {
                    self.retry_rejected(RETRY_WORK.min(most_work))?
                }
                ending => ending,
            },
        };
        // A program that is wrong half the time has found no pattern.
        self.candidates.retain(|it| 2 * it.rejections.len() <= self.verifier.subset.len());
        Ok(self
            .tally(usize::MAX)
            .map_or_else(|stop| (Ending::Stopped(stop), None), |tally| (ending, tally)))
    }

    /// Searches on `sample` and then on others, until they bring nothing better.
    fn resample(
        &mut self,
        mut sample: Vec<usize>,
        most_work: Work,
    ) -> Result<Ending, SynthesisError> {
        let random = &mut ChaCha8Rng::seed_from_u64(0);
        let gives_up = self.conventions().gives_up;
        let growth = if gives_up { FAST_GROWTH } else { SLOW_GROWTH };
        let (mut work, mut idle_rounds) = (FIRST_WORK, 0);
        loop {
            let before = self.candidates.first().map(|best| best.cost);
            if let stopped @ Ending::Stopped(_) = self.search(&sample, work)? {
                return Ok(stopped);
            }
            let most_errors = MAX_NOISE * self.verifier.subset.len() as f32;
            match self.candidates.first().filter(|it| (it.rejections.len() as f32) < most_errors) {
                Some(best) if best.rejections.is_empty() => return Ok(Ending::Satisfied),
                Some(best) => {
                    idle_rounds = if Some(best.cost) == before { idle_rounds + 1 } else { 0 };
                    // Unlucky samples may have raised the work far past what the problem needs.
                    if gives_up {
                        work = work.min(best.found.patience.max(FIRST_WORK));
                    }
                }
                None => work = Work((work.0 as f64 * growth) as u64),
            }
            if idle_rounds >= MAX_IDLE_ROUNDS || work > most_work {
                return Ok(Ending::Satisfied);
            }
            sample = self.next_sample(random);
        }
    }

    fn next_sample(&self, random: &mut ChaCha8Rng) -> Vec<usize> {
        let failures: Vec<Vec<usize>> =
            self.candidates.iter().take(MAX_REPRESENTED).map(Candidate::failures).collect();
        let count = self.conventions().noisy_sample_size;
        sampling::representative(&self.verifier.subset, &failures, count, random)
    }

    /// A few examples fit many short programs, so the best may be a near miss. This searches on all
    /// that it gets right together with one that it rejects, for each of those in turn.
    fn retry_rejected(&mut self, work: Work) -> Result<Ending, SynthesisError> {
        let mut retried = Vec::new();
        while retried.len() < MAX_RETRIES
            && let Some(best) = self.candidates.first()
        {
            let rejected = best.failures();
            let Some(&example) = rejected.iter().find(|it| !retried.contains(*it)) else { break };
            let accepted: Vec<usize> =
                self.verifier.subset.iter().copied().filter(|it| !rejected.contains(it)).collect();
            let mut sample = sampling::first(self.task.problem.examples(), &accepted, SAMPLE_SIZE);
            sample.insert(sample.partition_point(|&it| it < example), example);
            retried.push(example);
            if let stopped @ Ending::Stopped(_) = self.search(&sample, work)? {
                return Ok(stopped);
            }
        }
        Ok(Ending::Satisfied)
    }
}
