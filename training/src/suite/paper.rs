//! The four problem sets of the paper's table: generated here, or read from its authors' files.

use annai_interp::Interpreter;
use annai_kanren::{Document, Form, Place, Program, ReadError, Relation, Source, Value};
use annai_problem::{Example, Problem, SuiteEntry};

use super::{Family, Suite};
use crate::generate::Generator;
use crate::sampling::{Distribution, GenerateError, output_of};

const TEST_PROBLEMS: usize = 100;
/// The steps that the paper allows a test problem.
const TEST_STEPS: u64 = 200;

/// The authors write a variable as `(var INDEX)`. The second argument is unused, so that this can be
/// run as an interpreter is.
const TRANSLATION: &str = "
    (defrel (translateo theirs unused ours)
      (conde
        ((fresh (index) (== theirs `(var ,index)) (== ours `(var . ,index))))
        ((fresh (datum) (== theirs `(quote ,datum)) (== ours theirs)))
        ((fresh (form operands translated)
           (== theirs (cons form operands))
           (== ours (cons form translated))
           (=/= form 'var)
           (=/= form 'quote)
           (translate-eacho operands translated)))))
    (defrel (translate-eacho theirs ours)
      (conde
        ((== theirs '()) (== ours '()))
        ((fresh (first rest our-first our-rest)
           (== theirs (cons first rest))
           (== ours (cons our-first our-rest))
           (translateo first '() our-first)
           (translate-eacho rest our-rest)))))";

/// A data file of the paper's authors that cannot be understood.
#[derive(Debug, thiserror::Error)]
pub enum PaperDataError {
    /// It is not made of s-expressions.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// A line is not a program with inputs that it runs on.
    #[error(
        "{0}: expected `(q-transform/hint (quote (lambda BODY)) (quote INPUTS))`, with a program that runs on those inputs"
    )]
    Problem(Place),
    /// A problem does not belong in its file.
    #[error("{0}: this is not a problem of the family `{1}`")]
    Family(Place, &'static str),
}

/// The paper's table, whose columns are its small test problems and then each of [`Family::ALL`].
pub struct Paper;

impl Paper {
    /// The files that [`Self::read`] takes, from `data/` in `github.com/xuexue/neuralkanren`.
    pub const FILES: [&str; 4] =
        ["test_problems.txt", "repeat_test.txt", "drop_last_test.txt", "bring_to_front_test.txt"];

    /// Problems like the paper's, with five examples over nine atoms, and families up to `largest`.
    pub fn generate(
        language: &Interpreter,
        largest: usize,
        seed: u64,
    ) -> Result<Vec<Suite>, GenerateError> {
        let distribution =
            Distribution { size: 1..=12, examples: 5..=5, atoms: 9..=9, ..Distribution::default() };
        let test = Generator::new(language)?.suite(&distribution, TEST_PROBLEMS, seed)?;
        let test = test_suite(test.into_iter().map(|(_, entry)| entry).collect());
        let families =
            Family::ALL.map(|family| Suite::of_family(family, family.problems(largest, seed)));
        Ok([test].into_iter().chain(families).collect())
    }

    /// The authors' problems, from the texts of [`Self::FILES`]. They have no held-out checks.
    pub fn read(
        language: &Interpreter,
        files: &[Source; 4],
        largest: usize,
    ) -> Result<Vec<Suite>, PaperDataError> {
        let entry = |name, problem| SuiteEntry { name, problem, held_out: Vec::new() };
        let test = problems(language, &files[0])?.into_iter().zip(1..);
        let mut suites = vec![test_suite(
            test.map(|((_, problem), number)| entry(format!("test-{number}"), problem)).collect(),
        )];
        for (family, file) in Family::ALL.into_iter().zip(&files[1..]) {
            let mut sized = Vec::new();
            for (place, problem) in problems(language, file)? {
                let size = family
                    .size_of(&problem.examples()[0])
                    .ok_or(PaperDataError::Family(place, family.name()))?;
                sized.extend(
                    (size <= largest).then(|| (size, entry(family.problem_name(size), problem))),
                );
            }
            sized.sort_by_key(|&(size, _)| size);
            suites.push(Suite::of_family(family, sized));
        }
        Ok(suites)
    }
}

fn test_suite(entries: Vec<SuiteEntry>) -> Suite {
    Suite { name: "test".into(), entries, sizes: None, default_steps: Some(TEST_STEPS) }
}

/// The problems of one file, of which there must be some, each with its place.
fn problems(
    language: &Interpreter,
    file: &Source,
) -> Result<Vec<(Place, Problem)>, PaperDataError> {
    let mut translation = Program::new();
    let loaded = translation.load(&Source::new("translation", TRANSLATION));
    let translateo =
        loaded.and_then(|_| translation.relation("translateo")).expect("the source is valid");
    let document = Document::read(file)?;
    if document.forms().len() == 0 {
        return Err(PaperDataError::Problem(file.place(0..0)));
    }
    let problems = document.forms().map(|form| match problem(language, &translateo, form) {
        Some(problem) => Ok((form.place(), problem)),
        None => Err(PaperDataError::Problem(form.place())),
    });
    problems.collect()
}

/// The examples that a line's program gives on its inputs.
fn problem(language: &Interpreter, translateo: &Relation, line: Form<'_>) -> Option<Problem> {
    let [function, inputs] = line.as_call().filter(|call| call.0 == "q-transform/hint")?.1[..]
    else {
        return None;
    };
    let body = operand("lambda", operand("quote", function)?)?;
    let program = output_of(translateo, body.value(), &Value::NIL)?;
    let examples = operand("quote", inputs)?.as_list()?.into_iter().map(|input| {
        let arguments = Value::list([input.value().clone()]);
        language.example(&arguments, &output_of(language.evalo(), &program, &arguments)?)
    });
    Problem::from_examples(examples.collect::<Option<Vec<Example>>>()?).ok()
}

fn operand<'a>(keyword: &str, form: Form<'a>) -> Option<Form<'a>> {
    match form.as_call()? {
        (name, operands) if name == keyword && operands.len() == 1 => Some(operands[0]),
        _ => None,
    }
}
