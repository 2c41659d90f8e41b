//! Draws programs in proportion to the prior, from all that fit up to a size.

use indexmap::IndexMap;
use rand::SeedableRng;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand_chacha::ChaCha8Rng;

use super::Candidate;
use crate::{Draws, Synthesis};

pub(super) fn draw(task: Synthesis, candidates: &[Candidate], draws: Draws) -> Vec<String> {
    let nats = |it: &Candidate| {
        it.found.nats + (it.cost - it.found.length).0 * task.language.conventions().nats_per_length
    };
    let mut costs: IndexMap<&str, f32> =
        candidates.iter().map(|it| (&*it.found.program, nats(it))).collect();
    // The order in which programs were found depends on the guide, and the draws must not.
    costs.sort_unstable_keys();
    let least = costs.values().copied().fold(f32::INFINITY, f32::min);
    let Ok(weights) = WeightedIndex::new(costs.values().map(|cost| f64::from(least - cost).exp()))
    else {
        return Vec::new();
    };
    let indices = weights.sample_iter(ChaCha8Rng::seed_from_u64(draws.seed)).take(draws.count);
    indices.filter_map(|index| Some((*costs.get_index(index)?.0).to_owned())).collect()
}
