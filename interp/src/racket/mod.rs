//! The part of Racket in which checks, sketches and answers are written: a compiler to postfix
//! code, a plain evaluator for that code, and a printer. None of them recurses.

mod code;
mod compiler;
mod layout;
mod machine;
mod names;

pub(crate) use code::{Builtin, Globals, HOLE, Instruction, Meaning};
pub(crate) use compiler::{compile, compile_function};
pub(crate) use layout::{Layout, Shape, Tokens, literal};
pub(crate) use machine::Machine;
pub(crate) use names::FreshNames;
