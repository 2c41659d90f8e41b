//! Trains a guide on its own searches of generated problems.
//!
//! Each round draws problems, searches them with the current guide, and replays the best known
//! program of each into the buffer. The round's batches come from there.

use std::ops::RangeInclusive;

use annai_guide::{Device, Gradients, GuideFile, NeuralScorer, Origin, Settings, Vocabulary};
use annai_interp::Interpreter;
use annai_kanren::{Cancel, Stop};
use annai_synth::Language;
use rayon::prelude::*;

use super::buffer::Buffer;
use super::episode::Episode;
use super::task::{AnyTask, Run, Scores, Task};
use super::validation::Validation;
use super::{Budget, Recipe, TrainError};
use crate::generate::Generator;
use crate::random::{Purpose, stream};
use crate::sampling::{Distribution, Generated};

const STEPS_PER_ROUND: u64 = 16;
/// The steps that a guide gets on a training problem of a built-in language. One of a language file
/// may be far beyond it, and gets a number of steps for each choice in its program.
const SEARCH_STEPS: u64 = 200;
const SEARCH_STEPS_PER_CHOICE: u64 = 3;
const DRAWS_PER_SAMPLE: usize = 2;
/// A run that is shorter than a round draws fewer problems, but enough to meet a choice.
const FEWEST_PROBLEMS: usize = 16;
/// The buffer holds the episodes of this many rounds.
const BUFFERED_ROUNDS: usize = 16;

/// `scorer` supplies the encoder, and none of the run's later weights.
struct SearchTask<'a> {
    language: &'a Interpreter,
    generator: Generator<'a>,
    scorer: NeuralScorer,
    buffer: Buffer,
    /// Drawn when first needed, since that takes a few seconds.
    validation: Option<Validation>,
}

pub(super) fn start(
    language: &Interpreter,
    recipe: Recipe,
    device: Device,
) -> Result<(AnyTask<'_>, Run), TrainError> {
    let settings = match language.path() {
        None => Settings::for_network(&recipe.network),
        Some(_) => Settings::for_any_language(&recipe.network),
    };
    let scorer = NeuralScorer::untrained(language.evalo(), recipe.network, settings, recipe.seed)?;
    let run = Run::new(recipe, scorer.network(), device)?;
    Ok((task(language, scorer, Vec::new())?, run))
}

pub(super) fn resume<'a>(
    language: &'a Interpreter,
    file: &GuideFile,
    episodes: Vec<Episode>,
) -> Result<AnyTask<'a>, TrainError> {
    let scorer = NeuralScorer::from_file(file, language.name(), language.evalo())?;
    let refuted =
        || episodes.par_iter().find_map_first(|episode| episode.refutation(language.evalo()));
    match difference(file.network.vocabulary(), scorer.network().vocabulary()).or_else(refuted) {
        Some(change) => Err(TrainError::LanguageChanged(change)),
        None => task(language, scorer, episodes),
    }
}

fn task(
    language: &Interpreter,
    scorer: NeuralScorer,
    episodes: Vec<Episode>,
) -> Result<AnyTask<'_>, TrainError> {
    let (generator, mut buffer) = (Generator::new(language)?, Buffer::default());
    buffer.extend(episodes, usize::MAX, language.evalo(), &scorer)?;
    Ok(Box::new(SearchTask { language, generator, scorer, buffer, validation: None }))
}

/// How a language's vocabulary has changed, in words, if it has.
fn difference(old: &Vocabulary, new: &Vocabulary) -> Option<String> {
    let clause_beyond = |one: &Vocabulary, other: &Vocabulary, verb: &str| {
        let clause = one.clauses().iter().find(|clause| !other.clauses().contains(clause))?;
        Some(format!("it has {verb} the clause `{clause}`"))
    };
    let otherwise = || (old != new).then(|| "its constants or its clauses differ".into());
    clause_beyond(new, old, "gained").or_else(|| clause_beyond(old, new, "lost")).or_else(otherwise)
}

