//! Problems whose examples come from a trusted function in the same file.

mod constants;
mod coverage;
mod kinds;

use annai_kanren::{Atom, Document, Limits, Source, Value};
use indexmap::IndexSet;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub use coverage::Coverage;
use kinds::{KINDS, Kind, tuples};

use crate::check::Checker;
use crate::error::ProblemError;
use crate::error::ProblemErrorKind::{Expected, NoInputs, Stopped, UndefinedFunction};
use crate::file::Builder;
use crate::model::Dependencies;
use crate::model::{Argument, Definition, Example, Problem};

const MAX_ARITY: usize = 3;
/// The small inputs are all those up to the greatest size that keeps them within this many.
const MAX_SMALL: usize = 4000;
const MAX_SIZE: usize = 40;
const RANDOM: usize = 300;
const RANDOM_LENGTH: usize = 20;
const STEPS_PER_CALL: u64 = 200;
/// How many inputs, and of what scale, tell which kinds the reference takes.
const TRIALS: usize = 24;
const TRIAL_SCALE: usize = 3;
const TRIALS_PER_GRADE: usize = 8;

/// The arguments of one call.
type Input = Vec<Value>;

struct Reference<'a> {
    checker: Checker,
    name: &'a str,
}

/// Each choice of a kind for every argument that fits the checks, least preferred first.
fn signatures(arity: usize, checks: &[Example]) -> Vec<Vec<Kind>> {
    let mut signatures = vec![Vec::new()];
    for place in 0..arity {
        let given =
            || checks.iter().filter_map(|it| it.arguments.get(place)).filter_map(Argument::as_data);
        let fitting: Vec<Kind> =
            KINDS.into_iter().rev().filter(|kind| given().all(|it| kind.has(it))).collect();
        let extended =
            |own: Vec<Kind>| fitting.iter().map(move |&kind| [&own[..], &[kind]].concat());
        signatures = signatures.into_iter().flat_map(extended).collect();
    }
    signatures
}

/// All inputs up to some size, and that size.
fn small_inputs(kinds: &[Kind]) -> (Vec<Input>, usize) {
    let mut small = tuples(kinds, 0);
    for size in 0..MAX_SIZE {
        let more = tuples(kinds, size + 1);
        if small.len() + more.len() > MAX_SMALL {
            return (small, size);
        }
        small.extend(more);
    }
    (small, MAX_SIZE)
}

impl<'a> Reference<'a> {
    fn load(definitions: &[Definition], name: &'a str, limits: &Limits) -> Option<Self> {
        let definitions = definitions.iter().filter(|it| !it.has_hole()).cloned().collect();
        let helpers = Problem::bare(definitions, Vec::new());
        let checker = Checker::load(&helpers, "").ok()?.within(limits);
        Some(Self { checker: checker.taking_at_most(STEPS_PER_CALL), name })
    }

    fn example(&mut self, arguments: Input) -> Option<Example> {
        self.checker.check_limits().ok()?;
        let call = Example { function: self.name.into(), ..Example::new(arguments, Value::NIL) };
        let result = self.checker.result(&call).ok()?;
        let is_data = !result.parts().any(|part| matches!(part, Value::Atom(Atom::Object(_))));
        is_data.then_some(Example { result, ..call })
    }

    /// The kinds that fit the checks, and on which the function has the most different results.
    fn kinds(&mut self, arity: usize, checks: &[Example]) -> Option<Vec<Kind>> {
        let scored = signatures(arity, checks).into_iter().map(|kinds| {
            let random = &mut ChaCha8Rng::seed_from_u64(0);
            let inputs = (0..TRIALS)
                .map(|_| kinds.iter().map(|kind| kind.draw(TRIAL_SCALE, random)).collect());
            let results: Vec<Value> =
                inputs.filter_map(|it| Some(self.example(it)?.result)).collect();
            let is_varied = results.iter().any(|result| *result != results[0]);
            // A function that fails on a few inputs, such as the empty list, still takes their kind.
            ((is_varied, results.len().div_ceil(TRIALS_PER_GRADE)), kinds)
        });
        let ((_, defined), kinds) = scored.max_by_key(|(score, _)| *score)?;
        (defined > 0).then_some(kinds)
    }

