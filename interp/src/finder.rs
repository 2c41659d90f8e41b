//! The finder of a language whose `evalo` is all miniKanren.

use std::any::Any;

use annai_kanren::{Answers, Frontier, Limits, Observer, Query, SearchError, Step, Value};
use annai_problem::ProblemError;
use annai_synth::{
    Aims, Conventions, Event, Finder, Found, Language, Length, Prior, Request, Size, Strategy,
    Trust, Work,
};

use crate::Interpreter;
use crate::encoding::Encoding;
use crate::measured::Measured;

/// What it adds to a candidate's score to give an example up.
const GIVING_UP_SCORE: f32 = 4.0;
const WORK_PER_STEP: Work = Work(20_000);
/// Where more than one answer matters, the search goes on for this many times the steps of the
/// first, and for some more.
const PATIENCE_FACTOR: u64 = 4;
const PATIENCE_STEPS: u64 = 2000;

enum Search {
    Interleaving(Box<Answers>),
    BestFirst(Box<Frontier>),
}

impl Search {
    fn new(query: &Query, strategy: &Strategy, may_give_up: bool, limits: Limits) -> Self {
        let frontier = match strategy {
            Strategy::Interleaving => return Self::Interleaving(query.answers(limits).into()),
            Strategy::Guided(guide) if !guide.wants_groups_apart() => Frontier::new(query, limits),
            _ if may_give_up => Frontier::new(query, limits)
                .postponing_repeats()
                .giving_up_examples_at(GIVING_UP_SCORE),
            _ => Frontier::new(query, limits).postponing_repeats(),
        };
        Self::BestFirst(frontier.into())
    }
}

pub(crate) struct Relational<'a> {
    encoding: Encoding<'a>,
    conventions: &'a Conventions,
    /// What measures programs, unless the first that is found will do.
    prior: Option<&'a dyn Prior>,
    /// The user's prior. Draws are bounded by size and weighted by this.
    ranking: Option<&'a dyn Prior>,
    search: Search,
    /// The length of the sketch alone.
    given_length: Length,
}

impl<'a> Relational<'a> {
    pub(crate) fn new(
        language: &'a Interpreter,
        Request { problem, aims, may_give_up, limits, .. }: Request<'a>,
        strategy: &Strategy,
    ) -> Result<Self, ProblemError> {
        let encoding = language.encode(problem)?;
        let prior: Option<&dyn Prior> = match aims {
            Aims { prior: Some(prior), draws: None, .. } => Some(prior),
            Aims { noise: false, optimal: false, alternatives: 0, draws: None, .. } => None,
            _ => Some(&Size),
        };
        let search = Search::new(&encoding.query(), strategy, may_give_up, limits);
        let conventions = language.conventions();
        let given_length = Length(conventions.cost(prior.unwrap_or(&Size), encoding.term()));
        Ok(Self { encoding, conventions, prior, ranking: aims.prior, search, given_length })
    }

    fn found(&self, term: &Value, given_up: &[usize]) -> Event {
        let Some(program) = self.encoding.decode_without(term, given_up) else {
            return Event::Working;
        };
        let last_step = PATIENCE_FACTOR * self.steps() + PATIENCE_STEPS;
        let cost = |prior: Option<&dyn Prior>| self.conventions.cost(prior.unwrap_or(&Size), term);
        Event::Found(Found {
            program,
            length: Length(cost(self.prior)),
            nats: cost(self.ranking),
            size: cost(None) as usize,
            patience: if self.prior.is_some() { WORK_PER_STEP * last_step } else { Work::ZERO },
            trust: Trust::Sound,
            notes: Vec::new(),
        })
    }
}

impl Finder for Relational<'_> {
    fn step(
        &mut self,
        strategy: &mut Strategy,
        observer: &mut dyn Observer,
    ) -> Result<Event, SearchError> {
        let frontier = match &mut self.search {
            Search::BestFirst(frontier) => frontier,
            Search::Interleaving(answers) => {
                let answer = answers.next().transpose()?;
                return Ok(
                    answer.map_or(Event::Exhausted(None), |answer| self.found(&answer.term, &[]))
                );
            }
        };
        let mut scorer = Measured { strategy, prior: self.prior, conventions: self.conventions };
        Ok(match frontier.step(&mut scorer, observer)? {
            Step::Expanded => Event::Working,
            Step::Solved(solution) => self.found(&solution.answer.term, &solution.given_up),
            Step::Exhausted => Event::Exhausted(None),
        })
    }

    fn limit_cost(&mut self, cost: Length) {
        if let (Search::BestFirst(frontier), Some(_)) = (&mut self.search, self.prior) {
            frontier.limit_length((cost - self.given_length).0);
        }
    }

    fn steps(&self) -> u64 {
        match &self.search {
            Search::Interleaving(answers) => answers.steps(),
            Search::BestFirst(frontier) => frontier.steps(),
        }
    }

    fn work(&self) -> Work {
        WORK_PER_STEP * self.steps()
    }

    fn into_remains(self: Box<Self>) -> Box<dyn Any> {
        Box::new(self.search)
    }
}
