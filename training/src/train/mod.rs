//! Training: one loop in `trainer`, over a `task` that makes batches and validates.

mod buffer;
mod curriculum;
mod curve;
mod episode;
mod error;
mod files;
mod recipe;
mod scheme_task;
mod search_task;
mod task;
mod text;
mod trainer;
mod user_problems;
mod validation;

pub use curve::Point;
pub use error::TrainError;
pub use files::Files;
pub use recipe::{Budget, Recipe};
pub use trainer::{Ending, Trainer};
