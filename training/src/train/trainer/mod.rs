//! Trains a guide on its own searches of generated problems.
//!
//! Each round draws problems, searches them with the current guide, replays the best known program
//! of each into the buffer, and takes some steps of the optimiser on batches from there.

mod rounds;

use std::time::Instant;

use annai_guide::{
    Checkpoint, Device, Gradients, GuideFile, Network, NetworkError, NeuralScorer, Optimizer,
    OptimizerConfig, Origin, Settings, Vocabulary,
};
use annai_interp::{Language, SuiteEntry};
use annai_kanren::Cancel;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::buffer::Buffer;
use super::files::LANGUAGE_FILE;
use super::lesson::Lesson;
use super::validation::Validation;
use super::{Point, Progress, Recipe, SHARDS, TrainError, Training, mean_gradients};
use crate::generate::{Distribution, Generator};
use crate::random::{Purpose, stream};
use rounds::STEPS_PER_ROUND;

/// An earlier guide is kept only if it solved this much more of the validation problems, beyond
/// their noise. A later one is surer of its choices, which counts for more on long programs than
/// a lucky problem or two.
const LUCK: f64 = 0.06;
/// The name under which a checkpoint holds the best guide so far.
const BEST_GUIDE: &str = "best guide";

#[derive(Serialize, Deserialize)]
struct Saved {
    recipe: Recipe,
    progress: Progress,
    lessons: Vec<Lesson>,
}

/// A training run. `scorer` supplies the encoder, and `network` holds the latest weights.
pub struct Trainer<'a> {
    language: &'a Language,
    recipe: Recipe,
    device: Device,
    generator: Generator<'a>,
    /// Drawn when first needed, since that takes a few seconds.
    validation: Option<Validation>,
    /// The best guide so far, as the bytes of its file.
    best: Option<Vec<u8>>,
    cancel: Cancel,
    scorer: NeuralScorer,
    network: Network,
    optimizer: Optimizer,
    buffer: Buffer,
    progress: Progress,
    clock: Instant,
}

impl<'a> Trainer<'a> {
    /// A run that has not begun.
    pub fn new(language: &'a Language, recipe: Recipe, device: Device) -> Result<Self, TrainError> {
        let settings = match language.path() {
            None => Settings::for_network(&recipe.network),
            Some(_) => Settings::for_any_language(&recipe.network),
        };
        let scorer =
            NeuralScorer::untrained(language.evalo(), recipe.network, settings, recipe.seed)?;
        Self::with_scorer(language, recipe, device, scorer)
    }

    /// The run that [`Training::checkpoint`] saved.
    pub fn resume(
        language: &'a Language,
        file: &GuideFile,
        device: Device,
    ) -> Result<Self, TrainError> {
        let scorer = NeuralScorer::from_file(file, language.name(), language.evalo())?;
        let checkpoint = file.checkpoint.as_ref().ok_or(TrainError::NotACheckpoint)?;
        let Saved { recipe, progress, lessons } = serde_json::from_slice(&checkpoint.state)?;
        let vocabularies = [&file.network, scorer.network()].map(Network::vocabulary);
        let refuted =
            || lessons.par_iter().find_map_first(|lesson| lesson.refutation(language.evalo()));
        if let Some(change) = difference(vocabularies).or_else(refuted) {
            return Err(TrainError::LanguageChanged(change));
        }
        let mut trainer = Self::with_scorer(language, recipe, device, scorer)?;
        trainer.optimizer = Optimizer::from_tensors(
            &trainer.network,
            OptimizerConfig::default(),
            &checkpoint.tensors,
        )?;
        trainer.buffer.extend(lessons, usize::MAX, language.evalo(), &trainer.scorer)?;
        trainer.progress = progress;
        trainer.best = checkpoint.bytes(BEST_GUIDE)?;
        Ok(trainer)
    }

    fn with_scorer(
        language: &'a Language,
        recipe: Recipe,
        device: Device,
        scorer: NeuralScorer,
    ) -> Result<Self, TrainError> {
        let clock = Instant::now();
        recipe.check()?;
        let network = scorer.network().to_device(device)?;
        let optimizer = Optimizer::new(&network, OptimizerConfig::default())?;
        let generator = Generator::new(language)?;
        let (validation, best, cancel, buffer, progress) = Default::default();
        Ok(Self {
            language,
            recipe,
            device,
            generator,
            validation,
            best,
            cancel,
            scorer,
            network,
            optimizer,
            buffer,
            progress,
            clock,
        })
    }

    /// Adds problems whose programs are not known. The guide tries them all through the run, and
    /// learns from those that it solves.
    pub fn add_problems(&mut self, entries: &[SuiteEntry]) -> Result<(), TrainError> {
        entries.iter().try_for_each(|entry| self.progress.exercises.add(self.language, entry))
    }

    /// The problems that are generated now.
    pub fn distribution(&self) -> Distribution {
        let problems = self.recipe.problems.clone();
        match self.generator.surveyed_sizes().filter(|_| self.recipe.grows) {
            Some(all) => Distribution { size: self.progress.curriculum.sizes(&all), ..problems },
            None => problems,
        }
    }

