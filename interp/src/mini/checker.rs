//! Runs the text of an answer on examples, with the Scheme evaluator that `annai run` uses. It
//! shares nothing with the relational interpreters, and so is a second route to every answer.

use annai_kanren::{Document, Program, Source, Value};
use indexmap::IndexMap;

use crate::problem::{Definition, Example, Problem};
use crate::racket::evaluation_limits;

/// A problem's definitions, completed by an answer and evaluated.
pub(super) struct Checker {
    program: Program,
    text_bytes: usize,
}

impl Checker {
    /// `None` if the answer is malformed, or if a definition has no value.
    pub(super) fn load(problem: &Problem, answer: &str) -> Option<Self> {
        let document = Document::read(&Source::new("<answer>", answer)).ok()?;
        let named =
            |definition: &Definition| (definition.name().to_owned(), definition.to_string());
        let mut definitions: IndexMap<_, _> = problem.definitions().iter().map(named).collect();
        let mut forms = Vec::new();
        for form in document.forms() {
            match form.as_call()? {
                ("define", _) => definitions.extend([named(&Definition::read(form).ok()?)]),
                ("local-require", _) => forms.push(form.place().text().to_owned()),
                _ => return None,
            }
        }
        forms.extend(definitions.into_values());
        let (source, mut program) = (Source::new("<answer>", forms.join("\n")), Program::new());
        let text_bytes = source.text().len();
        program.execute(&source, evaluation_limits(text_bytes), &mut String::new()).ok()?;
        Some(Self { program, text_bytes })
    }

    /// The first of `examples` that does not get its result.
    pub(super) fn first_failure<'a>(
        &mut self,
        examples: impl IntoIterator<Item = &'a Example>,
    ) -> Option<&'a Example> {
        examples.into_iter().find(|example| self.result(example).as_ref() != Some(&example.result))
    }

    fn result(&mut self, example: &Example) -> Option<Value> {
        let limits = evaluation_limits(self.text_bytes);
        let function =
            self.program.evaluate(&Value::symbol(&example.function), limits.clone()).ok()?;
        self.program.call(&function, example.data()?, limits).ok()
    }
}

/// Whether `program`, in place of the sketches of `problem`, gives the result of every example.
pub(crate) fn passes(problem: &Problem, program: &str, examples: &[Example]) -> bool {
    Checker::load(problem, program)
        .is_some_and(|mut checker| checker.first_failure(examples).is_none())
}
