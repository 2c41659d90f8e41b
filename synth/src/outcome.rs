//! What a synthesis reports.

use annai_kanren::{Place, ScoreError, Stop, Value};
use annai_problem::{Example, ProblemError};

/// Why a search has no outcome.
#[derive(Debug, thiserror::Error)]
pub enum SynthesisError {
    /// The language cannot express the problem.
    #[error(transparent)]
    Problem(#[from] ProblemError),
    /// The scorer failed.
    #[error("the guide failed: {0}")]
    Scorer(ScoreError),
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// A program was found.
    Solved,
    /// Every program that the search proposes has been ruled out.
    Impossible,
    /// The search was stopped first.
    Stopped(Stop),
}

impl Status {
    /// The name that reports give it, such as `step-limit`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Impossible => "impossible",
            Self::Stopped(Stop::Timeout) => "timeout",
            Self::Stopped(Stop::StepLimit) => "step-limit",
            Self::Stopped(Stop::MemoryLimit) => "memory-limit",
            Self::Stopped(Stop::Interrupted) => "interrupted",
            Self::Stopped(Stop::Fault | Stop::NotFirstOrder | Stop::NumberTooLarge) => "error",
        }
    }
}

/// What a search found and spent. `program` is present exactly when `status` is `Solved`.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// How the search ended.
    pub status: Status,
    /// The definitions that had holes, completed.
    pub program: Option<String>,
    /// The number of candidates expanded.
    pub steps: u64,
    /// Wall-clock time.
    pub seconds: f64,
    /// What the user should know of the result.
    pub notes: Vec<Note>,
    /// Other programs that fit, likeliest first.
    pub alternatives: Vec<Alternative>,
    /// The examples that the program gets wrong. There are none unless noise was allowed.
    pub rejected: Vec<Rejection>,
    /// How many examples the program was not run on, since the time ran out.
    pub unchecked: usize,
    /// An example that a much shorter program gets wrong, and no other, when noise was not allowed.
    pub suspect: Option<Rejection>,
    /// Whether the search ran out of candidates. Then none is cheaper, and draws were made from
    /// them all. In `scheme` they are only the programs that its tables and rules propose.
    pub is_exhaustive: bool,
    /// The programs that were drawn.
    pub draws: Vec<String>,
}

impl Outcome {
    /// The outcome of a search that found nothing.
    pub fn unsolved(status: Status, seconds: f64) -> Self {
        let (program, notes, alternatives, rejected, suspect, draws) = Default::default();
        let (steps, is_exhaustive) = (0, status == Status::Impossible);
        Self {
            status,
            program,
            steps,
            seconds,
            notes,
            alternatives,
            rejected,
            unchecked: 0,
            suspect,
            is_exhaustive,
            draws,
        }
    }
}

/// A remark on an outcome, such as a doubt about its program.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// The remark.
    pub text: String,
    /// The text that it is about, if any.
    pub place: Option<Place>,
}

/// A program that fits as well as the best, and an input that tells the two apart.
#[derive(Clone, Debug)]
pub struct Alternative {
    /// Its definitions.
    pub program: String,
    /// A small input, with the result that this program gives.
    pub example: Example,
    /// What the best program gives there, unless it raises an error.
    pub best_result: Option<Value>,
}

impl PartialEq for Alternative {
    fn eq(&self, other: &Self) -> bool {
        self.program == other.program && self.example.to_string() == other.example.to_string()
    }
}

/// An example that a program gets wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct Rejection {
    /// Its index among the problem's examples.
    pub example: usize,
    /// Where it was written.
    pub place: Place,
    /// The result that it asks for.
    pub given: Value,
    /// What the program gives, unless it raises an error.
    pub computed: Option<Value>,
}
