//! The rule that takes a test from the table, and leaves a goal for each branch.

use annai_kanren::Value;
use rustc_hash::FxHashSet;

use super::{Clause, Queue, Rule, Task};
use crate::goal::{Goal, Want};
use crate::rank::WEIGHTS;
use crate::table::{EntryId, Tables, Uses};
use crate::value::{Datum, Sort};

pub(super) const CLAUSES: &[Clause] =
    &[Clause::new("splito", WEIGHTS.conditional.split_clause, applies, |task| {
        task.start(Tests::default())
    })
    .conditional()];

const MAX_PROPOSALS: usize = 256;
const ROWS_READ_PER_WANT: usize = 4;

/// A set of a goal's wants. Any beyond these bits are looked at only when a proposal is answered.
pub(super) type Rows = u128;

/// The ways in which tests have divided the rows, each with the variables that set it apart.
#[derive(Default)]
pub(super) struct Tests(FxHashSet<(Rows, Uses)>);

fn applies(_: &Tables, goal: &Goal) -> bool {
    goal.wants.len() > if goal.is_closed() { 3 } else { 1 }
}

pub(super) fn rows_where(goal: &Goal, holds: impl Fn(Want) -> bool) -> Rows {
    let wants = goal.wants.iter().take(Rows::BITS as usize).rev();
    wants.fold(0, |rows, &want| rows << 1 | Rows::from(holds(want)))
}

/// The wants where a test has this `truth`, and the others.
pub(super) fn divide(task: &Task, test: EntryId, truth: bool) -> (Vec<Want>, Vec<Want>) {
    task.goal.definite().partition(|want| (task.column(test)[want.row] == Datum::TRUE) == truth)
}

impl Tests {
    /// The rows where an entry holds and where it does not, if it is a test that divides them anew.
    #[inline]
    pub(super) fn sides(&mut self, task: &Task, id: EntryId) -> Option<[Rows; 2]> {
        let (goal, table, entry, column) =
            (task.goal, task.table(), task.entry(id), task.column(id));
        let fails = |want: &Want| {
            column[want.row] == Datum::FAILED
                && want.value != Datum::FAILED
                && want.binds(table, entry)
        };
        if !entry.sorts.only(Sort::BOOLEAN) || goal.wants.iter().any(fails) {
            return None;
        }
        let sides = [true, false]
            .map(|truth| rows_where(goal, |want| (column[want.row] == Datum::TRUE) == truth));
        let distinction =
            entry.traits.uses & table.speculative | entry.traits.reads & goal.expected;
        (!sides.contains(&0) && self.0.insert((sides[0].min(sides[1]), distinction)))
            .then_some(sides)
    }
}

impl Rule for Tests {
    type Witness = EntryId;

    #[inline]
    fn inspect(&mut self, task: &mut Task, queue: &mut Queue<Self>, id: EntryId) -> usize {
        let Some(sides) = self.sides(task, id) else { return 1 };
        // A branch for one row is either in the table, where `cover` finds it, or a guess.
        if !task.goal.is_closed() || sides.iter().all(|side| side.count_ones() > 1) {
            let (weights, test) = (WEIGHTS.conditional, task.entry(id));
            let length = weights.length
                + test.length()
                + task.neglect(&test.traits, WEIGHTS.neglect.share_in_test);
            queue.propose(id, length, weights.test.at(test.length()));
        }
        queue.is_open = queue.count < MAX_PROPOSALS;
        ROWS_READ_PER_WANT * task.goal.wants.len()
    }

    fn answer(&self, task: &mut Task, test: EntryId) -> Option<Value> {
        let (yes, no) = divide(task, test, true);
        Some(Value::list([task.written(test)?, task.part(yes), task.part(no)]))
    }
}
