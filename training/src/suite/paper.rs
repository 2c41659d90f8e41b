//! The four problem sets of the paper's table: generated here, or read from its authors' files.

use annai_interp::{Example, Language, Problem, SuiteEntry};
use annai_kanren::{Document, Form, Place, Program, ReadError, Relation, Source, Value};

use super::Family;
use crate::generate::{Distribution, GenerateError, Generator, output_of};

const TEST_PROBLEMS: usize = 100;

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
}

/// The columns of the paper's table.
pub struct PaperSuites {
    /// The small test problems.
    pub test: Vec<SuiteEntry>,
    /// The problems of each of [`Family::ALL`], each with its N.
    pub families: [Vec<(usize, SuiteEntry)>; 3],
}

impl PaperSuites {
    /// The steps that the paper allows a test problem.
    pub const TEST_STEPS: u64 = 200;
    /// The files that [`Self::read`] takes, from `data/` in `github.com/xuexue/neuralkanren`.
    pub const FILES: [&str; 4] =
        ["test_problems.txt", "repeat_test.txt", "drop_last_test.txt", "bring_to_front_test.txt"];

    /// Problems like the paper's, with five examples over nine atoms, and families up to `largest`.
    pub fn generate(language: &Language, largest: usize, seed: u64) -> Result<Self, GenerateError> {
        let distribution =
            Distribution { size: 1..=12, examples: 5..=5, atoms: 9..=9, ..Distribution::default() };
        let test = Generator::new(language)?.suite(&distribution, TEST_PROBLEMS, seed)?;
        Ok(Self {
            test: test.into_iter().map(|(_, entry)| entry).collect(),
            families: Family::ALL.map(|family| family.problems(largest, seed)),
        })
    }

    /// The authors' problems, from the texts of [`Self::FILES`]. They have no held-out checks.
    pub fn read(language: &Language, files: &[Source; 4]) -> Result<Self, PaperDataError> {
        let mut translation = Program::new();
        let loaded = translation.load(&Source::new("translation", TRANSLATION));
        let translateo =
            loaded.and_then(|_| translation.relation("translateo")).expect("the source is valid");
        let read = |file: &Source, name: &dyn Fn(usize) -> String| {
            let document = Document::read(file)?;
            let entries = document.forms().enumerate().map(|(index, form)| {
                let problem = problem(language, &translateo, form)
                    .ok_or_else(|| PaperDataError::Problem(form.place()))?;
                Ok(SuiteEntry { name: name(index), problem, held_out: Vec::new() })
            });
            entries.collect::<Result<Vec<_>, PaperDataError>>()
        };
        let mut families: [Vec<_>; 3] = Default::default();
        for ((family, file), problems) in
            Family::ALL.into_iter().zip(&files[1..]).zip(&mut families)
        {
            let entries = read(file, &|index| family.problem_name(family.smallest() + index))?;
            problems.extend((family.smallest()..).zip(entries));
        }
        Ok(Self { test: read(&files[0], &|index| format!("test-{}", index + 1))?, families })
    }
}

/// The examples that a line's program gives on its inputs.
fn problem(language: &Language, translateo: &Relation, line: Form<'_>) -> Option<Problem> {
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
