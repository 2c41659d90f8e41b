//! Top-level forms.

use super::functions::Member;
use super::scope::{is_named, name_of};
use super::{Expander, Namespace, Outcome, Realm, Special, Task, standard};
use crate::data::code::{Code, Operation};
use crate::data::{Atom, Kind, Place, Shared, Value};
use crate::engine::{Limits, Meter};
use crate::host::Context;
use crate::host::evaluator::Evaluator;
use crate::syntax::Places;

/// What a top-level form asks for.
pub(crate) enum Statement {
    /// A call of this procedure.
    Evaluate(Value),
    /// A `run`. This procedure returns a list of its count and its relation.
    Query(Value),
    /// These forms, in its place.
    Splice(Vec<Value>),
    /// The forms of a file. One that is required is loaded only once.
    Load { name: String, is_required: bool },
}

impl Expander<'_, '_> {
    /// Compiles the form, and loads what it needs from the library.
    pub(crate) fn statement(mut self, place: Option<Place>) -> Outcome<Statement> {
        self.place = place;
        let statement = self.classify().map_err(|error| error.at(self.place.as_ref()))?;
        if self.realm == Realm::User {
            load_library(self.namespace, self.context)?;
        }
        Ok(statement)
    }

    fn classify(&mut self) -> Outcome<Statement> {
        let mut form = self.form.clone();
        let special = self.expand_head(&mut form)?;
        let operands = form.items().skip(1);
        Ok(match special {
            Some(Special::Begin) => Statement::Splice(operands.cloned().collect()),
            Some(Special::Require) => Statement::Splice(
                operands.filter_map(|operand| self.requirement(operand)).collect(),
            ),
            Some(Special::Load) => match &operands.collect::<Vec<_>>()[..] {
                [Value::Atom(Atom::String(name)), mode @ ..] => {
                    Statement::Load { name: name.to_string(), is_required: !mode.is_empty() }
                }
                _ => return Err(self.expected(Special::Load.usage(), &form)),
            },
            Some(Special::DefineSyntax) => {
                let (name, meaning) = self.syntax_definition(&form)?;
                self.namespace.bind(self.realm, name_of(&name), meaning);
                Statement::Splice(Vec::new())
            }
            Some(Special::Define) => {
                let tasks = self.global_definition(&form)?;
                Statement::Evaluate(self.compile(tasks)?)
            }
            Some(Special::Run) => {
                let parts = operands.map(Task::value_of).chain([Task::Emit(Operation::List(2))]);
                Statement::Query(self.compile(parts.collect())?)
            }
            _ => Statement::Evaluate(self.compile(vec![Task::value_of(&form)])?),
        })
    }

    /// The form that loads the file in one operand of `require`. Any collection is the library, so
    /// all that it takes is to bind the names that are renamed.
    fn requirement(&mut self, mut operand: &Value) -> Option<Value> {
        const WRAPPERS: [&str; 4] = ["only-in", "except-in", "rename-in", "file"];
        let renamings: Vec<&Value> = operand.items().skip(2).collect();
        while let Some((head, rest)) = operand.as_pair() {
            operand =
                rest.items().next().filter(|_| WRAPPERS.iter().any(|it| is_named(head, it)))?;
        }
        if matches!(operand, Value::Atom(Atom::String(_))) {
            return Some(Value::list([standard("load"), operand.clone(), Value::symbol("once")]));
        }
        for renaming in renamings {
            if let Some(&[Value::Atom(old), Value::Atom(new)]) = renaming.as_list().as_deref() {
                let meaning = self.namespace.import(&name_of(old));
                self.namespace.bind(self.realm, name_of(new), meaning);
            }
        }
        None
    }

    fn global_definition(&mut self, form: &Value) -> Outcome<Vec<Task>> {
        let (identifier, mut value) = self.definition(form)?;
        let name = name_of(&identifier);
        let value = if self.expand_head(&mut value)? == Some(Special::Lambda) {
            Task::BeginGroup(vec![Member { name: Some(name.clone()), ..self.lambda(&value)? }])
        } else {
            // The new value may be made from the library's.
            self.meaning(&identifier);
            Task::value_of(&value)
        };
        let define = Operation::Define(self.namespace.declare(self.realm, name));
        Ok(vec![value, Task::Emit(define), Task::value_of(&Value::VOID)])
    }

    fn compile(&mut self, tasks: Vec<Task>) -> Outcome<Value> {
        self.begin_unit();
        self.schedule(tasks.into_iter().chain([Task::EndFunction]));
        self.perform_tasks()?;
        let unit = Shared::new(std::mem::take(&mut self.unit));
        Ok(Value::object(Kind::Code(Code { unit, index: 0 })))
    }
}

/// Defines the library's variables that have been mentioned, and those that they mention.
///
/// The library is small, so this is done whatever the limits: a later form may rely on it.
fn load_library(namespace: &mut Namespace, context: &mut Context) -> Outcome {
    if namespace.unloaded.is_empty() {
        return Ok(());
    }
    let mut context = Context::new(context.console, Meter::new(Limits::default()));
    let (places, mut definitions) = (Places::default(), Vec::new());
    while let Some((realm, form)) = namespace.unloaded.pop() {
        let mut expander = Expander::new(namespace, &mut context, &places, form);
        expander.realm = realm;
        if let Statement::Evaluate(definition) = expander.statement(None)? {
            definitions.push(definition);
        }
    }
    let mut evaluator = Evaluator::new(&mut namespace.globals, &mut context);
    definitions.into_iter().try_for_each(|definition| evaluator.apply([definition]).map(drop))
}
