//! Training: one loop in `trainer`, over a `task` that makes batches and validates.

mod buffer;
mod curriculum;
mod curve;
mod error;
mod exercises;
mod files;
mod lesson;
mod recipe;
mod run;
mod scheme_task;
mod search_task;
mod task;
mod trainer;
mod validation;
mod written;

pub use curve::Point;
pub use error::TrainError;
pub use files::Files;
pub use recipe::{Budget, Recipe};
pub use trainer::{Ending, Trainer};
