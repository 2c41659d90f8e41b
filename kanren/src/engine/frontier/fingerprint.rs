//! Recognises a candidate whose constraints repeat another's.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use super::{CandidateView, Shape};

impl CandidateView<'_> {
    /// A hash of the pending constraints that does not depend on the names of their variables.
    pub(super) fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        // Variables and open pairs are numbered as they are met, so a shared one is entered once.
        let (mut numbers, mut pending) = (FxHashMap::default(), Vec::new());
        let mut words: Vec<u32> = Vec::new();
        for constraint in self.constraints() {
            words.extend([constraint.site().index() as u32, constraint.example() as u32]);
            pending.extend(constraint.arguments());
            while let Some(term) = pending.pop() {
                if let Some(id) = term.ground_id() {
                    words.extend([0, id.to_bits()]);
                    continue;
                }
                let unused = numbers.len() as u32;
                let number = *numbers.entry(term.identity()).or_insert(unused);
                match term.shape() {
                    Shape::Pair(car, cdr) if number == unused => {
                        words.push(1);
                        pending.extend([cdr, car]);
                    }
                    _ => words.extend([2, number]),
                }
            }
        }
        words.hash(&mut hasher);
        hasher.finish()
    }
}
