//! The rules that find an `if` by how its test divides the rows.

use annai_kanren::Value;
use rustc_hash::FxHashSet;

use super::lookup::rote_length;
use super::{Cursor, Proposal, Rule};
use crate::goal::{Goal, Want};
use crate::runtime::{Datum, Heap};
use crate::search::Search;
use crate::table::{Entry, EntryId, Sorts, Table, Traits};

/// A set of a goal's wants. Any beyond these bits are looked at only when a proposal is answered.
type Rows = u128;

const IF_LENGTH: f32 = 5.0;
/// With `#t` or `#f` for a branch, an `if` is an `or` or an `and`.
const CONNECTIVE_LENGTH: f32 = 4.0;
const MAX_COVERS: usize = 256;
const MAX_TESTS: usize = 2048;
const MAX_SCORE: f32 = 6.0;

/// What a scan has found. A *cover* is an entry that is right in some rows, and no earlier one is
/// right in all of those. No two tests divide the rows alike.
#[derive(Default)]
pub(crate) struct Branches {
    covers: Vec<(Rows, EntryId)>,
    tests: Vec<Test>,
    divisions: FxHashSet<(Rows, u64)>,
}

/// `covers` holds the first cover of the rows where it holds, and of those where it does not.
#[derive(Clone, Copy)]
struct Test {
    entry: EntryId,
    sides: [Rows; 2],
    covers: [Option<EntryId>; 2],
}

fn rows_where(goal: &Goal, holds: impl Fn(Want) -> bool) -> Rows {
    let wants = goal.wants.iter().take(Rows::BITS as usize).rev();
    wants.fold(0, |rows, &want| rows << 1 | Rows::from(holds(want)))
}

/// About how surprising it is, in nats, that an expression gives `value` by chance.
fn surprise(heap: &Heap, value: Datum) -> f32 {
    match Sorts::bit(value) {
        0 => 0.0,
        Sorts::BOOLEAN | Sorts::NIL => 0.7,
        Sorts::LIST | Sorts::DOTTED => 1.5 + 0.3 * heap.size(value, 16) as f32,
        _ => 2.0,
    }
}

impl Branches {
    /// The test that an entry is, if it divides the rows in a new way.
    fn new_test(&mut self, goal: &Goal, table: &Table, id: EntryId) -> Option<Test> {
        let (entry, column) = (&table.entries[id as usize], table.column(id));
        entry.sorts.only(Sorts::BOOLEAN).then_some(())?;
        let value = |want: Want| column[want.row as usize];
        let is_sound = |&want: &Want| {
            value(want) != Datum::FAILED || want.value == Datum::FAILED || !want.binds(table, entry)
        };
        goal.wants.iter().all(is_sound).then_some(())?;
        let sides =
            [true, false].map(|side| rows_where(goal, |want| (value(want) == Datum::TRUE) == side));
        let distinction =
            entry.traits.uses & table.speculative | entry.traits.reads & goal.expected;
        let is_new =
            !sides.contains(&0) && self.divisions.insert((sides[0].min(sides[1]), distinction));
        is_new.then_some(Test { entry: id, sides, covers: [None; 2] })
    }
}

impl Search {
    #[inline]
    pub(super) fn try_covering(&mut self, goal: &Goal, cursor: &mut Cursor, id: EntryId) -> usize {
        let table = &self.tables[goal.table];
        let (entry, column) = (&table.entries[id as usize], table.column(id));
        if !entry.sorts.has(goal.sorts.values | Sorts::BOOLEAN) {
            return 0;
        }
        let mut branches = cursor.branches.take().unwrap_or_default();
        let mut work = goal.wants.len();
        let is_real = |want: Want| want.binds(table, entry);
        let right = rows_where(goal, |want| {
            want.value.equals(column[want.row as usize]) && want.is_definite() && is_real(want)
        });
        // A boolean is right in half the rows by chance, and an `if` of tests is seldom meant.
        if right != 0 && (entry.traits.length <= 9 || !entry.sorts.only(Sorts::BOOLEAN)) {
            let rows = if goal.is_closed() {
                right
            } else {
                right | rows_where(goal, |want| !want.is_definite())
            };
            work += branches.covers.len() / 4;
            if branches.covers.len() < MAX_COVERS
                && !branches.covers.iter().any(|&(other, _)| rows & !other == 0)
            {
                branches.covers.push((rows, id));
                work += branches.tests.len();
                branches
                    .tests
                    .iter_mut()
                    .for_each(|test| self.pair(goal, cursor, test, (rows, id)));
            }
        }
        if let Some(mut test) =
            branches.new_test(goal, table, id).filter(|_| goal.definite().all(is_real))
        {
            work += 20 + goal.wants.len() + branches.covers.len();
            branches.covers.iter().for_each(|&cover| self.pair(goal, cursor, &mut test, cover));
            branches.tests.extend((branches.tests.len() < MAX_TESTS).then_some(test));
            self.budget.bytes += 128;
        }
        cursor.branches = Some(branches);
        work
    }

    /// Proposes a cover as the branch for each side of `test` that it is the first to cover.
    #[inline]
    fn pair(
        &self,
        goal: &Goal,
        cursor: &mut Cursor,
        test: &mut Test,
        (rows, cover): (Rows, EntryId),
    ) {
        for side in 0..2 {
            if test.sides[side] & !rows == 0 && test.covers[side].is_none() {
                test.covers[side] = Some(cover);
                self.propose_branch(goal, cursor, test, side);
            }
        }
    }

