//! From a problem to the sketches that the search starts with.

use annai_kanren::{Atom, Limits, Unique, Value};
use annai_problem::{Clock, Example, Problem, ProblemError};
use annai_synth::Length;

use super::cases::{self, Case, Failure, Fuel, MAX_FUEL};
use super::unused::Unused;
use super::{Sketch, leaves, schemes};
use crate::eval::{Diagnosis, Form, Halt, HoleId, Runtime};
use crate::library::Library;
use crate::rank::{Evidence, WEIGHTS};
use crate::table::{Grammar, PriceList, Table, Tables};
use crate::value::Datum;

/// The most fuel where no quicker case reaches a hole.
const MAX_FUEL_OF_SLOW: usize = 16 * MAX_FUEL;
const MAX_PROBES: usize = 16;
/// Two examples are given up together only if there are at least this many.
const ENOUGH_FOR_TWO: usize = 7;

/// A problem, compiled. Its holes are those of the runtime before `holes`, in the order written.
pub(crate) struct Start {
    pub(crate) sketch: Sketch,
    pub(super) holes: HoleId,
    /// The one hole, if it is the whole body of the function that the examples call.
    pub(crate) bare_hole: Option<HoleId>,
    /// What an answer has for a hole that no example reaches.
    pub(crate) unreached: Value,
    pub(crate) evidence: Evidence,
    pub(crate) price_of_neglect: Length,
    pub(super) expressions: Vec<Value>,
    /// Calls whose results are not known. They become rows that no goal wants anything of.
    pub(super) probes: Vec<Case>,
    pub(super) fuel: Fuel,
}

/// A way to search the problem, and what taking it costs.
#[derive(Clone)]
pub(crate) struct Variant {
    pub(crate) sketch: Sketch,
    pub(crate) score: f32,
    pub(crate) length: Length,
}

impl Variant {
    /// The same without the cases at these positions, each of which adds `price`.
    fn omitting(&self, omitted: &[usize], price: Length) -> Self {
        let (mut sketch, count) = (self.sketch.clone(), omitted.len());
        // An example is given up at the odds of picking it.
        let each = (sketch.cases.len() as f32).ln() - WEIGHTS.sketch.omission_discount;
        let kept =
            sketch.cases.iter().enumerate().filter(|(position, _)| !omitted.contains(position));
        (sketch.cases, sketch.has_omissions) = (kept.map(|(_, case)| *case).collect(), count > 0);
        let holes = sketch.template.as_pair().map_or(Value::NIL, |(_, holes)| holes.clone());
        sketch.template = Value::cons((count as i64).into(), holes);
        Self {
            sketch,
            score: self.score + count as f32 * each,
            length: self.length + price * count as f32,
        }
    }
}

impl Start {
    /// A problem, and tables for it that are still empty. Some of the `probes` are taken, of all sizes.
    pub(crate) fn with_tables(
        problem: &Problem,
        probes: &[Example],
        library: Library,
        limits: &Limits,
    ) -> Result<(Self, Tables), ProblemError> {
        let mut runtime = Runtime::new();
        runtime.max_cells = limits.memory.unwrap_or(usize::MAX) / size_of::<[Datum; 2]>();
        runtime.host.clock = Some(Clock::start(limits.clone()));
        let start = Self::new(problem, probes, &mut runtime)?;
        Ok((start, Tables::new(Grammar::new(problem, library, &mut runtime), runtime, limits)))
    }

