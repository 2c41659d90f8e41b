//! What the search has spent.

use std::time::Instant;

use annai_kanren::{Cancel, Limits, Stop};
use annai_synth::Work;

use crate::eval::Runtime;
use crate::rank::WEIGHTS;

/// Work between two looks at the clock. It does not count the walks along a list, so it is divided
/// by the size of the examples, in units of this many atoms.
const WORK_PER_LOOK: Work = Work(200_000);
const FEW_ATOMS: usize = 250;
/// Tables stop growing at this share of the memory limit, and leave the rest to goals.
const FULL_FOR_TABLES: f32 = 0.85;

/// All that decides the order of the search uses counted work in place of the clock, so that every
/// run takes the same course.
pub(crate) struct Budget {
    work: Work,
    work_per_look: Work,
    next_look: Work,
    /// What tables, goals and sketches hold outside the runtime.
    pub(crate) bytes: usize,
    max_bytes: usize,
    deadline: Option<Instant>,
    cancel: Cancel,
    pub(crate) stop: Option<Stop>,
}

impl Budget {
    pub(super) fn new(limits: &Limits, atoms: usize) -> Self {
        Self {
            work: Work::ZERO,
            work_per_look: WORK_PER_LOOK / (1 + atoms / FEW_ATOMS) as u64,
            next_look: Work::ZERO,
            bytes: 0,
            max_bytes: limits.memory.unwrap_or(usize::MAX),
            deadline: limits.time.and_then(|time| Instant::now().checked_add(time)),
            cancel: limits.cancel.clone(),
            stop: None,
        }
    }

    #[inline]
    pub(crate) fn work(&self, runtime: &Runtime) -> Work {
        self.work + WEIGHTS.work.evaluator_step * runtime.steps
    }

    /// Adds work, and fails if no more may be done.
    #[inline]
    pub(crate) fn spend(&mut self, work: Work, runtime: &Runtime) -> Result<(), Stop> {
        self.work += work;
        if self.work(runtime) >= self.next_look {
            self.look(runtime);
        }
        self.stop.map_or(Ok(()), Err)
    }

    pub(crate) fn has_room_for_tables(&self, runtime: &Runtime) -> bool {
        self.fullness(runtime) < FULL_FOR_TABLES
    }

    /// The share of the memory limit that is in use.
    fn fullness(&self, runtime: &Runtime) -> f32 {
        let bytes = self.bytes + runtime.heap.bytes() + runtime.code.bytes();
        (bytes as f32 / self.max_bytes as f32).max(runtime.heap.fullness())
    }

    #[cold]
    fn look(&mut self, runtime: &Runtime) {
        self.next_look = self.work(runtime) + self.work_per_look;
        if self.cancel.is_cancelled() {
            self.stop = Some(Stop::Interrupted);
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            self.stop = Some(Stop::Timeout);
        } else if self.fullness(runtime) >= 1.0 {
            self.stop = Some(Stop::MemoryLimit);
        }
    }
}
