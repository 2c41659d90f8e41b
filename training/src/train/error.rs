//! What can end a training run.

use std::path::{Path, PathBuf};

use annai_guide::{FileError, NetworkError};
use annai_kanren::{ScoreError, Stop};
use annai_output::OutputError;
use annai_problem::ProblemError;

use crate::sampling::GenerateError;

/// Why training cannot go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum TrainError {
    #[error(transparent)]
    Generate(#[from] GenerateError),
    #[error(transparent)]
    Network(#[from] NetworkError),
    #[error("the guide failed: {0}")]
    Scorer(ScoreError),
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error("{0}")]
    Setting(&'static str),
    #[error(transparent)]
    Problem(#[from] Box<ProblemError>),
    #[error("the problem `{0}` has a sketch or helpers; a guide trains on checks alone")]
    Sketch(String),
    #[error("the generated problems hold no choice to learn from")]
    NothingToLearn,
    #[error(transparent)]
    Guide(#[from] FileError),
    #[error("this is a finished guide, not a checkpoint")]
    NotACheckpoint,
    #[error(
        "the language has changed since this run began: {0}; undo the change to resume, or start \
         again with --force"
    )]
    LanguageChanged(String),
    #[error("the checkpoint's state is invalid: {0}")]
    State(#[from] serde_json::Error),
    #[error("{} {cause}", path.display())]
    Refused { path: PathBuf, cause: &'static str },
    #[error("{}: {source}", path.display())]
    File { path: PathBuf, source: Box<dyn std::error::Error + Send + Sync> },
    #[error("cannot write to {}: {source}", path.display())]
    Output { path: PathBuf, source: OutputError },
}

impl TrainError {
    /// Says which file an error is about.
    pub fn in_file<E: std::error::Error + Send + Sync + 'static>(
        path: &Path,
    ) -> impl Fn(E) -> Self {
        |source| Self::File { path: path.into(), source: source.into() }
    }
}
