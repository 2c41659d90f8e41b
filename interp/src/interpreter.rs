//! The languages that are all miniKanren: `mini`, and those of users' files.

use std::path::{Path, PathBuf};

use annai_kanren::{
    Atom, Console, ConstantCosts, Limits, LoadError, LoadErrorKind, Program, Relation, Source,
    Value,
};
use annai_problem::{Example, Problem, ProblemError};
use annai_synth::{
    Allowance, Conventions, Finder, Language, Length, Request, Runner, Strategy, SynthesisError,
    racket_runner,
};

use crate::file::TermRunner;
use crate::finder::Relational;
use crate::mini;

/// A language file only defines things, so one that takes this many steps to load never will.
const MAX_LOADING_STEPS: u64 = 100_000;

const MINI: Conventions = Conventions {
    is_racket: true,
    is_complete: true,
    has_oracles: false,
    gives_up: false,
    uses_probes: false,
    names_parameters: false,
    nats_per_length: 1.0,
    length_per_node: Length(1.0),
    length_margin: Length(0.5),
    price_of_error: Length(8.0),
    noisy_sample_size: 3,
    shortcomings: "`mini` has no conditionals, arithmetic or recursion: it only rearranges parts \
                   of its input",
};

const FILE: Conventions = Conventions {
    is_racket: false,
    shortcomings: "`annai train --lang FILE` trains a guide for a language file",
    ..MINI
};

/// A relational interpreter, with the translations between its terms and what a user writes. It is
/// `mini` unless it has a `path`. The programs of a file are terms as they stand.
pub struct Interpreter {
    name: String,
    path: Option<PathBuf>,
    program: Program,
    evalo: Relation,
}

/// An interpreter that cannot be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InterpreterError {
    /// Its source is not valid miniKanren.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// Its source lacks a relation, or gives it other parameters.
    #[error("{language} must define `(defrel ({relation} {}) ...)`", parameters.join(" "))]
    Lacks {
        /// The name of the language.
        language: String,
        /// The name of the relation.
        relation: &'static str,
        /// What the relation must take.
        parameters: &'static [&'static str],
    },
}

impl Interpreter {
    /// The language of the paper, which only rearranges parts of its input.
    pub fn mini() -> Result<Self, InterpreterError> {
        let mut program = Program::new();
        program.load(&Source::new("mini.scm", mini::SOURCE))?;
        Self::new("mini".into(), None, program)
    }

    /// The language that a file of miniKanren defines. The name of `source` is the file's path, and
    /// `console` reads any file that it loads.
    pub fn from_source(
        source: &Source,
        console: &mut dyn Console,
    ) -> Result<Self, InterpreterError> {
        let mut program = Program::new();
        let limits = Limits { steps: Some(MAX_LOADING_STEPS), ..Limits::default() };
        program.load_with(source, limits, console)?;
        let path = PathBuf::from(source.name());
        // The extension keeps the name apart from those of the built-in languages.
        let name = format!("{}.scm", path.file_stem().unwrap_or_default().display());
        Self::new(name, Some(path), program)
    }

    fn new(
        name: String,
        path: Option<PathBuf>,
        program: Program,
    ) -> Result<Self, InterpreterError> {
        let evalo = required(&program, &name, "evalo", &["program", "input", "output"])?;
        Ok(Self { name, path, program, evalo })
    }

    /// The file that defines it, unless it is built in.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// All the relations of its source.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Its interpreter, `(evalo program input output)`.
    pub fn evalo(&self) -> &Relation {
        &self.evalo
    }

    /// The relation `(inputo input)`, which only the generation of problems needs.
    pub fn inputo(&self) -> Result<Relation, InterpreterError> {
        required(&self.program, &self.name, "inputo", &["input"])
    }

    /// The best costs that look at nothing but the clause, for the `heuristic` guide. Nothing is
    /// known of a language file, so its programs are tried in order of size.
    pub fn constant_costs(&self) -> ConstantCosts {
        match self.path {
            None => ConstantCosts::new(&self.evalo, mini::clause_cost),
            Some(_) => ConstantCosts::uniform(),
        }
    }

    /// The example that `(evalo program input output)` stands for, unless a user could not write it.
    pub fn example(&self, input: &Value, output: &Value) -> Option<Example> {
        let is_hidden = |atom: &Atom| matches!(atom, Atom::Unique(_) | Atom::Unknown(_));
        let mut atoms = input.parts().chain(output.parts()).filter_map(Value::as_atom);
        let arguments = match self.path {
            _ if atoms.any(is_hidden) => return None,
            None => input.as_list()?.into_iter().cloned().collect(),
            Some(_) => vec![input.clone()],
        };
        Some(Example::new(arguments, output.clone()))
    }
}

impl Language for Interpreter {
    fn name(&self) -> &str {
        &self.name
    }

    fn conventions(&self) -> &'static Conventions {
        if self.path.is_some() { &FILE } else { &MINI }
    }

    fn accepts(&self, problem: &Problem) -> Result<(), ProblemError> {
        self.encode(problem).map(drop)
    }

    fn finder<'a>(
        &'a self,
        request: Request<'a>,
        strategy: &Strategy,
    ) -> Result<Box<dyn Finder + 'a>, SynthesisError> {
        Ok(Box::new(Relational::new(self, request, strategy)?))
    }

    fn runner(
        &self,
        problem: &Problem,
        program: &str,
        limits: &Limits,
        allowance: Allowance,
    ) -> Box<dyn Runner + '_> {
        match self.path {
            None => racket_runner(problem, program, limits, allowance),
            Some(_) => Box::new(TermRunner::new(&self.evalo, program, limits, allowance)),
        }
    }
}

/// One of the relations that a language's source must define.
fn required(
    program: &Program,
    language: &str,
    relation: &'static str,
    parameters: &'static [&'static str],
) -> Result<Relation, InterpreterError> {
    let is_missing = |error: &LoadError| matches!(error.kind, LoadErrorKind::UnknownRelation(_));
    match program.relation(relation) {
        Ok(found) if found.arity() == parameters.len() => Ok(found),
        Err(error) if !is_missing(&error) => Err(error.into()),
        _ => Err(InterpreterError::Lacks { language: language.into(), relation, parameters }),
    }
}
