//! What a running program may reach and spend.

use std::io;
use std::path::Path;

use super::census::Changed;
use super::{LoadError, LoadErrorKind, RunError};
use crate::data::{Place, Source, Value};
use crate::engine::{Limits, Meter, Stop};

/// Passing over this much memory takes about as long as a few calls.
const BYTES_PER_TICK: usize = 2048;

/// All that a program can reach outside itself. A `String` is a console that collects the output.
pub trait Console {
    /// Takes the next piece of output.
    fn print(&mut self, text: &str) -> io::Result<()>;

    /// Called whenever the output so far may be the last for a while.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// Takes a line that differs from run to run, such as the report of `time`.
    fn note(&mut self, _line: &str) {}

    /// Reads a file for `load`. By default there are none, so untrusted text is safe to run.
    fn read(&mut self, _path: &Path) -> io::Result<Source> {
        Err(io::Error::new(io::ErrorKind::PermissionDenied, "files cannot be loaded here"))
    }

    /// Whether the value of every top-level expression is printed, as at a prompt.
    fn prints_values(&self) -> bool {
        false
    }
}

impl Console for String {
    fn print(&mut self, text: &str) -> io::Result<()> {
        self.push_str(text);
        Ok(())
    }
}

/// A console that discards the output.
pub(crate) struct Silence;

impl Console for Silence {
    fn print(&mut self, _text: &str) -> io::Result<()> {
        Ok(())
    }
}

/// The state that lasts from the first form of a file to its last.
pub(crate) struct Context<'a> {
    pub(crate) console: &'a mut dyn Console,
    pub(crate) meter: Meter,
    pub(crate) failed_tests: usize,
    /// The bytes that were live at the last census, and an upper bound on those allocated since.
    pub(super) live: usize,
    pub(super) allocated: usize,
    pub(super) changed: Changed,
    /// Values that were lately found to be lists, latest first.
    pub(super) known_lists: [Value; 4],
}

/// Why evaluation has no value. It is boxed, since results are passed around far more than errors.
pub(crate) struct Interruption(Box<Cause>);

enum Cause {
    Fault(LoadErrorKind, Option<Place>),
    Other(RunError),
}

impl<'a> Context<'a> {
    pub(crate) fn new(console: &'a mut dyn Console, meter: Meter) -> Self {
        let (changed, known_lists) = (Changed::default(), [Value::NIL; 4]);
        Self { console, meter, failed_tests: 0, live: 0, allocated: 0, changed, known_lists }
    }

    /// Counts one unit of work. A step is a full tank of them.
    #[inline]
    pub(crate) fn tick(&mut self) -> Result<(), Interruption> {
        if self.meter.spend() { self.refuel() } else { Ok(()) }
    }

    /// Counts the work of a built-in procedure that has read or written this much memory.
    #[inline]
    pub(super) fn tick_for(&mut self, bytes: usize) -> Result<(), Interruption> {
        (0..bytes / BYTES_PER_TICK).try_for_each(|_| self.tick())
    }

    /// Looks at the clock if an operation is on this much text or this many digits. One on a long
    /// number can outlast a whole step.
    #[inline]
    pub(super) fn keep_time(&mut self, bytes: usize) -> Result<(), Interruption> {
        if bytes < BYTES_PER_TICK { Ok(()) } else { Ok(self.meter.check()?) }
    }

    #[cold]
    fn refuel(&mut self) -> Result<(), Interruption> {
        self.meter.count_step()?;
        self.meter.refuel()?;
        Ok(self.console.flush()?)
    }

    /// Fails unless there is room for one more object of this size.
    pub(crate) fn make_room(&mut self, bytes: usize) -> Result<(), Interruption> {
        if bytes > self.meter.max_memory().saturating_sub(self.live) / 2 {
            return Err(self.meter.halt(Stop::MemoryLimit).into());
        }
        Ok(())
    }

    /// Fails unless there is time left, and room for a file whose forms take this much.
    pub(crate) fn allow_reading(&mut self, bytes: usize) -> Result<(), Stop> {
        if self.live + bytes > self.meter.max_memory() {
            self.meter.halt(Stop::MemoryLimit);
        }
        self.meter.check()
    }

    /// The limits for a search that starts now.
    pub(crate) fn remaining(&self) -> Limits {
        let limits = self.meter.remaining();
        Limits { memory: limits.memory.map(|bytes| bytes.saturating_sub(self.live)), ..limits }
    }
}

impl Interruption {
    /// Gives a fault this place, unless it has one.
    pub(crate) fn at(mut self, place: Option<&Place>) -> Self {
        if let Cause::Fault(_, own @ None) = &mut *self.0 {
            *own = place.cloned();
        }
        self
    }

    pub(crate) fn as_fault(&self) -> Option<&LoadErrorKind> {
        match &*self.0 {
            Cause::Fault(kind, _) => Some(kind),
            Cause::Other(_) => None,
        }
    }

    /// The error, placed in the top-level form `within` if no closer place is known.
    pub(crate) fn into_error(self, within: &Place) -> RunError {
        match *self.0 {
            Cause::Fault(kind, place) => {
                LoadError { place: place.unwrap_or_else(|| within.clone()), kind }.into()
            }
            Cause::Other(error) => error,
        }
    }
}

impl From<LoadErrorKind> for Interruption {
    fn from(kind: LoadErrorKind) -> Self {
        Self(Box::new(Cause::Fault(kind, None)))
    }
}

impl From<RunError> for Interruption {
    fn from(error: RunError) -> Self {
        Self(Box::new(Cause::Other(error)))
    }
}

impl From<Stop> for Interruption {
    fn from(stop: Stop) -> Self {
        RunError::from(stop).into()
    }
}

impl From<io::Error> for Interruption {
    fn from(error: io::Error) -> Self {
        RunError::from(error).into()
    }
}
