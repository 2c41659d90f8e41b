//! The host Scheme, which runs programs and lifts their goals into relations for the engine.

mod census;
mod context;
pub(crate) mod embed;
mod error;
mod evaluator;
mod expand;
mod files;
mod integers;
mod primitives;
mod program;
mod session;

use census::{PAIR_BYTES, walk};
pub use context::Console;
use context::{Context, Interruption, Silence};
pub use error::{LoadError, LoadErrorKind, RunError};
pub use evaluator::Answers;
use integers::integer_goal;
use primitives::{builtin, excerpt, format, written};
pub use program::{Program, Run};
pub use session::Guidance;
