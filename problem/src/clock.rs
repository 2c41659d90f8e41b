//! The limits that several searches or evaluations share.

use std::time::Instant;

use annai_kanren::{Limits, Stop};

/// Limits, with the time at which they began to run.
pub struct Clock {
    start: Instant,
    limits: Limits,
    /// The steps of the searches that have ended.
    pub steps: u64,
}

impl Clock {
    /// Starts to count against `limits`.
    pub fn start(limits: Limits) -> Self {
        Self { start: Instant::now(), limits, steps: 0 }
    }

    /// The time since the start.
    pub fn seconds(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    /// What is left of the limits, if only `share` of the time may be used.
    pub fn remaining(&self, share: f64) -> Limits {
        let time =
            self.limits.time.map(|time| time.mul_f64(share).saturating_sub(self.start.elapsed()));
        Limits {
            time,
            steps: self.limits.steps.map(|steps| steps.saturating_sub(self.steps)),
            ..self.limits.clone()
        }
    }

    /// Fails once the time has run out or the cancel flag is raised.
    pub fn check(&self) -> Result<(), Stop> {
        match self.limits.time {
            _ if self.limits.cancel.is_cancelled() => Err(Stop::Interrupted),
            Some(time) if self.start.elapsed() >= time => Err(Stop::Timeout),
            _ => Ok(()),
        }
    }
}
