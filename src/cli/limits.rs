//! The options that limit a search, and Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{panic, process, thread};

use annai::{Cancel, Limits, Stop};
use clap::Args;

use super::ending::INTERRUPTED;
use super::memory::MemoryWatch;

/// The most seconds or minutes that an option takes.
const MAX_TIME_UNITS: f64 = 1e9;
const POLLING_INTERVAL: Duration = Duration::from_millis(5);

#[derive(Args)]
pub struct LimitOptions {
    /// Stop after this many seconds, which may be a fraction
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_hyphen_values = true)]
    timeout: Option<Duration>,
    /// Stop after expanding this many candidates
    #[arg(long, value_name = "N", value_parser = count, allow_hyphen_values = true)]
    max_steps: Option<u64>,
    /// Stop when the process holds this much more memory than at its start, such as 512M
    #[arg(long, value_name = "SIZE", value_parser = size, allow_hyphen_values = true)]
    #[arg(default_value = "2G")]
    max_memory: usize,
}

/// The limits of a whole command, which its searches share.
pub struct Budget {
    limits: Limits,
    start: Instant,
    memory: MemoryWatch,
}

impl LimitOptions {
    /// Starts the clock, and makes Ctrl-C stop the search instead of the process.
    pub fn start(&self) -> Budget {
        let limits = self.limits();
        let memory = MemoryWatch::start(self.max_memory, limits.cancel.clone());
        Budget { limits, start: Instant::now(), memory }
    }

    /// The limits for each of several searches. From now on Ctrl-C stops them.
    pub fn limits(&self) -> Limits {
        Limits { cancel: cancel_on_interrupt(), ..self.uncancelled() }
    }

    /// The limits alone, for a command that Ctrl-C may end at once.
    pub fn uncancelled(&self) -> Limits {
        Limits {
            time: self.timeout,
            steps: self.max_steps,
            memory: Some(self.max_memory),
            cancel: Cancel::default(),
        }
    }
}

impl Budget {
    /// The limits for a search that starts now.
    pub fn remaining(&self) -> Limits {
        let time = self.limits.time.map(|time| time.saturating_sub(self.elapsed()));
        Limits { time, memory: Some(self.memory.left()), ..self.limits.clone() }
    }

    /// The limit that has really ended a search, given the one that it reports.
    pub fn blame(&self, stop: Stop) -> Stop {
        if stop == Stop::Interrupted && self.memory.is_exceeded() {
            Stop::MemoryLimit
        } else {
            stop
        }
    }

    /// The same limits, with all of the time left.
    pub fn restarted(self) -> Self {
        Self { start: Instant::now(), ..self }
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    /// The result of work that never looks at the limits, such as parsing a huge file, unless `time`
    /// runs out or Ctrl-C comes first. The work is then left for the exit to end.
    pub fn wait_for<T: Send + 'static>(
        &self,
        time: Option<Duration>,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Stop> {
        let start = Instant::now();
        // Nothing is sent: the channel closes when the work ends, in whatever way.
        let (working, ended) = mpsc::channel::<()>();
        let worker = thread::spawn(move || {
            let _working = working;
            work()
        });
        while ended.recv_timeout(POLLING_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            if self.limits.cancel.is_cancelled() {
                return Err(self.blame(Stop::Interrupted));
            } else if time.is_some_and(|time| start.elapsed() >= time) {
                return Err(Stop::Timeout);
            }
        }
        Ok(worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    }
}

/// A second Ctrl-C ends the process, which may be blocked on its output.
pub fn cancel_on_interrupt() -> Cancel {
    let cancel = Cancel::default();
    let flag = cancel.clone();
    // Where no handler can be installed, Ctrl-C still ends the process.
    _ = ctrlc::set_handler(move || {
        if flag.is_cancelled() {
            process::exit(INTERRUPTED);
        }
        flag.cancel();
    });
    cancel
}

fn seconds(text: &str) -> Result<Duration, String> {
    duration(text, "seconds", Duration::from_secs(1))
}

pub fn minutes(text: &str) -> Result<Duration, String> {
    duration(text, "minutes", Duration::from_mins(1))
}

fn duration(text: &str, units: &str, unit: Duration) -> Result<Duration, String> {
    let count = text.parse().ok().filter(|count| (0.0..=MAX_TIME_UNITS).contains(count));
    count.map(|count: f64| unit.mul_f64(count.abs())).ok_or_else(|| {
        format!("expected a number of {units} from 0 to {MAX_TIME_UNITS}, such as 2.5")
    })
}

fn count(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "expected a whole number, such as 200")
}

fn size(text: &str) -> Result<usize, &'static str> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text).ok();
    bytes
        .and_then(|bytes| usize::try_from(bytes).ok())
        .filter(|&bytes| bytes > 0)
        .ok_or("expected a size above zero, such as 512M or 2G")
}
