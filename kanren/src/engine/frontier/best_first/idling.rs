//! Prices the choices that write nothing, by the work that they take.
//!
//! An interpreter also chooses while it runs a part of the program that is already written. If each
//! such choice cost as much as a new form, a small program that takes fifty to pass its examples
//! would wait behind all programs of fifty forms.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::bounded;
use crate::engine::frontier::propagate::UNFOLDINGS;
use crate::engine::frontier::{Choice, Cost};

/// What a step counts for, in unfoldings, apart from its propagation.
const WORK_PER_STEP: usize = 16;
/// A point of score buys one full propagation, so a program that runs for ever gets no more time
/// through choices than it would without them.
const WORK_PER_POINT: usize = UNFOLDINGS;

/// A candidate's account of the work since its program last grew. All candidates that came from
/// that one by idle choices share `spent`, so a wide tree pays for its width. The candidate's score
/// includes `paid`, which is never more than `spent`.
#[derive(Clone, Default)]
pub(super) struct Idling {
    spent: Arc<AtomicU64>,
    paid: u64,
}

impl Idling {
    /// Charges each open clause for the work so far. Of the scorer's own costs, only the differences
    /// among the `open` clauses remain.
    pub(super) fn charge(&mut self, choice: &Choice<'_>, open: &[usize], costs: &mut [Cost]) {
        let work = (WORK_PER_STEP + choice.unfoldings).min(WORK_PER_POINT) as u64;
        let spent = self.spent.fetch_add(work, Ordering::Relaxed) + work;
        let due = (spent - std::mem::replace(&mut self.paid, spent)) as f32 / WORK_PER_POINT as f32;
        let scores = open.iter().map(|&clause| bounded(costs[clause].score));
        let least = scores.fold(f32::INFINITY, f32::min);
        for &clause in open {
            costs[clause].score = bounded(costs[clause].score) - least + due;
        }
    }
}
