//! The `scheme` language: a pure subset of Racket with recursion and its everyday library.
//!
//! `languages/scheme.scm` is the relation that the frontier searches. This module answers its
//! oracles:
//!
//! - `table` enumerates small expressions, one for each behaviour.
//! - `rules` undo one form each, and so turn a goal into smaller ones.
//! - `sketch` runs the examples through a program with holes, which is how recursion is found.
//! - `compile` and `runtime` evaluate, and `print` turns the result back into Racket.

#[cfg(test)]
mod agreement;
mod budget;
mod compile;
mod evidence;
mod goal;
mod guidance;
mod naive;
mod names;
mod print;
mod rules;
mod runtime;
mod search;
mod sieve;
mod sketch;
mod solver;
mod table;

use std::fmt;
use std::str::FromStr;

use annai_kanren::{LoadError, Program, Relation, Source};
use annai_problem::{Example, Problem, ProblemError};
use annai_synth::{
    Conventions, Description, Finder, Language, Length, QuickRunner, Request, Strategy,
    SynthesisError,
};

pub use guidance::Drawn;
use sieve::Sieve;
use solver::Solver;

const SOURCE: &str = include_str!("../languages/scheme.scm");

/// The functions that an answer in `scheme` may call, beside the problem's helpers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Library {
    /// The everyday part of Racket's list and number library.
    #[default]
    Standard,
    /// Only constructors, accessors, type tests, equality, `not`, `add1` and `sub1`.
    Core,
}

impl fmt::Display for Library {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(if *self == Self::Core { "core" } else { "standard" })
    }
}

/// No library has this name.
#[derive(Debug, thiserror::Error)]
#[error("the libraries are standard and core")]
pub struct UnknownLibrary;

impl FromStr for Library {
    type Err = UnknownLibrary;

    fn from_str(name: &str) -> Result<Self, UnknownLibrary> {
        let named = [Self::Standard, Self::Core].into_iter().find(|it| it.to_string() == name);
        named.ok_or(UnknownLibrary)
    }
}

/// What it takes to train a guide for `scheme`.
pub struct Syllabus;

impl Syllabus {
    /// The names of the options that a guide rates.
    pub fn options() -> Vec<String> {
        guidance::options()
    }

    /// Some dozens of generated problems, which share their arguments.
    pub fn draw(random: &mut impl rand::Rng) -> Vec<Drawn> {
        guidance::draw(random)
    }

    /// What a guide is shown of a problem with these examples.
    pub fn describe(examples: &[Example]) -> Description {
        guidance::describe(examples)
    }
}

/// The oracles, each with its number of inputs.
fn oracles() -> impl Iterator<Item = (&'static str, u8)> {
    rules::CLAUSES.iter().map(|clause| (clause.oracle, 1)).chain([("starto", 0), ("plugo", 2)])
}

/// The names that an answer may bring in, by the module that `racket/base` lacks.
const MODULES: [(&str, &str); 4] = [
    ("racket/function", "curry identity"),
    (
        "racket/list",
        "add-between append* append-map argmax argmin cartesian-product check-duplicates \
         combinations count drop drop-right dropf flatten group-by index-of index-where indexes-of \
         indexes-where last list-prefix? list-set make-list range remove-duplicates take take-right \
         takef",
    ),
    ("racket/match", "match"),
    ("racket/math", "sqr"),
];

const CONVENTIONS: Conventions = Conventions {
    is_racket: true,
    is_complete: false,
    has_oracles: true,
    gives_up: true,
    uses_probes: true,
    names_parameters: true,
    nats_per_length: 0.5,
    length_per_node: Length(3.5),
    // A small program may pay more for a habit than for its forms.
    length_margin: Length(7.0),
    price_of_error: Length(16.0),
    noisy_sample_size: 12,
    shortcomings: "a sketch, a helper or a few more small checks can make this easier, and only a \
                   helper can compute with strings or fractions",
};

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
        oracles().for_each(|(name, inputs)| program.define_oracle(name, inputs));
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
        &CONVENTIONS
    }

    fn accepts(&self, problem: &Problem) -> Result<(), ProblemError> {
        sketch::Start::new(problem, &mut runtime::Runtime::new()).map(drop)
    }

    fn finder<'a>(
        &'a self,
        request: Request<'a>,
        strategy: &Strategy,
    ) -> Result<Box<dyn Finder + 'a>, SynthesisError> {
        Ok(Box::new(Solver::new(self, request, strategy)?))
    }

    fn quick_runner(&self, problem: &Problem, program: &str) -> Option<Box<dyn QuickRunner>> {
        Some(Box::new(Sieve::load(problem, program)?))
    }

    fn module_of(&self, name: &str) -> Option<&'static str> {
        let found = MODULES.iter().find(|(_, names)| names.split(' ').any(|it| it == name));
        found.map(|&(module, _)| module)
    }
}
