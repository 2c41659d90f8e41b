//! Which Scheme value each ground pair in a heap stands for.

use rustc_hash::FxHashMap;

use super::{Heap, Tag, Term};
use crate::data::{Pair, Value};

/// A pair with its reference counts, and an entry in each of two tables that may be half empty.
const BYTES_PER_ORIGIN: usize =
    size_of::<(Pair, [usize; 2])>() + 2 * (size_of::<(Term, Value)>() + size_of::<(usize, Term)>());

/// Lets a ground pair pass between a search and its host goals without another copy, so that it
/// stays `eq?` to itself and a recursion along a table takes linear time.
///
/// `values` keeps alive each value whose address is in `terms`. It does not keep the terms alive.
/// `recent` lists those that were added since the last collection.
#[derive(Clone, Default)]
pub(crate) struct Origins {
    values: FxHashMap<Term, Value>,
    terms: FxHashMap<usize, Term>,
    recent: Vec<Term>,
}

impl Origins {
    pub(crate) fn bytes(&self) -> usize {
        self.values.len() * BYTES_PER_ORIGIN
    }

    pub(crate) fn value_of(&self, term: Term) -> Option<&Value> {
        term.is(Tag::GroundPair).then(|| self.values.get(&term))?
    }

    pub(crate) fn term_of(&self, value: &Value) -> Option<Term> {
        self.terms.get(&value.address()?).copied()
    }

    /// Does nothing unless `term` is a ground pair.
    pub(crate) fn add(&mut self, term: Term, value: &Value) {
        if term.is(Tag::GroundPair) {
            self.insert(term, value.clone());
            self.recent.push(term);
        }
    }

    fn insert(&mut self, term: Term, value: Value) {
        self.terms.extend(value.address().map(|address| (address, term)));
        self.values.insert(term, value);
    }

    /// Follows a collection. `survivor` gives the new address of a term that is still alive.
    pub(super) fn follow(&mut self, is_full: bool, survivor: impl Fn(Term) -> Option<Term>) {
        if is_full {
            self.recent = self.values.keys().copied().collect();
        }
        // A new address may be another term's old one, so all leave before any returns.
        let mut moved = Vec::new();
        for term in self.recent.drain(..).filter(|&term| survivor(term) != Some(term)) {
            let Some(value) = self.values.remove(&term) else { continue };
            if let Some(address) = value.address() {
                self.terms.remove(&address);
            }
            moved.extend(survivor(term).map(|term| (term, value)));
        }
        moved.into_iter().for_each(|(term, value)| self.insert(term, value));
    }
}

impl Heap {
    /// Notes the origins of the largest ground parts of `term`, which is a copy of `value`.
    pub(crate) fn add_origins(&mut self, term: Term, value: &Value) {
        let mut pending = smallvec::SmallVec::<[_; 16]>::from_iter([(term, value)]);
        while let Some((term, value)) = pending.pop() {
            match value.as_pair().filter(|_| term.is(Tag::Pair)) {
                Some((car, cdr)) => {
                    pending.extend(self.load::<2>(term).into_iter().zip([car, cdr]))
                }
                None => self.origins.add(term, value),
            }
        }
    }
}
