//! The miniKanren language: from source forms to named relations made of goals.

mod error;
mod goal;
mod parse_goal;
mod parse_term;
mod primitive;
mod program;

pub use error::{LoadError, LoadErrorKind};
pub(crate) use goal::{Definition, Goal, GoalId, variables_in};
pub(crate) use primitive::Primitive;
pub(crate) use program::Global;
pub use program::{Program, Run};
