//! Draws problems by running a language's own relations with random choices.
//!
//! A program comes first, from `evalo` with nothing known. That also gives the least that an input
//! must be for the program to run, and `inputo` then grows each example's input from there.

mod atoms;
mod degenerate;
mod distribution;
mod evaluate;
mod grammar;
mod histogram;
mod inputs;
mod walk;

use annai_interp::{Example, Language, Problem, ProblemError, SuiteEntry};
use annai_kanren::{Atom, LoadError, Value};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use atoms::{Alphabet, substitute};
use degenerate::is_degenerate;
use distribution::Target;
pub use distribution::{Distribution, Shape};
pub(crate) use evaluate::{Row, fits, output_of, synthesis_query};
use grammar::Grammar;
pub use histogram::Histograms;
use inputs::Inputs;
use walk::{ClauseId, Walk, Walker};

use crate::random::{Purpose, Random, stream};

const CALIBRATION_ROUNDS: u64 = 5;
const CALIBRATION_DRAWS: u64 = 500;
const PROBES: usize = 2;
/// The fewest programs that are drawn in search of one that meets its target.
const ATTEMPTS: usize = 40;
/// The most problems that are drawn in parallel at once.
const MAX_BATCH: usize = 1024;
/// How many targets in a row may give nothing new before the generator gives up.
const MAX_MISSES: usize = 2000;

/// Why problems cannot be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// The language lacks `inputo`.
    #[error(transparent)]
    Language(#[from] LoadError),
    /// The language gave examples that do not make a problem.
    #[error(transparent)]
    Problem(#[from] ProblemError),
    /// A range of the distribution cannot be drawn from.
    #[error("the range of `{name}` must run upwards, within {least} to {}", Distribution::MAX)]
    Range {
        /// The name of the range.
        name: &'static str,
        /// The least value that it may hold.
        least: usize,
    },
    /// Too few distinct problems fit the distribution.
    #[error(
        "too few distinct problems fit (found: {0}); ask for fewer, or for a wider range of sizes"
    )]
    Exhausted(usize),
}

/// A drawn problem, with the program that it came from.
#[derive(Clone, Debug)]
pub struct Generated {
    /// The program, as a term of the language.
    pub program: Value,
    /// The choices that made the program, by name.
    pub clauses: Vec<String>,
    /// The depth and length of the first input.
    pub shape: Shape,
    pub(crate) given: Vec<Row>,
    pub(crate) held_out: Vec<Row>,
}

impl Generated {
    fn to_entry(&self, language: &Language, name: String) -> Result<SuiteEntry, ProblemError> {
        let examples = |rows: &[Row]| -> Vec<Example> {
            rows.iter().filter_map(|(input, output)| language.example(input, output)).collect()
        };
        let problem = Problem::from_examples(examples(&self.given))?;
        Ok(SuiteEntry { name, problem, held_out: examples(&self.held_out) })
    }
}

/// Draws problems for one language. What it draws depends only on the seed and the distribution.
pub struct Generator<'a> {
    language: &'a Language,
    evalo: Walker,
    inputs: Inputs,
    clause_names: Vec<String>,
    named_atoms: Vec<Value>,
    grammar: Grammar,
    useful_clauses: Vec<ClauseId>,
    /// Short programs that behave differently, to stand in for a part that may be unused.
    probes: Vec<Value>,
}

impl<'a> Generator<'a> {
    /// A generator that has sampled the language, which takes a fraction of a second.
    pub fn new(language: &'a Language) -> Result<Self, GenerateError> {
        let evalo = Walker::new(language.evalo().clone());
        let is_writable = |atom: &Atom| !matches!(atom, Atom::Unique(_));
        let mut generator = Self {
            language,
            inputs: Inputs(Walker::new(language.program().relation("inputo")?)),
            clause_names: evalo.clause_names(),
            named_atoms: evalo.relation.atoms().filter(is_writable).map(Value::from).collect(),
            evalo,
            grammar: Grammar::default(),
            useful_clauses: Vec::new(),
            probes: Vec::new(),
        };
        generator.calibrate();
        Ok(generator)
    }

    /// The names of the clauses that programs are made of.
    pub fn forms(&self) -> Vec<&str> {
        let choices = self.evalo.relation.sites().filter(|site| site.clauses().len() > 1);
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
            self.distinct(distribution, count, |index| stream(Purpose::Suite, seed, index))?;
        let entries = problems.into_iter().zip(1..).map(|(problem, number)| {
            let entry = problem.to_entry(self.language, format!("generated-{number}"))?;
            Ok((problem, entry))
        });
        entries.collect()
    }

