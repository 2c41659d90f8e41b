//! Runs the text of a program on examples.

use annai_kanren::{Limits, RunError, Value};
use annai_problem::{Checker, Example, Problem};

/// The steps of a brief run, each of about a thousand calls.
const BRIEF_STEPS: u64 = 50;

/// How many steps a program may take on one example.
#[derive(Clone, Copy)]
pub enum Allowance {
    /// Few, for an input on which it may well run for ever.
    Brief,
    /// Millions.
    Usual,
    /// As many as the time allows.
    Unlimited,
}

/// Why a program has not passed an example.
pub enum Miss {
    /// It gives this other result, or raises an error.
    Wrong(Option<Value>),
    /// A limit came first, which shows nothing.
    Unfinished,
}

/// A program that is ready to run.
pub trait Runner {
    /// What the call of `example` returns.
    fn run(&mut self, example: &Example) -> Result<Value, Miss>;

    /// Succeeds if the call of `example` returns its result.
    fn check(&mut self, example: &Example) -> Result<(), Miss> {
        match self.run(example)? {
            result if result == example.result => Ok(()),
            other => Err(Miss::Wrong(Some(other))),
        }
    }
}

/// A program that runs faster than a [`Runner`], and is only believed when it passes.
pub trait QuickRunner {
    /// Whether `example` has been seen to get its result. If not, it still may.
    fn passes(&mut self, example: &Example) -> bool;
}

/// A program that could not be loaded has no results.
impl Runner for Option<Checker> {
    fn run(&mut self, example: &Example) -> Result<Value, Miss> {
        self.as_mut().ok_or(Miss::Wrong(None))?.result(example).map_err(|error| match error {
            RunError::Stopped(_) => Miss::Unfinished,
            _ => Miss::Wrong(None),
        })
    }
}

/// The runner of an answer in Racket.
pub fn racket_runner(
    problem: &Problem,
    program: &str,
    limits: &Limits,
    allowance: Allowance,
) -> Box<dyn Runner> {
    let checker = Checker::load(problem, program).ok().map(|checker| checker.within(limits));
    Box::new(checker.map(|checker| match allowance {
        Allowance::Brief => checker.taking_at_most(BRIEF_STEPS),
        Allowance::Usual => checker,
        Allowance::Unlimited => checker.taking_at_most(u64::MAX),
    }))
}
