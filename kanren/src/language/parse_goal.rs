//! Parses a relation's parameters and goals.

use std::collections::VecDeque;

use super::LoadErrorKind::{Expected, RepeatedParameter, VariableCalled, WrongArity};
use super::parse_term::{Scope, parse_term};
use super::{Definition, Goal, GoalId, LoadError, Program};
use crate::data::Value;
use crate::store::AtomType;
use crate::syntax::Form;

/// The goals that the language itself provides.
pub(super) const BUILT_IN: [&str; 10] =
    ["==", "=/=", "absento", "symbolo", "numbero", "stringo", "fresh", "conde", "succeed", "fail"];

/// Goals are parsed in the order of their ids: `queue` holds those after the finished `goals`.
struct GoalParser<'a, 'b> {
    program: &'b Program,
    queue: VecDeque<(Form<'a>, Scope<'a>)>,
    next_id: GoalId,
    variable_count: u32,
}

/// Parses a relation. A body of several goals is their conjunction, as if inside `(fresh () ...)`.
pub(super) fn parse_definition<'a>(
    program: &Program,
    name: &str,
    parameters: &[Form<'a>],
    body: &[Form<'a>],
) -> Result<Definition, LoadError> {
    let mut parser = GoalParser { program, queue: VecDeque::new(), next_id: 0, variable_count: 0 };
    let mut scope = Scope::new();
    for &parameter in parameters {
        if let Some(name) = parser.declare(parameter, &mut scope)? {
            return Err(RepeatedParameter(name.into()).at(parameter));
        }
    }
    let arity = parser.variable_count;
    let mut goals = Vec::new();
    if body.len() == 1 {
        parser.enqueue(body, &scope);
    } else {
        parser.next_id = 1;
        goals.push(Goal::Fresh { variables: arity..arity, body: parser.enqueue(body, &scope) });
    }
    while let Some((form, scope)) = parser.queue.pop_front() {
        goals.push(parser.goal(form, scope)?);
    }
    Ok(Definition { name: name.into(), arity, variable_count: parser.variable_count, goals })
}

impl<'a> GoalParser<'a, '_> {
    /// Adds a variable to the scope, and returns its name if it hides another.
    fn declare(
        &mut self,
        form: Form<'a>,
        scope: &mut Scope<'a>,
    ) -> Result<Option<&'a str>, LoadError> {
        let name = form.as_symbol().ok_or_else(|| Expected("a variable's name").at(form))?;
        self.variable_count += 1;
        Ok(scope.insert(name, self.variable_count - 1).map(|_| name))
    }

    fn enqueue(&mut self, forms: &[Form<'a>], scope: &Scope<'a>) -> Vec<GoalId> {
        self.queue.extend(forms.iter().map(|&form| (form, scope.clone())));
        self.next_id += forms.len();
        (self.next_id - forms.len()..self.next_id).collect()
    }

    fn goal(&mut self, form: Form<'a>, scope: Scope<'a>) -> Result<Goal, LoadError> {
        match form.as_symbol().filter(|name| !scope.contains_key(name)) {
            Some("succeed") => return Ok(Goal::Equal(Value::NIL, Value::NIL)),
            Some("fail") => return Ok(Goal::Differ(Value::NIL, Value::NIL)),
            _ => {}
        }
        let (name, operands) =
            form.as_call().ok_or_else(|| Expected("a goal, such as `(== x 1)`").at(form))?;
        match name {
            _ if scope.contains_key(name) => Err(VariableCalled(name.into()).at(form)),
            "fresh" => self.fresh(form, &operands, scope),
            "conde" => self.conde(form, &operands, &scope),
            "succeed" | "fail" => Err(Expected("this goal without parentheses").at(form)),
            _ => {
                let terms =
                    operands.iter().map(|&operand| parse_term(self.program, &scope, operand));
                application(form, name, terms.collect::<Result<_, _>>()?)
            }
        }
    }

    fn fresh(
        &mut self,
        form: Form<'a>,
        operands: &[Form<'a>],
        mut scope: Scope<'a>,
    ) -> Result<Goal, LoadError> {
        let malformed = || Expected("`(fresh (VARIABLE ...) GOAL ...)`").at(form);
        let (names, body) =
            operands.split_first().filter(|parts| !parts.1.is_empty()).ok_or_else(malformed)?;
        let first = self.variable_count;
        for name in names.as_list().ok_or_else(malformed)? {
            self.declare(name, &mut scope)?;
        }
        Ok(Goal::Fresh { variables: first..self.variable_count, body: self.enqueue(body, &scope) })
    }

    fn conde(
        &mut self,
        form: Form<'a>,
        clauses: &[Form<'a>],
        scope: &Scope<'a>,
    ) -> Result<Goal, LoadError> {
        if clauses.is_empty() {
            return Err(Expected("`(conde (GOAL ...) ...)`").at(form));
        }
        let clauses = clauses.iter().map(|&clause| {
            let is_goal = |head: Form<'_>| {
                head.as_symbol().is_none_or(|name| matches!(name, "succeed" | "fail"))
            };
            let goals =
                clause.as_list().filter(|goals| goals.first().is_some_and(|&head| is_goal(head)));
            let malformed =
                || Expected("a clause, which is a list of goals: `((== x 1) ...)`").at(clause);
            Ok(self.enqueue(&goals.ok_or_else(malformed)?, scope))
        });
        Ok(Goal::Conde(clauses.collect::<Result<_, LoadError>>()?))
    }
}

/// A constraint or a call. Whether the callee exists is known only when a query needs it.
fn application(form: Form<'_>, name: &str, arguments: Vec<Value>) -> Result<Goal, LoadError> {
    let wrong_arity = |expected| WrongArity { name: name.into(), expected, found: arguments.len() };
    Ok(match (name, &arguments[..]) {
        ("==", [left, right]) => Goal::Equal(left.clone(), right.clone()),
        ("=/=", [left, right]) => Goal::Differ(left.clone(), right.clone()),
        ("absento", [absent, term]) => Goal::Absent(absent.clone(), term.clone()),
        ("symbolo", [term]) => Goal::Typed(AtomType::Symbol, term.clone()),
        ("numbero", [term]) => Goal::Typed(AtomType::Number, term.clone()),
        ("stringo", [term]) => Goal::Typed(AtomType::String, term.clone()),
        ("==" | "=/=" | "absento", _) => return Err(wrong_arity(2).at(form)),
        ("symbolo" | "numbero" | "stringo", _) => return Err(wrong_arity(1).at(form)),
        _ => Goal::Call { name: name.into(), arguments, place: form.place() },
    })
}
