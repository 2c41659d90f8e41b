//! A top-level `define`: a sketch, a helper or a constant.

use std::fmt;

use annai_kanren::{Document, Form, Place, Source, Value};

use super::Example;
use crate::error::ProblemError;
use crate::error::ProblemErrorKind::{Expected, MisplacedHole};
use crate::racket::{self, Builtin, Globals, HOLE, Instruction, Meaning};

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
    pub(super) arity: Option<usize>,
    /// The data that it names, if it is a constant.
    pub(crate) constant: Option<Value>,
    /// Whether it is written as a function, so that defining it runs nothing.
    pub(crate) is_function: bool,
    pub(crate) access: Access,
}

/// What a search may do with a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    /// An answer may use it.
    Offered,
    /// An answer must not, but a sketch or an example does.
    Withheld,
    /// Nor does any of those, so the language need not understand it.
    Idle,
}

/// The parts of `(define (name . parameters) . body)` or `(define name . body)`.
pub(super) struct Parts<'a> {
    pub(super) name: &'a str,
    parameters: Option<Form<'a>>,
    body: Vec<Form<'a>>,
}

impl<'a> Parts<'a> {
    pub(super) fn of(form: Form<'a>) -> Result<Self, ProblemError> {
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
    pub(super) fn expression(&self) -> Option<Form<'a>> {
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
pub(super) fn lambda_parameters(form: Form) -> Option<Form> {
    let (head, operands) = form.as_pair()?;
    match Meaning::standard(head.as_symbol()?)? {
        Meaning::Builtin(Builtin::Lambda) => Some(operands.as_pair()?.0),
        _ => None,
    }
}

impl Definition {
    pub(crate) fn read(form: Form) -> Result<Self, ProblemError> {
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
    pub(super) fn implied(text: String) -> Result<Self, ProblemError> {
        Self::read(Document::read(&Source::new(IMPLIED, text))?.only_form()?)
    }

    /// The same implied sketch, with parameters that are named for what `examples` pass.
    pub(super) fn with_telling_names(&self, examples: &[Example], taken: &[&str]) -> Option<Self> {
        let calls = || examples.iter().filter(|example| example.function == self.name).take(64);
        let mut names: Vec<&str> = Vec::new();
        for place in 0..self.arity.filter(|_| self.is_implied())? {
            let all = |holds: fn(&Value) -> bool| {
                calls().all(|it| it.arguments[place].as_data().is_some_and(holds))
            };
            let wishes = match () {
                () if all(|it| it.as_list().is_some()) => ["xs", "ys", "zs", "ws"],
                () if all(|it| it.as_i64().is_some()) => ["n", "m", "k", "j"],
                () if all(|_| true) => ["x", "y", "z", "w"],
                () => ["g", "h", "p", "q"],
            };
            names.push(
                wishes.into_iter().find(|wish| !taken.contains(wish) && !names.contains(wish))?,
            );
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
    pub(super) fn is_implied(&self) -> bool {
        self.place.source().name() == IMPLIED && self.place.text().starts_with("(define (")
    }

    /// Whether it is a helper or a constant that an answer may use.
    pub(crate) fn is_offered(&self) -> bool {
        !self.has_hole && self.access == Access::Offered
    }

    /// What its name means, when it is the definition with this number.
    pub(crate) fn meaning(&self, number: usize) -> Meaning {
        self.constant.clone().map_or(Meaning::Definition(number), Meaning::Constant)
    }

    /// Its name, and those of its parameters.
    pub(super) fn bound_names(&self) -> impl Iterator<Item = &str> {
        let header = self.value.as_list().and_then(|items| items.get(1).copied());
        header.into_iter().flat_map(Value::parts).filter_map(Value::as_symbol)
    }

    /// Every symbol in it.
    pub(crate) fn symbols(&self) -> impl Iterator<Item = &str> {
        self.value.parts().filter_map(Value::as_symbol)
    }

    /// The code that computes what is defined.
    pub(crate) fn compile(&self, globals: &Globals) -> Result<Vec<Instruction>, ProblemError> {
        if let Some(constant) = &self.constant {
            return Ok(vec![Instruction::Constant(constant.clone())]);
        }
        // Forms borrow their document, so a definition keeps its text and is read again.
        compile_text(self.place.text(), globals)
            .map_err(|error| error.kind.at(self.locate(&error.place)))
    }

    /// The place in the problem of a place in the code from [`Self::compile`].
    pub(crate) fn locate(&self, place: &Place) -> Place {
        let (offset, span) = (self.place.span().start, place.span());
        self.place.source().place(offset + span.start..offset + span.end)
    }
}

fn compile_text(text: &str, globals: &Globals) -> Result<Vec<Instruction>, ProblemError> {
    let document = Document::read(&Source::new("<definition>", text))?;
    let parts = Parts::of(document.only_form()?)?;
    if let Some(second) = parts.body.get(1) {
        return Err(
            Expected("one expression in a definition, and this is a second").at(second.place())
        );
    }
    match parts.parameters {
        Some(parameters) => racket::compile_function(parameters, parts.body[0], globals),
        None => racket::compile(parts.body[0], globals),
    }
}

impl fmt::Display for Definition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.place.text())
    }
}
