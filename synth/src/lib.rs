//! The search for the best program: the one with the least description length, plus a price for
//! each example that it gets wrong, if it may get any wrong.
//!
//! A [`Language`] supplies a [`Finder`], which yields programs that fit a few examples. A
//! [`Synthesis`] shows it a sample, runs what it finds on all examples, and chooses the next sample.
//! All languages share that loop.

mod finder;
mod fitting;
mod language;
mod outcome;
mod prior;
mod runner;
mod strategy;
mod synthesis;
mod units;

pub use finder::{Event, Finder, Found, Request, Trust};
pub use language::{Conventions, Language};
pub use outcome::{Alternative, Note, Outcome, Rejection, Status, SynthesisError};
pub use prior::{Prior, Production, Size, VARIABLE, form_of, productions};
pub use runner::{Allowance, Miss, QuickRunner, Runner, racket_runner};
pub use strategy::{Description, Rater, Strategy};
pub use synthesis::{Aims, Draws, Synthesis, Watcher};
pub use units::{Length, Work};
