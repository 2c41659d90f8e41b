//! The rule that takes a test and one branch from the table, and leaves a goal for the other.

use annai_kanren::Value;
use annai_synth::Length;

use super::lookup::lone_constant;
use super::split::{Rows, Tests, divide, rows_where};
use super::{Clause, Queue, Rule, Task};
use crate::goal::{Goal, Part, Want};
use crate::library::instantiate;
use crate::rank::WEIGHTS;
use crate::table::{EntryId, Tables, Traits};
use crate::value::{Datum, Heap, Sort};

pub(super) const CLAUSES: &[Clause] =
    &[Clause::new("covero", WEIGHTS.conditional.cover_clause, applies, |task| {
        task.start(Covers::default())
    })
    .conditional()];

const MAX_COVERS: usize = 256;
const MAX_TESTS: usize = 2048;
const MAX_PARTS: usize = 16;
const BYTES_PER_TEST: usize = 128;
const ROWS_READ_PER_TEST: usize = 20;
const COVERS_PER_ROW_READ: usize = 4;

/// What a scan has found. A *cover* is an entry that is right in some rows, and no earlier one is
/// right in all of those. No two tests divide the rows alike.
#[derive(Default)]
struct Covers {
    covers: Vec<(Rows, EntryId)>,
    tests: Vec<Test>,
    known: Tests,
}

/// `covers` holds the first cover of the rows where it holds, and of those where it does not.
struct Test {
    entry: EntryId,
    sides: [Rows; 2],
    covers: [Option<EntryId>; 2],
}

/// A test, a cover, and the side that it covers.
type Witness = (EntryId, EntryId, usize);

fn applies(_: &Tables, goal: &Goal) -> bool {
    goal.wants.len() > 1 && !goal.sorts.values.is_empty()
}

/// About how surprising it is, in nats, that an expression gives `value` by chance.
fn surprise(heap: &Heap, value: Datum) -> f32 {
    let weights = WEIGHTS.conditional;
    match Sort::of(value) {
        sort if sort.is_empty() => 0.0,
        Sort::BOOLEAN | Sort::NIL => weights.nats_of_bit,
        Sort::LIST | Sort::DOTTED => {
            weights.nats_of_pair + weights.nats_per_part * heap.size(value, MAX_PARTS) as f32
        }
        _ => weights.nats_of_atom,
    }
}

impl Test {
    /// Proposes a cover as the branch for each side that it is the first to cover.
    #[inline]
    fn pair(&mut self, task: &Task, queue: &mut Queue<Covers>, (rows, cover): (Rows, EntryId)) {
        for side in 0..2 {
            if self.sides[side] & !rows == 0 && self.covers[side].is_none() {
                self.covers[side] = Some(cover);
                self.propose(task, queue, side, cover);
            }
        }
    }

    /// What a cover's length gains if it is a constant for one row.
    fn surcharge(&self, task: &Task, side: usize, cover: EntryId) -> Length {
        let is_lone = task.entry(cover).is_constant() && self.sides[side].count_ones() == 1;
        if is_lone { lone_constant(task.column(cover)[0]) } else { Length::ZERO }
    }

    /// The length of the conditional, but for its other branch.
    fn length_with(&self, task: &Task, side: usize, cover: EntryId) -> Length {
        let (weights, branch) = (WEIGHTS.conditional, task.entry(cover));
        let is_connective = branch.is_constant() && branch.sorts.only(Sort::BOOLEAN);
        let own = if is_connective { weights.connective } else { weights.length + branch.length() };
        task.entry(self.entry).length() + own + self.surcharge(task, side, cover)
    }

    fn propose(&self, task: &Task, queue: &mut Queue<Covers>, side: usize, cover: EntryId) {
        if let Some(other) =
            self.covers[1 - side].filter(|&other| task.goal.is_closed() && other != cover)
        {
            // The other side's cover is the earlier, and so is the likelier to make a connective.
            let all = Traits::of_call(0, &[self.entry, cover, other].map(|id| task.entry(id)));
            let rest = task.entry(cover).length()
                + self.surcharge(task, side, cover)
                + task.neglect(&all, 1.0);
            let length = self.length_with(task, 1 - side, other);
            queue.propose_sure((self.entry, other, 1 - side), length, rest, task.slack);
        } else if let Some(score) = self.score(task, side, cover) {
            queue.propose((self.entry, cover, side), self.length_with(task, side, cover), score);
        }
    }

