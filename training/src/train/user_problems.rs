//! A user's own problems, without programs. Those that the guide solves become episodes.

use annai_guide::NeuralScorer;
use annai_interp::Interpreter;
use annai_kanren::{Relation, Value};
use annai_problem::{Problem, SuiteEntry};
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::TrainError;
use super::episode::{Episode, attempt};
use super::text::{Text, rows};
use crate::random::Random;
use crate::sampling::fits;

/// The steps of a problem's first search. Each failure doubles them, this many times at most.
const FIRST_STEPS: u64 = 128;
const MAX_DOUBLINGS: u32 = 6;
/// The steps that each round adds to the allowance, for each of its generated problems.
const STEPS_PER_PROBLEM: u64 = 16;
/// A round has one of these episodes for every so many generated ones, at most.
const GENERATED_PER_EPISODE: usize = 4;

#[derive(Clone, Serialize, Deserialize)]
struct UserProblem {
    given: Vec<(Text, Text)>,
    held_out: Vec<(Text, Text)>,
    /// The shortest program so far.
    program: Option<Text>,
    failures: u32,
}

/// The problems take turns from `next` on, for as long as the `allowance` of steps lasts.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct UserProblems {
    all: Vec<UserProblem>,
    next: usize,
    allowance: u64,
}

impl UserProblems {
    pub(super) fn add(
        &mut self,
        language: &Interpreter,
        entry: &SuiteEntry,
    ) -> Result<(), TrainError> {
        let text = |problem: &Problem| {
            let encoding = language.encode(problem).map_err(Box::new)?;
            if encoding.term().as_pair().is_some() {
                return Err(TrainError::Sketch(entry.name.clone()));
            }
            let calls = encoding.calls().into_iter();
            Ok(calls.map(|call| (Text(call[1].clone()), Text(call[2].clone()))).collect())
        };
        let held_out = match &entry.held_out[..] {
            [] => Vec::new(),
            examples => text(&Problem::from_examples(examples.to_vec()).map_err(Box::new)?)?,
        };
        let given = text(&entry.problem)?;
        self.all.push(UserProblem { given, held_out, program: None, failures: 0 });
        Ok(())
    }

    /// How many are solved, and how many there are.
    pub(super) fn tally(&self) -> (usize, usize) {
        (self.all.iter().filter(|it| it.program.is_some()).count(), self.all.len())
    }

    /// Searches those whose turn it is, in a round of `round_size` generated problems, and returns
    /// the episodes of some that are solved.
    pub(super) fn search(
        &mut self,
        evalo: &Relation,
        scorer: &NeuralScorer,
        round_size: usize,
        random: &mut Random,
    ) -> Result<Vec<Episode>, TrainError> {
        let indices = self.take_turns(STEPS_PER_PROBLEM * round_size as u64);
        let searched = indices.par_iter().map_with(scorer.clone(), |scorer, &index| {
            let problem = &self.all[index];
            attempt(evalo, &rows(&problem.given), scorer, problem.steps())
        });
        for (&index, found) in indices.iter().zip(searched.collect::<Result<Vec<_>, _>>()?) {
            self.all[index].record(evalo, found);
        }
        let solved: Vec<&UserProblem> = self.all.iter().filter(|it| it.program.is_some()).collect();
        let chosen = solved.sample(random, round_size.div_ceil(GENERATED_PER_EPISODE));
        let episode = |it: &&UserProblem| Some(Episode::of(it.program.clone()?.0, rows(&it.given)));
        Ok(chosen.filter_map(episode).collect())
    }

    fn take_turns(&mut self, steps: u64) -> Vec<usize> {
        self.allowance = (self.allowance + steps).min(steps + (FIRST_STEPS << MAX_DOUBLINGS));
        let mut indices = Vec::new();
        while let Some(problem) = self.all.get(self.next).filter(|_| indices.len() < self.all.len())
            && let Some(left) = self.allowance.checked_sub(problem.steps())
        {
            indices.push(self.next);
            (self.allowance, self.next) = (left, (self.next + 1) % self.all.len());
        }
        indices
    }
}

impl UserProblem {
    fn steps(&self) -> u64 {
        FIRST_STEPS << if self.program.is_some() { 0 } else { self.failures.min(MAX_DOUBLINGS) }
    }

    /// A program counts only if it also fits the held-out examples, which no search sees.
    fn record(&mut self, evalo: &Relation, found: Option<Value>) {
        let found = found.filter(|program| fits(evalo, program, &rows(&self.held_out))).map(Text);
        self.failures = self.failures.saturating_add(found.is_none().into());
        self.program =
            self.program.take().into_iter().chain(found).min_by_key(|it| it.0.parts().count());
    }
}
