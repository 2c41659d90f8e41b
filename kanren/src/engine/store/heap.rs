//! The arena that holds one search's terms, variables, tries and saved registers.

use super::{AtomTable, Origins, Tag, Term};
use crate::data::{Atom, Value};

/// The slots in a trie node.
pub(super) const NODE_WIDTH: usize = 8;
/// A node whose every slot is itself, so that lookups need no test for a missing child.
pub(super) const EMPTY_NODE: Term = Term::new(Tag::Node, 0);
/// The constraint record of a variable that has none.
pub(super) const UNCONSTRAINED: Term = Term::new(Tag::Record, NODE_WIDTH as u32);

/// Three regions in a row: constants, which never move; objects that have survived a collection;
/// and the nursery, where allocation appends.
///
/// Every word is a valid [`Term`]. A word before the nursery points into it only if its address is
/// in `remembered`.
#[derive(Clone)]
pub(crate) struct Heap {
    pub(super) words: Vec<Term>,
    pub(super) constants_end: usize,
    pub(super) nursery_start: usize,
    pub(super) remembered: Vec<u32>,
    pub(crate) atoms: AtomTable,
    pub(crate) origins: Origins,
}

impl Heap {
    pub(crate) fn new() -> Self {
        let mut heap = Self {
            words: vec![EMPTY_NODE; NODE_WIDTH],
            constants_end: 0,
            nursery_start: 0,
            remembered: Vec::new(),
            atoms: AtomTable::new(),
            origins: Origins::default(),
        };
        heap.record([Term::index(0), Term::NIL, Term::NIL]);
        heap
    }

    /// Declares everything so far a constant.
    pub(crate) fn freeze(&mut self) {
        self.constants_end = self.words.len();
        self.nursery_start = self.words.len();
        self.atoms.share();
    }

    /// The address of the next allocation.
    #[inline]
    pub(crate) fn top(&self) -> usize {
        self.words.len()
    }

    #[inline]
    pub(crate) fn allocate<const N: usize>(&mut self, tag: Tag, words: [Term; N]) -> Term {
        let object = Term::new(tag, self.words.len() as u32);
        self.words.extend_from_slice(&words);
        object
    }

    /// The first words of an object.
    #[inline]
    pub(crate) fn load<const N: usize>(&self, object: Term) -> [Term; N] {
        self.load_at(object.address())
    }

    #[inline]
    fn load_at<const N: usize>(&self, address: usize) -> [Term; N] {
        let words = &self.words[address..address + N];
        std::array::from_fn(|index| words[index])
    }

    /// Overwrites a word that may be older than what it now points to.
    #[inline]
    pub(super) fn overwrite(&mut self, address: usize, word: Term) {
        self.words[address] = word;
        if address < self.nursery_start {
            self.remembered.push(address as u32);
        }
    }

    #[inline]
    pub(crate) fn cons(&mut self, car: Term, cdr: Term) -> Term {
        let tag = if car.is_ground() & cdr.is_ground() { Tag::GroundPair } else { Tag::Pair };
        self.allocate(tag, [car, cdr])
    }

    pub(crate) fn list(&mut self, items: impl DoubleEndedIterator<Item = Term>) -> Term {
        items.rfold(Term::NIL, |rest, item| self.cons(item, rest))
    }

    /// The elements of one of the engine's own lists, whose spine holds no variable.
    pub(crate) fn items(&self, mut list: Term) -> impl Iterator<Item = Term> {
        std::iter::from_fn(move || {
            let [item, rest] = list.is_pair().then(|| self.load(list))?;
            list = rest;
            Some(item)
        })
    }

    #[inline]
    pub(crate) fn record<const N: usize>(&mut self, fields: [Term; N]) -> Term {
        self.record_with(fields, std::iter::empty())
    }

    /// A record of some fixed fields and then any number more.
    #[inline]
    pub(crate) fn record_with<const N: usize>(
        &mut self,
        fixed: [Term; N],
        more: impl ExactSizeIterator<Item = Term>,
    ) -> Term {
        let record = self.allocate(Tag::Record, [Term::index((N + more.len()) as u32)]);
        self.words.extend_from_slice(&fixed);
        self.words.extend(more);
        record
    }

    /// The fixed fields of a record.
    #[inline]
    pub(crate) fn fields<const N: usize>(&self, record: Term) -> [Term; N] {
        self.load_at(record.address() + 1)
    }

    /// The fields of a record that follow its `fixed` ones.
    #[inline]
    pub(crate) fn fields_after(&self, record: Term, fixed: usize) -> &[Term] {
        let first = record.address() + 1;
        &self.words[first + fixed..first + self.words[first - 1].address()]
    }

    /// The number of words in an object.
    #[inline]
    pub(super) fn size_of(&self, object: Term) -> usize {
        match object.tag() {
            Tag::Record => 1 + self.words[object.address()].address(),
            Tag::Node => NODE_WIDTH,
            _ => 2,
        }
    }

    /// Copies a value in. `unknown` gives the term for each [`Atom::Unknown`].
    pub(crate) fn import(
        &mut self,
        value: &Value,
        mut unknown: impl FnMut(&mut Self, u32) -> Term,
    ) -> Term {
        // The pairs that are still open, each with its car once that is complete.
        let mut open: Vec<Option<Term>> = Vec::new();
        let mut term = Term::NIL;
        for part in value.parts() {
            term = match part {
                Value::Pair(_) => {
                    open.push(None);
                    continue;
                }
                Value::Atom(Atom::Unknown(number)) => unknown(self, *number),
                Value::Atom(atom) => self.atoms.intern(atom),
            };
            while let Some(Some(car)) = open.pop_if(|car| car.is_some()) {
                term = self.cons(car, term);
            }
            if let Some(car) = open.last_mut() {
                *car = Some(term);
            }
        }
        term
    }
}
