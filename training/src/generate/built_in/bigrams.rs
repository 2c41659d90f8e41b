//! Learns which clause may sensibly follow which, so that large draws are not all degenerate.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::sampling::ClauseId;

/// A bigram that has been drawn this often and was never kept is ruled out.
const ENOUGH_DRAWS: u32 = 8;

#[derive(Clone, Copy, Default)]
struct Count {
    drawn: u32,
    kept: u32,
}

/// How often each clause was drawn straight after each other, and how often the program was kept.
/// In a Lisp this finds, for one, that `car` of `cons` is never worth writing.
#[derive(Default)]
pub(super) struct Bigrams {
    counts: FxHashMap<(Option<ClauseId>, ClauseId), Count>,
}

impl Bigrams {
    pub(super) fn record(&mut self, clauses: &[ClauseId], was_kept: bool) {
        let previous = [None].into_iter().chain(clauses.iter().copied().map(Some));
        for bigram in previous.zip(clauses.iter().copied()) {
            let count = self.counts.entry(bigram).or_default();
            count.drawn += 1;
            count.kept += u32::from(was_kept);
        }
    }

    /// The clauses that kept programs use more than now and then.
    pub(super) fn useful_clauses(&self) -> Vec<ClauseId> {
        let mut kept = BTreeMap::<ClauseId, u32>::new();
        for (&(_, clause), count) in &self.counts {
            *kept.entry(clause).or_default() += count.kept;
        }
        kept.into_iter()
            .filter(|&(_, kept)| kept >= ENOUGH_DRAWS)
            .map(|(clause, _)| clause)
            .collect()
    }

    /// About the share of programs with this bigram that are kept.
    pub(super) fn weight(&self, previous: Option<ClauseId>, clause: ClauseId) -> f32 {
        match self.counts.get(&(previous, clause)).copied().unwrap_or_default() {
            Count { drawn: ENOUGH_DRAWS.., kept: 0 } => 0.0,
            Count { drawn, kept } => (kept as f32 + 0.5) / (drawn as f32 + 1.0),
        }
    }
}
