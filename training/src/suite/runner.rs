//! Solves the problems of a suite, several at a time, and judges the answers.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use annai_kanren::{Limits, Stop};
use annai_problem::Problem;
use annai_synth::{Outcome, Status, SynthesisError};

use super::{Cell, Suite};
use crate::Language;

/// What became of one problem.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// The problem's position in its whole suite.
    pub index: usize,
    /// The problem's name.
    pub name: String,
    /// What the search found and spent.
    pub outcome: Outcome,
    /// Whether it found a program that also passes the held-out checks.
    pub correct: bool,
}

/// Every `count`th problem, from the one at `offset`, which is below `count`. Written `I/N`, with I
/// from 1 to N.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    offset: usize,
    count: usize,
}

/// Text that does not name a shard.
#[derive(Debug, thiserror::Error)]
#[error("expected I/N with I from 1 to N, such as 2/8")]
pub struct ShardError;

impl Shard {
    /// All problems.
    pub const WHOLE: Self = Self { offset: 0, count: 1 };
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let (number, count) = text.split_once('/').ok_or(ShardError)?;
        match (number.trim().parse::<usize>(), count.trim().parse()) {
            (Ok(number), Ok(count)) if (1..=count).contains(&number) => {
                Ok(Self { offset: number - 1, count })
            }
            _ => Err(ShardError),
        }
    }
}

/// A search with some guide.
pub type Solver<'a> = dyn Fn(&Problem, Limits) -> Result<Outcome, SynthesisError> + Sync + 'a;

/// How suites are run.
#[derive(Clone)]
pub struct Runner<'a> {
    /// The language that judges the answers.
    pub language: &'a Language,
    /// The problems to take.
    pub shard: Shard,
    /// How many to solve at a time.
    pub jobs: NonZeroUsize,
    /// What each problem may spend.
    pub limits: Limits,
}

impl Runner<'_> {
    /// Runs a suite with the guide called `guide`, and shows `report` each record in order. It ends
    /// early, with the records so far, if the limits are cancelled.
    pub fn measure<E: From<SynthesisError>>(
        &self,
        suite: &Suite,
        guide: &str,
        solve: &Solver<'_>,
        mut report: impl FnMut(&Record) -> Result<(), E>,
    ) -> Result<Cell, E> {
        let mut records = Vec::new();
        self.run(suite, solve, |record| -> Result<bool, E> {
            if record.outcome.status == Status::Stopped(Stop::Interrupted) {
                return Ok(false);
            }
            report(&record)?;
            let goes_on = record.correct || suite.sizes.is_none();
            records.push(record);
            Ok(goes_on)
        })?;
        let name = match self.shard {
            Shard { count: 1, .. } => suite.name.clone(),
            Shard { offset, count } => format!("{} (shard {}/{count})", suite.name, offset + 1),
        };
        Ok(Cell { guide: guide.into(), suite: name, sizes: suite.sizes.clone(), records })
    }

    /// Hands `report` each record in the suite's order, for as long as it says to go on.
    fn run<E: From<SynthesisError>>(
        &self,
        suite: &Suite,
        solve: &Solver<'_>,
        mut report: impl FnMut(Record) -> Result<bool, E>,
    ) -> Result<(), E> {
        let chosen: Vec<usize> =
            (0..suite.entries.len()).skip(self.shard.offset).step_by(self.shard.count).collect();
        let next = AtomicUsize::new(0);
        thread::scope(|scope| {
            // Without a buffer, a worker cannot start more problems after the run is over.
            let (sender, receiver) = mpsc::sync_channel(0);
            for sender in vec![sender; self.jobs.get().min(chosen.len())] {
                let (chosen, next) = (&chosen, &next);
                scope.spawn(move || {
                    let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                    let mut work = turns.map_while(|turn| Some((turn, chosen.get(turn)?)));
                    work.try_for_each(|(turn, &index)| {
                        sender.send((turn, self.judge(suite, index, solve))).ok()
                    })
                });
            }
            let (mut early, mut due) = (BTreeMap::new(), 0);
            for (turn, record) in receiver {
                early.insert(turn, record);
                while let Some(record) = early.remove(&due) {
                    due += 1;
                    if !report(record?)? {
                        return Ok(());
                    }
                }
            }
            Ok(())
        })
    }

    fn judge(
        &self,
        suite: &Suite,
        index: usize,
        solve: &Solver<'_>,
    ) -> Result<Record, SynthesisError> {
        let (entry, steps) = (&suite.entries[index], self.limits.steps.or(suite.default_steps));
        let outcome = solve(&entry.problem, Limits { steps, ..self.limits.clone() })?;
        let passes =
            |program: &String| self.language.passes(&entry.problem, program, &entry.held_out);
        Ok(Record {
            index,
            name: entry.name.clone(),
            correct: outcome.program.as_ref().is_some_and(passes),
            outcome,
        })
    }
}
