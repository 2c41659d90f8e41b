//! The choice between `scheme` and a relational interpreter.

use std::ops::Deref;
use std::path::Path;

use annai_guide::Adviser;
use annai_interp::{Interpreter, InterpreterError};
use annai_kanren::{Console, ConstantCosts, Limits, LoadError, Program, ScoreError, Source};
use annai_problem::Problem;
use annai_scheme::{Library, Scheme};
use annai_synth::{Aims, Description, Outcome, Rater, Strategy, Synthesis, SynthesisError};

/// A language that programs are found in. It dereferences to what all of them have in common.
pub enum Language {
    /// A pure subset of Racket, whose goals Rust answers.
    Scheme(Scheme),
    /// `mini` or a user's file, which is all miniKanren.
    Interpreter(Interpreter),
}

/// A language that cannot be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LanguageError {
    /// No language has this name.
    #[error("there is no language or file `{0}`; the languages are: {names}", names = Language::NAMES.join(", "))]
    Unknown(String),
    /// Its source is at fault.
    #[error(transparent)]
    Source(#[from] InterpreterError),
}

impl From<LoadError> for LanguageError {
    fn from(error: LoadError) -> Self {
        Self::Source(error.into())
    }
}

impl Language {
    /// The names of the built-in languages.
    pub const NAMES: [&str; 2] = ["scheme", "mini"];

    /// The built-in language with one of the [`Self::NAMES`].
    pub fn by_name(name: &str) -> Result<Self, LanguageError> {
        match name {
            "scheme" => Ok(Self::Scheme(Scheme::new()?)),
            "mini" => Ok(Self::Interpreter(Interpreter::mini()?)),
            _ => Err(LanguageError::Unknown(name.into())),
        }
    }

    /// The language that a file of miniKanren defines, as [`Interpreter::from_source`] reads it.
    pub fn from_source(source: &Source, console: &mut dyn Console) -> Result<Self, LanguageError> {
        Ok(Self::Interpreter(Interpreter::from_source(source, console)?))
    }

    /// The same language with another library. Only `scheme` has a choice.
    #[must_use]
    pub fn with_library(mut self, library: Library) -> Self {
        if let Self::Scheme(scheme) = &mut self {
            scheme.library = library;
        }
        self
    }

    /// Its relational interpreter, unless it is `scheme`.
    pub fn interpreter(&self) -> Option<&Interpreter> {
        if let Self::Interpreter(interpreter) = self { Some(interpreter) } else { None }
    }

    /// The file that defines it, unless it is built in.
    pub fn path(&self) -> Option<&Path> {
        self.interpreter()?.path()
    }

    /// All the relations of its source.
    pub fn program(&self) -> &Program {
        match self {
            Self::Scheme(scheme) => scheme.program(),
            Self::Interpreter(interpreter) => interpreter.program(),
        }
    }

    /// The costs of the `heuristic` guide.
    pub fn constant_costs(&self) -> ConstantCosts {
        self.interpreter().map_or_else(ConstantCosts::uniform, Interpreter::constant_costs)
    }
}

impl Deref for Language {
    type Target = dyn annai_synth::Language;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Scheme(scheme) => scheme,
            Self::Interpreter(interpreter) => interpreter,
        }
    }
}

/// Searches for the best program that passes every example of `problem`.
pub fn synthesize(
    problem: &Problem,
    language: &Language,
    strategy: Strategy,
    limits: Limits,
) -> Result<Outcome, SynthesisError> {
    let synthesis = Synthesis { problem, language: &**language, aims: Aims::default() };
    synthesis.run(strategy, limits, &mut ())
}

/// The learned guide of `scheme`.
#[derive(Clone)]
pub struct NeuralRater(pub Adviser);

impl Rater for NeuralRater {
    fn rate(&self, problem: &Description) -> Result<Vec<(String, f32)>, ScoreError> {
        Ok(self.0.rate(&problem.tokens)?)
    }
}
