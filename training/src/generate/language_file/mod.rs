//! Draws problems for a language of which nothing is known but `evalo` and `inputo`.
//!
//! Some programs run only on an input that was made for them, and must be drawn first. Others wait
//! for a ground input, or branch on it, and must be drawn after. Calibration finds which orders
//! work, and at which sizes. A drawn program is then cut down to what its examples need.

mod forks;
mod inputs;
mod partial_problem;
mod sized_walk;

use std::ops::RangeInclusive;

use annai_interp::Interpreter;
use annai_kanren::{Atom, Limits, SearchSpace, Value};
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use crate::derivation::Derivation;
use crate::random::{Purpose, Random, stream};
use crate::sampling::{
    Distribution, DrawError, Extent, GenerateError, Generated, HELD_OUT_EXAMPLES, Row, Target,
    Walker, overruns, shrink,
};
use inputs::Inputs;
use partial_problem::PartialProblem;
use sized_walk::count_parts;

/// Calibration makes this many attempts in each order at each of these sizes.
const CALIBRATION_DRAWS: u64 = 12;
const CALIBRATION_SIZES: [usize; 5] = [6, 2, 12, 25, 60];
/// A language whose programs all stay below this size may have a fault that keeps them so small.
const USEFUL_SIZE: usize = 12;
/// The attempts at a problem's own size, and those at any size that the distribution allows.
const CLOSE_ATTEMPTS: usize = 2;
const ATTEMPTS: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    InputFirst,
    ProgramFirst,
}

/// `orders` has a weight for each, and at least one is positive.
pub(super) struct FileSampler<'a> {
    language: &'a Interpreter,
    evalo: Walker,
    inputs: Inputs,
    clause_names: Vec<String>,
    orders: Vec<(Order, usize)>,
    /// Whether a problem's outputs must differ. In a language of proofs, say, none do.
    wants_variety: bool,
    /// From the smallest program that calibration drew to the largest.
    pub(super) sizes: RangeInclusive<usize>,
}

impl<'a> FileSampler<'a> {
    pub(super) fn new(language: &'a Interpreter) -> Result<Self, GenerateError> {
        let evalo = Walker::new(language.evalo().clone());
        let inputs = Inputs::new(Walker::new(language.inputo()?));
        let mut sampler = Self {
            language,
            inputs: inputs
                .map_err(|cause| GenerateError::NoProblems { relation: "inputo", cause })?,
            clause_names: evalo.clause_names(),
            evalo,
            orders: Vec::new(),
            wants_variety: false,
            sizes: 0..=0,
        };
        sampler
            .calibrate()
            .map_err(|cause| GenerateError::NoProblems { relation: "evalo", cause })?;
        Ok(sampler)
    }

    fn calibrate(&mut self) -> Result<(), DrawError> {
        let mut trials = [Order::InputFirst, Order::ProgramFirst].map(|it| (it, Vec::new()));
        for (stage, size) in CALIBRATION_SIZES.into_iter().enumerate() {
            // An order that does not suit a language fails slowly, so it is soon given up.
            let best = trials.iter().map(|trial| total_size(&trial.1)).max().unwrap_or(0);
            for (order, attempts) in &mut trials {
                if 3 * total_size(attempts) >= best && (best > 0 || stage < 3) {
                    attempts.extend(self.attempts(*order, size));
                }
            }
        }
        let drawn = || trials.iter().flat_map(|trial| trial.1.iter().flatten());
        let sizes = || drawn().map(|problem| problem.clauses.len());
        let Some((smallest, largest)) = sizes().min().zip(sizes().max()) else {
            // That a program cannot be drawn before its input is no fault of a language.
            let misses = trials[0].1.iter().filter_map(|attempt| attempt.as_ref().err());
            return Err(misses.max().copied().unwrap_or(DrawError::Fails));
        };
        if largest < USEFUL_SIZE && drawn().next().is_some_and(|it| self.recurs_first(it)) {
            return Err(DrawError::RecursFirst);
        }
        self.sizes = smallest..=largest;
        self.wants_variety = 4 * drawn().filter(|it| it.has_variety()).count() > drawn().count();
        self.orders = trials.iter().map(|it| (it.0, total_size(&it.1).pow(2))).collect();
        Ok(())
    }

