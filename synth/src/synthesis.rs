//! The way in to the loop.

use annai_kanren::{Limits, Observer};
use annai_problem::Problem;

use crate::fitting::Fitting;
use crate::{Aims, Language, Outcome, Strategy, SynthesisError};

/// Watches a synthesis, which is one search or several. `()` ignores everything.
pub trait Watcher: Observer {
    /// A search starts, and counts its steps from 1 again.
    fn began(&mut self) {}

    /// The last solution that the search reported stands for `program`.
    fn found(&mut self, _program: &str) {}

    /// A search has ended. Where constraints name goals by number, `goal` gives the text of each.
    fn ended(&mut self, _goal: &dyn Fn(usize) -> Option<String>) {}

    /// A program has been run on `done` of the problem's `total` examples.
    fn checked(&mut self, _done: usize, _total: usize) {}
}

impl Watcher for () {}

/// A problem, with all that is asked about it.
#[derive(Clone, Copy)]
pub struct Synthesis<'a> {
    /// What must be fitted.
    pub problem: &'a Problem,
    /// What the program is written in.
    pub language: &'a dyn Language,
    /// What is wanted.
    pub aims: Aims<'a>,
}

impl Synthesis<'_> {
    /// Searches until the answer is good enough or a limit is reached.
    pub fn run(
        self,
        strategy: Strategy,
        limits: Limits,
        watcher: &mut dyn Watcher,
    ) -> Result<Outcome, SynthesisError> {
        self.run_then(strategy, limits, watcher, |outcome| outcome)
    }

    /// As [`Self::run`], but hands the outcome to `report` before the search is freed, which takes
    /// a noticeable time after a long one.
    pub fn run_then<T>(
        self,
        strategy: Strategy,
        limits: Limits,
        watcher: &mut dyn Watcher,
        report: impl FnOnce(Outcome) -> T,
    ) -> Result<T, SynthesisError> {
        let mut fitting = Fitting::new(self, strategy, limits, watcher);
        Ok(report(fitting.outcome()?))
    }
}