    pub(crate) fn distinct(
        &self,
        distribution: &Distribution,
        count: usize,
        stream: impl Fn(u64) -> Random + Sync,
    ) -> Result<Vec<Generated>, GenerateError> {
        distribution.check()?;
        let (mut problems, mut seen, mut drawn, mut misses) =
            (Vec::new(), FxHashSet::default(), 0, 0);
        while problems.len() < count {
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
            if misses > MAX_MISSES {
                return Err(GenerateError::Exhausted(problems.len()));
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
        let target = distribution.target(random);
        // Each problem features one form, or the forms that are easiest to draw would crowd out the
        // rest. The share that is asked of it falls with each attempt, since not all can fill a program.
        let featured = self.useful_clauses.choose(random).copied().filter(|_| target.is_aimed_at);
        let (share, attempts) = (random.random_range(0.0..1.0), ATTEMPTS + 2 * target.sizes.end());
        (0..attempts).find_map(|attempt| {
            let walk = self.program(&target, featured, random)?;
            let uses = walk.clauses.iter().filter(|&&clause| Some(clause) == featured).count();
            let asked =
                share * (1.0 - attempt as f64 / attempts as f64) * walk.clauses.len() as f64;
            (featured.is_none() || uses as f64 > asked)
                .then(|| self.complete(&walk, &target, random))?
        })
    }

    /// Finds the probes, and then which successions of clauses make programs worth keeping. Each
    /// round draws by what the earlier ones found.
    fn calibrate(&mut self) {
        let distribution = Distribution {
            size: 1..=10,
            length: 0..=4,
            examples: 1..=1,
            atoms: 50..=50,
            ..Distribution::default()
        };
        for round in 0..CALIBRATION_ROUNDS {
            let draws = (0..CALIBRATION_DRAWS).into_par_iter().filter_map(|index| {
                let random = &mut stream(Purpose::Calibration, round, index);
                let target = distribution.target(random);
                let walk = self.program(&target, None, random)?;
                Some((self.complete(&walk, &target, random), walk.clauses))
            });
            let draws: Vec<(Option<Generated>, Vec<ClauseId>)> = draws.collect();
            if round == 0 {
                self.probes = shortest_programs(draws.iter().filter_map(|draw| draw.0.as_ref()));
            } else {
                draws
                    .iter()
                    .for_each(|(kept, clauses)| self.grammar.record(clauses, kept.is_some()));
            }
        }
        self.useful_clauses = self.grammar.useful_clauses();
    }

    /// A walk whose answer is a list of a program, its least input, and its output for that.
    fn program(
        &self,
        target: &Target,
        featured: Option<ClauseId>,
        random: &mut Random,
    ) -> Option<Walk> {
        let call: Vec<Value> = (0..3).map(|unknown| Atom::Unknown(unknown).into()).collect();
        let query = self.evalo.relation.query(Value::list(call.clone()), vec![call]).ok()?;
        let style = self.evalo.style(featured, random);
        let weight = |previous, clause: ClauseId| {
            if target.is_aimed_at {
                style[clause] * self.grammar.weight(previous, clause)
            } else {
                1.0
            }
        };
        self.evalo.walk(&query, target.sizes.clone(), weight, random)
    }

    /// Gives a program its constants and examples, unless it is degenerate.
    fn complete(&self, walk: &Walk, target: &Target, random: &mut Random) -> Option<Generated> {
        let [program, least_input, output] = walk.answer.term.as_list()?[..] else { return None };
        let in_program: FxHashSet<u32> = program.unknowns().collect();
        let visible: FxHashSet<u32> = least_input.unknowns().chain(output.unknowns()).collect();
        if !in_program.is_subset(&visible) || !Shape::of(least_input).is_within(target.largest) {
            return None;
        }
        let alphabet = Alphabet::draw(target.atoms, &self.named_atoms, random);
        // People seldom mean a constant when their output repeats a part of the input.
        let apart = random
            .random_bool(0.95)
            .then(|| Alphabet::draw_apart(&alphabet, &self.named_atoms, random));
        let mut constants = apart.as_ref().unwrap_or(&alphabet).fill(&walk.answer, 0.5, random);
        constants.retain(|unknown, _| in_program.contains(unknown));
        let (program, least_input) =
            (substitute(program, &constants), substitute(least_input, &constants));
        let inputs = self.inputs.draw(&least_input, &alphabet, target, random)?;
        let rows = inputs.into_iter().map(|input| {
            let output = output_of(&self.evalo.relation, &program, &input)?;
            self.language.example(&input, &output).map(|_| (input, output))
        });
        let mut given: Vec<Row> = rows.collect::<Option<_>>()?;
        let is_constant = walk.clauses.len() > 1 && given.iter().all(|row| row.1 == given[0].1);
        if is_constant || is_degenerate(&self.evalo.relation, &program, &given, &self.probes) {
            return None;
        }
        let held_out = given.split_off(target.examples);
        let clauses =
            walk.clauses.iter().map(|&clause| self.clause_names[clause].clone()).collect();
        Some(Generated { program, clauses, shape: Shape::of(&given[0].0), given, held_out })
    }
}

/// The shortest program of each of the first few kinds.
fn shortest_programs<'a>(problems: impl Iterator<Item = &'a Generated>) -> Vec<Value> {
    let mut problems: Vec<&Generated> = problems.collect();
    problems.sort_by_key(|problem| (problem.clauses.len(), &problem.clauses));
    problems.dedup_by_key(|problem| &problem.clauses);
    problems.into_iter().take(PROBES).map(|problem| problem.program.clone()).collect()
}
