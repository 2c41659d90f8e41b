//! Finds or makes the first-order relation that a call of a closure goes to.

use rustc_hash::FxHashSet;

use super::{Body, Lifter, Outcome, Resolved, placeholders};
use crate::data::code::Code;
use crate::data::{Atom, Primitive, Shared, Value};
use crate::host::evaluator::Guess;
use crate::host::{builtin, walk};

/// A recursion can make new closures for ever, so the copies of functions are rationed. Each costs
/// a fixed amount, and one for each pair that is built into it.
pub(super) const COPY_BUDGET: usize = 1 << 17;
const COPY_COST: usize = 256;

/// A closure, and for each argument its identity if it is built in.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Key(Identity, Vec<Option<Identity>>);

/// Compares and hashes a value as `eq?` does.
#[derive(Clone)]
struct Identity(Value);

/// A relation that takes the arguments that are not built in, and then the `captured` variables.
#[derive(Clone)]
pub(super) struct Target {
    callee: usize,
    captured: Vec<u32>,
}

impl PartialEq for Identity {
    fn eq(&self, other: &Self) -> bool {
        self.0.is_identical(&other.0)
    }
}

impl Eq for Identity {}

impl std::hash::Hash for Identity {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        match self.0.as_closure() {
            Some((code, captured)) => (code, captured.address()).hash(state),
            None => (self.0.as_atom(), self.0.address()).hash(state),
        }
    }
}

impl Lifter<'_, '_> {
    /// Adds the relation that a search starts in, and returns it with its parameters.
    pub(super) fn add_entry(&mut self, closure: &Value, code: &Code) -> Outcome<(usize, Vec<u32>)> {
        let mut parameters = self.new_placeholders(code.function().required);
        let arguments = placeholders(&parameters);
        let guess = self.guess(closure, &arguments)?;
        let is_known = guess.is_some();
        let call = Value::cons(closure.clone(), Value::list(arguments));
        let body = guess.map_or(Body::Resolved(Resolved::Host(call)), Body::Guess);
        let (key, captured) = (Identity(closure.clone()), survey([closure]).0);
        let key = Key(key, vec![None; parameters.len()]);
        parameters.extend(&captured);
        let callee = self.add_job(code.name(), parameters.clone(), body);
        self.targets.insert(key, is_known.then_some(Target { callee, captured }));
        Ok((callee, parameters))
    }

    /// Procedures among the arguments are built in. If the closure looks at others, all are.
    pub(super) fn resolve_call(&mut self, closure: &Value, given: Vec<Value>) -> Outcome<Resolved> {
        let Some(code) = Code::of(closure) else { return Ok(Resolved::Goal(closure.clone())) };
        for builds_in_all in [false, true] {
            let built_in =
                |it: &Value| (builds_in_all || holds_code(it)).then(|| Identity(it.clone()));
            let key = Key(Identity(closure.clone()), given.iter().map(built_in).collect());
            let passed = given.iter().zip(&key.1).filter(|(_, built_in)| built_in.is_none());
            let mut arguments: Vec<Value> = passed.map(|(argument, _)| argument.clone()).collect();
            if let Some(Target { callee, captured }) = self.target(key, code)? {
                arguments.extend(placeholders(&captured));
                return Ok(Resolved::Call { callee, name: code.name(), arguments });
            }
        }
        let adapter = given.first().and_then(|goal| self.evaluator.globals.adapter_for(goal));
        let host =
            if adapter.as_ref() == Some(closure) { Resolved::HostInTurn } else { Resolved::Host };
        Ok(host(match closure.is_goal() {
            true => Value::list(builtin("identity").into_iter().chain([closure.clone()])),
            false => Value::cons(closure.clone(), Value::list(given)),
        }))
    }

    /// The index of a relation that Rust answers.
    pub(super) fn primitive(&mut self, primitive: &Shared<Primitive>) -> usize {
        if let Some(&callee) = self.primitives.get(primitive) {
            return callee;
        }
        let body = Body::Primitive(Primitive::clone(&primitive.0));
        let callee = self.add_job(primitive.0.name.clone(), Vec::new(), body);
        self.primitives.insert(primitive.clone(), callee);
        callee
    }

    fn target(&mut self, key: Key, code: &Code) -> Outcome<Option<Target>> {
        if let Some(known) = self.targets.get(&key) {
            return Ok(known.clone());
        }
        let is_copy = !self.targeted.insert(code.clone());
        if is_copy && self.copy_budget == 0 {
            return Ok(None);
        }
        let (captured, size) = survey(key.1.iter().flatten().chain([&key.0]).map(|it| &it.0));
        if is_copy {
            self.copy_budget = self.copy_budget.saturating_sub(COPY_COST + size);
        }
        let (guess, mut parameters) = self.guess_body(&key)?;
        parameters.extend(&captured);
        let callee = guess.map(|guess| self.add_job(code.name(), parameters, Body::Guess(guess)));
        let target = callee.map(|callee| Target { callee, captured });
        self.targets.insert(key, target.clone());
        Ok(target)
    }

    /// What the call comes to, with a new placeholder for each argument that is not built in.
    fn guess_body(&mut self, Key(closure, built_in): &Key) -> Outcome<(Option<Guess>, Vec<u32>)> {
        if closure.0.is_goal() {
            return Ok((Some(Guess::Value(closure.0.clone())), Vec::new()));
        }
        let parameters = self.new_placeholders(built_in.iter().filter(|it| it.is_none()).count());
        let mut passed = placeholders(&parameters).into_iter();
        let argument = |it: &Option<Identity>| it.clone().map(|it| it.0).or_else(|| passed.next());
        let arguments: Vec<Value> = built_in.iter().filter_map(argument).collect();
        Ok((self.guess(&closure.0, &arguments)?, parameters))
    }
}

fn holds_code(value: &Value) -> bool {
    let mut found = false;
    walk(value, &mut FxHashSet::default(), |part| found |= part.is_procedure());
    found
}

/// The placeholders in some values, in order of age, and the number of their parts.
fn survey<'a>(values: impl IntoIterator<Item = &'a Value>) -> (Vec<u32>, usize) {
    let (mut seen, mut found, mut size) = (FxHashSet::default(), Vec::new(), 0);
    for value in values {
        walk(value, &mut seen, |part| {
            size += 1;
            if let Value::Atom(Atom::Unknown(placeholder)) = part {
                found.push(*placeholder);
            }
        });
    }
    found.sort_unstable();
    found.dedup();
    (found, size)
}
