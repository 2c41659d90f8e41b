//! A program's definitions, and the ways to add to them and to use them.

use std::sync::Arc;

use super::embed::OpenGoal;
use super::evaluator::lift::{Strictness, lift_query, lift_relation};
use super::expand::{Dialect, Namespace, is_racket_name};
use super::session::{Guidance, Session};
use super::{Console, Context, Interruption, LoadError, LoadErrorKind, RunError, Silence};
use crate::data::code::{Code, Constraint};
use crate::data::primitive::Function;
use crate::data::{Kind, Place, Primitive, Refusal, Shared, Source, Value};
use crate::engine::{Limits, Meter, Query, Relation};

/// Top-level definitions: relations, procedures, macros and values. The library's are there from
/// the start. A clone is a cheap snapshot that later definitions do not touch.
#[derive(Clone, Default)]
pub struct Program {
    pub(crate) namespace: Namespace,
}

/// A top-level `run` or `run*`, over the definitions that stood before it.
#[derive(Clone)]
pub struct Run {
    /// What is asked.
    pub query: Query,
    /// How many answers are wanted. `None` is `run*`.
    pub count: Option<usize>,
    /// Where it was written.
    pub place: Place,
}

impl Program {
    /// A program with no definitions of its own.
    pub fn new() -> Self {
        Self::default()
    }

