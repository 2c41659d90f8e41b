//! Trains the guide of `scheme`, which reads a problem's examples once and says which options its
//! program takes. The generator knows those, so no search is needed to label a problem.

use std::collections::VecDeque;
use std::sync::Arc;

use annai_guide::{
    Adviser, Device, Gradients, GuideFile, Head, Kind, Network, Origin, Part, Sample,
};
use annai_kanren::{Cancel, Limits};
use annai_problem::SuiteEntry;
use annai_scheme::{describe, options};
use annai_synth::Strategy;
use rand::RngExt;
use rayon::prelude::*;

use super::task::{AnyTask, Run, Scores, Task};
use super::{Budget, Recipe, TrainError};
use crate::generate::scheme::{draw, entries};
use crate::random::{Purpose, stream};
use crate::{Language, NeuralRater, synthesize};

const STEPS_PER_ROUND: u64 = 24;
const DRAWS_PER_ROUND: u64 = 12;
/// A batch takes its problems from this many rounds.
const POOLED_ROUNDS: u64 = 32;
/// The most draws whose features make up the vocabulary. A short run could not learn so many.
const VOCABULARY_DRAWS: u64 = 96;
const STEPS_PER_VOCABULARY_DRAW: u64 = 16;
/// A problem has about this many options, each of which is a sample.
const SAMPLES_PER_PROBLEM: usize = 4;
/// One problem in this many is also shown without its description.
const BLANK_INTERVAL: usize = 4;
const VALIDATION_PROBLEMS: usize = 24;
const VALIDATION_STEPS: u64 = 300;

/// An encoded description, and the names of the options that its program takes.
type Labelled = (Arc<Part>, Vec<String>);

/// `pool` holds the problems of the rounds just before `next_round`, which follow from the seed, so
/// a checkpoint needs none of them.
struct SchemeTask<'a> {
    language: &'a Language,
    /// Knows the network's vocabulary, and none of its later weights.
    encoder: Adviser,
    pool: VecDeque<Vec<Labelled>>,
    next_round: u64,
    /// The problems of the first round, and others that it never trains on.
    tests: Option<[Vec<(String, SuiteEntry)>; 2]>,
}

pub(super) fn start(
    language: &Language,
    recipe: Recipe,
    device: Device,
) -> Result<(AnyTask<'_>, Run), TrainError> {
    let draws = match recipe.budget {
        Budget::Steps(steps) => steps / STEPS_PER_VOCABULARY_DRAW,
        Budget::Time(time) => time.as_secs(),
    };
    let drawn = draw(Purpose::Calibration, 0, 0..draws.clamp(2, VOCABULARY_DRAWS));
    let descriptions: Vec<_> =
        drawn.par_iter().map(|problem| describe(&problem.given).tokens).collect();
    // Features that are added later start at zero, so a rare one is never noise.
    let blank = Adviser::vocabulary([], options())?;
    let network = Network::new(recipe.network, blank, recipe.seed, Device::Cpu)?
        .with_vocabulary(Adviser::vocabulary(descriptions.iter().map(Vec::as_slice), options())?)?;
    Ok((task(language, &network)?, Run::new(recipe, &network, device)?))
}

pub(super) fn resume<'a>(
    language: &'a Language,
    file: &GuideFile,
) -> Result<AnyTask<'a>, TrainError> {
    task(language, &file.network_for(language.name(), file.network.vocabulary().clone())?)
}

fn task<'a>(language: &'a Language, network: &Network) -> Result<AnyTask<'a>, TrainError> {
    if (network.config().kind, network.config().head) != (Kind::Lstm, Head::Clauses) {
        return Err(TrainError::Setting(
            "the guides that `scheme` can learn are lstm and pcfg, by the method annai",
        ));
    }
    let encoder = Adviser::new(network.clone());
    Ok(Box::new(SchemeTask {
        language,
        encoder,
        pool: VecDeque::new(),
        next_round: 0,
        tests: None,
    }))
}

impl Task for SchemeTask<'_> {
    fn gradients(&mut self, run: &mut Run, _: &Cancel) -> Result<Gradients, TrainError> {
        self.fill_pool(run);
        run.gradients(self.shards(run).par_iter().map(|shard| shard.iter()))
    }

    fn validate(&mut self, run: &mut Run, share: f64) -> Result<Scores, TrainError> {
        let (adviser, language) =
            (NeuralRater(Adviser::new(run.network.to_device(Device::Cpu)?)), self.language);
        let problems = (share * VALIDATION_PROBLEMS as f64).ceil() as usize;
        let tests = self.tests.get_or_insert_with(|| {
            [(Purpose::Training, run.recipe.seed), (Purpose::Validation, 0)]
                .map(|(purpose, seed)| entries(purpose, problems, seed))
        });
        let is_solved = |(_, entry): &&(String, SuiteEntry)| solves(&adviser, language, entry);
        let [training_solved, validation_solved] = tests
            .each_ref()
            .map(|tests| tests.par_iter().filter(is_solved).count() as f64 / tests.len() as f64);
        Ok(Scores { training_solved, validation_solved, problems })
    }

    fn guide(&self, run: &Run, origin: Origin) -> Result<GuideFile, TrainError> {
        Ok(GuideFile { network: run.network.to_device(Device::Cpu)?, origin, checkpoint: None })
    }
}

fn solves(adviser: &NeuralRater, language: &Language, entry: &SuiteEntry) -> bool {
    let limits = Limits { steps: Some(VALIDATION_STEPS), ..Limits::default() };
    let outcome = synthesize(&entry.problem, language, Strategy::Advised(adviser), limits);
    let program = outcome.ok().and_then(|outcome| outcome.program);
    program.is_some_and(|program| language.passes(&entry.problem, &program, &entry.held_out))
}

impl SchemeTask<'_> {
    fn fill_pool(&mut self, run: &Run) {
        let end = run.steps() / STEPS_PER_ROUND + 1;
        for round in self.next_round.max(end.saturating_sub(POOLED_ROUNDS))..end {
            let first = round * DRAWS_PER_ROUND;
            let drawn = draw(Purpose::Training, run.recipe.seed, first..first + DRAWS_PER_ROUND);
            let encode = |given| self.encoder.encode(Some(&describe(given).tokens));
            let labelled =
                drawn.par_iter().map(|problem| (encode(&problem.given), problem.options.clone()));
            self.pool.push_back(labelled.collect());
        }
        self.pool.drain(..self.pool.len().saturating_sub(POOLED_ROUNDS as usize));
        self.next_round = end;
    }

    /// The samples of a problem stay together, so that its examples are embedded once.
    fn shards(&self, run: &Run) -> Vec<Vec<Sample>> {
        let random = &mut stream(Purpose::Batches, run.recipe.seed, run.steps());
        let (encoder, blank) = (&self.encoder, self.encoder.encode(None));
        let mut shards = vec![Vec::new(); run.shard_count()];
        for index in 0..run.recipe.batch_size.div_ceil(SAMPLES_PER_PROBLEM) {
            let round = &self.pool[random.random_range(0..self.pool.len())];
            let Some((description, options)) =
                round.get(random.random_range(0..round.len().max(1)))
            else {
                continue;
            };
            let shard = index / BLANK_INTERVAL % shards.len();
            shards[shard].extend(encoder.samples(description, options));
            if index % BLANK_INTERVAL == 0 {
                shards[shard].extend(encoder.samples(&blank, options));
            }
        }
        shards.retain(|shard| !shard.is_empty());
        shards
    }
}
