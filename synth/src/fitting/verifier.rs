//! Runs programs on the examples: each on a few hundred, and the best on all.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::{panic, thread};

use annai_kanren::{Limits, Stop};
use annai_problem::{Clock, Problem};

use super::sampling::{size_of, spread};
use crate::{Allowance, Language, Miss, Rejection, Watcher};

const SUBSET_SIZE: usize = 256;
/// An example larger than this is left to the final check, unless a program has failed it there.
const MAX_SUBSET_PARTS: usize = 2_000;
/// This many examples are never left to a quick runner.
const ALWAYS_CHECKED: usize = 4096;
/// The examples that are checked between two reports of progress.
const BATCH: usize = 1 << 16;

/// What a program has been seen to do on some examples.
#[derive(Clone, Default)]
pub(super) struct Tally {
    pub(super) rejections: Vec<Rejection>,
    /// The number that it passes.
    pub(super) passed: usize,
    /// One on which it was cut short.
    pub(super) unfinished: Option<usize>,
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.rejections.extend(other.rejections);
        self.passed += other.passed;
        self.unfinished = self.unfinished.or(other.unfinished);
    }
}

/// `subset` holds the indices of the examples that every program is run on.
pub(super) struct Verifier<'a> {
    problem: &'a Problem,
    language: &'a dyn Language,
    pub(super) subset: Vec<usize>,
}

impl<'a> Verifier<'a> {
    pub(super) fn new(problem: &'a Problem, language: &'a dyn Language) -> Self {
        let examples = problem.examples();
        let mut subset = spread(examples.len(), SUBSET_SIZE);
        let smallest = subset.iter().map(|&index| size_of(&examples[index])).min().unwrap_or(0);
        subset.retain(|&index| size_of(&examples[index]) <= MAX_SUBSET_PARTS.max(2 * smallest));
        Self { problem, language, subset }
    }

    pub(super) fn sees_all(&self) -> bool {
        self.subset.len() == self.problem.examples().len()
    }

    /// Runs `program` on `indices`, until it has got `most` wrong or the limits are reached. An
    /// example that takes more than the usual steps is put off, and then gets half of the time left.
    pub(super) fn run(
        &self,
        program: &str,
        mut indices: impl Iterator<Item = usize>,
        most: usize,
        limits: &Limits,
    ) -> Tally {
        let Self { problem, language, .. } = *self;
        let (clock, mut tally) = (Clock::start(limits.clone()), Tally::default());
        let mut run_each = |indices: &mut dyn Iterator<Item = usize>, limits, allowance| {
            let (mut runner, mut slow) =
                (language.runner(problem, program, &limits, allowance), Vec::new());
            while let Some(index) = indices.next()
                && tally.rejections.len() < most
            {
                let example = &problem.examples()[index];
                match clock.check().map(|()| runner.check(example)) {
                    Ok(Ok(())) => tally.passed += 1,
                    Ok(Err(Miss::Wrong(computed))) => {
                        let (given, place) = (example.result.clone(), example.place.clone());
                        tally.rejections.push(Rejection { example: index, place, given, computed });
                    }
                    Ok(Err(Miss::Unfinished)) => slow.push(index),
                    Err(_) => return [slow, vec![index]].concat(),
                }
            }
            slow
        };
        let mut slow = run_each(&mut indices, limits.clone(), Allowance::Usual);
        if !slow.is_empty()
            && let Some(left) = clock.remaining(1.0).time
        {
            let half = Limits { time: Some(left / 2), ..limits.clone() };
            slow = run_each(&mut slow.into_iter(), half, Allowance::Unlimited);
        }
        Tally { unfinished: slow.first().copied(), ..tally }
    }

    /// The same on all examples, as far as the time allows.
    pub(super) fn run_on_all(
        &self,
        program: &str,
        most: usize,
        clock: &Clock,
        watcher: &mut dyn Watcher,
    ) -> Result<Tally, Stop> {
        let (total, mut tally) = (self.problem.examples().len(), Tally::default());
        for start in (0..total).step_by(BATCH) {
            let end = total.min(start + BATCH);
            self.on_all_cores(program, start..end, most, clock)
                .into_iter()
                .for_each(|it| tally.add(it));
            match clock.check() {
                Err(Stop::Timeout) => break,
                other => other?,
            }
            watcher.checked(end, total);
            if tally.rejections.len() >= most {
                break;
            }
        }
        tally.rejections.sort_by_key(|rejection| rejection.example);
        Ok(tally)
    }

    /// The tally of each core on its share of `batch`.
    fn on_all_cores(
        &self,
        program: &str,
        batch: Range<usize>,
        most: usize,
        clock: &Clock,
    ) -> Vec<Tally> {
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let Self { problem, language, .. } = *self;
        let check = |core: usize| {
            let mut quick = language.quick_runner(problem, program);
            let (indices, mut passed) = (batch.clone().skip(core).step_by(cores), 0);
            let unsettled = indices.take_while(|_| clock.check().is_ok()).filter(|&index| {
                let passes = index >= ALWAYS_CHECKED
                    && quick.as_mut().is_some_and(|it| it.passes(&problem.examples()[index]));
                passed += usize::from(passes);
                !passes
            });
            let tally = self.run(program, unsettled, most, &clock.remaining(1.0));
            Tally { passed: tally.passed + passed, ..tally }
        };
        thread::scope(|scope| {
            let workers: Vec<_> = (0..cores).map(|core| scope.spawn(move || check(core))).collect();
            let results = workers.into_iter().map(|worker| worker.join());
            results.map(|it| it.unwrap_or_else(|cause| panic::resume_unwind(cause))).collect()
        })
    }
}
