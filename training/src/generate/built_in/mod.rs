//! Draws problems for a built-in language, whose input is a list of arguments of any shape.
//!
//! A program comes first, from `evalo` with nothing known. That also gives the least that an input
//! must be for the program to run, and `inputo` then grows each example's input from there, towards
//! a depth and a length.

mod bigrams;
mod inputs;

use annai_interp::Interpreter;
use annai_kanren::{Atom, Value};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::random::{Purpose, Random, stream};
use crate::sampling::{
    Alphabet, ClauseId, Distribution, Extent, GenerateError, Generated, Row, Target, Walk, Walker,
    is_degenerate, output_of, substitute,
};
use bigrams::Bigrams;
use inputs::Inputs;

const CALIBRATION_ROUNDS: u64 = 5;
const CALIBRATION_DRAWS: u64 = 500;
const PROBES: usize = 2;
/// The fewest programs that are drawn in search of one that meets its target.
const ATTEMPTS: usize = 40;

pub(super) struct BuiltInSampler<'a> {
    language: &'a Interpreter,
    evalo: Walker,
    inputs: Inputs,
    clause_names: Vec<String>,
    named_atoms: Vec<Value>,
    bigrams: Bigrams,
    useful_clauses: Vec<ClauseId>,
    /// Short programs that behave differently, to stand in for a part that may be unused.
    probes: Vec<Value>,
}

impl<'a> BuiltInSampler<'a> {
    pub(super) fn new(language: &'a Interpreter) -> Result<Self, GenerateError> {
        let evalo = Walker::new(language.evalo().clone());
        let is_writable = |atom: &Atom| !matches!(atom, Atom::Unique(_));
        let mut sampler = Self {
            language,
            inputs: Inputs(Walker::new(language.inputo()?)),
            clause_names: evalo.clause_names(),
            named_atoms: evalo.relation.atoms().filter(is_writable).map(Value::from).collect(),
            evalo,
            bigrams: Bigrams::default(),
            useful_clauses: Vec::new(),
            probes: Vec::new(),
        };
        sampler.calibrate();
        Ok(sampler)
    }

    /// One problem, unless every attempt at its target was degenerate or of the wrong size.
    pub(super) fn draw(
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

    /// Finds the probes, and then which bigrams of clauses make programs worth keeping. Each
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
                    .for_each(|(kept, clauses)| self.bigrams.record(clauses, kept.is_some()));
            }
        }
        self.useful_clauses = self.bigrams.useful_clauses();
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
        let weights = self.evalo.draw_weights(featured, random);
        let weight = |previous, clause: ClauseId| {
            if target.is_aimed_at {
                weights[clause] * self.bigrams.weight(previous, clause)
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
        if !in_program.is_subset(&visible) || !Extent::of(least_input).is_within(target.largest) {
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
        Some(Generated { program, clauses, extent: Extent::of(&given[0].0), given, held_out })
    }
}

/// The shortest program of each of the first few kinds.
fn shortest_programs<'a>(problems: impl Iterator<Item = &'a Generated>) -> Vec<Value> {
    let mut problems: Vec<&Generated> = problems.collect();
    problems.sort_by_key(|problem| (problem.clauses.len(), &problem.clauses));
    problems.dedup_by_key(|problem| &problem.clauses);
    problems.into_iter().take(PROBES).map(|problem| problem.program.clone()).collect()
}
