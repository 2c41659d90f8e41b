//! Turns checks into examples, by evaluating the data in them.

use std::ops::Range;

use annai_kanren::{Atom, Form, LoadErrorKind, Program, RunError, Source, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::statement::{Check, Expectation, head_of};
use crate::check::evaluation_limits;
use crate::error::ProblemError;
use crate::error::ProblemErrorKind::{
    DefinedTwice, Endless, Expected, Fails, Identity, MisplacedHole, NoValue, TooMuchData,
    Undefined,
};
use crate::model::{Argument, Definition, Example, Parts, lambda_parameters};
use crate::print::HOLE;

/// Constants that mention each other can describe far more data than a file holds.
const MAX_PARTS: usize = 50_000_000;
/// The numbers that Racket does not box.
const FIXNUMS: Range<i64> = -(1 << 60)..1 << 60;

/// The names that data is written with.
const DATA_NAMES: &str = "null empty true false quote quasiquote lambda λ let car cdr cons list";

/// What the head of one side of a check is. The greater side is the call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Head {
    Data,
    Library,
    Helper,
    Undefined,
    Sketch,
}

/// The names that checks can see. Each definition is in `heads`, and is either evaluated in
/// `program` or waits in `unevaluated` until a check needs more than a literal.
pub(super) struct CheckReader {
    program: Program,
    unevaluated: Vec<Definition>,
    heads: FxHashMap<String, Head>,
    /// The constants of the open blocks of tests, innermost last.
    locals: Vec<(String, Value)>,
    /// The number of atoms and pairs evaluated so far.
    parts: usize,
}

impl Default for CheckReader {
    fn default() -> Self {
        let (unevaluated, heads, locals) = Default::default();
        Self { program: Program::racket(), unevaluated, heads, locals, parts: 0 }
    }
}

impl CheckReader {
    pub(super) fn example(&mut self, check: &Check) -> Result<Example, ProblemError> {
        let (call, expected) = match check.expected {
            Expectation::Written(other) if self.head(other) > self.head(check.actual) => {
                (other, Expectation::Written(check.actual))
            }
            expected => (check.actual, expected),
        };
        let operands = call.as_call().filter(|_| self.head(call) != Head::Data);
        let Some((function, arguments)) = operands else {
            return Err(Expected("a call of the function to find").at(call.place()));
        };
        if function == HOLE {
            return Err(MisplacedHole.at(call.place()));
        }
        if let Some(label) = check.label.filter(|label| *label.value() != false.into()) {
            self.expect_string(label, Some(function))?;
        }
        let arguments = arguments.into_iter().map(|form| self.argument(form));
        let arguments = arguments.collect::<Result<_, _>>()?;
        let result = match expected {
            Expectation::Written(form) => self.data(form)?,
            Expectation::Boolean(truth) => truth.into(),
        };
        if !compares_by_content(check.comparison, &result) {
            return Err(Identity(check.comparison.into()).at(check.form.place()));
        }
        Ok(Example { function: function.into(), arguments, result, place: check.form.place() })
    }

    /// Fails unless the name or the message of a test may be a string. One that a call computes
    /// gets the benefit of the doubt if the library cannot run it, unless it calls `function`.
    pub(super) fn expect_string(
        &mut self,
        label: Form,
        function: Option<&str>,
    ) -> Result<(), ProblemError> {
        let head = head_of(label.value());
        match self.evaluate(label) {
            Ok(Value::Atom(Atom::String(_))) => Ok(()),
            Err(error) if head.is_none() => Err(error),
            Err(_) if head != function => Ok(()),
            _ => Err(Expected("a string, as the name or the message of a test").at(label.place())),
        }
    }