    pub(crate) fn new(
        problem: &Problem,
        probes: &[Example],
        runtime: &mut Runtime,
    ) -> Result<Self, ProblemError> {
        let (examples, mut unused) = (problem.examples(), Unused::default());
        let nodes =
            runtime.load(problem.definitions(), |form, runtime| unused.add(form, 0, runtime))?;
        let holes = runtime.holes.next_idx();
        let mut called = problem.definitions().iter().zip(nodes).filter(|(definition, _)| {
            holes == HoleId(1)
                && examples.iter().all(|example| example.function == definition.name())
        });
        let bare_hole = called.next().and_then(|(_, node)| {
            let body = &runtime.code[*runtime.code[node].operands.first()?];
            let (Form::Lambda(_), &Form::Hole(hole)) = (&runtime.code[node].form, &body.form)
            else {
                return None;
            };
            Some(hole)
        });
        let cases =
            examples.iter().enumerate().map(|(index, example)| Case::of(runtime, example, index));
        let cases = cases.collect::<Result<_, _>>()?;
        let probes = probes.iter().step_by(probes.len().div_ceil(MAX_PROBES).max(1));
        let template =
            Value::cons(0.into(), Value::list(runtime.holes.indices().map(HoleId::term)));
        let evidence = Evidence::of(examples);
        Ok(Self {
            sketch: Sketch::new(cases, template, unused, 0),
            holes,
            bare_hole,
            unreached: Atom::Unique(Unique::new("unreached")).into(),
            evidence,
            price_of_neglect: evidence.price_of_neglect(examples),
            expressions: leaves::expressions(problem),
            probes: probes.map(|probe| Case::of(runtime, probe, 0)).collect::<Result<_, _>>()?,
            fuel: Fuel { least: 0, most: MAX_FUEL },
        })
    }

    /// About how many pairs and atoms the examples' arguments have.
    pub(crate) fn size(&self) -> usize {
        self.sketch.cases.iter().map(|case| case.size).sum()
    }

    /// Lists the ways to start, among them those that give examples up at `price`. The error is an
    /// example that rules the user's sketch out, or on which it does not end.
    pub(crate) fn variants(
        &mut self,
        tables: &mut Tables,
        price: Option<Length>,
    ) -> Result<Vec<Variant>, (usize, Diagnosis)> {
        match self.measure_fuel(tables) {
            Err(Failure { halt: Halt::Error, .. }) if price.is_some() => self.fuel.least = 0,
            Err(failure) => return Err(self.diagnose(&mut tables.runtime, failure)),
            Ok(()) => {}
        }
        // Whatever surrounds a bare hole is the search's own, and brings in no other numbers.
        tables.runtime.unknowns.keeps_to_integers =
            self.bare_hole.is_some() && !tables.runtime.heap.has_boxed_numbers();
        let (whole, count, mut omissions) =
            (self.whole_variants(tables), self.sketch.cases.len(), vec![Vec::new()]);
        if price.is_some() && count > 1 {
            omissions.extend((0..count).map(|only| vec![only]));
        }
        if price.is_some() && count >= ENOUGH_FOR_TWO {
            omissions.extend(
                (0..count).flat_map(|first| (0..first).map(move |second| vec![first, second])),
            );
        }
        let price = price.unwrap_or(Length::ZERO);
        Ok(omissions
            .iter()
            .flat_map(|omitted| whole.iter().map(move |own| own.omitting(omitted, price)))
            .collect())
    }

    /// The ways to search the user's sketch with all its cases.
    fn whole_variants(&self, tables: &mut Tables) -> Vec<Variant> {
        let (weights, is_advised) = (WEIGHTS.sketch, tables.grammar.is_advised);
        let (plain, length) = (Sketch { may_recur: false, ..self.sketch.clone() }, Length::ZERO);
        let mut variants = vec![Variant {
            sketch: plain.clone(),
            score: if is_advised { weights.hedge } else { 0.0 },
            length,
        }];
        let mut functions =
            tables.runtime.holes.iter().filter_map(|hole| hole.scope.function.as_ref());
        if let Some(hole) = self.bare_hole {
            variants.extend(self.with_schemes(tables, hole));
        } else if functions.any(|function| function.tested.is_some()) {
            variants.push(Variant {
                sketch: self.sketch.clone(),
                score: weights.recursion,
                length,
            });
            variants.extend(self.passing_itself(tables));
        }
        for (rank, variant) in variants.iter_mut().enumerate() {
            variant.score += WEIGHTS.rule.per_rank * (rank as f32).ln_1p();
        }
        if is_advised {
            // A guide has only seen problems of the whole library, and is trusted less with `core`.
            let score = if tables.grammar.library == Library::Core { weights.hedge } else { 0.0 };
            variants.push(Variant {
                sketch: Sketch { prices: PriceList::Advised, ..plain },
                score,
                length,
            });
        }
        variants
    }

