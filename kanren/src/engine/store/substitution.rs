//! The persistent substitution: variables, and the trie that binds the shared ones.
//!
//! A variable's *entry* is its value if it is bound, and its constraint record if not. The entry
//! lies in the variable's own cell while one branch of the search alone can see it. Once branches
//! share the variable the cell is left as it is, and each keeps its changes in its own trie.

use super::heap::{EMPTY_NODE, NODE_WIDTH, UNCONSTRAINED};
use super::{Heap, Store, Tag, Term};

const DIGIT_BITS: u32 = NODE_WIDTH.ilog2();
/// Set beside a variable's number once any trie has held it. Most never are, and need no lookup.
const IN_A_TRIE: u32 = 1;

/// One branch's view of the variables. A copy is a snapshot, once [`Store::branch`] is called.
///
/// Variables are numbered in order of declaration along the branch. The trie maps numbers to
/// entries, taking the digit at `shift` first. No other branch sees a number from `first_private` up.
#[derive(Clone, Copy)]
pub(crate) struct State {
    root: Term,
    shift: u32,
    pub(crate) next_number: u32,
    first_private: u32,
}

impl State {
    /// Numbers share a word with a tag and a flag. A branch must be renumbered before it passes
    /// twice this many.
    pub(crate) const CROWDED: u32 = Term::PAYLOAD_LIMIT / 4;

    /// A state without bindings, which has the first `variable_count` variables to itself.
    pub(crate) fn new(variable_count: u32) -> Self {
        Self { root: EMPTY_NODE, shift: 0, next_number: variable_count, first_private: 0 }
    }

    #[inline]
    pub(crate) fn to_words(self) -> [Term; 4] {
        let index = Term::index;
        [self.root, index(self.shift), index(self.next_number), index(self.first_private)]
    }

    #[inline]
    pub(crate) fn from_words([root, shift, next_number, first_private]: [Term; 4]) -> Self {
        Self {
            root,
            shift: shift.payload(),
            next_number: next_number.payload(),
            first_private: first_private.payload(),
        }
    }

    /// Follows bindings to an unbound variable or to a term that is no variable.
    #[inline]
    pub(crate) fn walk(&self, heap: &Heap, mut term: Term) -> Term {
        while term.is_variable() {
            let entry = self.entry(heap, term);
            if entry.is(Tag::Record) {
                break;
            }
            term = entry;
        }
        term
    }

    #[inline]
    pub(crate) fn entry(&self, heap: &Heap, variable: Term) -> Term {
        let [own, label] = heap.load(variable);
        if own.is(Tag::Record) && label.payload() & IN_A_TRIE != 0 {
            let found = self.look_up(heap, label.payload() >> 1);
            if found != EMPTY_NODE {
                return found;
            }
        }
        own
    }

    #[inline]
    fn look_up(&self, heap: &Heap, number: u32) -> Term {
        let mut shift = self.shift;
        if number >> shift >= NODE_WIDTH as u32 {
            return EMPTY_NODE;
        }
        let mut node = self.root;
        loop {
            node = heap.words[slot(node, number, shift)];
            if shift == 0 {
                return node;
            }
            shift -= DIGIT_BITS;
        }
    }
}

/// The store as it was before some work on trial.
pub(crate) struct Excursion {
    state: State,
    private_from: usize,
    top: usize,
}

#[inline]
fn slot(node: Term, number: u32, shift: u32) -> usize {
    node.address() + (number >> shift) as usize % NODE_WIDTH
}

/// The second word of a variable that no trie holds.
#[inline]
pub(super) fn label(number: u32) -> Term {
    Term::index(number << 1)
}

impl Heap {
    #[inline]
    pub(crate) fn variable(&mut self, number: u32) -> Term {
        self.allocate(Tag::Variable, [UNCONSTRAINED, label(number)])
    }

    #[inline]
    pub(crate) fn number_of(&self, variable: Term) -> u32 {
        self.words[variable.address() + 1].payload() >> 1
    }
}

impl Store {
    #[inline]
    pub(crate) fn walk(&self, term: Term) -> Term {
        self.state.walk(&self.heap, term)
    }

    #[inline]
    pub(crate) fn entry(&self, variable: Term) -> Term {
        self.state.entry(&self.heap, variable)
    }

    /// Makes all that exists read-only, so that a copy of the state stays as it is.
    #[inline]
    pub(crate) fn branch(&mut self) {
        self.state.first_private = self.state.next_number;
        self.private_from = self.heap.top();
    }

    /// Goes on with a state that no one else will go on with.
    #[inline]
    pub(crate) fn resume(&mut self, state: State) {
        self.state = state;
        self.private_from = self.heap.top();
    }

    /// Goes on with a state and leaves it intact for others.
    pub(crate) fn branch_from(&mut self, state: State) {
        self.state = state;
        self.branch();
    }

    /// Starts work whose results will all be thrown away by [`Self::end_excursion`].
    pub(crate) fn begin_excursion(&mut self) -> Excursion {
        let excursion =
            Excursion { state: self.state, private_from: self.private_from, top: self.heap.top() };
        self.branch();
        excursion
    }

    /// An excursion changes nothing older than itself, so even its memory can be taken back.
    pub(crate) fn end_excursion(&mut self, excursion: Excursion) {
        (self.state, self.private_from) = (excursion.state, excursion.private_from);
        self.heap.words.truncate(excursion.top);
    }

    /// Replaces an unbound variable's entry, without a look at its constraints, and returns the old.
    #[inline(always)]
    pub(crate) fn set_entry(&mut self, variable: Term, entry: Term) -> Term {
        let [own, label] = self.heap.load(variable);
        let number = label.payload() >> 1;
        if number >= self.state.first_private || variable.address() >= self.private_from {
            self.heap.overwrite(variable.address(), entry);
            return own;
        }
        self.heap.words[variable.address() + 1] = Term::index(number << 1 | IN_A_TRIE);
        let old = self.insert(number, entry);
        if old == EMPTY_NODE { own } else { old }
    }

    fn insert(&mut self, number: u32, entry: Term) -> Term {
        while number >> self.state.shift >= NODE_WIDTH as u32 {
            self.deepen();
        }
        self.state.root = self.private_node(self.state.root);
        let (mut node, mut shift) = (self.state.root, self.state.shift);
        while shift > 0 {
            let slot = slot(node, number, shift);
            node = self.private_node(self.heap.words[slot]);
            self.heap.words[slot] = node;
            shift -= DIGIT_BITS;
        }
        std::mem::replace(&mut self.heap.words[slot(node, number, 0)], entry)
    }

    #[cold]
    fn deepen(&mut self) {
        if self.state.root != EMPTY_NODE {
            let mut slots = [EMPTY_NODE; NODE_WIDTH];
            slots[0] = self.state.root;
            self.state.root = self.heap.allocate(Tag::Node, slots);
        }
        self.state.shift += DIGIT_BITS;
    }

    /// `node` itself if this branch made it, so that neighbouring bindings share one path copy.
    #[inline]
    fn private_node(&mut self, node: Term) -> Term {
        if node.address() >= self.private_from {
            return node;
        }
        self.heap.allocate(Tag::Node, self.heap.load::<NODE_WIDTH>(node))
    }
}
