//! One call and its result.

use std::fmt;

use annai_kanren::{Document, Form, Place, Source, Value};

use crate::error::ProblemError;
use crate::error::ProblemErrorKind::{Expected, MisplacedHole, QuotedExample};
use crate::print::{HOLE, literal};

/// The name of the function to find, when nothing else names it.
pub(crate) const DEFAULT_FUNCTION: &str = "f";

/// A call and the result that it must give. It prints as a check.
#[derive(Clone, Debug)]
pub struct Example {
    /// The name of the function that is called.
    pub function: String,
    /// What it is given.
    pub arguments: Vec<Argument>,
    /// What it must return.
    pub result: Value,
    /// Where the example was written.
    pub place: Place,
}

/// What an example passes to its function.
#[derive(Clone, Debug)]
pub enum Argument {
    /// Plain data.
    Data(Value),
    /// An expression whose value is or holds a function, such as `even?`, a `lambda` or
    /// `(list add1 sqr)`. It may mention the problem's definitions.
    Function(Value, Place),
}

impl Argument {
    /// The value, if this is plain data.
    pub fn as_data(&self) -> Option<&Value> {
        match self {
            Self::Data(value) => Some(value),
            Self::Function(..) => None,
        }
    }
}

impl Example {
    /// An example of the function `f`.
    pub fn new(arguments: Vec<Value>, result: Value) -> Self {
        Self::at(Place::nowhere(), arguments, result)
    }

    /// Those of its arguments that are not functions.
    pub fn data(&self) -> impl Iterator<Item = &Value> + Clone {
        self.arguments.iter().filter_map(Argument::as_data)
    }

    pub(crate) fn at(place: Place, arguments: Vec<Value>, result: Value) -> Self {
        // Collecting could keep spare room, which adds up over a million examples.
        let mut exact = Vec::with_capacity(arguments.len());
        exact.extend(arguments.into_iter().map(Argument::Data));
        Self { function: DEFAULT_FUNCTION.into(), arguments: exact, result, place }
    }

    /// Reads `ARGUMENT ... -> RESULT`.
    pub(crate) fn read(function: &str, source: &Source) -> Result<Self, ProblemError> {
        let document = Document::read(source)?;
        let forms: Vec<Form> = document.forms().collect();
        let place = source.place(0..source.text().len());
        let is_arrow = |form: &Form| form.place().text() == "->";
        let (arguments, result) = match &forms[..] {
            [arguments @ .., arrow, result]
                if is_arrow(arrow) && !arguments.iter().any(is_arrow) =>
            {
                (arguments, result.value().clone())
            }
            _ => return Err(Expected("`ARGUMENT ... -> RESULT`, with one result").at(place)),
        };
        forms.iter().try_for_each(|&form| refuse_syntax(form))?;
        let arguments = arguments.iter().map(|form| Argument::Data(form.value().clone())).collect();
        Ok(Self { function: function.into(), arguments, result, place })
    }

    /// The expressions of the functions among its arguments.
    pub(crate) fn passed_functions(&self) -> impl Iterator<Item = &Value> + Clone {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Function(expression, _) => Some(expression),
            Argument::Data(_) => None,
        })
    }

    /// The call alone, as Racket.
    pub fn call(&self) -> String {
        let arguments = self.arguments.iter().map(|argument| match argument {
            Argument::Data(value) => format!(" {}", literal(value)),
            Argument::Function(expression, _) => format!(" {expression}"),
        });
        format!("({}{})", Value::symbol(&self.function), arguments.collect::<String>())
    }
}

impl fmt::Display for Example {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "(check-equal? {} {})", self.call(), literal(&self.result))
    }
}

/// `'a` and `(1, 2)` would read as `(quote a)` and `(1 (unquote 2))`, which nobody means.
pub(crate) fn refuse_syntax(value: Form) -> Result<(), ProblemError> {
    if value.place().text().starts_with(['\'', '`']) {
        return Err(QuotedExample.at(value.place()));
    }
    for form in value.parts() {
        if form.place().text() == "," {
            return Err(QuotedExample.at(form.place()));
        } else if form.as_symbol() == Some(HOLE) {
            return Err(MisplacedHole.at(form.place()));
        }
    }
    Ok(())
}