impl Task for SearchTask<'_> {
    fn gradients(&mut self, run: &mut Run, cancel: &Cancel) -> Result<Gradients, TrainError> {
        if run.steps().is_multiple_of(STEPS_PER_ROUND) {
            self.search_round(run, cancel)?;
        }
        let random = &mut stream(Purpose::Batches, run.recipe.seed, run.steps());
        let batch = self.buffer.batch(run.recipe.batch_size, random)?;
        let shards = batch.par_chunks(batch.len().div_ceil(run.shard_count()));
        run.gradients(shards.map(|shard| shard.iter().copied()))
    }

    fn validate(&mut self, run: &mut Run, share: f64) -> Result<Scores, TrainError> {
        let scorer = self.scorer.with_network(&run.network)?;
        let problems = match &mut self.validation {
            Some(problems) => problems,
            undrawn => undrawn.insert(Validation::new(&self.generator, share)?),
        };
        let validation_solved = problems.solved_by(self.language.evalo(), &scorer)?;
        let (solved, searched) = std::mem::take(&mut run.progress.solved);
        let training_solved = match run.progress.curve.last() {
            Some(previous) if searched == 0 => previous.training_solved,
            _ => solved as f64 / searched.max(1) as f64,
        };
        Ok(Scores { training_solved, validation_solved, problems: problems.0.len() })
    }

    fn guide(&self, run: &Run, origin: Origin) -> Result<GuideFile, TrainError> {
        Ok(self.scorer.with_network(&run.network)?.to_file(origin)?)
    }

    fn episodes(&self) -> Vec<Episode> {
        self.buffer.episodes()
    }

    fn remarks(&self, run: &Run) -> String {
        let (sizes, (solved, added)) =
            (self.distribution(run).size, run.progress.user_problems.tally());
        let own = (added > 0).then(|| format!(", own problems {solved} of {added} solved"));
        format!(", sizes {}..{}{}", sizes.start(), sizes.end(), own.unwrap_or_default())
    }
}

impl SearchTask<'_> {
    /// The problems that are generated now.
    fn distribution(&self, run: &Run) -> Distribution {
        let problems = run.recipe.problems.clone();
        match self.generator.program_sizes().filter(|_| run.recipe.grows) {
            Some(all) => Distribution { size: run.progress.curriculum.sizes(&all), ..problems },
            None => problems,
        }
    }

    /// Searches a round of new problems, and buffers their episodes.
    fn search_round(&mut self, run: &mut Run, cancel: &Cancel) -> Result<(), TrainError> {
        let (evalo, count) = (self.language.evalo(), self.round_size(&run.recipe));
        let scorer = self.scorer.with_network(&run.network)?;
        let (mut episodes, solved) = self.search_generated(run, &scorer, cancel)?;
        let mut user_problems = run.progress.user_problems.clone();
        let random = &mut stream(Purpose::UserProblems, run.recipe.seed, run.steps());
        episodes.extend(user_problems.search(evalo, &scorer, count, random)?);
        if cancel.is_cancelled() {
            return Err(Stop::Interrupted.into());
        }
        let (searched, solved) = (solved.len(), solved.iter().filter(|&&solved| solved).count());
        run.progress.solved.0 += solved as u64;
        run.progress.solved.1 += searched as u64;
        run.progress.user_problems = user_problems;
        if let Some(all) = self.generator.program_sizes() {
            run.progress.curriculum.record(solved as f64 / searched.max(1) as f64, &all);
        }
        self.buffer.extend(episodes, BUFFERED_ROUNDS * count, evalo, &scorer)
    }

    /// The episodes of this round's problems, and whether the guide has solved each.
    fn search_generated(
        &self,
        run: &Run,
        scorer: &NeuralScorer,
        cancel: &Cancel,
    ) -> Result<(Vec<Episode>, Vec<bool>), TrainError> {
        let (recipe, distribution) = (&run.recipe, self.distribution(run));
        let first = run.steps() / STEPS_PER_ROUND * *self.round_sizes(recipe).end() as u64;
        let indices = (first..first + self.round_size(recipe) as u64).into_par_iter();
        // A round of large problems could outlast the budget.
        let must_stop = || cancel.is_cancelled() || (run.is_late() && !self.buffer.is_empty());
        let problems = indices.filter(|_| !must_stop()).filter_map(|index| {
            self.generator.draw(&distribution, &mut stream(Purpose::Training, recipe.seed, index))
        });
        let episodes = problems.map_with(scorer.clone(), |scorer, problem| {
            let steps = self.search_steps(&problem);
            Episode::new(self.language.evalo(), problem, scorer, steps)
        });
        episodes.collect()
    }

    /// The fewest and the most problems in a round.
    fn round_sizes(&self, recipe: &Recipe) -> RangeInclusive<usize> {
        let batch = recipe.batch_size;
        if self.language.path().is_none() { batch..=batch } else { batch.div_ceil(4)..=2 * batch }
    }

    /// A sample costs more to make than to learn from, so a round makes just enough for each to be
    /// drawn a few times. How many a problem gives depends on the language.
    fn round_size(&self, recipe: &Recipe) -> usize {
        let wanted = STEPS_PER_ROUND as usize * recipe.batch_size / DRAWS_PER_SAMPLE;
        let (fewest, most) = self.round_sizes(recipe).into_inner();
        let size = self.buffer.episodes_for(wanted).unwrap_or(most).clamp(fewest, most);
        let Budget::Steps(steps @ ..STEPS_PER_ROUND) = recipe.budget else { return size };
        (size * steps as usize).div_ceil(STEPS_PER_ROUND as usize).max(size.min(FEWEST_PROBLEMS))
    }

    fn search_steps(&self, problem: &Generated) -> u64 {
        match self.language.path() {
            None => SEARCH_STEPS,
            Some(_) => SEARCH_STEPS_PER_CHOICE * (problem.clauses.len() as u64 + 2),
        }
    }
}
