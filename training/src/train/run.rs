//! Runs a trainer to its end, keeping its files up to date on the way.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use annai_guide::{Device, GuideFile};
use annai_interp::Language;
use annai_kanren::Cancel;

use super::{TrainError, Trainer};
use crate::plot;

/// At most this much training is lost to a kill.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(10);

/// Where a run writes. Each file is replaced atomically.
#[derive(Clone, Debug)]
pub struct Files {
    /// The best guide so far.
    pub guide: PathBuf,
    /// The state of a run that has not finished. It is removed when the run does.
    pub checkpoint: PathBuf,
    /// The learning curve, as SVG.
    pub curve: PathBuf,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The budget is spent.
    Finished,
    /// It was cancelled, and can be resumed from its checkpoint.
    Interrupted,
}

impl Files {
    /// The files of a run whose guide goes to `path`: that, `PATH.checkpoint` and `PATH.svg`.
    pub fn beside(path: PathBuf) -> Self {
        Self {
            checkpoint: path.with_added_extension("checkpoint"),
            curve: path.with_added_extension("svg"),
            guide: path,
        }
    }
}

impl<'a> Trainer<'a> {
    /// The run whose checkpoint is among `files`.
    pub fn resume_from(
        language: &'a Language,
        files: &Files,
        device: Device,
    ) -> Result<Self, TrainError> {
        let file = at(&files.checkpoint, GuideFile::read(&files.checkpoint))?;
        at(&files.checkpoint, Self::resume(language, &file, device))
    }

    /// Trains until the budget is spent or `cancel` is raised, and calls `report` after each step.
    pub fn run(
        &mut self,
        files: &Files,
        cancel: &Cancel,
        mut report: impl FnMut(&Self),
    ) -> Result<Ending, TrainError> {
        // Saving first also finds out at once if the place cannot be written.
        let mut saved = self.save(files)?;
        while self.spent() < 1.0 {
            if cancel.is_cancelled() {
                return self.save(files).map(|_| Ending::Interrupted);
            }
            if self.step()? {
                self.write_guide(files)?;
            }
            if saved.elapsed() > CHECKPOINT_INTERVAL {
                saved = self.save(files)?;
            }
            report(self);
        }
        if self.steps() == 0 {
            self.write_guide(files)?;
        }
        self.write_curve(files)?;
        at(&files.checkpoint, std::fs::remove_file(&files.checkpoint))?;
        Ok(Ending::Finished)
    }

    fn save(&self, files: &Files) -> Result<Instant, TrainError> {
        at(&files.checkpoint, self.checkpoint()?.write(&files.checkpoint))?;
        self.write_curve(files)?;
        Ok(Instant::now())
    }

    fn write_guide(&self, files: &Files) -> Result<(), TrainError> {
        at(&files.guide, self.guide()?.write(&files.guide))
    }

    fn write_curve(&self, files: &Files) -> Result<(), TrainError> {
        if self.curve().is_empty() {
            return Ok(());
        }
        at(&files.curve, plot::learning_curve(self.curve()).write(&files.curve))
    }
}

/// Names the file that an error is about.
fn at<T>(
    path: &Path,
    result: Result<T, impl std::error::Error + Send + Sync + 'static>,
) -> Result<T, TrainError> {
    result.map_err(|source| TrainError::File { path: path.into(), source: source.into() })
}
