//! Judges a guide on generated problems that reach beyond the sizes that it starts with.

use annai_guide::NeuralScorer;
use annai_kanren::Relation;
use rayon::prelude::*;

use super::TrainError;
use super::episode::attempt;
use crate::generate::Generator;
use crate::random::{Purpose, stream};
use crate::sampling::{Distribution, Generated, fits};

const PROBLEMS: usize = 60;
/// A search may take this many steps for each choice in the generator's program.
const STEPS_PER_CHOICE: u64 = 3;

/// The same problems in every run, whatever its seed, so that runs can be compared.
pub(super) struct Validation(pub(super) Vec<Generated>);

impl Validation {
    /// This share of the problems.
    pub(super) fn new(generator: &Generator<'_>, share: f64) -> Result<Self, TrainError> {
        let larger = match generator.program_sizes() {
            // How far a guide will get is not known, so some problems must be within its reach.
            Some(sizes) => {
                let largest = (*sizes.end()).min(sizes.start() + 49);
                Distribution::of_any_input(*sizes.start()..=largest)
            }
            None => Distribution {
                size: 21..=50,
                depth: 1..=12,
                length: 4..=24,
                examples: 4..=6,
                ..Distribution::default()
            },
        };
        let stream = |index| stream(Purpose::Validation, 0, index);
        Ok(Self(generator.up_to(&larger, (share * PROBLEMS as f64).ceil() as usize, stream)?))
    }

    /// The share of the problems that are solved, with a program that fits the held-out examples and
    /// is not much longer than the generator's.
    pub(super) fn solved_by(
        &self,
        evalo: &Relation,
        scorer: &NeuralScorer,
    ) -> Result<f64, TrainError> {
        let attempts = self.0.par_iter().map_with(scorer.clone(), |scorer, problem| {
            let steps = STEPS_PER_CHOICE * problem.clauses.len() as u64;
            let longest = problem.program.parts().count() * 5 / 4;
            let is_good = |program| {
                fits(evalo, program, &problem.held_out) && program.parts().count() <= longest
            };
            Ok(usize::from(
                attempt(evalo, &problem.given, scorer, steps)?.as_ref().is_some_and(is_good),
            ))
        });
        Ok(attempts.sum::<Result<usize, TrainError>>()? as f64 / self.0.len().max(1) as f64)
    }
}
