//! What differs between the kinds of guide that are trained.

use annai_guide::{Gradients, GuideFile, Origin};
use annai_kanren::Cancel;

use super::TrainError;
use super::lesson::Lesson;
use super::run::Run;

pub(super) type AnyTask<'a> = Box<dyn Task + Send + 'a>;

/// The shares of problems that a guide solves, from 0 to 1.
pub(super) struct Scores {
    pub(super) training: f64,
    pub(super) validation: f64,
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
    fn lessons(&self) -> Vec<Lesson> {
        Vec::new()
    }

    /// What else there is to say of how it is going, with a comma before each part.
    fn remarks(&self, _: &Run) -> String {
        String::new()
    }
}
