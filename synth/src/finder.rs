//! What the search of each language offers to the loop that they share.

use std::any::Any;

use annai_kanren::{Limits, Observer, SearchError};
use annai_problem::{Example, Problem};

use crate::{Aims, Length, Note, Strategy, Work};

/// What one search is asked for.
pub struct Request<'a> {
    /// The problem, with only a sample of its examples.
    pub problem: &'a Problem,
    /// What is wanted.
    pub aims: Aims<'a>,
    /// Calls whose results mean nothing. Programs that differ only on these are to be kept apart.
    pub probes: &'a [Example],
    /// Whether programs that fail some of the sample are wanted too.
    pub may_give_up: bool,
    /// What the search may spend.
    pub limits: Limits,
}

/// A program that fits the examples that a finder was shown, or all but those that it paid for.
#[derive(Clone)]
pub struct Found {
    /// Its text.
    pub program: String,
    /// Its description length, without the price of any errors.
    pub length: Length,
    /// The negative logarithm of its prior probability.
    pub nats: f32,
    /// The number of its forms, variables and constants.
    pub size: usize,
    /// The work up to which a cheaper program is worth looking for.
    pub patience: Work,
    /// How far the examples vouch for it.
    pub trust: Trust,
    /// What the user should know of it.
    pub notes: Vec<Note>,
}

/// How a program's length compares with what the examples can vouch for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// It is hardly more than a table of the examples.
    None,
    /// It may fit them by chance.
    Doubtful,
    /// It is far shorter than they are.
    Sound,
}

/// What a step of a finder comes to.
pub enum Event {
    /// Nothing yet.
    Working,
    /// A program.
    Found(Found),
    /// No program is left. The note says why, if an example shows it.
    Exhausted(Option<Note>),
}

/// A search for programs that fit a few examples.
pub trait Finder {
    /// Does a bounded amount of work.
    fn step(
        &mut self,
        strategy: &mut Strategy,
        observer: &mut dyn Observer,
    ) -> Result<Event, SearchError>;

    /// From now on, only programs that cost less than this, errors included, are wanted.
    fn limit_cost(&mut self, cost: Length);

    /// The candidates expanded so far.
    fn steps(&self) -> u64;

    /// The work so far.
    fn work(&self) -> Work;

    /// The text of a goal that constraints name by number.
    fn goal_text(&self, _goal: usize) -> Option<String> {
        None
    }

    /// What takes long to free.
    fn into_remains(self: Box<Self>) -> Box<dyn Any>;
}
