//! What a group of constraints has left to try, cheapest first, and what it has found.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use imbl::OrdSet;
use rustc_hash::FxHashSet;

use super::{Ask, Idling};
use crate::engine::frontier::{Candidate, Cost};

pub(super) type NodeId = u32;
pub(super) type JoinId = u32;

/// What it has cost to reach a candidate from the start of its group.
#[derive(Clone, Default)]
pub(super) struct Tally {
    pub(super) score: f32,
    pub(super) length: f32,
    pub(super) given_up: OrdSet<usize>,
    /// Whether this very candidate has been put off once as a repeat.
    pub(super) is_postponed: bool,
    /// The join that made this very candidate, if one did.
    pub(super) join: Option<JoinId>,
    /// Present if the latest choice wrote nothing.
    pub(super) idling: Option<Idling>,
}

impl Tally {
    /// The tally of a child whose whole score is `score`, and which adds the length of `cost`.
    pub(super) fn extended(&self, score: f32, cost: Cost) -> Self {
        let (length, given_up) = (self.length + cost.length, self.given_up.clone());
        Self {
            score,
            length,
            given_up,
            is_postponed: false,
            join: None,
            idling: self.idling.clone(),
        }
    }
}

/// A candidate that has been reached, with the expansion and the clause that it came from.
pub(super) struct Reached {
    pub(super) candidate: Candidate,
    pub(super) tally: Tally,
    pub(super) origin: Option<Origin>,
}

/// The choice that a candidate came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The step at which its parent was expanded, counted from 1.
    pub step: u64,
    /// The clause that was taken.
    pub clause: usize,
}

pub(super) enum Task {
    /// Propagate the node's candidate.
    Settle(NodeId),
    /// Build a child of the node's candidate. Children are built only when their turn comes.
    Child {
        parent: NodeId,
        clause: u32,
        length: f32,
    },
    Ask(Ask),
    GiveUp {
        parent: NodeId,
        example: u32,
    },
    /// Work on the groups of a split.
    Join(JoinId),
    /// Queue the combinations of solutions that come after a finished join's.
    Vary(JoinId),
}

struct Entry {
    score: f32,
    sequence: u64,
    task: Task,
}

#[derive(Default)]
pub(super) struct Agenda {
    entries: BinaryHeap<Entry>,
    pushed: u64,
    /// The fingerprints of the candidates expanded here, if repeats are postponed.
    pub(super) seen: FxHashSet<u64>,
    /// In the order found.
    pub(super) solutions: Vec<Reached>,
}

impl Agenda {
    pub(super) const BYTES_PER_TASK: usize = 2 * size_of::<Entry>();

    /// An agenda with the least room that its collections take once they are used.
    pub(super) const BYTES_WHEN_SMALL: usize =
        size_of::<Self>() + 4 * (size_of::<Reached>() + size_of::<Entry>());

    pub(super) fn push(&mut self, score: f32, task: Task) {
        self.pushed += 1;
        self.entries.push(Entry { score, sequence: self.pushed, task });
    }

    pub(super) fn best_score(&self) -> Option<f32> {
        self.entries.peek().map(|entry| entry.score)
    }

    pub(super) fn pop(&mut self) -> Option<(f32, Task)> {
        self.entries.pop().map(|entry| (entry.score, entry.task))
    }
}

/// The greatest entry has the lowest score, and of equal scores it is the oldest.
impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        other.score.total_cmp(&self.score).then(other.sequence.cmp(&self.sequence))
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Entry {}
