//! The `scheme` language: a pure subset of Racket with recursion and its everyday library.
//!
//! `languages/scheme.scm` is the relation that the frontier searches, and this crate answers its
//! oracles. Each module uses only those above it:
//!
//! | Module | Holds |
//! | --- | --- |
//! | `value` | Values in one word, and their sorts |
//! | `library` | A row for each of Racket's functions |
//! | `eval`, `compile` | An evaluator that runs through holes |
//! | `rank` | All weights, and the features of an answer |
//! | `table` | Small expressions, one for each behaviour |
//! | `goal`, `sketch` | What is left to find, and programs with holes, by which recursion is found |
//! | `rules` | Each undoes one form, and so turns a goal into smaller ones |
//! | `advice`, `print` | Prices from a guide or a prior, and Racket as people write it |
//! | `search`, `generate` | The finder, and problems to train a guide on |

#[macro_use]
mod id;

mod advice;
#[cfg(test)]
mod agreement;
mod compile;
mod eval;
mod generate;
mod goal;
mod library;
mod print;
mod rank;
mod rules;
mod runner;
mod search;
mod sketch;
mod table;
mod value;

use annai_kanren::{LoadError, Program, Relation, Source};
use annai_problem::{Problem, ProblemError};
use annai_synth::{Conventions, Finder, Language, QuickRunner, Request, Strategy, SynthesisError};

pub use advice::{describe, options};
pub use generate::{Drawn, draw};
pub use library::{Library, UnknownLibrary};

const SOURCE: &str = include_str!("../languages/scheme.scm");

/// The language, with its library. `relation` is the one of `program` that a search starts from.
pub struct Scheme {
    /// What an answer may call.
    pub library: Library,
    program: Program,
    relation: Relation,
}

impl Scheme {
    /// The language with its standard library.
    pub fn new() -> Result<Self, LoadError> {
        let mut program = Program::new();
        search::oracles().for_each(|(name, inputs)| program.define_oracle(name, inputs));
        program.load(&Source::new("scheme.scm", SOURCE))?;
        let relation = program.relation("programo")?;
        Ok(Self { library: Library::default(), program, relation })
    }

    /// All the relations of its source.
    pub fn program(&self) -> &Program {
        &self.program
    }
}

impl Language for Scheme {
    fn name(&self) -> &str {
        "scheme"
    }

    fn conventions(&self) -> &'static Conventions {
        &rank::CONVENTIONS
    }

    fn accepts(&self, problem: &Problem) -> Result<(), ProblemError> {
        sketch::Start::new(problem, &[], &mut eval::Runtime::new()).map(drop)
    }

    fn finder<'a>(
        &'a self,
        request: Request<'a>,
        strategy: &Strategy,
    ) -> Result<Box<dyn Finder + 'a>, SynthesisError> {
        Ok(Box::new(search::Solver::new(&self.relation, self.library, request, strategy)?))
    }

    fn quick_runner(&self, problem: &Problem, program: &str) -> Option<Box<dyn QuickRunner>> {
        Some(Box::new(runner::load(problem, program)?))
    }

    fn module_of(&self, name: &str) -> Option<&'static str> {
        library::module_of(name)
    }
}
