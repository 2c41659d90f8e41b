//! An interleaving search together with its host goals.

use super::Evaluator;
use super::exchange::Exchange;
use crate::data::code::Code;
use crate::data::{Atom, Globals, Object, Place, Value};
use crate::engine::compile;
use crate::engine::interleave::{Front, Interleaving};
use crate::engine::store::Term;
use crate::engine::{Answer, Limits, Meter, Query, Relation, Stop};
use crate::host::LoadErrorKind::{Expected, NotAGoal, Unsupported};
use crate::host::{Context, Interruption, LoadError, RunError, Silence, excerpt};

pub(super) enum Progress {
    Answer(Answer),
    Finished,
    /// A list of a procedure and its arguments. The search waits until its result is supplied.
    Call(Value),
}

/// A host goal takes two steps. *Evaluate*, with two arguments, binds the second to the result of
/// the call in the first. *Apply*, with one, goes on with that goal.
pub(crate) struct Search {
    relation: Relation,
    interleaving: Interleaving,
    exchange: Exchange,
    /// The procedure whose result is awaited.
    awaited: Option<Code>,
    /// The steps that have been added to a context's.
    steps_charged: u64,
}

/// The number of answers that `run` asks for. `None` is all.
pub(crate) fn answer_count(count: &Value) -> Result<Option<usize>, Interruption> {
    if count.is_false() {
        return Ok(None);
    }
    let count = count.as_i64().and_then(|count| usize::try_from(count).ok());
    count.map(Some).ok_or_else(|| Expected("a number of answers, 0 or more").into())
}

impl Search {
    pub(crate) fn new(query: &Query, limits: Limits) -> Self {
        Self {
            relation: query.relation.clone(),
            interleaving: Interleaving::new(query, limits),
            exchange: Exchange::default(),
            awaited: None,
            steps_charged: 0,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.interleaving.bytes()
    }

    pub(super) fn advance(&mut self, context: &mut Context) -> Result<Progress, Interruption> {
        let progress = self.progress();
        let steps = self.interleaving.steps();
        let charged = context.meter.count_steps(steps - self.steps_charged);
        self.steps_charged = steps;
        progress.and_then(|progress| Ok(charged.map(|()| progress)?))
    }

    fn progress(&mut self) -> Result<Progress, Interruption> {
        loop {
            match self.interleaving.next_front()? {
                Front::Answer(answer) => return Ok(Progress::Answer(answer)),
                Front::End => return Ok(Progress::Finished),
                Front::Host { arity: 1 } => self.apply()?,
                Front::Host { .. } => {
                    let machine = self.interleaving.machine();
                    let call = machine.argument(0);
                    let call = self.exchange.export(&mut machine.store, call)?;
                    self.awaited = call.items().next().and_then(Code::of).cloned();
                    return Ok(Progress::Call(call));
                }
            }
        }
    }

    pub(super) fn supply(&mut self, goal: &Value) -> Result<(), Interruption> {
        let place = self.awaited.as_ref().and_then(|code| code.function().place.as_ref());
        let machine = self.interleaving.machine();
        let imported = match goal.is_goal() {
            true => self.exchange.import(&mut machine.store, goal),
            false => Err(NotAGoal(excerpt(goal)).into()),
        };
        let (goal, result) = (imported.map_err(|error| error.at(place))?, machine.argument(1));
        machine.store.equate(result, goal);
        machine.store.meter.status()?;
        self.interleaving.go_on(compile::Code::SUCCEED, &[]);
        Ok(())
    }

    fn apply(&mut self) -> Result<(), Interruption> {
        let machine = self.interleaving.machine();
        let (goal, heap) = (machine.store.walk(machine.argument(0)), &machine.store.heap);
        let [code, captured] = if goal.is_pair() { heap.load(goal) } else { [goal, Term::NIL] };
        let entry = match (heap.atoms.resolve(code), &self.relation.0.host) {
            (Atom::Object(Object(code)), Some(linkage)) => linkage.entries.get(&code),
            _ => None,
        };
        let entry = *entry.ok_or_else(|| Unsupported("a goal from another query".into()))?;
        let arguments: Vec<Term> = heap.items(captured).collect();
        self.interleaving.go_on(entry, &arguments);
        Ok(())
    }
}

/// The answers to a query, found on demand. After a [`Stop`] the iterator ends.
///
/// What host goals print is discarded, and their assignments to top-level variables are seen by
/// this search alone.
pub struct Answers {
    search: Search,
    globals: Globals,
    meter: Meter,
    has_stopped: bool,
    fault: Option<LoadError>,
}

impl Query {
    /// The answers in miniKanren's order, each found when it is asked for.
    pub fn answers(&self, limits: Limits) -> Answers {
        Answers::new(self, limits)
    }
}

impl Answers {
    pub(crate) fn new(query: &Query, limits: Limits) -> Self {
        let linkage = query.relation.0.host.as_ref();
        Self {
            search: Search::new(query, limits.clone()),
            globals: linkage.map(|linkage| linkage.globals.clone()).unwrap_or_default(),
            meter: Meter::new(limits),
            has_stopped: false,
            fault: None,
        }
    }

    /// The steps taken so far.
    pub fn steps(&self) -> u64 {
        self.meter.steps()
    }

    /// The error behind a [`Stop::Fault`].
    pub fn fault(&self) -> Option<&LoadError> {
        self.fault.as_ref()
    }

    fn stop_for(&mut self, interruption: Interruption) -> Stop {
        self.has_stopped = true;
        match interruption.into_error(&Place::nowhere()) {
            RunError::Stopped(stop) => return stop,
            error => self.fault = Some(error.into_fault(&Place::nowhere())),
        }
        Stop::Fault
    }
}

impl Iterator for Answers {
    type Item = Result<Answer, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        // A stop leaves the scheduler in the middle of its work, and maybe of a collection.
        if self.has_stopped {
            return None;
        }
        let mut silence = Silence;
        let mut context = Context::new(&mut silence, self.meter.clone());
        let next = Evaluator::new(&mut self.globals, &mut context).next_answer(&mut self.search);
        self.meter = context.meter;
        next.map_err(|interruption| self.stop_for(interruption)).transpose()
    }
}