    /// The guide as it is now.
    pub fn latest_guide(&self) -> Result<GuideFile, TrainError> {
        let origin = Origin {
            language: self.language.name().into(),
            command: self.recipe.command.clone(),
            seed: self.recipe.seed,
            ..Origin::default()
        };
        Ok(self.current_scorer()?.to_file(origin)?)
    }

    fn current_scorer(&self) -> Result<NeuralScorer, NetworkError> {
        self.scorer.with_network(&self.network)
    }

    fn gradients(&self) -> Result<Gradients, TrainError> {
        let random = &mut stream(Purpose::Batches, self.recipe.seed, self.steps());
        let batch = self.buffer.batch(self.recipe.batch_size, random)?;
        let shards = if self.device == Device::Cpu { SHARDS } else { 1 };
        mean_gradients(
            &self.network,
            batch.par_chunks(batch.len().div_ceil(shards)).map(|shard| shard.iter().copied()),
        )
    }

    fn validate(&mut self, share: f64) -> Result<(), TrainError> {
        let scorer = self.current_scorer()?;
        let validation = match &mut self.validation {
            Some(validation) => validation,
            undrawn => undrawn.insert(Validation::new(&self.generator, share)?),
        };
        let validation_solved = validation.solved_by(self.language.evalo(), &scorer)?;
        let luck = LUCK + validation.noise(validation_solved);
        let is_much_better = |point: &Point| point.validation_solved > validation_solved + luck;
        if !self.curve().iter().any(is_much_better) {
            self.best = Some(self.latest_guide()?.to_bytes()?);
        }
        let ((loss, steps), (solved, studied)) =
            (std::mem::take(&mut self.progress.loss), std::mem::take(&mut self.progress.solved));
        let training_solved = match self.curve().last() {
            Some(previous) if studied == 0 => previous.training_solved,
            _ => solved as f64 / studied.max(1) as f64,
        };
        let point = Point {
            step: self.steps(),
            loss: loss / steps as f64,
            training_solved,
            validation_solved,
        };
        self.progress.curve.push(point);
        Ok(())
    }
}

/// How a language's vocabulary has changed, in words, if it has.
fn difference([old, new]: [&Vocabulary; 2]) -> Option<String> {
    let clause_beyond = |one: &Vocabulary, other: &Vocabulary, verb: &str| {
        let clause = one.clauses().iter().find(|clause| !other.clauses().contains(clause))?;
        Some(format!("it has {verb} the clause `{clause}`"))
    };
    let otherwise = || (old != new).then(|| "its constants or its clauses differ".into());
    clause_beyond(new, old, "gained").or_else(|| clause_beyond(old, new, "lost")).or_else(otherwise)
}

impl Training for Trainer<'_> {
    fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    fn steps(&self) -> u64 {
        self.optimizer.steps().into()
    }

    fn spent(&self) -> f64 {
        self.recipe.budget.spent(self.steps(), self.progress.elapsed)
    }

    fn curve(&self) -> &[Point] {
        &self.progress.curve
    }

    fn step(&mut self, cancel: &Cancel) -> Result<(), TrainError> {
        self.cancel = cancel.clone();
        let spent_before = self.spent();
        if self.steps().is_multiple_of(STEPS_PER_ROUND) {
            self.study()?;
        }
        let gradients = self.gradients()?;
        let rate = self.recipe.rate_at(self.steps(), spent_before);
        self.optimizer.step(&mut self.network, &gradients, rate)?;
        self.progress.record(&gradients, &mut self.clock);
        let spent = spent_before..self.spent();
        if let Some(share) = self.recipe.validation_due(self.steps(), spent, self.curve()) {
            self.validate(share)?;
        }
        Ok(())
    }

    fn best_guide(&self) -> Result<GuideFile, TrainError> {
        self.best
            .as_ref()
            .map_or_else(|| self.latest_guide(), |best| Ok(GuideFile::from_bytes(best)?))
    }

    fn checkpoint(&self) -> Result<GuideFile, TrainError> {
        let saved = Saved {
            recipe: self.recipe.clone(),
            progress: self.progress.clone(),
            lessons: self.buffer.lessons(),
        };
        let mut checkpoint = Checkpoint {
            state: serde_json::to_vec(&saved)?,
            tensors: self.optimizer.to_tensors()?,
        };
        if let Some(best) = &self.best {
            checkpoint.insert_bytes(BEST_GUIDE, best)?;
        }
        if let Some(Ok(path)) = self.language.path().map(std::path::absolute) {
            checkpoint.insert_bytes(LANGUAGE_FILE, path.to_string_lossy().as_bytes())?;
        }
        Ok(GuideFile { checkpoint: Some(checkpoint), ..self.latest_guide()? })
    }

    fn remarks(&self) -> String {
        let (sizes, (solved, added)) = (self.distribution().size, self.progress.exercises.tally());
        let own = (added > 0).then(|| format!(", own problems {solved} of {added} solved"));
        format!(", sizes {}..{}{}", sizes.start(), sizes.end(), own.unwrap_or_default())
    }
}
