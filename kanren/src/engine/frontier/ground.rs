//! Stable ids for ground terms, by hash-consing.

use rustc_hash::FxHashMap;

use crate::engine::store::{Heap, Tag, Term};

/// Stands for a ground term throughout one search: two ids are equal exactly when the terms are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GroundId(Term);

impl GroundId {
    pub(super) fn to_bits(self) -> u32 {
        self.0.payload() << 2 | self.0.tag() as u32
    }
}

/// An atom is its own id. `by_address` spares a second traversal, until objects move.
#[derive(Default)]
pub(super) struct GroundIds {
    by_halves: FxHashMap<[GroundId; 2], GroundId>,
    by_address: FxHashMap<Term, GroundId>,
}

impl GroundIds {
    /// The id of a term that is ground by its tag.
    pub(super) fn id_of(&mut self, heap: &Heap, term: Term) -> GroundId {
        let mut pending = Vec::new();
        loop {
            let part = pending.last().copied().unwrap_or(term);
            if let Some(id) = self.known(part) {
                match pending.pop() {
                    Some(_) => continue,
                    None => return id,
                }
            }
            let [car, cdr] = heap.load(part);
            match [self.known(car), self.known(cdr)] {
                [Some(car), Some(cdr)] => {
                    let unused = GroundId(Term::new(Tag::GroundPair, self.by_halves.len() as u32));
                    self.by_address
                        .insert(part, *self.by_halves.entry([car, cdr]).or_insert(unused));
                }
                _ => pending.extend([cdr, car]),
            }
        }
    }

    fn known(&self, term: Term) -> Option<GroundId> {
        if term.is_atom() { Some(GroundId(term)) } else { self.by_address.get(&term).copied() }
    }

    pub(super) fn forget_addresses(&mut self) {
        self.by_address.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        (self.by_halves.capacity() + self.by_address.capacity()) * 4 * size_of::<Term>()
    }
}
