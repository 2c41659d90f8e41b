//! The training loop: steps of the optimiser, validation, the best network, and checkpoints.

use std::time::{Duration, Instant};

use annai_guide::{Checkpoint, Device, GuideFile, Head, Optimizer, Origin};
use annai_kanren::{Cancel, Stop};
use annai_problem::SuiteEntry;
use serde::{Deserialize, Serialize};

use super::episode::Episode;
use super::files::LANGUAGE_FILE;
use super::task::{AnyTask, Progress, Run, Scores};
use super::{Files, Point, Recipe, TrainError, scheme_task, search_task};
use crate::Language;

/// At most this much training is lost to a kill.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(10);
/// The most times that a run is validated.
const VALIDATIONS: f64 = 20.0;
/// The fewest steps between two validations, so that a short run does not spend its time on them.
/// A search by the paper's method takes about ten times as long, and a step does not.
const VALIDATION_INTERVAL: u64 = 25;
const PAPER_VALIDATION_INTERVAL: u64 = 250;
/// An earlier guide is kept only if it solved this much more of the validation problems, beyond
/// their noise. A later one is surer of its choices, which counts for more on long programs than
/// a lucky problem or two.
const TOLERANCE: f64 = 0.06;
/// The name under which a checkpoint holds the best guide so far.
const BEST_GUIDE: &str = "best guide";

/// A checkpoint's state. For `scheme`, format 1 has a list of the first two, which reads alike.
#[derive(Serialize, Deserialize)]
struct Saved {
    recipe: Recipe,
    progress: Progress,
    #[serde(default, rename = "lessons")]
    episodes: Vec<Episode>,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The budget is spent.
    Finished,
    /// It was cancelled, and can be resumed from its checkpoint.
    Interrupted,
}

/// Trains a guide for any language.
pub struct Trainer<'a> {
    language: &'a Language,
    run: Run,
    task: AnyTask<'a>,
    /// The best guide so far, as the bytes of its file.
    best: Option<Vec<u8>>,
}

impl<'a> Trainer<'a> {
    /// A run that has not begun.
    pub fn new(language: &'a Language, recipe: Recipe, device: Device) -> Result<Self, TrainError> {
        recipe.check()?;
        let (task, run) = match language.interpreter() {
            None => scheme_task::start(language, recipe, device)?,
            Some(interpreter) => search_task::start(interpreter, recipe, device)?,
        };
        Ok(Self { language, run, task, best: None })
    }

    /// The run that [`Self::checkpoint`] saved.
    pub fn resume(
        language: &'a Language,
        file: &GuideFile,
        device: Device,
    ) -> Result<Self, TrainError> {
        let checkpoint = file.checkpoint.as_ref().ok_or(TrainError::NotACheckpoint)?;
        let Saved { recipe, progress, episodes } = serde_json::from_slice(&checkpoint.state)?;
        recipe.check()?;
        let mut run = Run::new(recipe, &file.network, device)?;
        let task = match language.interpreter() {
            None => scheme_task::resume(language, file)?,
            Some(interpreter) => search_task::resume(interpreter, file, episodes)?,
        };
        run.optimizer = Optimizer::from_tensors(&run.network, &checkpoint.tensors)?;
        run.progress = progress;
        Ok(Self { language, run, task, best: checkpoint.bytes(BEST_GUIDE)? })
    }

