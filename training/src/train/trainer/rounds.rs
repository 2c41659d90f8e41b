//! Draws a round of problems, searches them with the current guide, and buffers their lessons.

use std::ops::RangeInclusive;

use annai_guide::NeuralScorer;
use annai_kanren::Stop;
use rayon::prelude::*;

use super::Trainer;
use crate::generate::Generated;
use crate::random::{Purpose, stream};
use crate::train::lesson::Lesson;
use crate::train::{Budget, TrainError, Training};

pub(super) const STEPS_PER_ROUND: u64 = 16;
/// The steps that a guide gets on a training problem of a built-in language. One of a language file
/// may be far beyond it, and gets a number of steps for each choice in its program.
const SEARCH_STEPS: u64 = 200;
const SEARCH_STEPS_PER_CHOICE: u64 = 3;
const DRAWS_PER_SAMPLE: usize = 2;
/// A run that is shorter than a round draws fewer problems, but enough to meet a choice.
const FEWEST_PROBLEMS: usize = 16;
/// The buffer holds the lessons of this many rounds.
const BUFFERED_ROUNDS: usize = 16;

impl Trainer<'_> {
    /// Searches a round of new problems, and buffers their lessons.
    pub(super) fn study(&mut self) -> Result<(), TrainError> {
        let (evalo, scorer, count) =
            (self.language.evalo(), self.current_scorer()?, self.round_size());
        let (lessons, solved): (Vec<Lesson>, Vec<bool>) = self.generated_lessons(&scorer)?;
        let mut exercises = self.progress.exercises.clone();
        let random = &mut stream(Purpose::Exercises, self.recipe.seed, self.steps());
        let lessons = [lessons, exercises.practise(evalo, &scorer, count, random)?].concat();
        if self.cancel.is_cancelled() {
            return Err(Stop::Interrupted.into());
        }
        let (studied, solved) = (solved.len(), solved.iter().filter(|&&solved| solved).count());
        self.progress.solved.0 += solved as u64;
        self.progress.solved.1 += studied as u64;
        self.progress.exercises = exercises;
        if let Some(all) = self.generator.surveyed_sizes() {
            self.progress.curriculum.record(solved as f64 / studied.max(1) as f64, &all);
        }
        self.buffer.extend(lessons, BUFFERED_ROUNDS * count, evalo, &scorer)
    }

    /// The lessons of this round's problems, and whether the guide has solved each.
    fn generated_lessons(
        &self,
        scorer: &NeuralScorer,
    ) -> Result<(Vec<Lesson>, Vec<bool>), TrainError> {
        let distribution = self.distribution();
        let first = self.steps() / STEPS_PER_ROUND * *self.round_sizes().end() as u64;
        let indices = (first..first + self.round_size() as u64).into_par_iter();
        let problems = indices.filter(|_| !self.must_hurry()).filter_map(|index| {
            let random = &mut stream(Purpose::Training, self.recipe.seed, index);
            self.generator.draw(&distribution, random)
        });
        let lessons = problems.map_with(scorer.clone(), |scorer, problem| {
            let steps = self.search_steps(&problem);
            Lesson::new(self.language.evalo(), problem, scorer, steps)
        });
        lessons.collect()
    }

    /// The fewest and the most problems in a round.
    fn round_sizes(&self) -> RangeInclusive<usize> {
        let batch = self.recipe.batch_size;
        if self.language.path().is_none() { batch..=batch } else { batch.div_ceil(4)..=2 * batch }
    }

    /// A sample costs more to make than to learn from, so a round makes just enough for each to be
    /// drawn a few times. How many a problem gives depends on the language.
    fn round_size(&self) -> usize {
        let wanted = STEPS_PER_ROUND as usize * self.recipe.batch_size / DRAWS_PER_SAMPLE;
        let (fewest, most) = self.round_sizes().into_inner();
        let size = self.buffer.lessons_for(wanted).unwrap_or(most).clamp(fewest, most);
        match self.recipe.budget {
            Budget::Steps(steps @ ..STEPS_PER_ROUND) => (size * steps as usize)
                .div_ceil(STEPS_PER_ROUND as usize)
                .max(size.min(FEWEST_PROBLEMS)),
            _ => size,
        }
    }

    fn search_steps(&self, problem: &Generated) -> u64 {
        match self.language.path() {
            None => SEARCH_STEPS,
            Some(_) => SEARCH_STEPS_PER_CHOICE * (problem.clauses.len() as u64 + 2),
        }
    }

    /// Whether a round must be cut short. One of large problems could otherwise outlast the budget.
    fn must_hurry(&self) -> bool {
        let is_late =
            self.recipe.budget.spent(self.steps(), self.progress.elapsed + self.clock.elapsed())
                >= 1.0;
        self.cancel.is_cancelled() || (is_late && !self.buffer.is_empty())
    }
}
