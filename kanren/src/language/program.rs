//! The table of definitions, and the top-level forms that fill and query it.

use std::sync::Arc;

use super::LoadErrorKind::{BuiltIn, Expected, WrongArity};
use super::parse_goal::{BUILT_IN, parse_definition};
use super::parse_term::{Scope, parse_term};
use super::{Definition, Goal, LoadError, LoadErrorKind, Primitive};
use crate::data::{Atom, Unique, Value};
use crate::query::{Query, Relation};
use crate::syntax::{Document, Form, Place, Source};

/// What a top-level name stands for.
#[derive(Clone)]
pub(crate) enum Global {
    Relation(Arc<Definition>),
    Primitive(Primitive),
    Constant(Value),
}

/// Named relations. A clone is a cheap snapshot that later definitions do not touch.
#[derive(Clone, Default)]
pub struct Program {
    globals: imbl::HashMap<Arc<str>, Global>,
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
    /// A program with no definitions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the definitions in `source`, and returns its queries without running them. After an
    /// error the program is as it was.
    pub fn load(&mut self, source: &Source) -> Result<Vec<Run>, LoadError> {
        let document = Document::read(source)?;
        let mut loaded = self.clone();
        let mut runs = Vec::new();
        for form in document.forms() {
            runs.extend(loaded.top_level(form)?);
        }
        *self = loaded;
        Ok(runs)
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
        let primitive =
            Primitive { name: name.into(), inputs: inputs.into(), function: Arc::new(function) };
        self.globals.insert(name.into(), Global::Primitive(primitive));
    }

    /// Compiles a relation, with all that it calls.
    pub fn relation(&self, name: &str) -> Result<Relation, LoadError> {
        match self.global(name) {
            Some(Global::Relation(definition)) => Relation::compile(self, definition),
            _ => Err(LoadError {
                place: Source::new("<name>", name).place(0..name.len()),
                kind: LoadErrorKind::UnknownRelation(name.into()),
            }),
        }
    }

    pub(crate) fn global(&self, name: &str) -> Option<&Global> {
        self.globals.get(name)
    }

    /// Fails unless every call in `definition` names a relation and has its number of arguments.
    pub(crate) fn check_calls(&self, definition: &Definition) -> Result<(), LoadError> {
        for goal in &definition.goals {
            let Goal::Call { name, arguments, place } = goal else { continue };
            let fault = |kind| Err(LoadError { place: place.clone(), kind });
            let expected = match self.global(name) {
                Some(Global::Relation(callee)) => callee.arity as usize,
                Some(Global::Primitive(callee)) => callee.inputs as usize + 1,
                _ => return fault(LoadErrorKind::UnknownRelation(name.to_string())),
            };
            if expected != arguments.len() {
                return fault(WrongArity {
                    name: name.to_string(),
                    expected,
                    found: arguments.len(),
                });
            }
        }
        Ok(())
    }

    fn top_level(&mut self, form: Form<'_>) -> Result<Option<Run>, LoadError> {
        let (keyword, operands) = form.as_call().unwrap_or_default();
        match (keyword, &operands[..]) {
            ("run*", [variables, body @ ..]) => self.run(form, None, *variables, body).map(Some),
            ("run", [count, variables, body @ ..]) => {
                self.run(form, answer_count(*count)?, *variables, body).map(Some)
            }
            ("run" | "run*", _) => Err(Expected(RUN_SHAPE).at(form)),
            ("define", &[name, value]) if name.as_symbol().is_some() => {
                self.define(name, self.constant(value)?).map(|()| None)
            }
            ("define", [_, _, extra, ..]) => {
                Err(Expected("one goal in a `define`; for a conjunction, use `defrel`").at(*extra))
            }
            ("defrel" | "define-relation" | "define", [header, body @ ..]) => {
                self.define_relation(form, *header, body).map(|()| None)
            }
            _ => {
                Err(Expected("`defrel`, `define`, `run` or `run*`; other Scheme is not supported")
                    .at(form))
            }
        }
    }

    fn define_relation(
        &mut self,
        form: Form<'_>,
        header: Form<'_>,
        body: &[Form<'_>],
    ) -> Result<(), LoadError> {
        let malformed = || Expected("`(defrel (NAME PARAMETER ...) GOAL ...)`").at(form);
        let (name, parameters) =
            header.as_call().filter(|_| !body.is_empty()).ok_or_else(malformed)?;
        let definition = parse_definition(self, name, &parameters, body)?;
        self.define(header, Global::Relation(Arc::new(definition)))
    }

    /// Gives a meaning to the name that `header` is or starts with.
    fn define(&mut self, header: Form<'_>, global: Global) -> Result<(), LoadError> {
        let form = header.as_pair().map_or(header, |(name, _)| name);
        let name = form.as_symbol().unwrap_or_default();
        if BUILT_IN.contains(&name) {
            return Err(BuiltIn(name.into()).at(form));
        }
        self.globals.insert(name.into(), global);
        Ok(())
    }

    fn constant(&self, form: Form<'_>) -> Result<Global, LoadError> {
        let Some(("gensym", operands)) = form.as_call() else {
            return parse_term(self, &Scope::new(), form).map(Global::Constant);
        };
        let name = match operands.iter().map(|operand| operand.value()).collect::<Vec<_>>()[..] {
            [] => "g",
            [Value::Atom(Atom::String(name))] => name,
            _ => return Err(Expected("`(gensym)` or `(gensym \"name\")`").at(form)),
        };
        Ok(Global::Constant(Atom::Unique(Unique::new(name)).into()))
    }

    fn run(
        &self,
        form: Form<'_>,
        count: Option<usize>,
        variables: Form<'_>,
        body: &[Form<'_>],
    ) -> Result<Run, LoadError> {
        let variables = variables.as_list().unwrap_or_else(|| vec![variables]);
        if variables.is_empty() || body.is_empty() {
            return Err(Expected(RUN_SHAPE).at(form));
        }
        let definition = Arc::new(parse_definition(self, "run", &variables, body)?);
        let unknowns: Vec<Value> = (0..definition.arity).map(|n| Atom::Unknown(n).into()).collect();
        let term = match &unknowns[..] {
            [only] => only.clone(),
            several => Value::list(several.iter().cloned()),
        };
        let query = Query::new(Relation::compile(self, &definition)?, term, vec![unknowns]);
        Ok(Run { query, count, place: form.place() })
    }
}

const RUN_SHAPE: &str = "`(run COUNT (VARIABLE ...) GOAL ...)` or `(run* (VARIABLE ...) GOAL ...)`";

fn answer_count(form: Form<'_>) -> Result<Option<usize>, LoadError> {
    if *form.value() == false.into() {
        return Ok(None);
    }
    let count = form.value().as_i64().and_then(|count| usize::try_from(count).ok());
    count.map(Some).ok_or_else(|| Expected("a number of answers, 0 or more").at(form))
}
