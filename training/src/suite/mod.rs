//! Suites of problems, and how well guides do on them.

mod families;
mod paper;
mod results;
mod runner;

pub use families::Family;
pub use paper::{PaperDataError, PaperSuites};
pub use results::{Cell, Results};
pub use runner::{Record, Runner, Shard, ShardError, Solver};