    /// The data that a top-level definition names, if any. What is not data is left for the
    /// language to judge.
    pub(super) fn constant(&mut self, definition: Form) -> Result<Option<Value>, ProblemError> {
        let expression = Parts::of(definition)?.expression();
        match expression
            .filter(|&form| lambda_parameters(form).is_none())
            .map(|form| self.data(form))
        {
            Some(Err(error)) if matches!(error.kind, TooMuchData(_)) => Err(error),
            data => Ok(data.and_then(Result::ok)),
        }
    }

    /// Fails if `definition` is a function that does not compile, since no answer could then be run.
    /// Which forms a sketch may hold is left for the language to say.
    pub(super) fn check_syntax(
        &mut self,
        definition: &Definition,
        form: Form,
    ) -> Result<(), ProblemError> {
        if !definition.is_function {
            return Ok(());
        }
        // Inside a procedure that is never called, it defines nothing.
        const OPENING: &str = "(lambda () ";
        let place = form.place();
        let inside = Source::new("<definition>", format!("{OPENING}{} #f)", place.text()));
        let limits = evaluation_limits(place.span().len(), 0);
        let Err(RunError::Fault(fault)) = self.program.execute(&inside, limits, &mut String::new())
        else {
            return Ok(());
        };
        let in_file = |offset: usize| {
            (place.span().start + offset.saturating_sub(OPENING.len())).min(place.span().end)
        };
        let span = fault.place.span();
        let exact = place.source().place(in_file(span.start)..in_file(span.end));
        match fault.kind {
            LoadErrorKind::RepeatedParameter(name) => Err(DefinedTwice(name).at(exact)),
            kind @ LoadErrorKind::EndsInDefinition => Err(Fails(kind).at(exact)),
            _ if definition.has_hole() => Ok(()),
            other => Err(Fails(other).at(form.place())),
        }
    }

    /// Lets checks use a top-level definition.
    pub(super) fn define(&mut self, definition: &Definition) {
        let head = match definition.constant {
            Some(_) => Head::Data,
            None if definition.has_hole() => Head::Sketch,
            None => Head::Helper,
        };
        self.heads.insert(definition.name().into(), head);
        self.unevaluated.push(definition.clone());
    }

    /// Defines a constant for a block of tests.
    pub(super) fn define_local(&mut self, definition: Form) -> Result<(), ProblemError> {
        let parts = Parts::of(definition)?;
        let misplaced =
            || Expected("a constant; define functions outside the tests").at(definition.place());
        let value = self.data(parts.expression().ok_or_else(misplaced)?)?;
        self.locals.push((parts.name.into(), value));
        Ok(())
    }

    pub(super) fn local_count(&self) -> usize {
        self.locals.len()
    }

    /// Forgets all but the first `count` local constants.
    pub(super) fn keep_locals(&mut self, count: usize) {
        self.locals.truncate(count);
    }

    fn data(&mut self, form: Form) -> Result<Value, ProblemError> {
        let value = self.evaluate(form)?;
        if self.is_data(&value, form)? { Ok(value) } else { Err(NoValue.at(form.place())) }
    }

    fn argument(&mut self, form: Form) -> Result<Argument, ProblemError> {
        let value = self.evaluate(form)?;
        if self.is_data(&value, form)? {
            return Ok(Argument::Data(value));
        }
        Ok(Argument::Function(self.with_locals(form.value()), form.place()))
    }

