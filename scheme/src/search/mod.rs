//! The finder of `scheme`: the frontier on its relation, the oracles behind that, and its answers.

mod answer;
mod naive;
mod oracles;

use std::any::Any;

use annai_kanren::{Atom, Frontier, Limits, Observer, Query, Relation, SearchError, Step, Value};
use annai_problem::{Problem, ProblemError, ProblemErrorKind};
use annai_synth::{Aims, Event, Finder, Length, Note, Request, Strategy, SynthesisError, Work};

pub(crate) use oracles::oracles;

use crate::advice::{Ratings, describe, measure_by, order_by};
use crate::eval::Diagnosis;
use crate::library::Library;
use crate::rank::{CONVENTIONS, WEIGHTS};
use crate::rules::Rules;
use crate::sketch::{Sketches, Start};
use naive::Interleaved;
use oracles::Search;

/// The frontier gets one part in this many of the memory limit.
const FRONTIER_SHARE: usize = 4;

enum Scheduler {
    BestFirst(Box<Frontier>, Box<Search>),
    Interleaving(Box<Interleaved>),
}

pub(crate) struct Solver<'a> {
    problem: &'a Problem,
    aims: Aims<'a>,
    scheduler: Scheduler,
    /// What rules the sketch out.
    refutation: Option<Note>,
}

/// The query of `programo`.
fn query(relation: &Relation) -> Query {
    let fillings = Value::from(Atom::Unknown(0));
    relation.query(fillings.clone(), vec![vec![fillings]]).expect("programo takes the fillings")
}

/// The note on an example that rules the sketch out, unless the fault may be the library's.
fn explain(
    problem: &Problem,
    (example, diagnosis): (usize, Diagnosis),
) -> Result<Note, ProblemError> {
    let place = problem.examples()[example].place.clone();
    match diagnosis {
        Diagnosis::Certain(cause) => Ok(Note {
            text: format!("this check fails, whatever fills the holes: {cause}"),
            place: Some(place),
        }),
        Diagnosis::Slow(fuel) => Err(ProblemErrorKind::TooSlow(fuel).at(place)),
        Diagnosis::Gap(cause) => Err(ProblemErrorKind::BeyondLibrary(cause).at(place)),
    }
}

/// How much longer than the shortest a part may be.
fn slack(aims: &Aims, start: &Start) -> Length {
    match aims {
        Aims { draws: Some(_), .. } => Length::INFINITY,
        // The checker may reject the shortest program that passes all but the slow cases.
        Aims { alternatives: 0, prior: None, .. } if !start.sketch.has_slow_cases => Length::ZERO,
        _ => WEIGHTS.answer.slack,
    }
}

impl<'a> Solver<'a> {
    pub(crate) fn new(
        relation: &Relation,
        library: Library,
        request: Request<'a>,
        strategy: &Strategy,
    ) -> Result<Self, SynthesisError> {
        let Request { problem, aims, probes, limits, .. } = request;
        let of_frontier =
            Limits { memory: limits.memory.map(|bytes| bytes / FRONTIER_SHARE), ..limits.clone() };
        let of_tables =
            Limits { memory: limits.memory.map(|bytes| bytes - bytes / FRONTIER_SHARE), ..limits };
        let (mut start, mut tables) = Start::with_tables(problem, probes, library, &of_tables)?;
        let mut rules = Rules::new(&start);
        aims.prior.into_iter().for_each(|prior| measure_by(prior, &mut tables));
        match strategy {
            Strategy::Likeliest(prior) => order_by(*prior, &mut tables.grammar),
            Strategy::Interleaving => {}
            // The examples of a sketch show what its fixed parts do, and little of its holes.
            _ if start.bare_hole.is_none() => {}
            Strategy::Guided(_) => Ratings::default().apply(&mut tables.grammar, &mut rules),
            Strategy::Advised(rater) => {
                let ratings =
                    rater.rate(&describe(problem.examples())).map_err(SynthesisError::Scorer)?;
                Ratings(ratings.into_iter().collect()).apply(&mut tables.grammar, &mut rules);
            }
        }
        let price_of_error = aims.noise.then(|| CONVENTIONS.error_length(&aims));
        let (variants, refutation) = match start.variants(&mut tables, price_of_error) {
            Err(failure) if tables.budget.stop.is_none() => {
                (Vec::new(), Some(explain(problem, failure)?))
            }
            variants => (variants.unwrap_or_default(), None),
        };
        rules.slack = slack(&aims, &start);
        let search = Search::new(tables, Sketches::new(start), rules, variants);
        let scheduler = if let Strategy::Interleaving = strategy {
            Scheduler::Interleaving(Interleaved::new(search, of_frontier).into())
        } else {
            let frontier = Frontier::new(&query(relation), of_frontier)
                .keeping_lengths_within(search.rules.slack.0);
            Scheduler::BestFirst(frontier.into(), search.into())
        };
        Ok(Self { problem, aims, scheduler, refutation })
    }

    fn with_search<T>(&self, look: impl FnOnce(&Search) -> T) -> T {
        match &self.scheduler {
            Scheduler::BestFirst(_, search) => look(search),
            Scheduler::Interleaving(interleaved) => look(&interleaved.search()),
        }
    }
}

impl Finder for Solver<'_> {
    fn step(
        &mut self,
        _: &mut Strategy,
        observer: &mut dyn Observer,
    ) -> Result<Event, SearchError> {
        self.with_search(|search| search.tables.budget.stop).map_or(Ok(()), Err)?;
        if self.refutation.is_some() {
            return Ok(Event::Exhausted(self.refutation.clone()));
        }
        let solved = |search: &mut Search, term: &Value, length| {
            answer::found(search, self.problem, &self.aims, term, length)
                .map_or(Event::Working, Event::Found)
        };
        let event = match &mut self.scheduler {
            Scheduler::Interleaving(stream) => {
                stream.next()?.map(|term| solved(&mut stream.search(), &term, None))
            }
            Scheduler::BestFirst(frontier, search) => {
                match frontier.step(&mut **search, observer)? {
                    Step::Expanded => Some(Event::Working),
                    Step::Solved(solution) => {
                        Some(solved(search, &solution.answer.term, Some(Length(solution.length))))
                    }
                    Step::Exhausted => None,
                }
            }
        };
        match event {
            Some(event) => Ok(event),
            None => self
                .with_search(Search::reason_for_exhaustion)
                .map_or(Ok(Event::Exhausted(None)), |stop| Err(stop.into())),
        }
    }

    fn limit_cost(&mut self, cost: Length) {
        if let Scheduler::BestFirst(frontier, _) = &mut self.scheduler {
            // The search measures by a prior only roughly, since it does not see the final text.
            let margin =
                if self.aims.prior.is_some() { WEIGHTS.answer.slack } else { Length::ZERO };
            frontier.limit_length((cost + margin).0);
        }
    }

    fn steps(&self) -> u64 {
        match &self.scheduler {
            Scheduler::BestFirst(frontier, _) => frontier.steps(),
            Scheduler::Interleaving(interleaved) => interleaved.steps(),
        }
    }

    fn work(&self) -> Work {
        self.with_search(|search| search.tables.work())
    }

    fn goal_text(&self, goal: usize) -> Option<String> {
        self.with_search(|search| search.goal_text(goal))
    }

    fn into_remains(self: Box<Self>) -> Box<dyn Any> {
        Box::new(self.scheduler)
    }
}
