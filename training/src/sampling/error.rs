//! What can keep problems from being drawn.

use annai_interp::InterpreterError;
use annai_kanren::Stop;
use annai_problem::ProblemError;

use super::Distribution;

/// Why problems cannot be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum GenerateError {
    #[error(transparent)]
    Language(#[from] InterpreterError),
    #[error("`{relation}` yields no problems: {cause}")]
    NoProblems { relation: &'static str, cause: DrawError },
    #[error(transparent)]
    Problem(#[from] ProblemError),
    #[error("the range of `{name}` must run upwards, within {least} to {}", Distribution::MAX)]
    Range { name: &'static str, least: usize },
    #[error(
        "too few distinct problems fit (found: {0}); ask for fewer, or for a wider range of sizes"
    )]
    Exhausted(usize),
}

/// Why an attempt gave no problem. The later a cause is listed, the more it tells a user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum DrawError {
    #[error("it has no answer; check that it holds of an input from `inputo`")]
    Fails,
    #[error("random clauses never bring it to an end; give it a clause that does not recur")]
    Endless,
    #[error("an integer goal never gets its inputs; choose each number among clauses of a `conde`")]
    Waits,
    #[error(
        "its results are not ground data; let the program and the input decide all of a result"
    )]
    Unwritable,
    #[error("it leaves no choice in the program; write the forms as clauses of a `conde`")]
    Trivial,
    #[error(
        "run forwards, it recurs before it looks at the program; start each clause with the `==` \
         that takes the program apart"
    )]
    RecursFirst,
    #[error(
        "a guided search cannot run `conda`, `condu` or `project`; use `conde`, `=/=`, and goals \
         such as `int+o`"
    )]
    NotFirstOrder,
}

impl From<Stop> for DrawError {
    fn from(stop: Stop) -> Self {
        if stop == Stop::NotFirstOrder { Self::NotFirstOrder } else { Self::Endless }
    }
}
