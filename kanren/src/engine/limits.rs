//! Limits on a search, and the meter that enforces them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// What a search may spend. The default limits memory alone, to 2 GiB.
#[derive(Clone, Debug)]
pub struct Limits {
    /// Wall-clock time, counted from the creation of the search.
    pub time: Option<Duration>,
    /// Steps. A step is one choice among clauses, or a bounded stretch of work without a choice.
    pub steps: Option<u64>,
    /// Bytes held by the search, including the room that its collector needs.
    pub memory: Option<usize>,
    /// Stops the search from another thread.
    pub cancel: Cancel,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: None, steps: None, memory: Some(2 << 30), cancel: Cancel::default() }
    }
}

/// A flag that its clones share. Raising it stops every search that holds one.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Raises the flag.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Lowers the flag, for the searches that start from now on.
    pub fn reset(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    /// Whether the flag has been raised.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Why a search ended while answers may remain. A search that has stopped stays stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// [`Limits::time`] ran out.
    #[error("the time limit was reached")]
    Timeout,
    /// [`Limits::steps`] ran out.
    #[error("the step limit was reached")]
    StepLimit,
    /// [`Limits::memory`] ran out, or the 2 GiB that terms can address.
    #[error("the memory limit was reached")]
    MemoryLimit,
    /// A number passed the size up to which an operation on it is quick.
    #[error("a number is too large to compute with")]
    NumberTooLarge,
    /// [`Limits::cancel`] was raised.
    #[error("the search was interrupted")]
    Interrupted,
    /// A host goal raised an error, which [`Answers::fault`](crate::Answers::fault) holds.
    #[error("a goal raised an error")]
    Fault,
    /// A best-first search met a goal that only the interleaving search can run.
    #[error("a guided search cannot run `conda`, `condu` or Scheme code that looks at terms")]
    NotFirstOrder,
}

/// Work between two looks at the clock: small enough for the nursery, large enough to hide them.
const FULL_TANK: i32 = 1024;
/// How far a single traversal may overdraw before it must look at the limits itself.
const OVERDRAFT: i32 = 16 * 1024;

/// Counts work as fuel, one unit for a call or for a pair visited.
///
/// Searches refuel between steps. A traversal that outlasts the overdraft may be told to give up;
/// its result is then meaningless, and `stop` says so until the end.
#[derive(Clone)]
pub(crate) struct Meter {
    fuel: i32,
    /// The fuel that has been handed out so far.
    granted: i64,
    overdrawn: bool,
    steps: u64,
    max_steps: u64,
    max_memory: usize,
    deadline: Option<Instant>,
    cancel: Cancel,
    stop: Option<Stop>,
    /// Whether a number that is too large ends only its own branch.
    pub(crate) outlives_overflow: bool,
    /// The branches that have ended so.
    pub(crate) overflows: u64,
}

impl Meter {
    pub(crate) fn new(limits: Limits) -> Self {
        Self {
            fuel: FULL_TANK,
            granted: FULL_TANK.into(),
            overdrawn: false,
            steps: 0,
            max_steps: limits.steps.unwrap_or(u64::MAX),
            max_memory: limits.memory.unwrap_or(usize::MAX),
            deadline: limits.time.and_then(|time| Instant::now().checked_add(time)),
            cancel: limits.cancel,
            stop: None,
            outlives_overflow: false,
            overflows: 0,
        }
    }

    pub(crate) fn steps(&self) -> u64 {
        self.steps
    }

    pub(crate) fn max_memory(&self) -> usize {
        self.max_memory
    }

    #[inline]
    pub(crate) fn count_step(&mut self) -> Result<(), Stop> {
        if self.steps == self.max_steps {
            return Err(self.halt(Stop::StepLimit));
        }
        self.steps += 1;
        Ok(())
    }

    /// Adds the steps of a search that ran within these limits.
    pub(crate) fn count_steps(&mut self, steps: u64) -> Result<(), Stop> {
        let is_within = steps <= self.max_steps - self.steps;
        self.steps = self.steps.saturating_add(steps).min(self.max_steps);
        if is_within { Ok(()) } else { Err(self.halt(Stop::StepLimit)) }
    }

    /// What is left to spend.
    pub(crate) fn remaining(&self) -> Limits {
        Limits {
            time: self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())),
            steps: Some(self.max_steps - self.steps),
            memory: Some(self.max_memory),
            cancel: self.cancel.clone(),
        }
    }

    /// Spends one unit, and says whether it is time to refuel.
    #[inline]
    pub(crate) fn spend(&mut self) -> bool {
        self.fuel -= 1;
        self.fuel < 0
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.fuel < 0
    }

    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.fuel == FULL_TANK
    }

    /// Spends one unit inside a traversal, and says whether it has used up the overdraft.
    #[inline]
    pub(crate) fn overspend(&mut self) -> bool {
        self.fuel -= 1;
        self.fuel < -OVERDRAFT
    }

    /// Grants a long traversal another overdraft, if the limits allow.
    pub(crate) fn extend_overdraft(&mut self) -> Result<(), Stop> {
        self.fill(-1);
        self.overdrawn = true;
        self.check()
    }

    /// Fills the tank, and says whether a traversal outlasted the overdraft since the last time.
    pub(crate) fn refuel(&mut self) -> Result<bool, Stop> {
        self.check()?;
        self.fill(FULL_TANK);
        Ok(std::mem::take(&mut self.overdrawn))
    }

    fn fill(&mut self, fuel: i32) {
        self.granted += i64::from(fuel) - i64::from(self.fuel);
        self.fuel = fuel;
    }

    /// The fuel that has been spent so far.
    pub(crate) fn spent(&self) -> i64 {
        self.granted - i64::from(self.fuel)
    }

    /// Looks at the clock and the cancel flag.
    pub(crate) fn check(&mut self) -> Result<(), Stop> {
        if self.cancel.is_cancelled() {
            self.halt(Stop::Interrupted);
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            self.halt(Stop::Timeout);
        }
        self.status()
    }

    /// The stop that has already happened, if any.
    #[inline]
    pub(crate) fn status(&self) -> Result<(), Stop> {
        self.stop.map_or(Ok(()), Err)
    }

    /// Notes that a branch is lost to a number that is too large.
    #[cold]
    pub(crate) fn overflow(&mut self) {
        self.overflows += 1;
        if !self.outlives_overflow {
            self.halt(Stop::NumberTooLarge);
        }
    }

    /// Fails if a branch was lost, so that running out of the others proves nothing.
    pub(crate) fn check_nothing_lost(&self) -> Result<(), Stop> {
        if self.overflows > 0 { Err(Stop::NumberTooLarge) } else { Ok(()) }
    }

    /// Stops the search, and returns the first reason that it was given.
    #[cold]
    pub(crate) fn halt(&mut self, reason: Stop) -> Stop {
        self.fuel = -OVERDRAFT;
        *self.stop.get_or_insert(reason)
    }
}
