//! Parses the expressions that build terms: quotations, `cons`, `list` and variables.

use super::LoadErrorKind::{
    Expected, RelationAsTerm, TermTooLarge, UnboundVariable, UnsupportedTerm, VariableCalled,
};
use super::{Global, LoadError, Program};
use crate::data::{Atom, Value, ValueBuilder};
use crate::syntax::Form;

/// The logic variables that are in scope. Nested scopes share their structure.
pub(super) type Scope<'a> = imbl::HashMap<&'a str, u32>;

/// Constants that are built from one another can double at each line, and compiling has no limits.
const MAX_PAIRS: usize = 1 << 23;

/// The parts of the term that remain to be built, last first.
enum Task<'a> {
    Expression(Form<'a>),
    /// Data under this many quasiquotes.
    Template(Form<'a>, usize),
    Pair,
    Literal(Value),
}

struct TermParser<'a, 'b> {
    program: &'b Program,
    scope: &'b Scope<'a>,
    tasks: Vec<Task<'a>>,
}

/// The term that `form` builds, with an [`Atom::Unknown`] for each logic variable.
pub(super) fn parse_term<'a>(
    program: &Program,
    scope: &Scope<'a>,
    form: Form<'a>,
) -> Result<Value, LoadError> {
    let mut parser = TermParser { program, scope, tasks: vec![Task::Expression(form)] };
    let mut builder = ValueBuilder::default();
    while let Some(task) = parser.tasks.pop() {
        match task {
            Task::Expression(form) => parser.expression(form)?,
            Task::Template(form, depth) => parser.template(form, depth)?,
            Task::Pair => builder.open_pair(),
            Task::Literal(value) => builder.push(value),
        }
    }
    let term = builder.finish();
    if term.parts().nth(2 * MAX_PAIRS + 1).is_some() {
        return Err(TermTooLarge(MAX_PAIRS).at(form));
    }
    Ok(term)
}

impl<'a> TermParser<'a, '_> {
    fn expression(&mut self, form: Form<'a>) -> Result<(), LoadError> {
        let value = match form.value() {
            Value::Pair(_) => return self.application(form),
            Value::Atom(Atom::Nil) => {
                return Err(Expected("a term; the empty list is '()").at(form));
            }
            Value::Atom(Atom::Symbol(name)) => self.variable(name, form)?,
            literal => literal.clone(),
        };
        self.tasks.push(Task::Literal(value));
        Ok(())
    }

    fn variable(&self, name: &str, form: Form<'a>) -> Result<Value, LoadError> {
        match (self.scope.get(name), self.program.global(name)) {
            (Some(&variable), _) => Ok(Atom::Unknown(variable).into()),
            (None, Some(Global::Constant(value))) => Ok(value.clone()),
            (None, Some(_)) => Err(RelationAsTerm(name.into()).at(form)),
            (None, None) if matches!(name, "null" | "empty") => Ok(Value::NIL),
            (None, None) => Err(UnboundVariable(name.into()).at(form)),
        }
    }

    fn application(&mut self, form: Form<'a>) -> Result<(), LoadError> {
        let (name, operands) = form
            .as_call()
            .ok_or_else(|| Expected("a term; data such as '(1 2) needs its quote").at(form))?;
        if self.scope.contains_key(name) {
            return Err(VariableCalled(name.into()).at(form));
        }
        match (name, &operands[..]) {
            ("quote", [datum]) => self.tasks.push(Task::Literal(datum.value().clone())),
            ("quasiquote", &[template]) => self.tasks.push(Task::Template(template, 1)),
            ("cons", &[head, tail]) => self.list(&[head], Task::Expression(tail)),
            ("list", items) => self.list(items, Task::Literal(Value::NIL)),
            ("cons*" | "list*", [items @ .., tail]) => self.list(items, Task::Expression(*tail)),
            ("cons", _) => return Err(Expected("`(cons HEAD TAIL)`").at(form)),
            ("quote" | "quasiquote", _) => return Err(Expected("one quoted value").at(form)),
            _ => return Err(UnsupportedTerm(name.into()).at(form)),
        }
        Ok(())
    }

    fn list(&mut self, items: &[Form<'a>], tail: Task<'a>) {
        self.tasks.push(tail);
        self.tasks
            .extend(items.iter().rev().flat_map(|&item| [Task::Expression(item), Task::Pair]));
    }

    fn template(&mut self, form: Form<'a>, depth: usize) -> Result<(), LoadError> {
        let Some((head, tail)) = form.as_pair() else {
            self.tasks.push(Task::Literal(form.value().clone()));
            return Ok(());
        };
        let tail_depth = match marked(form) {
            Some(("unquote", operand)) if depth == 1 => return self.expression(operand),
            Some(("unquote-splicing", _)) if depth == 1 => {
                return Err(Expected("`,@` only at the end of a list").at(form));
            }
            Some(("unquote" | "unquote-splicing", _)) => depth - 1,
            Some(("quasiquote", _)) => depth + 1,
            _ => depth,
        };
        match marked(head) {
            Some(("unquote-splicing", rest)) if tail_depth == 1 && tail.value().is_nil() => {
                self.tasks.push(Task::Expression(rest));
            }
            _ => self.tasks.extend([
                Task::Template(tail, tail_depth),
                Task::Template(head, tail_depth),
                Task::Pair,
            ]),
        }
        Ok(())
    }
}

/// The name and the operand of a form such as `(unquote x)`.
fn marked(form: Form<'_>) -> Option<(&str, Form<'_>)> {
    let (mark, rest) = form.as_pair()?;
    let (operand, end) = rest.as_pair()?;
    end.value().is_nil().then_some((mark.as_symbol()?, operand))
}