    /// Whether `evalo` takes for ever to refuse what is no program. Running one that is then takes
    /// time that is exponential in its size.
    fn recurs_first(&self, problem: &Generated) -> bool {
        overruns(&self.evalo.relation, &Value::symbol("not a program"), &problem.given[0].0)
    }

    fn attempts(&self, order: Order, size: usize) -> Vec<Result<Generated, DrawError>> {
        let distribution = Distribution { examples: 3..=3, ..Distribution::of_any_input(1..=1) };
        let attempts = (0..CALIBRATION_DRAWS).into_par_iter().map(|index| {
            let random = &mut stream(Purpose::Calibration, size as u64, index);
            self.attempt(&distribution.target(random), order, size, random)
        });
        attempts.collect()
    }

    /// A problem within the distribution's sizes, and near its target if that is soon found.
    pub(super) fn draw(
        &self,
        distribution: &Distribution,
        random: &mut Random,
    ) -> Option<Generated> {
        let target = distribution.target(random);
        let wanted = target.sizes.start().midpoint(*target.sizes.end());
        let (mut aim, mut best) = (wanted, None::<Generated>);
        let distance = |problem: &Generated| problem.clauses.len().abs_diff(wanted);
        for attempt in 1..=ATTEMPTS {
            let order = self.orders.choose_weighted(random, |order| order.1).ok()?.0;
            if let Ok(problem) = self.attempt(&target, order, aim, random) {
                // Shrinking takes a share of each program, so the next aims that much higher.
                let size = problem.clauses.len();
                aim = aim.midpoint((aim * wanted).div_ceil(size)).clamp(1, 3 * wanted);
                if target.sizes.contains(&size) {
                    return Some(problem);
                }
                let allowed = distribution.size.contains(&size).then_some(problem);
                best = best.into_iter().chain(allowed).min_by_key(distance);
            }
            if best.is_some() && attempt >= CLOSE_ATTEMPTS {
                break;
            }
        }
        best
    }

    fn attempt(
        &self,
        target: &Target,
        order: Order,
        size: usize,
        random: &mut Random,
    ) -> Result<Generated, DrawError> {
        let mut partial = PartialProblem::begin(self, target, order, size, random)?;
        partial.add_inputs(target.examples, random);
        partial.close(random);
        let given_count = partial.inputs.len();
        if given_count == target.examples {
            partial.add_inputs(given_count + HELD_OUT_EXAMPLES, random);
        }
        let (program, mut given) = partial.finish()?;
        let program = shrink(&self.evalo.relation, program, &given);
        let held_out = given.split_off(given_count);
        let clauses = self.choices(&program, &given).ok_or(DrawError::Fails)?;
        let problem =
            Generated { program, clauses, extent: Extent::of_whole(&given[0].0), given, held_out };
        match problem.clauses.len() {
            0 => Err(DrawError::Trivial),
            2.. if self.wants_variety && !problem.has_variety() => Err(DrawError::Fails),
            _ => Ok(problem),
        }
    }

    /// The choices that write the program as it runs forwards on the inputs of `rows`.
    fn choices(&self, program: &Value, rows: &[Row]) -> Option<Vec<String>> {
        let unknown = |number| Value::from(Atom::Unknown(number));
        let calls = rows
            .iter()
            .zip(1..)
            .map(|(row, number)| vec![unknown(0), row.0.clone(), unknown(number)]);
        let query = self.evalo.relation.query(unknown(0), calls.collect()).ok()?;
        let mut space = SearchSpace::new(&query, Limits::default());
        let root = space.root().ok()??;
        let mut derivation = Derivation::new(&mut space, root, program);
        let is_reached = derivation.follow(|choice| {
            let known = count_parts(choice.candidate().program()).0;
            let mut children = choice.open_clauses().filter_map(|clause| choice.child(clause));
            let writes = children.any(|child| count_parts(child.program()).0 > known);
            writes.then(|| self.evalo.clauses_at(choice.site().index()).start)
        });
        let names = derivation
            .decisions
            .iter()
            .filter_map(|&(first, clause)| Some(self.clause_names[first? + clause].clone()));
        is_reached.ok()?.then(|| names.collect())
    }
}

fn total_size(attempts: &[Result<Generated, DrawError>]) -> usize {
    attempts.iter().flatten().map(|problem| problem.clauses.len()).sum()
}
