//! What a guide rates, and the names that guide files know it by.

use std::fmt;
use std::ops::RangeInclusive;

use crate::library::FunctionId;

const SMALL_CONSTANTS: RangeInclusive<i64> = 0..=10;

/// An option of a guide.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Rated {
    Function(FunctionId),
    InLoop(FunctionId),
    Constant(i64),
    Index,
    Recursion,
}

impl fmt::Display for Rated {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Function(function) => out.write_str(function.text),
            Self::InLoop(function) => write!(out, "{} in a loop", function.text),
            Self::Constant(number) if SMALL_CONSTANTS.contains(number) => {
                write!(out, "constant {number}")
            }
            Self::Constant(_) => out.write_str("other constant"),
            Self::Index => out.write_str("index"),
            Self::Recursion => out.write_str("recursion"),
        }
    }
}

/// The names of all that a guide can rate.
pub fn options() -> Vec<String> {
    let listed = FunctionId::all().filter(|function| !function.signature.is_empty());
    let functions =
        listed.flat_map(|function| [Rated::Function(function), Rated::InLoop(function)]);
    let constants = SMALL_CONSTANTS.chain([i64::MAX]).map(Rated::Constant);
    functions
        .chain(constants)
        .chain([Rated::Index, Rated::Recursion])
        .map(|option| option.to_string())
        .collect()
}
