//! What a rule is: a row that says when to try it, and the code that answers for it.

use annai_kanren::Value;
use annai_synth::Length;

use super::cursor::AnyCursor;
use super::{Proposals, Task};
use crate::goal::{Goal, MAX_DEPTH};
use crate::library::{FunctionId, function};
use crate::table::{EntryId, Grammar, Tables};

/// The proposals of a rule on one goal.
pub(super) type Queue<R> = Proposals<<R as Rule>::Witness>;

/// A rule at work on one goal. The value holds all that it remembers of that goal.
pub(super) trait Rule: Send + 'static {
    /// What a proposal stands for. Of two with one score, the less comes first.
    type Witness: Copy + Ord + Send;
    /// Whether it looks for witnesses in the goal's table.
    const SCANS: bool = true;

    /// Makes the proposals that need no entry.
    fn begin(&mut self, _: &mut Task, _: &mut Queue<Self>) {}

    /// Makes those of all entries at once, if it can, and says whether it has.
    fn look_up(&mut self, _: &Task, _: &mut Queue<Self>) -> bool {
        false
    }

    /// Makes those that an entry allows, and says about how many rows it had to read.
    fn inspect(&mut self, _: &mut Task, _: &mut Queue<Self>, _: EntryId) -> usize {
        0
    }

    /// What the oracle gives its clause.
    fn answer(&self, task: &mut Task, witness: Self::Witness) -> Option<Value>;
}

/// How often a form is needed in a hole of an open sketch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Frequency {
    Seldom,
    Often,
    EvenInBaseCase,
}

/// A clause of `evalo`.
pub(crate) struct Clause {
    pub(crate) oracle: &'static str,
    /// The row of the library that it undoes, and so needs.
    function: Option<FunctionId>,
    /// The row whose rating by a guide stands for its own.
    pub(crate) rated_as: Option<FunctionId>,
    pub(super) score: f32,
    pub(super) in_sketch: Frequency,
    /// Whether it leaves no goals, so that it may be tried at any depth.
    pub(super) is_leaf: bool,
    applies: fn(&Tables, &Goal) -> bool,
    pub(super) start: fn(&mut Task) -> Box<dyn AnyCursor>,
}

impl Clause {
    pub(super) const fn new(
        oracle: &'static str,
        score: f32,
        applies: fn(&Tables, &Goal) -> bool,
        start: fn(&mut Task) -> Box<dyn AnyCursor>,
    ) -> Self {
        Self {
            oracle,
            function: None,
            rated_as: None,
            score,
            in_sketch: Frequency::Seldom,
            is_leaf: false,
            applies,
            start,
        }
    }

    pub(super) const fn undoing(self, function: FunctionId) -> Self {
        Self { function: Some(function), rated_as: Some(function), ..self }
    }

    pub(super) const fn in_sketch(self, in_sketch: Frequency) -> Self {
        Self { in_sketch, ..self }
    }

    pub(super) const fn conditional(self) -> Self {
        Self { rated_as: Some(function!("if")), ..self.in_sketch(Frequency::Often) }
    }

    pub(super) const fn leaf(self) -> Self {
        Self { is_leaf: true, ..self.in_sketch(Frequency::EvenInBaseCase) }
    }

    /// The length of its own form, unless the problem may not use that.
    pub(super) fn length(&self, grammar: &Grammar) -> Option<Length> {
        self.function.map_or(Some(Length::ZERO), |function| grammar.length_of(function))
    }

    pub(super) fn applies_to(&self, tables: &Tables, goal: &Goal) -> bool {
        (goal.depth < MAX_DEPTH || self.is_leaf)
            && self.length(&tables.grammar).is_some()
            && (self.applies)(tables, goal)
    }
}
