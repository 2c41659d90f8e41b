//! Draws problems by running a language's own relations with random choices.

mod built_in;
mod histogram;
mod language_file;
pub(crate) mod scheme;

use std::ops::RangeInclusive;

use annai_interp::Interpreter;
use annai_problem::SuiteEntry;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use built_in::BuiltInSampler;

pub use histogram::Histograms;
use language_file::FileSampler;

use crate::random::{Purpose, Random, stream};
use crate::sampling::{Distribution, GenerateError, Generated, reopen};

/// How many sizes the problems of a language file are spread over, unless others are asked for.
const USUAL_SIZES: usize = 20;
/// The most problems that are drawn in parallel at once.
const MAX_BATCH: usize = 1024;
/// How many targets in a row may give nothing new before the generator gives up.
const MAX_MISSES: usize = 2000;
/// A target of a language file takes far longer.
const MAX_FILE_MISSES: usize = 100;

/// Draws problems for one language. What it draws depends only on the seed and the distribution.
pub struct Generator<'a> {
    language: &'a Interpreter,
    sampler: Sampler<'a>,
}

enum Sampler<'a> {
    BuiltIn(BuiltInSampler<'a>),
    File(FileSampler<'a>),
}

impl<'a> Generator<'a> {
    /// A generator that has sampled the language, which takes a fraction of a second.
    pub fn new(language: &'a Interpreter) -> Result<Self, GenerateError> {
        let sampler = match language.path() {
            None => Sampler::BuiltIn(BuiltInSampler::new(language)?),
            Some(_) => Sampler::File(FileSampler::new(language)?),
        };
        Ok(Self { language, sampler })
    }

    /// The problems that suit the language, unless others are asked for.
    pub fn usual_distribution(&self) -> Distribution {
        self.program_sizes().map_or_else(Distribution::default, |sizes| {
            let (smallest, largest) = sizes.into_inner();
            Distribution::of_any_input(smallest..=largest.min(smallest + USUAL_SIZES - 1))
        })
    }

    /// For a language file, the sizes of program that it was seen to have.
    pub(crate) fn program_sizes(&self) -> Option<RangeInclusive<usize>> {
        let Sampler::File(sampler) = &self.sampler else { return None };
        let within = |size: &usize| Distribution::MAX.min(*size);
        Some(within(sampler.sizes.start())..=within(sampler.sizes.end()))
    }

    /// The names of the clauses that programs are made of.
    pub fn forms(&self) -> Vec<&str> {
        let choices = self.language.evalo().sites().filter(|site| site.clauses().len() > 1);
        choices.flat_map(|site| site.clauses()).collect()
    }

    /// `count` problems with distinct programs, each also as it stands in a suite.
    pub fn suite(
        &self,
        distribution: &Distribution,
        count: usize,
        seed: u64,
    ) -> Result<Vec<(Generated, SuiteEntry)>, GenerateError> {
        let problems =
            self.up_to(distribution, count, |index| stream(Purpose::Suite, seed, index))?;
        if problems.len() < count {
            return Err(GenerateError::Exhausted(problems.len()));
        }
        let entries = problems.into_iter().zip(1..).map(|(problem, number)| {
            let entry = problem.to_entry(self.language, format!("generated-{number}"))?;
            Ok((self.with_fillers(problem, &entry), entry))
        });
        entries.collect()
    }

    /// A drawn program has any atom where no row goes, and one that is shown must be of the language.
    fn with_fillers(&self, problem: Generated, entry: &SuiteEntry) -> Generated {
        let Sampler::File(_) = self.sampler else { return problem };
        let rows = [&problem.given[..], &problem.held_out].concat();
        let open = reopen(self.language.evalo(), &problem.program, &rows);
        let filled = self.language.encode(&entry.problem).ok().and_then(|it| it.decode(&open));
        let program = filled.and_then(|text| text.parse().ok()).unwrap_or(problem.program);
        Generated { program, ..problem }
    }

    /// `count` problems with distinct programs, or as many as can be found.
    pub(crate) fn up_to(
        &self,
        distribution: &Distribution,
        count: usize,
        stream: impl Fn(u64) -> Random + Sync,
    ) -> Result<Vec<Generated>, GenerateError> {
        distribution.check()?;
        let (mut problems, mut seen, mut drawn, mut misses) =
            (Vec::new(), FxHashSet::default(), 0, 0);
        while problems.len() < count && misses <= self.patience() {
            let fewest = rayon::current_num_threads().min(MAX_BATCH);
            let indices = drawn..drawn + (count - problems.len()).clamp(fewest, MAX_BATCH) as u64;
            drawn = indices.end;
            let batch: Vec<_> = indices
                .into_par_iter()
                .map(|index| self.draw(distribution, &mut stream(index)))
                .collect();
            for problem in batch {
                let new = problem.filter(|problem| seen.insert(problem.program.clone()));
                misses = if new.is_some() { 0 } else { misses + 1 };
                problems.extend(new);
            }
        }
        problems.truncate(count);
        Ok(problems)
    }

    /// One problem, unless every attempt at its target was degenerate or of the wrong size.
    pub(crate) fn draw(
        &self,
        distribution: &Distribution,
        random: &mut Random,
    ) -> Option<Generated> {
        match &self.sampler {
            Sampler::BuiltIn(sampler) => sampler.draw(distribution, random),
            Sampler::File(sampler) => sampler.draw(distribution, random),
        }
    }

    fn patience(&self) -> usize {
        if matches!(self.sampler, Sampler::BuiltIn(_)) { MAX_MISSES } else { MAX_FILE_MISSES }
    }
}
