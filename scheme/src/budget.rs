//! What the goals that Rust answers have spent.

use std::time::Instant;

use annai_kanren::{Cancel, Limits, Stop};

use super::runtime::Runtime;

/// Work between two looks at the clock.
const WORK_PER_LOOK: u64 = 200_000;
const WORK_PER_EVALUATOR_STEP: u64 = 12;

/// *Work* is an estimate of time in nanoseconds, from counts alone. All that decides the order of
/// the search uses it in place of the clock, so that every run takes the same course.
pub(super) struct Budget {
    work: u64,
    next_look: u64,
    /// What tables, goals and sketches hold outside the runtime.
    pub(super) bytes: usize,
    max_bytes: usize,
    deadline: Option<Instant>,
    cancel: Cancel,
    pub(super) stop: Option<Stop>,
}

impl Budget {
    pub(super) fn new(limits: &Limits) -> Self {
        Self {
            work: 0,
            next_look: 0,
            bytes: 0,
            max_bytes: limits.memory.unwrap_or(usize::MAX),
            deadline: limits.time.and_then(|time| Instant::now().checked_add(time)),
            cancel: limits.cancel.clone(),
            stop: None,
        }
    }

    pub(super) fn work(&self, runtime: &Runtime) -> u64 {
        self.work + WORK_PER_EVALUATOR_STEP * runtime.steps as u64
    }

    /// Adds work, and says whether more may be done.
    #[inline]
    pub(super) fn spend(&mut self, work: usize, runtime: &Runtime) -> bool {
        self.work += work as u64;
        if self.work(runtime) >= self.next_look {
            self.look(runtime);
        }
        self.stop.is_none()
    }

    /// The share of the memory limit that is in use.
    pub(super) fn fullness(&self, runtime: &Runtime) -> f32 {
        let bytes = self.bytes + runtime.heap.bytes() + runtime.code.bytes();
        (bytes as f32 / self.max_bytes as f32).max(runtime.heap.fullness())
    }

    #[cold]
    fn look(&mut self, runtime: &Runtime) {
        self.next_look = self.work(runtime) + WORK_PER_LOOK;
        if self.cancel.is_cancelled() {
            self.stop = Some(Stop::Interrupted);
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            self.stop = Some(Stop::Timeout);
        } else if self.fullness(runtime) >= 1.0 {
            self.stop = Some(Stop::MemoryLimit);
        }
    }
}
