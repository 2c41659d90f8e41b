//! Random streams that depend on nothing but their names, so threads and restarts cannot change them.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub(crate) type Random = ChaCha8Rng;

/// What a stream is for. Streams for different purposes are unrelated, whatever their seeds, so a
/// generated suite is never a guide's training data.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Calibration,
    Suite,
    Training,
    Validation,
    Batches,
    Family,
    UserProblems,
}

pub(crate) fn stream(purpose: Purpose, seed: u64, index: u64) -> Random {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key[8] = purpose as u8;
    let mut random = Random::from_seed(key);
    random.set_stream(index);
    random
}
