//! Compiled relations, and the questions that can be put to them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Limits;
use super::compile::Code;
use super::store::{State, Store, Term};
use crate::data::{Atom, Primitive, Value};

/// A compiled relation, with all that it calls. Clones share the code, on any thread.
#[derive(Clone)]
pub struct Relation(pub(crate) Arc<Code>);

/// A conjunction of calls to one relation, and a term whose value is wanted.
#[derive(Clone)]
pub struct Query {
    pub(crate) relation: Relation,
    term: Value,
    calls: Vec<Vec<Value>>,
}

/// A call with the wrong number of arguments.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("call {call} has {found} arguments, and the relation takes {expected}")]
pub struct ArityError {
    /// The index of the call.
    pub call: usize,
    /// The relation's number of parameters.
    pub expected: usize,
    /// The call's number of arguments.
    pub found: usize,
}

impl Relation {
    /// Whether no goal needs the host Scheme during the search.
    pub(crate) fn is_first_order(&self) -> bool {
        self.0.host.is_none()
    }

    /// Whether it calls a goal that Rust answers, such as `int+o`.
    pub fn has_primitives(&self) -> bool {
        self.0.sites.iter().any(|site| site.primitive.is_some())
    }

    pub(crate) fn has_oracles(&self) -> bool {
        self.0.sites.iter().filter_map(|site| site.primitive.as_ref()).any(Primitive::is_oracle)
    }

    /// The number of arguments.
    pub fn arity(&self) -> usize {
        self.0.sites[Code::ENTRY as usize].inputs.len()
    }

    /// The atoms that this relation and those it calls mention, in order of appearance.
    pub fn atoms(&self) -> impl ExactSizeIterator<Item = Atom> {
        self.0.atoms.iter().map(|&atom| self.0.constants.atoms.resolve(atom))
    }

    /// Asks for the values of `term` under which the relation holds of each row of arguments in
    /// `calls`. An [`Atom::Unknown`] is a logic variable, the same one wherever its number recurs.
    pub fn query(&self, term: Value, calls: Vec<Vec<Value>>) -> Result<Query, ArityError> {
        let expected = self.arity();
        match calls.iter().position(|arguments| arguments.len() != expected) {
            Some(call) => Err(ArityError { call, expected, found: calls[call].len() }),
            None => Ok(Query::new(self.clone(), term, calls)),
        }
    }
}

impl Query {
    pub(crate) fn new(relation: Relation, term: Value, calls: Vec<Vec<Value>>) -> Self {
        Self { relation, term, calls }
    }

    /// A store that holds the query, then the term and each call's arguments in that store.
    pub(crate) fn instantiate(&self, limits: Limits) -> (Store, Term, Vec<Vec<Term>>) {
        let mut store = Store::new(&self.relation.0.constants, limits);
        let values = self.calls.iter().flatten().chain([&self.term]);
        let mut unknowns: Vec<u32> = values.flat_map(Value::unknowns).collect();
        unknowns.sort_unstable();
        unknowns.dedup();
        store.state = State::new(unknowns.len() as u32);
        let variables: FxHashMap<u32, Term> = unknowns
            .into_iter()
            .zip(0..)
            .map(|(unknown, age)| (unknown, store.heap.variable(age)))
            .collect();
        let mut import = |value| store.heap.import(value, |_, unknown| variables[&unknown]);
        let term = import(&self.term);
        let calls = self.calls.iter().map(|call| call.iter().map(&mut import).collect()).collect();
        (store, term, calls)
    }
}
