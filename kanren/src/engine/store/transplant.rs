//! Copies an object out of one branch, so that it no longer depends on that branch's trie.

use rustc_hash::FxHashMap;

use super::substitution::label;
use super::{Store, Tag, Term};

/// `copies` maps each original to its copy. `numbered` lists the words of the copy that hold a
/// variable's number, each with the number that the original had.
#[derive(Default)]
struct Transplant {
    copies: FxHashMap<Term, Term>,
    numbered: Vec<(u32, usize)>,
}

impl Store {
    /// A copy of `object` with the current bindings applied, and with new variables that keep the
    /// constraints and relative ages of the unbound ones. They are numbered from `first_number`,
    /// and the next free number is returned too. The object must not contain a trie.
    pub(crate) fn transplant(&mut self, object: Term, first_number: u32) -> (Term, u32) {
        let mut transplant = Transplant::default();
        let root = self.heap.record([object]);
        let mut scanned = root.address();
        while let Some(&word) = self.heap.words.get(scanned) {
            if word.is(Tag::Unborn) {
                transplant.numbered.push((word.payload(), scanned));
            } else {
                self.heap.words[scanned] = self.copy_shallow(word, &mut transplant);
            }
            scanned += 1;
        }
        let next_number = self.renumber(transplant.numbered, first_number);
        (self.heap.fields::<1>(root)[0], next_number)
    }

    /// Appends a copy whose words still point to the originals.
    fn copy_shallow(&mut self, word: Term, transplant: &mut Transplant) -> Term {
        let original = self.walk(word);
        if original.is_ground() || original.address() < self.heap.constants_end {
            return original;
        }
        *transplant.copies.entry(original).or_insert_with(|| {
            let (from, to) = (original.address(), self.heap.top());
            self.heap.words.extend_from_within(from..from + self.heap.size_of(original));
            if original.is_variable() {
                self.heap.words[to] = self.entry(original);
                transplant.numbered.push((self.heap.number_of(original), to + 1));
            }
            original.with_payload(to as u32)
        })
    }

    fn renumber(&mut self, mut numbered: Vec<(u32, usize)>, mut number: u32) -> u32 {
        numbered.sort_unstable();
        for (_, address) in numbered {
            let word = &mut self.heap.words[address];
            *word =
                if word.is(Tag::Unborn) { Term::new(Tag::Unborn, number) } else { label(number) };
            number += 1;
        }
        number
    }
}
