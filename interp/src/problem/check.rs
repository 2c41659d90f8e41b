//! Turns checks into examples, by evaluating the data in them.

use annai_kanren::{Atom, Form, Program, Value};

use super::definition::{Parts, lambda_parameters};
use super::statement::{Check, Expectation, head_of};
use super::{Argument, Example};
use crate::error::ProblemError;
use crate::error::ProblemErrorKind::{
    Expected, MisplacedHole, NoValue, NotData, OutsideMini, TooMuchData,
};
use crate::racket::{self, Globals, HOLE, Instruction, Meaning, evaluation_limits};

/// Constants that mention each other can describe far more data than a file holds.
const MAX_PARTS: usize = 50_000_000;

/// The names that checks can see, and the number of atoms and pairs evaluated so far.
#[derive(Default)]
pub(super) struct CheckReader {
    pub(super) globals: Globals,
    parts: usize,
}

impl CheckReader {
    pub(super) fn example(&mut self, check: &Check) -> Result<Example, ProblemError> {
        let (call, expected) = match check.expected {
            Expectation::Written(other) if self.rank(other) > self.rank(check.actual) => {
                (other, Expectation::Written(check.actual))
            }
            expected => (check.actual, expected),
        };
        let Some((function, arguments)) = call.as_call().filter(|_| self.rank(call) > 0) else {
            return Err(Expected("a call of the function to find").at(call.place()));
        };
        if function == HOLE {
            return Err(MisplacedHole.at(call.place()));
        }
        let arguments = arguments.into_iter().map(|form| self.argument(form));
        let arguments = arguments.collect::<Result<_, _>>()?;
        let result = match expected {
            Expectation::Written(form) => self.data(form)?,
            Expectation::Boolean(truth) => truth.into(),
        };
        Ok(Example { function: function.into(), arguments, result, place: check.form.place() })
    }

    /// Defines a constant for a block of tests, and returns what its name meant before.
    pub(super) fn define_constant<'a>(
        &mut self,
        definition: Form<'a>,
    ) -> Result<(&'a str, Option<Meaning>), ProblemError> {
        let parts = Parts::of(definition)?;
        let misplaced =
            || Expected("a constant; define functions outside the tests").at(definition.place());
        let value = self.data(parts.expression().ok_or_else(misplaced)?)?;
        Ok((parts.name, self.globals.insert(parts.name.into(), Meaning::Constant(value))))
    }

    /// Undoes calls of [`Self::define_constant`].
    pub(super) fn restore(&mut self, earlier: Vec<(&str, Option<Meaning>)>) {
        for (name, meaning) in earlier.into_iter().rev() {
            match meaning {
                Some(meaning) => self.globals.insert(name.into(), meaning),
                None => self.globals.remove(name),
            };
        }
    }

    /// The data that an expression evaluates to.
    pub(super) fn data(&mut self, form: Form) -> Result<Value, ProblemError> {
        let code = racket::compile(form, &self.globals).map_err(|error| match error.kind {
            OutsideMini(name) => NotData(name).at(error.place),
            _ => error,
        })?;
        for instruction in &code {
            if let Instruction::Hole(place) = instruction {
                return Err(MisplacedHole.at(place.clone()));
            }
        }
        let value = self.evaluate(form, &code).ok_or_else(|| NoValue.at(form.place()))?;
        self.parts += value.parts().take((MAX_PARTS + 1).saturating_sub(self.parts)).count();
        if self.parts > MAX_PARTS {
            return Err(TooMuchData(MAX_PARTS).at(form.place()));
        }
        if value.parts().any(|part| matches!(part, Value::Atom(Atom::Object(_)))) {
            return Err(NoValue.at(form.place()));
        }
        Ok(value)
    }

    /// The value of a form that has compiled to `code`, unless it needs a definition or fails.
    fn evaluate(&self, form: Form, code: &[Instruction]) -> Option<Value> {
        if let [Instruction::Constant(value)] = code {
            return Some(value.clone());
        } else if code.iter().any(|instruction| matches!(instruction, Instruction::Global(_))) {
            return None;
        }
        let mut program = Program::new();
        for name in form.value().parts().filter_map(Value::as_symbol) {
            if let Some(Meaning::Constant(value)) = self.globals.get(name) {
                program.define(name, value.clone());
            }
        }
        program.evaluate(form.value(), evaluation_limits(form.place().span().len())).ok()
    }

    fn argument(&mut self, form: Form) -> Result<Argument, ProblemError> {
        let names_function = |name| {
            name != HOLE && !matches!(Meaning::of(name, &self.globals), Some(Meaning::Constant(_)))
        };
        if form.as_symbol().is_some_and(names_function) || lambda_parameters(form).is_some() {
            return Ok(Argument::Function(form.value().clone(), form.place()));
        }
        self.data(form).map(Argument::Data)
    }

    /// How likely a side of a check is to be the call: 0 for data, and most for a known function.
    fn rank(&self, side: Form) -> u8 {
        match head_of(side.value()).map(|name| Meaning::of(name, &self.globals)) {
            Some(Some(Meaning::Definition(_))) => 2,
            Some(None) => 1,
            _ => 0,
        }
    }
}
