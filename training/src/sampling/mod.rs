//! What the generators are built from: random walks, atoms, distributions and runs of programs.

mod atoms;
mod distribution;
mod error;
mod evaluate;
mod problem;
mod redundancy;
mod walk;

pub(crate) use atoms::{Alphabet, substitute};
pub(crate) use distribution::Target;
pub use distribution::{Distribution, Extent};
pub use error::{DrawError, GenerateError};
pub(crate) use evaluate::{Row, fits, holds, is_refuted, output_of, overruns, synthesis_query};
pub use problem::Generated;
pub(crate) use problem::HELD_OUT_EXAMPLES;
pub(crate) use redundancy::{is_degenerate, reopen, shrink};
pub(crate) use walk::{ClauseId, Walk, Walker, shuffled};
