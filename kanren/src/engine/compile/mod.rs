//! From trees of goals to the immutable code that searches run.

mod code;
mod emit;
mod goal;
mod inline;
mod link;
mod names;
mod pattern;
mod selector;

pub(crate) use code::{
    Block, BlockId, Clause, Code, Cons, Continuation, Exit, Instruction, Linkage, Match, Operand,
    Register, Site, SiteId, Slot,
};
pub(crate) use goal::{Definition, Goal, GoalId};
pub(crate) use link::{Callee, link};
pub(crate) use selector::Selector;
