//! From a problem to the sketches that the search starts with.

use annai_kanren::{Atom, Question, Reply, Unique, Value};
use annai_problem::{Argument, Definition, Example, Problem, ProblemError};
use rustc_hash::FxHashSet;

use super::unused::Unused;
use super::{Case, Failure, MAX_FUEL, MAX_FUEL_OF_SLOW, Sketch};
use crate::Library;
use crate::compile::Scope;
use crate::rules::{Cursor, Proposal, RANK_WEIGHT};
use crate::runtime::{Datum, Diagnosis, Environment, Form, Halt, Heap, HoleId, Runtime};
use crate::search::Search;

/// The score of letting a user's holes recurse, and of adding a scheme of recursion.
const RECURSION_SCORE: f32 = 0.5;
const SCHEME_SCORE: f32 = 0.7;
/// Beside a guide's search, a plain one goes on at this score. So a guide that is wrong delays an
/// answer by a bounded factor, where its prices alone would delay it by one for each operator.
const HEDGE_SCORE: f32 = 1.5;

const NAME_LENGTH: f32 = 2.0;
const MAX_PROBES: usize = 16;
/// Two examples are given up together only if there are at least this many.
const ENOUGH_FOR_TWO: usize = 7;

/// A problem, compiled. Its holes are the first `holes` of the runtime, in the order written.
pub(crate) struct Start {
    pub(super) sketch: Sketch,
    /// The most fuel that a case may take.
    pub(super) max_fuel: usize,
    pub(crate) holes: HoleId,
    /// The one hole, if it is the whole body of the function that the examples call.
    pub(crate) bare_hole: Option<HoleId>,
    /// What an answer has for a hole that no example reaches.
    pub(crate) unreached: Value,
    pub(super) familiar: Vec<Value>,
    /// Calls whose results are not known. They become rows that no goal wants anything of.
    pub(super) probes: Vec<Case>,
    variants: Vec<Sketch>,
    cursor: Cursor,
}

impl Case {
    /// A number may be counted down, so its magnitude stands for its size.
    pub(super) fn size_of(heap: &Heap, value: Datum) -> usize {
        value
            .as_integer()
            .map_or_else(|| heap.size(value, 1 << 16), |it| 1 + it.unsigned_abs().min(200) as usize)
    }
}

fn case(runtime: &mut Runtime, example: &Example, index: usize) -> Result<Case, ProblemError> {
    let function = runtime.code.name(&example.function);
    let (mut call, mut size) = (vec![runtime.code.add(Form::Global(function), &[])], 0);
    for argument in &example.arguments {
        call.push(match argument {
            Argument::Data(value) => {
                let value = runtime.heap.import(value);
                size += Case::size_of(&runtime.heap, value);
                runtime.code.constant(value)
            }
            Argument::Function(form, place) => {
                runtime.compile(form, &Scope::default(), false).map_err(|it| it.within(place))?
            }
        });
    }
    let (node, expected) =
        (runtime.code.add(Form::Call, &call), runtime.heap.import(&example.result));
    Ok(Case { node, environment: Environment::EMPTY, expected, size, example: index })
}

impl Start {
    pub(crate) fn new(problem: &Problem, runtime: &mut Runtime) -> Result<Self, ProblemError> {
        let (mut bare_hole, mut unused) = (None, Unused::default());
        let nodes =
            runtime.load(problem.definitions(), |form, runtime| unused.add(form, 0, runtime))?;
        for (definition, node) in problem.definitions().iter().zip(nodes) {
            let body = runtime.code[node].operands.first().map(|&body| &runtime.code[body].form);
            if let (Form::Lambda(_), Some(&Form::Hole(hole))) = (&runtime.code[node].form, body) {
                bare_hole = Some(hole).filter(|_| {
                    problem.examples().iter().all(|it| it.function == definition.name())
                });
            }
        }
        let cases = problem
            .examples()
            .iter()
            .enumerate()
            .map(|(index, example)| case(runtime, example, index));
        let (cases, holes) = (cases.collect::<Result<_, _>>()?, runtime.holes.len() as HoleId);
        let template =
            Value::cons(0.into(), Value::list((0..holes).map(|hole| Atom::Unknown(hole).into())));
        let (sketch, unreached) = (
            Sketch::new(cases, template, unused, 0),
            Atom::Unique(Unique::new("unreached")).into(),
        );
        let (bare_hole, variants, cursor) =
            (bare_hole.filter(|_| holes == 1), Vec::new(), Cursor::default());
        Ok(Self {
            sketch,
            max_fuel: MAX_FUEL,
            holes,
            bare_hole,
            unreached,
            familiar: super::familiar::expressions(problem),
            probes: Vec::new(),
            variants,
            cursor,
        })
    }

