//! The finder of `scheme`: the frontier on its relation, and the judging of each solution.

use std::any::Any;

use annai_kanren::{Atom, Frontier, Limits, Observer, SearchError, Solution, Step, Value};
use annai_problem::{Definition, HOLE, Problem, ProblemError, ProblemErrorKind};
use annai_synth::{
    Aims, Event, Finder, Found, Length, Note, Request, Size, Strategy, SynthesisError, Trust, Work,
};

use super::compile::as_call;
use super::evidence::{Evidence, is_recital};
use super::naive::Interleaved;
use super::print::{Tidier, complete, is_atom_pattern};
use super::runtime::Diagnosis;
use super::search::Search;
use super::sketch::Trial;
use super::{CONVENTIONS, Scheme};

/// What an answer's length gains for a helper that it does not call.
const PRICE_OF_HELPER: f32 = 5.0;
/// The frontier gets one part in this many of the memory limit.
const FRONTIER_SHARE: usize = 4;
/// How much longer than the shortest a part may be, where more than the shortest whole is wanted.
const SLACK: f32 = 8.0;
/// The least work after a long answer, where examples may be wrong.
const NOISY_WORK: u64 = 200_000_000;
/// A guided search comes to a shorter answer about this many times sooner, so it risks no more by
/// stopping that much earlier.
const GUIDE_SPEED: u64 = 2;
/// An answer nests no deeper than this, which the recursion of printing relies on.
const MAX_NESTING: usize = 700;

enum Engine {
    BestFirst(Box<Frontier>, Box<Search>),
    Interleaving(Box<Interleaved>),
}

pub(crate) struct Solver<'a> {
    problem: &'a Problem,
    aims: Aims<'a>,
    engine: Engine,
    /// What rules the sketch out.
    refutation: Option<Note>,
}

/// A solution without the parts that no example needs.
struct Checked {
    given_up: Value,
    fillings: Value,
    /// For each example that has a constant of its own, that constant.
    recited: Vec<Value>,
    /// Those that it had when it was found, each of which may have fitted by chance.
    conditionals: usize,
}

fn nesting(value: &Value) -> usize {
    let (mut deepest, mut pending) = (0, vec![(value, 0)]);
    while let Some((part, depth)) = pending.pop() {
        deepest = deepest.max(depth);
        pending.extend(
            part.as_pair().into_iter().flat_map(|(car, cdr)| [(car, depth + 1), (cdr, depth)]),
        );
    }
    deepest
}

/// The number of `if`s, and of the clauses that take their place in a `match` on atoms.
fn conditionals(term: &Value) -> usize {
    let is_by_atom =
        |clause: &&&Value| clause.as_pair().is_some_and(|(pattern, _)| is_atom_pattern(pattern));
    let of_form = |part: &Value| match as_call(part) {
        Some(("if", _)) => 1,
        Some(("match", clauses)) => clauses.iter().skip(2).filter(is_by_atom).count(),
        _ => 0,
    };
    term.parts().map(of_form).sum()
}

