//! Runs a trainer to its end, keeping its files up to date on the way.

use std::time::{Duration, Instant};

use annai_guide::GuideFile;
use annai_kanren::{Cancel, Stop};

use super::{Files, Point, Recipe, TrainError};
use crate::plot;

/// At most this much training is lost to a kill.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(10);

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The budget is spent.
    Finished,
    /// It was cancelled, and can be resumed from its checkpoint.
    Interrupted,
}

/// A run of training, whatever it teaches.
pub trait Training {
    /// The settings of the run.
    fn recipe(&self) -> &Recipe;

    /// The steps of the optimiser so far.
    fn steps(&self) -> u64;

    /// The share of the budget that is spent. The run is over at 1.
    fn spent(&self) -> f64;

    /// The learning curve so far.
    fn curve(&self) -> &[Point];

    /// Takes one step of the optimiser, after a round of new problems if one is due, and validates
    /// the guide if that is due. If `cancel` interrupts it, nothing has changed.
    fn step(&mut self, cancel: &Cancel) -> Result<(), TrainError>;

    /// The latest guide that did about as well as any in validation, or else the present one.
    fn best_guide(&self) -> Result<GuideFile, TrainError>;

    /// The guide, with all that is needed to resume the run.
    fn checkpoint(&self) -> Result<GuideFile, TrainError>;

    /// What else there is to say of how it is going, with a comma before each part.
    fn remarks(&self) -> String {
        String::new()
    }
}

impl dyn Training + '_ {
    /// Trains until the budget is spent or `cancel` is raised, and calls `report` after each step.
    pub fn run(
        &mut self,
        files: &mut Files,
        cancel: &Cancel,
        mut report: impl FnMut(&Self),
    ) -> Result<Ending, TrainError> {
        let mut saved = self.save(files)?;
        while self.spent() < 1.0 {
            let points = self.curve().len();
            match self.step(cancel) {
                Err(TrainError::Stopped(Stop::Interrupted)) => {}
                stepped => stepped?,
            }
            if cancel.is_cancelled() && self.spent() < 1.0 {
                return self.save(files).map(|_| Ending::Interrupted);
            }
            if self.curve().len() > points {
                self.write_curve(files)?;
            }
            if saved.elapsed() > CHECKPOINT_INTERVAL {
                saved = self.save(files)?;
            }
            report(self);
        }
        files.finish(self.best_guide()?.to_bytes()?)?;
        Ok(Ending::Finished)
    }

    fn save(&self, files: &mut Files) -> Result<Instant, TrainError> {
        files.write_checkpoint(self.checkpoint()?)?;
        Ok(Instant::now())
    }

    fn write_curve(&self, files: &mut Files) -> Result<(), TrainError> {
        let svg = plot::learning_curve(self.curve()).to_svg();
        files.write_curve(svg.map_err(TrainError::in_file(&files.guide()))?)
    }
}
