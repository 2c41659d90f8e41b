//! Terms and goals as Rust values. Each is a Scheme form, so it compiles just as text does.

use crate::data::{Atom, Unique, Value};
use crate::host::expand::standard;

/// A term that may hold logic variables. Anything that converts to a [`Value`] converts to one.
#[derive(Clone, Debug)]
pub struct Term(Value);

/// A goal, usually written with [`goal!`](crate::goal).
#[derive(Clone, Debug)]
pub struct Goal(Value);

/// A goal over some variables: a query, or the definition of a relation.
#[derive(Clone, Debug)]
pub struct OpenGoal {
    parameters: Value,
    goal: Goal,
}

fn form(keyword: &str, operands: impl IntoIterator<Item = Value>) -> Value {
    Value::cons(standard(keyword), Value::list(Vec::from_iter(operands)))
}

fn names(variables: &[&Term]) -> Value {
    Value::list(variables.iter().map(|variable| variable.0.clone()))
}

impl Term {
    /// A new variable, which [`Goal::fresh`] or [`OpenGoal::new`] must introduce. The name is only
    /// for messages.
    pub fn variable(name: &str) -> Self {
        Self(Atom::Unique(Unique::new(name)).into())
    }

    /// A pair.
    pub fn cons(car: Self, cdr: Self) -> Self {
        Self(form("cons", [car.0, cdr.0]))
    }

    /// A proper list.
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self(form("list", items.into_iter().map(|item| item.0)))
    }
}

impl<T: Into<Value>> From<T> for Term {
    fn from(data: T) -> Self {
        Self(form("quote", [data.into()]))
    }
}

impl From<&Self> for Term {
    fn from(term: &Self) -> Self {
        term.clone()
    }
}

impl Goal {
    /// A call of a relation of the program or the library, such as `==` or `appendo`.
    pub fn call(relation: &str, arguments: impl IntoIterator<Item = Term>) -> Self {
        let arguments: Vec<Value> = arguments.into_iter().map(|argument| argument.0).collect();
        Self(Value::cons(Value::symbol(relation), Value::list(arguments)))
    }

    /// `(fresh (variable ...) goal ...)`.
    pub fn fresh(variables: &[&Term], goals: impl IntoIterator<Item = Self>) -> Self {
        Self(Value::cons(standard("fresh"), Value::cons(names(variables), clause(goals))))
    }

    /// Holds if all of `goals` do. As in `defrel`, one goal stands for itself.
    pub fn all(goals: impl IntoIterator<Item = Self>) -> Self {
        match <[Self; 1]>::try_from(Vec::from_iter(goals)) {
            Ok([only]) => only,
            Err(goals) => Self::fresh(&[], goals),
        }
    }

    /// Holds if all the goals of any clause do.
    pub fn conde(clauses: impl IntoIterator<Item = impl IntoIterator<Item = Self>>) -> Self {
        let clauses: Vec<Value> = clauses.into_iter().map(clause).collect();
        Self(if clauses.is_empty() { standard("fail") } else { form("conde", clauses) })
    }
}

fn clause(goals: impl IntoIterator<Item = Goal>) -> Value {
    let goals: Vec<Value> = goals.into_iter().map(|goal| goal.0).collect();
    if goals.is_empty() { Value::list([standard("succeed")]) } else { Value::list(goals) }
}

impl OpenGoal {
    /// The goal over these variables.
    pub fn new(variables: &[&Term], goal: Goal) -> Self {
        Self { parameters: names(variables), goal }
    }

    pub(crate) fn procedure(&self) -> Value {
        form("lambda", [self.parameters.clone(), self.goal.0.clone()])
    }

    pub(crate) fn definition(&self, name: &str) -> Value {
        form("define", [Value::symbol(name), self.procedure()])
    }
}
