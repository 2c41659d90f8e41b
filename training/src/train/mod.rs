//! Training runs, and what all kinds of them share.

mod advice;
mod buffer;
mod curriculum;
mod error;
mod exercises;
mod files;
mod lesson;
mod recipe;
mod run;
mod trainer;
mod validation;
mod written;

use std::time::{Duration, Instant};

use annai_guide::{Gradients, Network, Sample};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use advice::AdviceTrainer;
use curriculum::Curriculum;
pub use error::TrainError;
use exercises::Exercises;
pub use files::Files;
pub use recipe::{Budget, Recipe};
pub use run::{Ending, Training};
pub use trainer::Trainer;

/// On the CPU a batch is cut into this many shards, however many cores there are, so that the
/// order of summation never changes.
const SHARDS: usize = 4;

/// One point of the learning curve. Shares are from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// Steps of the optimiser so far.
    pub step: u64,
    /// The mean loss since the point before.
    pub loss: f64,
    /// The share of new training problems that the guide has solved since the point before.
    pub training_solved: f64,
    /// The share of the larger validation problems that it solves now.
    pub validation_solved: f64,
}

/// What a checkpoint holds besides tensors and lessons.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Progress {
    elapsed: Duration,
    curve: Vec<Point>,
    /// Sums since the last point of the curve, each with its count.
    loss: (f64, u64),
    solved: (u64, u64),
    #[serde(default)]
    curriculum: Curriculum,
    #[serde(default)]
    exercises: Exercises,
}

impl Progress {
    /// Counts a step of the optimiser, and the time since `clock`, which starts again.
    fn record(&mut self, gradients: &Gradients, clock: &mut Instant) {
        self.loss = (self.loss.0 + gradients.metrics().loss(), self.loss.1 + 1);
        self.elapsed += std::mem::replace(clock, Instant::now()).elapsed();
    }
}

/// The gradients of a batch, whose shards are worked on in parallel.
fn mean_gradients<'a>(
    network: &Network,
    shards: impl ParallelIterator<Item: Iterator<Item = &'a Sample>>,
) -> Result<Gradients, TrainError> {
    let mut shards =
        shards.map(|shard| network.gradients(shard)).collect::<Result<Vec<_>, _>>()?.into_iter();
    let first = shards.next().ok_or(TrainError::NothingToLearn)?;
    Ok(shards.try_fold(first, Gradients::merge)?)
}