    /// The score of a cover for one side, unless it is not worth proposing.
    fn score(&self, task: &Task, side: usize, cover: EntryId) -> Option<f32> {
        let (weights, goal) = (WEIGHTS.conditional, task.goal);
        let covered = goal
            .wants
            .iter()
            .zip(0..Rows::BITS)
            .filter(|(_, bit)| self.sides[side] >> bit & 1 == 1);
        let evidence: f32 = covered.map(|(want, _)| surprise(task.heap(), want.value)).sum();
        let share = self.sides[side].count_ones() as f32
            / (self.sides[0] | self.sides[1]).count_ones() as f32;
        let of_evidence = weights.per_nat_covered * evidence.min(weights.most_nats_covered);
        let score =
            weights.branch.at(self.length_with(task, side, cover)) - of_evidence + 1.0 - share;
        // A branch that is right wherever that is known needs no test, as far as anything shows.
        let is_needless = goal.definite().all(|want| want.admits(task.column(cover)[want.row]));
        let score = if is_needless { score.max(0.0) + weights.needless } else { score };
        (evidence > 0.0 && score < weights.most_score && !(is_needless && goal.is_closed()))
            .then_some(score)
    }
}

impl Covers {
    /// Keeps an entry that is a new cover, and says how many rows that counts as reading.
    #[inline]
    fn try_cover(&mut self, task: &Task, queue: &mut Queue<Covers>, id: EntryId) -> usize {
        let (goal, entry, column) = (task.goal, task.entry(id), task.column(id));
        let is_right = |want: Want| {
            want.value.equals(column[want.row])
                && want.is_definite()
                && want.binds(task.table(), entry)
        };
        let mut rows = rows_where(goal, is_right);
        if rows == 0
            || entry.traits.length > WEIGHTS.conditional.longest_boolean_branch
                && entry.sorts.only(Sort::BOOLEAN)
        {
            return 0;
        }
        if !goal.is_closed() {
            rows |= rows_where(goal, |want| !want.is_definite());
        }
        let rows_read = self.covers.len() / COVERS_PER_ROW_READ;
        if self.covers.len() >= MAX_COVERS
            || self.covers.iter().any(|&(other, _)| rows & !other == 0)
        {
            return rows_read;
        }
        self.covers.push((rows, id));
        self.tests.iter_mut().for_each(|test| test.pair(task, queue, (rows, id)));
        rows_read + self.tests.len()
    }

    /// The same for a new test.
    #[inline]
    fn try_test(&mut self, task: &mut Task, queue: &mut Queue<Covers>, id: EntryId) -> usize {
        let is_real =
            |_: &_| task.goal.definite().all(|want| want.binds(task.table(), task.entry(id)));
        let Some(sides) = self.known.sides(task, id).filter(is_real) else { return 0 };
        let mut test = Test { entry: id, sides, covers: [None; 2] };
        self.covers.iter().for_each(|&cover| test.pair(task, queue, cover));
        if self.tests.len() < MAX_TESTS {
            self.tests.push(test);
        }
        task.tables.budget.bytes += BYTES_PER_TEST;
        ROWS_READ_PER_TEST + task.goal.wants.len() + self.covers.len()
    }
}

impl Rule for Covers {
    type Witness = Witness;

    #[inline]
    fn inspect(&mut self, task: &mut Task, queue: &mut Queue<Self>, id: EntryId) -> usize {
        if !task.entry(id).sorts.has(task.goal.sorts.values | Sort::BOOLEAN) {
            return 0;
        }
        task.goal.wants.len() + self.try_cover(task, queue, id) + self.try_test(task, queue, id)
    }

    fn answer(&self, task: &mut Task, (test, cover, side): Witness) -> Option<Value> {
        let (covered, others) = divide(task, test, side == 0);
        let is_covered = covered.iter().all(|want| want.admits(task.column(cover)[want.row]));
        let read = task.entry(test).traits.reads | task.entry(cover).traits.reads;
        let (branch, test) = (task.written(cover).filter(|_| is_covered)?, task.written(test)?);
        let test = if side == 0 { test } else { instantiate("not", &[test]) };
        Some(Value::list([test, branch, task.subgoal(task.goal.table, others, Part::Any, read)]))
    }
}