    /// About how many pairs and atoms the examples' arguments have.
    pub(crate) fn size(&self) -> usize {
        self.sketch.cases.iter().map(|case| case.size).sum()
    }

    /// Takes a dozen of `probes`, of all sizes.
    pub(crate) fn add_probes(
        &mut self,
        probes: &[Example],
        runtime: &mut Runtime,
    ) -> Result<(), ProblemError> {
        let some = probes.iter().step_by(probes.len().div_ceil(MAX_PROBES).max(1));
        self.probes = some.map(|probe| case(runtime, probe, 0)).collect::<Result<_, _>>()?;
        Ok(())
    }

    /// The names that mean something else than in Racket at some hole.
    pub(crate) fn shadowed(problem: &Problem, runtime: &Runtime) -> FxHashSet<String> {
        let bound = runtime
            .holes
            .iter()
            .flat_map(|hole| &hole.scope.bindings)
            .map(|it| runtime.code.spelling(it.name));
        problem
            .definitions()
            .iter()
            .map(Definition::name)
            .chain(bound)
            .map(str::to_owned)
            .chain(problem.imported.iter().cloned())
            .collect()
    }
}

impl Search {
    /// Lists the sketches to start from, among them those that give examples up at `price`. The
    /// error is an example that rules the user's sketch out, or on which it does not end.
    pub(crate) fn prepare(&mut self, price: Option<f32>) -> Result<(), (usize, Diagnosis)> {
        match self.measure_fuel() {
            Err(Failure { halt: Halt::Error, .. }) if price.is_some() => self.base_fuel = 0,
            Err(failure) => return Err(self.diagnose(failure)),
            Ok(()) => {}
        }
        let own = Sketch { may_recur: false, ..self.start.sketch.clone() };
        // Whatever surrounds a bare hole is the search's own, and brings in no other numbers.
        self.runtime.unknowns.keeps_to_integers =
            self.start.bare_hole.is_some() && !self.runtime.heap.has_boxed_numbers();
        let variants = self.variants_of(own);
        let count = self.start.sketch.cases.len();
        let pairs = (0..count)
            .flat_map(|first| (0..first).map(move |second| vec![first, second]))
            .filter(|_| count >= ENOUGH_FOR_TWO);
        let omissions =
            (0..count).map(|only| vec![only]).chain(pairs).filter(|_| price.is_some() && count > 1);
        for omitted in [Vec::new()].into_iter().chain(omissions) {
            for (sketch, score, length) in &variants {
                // An example is given up at the odds of picking it.
                let score = score + omitted.len() as f32 * ((count as f32).ln() - 0.7);
                let (length, variant) = (
                    length + price.unwrap_or(0.0) * omitted.len() as f32,
                    self.start.variants.len() as u32,
                );
                self.start.cursor.propose(Proposal {
                    score,
                    length,
                    variant,
                    is_sure: true,
                    ..Proposal::default()
                });
                self.start.variants.push(Sketch { omitted: omitted.clone(), ..sketch.clone() });
            }
        }
        Ok(())
    }

    /// The ways to search the user's `own` sketch, each with its score and length.
    fn variants_of(&mut self, own: Sketch) -> Vec<(Sketch, f32, f32)> {
        let mut variants =
            vec![(own.clone(), if self.is_advised { HEDGE_SCORE } else { 0.0 }, 0.0)];
        let mut functions = self.runtime.holes.iter().filter_map(|it| it.scope.function.as_ref());
        let may_recur = functions.any(|function| function.tested.is_some());
        match self.start.bare_hole {
            Some(hole) => variants.extend(self.schemes_for(hole)),
            None if may_recur => {
                variants.push((self.start.sketch.clone(), RECURSION_SCORE, 0.0));
                variants.extend(self.passing_itself().map(|sketch| (sketch, 0.0, NAME_LENGTH)));
            }
            None => {}
        }
        for (rank, (_, score, _)) in variants.iter_mut().enumerate() {
            *score += RANK_WEIGHT * (rank as f32).ln_1p();
        }
        // A guide has only seen problems of the whole library, and is trusted less with `core`.
        let score = if self.tables.grammar.library == Library::Core { HEDGE_SCORE } else { 0.0 };
        variants.extend(self.is_advised.then_some((
            Sketch { is_advised: true, ..own },
            score,
            0.0,
        )));
        variants
    }

