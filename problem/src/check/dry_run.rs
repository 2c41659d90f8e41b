//! Runs a file in Racket's order, in which a constant may raise an error, and a check may need a
//! definition that has not run yet.

use annai_kanren::{LoadErrorKind, Place, Program, RunError, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::checker::completed;
use super::evaluation_limits;
use crate::error::ProblemError;
use crate::error::ProblemErrorKind::{Endless, Fails, Undefined, UsedEarly};
use crate::model::{Definition, Dependencies, Problem, Step};

/// A file as far as it has run. The definitions in `waiting` have not had their turn.
struct DryRun<'a> {
    program: Program,
    waiting: FxHashMap<&'a str, &'a Definition>,
}

impl<'a> DryRun<'a> {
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
    pub fn dry_run(&self, answer: &str) -> Result<(), ProblemError> {
        if self.schedule.is_empty() {
            return Ok(());
        }
        let Ok((_, completed)) = completed(self, answer) else { return Ok(()) };
        let graph = Dependencies::of(&self.definitions);
        let open: FxHashSet<usize> = graph.open().into_iter().collect();
        let mut run = DryRun::new(self.definitions.iter().map(|it| (it.name(), it)).collect());
        for step in self.schedule.iter() {
            match step {
                Step::Use(expression, place) => run.run(expression, place, false)?,
                Step::Define(name) => {
                    let Some(number) = graph.number(name) else { continue };
                    let definition = &self.definitions[number];
                    let must_succeed = !definition.is_function && !open.contains(&number);
                    run.run(completed[number].value(), definition.place(), must_succeed)?;
                    run.waiting.remove(&**name);
                }
            }
        }
        Ok(())
    }
}
