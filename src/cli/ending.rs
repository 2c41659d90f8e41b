//! The ways in which a command ends, with their messages and exit statuses.

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process;

use annai::training::{GenerateError, PaperDataError, TrainError};
use annai::{
    GuideError, InterpreterError, LanguageError, LoadError, Place, ProblemError, RunError, Stop,
    SynthesisError,
};

use super::diagnostic::render;

const NO_ANSWER: i32 = 1;
const BAD_INPUT: i32 = 2;
pub const INTERRUPTED: i32 = 130;

/// Why a command has not done what was asked.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("no program fits the examples")]
    Impossible,
    #[error("no program up to size {0} was found to fit the examples; --max-size sets the size")]
    NoneSoSmall(usize),
    #[error("the search has run out of programs to try, though it does not try every one")]
    NoneProposed,
    #[error("{0}{advice}", advice = advice(*.0))]
    Stopped(Stop),
    #[error("{}", .0.kind)]
    Problem(#[from] ProblemError),
    #[error("{}", .0.kind)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Guide(#[from] GuideError),
    #[error(transparent)]
    PaperData(#[from] PaperDataError),
    #[error("{0}")]
    Refused(String),
    #[error(
        "training was interrupted and saved in {}; `annai train --resume --out {}` carries on",
        .0.display(),
        .0.with_extension("").display()
    )]
    Suspended(PathBuf),
    #[error("{0}")]
    Noted(Box<Self>, &'static str),
    #[error(transparent)]
    Run(RunError),
    #[error("cannot read {0}: {1}")]
    Input(String, io::Error),
    #[error("cannot write to {}: {}", .0.display(), .1)]
    Unwritable(PathBuf, Box<dyn Error + Send + Sync>),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl From<SynthesisError> for Failure {
    fn from(error: SynthesisError) -> Self {
        match error {
            SynthesisError::Problem(error) => Self::Problem(error),
            SynthesisError::Scorer(_) => Self::Refused(error.to_string()),
        }
    }
}

impl From<LanguageError> for Failure {
    fn from(error: LanguageError) -> Self {
        match error {
            LanguageError::Source(InterpreterError::Load(error)) => Self::Load(error),
            _ => Self::Refused(error.to_string()),
        }
    }
}

impl From<GenerateError> for Failure {
    fn from(error: GenerateError) -> Self {
        match error {
            GenerateError::Language(error) => LanguageError::from(error).into(),
            _ => Self::Refused(error.to_string()),
        }
    }
}

impl From<TrainError> for Failure {
    fn from(error: TrainError) -> Self {
        match error {
            TrainError::Generate(error) => error.into(),
            TrainError::Problem(error) => Self::Problem(*error),
            _ => Self::Refused(error.to_string()),
        }
    }
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Fault(fault) => Self::Load(fault),
            RunError::Stopped(stop) => Self::Stopped(stop),
            RunError::Output(error) => Self::Output(error),
            RunError::Exit(_) | RunError::FailedTests(_) => Self::Run(error),
        }
    }
}

impl Failure {
    /// Says which file could not be written.
    pub fn unwritable<E: Error + Send + Sync + 'static>(path: &Path) -> impl Fn(E) -> Self {
        |cause| Self::Unwritable(path.into(), cause.into())
    }

    fn exit_status(&self) -> i32 {
        match self {
            Self::Stopped(Stop::Interrupted) | Self::Suspended(_) => INTERRUPTED,
            Self::Noted(failure, _) => failure.exit_status(),
            Self::Impossible | Self::NoneSoSmall(_) | Self::NoneProposed => NO_ANSWER,
            Self::Stopped(_) | Self::Run(_) => NO_ANSWER,
            _ => BAD_INPUT,
        }
    }

    /// The text that the failure is about.
    pub fn places(&self) -> Vec<&Place> {
        match self {
            Self::Problem(error) => error.conflicts_with.iter().chain([&error.place]).collect(),
            Self::Load(error) => vec![&error.place],
            _ => Vec::new(),
        }
    }

    pub fn report(&self) {
        // If standard error is closed too, the exit status is all that can be said.
        _ = writeln!(io::stderr(), "{}", render(&self.to_string(), &self.places()));
        if let Self::Noted(_, note) = self {
            _ = writeln!(io::stderr(), "note: {note}");
        }
    }
}

fn advice(stop: Stop) -> &'static str {
    match stop {
        Stop::Timeout => "; --timeout sets it",
        Stop::StepLimit => "; --max-steps sets it",
        Stop::MemoryLimit => "; --max-memory sets it",
        Stop::NumberTooLarge => "; docs/minikanren.md gives the sizes",
        Stop::Interrupted | Stop::Fault | Stop::NotFirstOrder => "",
    }
}

/// Reports a failure and ends the process. It frees nothing, so a command that holds a large
/// search calls this itself instead of returning.
pub fn exit(ending: Result<(), Failure>) -> ! {
    process::exit(match ending {
        Ok(()) => 0,
        // Whoever closed the pipe has seen all that they want.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => 0,
        Err(Failure::Run(RunError::Exit(status))) => status.into(),
        Err(failure) => {
            failure.report();
            failure.exit_status()
        }
    })
}
