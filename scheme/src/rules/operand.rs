//! The rule that runs `append` and arithmetic backwards from one known operand.

use annai_kanren::Value;
use smallvec::SmallVec;

use super::{Clause, Queue, Rule, Task};
use crate::goal::{Goal, Part, Want};
use crate::library::{Known, function};
use crate::rank::WEIGHTS;
use crate::table::{EntryId, Tables};
use crate::value::{Datum, Sort};

/// Any integer can be added to, so only this many are worth a goal of their own.
const MAX_BLIND_PROPOSALS: usize = 48;
/// The rows that it counts as reading: to fail, to succeed, and then for each want.
const ROWS_READ: [usize; 3] = [4, 16, 3];

#[rustfmt::skip]
pub(super) const CLAUSES: &[Clause] = &[
    Clause::new("prefixo", WEIGHTS.operand.prefix_clause, may_have_prefix, |task| task.start(Known::Prefix)).undoing(function!("append")),
    Clause::new("suffixo", WEIGHTS.operand.suffix_clause, may_have_suffix, |task| task.start(Known::Suffix)).undoing(function!("append")),
    Clause::new("addendo", WEIGHTS.operand.addend_clause, may_be_sum, |task| task.start(Known::Addend)).undoing(function!("+")),
    Clause::new("minuendo", WEIGHTS.operand.difference_clause, may_be_difference, |task| task.start(Known::Minuend)).undoing(function!("-")),
    Clause::new("subtrahendo", WEIGHTS.operand.difference_clause, may_be_difference, |task| task.start(Known::Subtrahend)).undoing(function!("-")),
    Clause::new("factoro", WEIGHTS.operand.factor_clause, may_be_product, |task| task.start(Known::Factor)).undoing(function!("*")),
];

fn may_have_prefix(_: &Tables, goal: &Goal) -> bool {
    goal.sorts.are_lists() && goal.part.has_front()
}

fn may_have_suffix(_: &Tables, goal: &Goal) -> bool {
    goal.sorts.are_lists() && goal.part != Part::Reversed
}

fn may_be_sum(_: &Tables, goal: &Goal) -> bool {
    goal.sorts.only(Sort::INTEGER)
}

fn may_be_difference(_: &Tables, goal: &Goal) -> bool {
    goal.sorts.only(Sort::INTEGER) && goal.part != Part::Term
}

fn may_be_product(_: &Tables, goal: &Goal) -> bool {
    goal.sorts.only(Sort::INTEGER) && goal.part != Part::Factor
}

impl Known {
    fn is_list(self) -> bool {
        matches!(self, Self::Prefix | Self::Suffix)
    }

    /// What the other operand must be in each row where that is settled, if `id` is this one.
    #[inline]
    fn others(self, task: &mut Task, id: EntryId) -> Option<SmallVec<[Want; 16]>> {
        let (table, heap) = (&task.tables.all[task.goal.table], &mut task.tables.runtime.heap);
        let (entry, column) = (&table.entries[id], table.column(id));
        let is_free = |want: Want| {
            self == Self::Factor && [want.value, column[want.row]] == [Datum::count(0); 2]
        };
        let wants = task.goal.definite().filter(|&want| want.binds(table, entry) && !is_free(want));
        wants
            .map(|want| {
                Some(Want { value: self.other(heap, column[want.row], want.value)?, ..want })
            })
            .collect()
    }

    /// The score of a goal for `others`, if it is worth one after `earlier` proposals.
    fn promise(self, task: &Task, others: &[Want], earlier: usize) -> Option<f32> {
        let weights = WEIGHTS.operand;
        if !self.is_list() {
            let score =
                if self == Self::Factor { weights.blind_factor } else { weights.blind_term };
            return (earlier < MAX_BLIND_PROPOSALS && !others.is_empty()).then_some(score);
        }
        let items = |want: Want| task.heap().length(want.value).unwrap_or(0) as f32;
        let (left, all): (f32, f32) =
            (others.iter().copied().map(items).sum(), task.goal.definite().map(items).sum());
        let score = weights.append
            - weights.per_share_explained * (1.0 - left / all)
            - weights.per_item_explained * (all - left).min(weights.most_items_explained);
        (left > 0.0 || !task.goal.is_closed()).then_some(score)
    }
}

impl Rule for Known {
    type Witness = EntryId;

    #[inline]
    fn inspect(&mut self, task: &mut Task, queue: &mut Queue<Self>, id: EntryId) -> usize {
        let (goal, entry, mark) = (task.goal, *task.entry(id), task.heap().mark());
        let sort = if self.is_list() { Sort::LIST } else { Sort::INTEGER };
        if !entry.sorts.has(sort) || entry.is_constant() && *self == Self::Subtrahend {
            return 0;
        }
        let others = self.others(task, id).filter(|others| {
            let changes = others
                .iter()
                .zip(goal.definite())
                .any(|(other, want)| !other.value.equals(want.value));
            changes || !goal.is_closed() && !entry.is_constant()
        });
        if let Some(others) = &others {
            let length = task.own_length + entry.length();
            if let Some(rest) = task.ready_length(others) {
                queue.propose_sure(id, length, rest, task.slack);
            } else if let Some(score) = self.promise(task, others, queue.count) {
                queue.propose(id, length, score + WEIGHTS.operand.known.at(entry.length()));
            }
        }
        task.tables.runtime.heap.release(mark);
        others.map_or(ROWS_READ[0], |_| ROWS_READ[1] + ROWS_READ[2] * goal.wants.len())
    }

    fn answer(&self, task: &mut Task, id: EntryId) -> Option<Value> {
        let part = match self {
            Self::Prefix => Part::Any,
            Self::Suffix => Part::Front,
            Self::Factor => Part::Factor,
            Self::Addend | Self::Minuend | Self::Subtrahend => Part::Term,
        };
        let others = self.others(task, id)?.into_vec();
        Some(Value::list([task.written(id)?, task.last_part(task.goal.table, others, part, id)]))
    }
}
