//! Runs a file in Racket's order, in which a constant may raise an error, and a check may need a
//! definition that has not run yet.

use annai_kanren::{Form, LoadErrorKind, Place, Program, RunError, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::dependencies::Dependencies;
use super::outline::{Outline, Site};
use super::{Definition, Problem};
use crate::checker::completed;
use crate::error::ProblemError;
use crate::error::ProblemErrorKind::{Endless, Fails, Undefined, UsedEarly};
use crate::racket::evaluation_limits;

#[derive(Clone, Debug)]
pub(super) enum Step {
    /// The definition with this name.
    Define(String),
    /// An expression of a check, which may need a later definition.
    Use(Value, Place),
}

/// `latest` holds, for the name of each definition, the last site of any that it may need.
#[derive(Default)]
pub(super) struct Schedule {
    steps: Vec<(Site, Step)>,
    latest: FxHashMap<String, Site>,
    /// Whether some step may fail.
    is_risky: bool,
}

impl Schedule {
    pub(super) fn of(definitions: &[Definition], outline: &Outline) -> Self {
        let sites: Vec<Site> = definitions.iter().map(|it| outline.site(it)).collect();
        let latest = Dependencies::of(definitions).greatest_used(&sites);
        let mut schedule = Self::default();
        for ((definition, site), latest) in definitions.iter().zip(sites).zip(latest) {
            let is_settled = definition.constant.is_some() && latest == site;
            schedule.is_risky |= !definition.is_function && !is_settled;
            schedule.steps.push((site, Step::Define(definition.name().into())));
            schedule.latest.insert(definition.name().into(), latest);
        }
        schedule
    }

    /// Adds the function that only the checks imply, just before the first of them.
    pub(super) fn add_implied(&mut self, site: Site, name: &str) {
        self.steps.insert(0, (site, Step::Define(name.into())));
    }

    /// Adds an expression at `site` if it may need a later definition. `close` binds its locals.
    pub(super) fn add_use(&mut self, site: Site, form: Form, close: impl Fn(&Value) -> Value) {
        let mut names = form.value().parts().filter_map(Value::as_symbol);
        if names.any(|name| self.latest.get(name).is_some_and(|&latest| latest > site)) {
            self.steps.push((site, Step::Use(close(form.value()), form.place())));
            self.is_risky = true;
        }
    }

    /// The steps in Racket's order, or none if none can fail.
    pub(super) fn into_steps(mut self) -> Vec<Step> {
        self.steps.sort_by_key(|&(site, _)| site);
        self.steps.into_iter().filter(|_| self.is_risky).map(|(_, step)| step).collect()
    }
}

/// A file as far as it has run. The definitions in `waiting` have not had their turn.
struct Rehearsal<'a> {
    program: Program,
    waiting: FxHashMap<&'a str, &'a Definition>,
}

impl<'a> Rehearsal<'a> {
    fn new(waiting: FxHashMap<&'a str, &'a Definition>) -> Self {
        let mut program = Program::racket();
        // The library's own would show through until then, and Racket's does not.
        for name in waiting.keys().filter(|name| Program::is_racket_name(name)) {
            let unbound = Value::symbol(&format!(" {name}"));
            let stub = Value::list([Value::symbol("lambda"), Value::symbol("given"), unbound]);
            if let Ok(stub) = program.evaluate(&stub, evaluation_limits(0, 0)) {
                program.define(name, stub);
            }
        }
        Self { program, waiting }
    }

    /// Runs a form. Only a name that is still `waiting` is an error, unless it `must_succeed`.
    fn run(&mut self, form: &Value, place: &Place, must_succeed: bool) -> Result<(), ProblemError> {
        let kind = match self.program.evaluate(form, evaluation_limits(place.span().len(), 0)) {
            Ok(_) => return Ok(()),
            Err(RunError::Fault(fault)) => match fault.kind {
                LoadErrorKind::UnboundVariable(name) => match self.waiting.get(name.trim()) {
                    Some(late) => {
                        return Err(UsedEarly(late.name().into()).between(place, late.place()));
                    }
                    None => Undefined(name),
                },
                other => Fails(other),
            },
            Err(_) => Endless,
        };
        if must_succeed { Err(kind.at(place.clone())) } else { Ok(()) }
    }
}

impl Problem {
    /// Fails where Racket would in running the file with `answer` in its holes, for a cause that no
    /// answer can mend. With no answer, each run goes as far as its first hole.
    pub(crate) fn rehearse(&self, answer: &str) -> Result<(), ProblemError> {
        if self.schedule.is_empty() {
            return Ok(());
        }
        let Ok((_, completed)) = completed(self, answer) else { return Ok(()) };
        let graph = Dependencies::of(&self.definitions);
        let open: FxHashSet<usize> = graph.open().into_iter().collect();
        let mut rehearsal =
            Rehearsal::new(self.definitions.iter().map(|it| (it.name(), it)).collect());
        for step in self.schedule.iter() {
            match step {
                Step::Use(expression, place) => rehearsal.run(expression, place, false)?,
                Step::Define(name) => {
                    let Some(number) = graph.number(name) else { continue };
                    let definition = &self.definitions[number];
                    let must_succeed = !definition.is_function && !open.contains(&number);
                    rehearsal.run(completed[number].value(), definition.place(), must_succeed)?;
                    rehearsal.waiting.remove(&**name);
                }
            }
        }
        Ok(())
    }
}
