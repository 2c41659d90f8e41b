//! What plain evaluation may spend.

use annai_kanren::Limits;

/// A step is about a thousand calls.
const SPARE_STEPS: usize = 10_000;
const TEXT_BYTES_PER_STEP: usize = 64;
/// A list of n items has 2n parts, so this allows about 16 n² calls.
const SQUARED_PARTS_PER_STEP: usize = 256;
const SPARE_MEMORY: usize = 256 << 20;
const MEMORY_PER_PART: usize = 4096;

/// The limits for compiling this much text, and running it on data of this many atoms and pairs.
/// They leave room for a quadratic function, such as an insertion sort.
pub(crate) fn evaluation_limits(text_bytes: usize, parts: usize) -> Limits {
    let for_data = parts.saturating_mul(parts) / SQUARED_PARTS_PER_STEP;
    let steps = SPARE_STEPS + text_bytes / TEXT_BYTES_PER_STEP + for_data;
    let memory = (text_bytes + parts).saturating_mul(MEMORY_PER_PART).saturating_add(SPARE_MEMORY);
    let usual = Limits::default();
    Limits { steps: Some(steps as u64), memory: usual.memory.min(Some(memory)), ..usual }
}
