//! The loop around the searches: sample, search, verify, and sample again.

mod alternatives;
mod draws;
mod noise;
mod probes;
mod sampling;
mod suspicion;
mod verifier;

use std::any::Any;
use std::time::Duration;

use annai_kanren::{Limits, SearchError, Stop};
use annai_problem::{Clock, Example};

use crate::{
    Aims, Conventions, Event, Finder, Found, Length, Note, Outcome, Rejection, Request, Status,
    Strategy, Synthesis, SynthesisError, Trust, Watcher, Work,
};
use alternatives::Shortlist;
use verifier::{Tally, Verifier};

/// The share of the time that searches may take. The rest is for looking for a wrong example.
const SEARCH_SHARE: f64 = 0.93;
/// The same where the answer must also be checked on many examples.
const SEARCH_SHARE_OF_MANY: f64 = 0.6;
/// What a search for alternatives gets beyond twice the usual patience.
const ALTERNATIVES_WORK: Work = Work(100_000_000);
/// A search that is short of work goes on for this many times its share once it has an answer.
const OVERRUN: u64 = 8;
/// An alternative is longer than the best program by no more than this share of an error's price.
const MAX_MARGIN: f32 = 0.6;
/// How many examples a search is shown at first, if none may be wrong.
const SAMPLE_SIZE: usize = 24;
/// What the check of a program gets if it is found just as the time ends.
const GRACE: Duration = Duration::from_millis(50);
/// How many of the best programs are kept, unless all are wanted for draws.
const MAX_CANDIDATES: usize = 16;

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

/// A program with what it gets wrong on the subset.
struct Candidate {
    found: Found,
    rejections: Vec<Rejection>,
    /// Its length plus the price of its errors on all examples, as far as the subset tells.
    cost: Length,
}

/// Why a search on one sample ended.
enum Ending {
    Satisfied,
    Exhausted(Option<Note>),
    Stopped(Stop),
    /// A program that fits the sample fails this other example.
    Refuted(usize),
}

impl Ending {
    fn without_program(self) -> Outcome {
        let (status, note) = match self {
            Self::Stopped(stop) => (Status::Stopped(stop), None),
            Self::Exhausted(note) => (Status::Impossible, note),
            Self::Satisfied | Self::Refuted(_) => (Status::Stopped(Stop::Timeout), None),
        };
        Outcome { notes: note.into_iter().collect(), ..Outcome::unsolved(status, 0.0) }
    }
}

/// `candidates` are in order of cost. Without noise, none of them fails on the subset.
struct Fitting<'a, 'b> {
    task: Synthesis<'a>,
    strategy: Strategy<'b>,
    clock: Clock,
    watcher: &'a mut dyn Watcher,
    verifier: Verifier<'a>,
    probes: Vec<Example>,
    candidates: Vec<Candidate>,
    shortlist: Shortlist,
    /// The share of the time that searches may take.
    share: f64,
    /// The work of all searches so far.
    work: Work,
    /// No program that costs more is of use.
    max_cost: Length,
    /// An example on which a program that was wrong on no other has been cut short.
    unfinished: Option<usize>,
    remains: Option<Box<dyn Any>>,
}

impl<'a, 'b> Fitting<'a, 'b> {
    fn new(
        task: Synthesis<'a>,
        strategy: Strategy<'b>,
        limits: Limits,
        watcher: &'a mut dyn Watcher,
    ) -> Self {
        let (clock, verifier) = (Clock::start(limits), Verifier::new(task.problem, task.language));
        let subset = verifier.subset.iter().map(|&index| &task.problem.examples()[index]);
        let probes = if task.aims.alternatives > 0 || task.aims.draws.is_some() {
            probes::like(subset)
        } else {
            Vec::new()
        };
        let share = match verifier.sees_all() {
            true if task.aims.noise => 1.0,
            true => SEARCH_SHARE,
            false => SEARCH_SHARE_OF_MANY,
        };
        Self {
            task,
            strategy,
            clock,
            watcher,
            verifier,
            probes,
            candidates: Vec::new(),
            shortlist: Shortlist::default(),
            share,
            work: Work::ZERO,
            max_cost: Length::INFINITY,
            unfinished: None,
            remains: None,
        }
    }

    fn outcome(&mut self) -> Result<Outcome, SynthesisError> {
        if self.task.aims.alternatives > 0 && self.conventions().uses_probes {
            self.find_plain_answer()?;
        }
        let (ending, tally) =
            if self.task.aims.noise { self.fit_noisy(Work::MAX)? } else { self.fit_clean()? };
        let mut outcome = self.with_best(ending.without_program(), tally);
        match (&outcome.program, self.unfinished) {
            (Some(program), _) => self.task.problem.dry_run(program)?,
            (None, Some(example)) => self.blame_slowness(&mut outcome, example),
            (None, None) => {}
        }
        let is_worth_asking = matches!(
            outcome.status,
            Status::Solved | Status::Impossible | Status::Stopped(Stop::Timeout)
        );
        if is_worth_asking && !self.task.aims.noise && self.unfinished.is_none() {
            outcome.suspect = self.suspect()?;
        }
        Ok(Outcome { steps: self.clock.steps, seconds: self.clock.seconds(), ..outcome })
    }

