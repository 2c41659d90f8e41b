//! From Scheme closures to first-order relations, by evaluating them ahead of time.
//!
//! A relation is called with a *placeholder*, an [`Atom::Unknown`], for each argument, and so is
//! each goal form with its new variables. If that has no effect and never looks at a placeholder,
//! what comes out holds for every call. Placeholders that a closure has captured become further
//! parameters, and procedures that it is given are built into a copy of it.
//!
//! Any other goal is a *host goal*: the search hands it back to the evaluator when it gets there.
//! Every goal form that it might return is compiled in advance, with its captures as parameters.

mod conjuncts;
mod definition;
mod reach;
mod targets;

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use conjuncts::Conjuncts;
use reach::Reach;
use targets::{Key, Target};

use crate::data::code::Code;
use crate::data::{Atom, Globals, Primitive, Shared, Value};
use crate::engine::compile::{Callee, Linkage, link};
use crate::engine::store::Origins;
use crate::engine::{Query, Relation};
use crate::host::LoadErrorKind::{Expected, NotAGoal, NotFirstOrder, WrongType};
use crate::host::evaluator::{Evaluator, Guess};
use crate::host::{Context, Interruption, excerpt};

type Outcome<T = ()> = Result<T, Interruption>;

/// Above the number of any variable of a search, since a query inside a goal may mention those.
const FIRST_PLACEHOLDER: u32 = 1 << 30;
/// The callees that every program has, by their index.
const EVALUATE: usize = 0;
const APPLY: usize = 1;

/// What becomes of a goal that is sure to raise an error if it is ever reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Strictness {
    /// The error is raised now.
    Strict,
    /// It is raised then, as in Scheme.
    Lenient,
}

/// What a goal expression comes to.
enum Resolved {
    /// A goal, to be compiled in place.
    Goal(Value),
    Call {
        callee: usize,
        name: Arc<str>,
        arguments: Vec<Value>,
    },
    /// A list of a procedure and its arguments, which must be called during the search.
    Host(Value),
    /// The same, for a goal that is a procedure of the state, and so is called only in its turn.
    HostInTurn(Value),
}

/// A relation that is still to be defined. It fills the next free index among the callees.
struct Job {
    name: Arc<str>,
    parameters: Vec<u32>,
    body: Body,
}

enum Body {
    Guess(Guess),
    Resolved(Resolved),
    Primitive(Primitive),
}

/// `jobs` follow on from `callees`, and the first is at work while `callees` lacks it.
struct Lifter<'a, 'b> {
    evaluator: Evaluator<'a, 'b>,
    strictness: Strictness,
    callees: Vec<Callee>,
    jobs: VecDeque<Job>,
    next_callee: usize,
    next_placeholder: u32,
    targets: FxHashMap<Key, Option<Target>>,
    /// The functions that have a target. Each further one draws on `copy_budget`.
    targeted: FxHashSet<Code>,
    copy_budget: usize,
    primitives: FxHashMap<Shared<Primitive>, usize>,
    /// The goals and the parts of terms so far, which count against the memory limit.
    size: usize,
    has_host_goals: bool,
    reach: Reach,
}

/// The query that asks for the arguments of which `procedure` holds.
pub(crate) fn lift_query(
    globals: &mut Globals,
    context: &mut Context,
    procedure: &Value,
    strictness: Strictness,
) -> Outcome<Query> {
    lift(globals, context, procedure, strictness, false)
}

/// The same query, with a call for each of its goals.
pub(crate) fn lift_query_by_goals(
    globals: &mut Globals,
    context: &mut Context,
    procedure: &Value,
) -> Outcome<Query> {
    lift(globals, context, procedure, Strictness::Strict, true)
}

pub(crate) fn lift_relation(
    globals: &mut Globals,
    context: &mut Context,
    procedure: &Value,
) -> Outcome<Relation> {
    lift(globals, context, procedure, Strictness::Strict, false).map(|query| query.relation)
}