    /// A program that sees only the everyday, pure part of `#lang racket`. Where [`Self::new`]
    /// accepts what any Scheme would, this one gives Racket's results and fails where Racket does.
    ///
    /// ```
    /// use annai_kanren::{Limits, Program};
    ///
    /// let uneven = "(map + '(1 2) '(3))".parse()?;
    /// assert!(Program::new().evaluate(&uneven, Limits::default()).is_ok());
    /// assert!(Program::racket().evaluate(&uneven, Limits::default()).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn racket() -> Self {
        let mut program = Self::default();
        program.namespace.dialect = Dialect::Racket;
        program
    }

    /// Whether `name` is a form, procedure or constant of [`Self::racket`].
    pub fn is_racket_name(name: &str) -> bool {
        is_racket_name(name)
    }

    /// Evaluates `source`, and returns its top-level queries without running them. After an error
    /// the definitions are as they were.
    ///
    /// Output is discarded, no file can be loaded, and only memory is limited. For text that may
    /// never finish, use [`Self::execute`].
    pub fn load(&mut self, source: &Source) -> Result<Vec<Run>, LoadError> {
        self.load_with(source, Limits::default(), &mut Silence)
    }

    /// As [`Self::load`], within `limits`, and with the output and the files of `console`.
    pub fn load_with(
        &mut self,
        source: &Source,
        limits: Limits,
        console: &mut dyn Console,
    ) -> Result<Vec<Run>, LoadError> {
        let mut loaded = self.clone();
        let mut session = loaded.session(console, limits);
        session.deferred = Some(Vec::new());
        session.run_source(source).map_err(|error| error.into_fault(&source.place(0..0)))?;
        let runs = session.deferred.take().unwrap_or_default();
        *self = loaded;
        Ok(runs)
    }

    /// Runs `source` as `annai run` does: form by form, printing the answers of each top-level
    /// query on a line. The definitions that were made before an error stay.
    ///
    /// ```
    /// use annai_kanren::{Limits, Program, Source};
    ///
    /// let source = Source::new("example", "(display 'pairs:) (run* (x y) (appendo x y '(a)))");
    /// let mut output = String::new();
    /// Program::new().execute(&source, Limits::default(), &mut output)?;
    /// assert_eq!(output, "pairs:((() (a)) ((a) ()))\n");
    /// # Ok::<(), annai_kanren::RunError>(())
    /// ```
    pub fn execute(
        &mut self,
        source: &Source,
        limits: Limits,
        console: &mut dyn Console,
    ) -> Result<(), RunError> {
        self.execute_guided(source, limits, console, None)
    }

    /// As [`Self::execute`]. With `guidance`, each query that is printed is searched best first, and
    /// each of its goals counts as an example.
    pub fn execute_guided(
        &mut self,
        source: &Source,
        limits: Limits,
        console: &mut dyn Console,
        guidance: Option<&Guidance<'_>>,
    ) -> Result<(), RunError> {
        let mut session = self.session(console, limits);
        session.guidance = guidance;
        let ending = session.run_source(source);
        let flushed = session.context.console.flush();
        match (ending, session.context.failed_tests) {
            (Ok(()) | Err(RunError::Exit(0)), failed @ 1..) => Err(RunError::FailedTests(failed)),
            (ending, _) => ending.and(flushed.map_err(RunError::from)),
        }
    }

    /// The value of one form, which may be a definition. Output is discarded.
    ///
    /// ```
    /// use annai_kanren::{Limits, Program};
    ///
    /// let value = Program::new().evaluate(&"(expt 2 (* 10 7))".parse()?, Limits::default())?;
    /// assert_eq!(value.to_string(), "1180591620717411303424");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn evaluate(&mut self, form: &Value, limits: Limits) -> Result<Value, RunError> {
        self.session(&mut Silence, limits).evaluate(form.clone())
    }

    /// Calls a procedure that [`Self::evaluate`] returned. Output is discarded.
    pub fn call(
        &mut self,
        procedure: &Value,
        arguments: impl IntoIterator<Item = Value>,
        limits: Limits,
    ) -> Result<Value, RunError> {
        let mut silence = Silence;
        let mut session = self.session(&mut silence, limits);
        let result = session.evaluator().apply([procedure.clone()].into_iter().chain(arguments));
        result.map_err(|error| error.into_error(&Place::nowhere()))
    }

    /// Gives a name to a value.
    pub fn define(&mut self, name: &str, value: impl Into<Value>) {
        self.namespace.define(name, value.into());
    }

    /// Defines a relation that is written with [`goal!`](crate::goal).
    pub fn define_relation(&mut self, name: &str, relation: &OpenGoal) -> Result<(), LoadError> {
        self.procedure(&relation.definition(name)).map(drop)
    }

    /// Defines a relation that Rust answers, with `inputs + 1` arguments.
    ///
    /// A call waits until its first `inputs` arguments are ground, and then unifies the last with
    /// the result of `function`, or fails on `None`. The function must be pure, since a search may
    /// call it early or more than once. To offer several answers, return a list and choose from it
    /// in miniKanren.
    pub fn define_primitive(
        &mut self,
        name: &str,
        inputs: u8,
        function: impl Fn(&[Value]) -> Option<Value> + Send + Sync + 'static,
    ) {
        let function = move |inputs: &[Value]| function(inputs).ok_or(Refusal::Undefined);
        self.define_rust_goal(name, inputs, Some(Arc::new(function)));
    }

    /// Defines a relation with `inputs + 1` arguments, whose answers a [`Frontier`](crate::Frontier)
    /// draws from [`Oracle::consult`](crate::Oracle::consult), one at a time and each with its cost.
    ///
    /// A call waits until its first `inputs` arguments are ground. In the interleaving search it
    /// waits for ever, and so is listed with the answer.
    pub fn define_oracle(&mut self, name: &str, inputs: u8) {
        self.define_rust_goal(name, inputs, None);
    }

    fn define_rust_goal(&mut self, name: &str, inputs: u8, function: Option<Arc<Function>>) {
        let primitive = Primitive { name: name.into(), inputs: inputs.into(), function };
        let constraint = Constraint::Primitive(Shared::new(primitive));
        self.define(name, Value::object(Kind::Relation(constraint)));
    }

    /// Compiles a relation, with all that it calls.
    pub fn relation(&self, name: &str) -> Result<Relation, LoadError> {
        let mut program = self.clone();
        let procedure = program.procedure(&Value::symbol(name)).ok();
        let procedure = procedure.filter(|it| Code::of(it).is_some()).ok_or_else(|| LoadError {
            place: Source::new("<name>", name).place(0..name.len()),
            kind: LoadErrorKind::UnknownRelation(name.into()),
        })?;
        program
            .lift(|namespace, context| lift_relation(&mut namespace.globals, context, &procedure))
    }

    /// Compiles a query that is written with [`goal!`](crate::goal). Its answers are the values of
    /// its one variable, or lists of the values of several.
    pub fn query(&self, goal: &OpenGoal) -> Result<Query, LoadError> {
        let mut program = self.clone();
        let procedure = program.procedure(&goal.procedure())?;
        program.lift(|namespace, context| {
            lift_query(&mut namespace.globals, context, &procedure, Strictness::Strict)
        })
    }

    fn session<'a>(&'a mut self, console: &'a mut dyn Console, limits: Limits) -> Session<'a> {
        Session::new(&mut self.namespace, Context::new(console, Meter::new(limits)))
    }

    fn procedure(&mut self, form: &Value) -> Result<Value, LoadError> {
        self.evaluate(form, Limits::default()).map_err(|error| error.into_fault(&Place::nowhere()))
    }

    fn lift<T>(
        &mut self,
        lift: impl FnOnce(&mut Namespace, &mut Context) -> Result<T, Interruption>,
    ) -> Result<T, LoadError> {
        let mut silence = Silence;
        let mut context = Context::new(&mut silence, Meter::new(Limits::default()));
        let lifted = lift(&mut self.namespace, &mut context);
        lifted.map_err(|error| error.into_error(&Place::nowhere()).into_fault(&Place::nowhere()))
    }
}