    /// A program that was cut short has not been ruled out.
    fn blame_slowness(&self, outcome: &mut Outcome, example: usize) {
        let text =
            "a program that passes the quicker checks took too long or too much memory on this one";
        let place = Some(self.task.problem.examples()[example].place.clone());
        outcome.notes.push(Note { text: text.into(), place });
        if outcome.status == Status::Impossible {
            (outcome.status, outcome.is_exhaustive) = (Status::Stopped(Stop::Timeout), false);
        }
    }

    /// `unsolved` with the best program, if that is to be trusted and has this `tally`.
    fn with_best(&mut self, unsolved: Outcome, tally: Option<Tally>) -> Outcome {
        let Aims { alternatives, draws, .. } = self.task.aims;
        self.candidates.retain(|it| draws.is_none_or(|draws| it.found.size <= draws.max_size));
        let best = self.candidates.first().map(|it| &it.found).filter(|it| it.trust > Trust::None);
        let Some((best, tally)) = best.zip(tally) else { return unsolved };
        let (total, checked) =
            (self.task.problem.examples().len(), tally.passed + tally.rejections.len());
        let cut_short = (checked < total).then(|| Note {
            text: format!("the time ran out when this answer had been checked on {checked} of {total} examples; --timeout sets it"),
            place: None,
        });
        Outcome {
            status: Status::Solved,
            program: Some(best.program.clone()),
            notes: best.notes.iter().cloned().chain(cut_short).collect(),
            rejected: tally.rejections,
            unchecked: total - checked,
            alternatives: self.shortlist.alternatives(&self.probes, alternatives),
            draws: draws.map_or(Vec::new(), |it| draws::draw(self.task, &self.candidates, it)),
            ..unsolved
        }
    }

    /// Probes change some lengths, and the order of ties. A short search without them
    /// comes first, so that asking for alternatives leaves an easy answer as it is.
    fn find_plain_answer(&mut self) -> Result<(), SynthesisError> {
        let (aims, probes) = (self.task.aims, std::mem::take(&mut self.probes));
        self.task.aims.alternatives = 0;
        self.search(&self.first_sample(), ALTERNATIVES_WORK / 2)?;
        (self.task.aims, self.probes) = (aims, probes);
        std::mem::take(&mut self.candidates).into_iter().take(1).for_each(|best| self.admit(best));
        Ok(())
    }

