//! The table that turns atoms into words and back.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Tag, Term};
use crate::data::{Atom, AtomType, Number};

/// An atom, its hash and its slot, in a table that may be half empty.
const BYTES_PER_ATOM: usize = 2 * (size_of::<Atom>() + 2 * size_of::<usize>());

/// Numbers each distinct atom once. The atoms of compiled code come first and are shared by its
/// searches; `own` holds those that only this search has met.
#[derive(Clone)]
pub(crate) struct AtomTable {
    shared: Arc<IndexSet<Atom, FxBuildHasher>>,
    own: IndexSet<Atom, FxBuildHasher>,
    own_bytes: usize,
}

impl AtomTable {
    pub(crate) fn new() -> Self {
        Self { shared: Arc::default(), own: IndexSet::from_iter([Atom::Nil]), own_bytes: 0 }
    }

    /// Makes the atoms so far free to clone.
    pub(crate) fn share(&mut self) {
        Arc::make_mut(&mut self.shared).extend(self.own.drain(..));
        self.own_bytes = 0;
    }

    /// The memory held by this search's own atoms, which are never collected.
    pub(crate) fn bytes(&self) -> usize {
        self.own_bytes
    }

    pub(crate) fn intern(&mut self, atom: &Atom) -> Term {
        let atom_type = match atom {
            Atom::Number(number) => match number.as_i64().and_then(Term::integer) {
                Some(immediate) => return immediate,
                None => AtomType::Number,
            },
            Atom::String(_) => AtomType::String,
            Atom::Symbol(_) | Atom::Unique(_) => AtomType::Symbol,
            _ => AtomType::Any,
        };
        let index = match self.shared.get_index_of(atom) {
            Some(index) => index,
            None => self.shared.len() + self.own_index(atom),
        };
        Term::new(Tag::Atom, (index as u32) << 2 | atom_type as u32)
    }

    fn own_index(&mut self, atom: &Atom) -> usize {
        let (index, is_new) = self.own.insert_full(atom.clone());
        if is_new {
            self.own_bytes += BYTES_PER_ATOM + atom.payload_bytes();
        }
        index
    }

    /// The atom that `term`, an integer or interned atom, stands for.
    pub(crate) fn resolve(&self, term: Term) -> Atom {
        if term.is(Tag::Integer) {
            return Atom::Number(Number::from(term.as_integer()));
        }
        let index = term.address() >> 2;
        self.shared.get_index(index).unwrap_or_else(|| &self.own[index - self.shared.len()]).clone()
    }
}