    fn propose_branch(&self, goal: &Goal, cursor: &mut Cursor, test: &Test, side: usize) {
        let entry = |id: EntryId| &self.tables[goal.table].entries[id as usize];
        let branch_length =
            |branch: &Entry| match branch.traits.uses == 0 && branch.sorts.only(Sorts::BOOLEAN) {
                true => CONNECTIVE_LENGTH,
                false => IF_LENGTH + f32::from(branch.traits.length),
            };
        let rote = |side: usize, cover| match entry(cover).traits.uses == 0
            && test.sides[side].count_ones() == 1
        {
            true => rote_length(self.tables[goal.table].column(cover)[0]),
            false => 0.0,
        };
        let length_with = |side, cover| {
            f32::from(entry(test.entry).traits.length)
                + branch_length(entry(cover))
                + rote(side, cover)
        };
        let proposal_for = |side: usize, cover| Proposal {
            length: length_with(side, cover),
            witnesses: [test.entry, cover],
            variant: side as u32,
            ..Proposal::default()
        };
        let Some(cover) = test.covers[side] else { return };
        if let Some(other) =
            test.covers[1 - side].filter(|&other| goal.is_closed() && other != cover)
        {
            // The other side's cover is the earlier, and so is the likelier to make a connective.
            let proposal = proposal_for(1 - side, other);
            let all = Traits::of_call(0, &[entry(test.entry), entry(cover), entry(other)]);
            let rest = f32::from(entry(cover).traits.length)
                + rote(side, cover)
                + all.neglect(goal.expected, self.price_of_neglect);
            return cursor.propose_sure(proposal, proposal.length + rest, self.slack);
        }
        if let Some(score) = self.branch_score(goal, test, side, length_with(side, cover)) {
            cursor.propose(Proposal { score, ..proposal_for(side, cover) });
        }
    }

    /// The score of a branch of `length` for one side of a test, unless it is not worth proposing.
    fn branch_score(&self, goal: &Goal, test: &Test, side: usize, length: f32) -> Option<f32> {
        let covered = goal
            .wants
            .iter()
            .zip(0..Rows::BITS)
            .filter(|(_, bit)| test.sides[side] >> bit & 1 == 1);
        let evidence: f32 = covered.map(|(want, _)| surprise(&self.runtime.heap, want.value)).sum();
        let share = test.sides[side].count_ones() as f32
            / (test.sides[0] | test.sides[1]).count_ones() as f32;
        let score = 0.25 * (length - 11.0) - 0.25 * evidence.min(24.0) + 1.0 - share;
        // A branch that is right wherever that is known needs no test, as far as anything shows.
        let column = self.tables[goal.table].column(test.covers[side]?);
        let is_needless = goal.definite().all(|want| want.admits(column[want.row as usize]));
        let score = if is_needless { score.max(0.0) + 3.0 } else { score };
        (evidence > 0.0 && score < MAX_SCORE && !(is_needless && goal.is_closed())).then_some(score)
    }

    #[inline]
    pub(super) fn try_splitting(&mut self, goal: &Goal, cursor: &mut Cursor, id: EntryId) -> usize {
        const MAX_PROPOSALS: usize = 256;
        let table = &self.tables[goal.table];
        let Some(test) = cursor.branches.get_or_insert_default().new_test(goal, table, id) else {
            return 1;
        };
        let length = f32::from(table.entries[id as usize].traits.length);
        // A branch for one row is either in the table, where the other rule finds it, or a guess.
        if !goal.is_closed() || test.sides.iter().all(|side| side.count_ones() > 1) {
            let neglect = table.entries[id as usize]
                .traits
                .neglect(goal.expected, 0.4 * self.price_of_neglect);
            let score = 0.2 * (length - 7.0);
            cursor.propose(Proposal {
                score,
                length: IF_LENGTH + length + neglect,
                witnesses: [id, 0],
                ..Proposal::default()
            });
        }
        cursor.is_scanning = cursor.proposed < MAX_PROPOSALS;
        4 * goal.wants.len()
    }

    pub(super) fn conditional_answer(
        &mut self,
        rule: Rule,
        goal: &Goal,
        proposal: Proposal,
    ) -> Option<Value> {
        let ([test, cover], table) = (proposal.witnesses, &self.tables[goal.table]);
        let is_first = |want: &Want| {
            (table.column(test)[want.row as usize] == Datum::TRUE) == (proposal.variant == 0)
        };
        let (first, second): (Vec<Want>, Vec<Want>) = goal.definite().partition(is_first);
        let is_covered =
            first.iter().all(|want| want.admits(table.column(cover)[want.row as usize]));
        let others = (rule == Rule::Cover)
            .then(|| Traits::of_call(0, &[test, cover].map(|it| &table.entries[it as usize])));
        let first = match rule {
            Rule::Cover => self.written(goal, cover).filter(|_| is_covered)?,
            _ => self.part(goal, goal.table, first, &[], None),
        };
        let test = match (self.written(goal, test)?, proposal.variant) {
            (test, 0) => test,
            (test, _) => Value::list([Value::symbol("not"), test]),
        };
        Some(Value::list([test, first, self.part(goal, goal.table, second, &[], others)]))
    }
}
