//! The loop around the searches: sample, search, judge, and sample again.

mod noise;
mod suspicion;

use std::any::Any;
use std::time::Duration;

use annai_kanren::{Limits, SearchError, Stop};

use super::alternatives::Rivals;
use super::jury::{Jury, Verdict};
use super::relational::Relational;
use super::{
    Aims, Event, Finder, Found, Note, Outcome, Rejection, Status, Strategy, Synthesis,
    SynthesisError, Trust, Watcher, draws, probes, sampling,
};
use crate::clock::Clock;
use crate::problem::{Example, Problem};
use crate::scheme::Solver;

/// The share of the time that searches may take. The rest is for looking for a wrong example.
const SEARCH_SHARE: f64 = 0.93;
/// The same where the answer must also be checked on many examples.
const SEARCH_SHARE_OF_MANY: f64 = 0.6;
/// What a search for alternatives gets beyond twice the usual patience.
const ALTERNATIVES_EFFORT: u64 = 100_000_000;
/// What the check of a program gets if it is found just as the time ends.
const GRACE: Duration = Duration::from_millis(50);
/// How many of the best programs are kept, unless all are wanted for draws.
const MAX_CANDIDATES: usize = 16;

/// A program with what it gets wrong on the jury's panel.
pub(super) struct Candidate {
    pub(super) found: Found,
    pub(super) rejections: Vec<Rejection>,
    /// Its length plus the price of its errors on all examples, as far as the panel tells.
    pub(super) cost: f32,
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

/// `candidates` are in order of cost. Without noise, none of them fails on the panel.
pub(super) struct Fitting<'a, 'b> {
    task: Synthesis<'a>,
    strategy: Strategy<'b>,
    clock: Clock,
    watcher: &'a mut dyn Watcher,
    jury: Jury<'a>,
    probes: Vec<Example>,
    candidates: Vec<Candidate>,
    rivals: Rivals,
    /// The share of the time that searches may take.
    share: f64,
    /// The effort of all searches so far.
    effort: u64,
    /// No program that costs more is of use.
    max_cost: f32,
    /// An example on which a program that was wrong on no other has been cut short.
    unfinished: Option<usize>,
    remains: Option<Box<dyn Any>>,
}

impl<'a, 'b> Fitting<'a, 'b> {
    pub(super) fn new(
        task: Synthesis<'a>,
        strategy: Strategy<'b>,
        limits: Limits,
        watcher: &'a mut dyn Watcher,
    ) -> Self {
        let (clock, jury) = (Clock::start(limits), Jury::new(task.problem, task.language));
        let panel = jury.panel.iter().map(|&index| &task.problem.examples()[index]);
        let probes = if task.aims.alternatives > 0 || task.aims.draws.is_some() {
            probes::like(panel)
        } else {
            Vec::new()
        };
        let share = match jury.sees_all() {
            true if task.aims.noise => 1.0,
            true => SEARCH_SHARE,
            false => SEARCH_SHARE_OF_MANY,
        };
        let (candidates, rivals) = Default::default();
        Self {
            task,
            strategy,
            clock,
            watcher,
            jury,
            probes,
            candidates,
            rivals,
            share,
            effort: 0,
            max_cost: f32::INFINITY,
            unfinished: None,
            remains: None,
        }
    }

