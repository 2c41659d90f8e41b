//! A top-level `define`: a sketch, a helper or a constant.

use std::fmt;

use annai_kanren::{Document, Form, Place, Source, Value};

use super::Example;
use crate::error::ProblemError;
use crate::error::ProblemErrorKind::{Expected, MisplacedHole};
use crate::print::HOLE;

const IMPLIED: &str = "<implied>";
const USAGE: &str = "`(define (NAME PARAMETER ...) EXPRESSION)` or `(define NAME EXPRESSION)`";

/// A definition of a problem. It prints as it was written.
///
/// `value` is what the text at `place` reads as. A definition with a hole is not a constant.
#[derive(Clone, Debug)]
pub struct Definition {
    name: String,
    value: Value,
    place: Place,
    has_hole: bool,
    /// The number of parameters, if it is written as a function with a fixed number.
    pub(crate) arity: Option<usize>,
    /// The data that it names, if it is a constant.
    pub constant: Option<Value>,
    /// Whether it is written as a function, so that defining it runs nothing.
    pub is_function: bool,
    /// What a search may do with it.
    pub access: Access,
}

/// What a search may do with a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// An answer may use it.
    Offered,
    /// An answer must not, but a sketch or an example does.
    Withheld,
    /// Nor does any of those, so the language need not understand it.
    Idle,
}

/// The parts of `(define (name . parameters) . body)` or `(define name . body)`.
pub(crate) struct Parts<'a> {
    pub(crate) name: &'a str,
    parameters: Option<Form<'a>>,
    body: Vec<Form<'a>>,
}

impl<'a> Parts<'a> {
    pub(crate) fn of(form: Form<'a>) -> Result<Self, ProblemError> {
        let malformed = || Expected(USAGE).at(form.place());
        let items = form.as_list().filter(|items| items.len() > 2).ok_or_else(malformed)?;
        let (name, parameters) = items[1].as_pair().unzip();
        let name = name.unwrap_or(items[1]);
        match name.as_symbol().ok_or_else(malformed)? {
            HOLE => Err(MisplacedHole.at(name.place())),
            name => Ok(Self { name, parameters, body: items[2..].to_vec() }),
        }
    }

    /// The expression of `(define name expression)`.
    pub(crate) fn expression(&self) -> Option<Form<'a>> {
        match (self.parameters, &self.body[..]) {
            (None, &[expression]) => Some(expression),
            _ => None,
        }
    }

    /// Its parameters, in either way of writing a function.
    fn function_parameters(&self) -> Option<Form<'a>> {
        self.parameters.or_else(|| lambda_parameters(self.expression()?))
    }

    fn arity(&self) -> Option<usize> {
        let parameters = self.function_parameters()?.as_list()?;
        parameters.iter().all(|name| name.as_symbol().is_some()).then_some(parameters.len())
    }
}

/// The parameters, if `form` is a `lambda` expression.
pub(crate) fn lambda_parameters(form: Form) -> Option<Form> {
    let (head, operands) = form.as_pair()?;
    let is_lambda = matches!(head.as_symbol()?, "lambda" | "λ");
    if is_lambda { Some(operands.as_pair()?.0) } else { None }
}

impl Definition {
    /// Reads a `define` form.
    pub fn read(form: Form) -> Result<Self, ProblemError> {
        let parts = Parts::of(form)?;
        Ok(Self {
            name: parts.name.into(),
            value: form.value().clone(),
            place: form.place(),
            has_hole: form.value().parts().any(|part| part.as_symbol() == Some(HOLE)),
            arity: parts.arity(),
            constant: None,
            is_function: parts.function_parameters().is_some(),
            access: Access::Offered,
        })
    }

    /// A definition that the problem implies and does not spell out.
    pub(crate) fn implied(text: String) -> Result<Self, ProblemError> {
        Self::read(Document::read(&Source::new(IMPLIED, text))?.only_form()?)
    }

    /// The same implied sketch, with parameters that are named for what `examples` pass.
    pub(crate) fn with_telling_names(&self, examples: &[Example], taken: &[&str]) -> Option<Self> {
        let calls = || examples.iter().filter(|example| example.function == self.name).take(64);
        let mut names: Vec<&str> = Vec::new();
        for place in 0..self.arity? {
            let all = |holds: fn(&Value) -> bool| {
                calls().all(|it| it.arguments[place].as_data().is_some_and(holds))
            };
            let choices = match (all(|it| it.as_list().is_some()), all(|it| it.as_i64().is_some()))
            {
                (true, _) => ["xs", "ys", "zs", "ws"],
                (_, true) => ["n", "m", "k", "j"],
                _ if all(|_| true) => ["x", "y", "z", "w"],
                _ => ["g", "h", "p", "q"],
            };
            names.push(choices.into_iter().find(|it| !taken.contains(it) && !names.contains(it))?);
        }
        let header = Value::list(
            [&*self.name].into_iter().chain(names).map(Value::symbol).collect::<Vec<_>>(),
        );
        Self::implied(format!("(define {header} {HOLE})")).ok()
    }

    /// The name that is defined.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole `define` form.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Where it was written.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// Whether it holds a `??`.
    pub fn has_hole(&self) -> bool {
        self.has_hole
    }

    /// Whether only the checks imply it, so that the file does not name it in a `define`.
    pub(crate) fn is_implied(&self) -> bool {
        self.place.source().name() == IMPLIED && self.place.text().starts_with("(define (")
    }

    /// Whether it is a helper or a constant that an answer may use.
    pub fn is_offered(&self) -> bool {
        !self.has_hole && self.access == Access::Offered
    }

    /// Its name, and those of its parameters.
    pub(crate) fn bound_names(&self) -> impl Iterator<Item = &str> {
        let header = self.value.as_list().and_then(|items| items.get(1).copied());
        header.into_iter().flat_map(Value::parts).filter_map(Value::as_symbol)
    }

    /// Every symbol in it.
    pub fn symbols(&self) -> impl Iterator<Item = &str> {
        self.value.parts().filter_map(Value::as_symbol)
    }
}

impl fmt::Display for Definition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.place.text())
    }
}
