//! What a kind of guide supplies to the training loop, and the state that it works on.

use std::time::{Duration, Instant};

use annai_guide::{Device, Gradients, GuideFile, Network, Optimizer, Origin, Sample};
use annai_kanren::Cancel;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::curriculum::Curriculum;
use super::episode::Episode;
use super::user_problems::UserProblems;
use super::{Point, Recipe, TrainError};

/// On the CPU a batch is cut into this many shards, however many cores there are, so that the
/// order of summation never changes.
const SHARDS: usize = 4;

/// What a checkpoint holds besides tensors and episodes.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Progress {
    elapsed: Duration,
    pub(super) curve: Vec<Point>,
    /// The point of the best guide so far.
    pub(super) best: Option<Point>,
    /// Sums since the last point of the curve, each with its count.
    pub(super) loss: (f64, u64),
    pub(super) solved: (u64, u64),
    pub(super) curriculum: Curriculum,
    #[serde(rename = "exercises")]
    pub(super) user_problems: UserProblems,
}

/// `network` holds the latest weights, on `device`. `clock` was started at the last step.
pub(super) struct Run {
    pub(super) recipe: Recipe,
    pub(super) network: Network,
    pub(super) optimizer: Optimizer,
    pub(super) progress: Progress,
    device: Device,
    clock: Instant,
}

impl Run {
    /// A run from `network`, which has taken no step.
    pub(super) fn new(
        recipe: Recipe,
        network: &Network,
        device: Device,
    ) -> Result<Self, TrainError> {
        let network = network.to_device(device)?;
        let optimizer = Optimizer::new(&network)?;
        let (progress, clock) = (Progress::default(), Instant::now());
        Ok(Self { recipe, network, optimizer, progress, device, clock })
    }

    pub(super) fn steps(&self) -> u64 {
        self.optimizer.steps().into()
    }

    /// The share of the budget that was spent at the last step.
    pub(super) fn spent(&self) -> f64 {
        self.recipe.budget.spent(self.steps(), self.progress.elapsed)
    }

    /// Whether the budget has run out by now.
    pub(super) fn is_late(&self) -> bool {
        self.recipe.budget.spent(self.steps(), self.progress.elapsed + self.clock.elapsed()) >= 1.0
    }

    pub(super) fn shard_count(&self) -> usize {
        if self.device == Device::Cpu { SHARDS } else { 1 }
    }

    /// The gradients of a batch, whose shards are worked on in parallel.
    pub(super) fn gradients<'a>(
        &self,
        shards: impl ParallelIterator<Item: Iterator<Item = &'a Sample>>,
    ) -> Result<Gradients, TrainError> {
        let shards = shards.map(|shard| self.network.gradients(shard));
        let mut shards = shards.collect::<Result<Vec<_>, _>>()?.into_iter();
        let first = shards.next().ok_or(TrainError::NothingToLearn)?;
        Ok(shards.try_fold(first, Gradients::merge)?)
    }

    /// Takes a step of the optimiser.
    pub(super) fn descend(&mut self, gradients: &Gradients) -> Result<(), TrainError> {
        let rate = self.recipe.rate_at(self.steps(), self.spent());
        self.optimizer.step(&mut self.network, gradients, rate)?;
        let (loss, steps) = self.progress.loss;
        self.progress.loss = (loss + gradients.metrics().loss(), steps + 1);
        self.progress.elapsed += std::mem::replace(&mut self.clock, Instant::now()).elapsed();
        Ok(())
    }
}

pub(super) type AnyTask<'a> = Box<dyn Task + Send + 'a>;

/// The shares of problems that a guide solves, from 0 to 1.
pub(super) struct Scores {
    pub(super) training_solved: f64,
    pub(super) validation_solved: f64,
    /// How many validation problems were tried.
    pub(super) problems: usize,
}

/// A source of training samples, with the validation that goes with it.
pub(super) trait Task {
    /// The gradients of the next batch. If `cancel` interrupts it, nothing has changed.
    fn gradients(&mut self, run: &mut Run, cancel: &Cancel) -> Result<Gradients, TrainError>;

    /// Tries the run's network on this share of the validation problems.
    fn validate(&mut self, run: &mut Run, share: f64) -> Result<Scores, TrainError>;

    /// The run's network as a guide.
    fn guide(&self, run: &Run, origin: Origin) -> Result<GuideFile, TrainError>;

    /// What a checkpoint must hold of its data, because that does not follow from the seed.
    fn episodes(&self) -> Vec<Episode> {
        Vec::new()
    }

    /// What else there is to say of how it is going, with a comma before each part.
    fn remarks(&self, _: &Run) -> String {
        String::new()
    }
}
