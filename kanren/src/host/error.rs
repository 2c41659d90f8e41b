//! What can be wrong with a program, and how else running one can end.

use std::io;

use crate::data::Place;
use crate::engine::Stop;
use crate::syntax::{ReadError, ReadErrorKind};

/// A fault in a program, found while reading, compiling or evaluating it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {kind}")]
pub struct LoadError {
    /// The offending text.
    pub place: Place,
    /// What is wrong with it.
    pub kind: LoadErrorKind,
}

/// The cause of a [`LoadError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum LoadErrorKind {
    #[error(transparent)]
    Read(ReadErrorKind),
    #[error("cannot load {name}: {reason}")]
    Unreadable { name: String, reason: String },
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("`{0}` is not supported")]
    Unsupported(String),
    #[error("`{0}` is a macro that is not written with `syntax-rules`, which is not supported")]
    ProceduralMacro(String),
    #[error("this is not a valid use of `{0}`")]
    NoRuleMatches(String),
    #[error("`{0}` is syntax, and cannot be used as a value")]
    SyntaxAsValue(String),
    #[error("`{0}` is not defined")]
    UnboundVariable(String),
    #[error("`{0}` is used before its definition")]
    UsedBeforeDefinition(String),
    #[error("no relation is named `{0}`")]
    UnknownRelation(String),
    #[error("`{0}` is named twice")]
    RepeatedParameter(String),
    #[error("a body must end with an expression, and this one ends with a definition")]
    EndsInDefinition,
    #[error("`{name}` takes {expected} {}, not {found}", if *expected == 1 { "argument" } else { "arguments" })]
    WrongArity { name: String, expected: usize, found: usize },
    #[error("`{name}` takes {expected}, not `{found}`")]
    WrongType { name: String, expected: &'static str, found: String },
    #[error("`{0}` is not a procedure, so it cannot be called")]
    NotAProcedure(String),
    #[error("expected a goal, such as `(== x 1)`, and found `{0}`")]
    NotAGoal(String),
    #[error("a logic variable was stored with `set!` or in a vector, and used by another goal")]
    EscapedVariable,
    #[error("this cannot be evaluated before the search runs")]
    NotFirstOrder,
    #[error("a term has more than {0} pairs when it is written out")]
    TermTooLarge(usize),
    #[error("{0}")]
    Raised(String),
}

/// Why a program did not run to its end and pass its tests.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// It is wrong, or it called `error`.
    #[error(transparent)]
    Fault(#[from] LoadError),
    /// It reached a limit.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// The console refused its output.
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    /// It called `exit` with this status.
    #[error("the program exited with status {0}")]
    Exit(u8),
    /// It ran to its end, and this many built-in tests failed.
    #[error("{0} {noun} failed", noun = if *.0 == 1 { "test" } else { "tests" })]
    FailedTests(usize),
}

impl RunError {
    /// The error as a fault, which lies at `place` unless it has its own.
    pub(crate) fn into_fault(self, place: &Place) -> LoadError {
        match self {
            Self::Fault(fault) => fault,
            other => {
                LoadError { place: place.clone(), kind: LoadErrorKind::Raised(other.to_string()) }
            }
        }
    }
}

impl From<ReadError> for LoadError {
    fn from(error: ReadError) -> Self {
        Self { place: error.place, kind: LoadErrorKind::Read(error.kind) }
    }
}

impl From<ReadError> for RunError {
    fn from(error: ReadError) -> Self {
        Self::Fault(error.into())
    }
}