    /// The problem's sketch with the name of a function in a hole of its own that is called, as
    /// in `(map ?? (cdr tree))`.
    fn passing_itself(&mut self) -> Option<Sketch> {
        let sketch = self.start.sketch.clone();
        self.run(&sketch.cases, &[]).ok()?;
        let (hole, _) = self.runtime.unknowns.called?;
        let function = self.runtime.holes[hole as usize].scope.function.as_ref()?;
        let name = self.runtime.code.symbol(function.name);
        Some(self.filled(sketch, hole, &name)?.0)
    }

    /// The problem's sketch with each scheme of recursion in its one hole, likeliest first.
    fn schemes_for(&mut self, hole: HoleId) -> Vec<(Sketch, f32, f32)> {
        self.runtime.unknowns.clear();
        let visits = self.visits_of(&self.start.sketch.cases.clone(), &[]);
        let (leaves, scope) =
            (self.variable_leaves(hole, &visits), &self.runtime.holes[hole as usize].scope.clone());
        let table =
            self.tables.intern(scope, leaves, vec![0; visits.len()], false, &mut self.budget);
        let mut schemes = self.schemes(table, &(0..visits.len()).collect::<Vec<_>>());
        schemes.sort_by(|left, right| left.score.total_cmp(&right.score));
        let filled = schemes.into_iter().filter_map(|scheme| {
            let (sketch, _) = self.filled(self.start.sketch.clone(), hole, &scheme.text)?;
            Some((sketch, SCHEME_SCORE + scheme.score, scheme.length))
        });
        filled.collect()
    }

    /// Runs the user's sketch with ample fuel. What it needs then is the least that any filling gets.
    /// Cases that need more are left to the checker, unless no other reaches a hole.
    fn measure_fuel(&mut self) -> Result<(), Failure> {
        let all = self.start.sketch.cases.clone();
        match self.run_with_all_fuel() {
            Err(Failure { halt: Halt::OutOfFuel, .. }) if self.budget.stop.is_none() => {}
            ending => return ending,
        }
        let is_quick = |case: &Case| {
            let mark = self.runtime.heap.mark();
            let ending = self.run(&[*case], &[]);
            self.runtime.heap.release(mark);
            !matches!(ending, Err(Failure { halt: Halt::OutOfFuel, .. }))
        };
        self.start.sketch.cases = all.iter().copied().filter(is_quick).collect();
        self.start.sketch.has_slow_cases = true;
        self.run_with_all_fuel()?;
        if self.runtime.unknowns.visits.is_empty() {
            (self.start.sketch.cases, self.start.max_fuel) = (all, MAX_FUEL_OF_SLOW);
            self.run_with_all_fuel()?;
        }
        Ok(())
    }

    fn run_with_all_fuel(&mut self) -> Result<(), Failure> {
        let before = self.runtime.steps;
        self.base_fuel = self.start.max_fuel;
        self.run(&self.start.sketch.cases.clone(), &[])?;
        self.base_fuel = 2 * (self.runtime.steps - before);
        Ok(())
    }

    /// The example at which the run of the user's sketch has just ended, and why.
    fn diagnose(&mut self, failure: Failure) -> (usize, Diagnosis) {
        let (case, fuel) = (self.start.sketch.cases[failure.position], self.start.max_fuel);
        if failure.halt == Halt::OutOfFuel {
            return (case.example, Diagnosis::Slow(fuel));
        }
        let result = self.runtime.evaluate(case.node, case.environment, &[], fuel);
        (case.example, self.runtime.diagnose(result.ok()))
    }

    /// Whether the user's sketch has checks that only the checker runs.
    pub(crate) fn has_slow_cases(&self) -> bool {
        self.start.sketch.has_slow_cases
    }

    /// The oracle `starto`.
    pub(crate) fn start_sketch(&mut self, question: &Question) -> Reply {
        let mut cursor = std::mem::take(&mut self.start.cursor);
        let observe = |search: &mut Self, _: &Cursor, proposal: Proposal| {
            let mut sketch = search.start.variants[proposal.variant as usize].clone();
            let is_kept = |(index, _): &(usize, &Case)| !sketch.omitted.contains(index);
            sketch.cases =
                sketch.cases.iter().enumerate().filter(is_kept).map(|(_, case)| *case).collect();
            sketch.template = Value::cons(
                (sketch.omitted.len() as i64).into(),
                sketch.template.as_pair()?.1.clone(),
            );
            search.observe(sketch)
        };
        let reply = self.draw(&mut cursor, question, observe, None);
        self.start.cursor = cursor;
        reply
    }
}
