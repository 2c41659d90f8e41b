//! Trains the guide of `scheme`, which reads a problem's examples once and says which options its
//! program takes. The generator knows those, so no search is needed to label a problem.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use annai_guide::{
    Adviser, Checkpoint, Device, GuideFile, Head, Kind, Network, Optimizer, OptimizerConfig,
    Origin, Part, Sample,
};
use annai_interp::{Language, Strategy, SuiteEntry, Syllabus, synthesize};
use annai_kanren::{Cancel, Description, Limits};
use rand::RngExt;
use rayon::prelude::*;

use super::{Budget, Point, Progress, Recipe, SHARDS, TrainError, Training, mean_gradients};
use crate::generate::scheme::{draw, entries};
use crate::random::{Purpose, stream};

const STEPS_PER_ROUND: u64 = 24;
const DRAWS_PER_ROUND: u64 = 12;
/// A batch takes its problems from this many rounds.
const POOLED_ROUNDS: u64 = 32;
/// The most draws whose features make up the vocabulary. A short run could not learn so many.
const SURVEYED_DRAWS: u64 = 96;
/// A problem has about this many options, each of which is a sample.
const SAMPLES_PER_PROBLEM: usize = 4;
/// One problem in this many is also shown without its description.
const BLANK_INTERVAL: usize = 4;
const VALIDATION_PROBLEMS: usize = 24;
const VALIDATION_STEPS: u64 = 300;

/// An encoded description, and the names of the options that its program takes.
type Labelled = (Arc<Part>, Vec<String>);

/// A training run for `scheme`. `pool` holds the problems of the rounds just before `next_round`,
/// which follow from the seed, so a checkpoint needs none of them.
pub struct AdviceTrainer<'a> {
    language: &'a Language,
    recipe: Recipe,
    device: Device,
    network: Network,
    /// Knows the network's vocabulary, and none of its later weights.
    encoder: Adviser,
    optimizer: Optimizer,
    pool: VecDeque<Vec<Labelled>>,
    next_round: u64,
    /// The problems of the first round, and others that it never trains on.
    tests: Option<[Vec<(String, SuiteEntry)>; 2]>,
    progress: Progress,
    clock: Instant,
}

impl<'a> AdviceTrainer<'a> {
    /// A run that has not begun.
    pub fn new(language: &'a Language, recipe: Recipe, device: Device) -> Result<Self, TrainError> {
        let draws = match recipe.budget {
            Budget::Steps(steps) => steps / 16,
            Budget::Time(time) => time.as_secs(),
        };
        let survey = draw(Purpose::Calibration, 0, 0..draws.clamp(2, SURVEYED_DRAWS));
        let descriptions: Vec<Description> =
            survey.par_iter().map(|it| Syllabus::describe(&it.given)).collect();
        // Features that are added later start at zero, so a rare one is never noise.
        let blank = Adviser::vocabulary(&[], Syllabus::options())?;
        let network = Network::new(recipe.network, blank, recipe.seed, Device::Cpu)?
            .with_vocabulary(Adviser::vocabulary(&descriptions, Syllabus::options())?)?
            .to_device(device)?;
        let optimizer = Optimizer::new(&network, OptimizerConfig::default())?;
        Self::with(language, (recipe, Progress::default()), device, network, optimizer)
    }

    /// The run that [`Training::checkpoint`] saved.
    pub fn resume(
        language: &'a Language,
        file: &GuideFile,
        device: Device,
    ) -> Result<Self, TrainError> {
        let network = file
            .network_for(language.name(), file.network.vocabulary().clone())?
            .to_device(device)?;
        let checkpoint = file.checkpoint.as_ref().ok_or(TrainError::NotACheckpoint)?;
        let optimizer =
            Optimizer::from_tensors(&network, OptimizerConfig::default(), &checkpoint.tensors)?;
        Self::with(language, serde_json::from_slice(&checkpoint.state)?, device, network, optimizer)
    }

    fn with(
        language: &'a Language,
        (recipe, progress): (Recipe, Progress),
        device: Device,
        network: Network,
        optimizer: Optimizer,
    ) -> Result<Self, TrainError> {
        recipe.check()?;
        if (recipe.network.kind, recipe.network.head) != (Kind::Lstm, Head::Clauses) {
            return Err(TrainError::Setting(
                "the guides that `scheme` can learn are lstm and pcfg, by the method annai",
            ));
        }
        let next_round =
            (u64::from(optimizer.steps()) / STEPS_PER_ROUND + 1).saturating_sub(POOLED_ROUNDS);
        let (pool, tests, clock) = (VecDeque::new(), None, Instant::now());
        Ok(Self {
            language,
            recipe,
            device,
            encoder: Adviser::new(network.clone()),
            network,
            optimizer,
            pool,
            next_round,
            tests,
            progress,
            clock,
        })
    }

