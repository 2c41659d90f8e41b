//! Which examples a search is shown.

use annai_problem::{Argument, Example};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A sample stops growing at this many atoms and pairs, once it has a few examples.
const MAX_PARTS: usize = 1500;
/// Its first few may be larger.
const FEW: usize = 3;
const MAX_PARTS_OF_FEW: usize = 8 * MAX_PARTS;
/// How many samples the most representative is chosen from.
const TRIES: usize = 64;

/// The atoms and pairs of an example, up to far more than a search can take.
pub(super) fn size_of(example: &Example) -> usize {
    let values = example.arguments.iter().filter_map(Argument::as_data).chain([&example.result]);
    values.map(|value| value.parts().take(1 << 16).count()).sum()
}

/// Up to `count` of the indices below `total`, in order, with no regard to any order in the data.
pub(super) fn spread(total: usize, count: usize) -> Vec<usize> {
    let mut indices =
        rand::seq::index::sample(&mut ChaCha8Rng::seed_from_u64(0), total, count.min(total))
            .into_vec();
    indices.sort_unstable();
    indices
}

/// The first sample: up to `count` of the `subset`. A third are the smallest, whose results are the
/// easiest to account for, and the others are of all sizes.
pub(super) fn first(examples: &[Example], subset: &[usize], count: usize) -> Vec<usize> {
    let mut by_size = subset.to_vec();
    by_size.sort_by_cached_key(|&index| size_of(&examples[index]));
    if by_size.len() > count {
        let (smallest, others) = by_size.split_at(count / 3);
        let wanted = count - smallest.len();
        by_size = smallest
            .iter()
            .copied()
            .chain((0..wanted).map(|place| others[(2 * place + 1) * others.len() / (2 * wanted)]))
            .collect();
    }
    let mut parts = 0;
    let fits = |&(place, &index): &(usize, &usize)| {
        parts += size_of(&examples[index]);
        parts <= MAX_PARTS || place < FEW && parts <= MAX_PARTS_OF_FEW || place == 0
    };
    let mut sample: Vec<usize> =
        by_size.iter().enumerate().take_while(fits).map(|(_, &index)| index).collect();
    sample.sort_unstable();
    sample
}

/// A sample of `count` on which each program so far is wrong about as often as on the whole subset,
/// after Raychev et al. `failures` holds what each gets wrong, best first. The sample has one of the
/// best one's failures, or else the search would only find that program again.
pub(super) fn representative(
    subset: &[usize],
    failures: &[Vec<usize>],
    count: usize,
    random: &mut impl Rng,
) -> Vec<usize> {
    let mut draw = || {
        let mut sample: Vec<usize> = subset.sample(random, count).copied().collect();
        sample.shuffle(random);
        if let Some(&failure) =
            failures.first().and_then(|best| best.choose(random)).filter(|it| !sample.contains(it))
        {
            sample[0] = failure;
        }
        sample.sort_unstable();
        sample
    };
    let distortion = |sample: &Vec<usize>| {
        let share = |failed: &[usize]| {
            sample.iter().filter(|index| failed.contains(index)).count() as f32
                / sample.len() as f32
        };
        let gaps = failures
            .iter()
            .map(|failed| (share(failed) - failed.len() as f32 / subset.len() as f32).abs());
        (1000.0 * gaps.fold(0.0, f32::max)) as u32
    };
    (0..if failures.is_empty() { 1 } else { TRIES })
        .map(|_| draw())
        .min_by_key(distortion)
        .unwrap_or_default()
}
