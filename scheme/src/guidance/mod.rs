//! Where a guide comes in: it is shown the examples once, and sets the prices of the whole search.
//!
//! A call of a network costs as much as a thousand table entries, so it cannot be asked at each
//! step. What it can do cheaply is say which operators, constants and rules these examples call
//! for, more than examples in general do. Prices only order the search. Lengths rank the answers,
//! and no guide changes them.

mod advice;
mod composing;
mod description;
mod drawing;
mod inputs;
mod priors;

pub(crate) use description::describe;
pub use drawing::Drawn;
pub(crate) use drawing::draw;

use super::table::OPERATORS;

const IN_LOOP: &str = " in a loop";
const OTHER_CONSTANT: &str = "other constant";
const INDEX: &str = "index";
const RECURSION: &str = "recursion";
const SMALL_CONSTANTS: std::ops::RangeInclusive<i64> = 0..=10;

fn constant_option(value: Option<i64>) -> String {
    value
        .filter(|it| SMALL_CONSTANTS.contains(it))
        .map_or(OTHER_CONSTANT.into(), |it| format!("constant {it}"))
}

/// The names of all that a guide can rate.
pub(crate) fn options() -> Vec<String> {
    let operators =
        OPERATORS.iter().flat_map(|it| [it.name.to_owned(), format!("{}{IN_LOOP}", it.name)]);
    let constants = SMALL_CONSTANTS.map(Some).chain([None]).map(constant_option);
    operators.chain(constants).chain([INDEX, RECURSION].map(String::from)).collect()
}
