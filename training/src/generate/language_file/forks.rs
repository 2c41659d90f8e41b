//! Keeps the trees of an input bushy.
//!
//! A walk goes depth first. If it favoured a clause that forks, it would spend all its choices on
//! the way down to the first leaf, and the tree would be one long spine.

use std::collections::hash_map::Entry;

use annai_kanren::{Candidate, SearchSpace, Stop};
use rustc_hash::FxHashMap;

/// For each site that a walk has met: whether each clause comes back to it more than once.
#[derive(Default)]
pub(super) struct Forks(FxHashMap<usize, Vec<bool>>);

impl Forks {
    /// Whether each of the `clauses` of `site` forks. `parent` must be about to choose there.
    pub(super) fn at(
        &mut self,
        space: &mut SearchSpace,
        parent: &Candidate,
        site: usize,
        clauses: usize,
    ) -> Result<&[bool], Stop> {
        if let Entry::Vacant(entry) = self.0.entry(site) {
            let before = waiting_at(site, space, parent)?;
            let forks = (0..clauses).map(|clause| match space.child(parent, clause)? {
                Some(child) => Ok(waiting_at(site, space, &child)? > before),
                None => Ok(false),
            });
            entry.insert(forks.collect::<Result<_, Stop>>()?);
        }
        Ok(&self.0[&site])
    }
}

/// The number of a candidate's constraints that wait at `site`.
pub(super) fn waiting_at(
    site: usize,
    space: &SearchSpace,
    candidate: &Candidate,
) -> Result<usize, Stop> {
    Ok(space.view(candidate)?.constraints().filter(|it| it.site().index() == site).count())
}

/// Lowers the weights of the clauses that fork, to at most their share in a binary tree that is
/// drawn evenly from all that fill `holes` holes in `left` choices.
pub(super) fn restrain(weights: &mut [f32], forks: &[bool], holes: usize, left: usize) {
    let total = |wanted: bool| -> f32 {
        weights.iter().zip(forks).filter(|it| *it.1 == wanted).map(|it| it.0).sum()
    };
    let (holes, left) = (holes.max(1) as f32, left.max(holes + 1) as f32);
    let share = (left - holes).max(1.0) * (holes + 1.0) / (2.0 * holes * (left + 1.0));
    let scale = total(false) * share / (total(true) * (1.0 - share));
    if scale > 0.0 && scale < 1.0 {
        weights.iter_mut().zip(forks).filter(|it| *it.1).for_each(|it| *it.0 *= scale);
    }
}
