//! What can be wrong with a miniKanren program.

use crate::syntax::{Form, Place, ReadError, ReadErrorKind};

/// A fault in miniKanren source.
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
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("`{0}` is not defined; quote it to mean the symbol, or introduce it with `fresh`")]
    UnboundVariable(String),
    #[error("no relation is named `{0}`")]
    UnknownRelation(String),
    #[error("`{name}` takes {expected} {}, not {found}", if *expected == 1 { "argument" } else { "arguments" })]
    WrongArity { name: String, expected: usize, found: usize },
    #[error("`{0}` is named twice")]
    RepeatedParameter(String),
    #[error("`{0}` is built in and cannot be redefined")]
    BuiltIn(String),
    #[error("`{0}` is a logic variable here, so it cannot be called")]
    VariableCalled(String),
    #[error("`{0}` is not supported; terms are built with quote, quasiquote, `cons` and `list`")]
    UnsupportedTerm(String),
    #[error("`{0}` is a relation, and cannot be used as a term")]
    RelationAsTerm(String),
    #[error("this term has more than {0} pairs when its constants are written out")]
    TermTooLarge(usize),
}

impl LoadErrorKind {
    pub(crate) fn at(self, form: Form<'_>) -> LoadError {
        LoadError { place: form.place(), kind: self }
    }
}

impl From<ReadError> for LoadError {
    fn from(error: ReadError) -> Self {
        Self { place: error.place, kind: LoadErrorKind::Read(error.kind) }
    }
}
