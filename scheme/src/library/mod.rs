//! Racket's functions, each as one row: its text, its module, its signature, its length and its code.
//!
//! The evaluator, the tables, the guide and the printer all read that row, so adding a function is
//! adding a row to one of the [`SECTIONS`]. Code that needs a function by name says
//! `function!("car")`, and does not compile if there is none.

mod collections;
mod inverse;
mod lists;
mod loops;
mod numbers;
mod pairs;
mod row;
mod signature;
mod template;

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

pub(crate) use inverse::{Inverse, Known};
pub(crate) use lists::reverse;
pub(crate) use loops::Loop;
pub(crate) use numbers::common_divisor;
pub(crate) use row::{Code, Dependence, Flag, Function, Strictness};
pub(crate) use signature::Operand;
pub(crate) use template::{
    as_call, head, instantiate, is_atom_pattern, is_stand_in, keyword, quoted,
};

/// A table tries operators of one price in this order.
const SECTIONS: [&[Function]; 6] =
    [pairs::ROWS, numbers::ROWS, lists::ROWS, numbers::LIST_ROWS, collections::ROWS, loops::ROWS];

const ROW_COUNT: usize = {
    let (mut count, mut section) = (0, 0);
    while section < SECTIONS.len() {
        (count, section) = (count + SECTIONS[section].len(), section + 1);
    }
    count
};

static ROWS: [Function; ROW_COUNT] = {
    let (mut rows, mut filled, mut section) = ([SECTIONS[0][0]; ROW_COUNT], 0, 0);
    while section < SECTIONS.len() {
        let part = SECTIONS[section];
        rows.split_at_mut(filled).1.split_at_mut(part.len()).0.copy_from_slice(part);
        (filled, section) = (filled + part.len(), section + 1);
    }
    rows
};

/// For each row, the one that has its code.
static PROCEDURES: [FunctionId; ROW_COUNT] = {
    let (mut procedures, mut index) = ([FunctionId(0); ROW_COUNT], 0);
    while index < ROW_COUNT {
        procedures[index] = match ROWS[index].code {
            Code::Variant => FunctionId::with_text(head(ROWS[index].text)),
            _ => FunctionId(index as u16),
        };
        index += 1;
    }
    procedures
};

/// A row of the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FunctionId(u16);

/// The row with this text, which is looked up when this crate is compiled.
macro_rules! function {
    ($text:expr) => {
        const { $crate::library::FunctionId::with_text($text) }
    };
}
pub(crate) use function;

impl FunctionId {
    /// For constants, where a text that no row has is an error of compilation.
    pub(crate) const fn with_text(text: &str) -> Self {
        let mut index = 0;
        // No two rows differ in case alone, and `==` cannot be used in a constant.
        while !ROWS[index].text.eq_ignore_ascii_case(text) {
            index += 1;
        }
        Self(index as u16)
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..ROW_COUNT as u16).map(Self)
    }

    /// The function that a program means by `name`, if Rust computes it.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::all().find(|function| function.text == name && function.is_computed())
    }

    /// The row that has this one's code.
    pub(crate) fn procedure(self) -> Self {
        PROCEDURES[self.index()]
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    pub(crate) fn from_index(index: u32) -> Self {
        Self(index as u16)
    }
}

impl Deref for FunctionId {
    type Target = Function;

    #[inline]
    fn deref(&self) -> &Function {
        &ROWS[self.index()]
    }
}

/// The module that provides `name`, if it is the library's and `racket/base` lacks it.
pub(crate) fn module_of(name: &str) -> Option<&'static str> {
    ROWS.iter().find(|function| head(function.text) == name)?.module.path()
}

/// The functions that an answer in `scheme` may call, beside the problem's helpers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Library {
    /// The everyday part of Racket's list and number library.
    #[default]
    Standard,
    /// Only constructors, accessors, type tests, equality, `not`, `add1` and `sub1`.
    Core,
}

/// A name that is no [`Library`]'s.
#[derive(Debug, thiserror::Error)]
#[error("the libraries are standard and core")]
pub struct UnknownLibrary;

impl fmt::Display for Library {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(if *self == Self::Core { "core" } else { "standard" })
    }
}

impl FromStr for Library {
    type Err = UnknownLibrary;

    fn from_str(name: &str) -> Result<Self, UnknownLibrary> {
        let mut libraries = [Self::Standard, Self::Core].into_iter();
        libraries.find(|library| library.to_string() == name).ok_or(UnknownLibrary)
    }
}
