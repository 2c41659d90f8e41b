//! Gathers statements into a problem, and refuses one that makes no sense.

use annai_kanren::{Form, Place, Value};
use rustc_hash::FxHashMap;

use super::checks::CheckReader;
use super::outline::{Outline, Site};
use super::schedule::Schedule;
use super::scopes::{check_provided, check_sight};
use super::statement::{Statement, statements};
use crate::error::ProblemError;
use crate::error::ProblemErrorKind::{
    ArgumentCount, DefinedTwice, Fails, NoExamples, NoHole, NoHoleChecked, NoValue,
    TooManyArguments, UndefinedFunction,
};
use crate::model::{DEFAULT_FUNCTION, Definition, Dependencies, Example, Parts, Problem, Require};
use crate::print::{FreshNames, HOLE};

/// The time that `scheme` takes to start grows faster than this number.
const MAX_ARGUMENTS: usize = 1000;

/// A problem that may still lack examples or its sketch. `numbers` maps the name of each
/// definition to its index.
#[derive(Default)]
pub(crate) struct Builder {
    pub(crate) definitions: Vec<Definition>,
    pub(crate) numbers: FxHashMap<String, usize>,
    pub(crate) examples: Vec<Example>,
    pub(super) skipped_rows: Vec<Place>,
    pub(super) checks: CheckReader,
    pub(super) outline: Outline,
    pub(super) schedule: Schedule,
    pub(super) requires: Vec<Require>,
}

impl Builder {
    pub(crate) fn read(forms: Vec<Form>) -> Result<Self, ProblemError> {
        let statements = statements(forms.clone())?;
        let mut builder = Self { outline: Outline::of(&statements), ..Self::default() };
        let (mut depth, mut definitions) = (0, Vec::new());
        for (statement, &site) in statements.iter().zip(&builder.outline.sites) {
            match statement {
                Statement::BeginBlock(_) => depth += 1,
                Statement::EndBlock => depth -= 1,
                Statement::Definition(form) if depth == 0 => definitions.push((site, *form)),
                Statement::Require(form) => {
                    builder.requires.extend(Require::all_in(*form, site.module == 0))
                }
                _ => {}
            }
        }
        definitions.sort_by_key(|&(site, _)| site);
        definitions.into_iter().try_for_each(|(_, form)| builder.define(form))?;
        check_sight(&statements, &builder.outline, &builder.requires)?;
        check_provided(&forms, &statements, &builder.requires)?;
        builder.schedule = Schedule::of(&builder.definitions, &builder.outline);
        let sites = std::mem::take(&mut builder.outline.sites);
        match builder.read_checks(&statements, &sites) {
            Ok(examples) => Ok(Self { examples, ..builder }),
            Err(error) => Err(builder.first_cause(error)),
        }
    }

    /// A check that does not evaluate may only be using a constant that did not.
    fn first_cause(self, error: ProblemError) -> ProblemError {
        if !matches!(error.kind, Fails(_) | NoValue) {
            return error;
        }
        let schedule = self.schedule.into_steps().into();
        let problem = Problem { schedule, ..Problem::bare(self.definitions, Vec::new()) };
        problem.dry_run("").err().unwrap_or(error)
    }

    fn define(&mut self, form: Form) -> Result<(), ProblemError> {
        let mut definition = Definition::read(form)?;
        self.checks.check_syntax(&definition, form)?;
        definition.constant = self.checks.constant(form)?;
        self.add(definition)
    }

    fn add(&mut self, definition: Definition) -> Result<(), ProblemError> {
        let (name, number) = (definition.name().to_owned(), self.definitions.len());
        if let Some(earlier) = self.definition(&name) {
            return Err(DefinedTwice(name).between(definition.place(), earlier.place()));
        }
        self.checks.define(&definition);
        self.numbers.insert(name, number);
        self.definitions.push(definition);
        Ok(())
    }

    /// The examples of `statements`, each read with the constants of the blocks around it. Those
    /// that have `sites` are scheduled too.
    pub(super) fn read_checks(
        &mut self,
        statements: &[Statement],
        sites: &[Site],
    ) -> Result<Vec<Example>, ProblemError> {
        let mut examples = Vec::new();
        // For each open block, the number of local constants before it.
        let mut blocks: Vec<usize> = Vec::new();
        for (position, statement) in statements.iter().enumerate() {
            let mut schedule = |form: Form| {
                let Some(&site) = sites.get(position) else { return };
                self.schedule.add_use(site, form, |expression| self.checks.with_locals(expression));
            };
            match statement {
                Statement::Check(check) => {
                    if !check.is_deferred {
                        check.operands().for_each(schedule);
                    }
                    examples.push(self.checks.example(check)?);
                }
                Statement::BeginBlock(name) => {
                    name.iter().try_for_each(|&name| self.checks.expect_string(name, None))?;
                    blocks.push(self.checks.local_count());
                }
                Statement::Definition(form) if !blocks.is_empty() => {
                    if !is_deferred(&statements[position..]) {
                        Parts::of(*form)?.expression().into_iter().for_each(&mut schedule);
                    }
                    self.checks.define_local(*form)?;
                }
                Statement::EndBlock => self.checks.keep_locals(blocks.pop().unwrap_or_default()),
                _ => {}
            }
        }
        Ok(examples)
    }