    fn adviser(&self) -> Result<Adviser, TrainError> {
        Ok(Adviser::new(self.network.to_device(Device::Cpu)?))
    }

    fn fill_pool(&mut self) {
        while self.next_round <= self.steps() / STEPS_PER_ROUND {
            let first = self.next_round * DRAWS_PER_ROUND;
            let drawn = draw(Purpose::Training, self.recipe.seed, first..first + DRAWS_PER_ROUND);
            let encode = |given| self.encoder.encode(Some(&Syllabus::describe(given)));
            let labelled =
                drawn.par_iter().map(|it| (encode(&it.given), it.options.clone())).collect();
            self.pool.push_back(labelled);
            self.pool.drain(..self.pool.len().saturating_sub(POOLED_ROUNDS as usize));
            self.next_round += 1;
        }
    }

    /// The samples of a problem stay together, so that its examples are embedded once.
    fn shards(&self) -> Vec<Vec<Sample>> {
        let random = &mut stream(Purpose::Batches, self.recipe.seed, self.steps());
        let (encoder, blank) = (&self.encoder, self.encoder.encode(None));
        let mut shards = vec![Vec::new(); if self.device == Device::Cpu { SHARDS } else { 1 }];
        for index in 0..self.recipe.batch_size.div_ceil(SAMPLES_PER_PROBLEM) {
            let round = &self.pool[random.random_range(0..self.pool.len())];
            let Some((description, options)) =
                round.get(random.random_range(0..round.len().max(1)))
            else {
                continue;
            };
            let shard = index / BLANK_INTERVAL % shards.len();
            shards[shard].extend(encoder.samples(description, options));
            shards[shard].extend(
                encoder.samples(&blank, if index % BLANK_INTERVAL == 0 { options } else { &[] }),
            );
        }
        shards.retain(|shard| !shard.is_empty());
        shards
    }

    fn validate(&mut self, share: f64) -> Result<(), TrainError> {
        let (adviser, language, seed) = (self.adviser()?, self.language, self.recipe.seed);
        let count = (share * VALIDATION_PROBLEMS as f64).ceil() as usize;
        let tests = self.tests.get_or_insert_with(|| {
            [(Purpose::Training, seed), (Purpose::Validation, 0)]
                .map(|(purpose, seed)| entries(purpose, count, seed))
        });
        let is_solved = |(_, entry): &&(String, SuiteEntry)| {
            let limits = Limits { steps: Some(VALIDATION_STEPS), ..Limits::default() };
            let outcome = synthesize(
                &entry.problem,
                language,
                Strategy::Guided(&mut adviser.clone()),
                limits,
            );
            outcome
                .ok()
                .and_then(|it| it.program)
                .is_some_and(|it| language.passes(&entry.problem, &it, &entry.held_out))
        };
        let [training_solved, validation_solved] = tests
            .each_ref()
            .map(|tests| tests.par_iter().filter(is_solved).count() as f64 / tests.len() as f64);
        let (loss, steps) = std::mem::take(&mut self.progress.loss);
        self.progress.curve.push(Point {
            step: self.steps(),
            loss: loss / steps as f64,
            training_solved,
            validation_solved,
        });
        Ok(())
    }
}

impl Training for AdviceTrainer<'_> {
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

    fn step(&mut self, _: &Cancel) -> Result<(), TrainError> {
        let spent_before = self.spent();
        self.fill_pool();
        let shards = self.shards();
        let gradients = mean_gradients(&self.network, shards.par_iter().map(|shard| shard.iter()))?;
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
        let Recipe { command, seed, .. } = self.recipe.clone();
        let origin =
            Origin { language: self.language.name().into(), command, seed, ..Origin::default() };
        Ok(GuideFile { network: self.network.to_device(Device::Cpu)?, origin, checkpoint: None })
    }

    fn checkpoint(&self) -> Result<GuideFile, TrainError> {
        let state = serde_json::to_vec(&(&self.recipe, &self.progress))?;
        Ok(GuideFile {
            checkpoint: Some(Checkpoint { state, tensors: self.optimizer.to_tensors()? }),
            ..self.best_guide()?
        })
    }
}
