//! Runs the text of an answer on examples, with the host's Racket library. It shares nothing with
//! the relational interpreters. The search of `scheme` borrows its functions on strings and floats.

use annai_kanren::{Document, Limits, LoadError, Program, RunError, Source, Stop, Value};
use indexmap::IndexMap;

use super::evaluation_limits;
use crate::clock::Clock;
use crate::model::{Argument, Definition, Example, Problem};

/// A problem's definitions, completed by an answer and evaluated.
///
/// ```
/// use annai_problem::{Checker, Problem};
/// use annai_kanren::Source;
///
/// let problem = Problem::read(&Source::new("file", "(check-equal? (f even? '(1 2 4)) 2)"), &[])?;
/// let mut checker = Checker::load(&problem, "(define (f keep? xs) (filter keep? xs))")?;
/// assert_eq!(checker.result(&problem.examples()[0])?.to_string(), "(2 4)");
/// assert!(checker.first_failure(problem.examples()).is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Checker {
    program: Program,
    text_bytes: usize,
    /// Supplies the limits on time and memory, and the cancel flag.
    clock: Clock,
    /// What an example may take, if not the usual.
    steps: Option<u64>,
    /// The function of the latest example, by name.
    latest: Option<(String, Value)>,
}

/// The forms of `answer` that define nothing, such as the import of a name that the problem shadows,
/// and then the problem's definitions, with those of `answer` in place of their namesakes.
pub(super) fn completed(
    problem: &Problem,
    answer: &str,
) -> Result<(Vec<String>, Vec<Definition>), LoadError> {
    let answer = Document::read(&Source::new("<answer>", answer))?;
    let named = |definition: Definition| (definition.name().to_owned(), definition);
    let mut definitions: IndexMap<_, _> =
        problem.definitions().iter().cloned().map(named).collect();
    let mut others = Vec::new();
    for form in answer.forms() {
        let is_definition = matches!(form.as_call(), Some(("define", _)));
        match Definition::read(form).ok().filter(|_| is_definition) {
            Some(definition) => definitions.extend([named(definition)]),
            None => others.push(form.place().text().to_owned()),
        }
    }
    Ok((others, definitions.into_values().collect()))
}

impl Checker {
    /// Evaluates `answer` in place of the definitions of `problem` that have the same names.
    pub fn load(problem: &Problem, answer: &str) -> Result<Self, RunError> {
        let (mut forms, definitions) = completed(problem, answer)?;
        let (functions, values): (Vec<_>, Vec<_>) =
            definitions.iter().partition(|it| it.is_function);
        forms.extend(functions.into_iter().map(Definition::to_string));
        // A value that needs a hole which was left open has no check, and is left undefined.
        let has_open_hole = definitions.iter().any(Definition::has_hole);
        let (values, doubtful) = values.split_at(if has_open_hole { 0 } else { values.len() });
        forms.extend(values.iter().map(ToString::to_string));
        let (source, mut program) = (Source::new("<answer>", forms.join("\n")), Program::racket());
        let text_bytes = source.text().len();
        program.execute(&source, evaluation_limits(text_bytes, 0), &mut String::new())?;
        for value in doubtful {
            _ = program.evaluate(value.value(), evaluation_limits(value.place().span().len(), 0));
        }
        let clock = Clock::start(Limits::default());
        Ok(Self { program, text_bytes, clock, steps: None, latest: None })
    }

    /// Makes the examples also stop at the cancel flag, the time and the memory of `limits`.
    #[must_use]
    pub fn within(self, limits: &Limits) -> Self {
        Self { clock: Clock::start(limits.clone()), ..self }
    }

    /// Makes each example also stop after this many thousand calls.
    #[must_use]
    pub fn taking_at_most(self, steps: u64) -> Self {
        Self { steps: Some(steps), ..self }
    }

    /// Says so once the limits of [`Self::within`] are reached, after which any call may fail.
    pub(crate) fn check_limits(&self) -> Result<(), Stop> {
        self.clock.check()
    }

    /// What the call of `example` returns. It may make ten million calls, and more in proportion to
    /// the square of the example's size.
    pub fn result(&mut self, example: &Example) -> Result<Value, RunError> {
        let data = example.arguments.iter().filter_map(Argument::as_data).chain([&example.result]);
        let parts = data.map(|value| value.parts().count()).sum();
        let Limits { time, cancel, memory, .. } = self.clock.remaining(1.0);
        let usual = evaluation_limits(self.text_bytes, parts);
        let (steps, memory) =
            (self.steps.or(usual.steps), memory.into_iter().chain(usual.memory).min());
        let limits = Limits { time, cancel, steps, memory };
        let function = self.function(&example.function, &limits)?;
        let arguments = example.arguments.iter().map(|argument| match argument {
            Argument::Data(value) => Ok(value.clone()),
            Argument::Function(expression, _) => self.program.evaluate(expression, limits.clone()),
        });
        let arguments: Vec<Value> = arguments.collect::<Result<_, _>>()?;
        self.program.call(&function, arguments, limits)
    }

    /// Whether the call of `example` returns its result.
    pub fn passes(&mut self, example: &Example) -> bool {
        self.result(example).is_ok_and(|result| example.result == result)
    }

    /// The first of `examples` that does not get its result.
    pub fn first_failure<'a>(
        &mut self,
        examples: impl IntoIterator<Item = &'a Example>,
    ) -> Option<&'a Example> {
        examples.into_iter().find(|example| !self.passes(example))
    }

    fn function(&mut self, name: &str, limits: &Limits) -> Result<Value, RunError> {
        if let Some((_, function)) = self.latest.as_ref().filter(|(latest, _)| latest == name) {
            return Ok(function.clone());
        }
        let function = self.program.evaluate(&Value::symbol(name), limits.clone())?;
        self.latest = Some((name.to_owned(), function.clone()));
        Ok(function)
    }
}