    pub(super) fn outcome(&mut self) -> Result<Outcome, SynthesisError> {
        if self.task.aims.alternatives > 0 && self.task.language.is_scheme() {
            self.find_plain_answer()?;
        }
        let (ending, verdict) =
            if self.task.aims.noise { self.fit_noisy(u64::MAX)? } else { self.fit_clean()? };
        let mut outcome = self.with_best(ending.without_program(), verdict);
        match (&outcome.program, self.unfinished) {
            (Some(program), _) => self.task.problem.rehearse(program)?,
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

    /// `unsolved` with the best program, if that is to be trusted and has this `verdict`.
    fn with_best(&mut self, unsolved: Outcome, verdict: Option<Verdict>) -> Outcome {
        let Aims { alternatives, draws, .. } = self.task.aims;
        self.candidates.retain(|it| draws.is_none_or(|draws| it.found.size <= draws.max_size));
        let best = self.candidates.first().map(|it| &it.found).filter(|it| it.trust > Trust::None);
        let Some((best, verdict)) = best.zip(verdict) else { return unsolved };
        let (total, checked) =
            (self.task.problem.examples().len(), verdict.passed + verdict.rejections.len());
        let cut_short = (checked < total).then(|| Note {
            text: format!("the time ran out when this answer had been checked on {checked} of {total} examples; --timeout sets it"),
            place: None,
        });
        Outcome {
            status: Status::Solved,
            program: Some(best.program.clone()),
            notes: best.notes.iter().cloned().chain(cut_short).collect(),
            rejected: verdict.rejections,
            unchecked: total - checked,
            alternatives: self.rivals.alternatives(&self.probes, alternatives),
            draws: draws.map_or(Vec::new(), |it| draws::draw(self.task, &self.candidates, it)),
            ..unsolved
        }
    }

    /// Probes change some lengths in `scheme`, and the order of ties. A short search without them
    /// comes first, so that asking for alternatives leaves an easy answer as it is.
    fn find_plain_answer(&mut self) -> Result<(), SynthesisError> {
        let (aims, probes) = (self.task.aims, std::mem::take(&mut self.probes));
        self.task.aims.alternatives = 0;
        self.search(&self.first_sample(), ALTERNATIVES_EFFORT / 2)?;
        (self.task.aims, self.probes) = (aims, probes);
        std::mem::take(&mut self.candidates).into_iter().take(1).for_each(|best| self.admit(best));
        Ok(())
    }

    fn first_sample(&self) -> Vec<usize> {
        let count = self.task.language.sample_size(self.task.aims.noise);
        sampling::first(self.task.problem.examples(), &self.jury.panel, count)
    }

    /// Adds to the sample each example that refutes a program, until one passes them all.
    fn fit_clean(&mut self) -> Result<(Ending, Option<Verdict>), SynthesisError> {
        let mut sample = self.first_sample();
        loop {
            let counterexample = match self.search(&sample, u64::MAX)? {
                Ending::Refuted(example) => example,
                ending => match self.verdict(1) {
                    Err(stop) => return Ok((Ending::Stopped(stop), None)),
                    Ok(Some(it)) if !it.rejections.is_empty() => it.rejections[0].example,
                    Ok(verdict) => return Ok((ending, verdict)),
                },
            };
            if !self.jury.panel.contains(&counterexample) {
                self.jury.panel.push(counterexample);
                (self.candidates, self.rivals) = Default::default();
            }
            // The search took a program to pass an example that it has seen, and would do so again.
            if sample.contains(&counterexample) {
                return Ok((Ending::Stopped(Stop::Timeout), None));
            }
            sample.push(counterexample);
        }
    }

    /// What the best program does on all examples, until it has got about `most` wrong.
    fn verdict(&mut self, most: usize) -> Result<Option<Verdict>, Stop> {
        let Some(Candidate { found, rejections, .. }) = self.candidates.first() else {
            return Ok(None);
        };
        let on_panel = || {
            let passed = self.jury.panel.len() - rejections.len();
            Verdict { rejections: rejections.clone(), passed, unfinished: None }
        };
        if self.jury.sees_all() {
            return Ok(Some(on_panel()));
        }
        let verdict = self.jury.run_on_all(&found.program, most, &self.clock, self.watcher)?;
        let is_idle = verdict.rejections.is_empty() && verdict.passed < self.jury.panel.len();
        Ok(Some(if is_idle { on_panel() } else { verdict }))
    }

    /// Searches on the examples of `sample`. It gives up at `effort` if it has found nothing by then.
    fn search(&mut self, sample: &[usize], effort: u64) -> Result<Ending, SynthesisError> {
        self.remains = None;
        let Synthesis { problem, language, .. } = self.task;
        let Some(shown) = problem.sample(sample.iter().copied()) else {
            return Ok(Ending::Satisfied);
        };
        let shown = &if language.is_scheme() { shown.with_telling_names() } else { shown };
        let mut finder = self.finder(shown)?;
        self.watcher.began();
        let ending = self.draw_from(&mut *finder, sample, effort);
        self.watcher.ended(&|goal| finder.goal_text(goal));
        self.clock.steps += finder.steps();
        self.effort += finder.effort();
        self.remains = Some(finder.into_remains());
        ending
    }

    fn finder<'c>(&mut self, shown: &'c Problem) -> Result<Box<dyn Finder + 'c>, SynthesisError>
    where
        'a: 'c,
    {
        let Synthesis { language, aims, .. } = self.task;
        let (limits, strategy) = (self.clock.remaining(self.share), &mut self.strategy);
        if let Some(library) = language.library() {
            let solver =
                Solver::new(shown, (language, library), aims, &self.probes, strategy, limits);
            return Ok(Box::new(solver?));
        }
        let may_give_up = aims.noise && self.jury.panel.len() <= language.sample_size(true);
        Ok(Box::new(Relational::new(shown, language, aims, may_give_up, strategy, limits)?))
    }

    /// The effort up to which a search goes on after it has found `best`.
    fn patience(&self, best: &Found, most_effort: u64) -> u64 {
        let Aims { optimal, draws, alternatives, .. } = self.task.aims;
        let is_suspicion = self.max_cost.is_finite();
        match alternatives {
            _ if optimal || draws.is_some() => u64::MAX,
            0 => best.patience.min(most_effort.saturating_mul(if is_suspicion { 1 } else { 8 })),
            _ => best.patience.saturating_mul(2).saturating_add(ALTERNATIVES_EFFORT),
        }
    }

    /// Judges each program that `finder` yields, for as long as a better one is worth waiting for.
    fn draw_from(
        &mut self,
        finder: &mut dyn Finder,
        sample: &[usize],
        most_effort: u64,
    ) -> Result<Ending, SynthesisError> {
        let least_effort = if most_effort == u64::MAX { 0 } else { most_effort };
        let patience = |best: &Candidate| self.patience(&best.found, most_effort).max(least_effort);
        let mut last_effort = self.candidates.first().map_or(most_effort, patience);
        let mut least_cost = f32::INFINITY;
        finder.limit_cost(self.limit(sample));
        while finder.effort() < last_effort {
            let found = match finder.step(&mut self.strategy, self.watcher) {
                Ok(Event::Working) => continue,
                Ok(Event::Found(found)) => found,
                Ok(Event::Exhausted(note)) => return Ok(Ending::Exhausted(note)),
                Err(SearchError::Stopped(stop)) => return Ok(Ending::Stopped(stop)),
                Err(SearchError::Scorer(error)) => return Err(SynthesisError::Scorer(error)),
            };
            self.watcher.found(&found.program);
            let Some(candidate) = self.judge(found) else { continue };
            if let Some(rejection) = candidate.rejections.first().filter(|_| !self.task.aims.noise)
            {
                match sample.contains(&rejection.example) {
                    true => continue,
                    false => return Ok(Ending::Refuted(rejection.example)),
                }
            }
            if candidate.cost < least_cost {
                least_cost = candidate.cost;
                last_effort = self.patience(&candidate.found, most_effort);
            }
            self.admit(candidate);
            finder.limit_cost(self.limit(sample));
        }
        Ok(Ending::Satisfied)
    }

    /// `None` if the program has been cut short on the panel, and is not known to be wrong.
    fn judge(&mut self, found: Found) -> Option<Candidate> {
        let Jury { panel, .. } = &self.jury;
        let most = if self.task.aims.noise { usize::MAX } else { 1 };
        // The answer in hand is worth a moment past the limit.
        let limits = self.clock.remaining(1.0);
        let limits = Limits { time: limits.time.map(|time| time.max(GRACE)), ..limits };
        let Verdict { rejections, unfinished, .. } =
            self.jury.run(&found.program, panel.iter().copied(), most, &limits);
        if unfinished.is_some() && rejections.len() < most {
            self.unfinished = unfinished.filter(|_| self.clock.check().is_ok()).or(self.unfinished);
            return None;
        }
        let errors = rejections.len() as f32 * self.task.problem.examples().len() as f32
            / panel.len() as f32;
        Some(Candidate {
            cost: found.length + self.task.price_of_error() * errors,
            found,
            rejections,
        })
    }

    fn admit(&mut self, candidate: Candidate) {
        if self.task.aims.alternatives > 0 && candidate.found.trust > Trust::None {
            self.rivals.admit(self.task, &candidate, &self.probes, &self.clock.remaining(1.0));
        }
        let place = self.candidates.partition_point(|other| other.cost <= candidate.cost);
        self.candidates.insert(place, candidate);
        if self.task.aims.draws.is_none() {
            self.candidates.truncate(MAX_CANDIDATES);
        }
    }

    /// The cost on `sample` that a program must stay below to be of use.
    fn limit(&self, sample: &[usize]) -> f32 {
        let Synthesis { language, aims, .. } = self.task;
        let price = self.task.price_of_error();
        match (aims.draws, self.candidates.first()) {
            (Some(draws), _) => language.most_length(draws.max_size),
            (None, None) => self.max_cost,
            (None, Some(best)) => {
                let errors =
                    best.rejections.iter().filter(|it| sample.contains(&it.example)).count();
                let margin = self.rivals.margin(aims.alternatives).min(0.6 * price);
                best.found.length + price * errors as f32 + margin
            }
        }
    }
}