    /// Adds problems whose programs are not known. The guide tries them all through the run, and
    /// learns from those that it solves. The guide of `scheme` takes none.
    pub fn add_problems(&mut self, entries: &[SuiteEntry]) -> Result<(), TrainError> {
        let refusal = || TrainError::Setting("`scheme` trains on generated problems only");
        entries.iter().try_for_each(|entry| {
            let interpreter = self.language.interpreter().ok_or_else(refusal)?;
            self.run.progress.user_problems.add(interpreter, entry)
        })
    }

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
            if self.curve().len() > points {
                files.write_curve(self.curve())?;
            }
            if cancel.is_cancelled() && self.spent() < 1.0 {
                return self.save(files).map(|_| Ending::Interrupted);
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

    /// Takes one step of the optimiser, after a round of new problems if one is due, and validates
    /// the guide if that is due. If `cancel` interrupts it, nothing has changed.
    pub fn step(&mut self, cancel: &Cancel) -> Result<(), TrainError> {
        let spent_before = self.spent();
        let gradients = self.task.gradients(&mut self.run, cancel)?;
        self.run.descend(&gradients)?;
        self.validation_due(spent_before).map_or(Ok(()), |share| self.validate(share))
    }

    /// The share of the validation problems to try now, if any. Only a run that is shorter than one
    /// interval tries less than all, so the points of a curve can be compared.
    fn validation_due(&self, spent_before: f64) -> Option<f64> {
        let interval = match self.recipe().network.head {
            Head::Clauses => VALIDATION_INTERVAL,
            Head::Candidates => PAPER_VALIDATION_INTERVAL,
        };
        let period = |spent: f64| (spent * VALIDATIONS).floor();
        let is_on_time = period(self.spent()) > period(spent_before);
        let previous = self.curve().last().map_or(0, |point| point.step);
        let is_due = self.spent() >= 1.0
            || (is_on_time && self.steps().saturating_sub(previous) >= interval);
        is_due.then(|| (self.steps() as f64 / interval as f64).min(1.0))
    }

    fn validate(&mut self, share: f64) -> Result<(), TrainError> {
        let Scores { training_solved, validation_solved, problems } =
            self.task.validate(&mut self.run, share)?;
        let (sum, steps) = std::mem::take(&mut self.run.progress.loss);
        let loss = sum / steps as f64;
        let point = Point { step: self.steps(), loss, training_solved, validation_solved };
        // The shares of two guides that are equally good differ with twice this variance.
        let variance = validation_solved * (1.0 - validation_solved) / problems.max(1) as f64;
        let matched = validation_solved + (TOLERANCE + (2.0 * variance).sqrt());
        if self.curve().iter().all(|earlier| earlier.validation_solved <= matched) {
            self.best = Some(self.latest_guide()?.to_bytes()?);
            self.run.progress.best = Some(point);
        }
        self.run.progress.curve.push(point);
        Ok(())
    }

    /// The settings of the run.
    pub fn recipe(&self) -> &Recipe {
        &self.run.recipe
    }

    /// The steps of the optimiser so far.
    pub fn steps(&self) -> u64 {
        self.run.steps()
    }

    /// The share of the budget that is spent. The run is over at 1.
    pub fn spent(&self) -> f64 {
        self.run.spent()
    }

    /// The learning curve so far.
    pub fn curve(&self) -> &[Point] {
        &self.run.progress.curve
    }

    /// How it is going, in a line. The scores are those of [`Self::best_guide`].
    pub fn status(&self) -> String {
        let scores = self.run.progress.best.map(|Point { loss, validation_solved, .. }| {
            format!(", loss {loss:.3}, validation {:.0}% solved", 100.0 * validation_solved)
        });
        let remarks = self.task.remarks(&self.run);
        format!("step {}{remarks}{}", self.steps(), scores.unwrap_or_default())
    }

    /// The guide as it is now.
    pub fn latest_guide(&self) -> Result<GuideFile, TrainError> {
        let (language, Recipe { command, seed, .. }) =
            (self.language.name().into(), self.recipe().clone());
        self.task.guide(&self.run, Origin { language, command, seed, ..Origin::default() })
    }

    /// The latest guide that did about as well as any in validation, or else the present one.
    pub fn best_guide(&self) -> Result<GuideFile, TrainError> {
        let Some(best) = &self.best else { return self.latest_guide() };
        Ok(GuideFile::from_bytes(best)?)
    }

    /// The guide, with all that is needed to resume the run.
    pub fn checkpoint(&self) -> Result<GuideFile, TrainError> {
        let (recipe, progress) = (self.recipe().clone(), self.run.progress.clone());
        let saved = Saved { recipe, progress, episodes: self.task.episodes() };
        let state = serde_json::to_vec(&saved)?;
        let mut checkpoint = Checkpoint { state, tensors: self.run.optimizer.to_tensors()? };
        if let Some(best) = &self.best {
            checkpoint.insert_bytes(BEST_GUIDE, best)?;
        }
        if let Some(Ok(path)) = self.language.path().map(std::path::absolute) {
            checkpoint.insert_bytes(LANGUAGE_FILE, path.to_string_lossy().as_bytes())?;
        }
        Ok(GuideFile { checkpoint: Some(checkpoint), ..self.latest_guide()? })
    }
}