fn lift(
    globals: &mut Globals,
    context: &mut Context,
    procedure: &Value,
    strictness: Strictness,
    by_goals: bool,
) -> Outcome<Query> {
    let code = Code::of(procedure).filter(|code| code.function().goal.is_none());
    let code = code.ok_or(Expected("a relation that is written in Scheme"))?;
    let mut lifter = Lifter::new(Evaluator::new(globals, context), strictness);
    let (entry, parameters) = lifter.add_entry(procedure, code)?;
    lifter.finish_jobs()?;
    let goals = lifter.add_host_entries()?;
    let parameters = placeholders(&parameters);
    let term = match &parameters[..code.function().required] {
        [only] => only.clone(),
        several => Value::list(several.iter().cloned()),
    };
    let calls = if by_goals { lifter.split_entry(entry, parameters) } else { vec![parameters] };
    let roots = [entry].into_iter().chain(goals.iter().map(|(_, callee)| *callee));
    let (mut linked, sites) = link(&lifter.callees, roots);
    if lifter.has_host_goals {
        let entries = goals.into_iter().map(|(goal, _)| goal).zip(sites.into_iter().skip(1));
        linked.host = Some(Linkage { entries: entries.collect(), globals: globals.clone() });
    } else {
        // Only host goals ask for them, and every search starts with a copy.
        linked.constants.origins = Origins::default();
    }
    Ok(Query::new(Relation(Arc::new(linked)), term, calls))
}

impl<'a, 'b> Lifter<'a, 'b> {
    fn new(evaluator: Evaluator<'a, 'b>, strictness: Strictness) -> Self {
        let callees = vec![Callee::Host("evaluate", 2), Callee::Host("apply", 1)];
        Self {
            evaluator,
            strictness,
            next_callee: callees.len(),
            callees,
            jobs: VecDeque::new(),
            next_placeholder: FIRST_PLACEHOLDER,
            targets: FxHashMap::default(),
            targeted: FxHashSet::default(),
            copy_budget: targets::COPY_BUDGET,
            primitives: FxHashMap::default(),
            size: 0,
            has_host_goals: false,
            reach: Reach::default(),
        }
    }

    fn new_placeholders(&mut self, count: usize) -> Vec<u32> {
        let first = self.next_placeholder;
        self.next_placeholder += count as u32;
        (first..self.next_placeholder).collect()
    }

    /// Rewrites the entry to run one goal at a time, and returns the call for each.
    fn split_entry(&mut self, entry: usize, mut parameters: Vec<Value>) -> Vec<Vec<Value>> {
        let Callee::Relation(query) = &mut self.callees[entry] else { return vec![parameters] };
        let Some(Conjuncts { definition, shared, count }) = Conjuncts::of(query) else {
            return vec![parameters];
        };
        *query = definition;
        parameters.extend(placeholders(&self.new_placeholders(shared)));
        (0..count as i64).map(|index| [&parameters[..], &[index.into()]].concat()).collect()
    }

    fn add_job(&mut self, name: Arc<str>, parameters: Vec<u32>, body: Body) -> usize {
        self.jobs.push_back(Job { name, parameters, body });
        self.next_callee += 1;
        self.next_callee - 1
    }

    fn finish_jobs(&mut self) -> Outcome {
        while let Some(job) = self.jobs.pop_front() {
            let callee = self.define(job)?;
            self.callees.push(callee);
        }
        Ok(())
    }

    /// Calls a closure ahead of time, unless it has to wait for the search.
    fn guess(&mut self, closure: &Value, arguments: &[Value]) -> Outcome<Option<Guess>> {
        let error = match self.evaluator.guess(closure, arguments) {
            Ok(Guess::Value(Value::Atom(Atom::Unknown(_)))) => return Ok(None),
            Ok(Guess::Value(value)) if !value.is_goal() => NotAGoal(excerpt(&value)).into(),
            Ok(guess) => return Ok(Some(guess)),
            Err(error) => error,
        };
        match error.as_fault() {
            // A placeholder has no type yet, so it may be all that was wrong.
            Some(NotFirstOrder | WrongType { .. }) => Ok(None),
            Some(_) if self.strictness == Strictness::Lenient => Ok(None),
            _ => Err(error.at(Code::place_of(closure))),
        }
    }

    /// What the procedure of one subgoal comes to.
    fn resolve(&mut self, procedure: &Value) -> Outcome<Resolved> {
        let is_its_own = |goal: &Value| match Code::of(goal) {
            Some(code) => Code::of(procedure) == Some(&code.sibling(code.function().parent)),
            None => true,
        };
        match self.guess(procedure, &[])? {
            Some(Guess::Value(goal)) if is_its_own(&goal) => Ok(Resolved::Goal(goal)),
            // A goal from elsewhere may contain itself.
            Some(Guess::Value(goal)) => self.resolve_call(&goal, Vec::new()),
            Some(Guess::Call(callee, arguments)) => self.resolve_call(&callee, arguments),
            None => Ok(Resolved::Host(Value::list([procedure.clone()]))),
        }
    }
}

fn placeholders(numbers: &[u32]) -> Vec<Value> {
    numbers.iter().map(|&number| Atom::Unknown(number).into()).collect()
}
