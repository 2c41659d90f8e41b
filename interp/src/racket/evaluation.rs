//! What plain evaluation may spend.

use annai_kanren::Limits;

/// A step is about a thousand calls.
const SPARE_STEPS: u64 = 2_000;
const BYTES_PER_STEP: usize = 64;

/// The limits for running this much text once: enough to compile it, and millions of calls more.
pub(crate) fn evaluation_limits(text_bytes: usize) -> Limits {
    let steps = SPARE_STEPS + (text_bytes / BYTES_PER_STEP) as u64;
    Limits { steps: Some(steps), ..Limits::default() }
}
