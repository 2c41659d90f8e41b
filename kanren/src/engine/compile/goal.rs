//! Relations as trees of goals, between lifting and compilation.

use std::ops::Range;
use std::sync::Arc;

use crate::data::{AtomType, Value};

/// An index into [`Definition::goals`].
pub(crate) type GoalId = usize;

/// A goal. In its terms, [`Atom::Unknown`](crate::Atom::Unknown) stands for a variable of the definition.
#[derive(Clone)]
pub(crate) enum Goal {
    Equal(Value, Value),
    Differ(Value, Value),
    Absent(Value, Value),
    Typed(AtomType, Value),
    /// A call of the callee with this index.
    Call {
        callee: usize,
        name: Arc<str>,
        arguments: Vec<Value>,
    },
    Fresh {
        variables: Range<u32>,
        body: Vec<GoalId>,
    },
    /// A `fresh` that takes no pause.
    Local {
        variables: Range<u32>,
        body: Vec<GoalId>,
    },
    Conde(Vec<Vec<GoalId>>),
    /// `then` on the answers of `test`, or on its first if `once`. If it has none, `otherwise`.
    Commit {
        once: bool,
        test: GoalId,
        then: Vec<GoalId>,
        otherwise: GoalId,
    },
}

/// A relation. Its parameters are the variables below `arity`, and each `fresh` has its own.
///
/// The body is `goals[0]`. Each goal comes before its subgoals, so a backward pass goes bottom-up.
#[derive(Clone)]
pub(crate) struct Definition {
    pub(crate) name: Arc<str>,
    pub(crate) arity: u32,
    pub(crate) variable_count: u32,
    pub(crate) goals: Vec<Goal>,
}

impl Goal {
    /// Whether the goal succeeds or fails on the spot, with no pause and no subgoal.
    pub(crate) fn is_immediate(&self) -> bool {
        matches!(self, Self::Equal(..) | Self::Differ(..) | Self::Absent(..) | Self::Typed(..))
    }

    /// The terms of this goal itself, not those of its subgoals.
    pub(crate) fn terms(&self) -> Vec<&Value> {
        match self {
            Self::Equal(left, right) | Self::Differ(left, right) | Self::Absent(left, right) => {
                vec![left, right]
            }
            Self::Typed(_, term) => vec![term],
            Self::Call { arguments, .. } => arguments.iter().collect(),
            _ => Vec::new(),
        }
    }

    pub(crate) fn subgoals(&self) -> Vec<GoalId> {
        match self {
            Self::Fresh { body, .. } | Self::Local { body, .. } => body.clone(),
            Self::Commit { test, then, otherwise, .. } => {
                [&[*test, *otherwise], &then[..]].concat()
            }
            Self::Conde(clauses) => clauses.concat(),
            _ => Vec::new(),
        }
    }
}
