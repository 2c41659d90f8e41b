//! The search for a program that fits a problem.

use std::time::Instant;

use annai_kanren::{Answer, Frontier, Limits, ScoreError, Scorer, SearchError, Stop};

use crate::error::ProblemError;
use crate::language::{Encoding, Language};
use crate::problem::Problem;

/// Far more than any one choice costs, so a repeat is tried only when little else is left.
const REPEAT_PENALTY: f32 = 100.0;

/// The order in which programs are tried.
pub enum Strategy<'a> {
    /// miniKanren's own interleaving search.
    Interleaving,
    /// Best first, by the costs that a scorer gives.
    Guided(&'a mut dyn Scorer),
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// A program was found.
    Solved,
    /// Every program has been ruled out.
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
            Self::Stopped(Stop::Fault | Stop::NotFirstOrder) => "error",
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
}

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

/// Searches for the first program that passes every example of `problem`.
pub fn synthesize(
    problem: &Problem,
    language: &Language,
    strategy: Strategy,
    limits: Limits,
) -> Result<Outcome, SynthesisError> {
    synthesize_then(problem, language, strategy, limits, |outcome| outcome)
}

/// As [`synthesize`], but hands the outcome to `report` before the search is freed, which takes a
/// noticeable time after a long one.
pub fn synthesize_then<T>(
    problem: &Problem,
    language: &Language,
    strategy: Strategy,
    mut limits: Limits,
    report: impl FnOnce(Outcome) -> T,
) -> Result<T, SynthesisError> {
    let start = Instant::now();
    let encoding = language.encode(problem)?;
    let query = encoding.query();
    limits.time = limits.time.map(|time| time.saturating_sub(start.elapsed()));
    let conclude = |found: Result<Option<String>, SearchError>, steps| {
        let (status, program) = match found {
            Ok(None) => (Status::Impossible, None),
            Ok(program) => (Status::Solved, program),
            Err(SearchError::Stopped(stop)) => (Status::Stopped(stop), None),
            Err(SearchError::Scorer(error)) => return Err(SynthesisError::Scorer(error)),
        };
        Ok(report(Outcome { status, program, steps, seconds: start.elapsed().as_secs_f64() }))
    };
    match strategy {
        Strategy::Interleaving => {
            let mut answers = query.answers(limits);
            let found = first_program(&encoding, || Ok(answers.next().transpose()?));
            conclude(found, answers.steps())
        }
        Strategy::Guided(scorer) => {
            let mut frontier = Frontier::new(&query, limits);
            if scorer.wants_groups_apart() {
                frontier = frontier.postponing_repeats_by(REPEAT_PENALTY);
            }
            let next_answer = || Ok(frontier.next_solution(scorer)?.map(|found| found.answer));
            let found = first_program(&encoding, next_answer);
            conclude(found, frontier.steps())
        }
    }
}

/// Draws answers until one is a program that passes the examples.
fn first_program(
    encoding: &Encoding,
    mut next_answer: impl FnMut() -> Result<Option<Answer>, SearchError>,
) -> Result<Option<String>, SearchError> {
    while let Some(answer) = next_answer()? {
        if let Some(program) = encoding.decode(&answer.term) {
            return Ok(Some(program));
        }
    }
    Ok(None)
}
