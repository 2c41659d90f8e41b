//! Suites of problems, and how well guides do on them.

mod families;
mod paper;
mod problems;
mod results;
mod runner;

pub use families::Family;
pub use paper::{Paper, PaperDataError};
pub use problems::Suite;
pub use results::{Cell, Results};
pub use runner::{Record, Runner, Shard, ShardError, Solver};