    /// The problem's sketch with the name of a function in a hole of its own that is called, as
    /// in `(map ?? (cdr tree))`.
    fn passing_itself(&self, tables: &mut Tables) -> Option<Variant> {
        let mut sketch = self.sketch.clone();
        sketch.run(tables, self.fuel).ok()?;
        let (hole, _) = tables.runtime.unknowns.called?;
        let name =
            tables.runtime.code.symbol(tables.runtime.holes[hole].scope.function.as_ref()?.name);
        sketch.fill(tables, hole, &name, Length::ZERO)?;
        Some(Variant { sketch, score: 0.0, length: WEIGHTS.sketch.own_name })
    }

    /// The problem's sketch with each scheme of recursion in its one hole, likeliest first.
    fn with_schemes(&self, tables: &mut Tables, hole: HoleId) -> Vec<Variant> {
        let visits = cases::visits_of(&mut tables.runtime, &self.sketch.cases);
        let leaves = leaves::variables(&mut tables.runtime, hole, &visits);
        let scope = tables.runtime.holes[hole].scope.clone();
        let table =
            tables.intern(Table::new(scope, leaves, vec![0; visits.len()], PriceList::Plain));
        let mut schemes = schemes(tables, table, &Vec::from_iter(0..visits.len()));
        schemes.sort_by(|left, right| left.score.total_cmp(&right.score));
        let filled = schemes.into_iter().filter_map(|scheme| {
            let mut sketch = self.sketch.clone();
            sketch.fill(tables, hole, &scheme.text, Length::ZERO)?;
            Some(Variant {
                sketch,
                score: WEIGHTS.sketch.scheme + scheme.score,
                length: scheme.length,
            })
        });
        filled.collect()
    }

    /// Runs the user's sketch with ample fuel. What it needs then is the least that any filling gets.
    /// Cases that need more are left to the checker, unless no other reaches a hole.
    fn measure_fuel(&mut self, tables: &mut Tables) -> Result<(), Failure> {
        match self.run_with_all_fuel(tables) {
            Err(Failure { halt: Halt::OutOfFuel, .. }) if tables.budget.stop.is_none() => {}
            ending => return ending,
        }
        let is_quick = |case: &Case| {
            let (mark, ending) =
                (tables.runtime.heap.mark(), cases::run(tables, &[*case], &[], self.fuel));
            tables.runtime.heap.release(mark);
            !matches!(ending, Err(Failure { halt: Halt::OutOfFuel, .. }))
        };
        let all = self.sketch.cases.clone();
        (self.sketch.cases, self.sketch.has_slow_cases) =
            (all.iter().copied().filter(is_quick).collect(), true);
        self.run_with_all_fuel(tables)?;
        if tables.runtime.unknowns.visits.is_empty() {
            (self.sketch.cases, self.fuel.most) = (all, MAX_FUEL_OF_SLOW);
            self.run_with_all_fuel(tables)?;
        }
        Ok(())
    }

    fn run_with_all_fuel(&mut self, tables: &mut Tables) -> Result<(), Failure> {
        let before = tables.runtime.steps;
        self.fuel.least = self.fuel.most;
        self.sketch.run(tables, self.fuel)?;
        self.fuel.least = 2 * (tables.runtime.steps - before);
        Ok(())
    }

    /// The example at which the run of the user's sketch has just ended, and why.
    fn diagnose(&self, runtime: &mut Runtime, failure: Failure) -> (usize, Diagnosis) {
        let case = self.sketch.cases[failure.position];
        if failure.halt == Halt::OutOfFuel {
            return (case.example, Diagnosis::Slow(self.fuel.most));
        }
        let result = case.evaluate(runtime, &[], self.fuel.most);
        (case.example, runtime.diagnose(result.ok()))
    }
}