    /// Its results on distinct inputs of `kinds`: the small ones, random ones, and ones that hold
    /// its `constants`.
    fn examples(&mut self, kinds: &[Kind], constants: &[Value]) -> (Vec<Example>, Coverage) {
        let ((small, size), random) = (small_inputs(kinds), &mut ChaCha8Rng::seed_from_u64(1));
        let scales = (0..RANDOM).map(|index| 4 + index * (RANDOM_LENGTH - 3) / RANDOM);
        let larger = scales
            .map(|scale| kinds.iter().map(|kind| kind.draw(scale, random)).collect())
            .collect();
        let pointed = self.pointed_inputs(kinds, constants, random);
        let (mut tried, mut examples) = (IndexSet::new(), Vec::new());
        let [small, random, pointed] = [small, larger, pointed].map(|inputs: Vec<Input>| {
            let (before, new) =
                (examples.len(), inputs.into_iter().filter(|it| tried.insert(it.clone())));
            examples.extend(new.filter_map(|input| self.example(input)));
            examples.len() - before
        });
        let (kinds, undefined) =
            (kinds.iter().map(|kind| kind.name()).collect(), tried.len() - examples.len());
        let coverage =
            Coverage { kinds, size, small, random, pointed, undefined, ..Coverage::default() };
        let coverage = coverage.spanning(&examples);
        (examples, coverage)
    }
}

impl Builder {
    /// The examples that the definition with this index gives as a reference.
    fn consult(
        &self,
        number: usize,
        graph: &Dependencies,
        limits: &Limits,
    ) -> Result<(Vec<Example>, Coverage), ProblemError> {
        const USAGE: &str = "a function of one to three arguments, without holes";
        let definition = &self.definitions[number];
        let is_usable = |arity: &usize| (1..=MAX_ARITY).contains(arity) && !definition.has_hole();
        let arity = definition
            .arity
            .filter(is_usable)
            .ok_or_else(|| Expected(USAGE).at(definition.place().clone()))?;
        let no_inputs = || NoInputs.at(definition.place().clone());
        let mut reference =
            Reference::load(&self.definitions, definition.name(), limits).ok_or_else(no_inputs)?;
        let own = graph.used_by([number]).into_iter().map(|used| &self.definitions[used]);
        let kinds = reference.kinds(arity, &self.examples);
        let examples = kinds.map(|kinds| reference.examples(&kinds, &constants::constants(own)));
        // A call that a limit cut short looks like one without a result.
        let stopped = |stop| Stopped(stop).at(definition.place().clone());
        reference.checker.check_limits().map_err(stopped)?;
        examples.ok_or_else(no_inputs)
    }

    /// The function that is to agree with the reference.
    fn counterpart(&self, reference: &str) -> String {
        let sketch = self.definitions.iter().rfind(|it| it.has_hole()).map(Definition::name);
        let function = Some(self.function()).filter(|&function| function != reference);
        function.or(sketch).map_or_else(|| format!("{reference}-again"), str::to_owned)
    }
}

impl Problem {
    /// Reads a file that defines the function `name`, and returns the problem of finding one that
    /// agrees with it: on the file's own checks, on all small inputs, on some larger ones, and on
    /// some that hold its constants. The answer cannot use the reference, or a helper that does.
    /// It is an error if the time of `limits` runs out, or its flag is raised.
    pub fn read_with_reference(
        file: &Source,
        name: &str,
        limits: &Limits,
    ) -> Result<(Self, Coverage), ProblemError> {
        let (mut builder, whole) =
            (Builder::read(Document::read(file)?.forms().collect())?, file.place(0..0));
        let undefined = || UndefinedFunction(name.into()).at(whole.clone());
        let number = *builder.numbers.get(name).ok_or_else(undefined)?;
        let graph = Dependencies::of(&builder.definitions);
        let (examples, coverage) = builder.consult(number, &graph, limits)?;
        let (callers, open) = (graph.users_of([number]), graph.open());
        // A check of the reference or of its wrappers says nothing of the holes.
        let is_telling = |called| open.contains(&called) || !callers.contains(&called);
        builder.examples.retain(|example| graph.number(&example.function).is_none_or(is_telling));
        let (function, place) = (builder.counterpart(name), builder.definitions[number].place());
        let renamed = |it| Example { function: function.clone(), place: place.clone(), ..it };
        builder.examples.extend(examples.into_iter().map(renamed));
        Ok((builder.finish(whole)?.consistent()?.withholding(callers), coverage))
    }
}