    fn definition(&self, name: &str) -> Option<&Definition> {
        self.numbers.get(name).map(|&number| &self.definitions[number])
    }

    /// The function that an example is about when it does not say.
    pub(crate) fn function(&self) -> &str {
        let called = self.examples.iter().map(|example| example.function.as_str());
        let is_sought = |name: &&str| self.definition(name).is_none_or(Definition::has_hole);
        let sketches = self.definitions.iter().filter(|definition| definition.has_hole());
        (called.clone().find(is_sought))
            .or_else(|| called.clone().next().filter(|_| sketches.clone().next().is_some()))
            .or_else(|| self.definition(DEFAULT_FUNCTION).map(Definition::name))
            .or_else(|| sketches.map(Definition::name).next_back())
            .unwrap_or(DEFAULT_FUNCTION)
    }

    /// `whole` is the place to blame for what is missing.
    pub(crate) fn finish(mut self, whole: Place) -> Result<Problem, ProblemError> {
        if self.examples.is_empty() {
            return Err(NoExamples.at(whole));
        }
        self.supply_parameters()?;
        self.check_calls()?;
        if !self.definitions.iter().any(Definition::has_hole) {
            let called = self.definition(&self.examples[0].function);
            return Err(NoHole.at(called.map_or(whole, |called| called.place().clone())));
        }
        self.check_holes_are_reached()?;
        let Self { definitions, examples, skipped_rows, outline, schedule, requires, .. } = self;
        let unavailable = outline.unavailable(&definitions);
        let (schedule, imported) = (schedule.into_steps().into(), Vec::new());
        let problem = Problem { definitions, examples, skipped_rows, schedule, requires, imported };
        problem.dry_run("")?;
        Ok(problem.withholding(unavailable))
    }

    fn check_holes_are_reached(&self) -> Result<(), ProblemError> {
        let graph = Dependencies::of(&self.definitions);
        let open = graph.open();
        let is_reached = self.examples.iter().any(|example| {
            let passed = example.passed_functions().flat_map(|it| graph.mentioned_in(it));
            graph.number(&example.function).into_iter().chain(passed).any(|it| open.contains(&it))
        });
        match open.first() {
            Some(&sketch) if !is_reached => {
                Err(NoHoleChecked.at(self.definitions[sketch].place().clone()))
            }
            _ => Ok(()),
        }
    }

    /// Writes the sketch of a function that is not defined, or is defined as just `??`.
    fn supply_parameters(&mut self) -> Result<(), ProblemError> {
        let function = self.function().to_owned();
        let Some(example) = self.examples.iter().find(|example| example.function == function)
        else {
            return Ok(());
        };
        let taken = self.definitions.iter().map(Definition::name).chain([function.as_str()]);
        let mut names = FreshNames::avoiding(taken);
        let parameters = (0..example.arguments.len()).map(|position| names.variable(position));
        let parameters = Value::list(parameters.map(|name| Value::symbol(&name)));
        let name = Value::symbol(&function);
        let bare = Value::list([Value::symbol("define"), name.clone(), Value::symbol(HOLE)]);
        match self.numbers.get(&function) {
            None if !self.definitions.iter().any(Definition::has_hole) => {
                let header = Value::cons(name, parameters);
                self.add(Definition::implied(format!("(define {header} {HOLE})"))?)?;
                self.schedule.add_implied(self.outline.home.unwrap_or_default(), &function);
            }
            Some(&number) if *self.definitions[number].value() == bare => {
                let text = format!("(define {name} (lambda {parameters} {HOLE}))");
                self.definitions[number] = Definition::implied(text)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Each example must call a definition, with as many arguments as that takes.
    fn check_calls(&self) -> Result<(), ProblemError> {
        for Example { function, arguments, place, .. } in &self.examples {
            if arguments.len() > MAX_ARGUMENTS {
                return Err(TooManyArguments(MAX_ARGUMENTS).at(place.clone()));
            }
            let undefined = || UndefinedFunction(function.clone()).at(place.clone());
            let (arity, found) =
                (self.definition(function).ok_or_else(undefined)?.arity, arguments.len());
            if let Some(expected) = arity.filter(|&arity| arity != found) {
                let function = function.clone();
                return Err(ArgumentCount { function, expected, found }.at(place.clone()));
            }
        }
        Ok(())
    }
}

/// Whether the next check among `statements` is deferred, and so the constants of its block.
fn is_deferred(statements: &[Statement]) -> bool {
    let next = statements.iter().find_map(|statement| match statement {
        Statement::Check(check) => Some(check.is_deferred),
        _ => None,
    });
    next.unwrap_or(true)
}
