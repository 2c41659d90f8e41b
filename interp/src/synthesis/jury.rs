//! Runs programs on the examples: each on a few hundred, and the best on all.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::{panic, thread};

use annai_kanren::{Limits, Stop};

use super::sampling::{size_of, spread};
use super::{Rejection, Watcher};
use crate::clock::Clock;
use crate::language::Language;
use crate::problem::Problem;
use crate::runner::{Miss, Runner};
use crate::scheme::Sieve;

const PANEL_SIZE: usize = 256;
/// An example larger than this is left to the final check, unless a program has failed it there.
const MAX_PANEL_PARTS: usize = 2_000;
const ALWAYS_CHECKED: usize = 4096;
/// The examples that are checked between two reports of progress.
const BATCH: usize = 1 << 16;

/// What a program has been seen to do on some examples.
#[derive(Clone, Default)]
pub(super) struct Verdict {
    pub(super) rejections: Vec<Rejection>,
    /// The number that it passes.
    pub(super) passed: usize,
    /// One on which it was cut short.
    pub(super) unfinished: Option<usize>,
}

impl Verdict {
    fn add(&mut self, other: Self) {
        self.rejections.extend(other.rejections);
        self.passed += other.passed;
        self.unfinished = self.unfinished.or(other.unfinished);
    }
}

/// `panel` holds the indices of the examples that every program is run on.
pub(super) struct Jury<'a> {
    problem: &'a Problem,
    language: &'a Language,
    pub(super) panel: Vec<usize>,
}

impl<'a> Jury<'a> {
    pub(super) fn new(problem: &'a Problem, language: &'a Language) -> Self {
        let examples = problem.examples();
        let mut panel = spread(examples.len(), PANEL_SIZE);
        let smallest = panel.iter().map(|&index| size_of(&examples[index])).min().unwrap_or(0);
        panel.retain(|&index| size_of(&examples[index]) <= MAX_PANEL_PARTS.max(2 * smallest));
        Self { problem, language, panel }
    }

    pub(super) fn sees_all(&self) -> bool {
        self.panel.len() == self.problem.examples().len()
    }

    /// Runs `program` on `indices`, until it has got `most` wrong or the limits are reached. An
    /// example that takes more than the usual steps is put off, and then gets half of the time left.
    pub(super) fn run(
        &self,
        program: &str,
        indices: impl Iterator<Item = usize>,
        most: usize,
        limits: &Limits,
    ) -> Verdict {
        let Self { problem, language, .. } = *self;
        let (clock, mut verdict) = (Clock::start(limits.clone()), Verdict::default());
        let mut judge = |mut runner: Runner, indices: &mut dyn Iterator<Item = usize>| {
            let mut slow = Vec::new();
            while let Some(example) = indices.next().filter(|_| verdict.rejections.len() < most) {
                match clock.check().map(|()| runner.judge(&problem.examples()[example])) {
                    Ok(Ok(())) => verdict.passed += 1,
                    Ok(Err(Miss::Wrong(computed))) => {
                        verdict.rejections.push(Rejection { example, computed })
                    }
                    Ok(Err(Miss::Unfinished)) => slow.push(example),
                    Err(_) => return [slow, vec![example]].concat(),
                }
            }
            slow
        };
        let mut slow = judge(language.runner(problem, program, limits), &mut { indices });
        if !slow.is_empty() && limits.time.is_some() {
            let patient =
                Limits { time: clock.remaining(1.0).time.map(|left| left / 2), ..limits.clone() };
            slow =
                judge(language.runner(problem, program, &patient).patient(), &mut slow.into_iter());
        }
        Verdict { unfinished: slow.first().copied(), ..verdict }
    }

    /// The same on all examples, as far as the time allows.
    pub(super) fn run_on_all(
        &self,
        program: &str,
        most: usize,
        clock: &Clock,
        watcher: &mut dyn Watcher,
    ) -> Result<Verdict, Stop> {
        let (total, mut verdict) = (self.problem.examples().len(), Verdict::default());
        for start in (0..total).step_by(BATCH) {
            let end = total.min(start + BATCH);
            self.on_all_cores(program, start..end, most, clock)
                .into_iter()
                .for_each(|it| verdict.add(it));
            match clock.check() {
                Err(Stop::Timeout) => break,
                other => other?,
            }
            watcher.checked(end, total);
            if verdict.rejections.len() >= most {
                break;
            }
        }
        verdict.rejections.sort_by_key(|rejection| rejection.example);
        Ok(verdict)
    }

    /// The verdict of each core on its share of `batch`.
    fn on_all_cores(
        &self,
        program: &str,
        batch: Range<usize>,
        most: usize,
        clock: &Clock,
    ) -> Vec<Verdict> {
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let Self { problem, language, .. } = *self;
        let check = |core: usize| {
            // The checker gets the first few thousand examples, and those that the faster evaluator
            // of `scheme` does not see the program pass.
            let mut sieve = language.is_scheme().then(|| Sieve::load(problem, program)).flatten();
            let (indices, mut sifted) = (batch.clone().skip(core).step_by(cores), 0);
            let unsettled = indices.take_while(|_| clock.check().is_ok()).filter(|&index| {
                let passes = index >= ALWAYS_CHECKED
                    && sieve.as_mut().is_some_and(|it| it.passes(&problem.examples()[index]));
                sifted += usize::from(passes);
                !passes
            });
            let verdict = self.run(program, unsettled, most, &clock.remaining(1.0));
            Verdict { passed: verdict.passed + sifted, ..verdict }
        };
        thread::scope(|scope| {
            let workers: Vec<_> = (0..cores).map(|core| scope.spawn(move || check(core))).collect();
            let results = workers.into_iter().map(|worker| worker.join());
            results.map(|it| it.unwrap_or_else(|cause| panic::resume_unwind(cause))).collect()
        })
    }
}
