//! Holds the whole process to `--max-memory`.
//!
//! A search counts what it holds, so that it takes the same course in every run. It cannot see the
//! examples, the checker or the allocator's waste, so the system's own count is watched as well.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use annai::Cancel;

/// A process takes a few megabytes of fresh pages in this time.
const INTERVAL: Duration = Duration::from_millis(2);
/// For the pages of the program itself, which count only once they have been run.
const CODE_BYTES: usize = 4 << 20;
/// What is left of the limit is counted in this many parts, so that it seldom differs between runs.
const PARTS: usize = 16;

pub struct MemoryWatch {
    limit: usize,
    /// What the process held at the start.
    base: usize,
    is_exceeded: Arc<AtomicBool>,
}

/// It is 0 on a system that does not say, where searches are left to their own counts.
fn resident_bytes() -> usize {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem)
}

impl MemoryWatch {
    /// Raises `cancel` once the process has grown by `limit`.
    pub fn start(limit: usize, cancel: Cancel) -> Self {
        let (base, is_exceeded) = (resident_bytes() + CODE_BYTES, Arc::new(AtomicBool::new(false)));
        let flag = is_exceeded.clone();
        thread::spawn(move || {
            while resident_bytes() <= base.saturating_add(limit) {
                thread::sleep(INTERVAL);
            }
            flag.store(true, Ordering::SeqCst);
            cancel.cancel();
        });
        Self { limit, base, is_exceeded }
    }

    /// What a search that starts now may take.
    pub fn left(&self) -> usize {
        let (held, part) = (resident_bytes().saturating_sub(self.base), self.limit / PARTS + 1);
        self.limit.saturating_sub(held / part * part)
    }

    pub fn is_exceeded(&self) -> bool {
        self.is_exceeded.load(Ordering::SeqCst)
    }
}
