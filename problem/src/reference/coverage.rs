//! What is said of the inputs on which an answer was compared with its reference.

use std::fmt;
use std::ops::RangeInclusive;

use annai_kanren::Value;

use crate::model::{Argument, Example};

/// The inputs on which an answer agrees with the reference. It prints as a sentence.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// What each argument ranged over.
    pub kinds: Vec<&'static str>,
    /// All inputs up to this size were tried. An integer counts its magnitude, a symbol or a string
    /// its place among a few, and a list one for each item besides the items' own sizes.
    pub size: usize,
    /// How many of those the reference has a result for.
    pub small: usize,
    /// The same for the larger inputs that were drawn at random.
    pub random: usize,
    /// The same for the inputs that were built from the reference's own constants.
    pub pointed: usize,
    /// The inputs on which it raises an error or does not end, and where an answer may do anything.
    pub undefined: usize,
    /// From the least integer in any input to the greatest.
    pub integers: Option<RangeInclusive<i64>>,
    /// The length of the longest argument that is a list.
    pub longest: Option<usize>,
}

impl Coverage {
    /// The same, with the extremes of the arguments in `examples`.
    pub(super) fn spanning(self, examples: &[Example]) -> Self {
        let arguments =
            || examples.iter().flat_map(|it| &it.arguments).filter_map(Argument::as_data);
        let integers = || arguments().flat_map(Value::parts).filter_map(Value::as_i64);
        Self {
            integers: integers().min().zip(integers().max()).map(|(least, most)| least..=most),
            longest: arguments().filter_map(|it| Some(it.as_list()?.len())).max(),
            ..self
        }
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kinds, size, small, random, pointed, undefined, integers, longest } = self;
        write!(out, "all {small} inputs up to size {size}, {random} larger random ones ")?;
        write!(out, "and {pointed} built from its constants, of: {}", kinds.join("; "))?;
        if let Some(integers) = integers {
            write!(out, ", with no integer outside {} to {}", integers.start(), integers.end())?;
        }
        if let Some(longest) = longest {
            write!(out, ", with no list longer than {longest}")?;
        }
        if *undefined > 0 {
            write!(out, " (the reference has no result for {undefined} more)")?;
        }
        Ok(())
    }
}
