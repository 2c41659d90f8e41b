//! Problem generation, guide training and suites.
//!
//! A [`Generator`] draws problems by running a language's own interpreter. A [`Trainer`] trains a
//! guide on such problems, and a [`Runner`] measures guides on suites.

mod derivation;
mod drive;
mod generate;
mod language;
mod plot;
mod random;
mod sampling;
mod suite;
mod train;

pub use drive::{Child, DriveError, Driver, Pending, Snapshot};
pub use generate::scheme::scheme_suite;
pub use generate::{Generator, Histograms};
pub use language::{Language, LanguageError, NeuralRater, synthesize};
pub use plot::Plot;
pub use sampling::{Distribution, DrawError, Extent, GenerateError, Generated};
pub use suite::{
    Cell, Family, Paper, PaperDataError, Record, Results, Runner, Shard, ShardError, Solver, Suite,
};
pub use train::{Budget, Ending, Files, Point, Recipe, TrainError, Trainer};