    /// Whether the value of `form` holds only what can be written. Its size is counted.
    fn is_data(&mut self, value: &Value, form: Form) -> Result<bool, ProblemError> {
        for part in value.parts() {
            self.parts += 1;
            if self.parts > MAX_PARTS {
                return Err(TooMuchData(MAX_PARTS).at(form.place()));
            } else if matches!(part, Value::Atom(Atom::Object(_))) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn evaluate(&mut self, form: Form) -> Result<Value, ProblemError> {
        if let Some(hole) = mention(form, HOLE) {
            return Err(MisplacedHole.at(hole.place()));
        } else if let Some(literal) = self.literal(form) {
            return Ok(literal.clone());
        }
        self.evaluate_definitions();
        let limits = evaluation_limits(form.place().span().len(), 0);
        self.program.evaluate(&self.with_locals(form.value()), limits).map_err(|error| {
            let RunError::Fault(fault) = error else { return Endless.at(form.place()) };
            match fault.kind {
                LoadErrorKind::UnboundVariable(name) => {
                    let place = mention(form, &name).unwrap_or(form).place();
                    Undefined(name).at(place)
                }
                other => Fails(other).at(form.place()),
            }
        })
    }

    fn literal<'a>(&self, form: Form<'a>) -> Option<&'a Value> {
        match (form.value(), form.as_call()) {
            (_, Some(("quote", operands))) if operands.len() == 1 && !self.is_defined("quote") => {
                Some(operands[0].value())
            }
            (Value::Pair(_) | Value::Atom(Atom::Symbol(_) | Atom::Nil), _) => None,
            (literal, _) => Some(literal),
        }
    }

    /// A definition that cannot be used is replaced by a function that says why, so that only a
    /// check that calls it is blamed.
    fn evaluate_definitions(&mut self) {
        for definition in std::mem::take(&mut self.unevaluated) {
            let name = definition.name();
            let limits = || evaluation_limits(definition.place().span().len(), 0);
            let complaint = match &definition.constant {
                Some(constant) => {
                    self.program.define(name, constant.clone());
                    continue;
                }
                None if definition.has_hole() => format!("`{name}` has a hole"),
                None => match self.program.evaluate(definition.value(), limits()) {
                    Ok(_) => continue,
                    Err(RunError::Fault(fault)) => format!("in `{name}`: {}", fault.kind),
                    Err(stopped) => format!("in `{name}`: {stopped}"),
                },
            };
            let failing = format!("(lambda given (error {}))", Value::from(complaint)).parse().ok();
            let failing = failing.and_then(|form| self.program.evaluate(&form, limits()).ok());
            self.program.define(name, failing.unwrap_or(Value::NIL));
        }
    }

    /// `expression`, within a `let` of the local constants that it mentions.
    pub(super) fn with_locals(&self, expression: &Value) -> Value {
        let mut names: FxHashSet<&str> = expression.parts().filter_map(Value::as_symbol).collect();
        let mentioned = self.locals.iter().rev().filter(|(name, _)| names.remove(name.as_str()));
        let binding = |(name, value): &(String, Value)| {
            Value::list([Value::symbol(name), Value::list([Value::symbol("quote"), value.clone()])])
        };
        let bindings: Vec<Value> = mentioned.map(binding).collect();
        if bindings.is_empty() {
            return expression.clone();
        }
        Value::list([Value::symbol("let"), Value::list(bindings), expression.clone()])
    }

    fn is_defined(&self, name: &str) -> bool {
        self.heads.contains_key(name)
    }

    fn head(&self, side: Form) -> Head {
        let Some(name) = head_of(side.value()) else { return Head::Data };
        match self.heads.get(name) {
            Some(&head) => head,
            None if DATA_NAMES.split(' ').any(|it| it == name) => Head::Data,
            None if Program::is_racket_name(name) => Head::Library,
            None => Head::Undefined,
        }
    }
}

/// Whether `comparison` holds of `expected` and all that is `equal?` to it.
fn compares_by_content(comparison: &str, expected: &Value) -> bool {
    match (comparison, expected) {
        ("eq?" | "eqv?", Value::Pair(_) | Value::Atom(Atom::String(_))) => false,
        ("eq?", Value::Atom(Atom::Number(number))) => {
            number.as_i64().is_some_and(|it| FIXNUMS.contains(&it))
        }
        _ => true,
    }
}

/// The first place in `form` where `name` stands.
fn mention<'a>(form: Form<'a>, name: &str) -> Option<Form<'a>> {
    form.parts().find(|part| part.as_symbol() == Some(name))
}
