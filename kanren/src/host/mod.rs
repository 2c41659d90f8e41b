//! The host Scheme at run time: compiled code, its evaluator, and the procedures that are built in.

mod census;
mod code;
mod context;
mod evaluator;
mod exchange;
mod globals;
mod primitives;
mod search;

pub(crate) use census::walk;
pub(crate) use code::{
    Choice, Code, Constraint, Function, GoalForm, Location, Operation, Storage, Unit, Variable,
};
pub use context::Console;
pub(crate) use context::{Context, Interruption, PAIR_BYTES, Silence};
pub(crate) use evaluator::{Evaluator, Guess};
pub(crate) use globals::{Globals, Slot};
pub(crate) use primitives::{Builtin, builtin, excerpt, format, written};
pub use search::Answers;
pub(crate) use search::{Linkage, Search, answer_count};