    fn conventions(&self) -> &'static Conventions {
        self.task.language.conventions()
    }

    fn price_of_error(&self) -> Length {
        self.conventions().error_length(&self.task.aims)
    }

    fn first_sample(&self) -> Vec<usize> {
        let count =
            if self.task.aims.noise { self.conventions().noisy_sample_size } else { SAMPLE_SIZE };
        sampling::first(self.task.problem.examples(), &self.verifier.subset, count)
    }

    /// Adds to the sample each example that refutes a program, until one passes them all.
    fn fit_clean(&mut self) -> Result<(Ending, Option<Tally>), SynthesisError> {
        let mut sample = self.first_sample();
        loop {
            let counterexample = match self.search(&sample, Work::MAX)? {
                Ending::Refuted(example) => example,
                ending => match self.tally(1) {
                    Err(stop) => return Ok((Ending::Stopped(stop), None)),
                    Ok(Some(it)) if !it.rejections.is_empty() => it.rejections[0].example,
                    Ok(tally) => return Ok((ending, tally)),
                },
            };
            if !self.verifier.subset.contains(&counterexample) {
                self.verifier.subset.push(counterexample);
                (self.candidates, self.shortlist) = Default::default();
            }
            // The search took a program to pass an example that it has seen, and would do so again.
            if sample.contains(&counterexample) {
                return Ok((Ending::Stopped(Stop::Timeout), None));
            }
            sample.push(counterexample);
        }
    }

    /// What the best program does on all examples, until it has got about `most` wrong.
    fn tally(&mut self, most: usize) -> Result<Option<Tally>, Stop> {
        let Some(Candidate { found, rejections, .. }) = self.candidates.first() else {
            return Ok(None);
        };
        let on_subset = || {
            let passed = self.verifier.subset.len() - rejections.len();
            Tally { rejections: rejections.clone(), passed, unfinished: None }
        };
        if self.verifier.sees_all() {
            return Ok(Some(on_subset()));
        }
        let tally = self.verifier.run_on_all(&found.program, most, &self.clock, self.watcher)?;
        let is_idle = tally.rejections.is_empty() && tally.passed < self.verifier.subset.len();
        Ok(Some(if is_idle { on_subset() } else { tally }))
    }

    /// Searches on the examples of `sample`. It gives up at `work` if it has found nothing by then.
    fn search(&mut self, sample: &[usize], work: Work) -> Result<Ending, SynthesisError> {
        self.remains = None;
        let Synthesis { problem, language, aims } = self.task;
        let Some(shown) = problem.sample(sample.iter().copied()) else {
            return Ok(Ending::Satisfied);
        };
        let Conventions { names_parameters, gives_up, noisy_sample_size, .. } = *self.conventions();
        let request = Request {
            problem: &if names_parameters { shown.with_telling_names() } else { shown },
            aims,
            probes: &self.probes.clone(),
            may_give_up: aims.noise
                && (gives_up || self.verifier.subset.len() <= noisy_sample_size),
            limits: self.clock.remaining(self.share),
        };
        let mut finder = language.finder(request, &self.strategy)?;
        self.watcher.began();
        let ending = self.draw_from(&mut *finder, sample, work);
        self.watcher.ended(&|goal| finder.goal_text(goal));
        self.clock.steps += finder.steps();
        self.work += finder.work();
        self.remains = Some(finder.into_remains());
        ending
    }

    /// The work up to which a search goes on after it has found `best`.
    fn patience(&self, best: &Found, most_work: Work) -> Work {
        let Aims { optimal, draws, alternatives, .. } = self.task.aims;
        let is_suspicion = self.max_cost < Length::INFINITY;
        match alternatives {
            _ if optimal || draws.is_some() => Work::MAX,
            0 => best.patience.min(if is_suspicion { most_work } else { most_work * OVERRUN }),
            _ => best.patience + best.patience + ALTERNATIVES_WORK,
        }
    }

    /// Verifies each program that `finder` yields, for as long as a better one is worth waiting for.
    fn draw_from(
        &mut self,
        finder: &mut dyn Finder,
        sample: &[usize],
        most_work: Work,
    ) -> Result<Ending, SynthesisError> {
        let least_work = if most_work == Work::MAX { Work::ZERO } else { most_work };
        let patience = |best: &Candidate| self.patience(&best.found, most_work).max(least_work);
        let mut last_work = self.candidates.first().map_or(most_work, patience);
        let mut least_cost = Length::INFINITY;
        finder.limit_cost(self.limit(sample));
        while finder.work() < last_work {
            let found = match finder.step(&mut self.strategy, self.watcher) {
                Ok(Event::Working) => continue,
                Ok(Event::Found(found)) => found,
                Ok(Event::Exhausted(note)) => return Ok(Ending::Exhausted(note)),
                Err(SearchError::Stopped(stop)) => return Ok(Ending::Stopped(stop)),
                Err(SearchError::Scorer(error)) => return Err(SynthesisError::Scorer(error)),
            };
            self.watcher.found(&found.program);
            let Some(candidate) = self.verify(found) else { continue };
            match candidate.rejections.first() {
                _ if self.task.aims.noise => {}
                Some(wrong) if sample.contains(&wrong.example) => continue,
                Some(wrong) => return Ok(Ending::Refuted(wrong.example)),
                None => {}
            }
            if candidate.cost < least_cost {
                least_cost = candidate.cost;
                last_work = self.patience(&candidate.found, most_work);
            }
            self.admit(candidate);
            finder.limit_cost(self.limit(sample));
        }
        Ok(Ending::Satisfied)
    }

    /// `None` if the program has been cut short on the subset, and is not known to be wrong.
    fn verify(&mut self, found: Found) -> Option<Candidate> {
        let Verifier { subset, .. } = &self.verifier;
        let most = if self.task.aims.noise { usize::MAX } else { 1 };
        // The answer in hand is worth a moment past the limit.
        let limits = self.clock.remaining(1.0);
        let limits = Limits { time: limits.time.map(|time| time.max(GRACE)), ..limits };
        let Tally { rejections, unfinished, .. } =
            self.verifier.run(&found.program, subset.iter().copied(), most, &limits);
        if unfinished.is_some() && rejections.len() < most {
            if self.clock.check().is_ok() {
                self.unfinished = unfinished;
            }
            return None;
        }
        let errors = rejections.len() as f32 * self.task.problem.examples().len() as f32
            / subset.len() as f32;
        Some(Candidate { cost: found.length + self.price_of_error() * errors, found, rejections })
    }

    fn admit(&mut self, candidate: Candidate) {
        if self.task.aims.alternatives > 0 && candidate.found.trust > Trust::None {
            self.shortlist.admit(self.task, &candidate, &self.probes, &self.clock.remaining(1.0));
        }
        let place = self.candidates.partition_point(|other| other.cost <= candidate.cost);
        self.candidates.insert(place, candidate);
        if self.task.aims.draws.is_none() {
            self.candidates.truncate(MAX_CANDIDATES);
        }
    }

    /// The cost on `sample` that a program must stay below to be of use.
    fn limit(&self, sample: &[usize]) -> Length {
        let (aims, conventions) = (self.task.aims, self.conventions());
        let price = self.price_of_error();
        if let Some(draws) = aims.draws {
            return conventions.length_of_size(draws.max_size) + conventions.length_margin;
        }
        let Some(best) = self.candidates.first() else { return self.max_cost };
        let errors = best.rejections.iter().filter(|it| sample.contains(&it.example)).count();
        let margin = self.shortlist.margin(aims.alternatives).0.min(MAX_MARGIN * price.0);
        best.found.length + price * errors as f32 + Length(margin)
    }
}