fn notes(trust: Trust, has_unreached_hole: bool, recited: &[Value]) -> Vec<Note> {
    const UNREACHED: &str =
        "no check reaches some hole, which is left as `??`; add a check that does";
    const DOUBT: &str =
        "this answer is long for so few checks, and may fit them by chance; add a check";
    let copied = recited.iter().find(|constant| constant.as_symbol().is_none()).map(|constant| {
        format!("this answer copies {constant} from the result of one check; add another like it")
    });
    let texts = [
        has_unreached_hole.then(|| UNREACHED.into()),
        (trust == Trust::Doubtful).then(|| DOUBT.into()),
        copied,
    ];
    texts.into_iter().flatten().map(|text| Note { text, place: None }).collect()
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

impl<'a> Solver<'a> {
    pub(crate) fn new(
        language: &Scheme,
        Request { problem, aims, probes, limits, .. }: Request<'a>,
        strategy: &Strategy,
    ) -> Result<Self, SynthesisError> {
        let own = limits.memory.map(|bytes| bytes / FRONTIER_SHARE);
        let rest = limits.memory.zip(own).map(|(all, own)| all - own);
        let mut search =
            Search::new(problem, language.library, &Limits { memory: rest, ..limits.clone() })?;
        search.start.add_probes(probes, &mut search.runtime)?;
        search.slack = match aims {
            Aims { draws: Some(_), .. } => f32::INFINITY,
            Aims { alternatives: 0, prior: None, .. } => 0.0,
            _ => SLACK,
        };
        aims.prior.into_iter().for_each(|prior| search.measure_by(prior));
        match strategy {
            Strategy::Guided(_) => {
                search.take_advice(None, problem).map_err(SynthesisError::Scorer)?
            }
            Strategy::Advised(rater) => {
                search.take_advice(Some(*rater), problem).map_err(SynthesisError::Scorer)?
            }
            Strategy::Likeliest(prior) => search.order_by(*prior),
            Strategy::Interleaving => {}
        }
        let price = aims.noise.then(|| CONVENTIONS.error_length(&aims).0);
        let failure = search.prepare(price).err().filter(|_| search.budget.stop.is_none());
        let refutation = failure.map(|it| explain(problem, it)).transpose()?;
        // The checker may reject the shortest program that passes the other cases.
        if search.has_slow_cases() {
            search.slack = search.slack.max(SLACK);
        }
        let limits = Limits { memory: own, ..limits };
        let engine = match strategy {
            Strategy::Interleaving => Engine::Interleaving(Interleaved::new(search, limits).into()),
            _ => {
                let fillings = Value::from(Atom::Unknown(0));
                let query = language
                    .relation
                    .query(fillings.clone(), vec![vec![fillings]])
                    .expect("programo takes the fillings");
                Engine::BestFirst(
                    Frontier::new(&query, limits).keeping_lengths_within(search.slack).into(),
                    search.into(),
                )
            }
        };
        Ok(Self { problem, aims, engine, refutation })
    }

    fn with_search<T>(&self, look: impl FnOnce(&Search) -> T) -> T {
        match &self.engine {
            Engine::BestFirst(_, search) => look(search),
            Engine::Interleaving(interleaved) => look(&interleaved.search()),
        }
    }

    /// `term` is the number of examples that were given up, followed by the fillings.
    fn check(&mut self, term: &Value) -> Option<Checked> {
        let (given_up, fillings) = term.as_pair().filter(|_| nesting(term) < MAX_NESTING)?;
        let (may_prune, problem) = (self.aims.draws.is_none(), self.problem);
        let check = |search: &mut Search| {
            let mut trial = Trial::new(search, fillings)?;
            if may_prune {
                trial.prune();
            }
            let recited = trial.recited(problem);
            Some(Checked {
                given_up: given_up.clone(),
                fillings: trial.into_fillings(),
                recited,
                conditionals: conditionals(fillings),
            })
        };
        match &mut self.engine {
            Engine::BestFirst(_, search) => check(search),
            Engine::Interleaving(interleaved) => check(&mut interleaved.search()),
        }
    }

    /// `length` is what the search has counted for the solution, if it counts.
    fn found(&self, search: &Search, solution: Checked, length: Option<f32>) -> Option<Found> {
        let Checked { given_up, fillings: term, recited, conditionals } = solution;
        let (term, recited) = (&term, &recited);
        let (fillings, mut tidier) = (term.as_list()?, Tidier::new(&search.tables.grammar));
        let is_unreached = |filling: &&Value| **filling == search.start.unreached;
        let tidy = |it| if is_unreached(it) { Value::symbol(HOLE) } else { tidier.tidy(it) };
        let tidied: Vec<Value> = fillings.iter().map(tidy).collect();
        let cost = |prior| tidied.iter().map(|it| CONVENTIONS.cost(prior, it)).sum::<f32>();
        let (size, errors) = (cost(&Size) as usize, given_up.as_i64().unwrap_or(0) as f32);
        let length = length
            .map_or(CONVENTIONS.length_of_size(size).0, |it| it - self.price_of_error() * errors);
        let library = search.tables.grammar.library;
        let evidence = Evidence::of(self.problem.examples());
        let weigh = |length| evidence.weigh(library, length, conditionals, search.work());
        // An answer that gives examples up must stand against longer ones that give up none.
        let full_length = length + self.price_of_error() * errors;
        let ((trust, _), (_, patience)) = (weigh(length), weigh(full_length));
        let is_rote = is_recital(self.problem.examples(), recited);
        let trust = if is_rote { Trust::None } else { trust };
        let own_length = length + PRICE_OF_HELPER * self.ignored_helpers(term) as f32;
        let nats = self.aims.prior.map_or(own_length * CONVENTIONS.nats_per_length, cost);
        let length = nats / CONVENTIONS.nats_per_length;
        let patience = match self.engine {
            // An answer that will not be given is no reason to stop.
            _ if trust == Trust::None => u64::MAX,
            Engine::Interleaving(_) => 0,
            // Each example that might be given up has a search of its own, and a long answer may
            // only be patching one.
            _ if self.aims.noise && full_length > self.price_of_error() + 4.0 => {
                patience.saturating_mul(4).max(NOISY_WORK * (1 + 4 * conditionals as u64))
            }
            _ if search.is_advised => patience / GUIDE_SPEED,
            _ => patience,
        };
        let notes = notes(trust, fillings.iter().any(is_unreached), recited);
        Some(Found {
            program: complete(self.problem, &tidied)?,
            length: Length(length),
            nats,
            size,
            patience: Work(patience),
            trust,
            notes,
        })
    }

    fn price_of_error(&self) -> f32 {
        CONVENTIONS.error_length(&self.aims).0
    }

    /// How many helpers neither these fillings nor anything else in the problem mention.
    fn ignored_helpers(&self, fillings: &Value) -> usize {
        const MAX_HELPERS: usize = 4;
        let definitions = self.problem.definitions();
        let is_ignored = |helper: &&Definition| {
            let others = definitions
                .iter()
                .filter(|other| other.name() != helper.name())
                .map(Definition::value);
            let mut texts = others.chain(self.problem.passed_functions()).chain([fillings]);
            !texts.any(|text| text.parts().any(|part| part.as_symbol() == Some(helper.name())))
        };
        let helpers = || definitions.iter().filter(|it| it.is_offered() && it.constant.is_none());
        // A file with many functions was not written for this one.
        if helpers().count() > MAX_HELPERS + 2 {
            0
        } else {
            helpers().filter(is_ignored).count().min(MAX_HELPERS)
        }
    }
}

impl Finder for Solver<'_> {
    fn step(
        &mut self,
        _: &mut Strategy,
        observer: &mut dyn Observer,
    ) -> Result<Event, SearchError> {
        self.with_search(|search| search.budget.stop).map_or(Ok(()), Err)?;
        if self.refutation.is_some() {
            return Ok(Event::Exhausted(self.refutation.clone()));
        }
        let solution = match &mut self.engine {
            Engine::Interleaving(interleaved) => interleaved.next()?.map(|term| (term, None)),
            Engine::BestFirst(frontier, search) => match frontier.step(&mut **search, observer)? {
                Step::Expanded => return Ok(Event::Working),
                Step::Solved(solution) => {
                    let Solution { answer, length, .. } = *solution;
                    Some((answer.term, Some(length)))
                }
                Step::Exhausted => None,
            },
        };
        let Some((term, length)) = solution else {
            let stop = self.with_search(Search::reason_for_exhaustion);
            return stop.map_or(Ok(Event::Exhausted(None)), |stop| Err(stop.into()));
        };
        let found = self
            .check(&term)
            .and_then(|solution| self.with_search(|search| self.found(search, solution, length)));
        Ok(found.map_or(Event::Working, Event::Found))
    }

    fn limit_cost(&mut self, Length(cost): Length) {
        if let Engine::BestFirst(frontier, search) = &mut self.engine {
            // The search measures by a prior only roughly, since it does not see the final text.
            frontier.limit_length(
                cost + if self.aims.prior.is_some() { search.slack.min(SLACK) } else { 0.0 },
            );
        }
    }

    fn steps(&self) -> u64 {
        match &self.engine {
            Engine::BestFirst(frontier, _) => frontier.steps(),
            Engine::Interleaving(interleaved) => interleaved.steps(),
        }
    }

    fn work(&self) -> Work {
        Work(self.with_search(Search::work))
    }

    fn goal_text(&self, goal: usize) -> Option<String> {
        self.with_search(|search| search.goal_text(goal))
    }

    fn into_remains(self: Box<Self>) -> Box<dyn Any> {
        Box::new(self.engine)
    }
}
