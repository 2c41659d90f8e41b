//! The rules that turn a goal into one for a count or a position.

use annai_kanren::{Atom, Value};

use super::{Cursor, Proposal, Rule};
use crate::goal::{Goal, Want};
use crate::print::template::instantiate;
use crate::runtime::{Datum, Heap};
use crate::search::Search;
use crate::table::{EntryId, Sorts};

/// A function of a list and a number, and the one number with which it gives a result.
type Selector = (&'static str, fn(&Heap, Datum, Datum) -> Option<usize>);

const SELECTORS: [Selector; 3] =
    [("take", prefix_length), ("drop", suffix_start), ("list-ref", only_position)];
/// What stands for the first two where a constant count may pass the end of the list.
const LENIENT: [&str; 2] = ["(take $0 (min $1 (length $0)))", "(drop $0 (min $1 (length $0)))"];

fn prefix_length(heap: &Heap, list: Datum, prefix: Datum) -> Option<usize> {
    let mut items = heap.proper(list)?;
    heap.proper(prefix)?
        .all(|item| items.next().is_some_and(|it| it.equals(item)))
        .then(|| heap.length(prefix))?
}

fn suffix_start(heap: &Heap, list: Datum, suffix: Datum) -> Option<usize> {
    let start = heap.length(list)?.checked_sub(heap.length(suffix)?)?;
    heap.drop(list, start)?.equals(suffix).then_some(start)
}

fn only_position(heap: &Heap, list: Datum, item: Datum) -> Option<usize> {
    let mut positions = heap.proper(list)?.enumerate().filter(|(_, other)| other.equals(item));
    positions.next().filter(|_| positions.next().is_none()).map(|(position, _)| position)
}

impl Search {
    fn counts(&self, goal: &Goal, list: EntryId, selector: usize) -> Option<Vec<Want>> {
        let (column, heap) = (self.tables[goal.table].column(list), &self.runtime.heap);
        let count = |want: Want| SELECTORS[selector].1(heap, column[want.row as usize], want.value);
        count(*goal.wants.first()?)?;
        goal.definite()
            .map(|want| Some(Want { value: Datum::count(count(want)?), ..want }))
            .collect()
    }

    /// The one count that serves all rows, if it may pass the end of some lists.
    fn lenient_count(&self, goal: &Goal, list: EntryId, counts: &[Want]) -> Option<Datum> {
        let column = self.tables[goal.table].column(list);
        let most = counts.iter().map(|want| want.value).max_by_key(|count| count.as_count())?;
        let is_end = |want: &Want| {
            self.runtime.heap.length(column[want.row as usize]) == want.value.as_count()
        };
        counts.iter().all(|want| want.value == most || is_end(want)).then_some(most)
    }

    #[inline]
    pub(super) fn try_selecting(&mut self, goal: &Goal, cursor: &mut Cursor, id: EntryId) -> usize {
        let (entry, grammar) = (self.tables[goal.table].entries[id as usize], &self.tables.grammar);
        let selectors =
            match goal.sorts.only(Sorts::ANY_LIST) && entry.sorts.items & goal.sorts.items != 0 {
                true => 0..2,
                false if goal.sorts.has(entry.sorts.items) => 2..3,
                false => return 0,
            };
        for selector in selectors {
            let Some(counts) = self.counts(goal, id, selector) else { continue };
            let (own, variant) = (f32::from(entry.traits.length), selector as u32);
            let Some(length) = grammar.length_of(SELECTORS[selector].0).map(|it| it + own) else {
                continue;
            };
            let proposal = Proposal {
                length,
                witnesses: [id, 0],
                variant,
                score: 0.4 * (own - 2.0),
                is_sure: false,
            };
            let lenient = LENIENT.get(selector).and_then(|name| {
                grammar.length_of(name).zip(self.lenient_count(goal, id, &counts))
            });
            match (self.ready_length(goal, &counts), lenient) {
                (Some(rest), _) => cursor.propose_sure(proposal, length + rest, self.slack),
                (_, Some((operator, count))) => {
                    let length = operator + own;
                    let whole = length + grammar.literal_length(&self.runtime.heap, count);
                    cursor.propose_sure(
                        Proposal { length, witnesses: [id, 1], ..proposal },
                        whole,
                        self.slack,
                    );
                }
                _ => cursor.propose(proposal),
            }
        }
        6
    }

    /// The selection with an unknown for its count, then that unknown, and then its goal.
    pub(super) fn selecting_answer(&mut self, goal: &Goal, proposal: Proposal) -> Option<Value> {
        let ([list, is_lenient], selector) = (proposal.witnesses, proposal.variant as usize);
        let (mut counts, mut name) = (self.counts(goal, list, selector)?, SELECTORS[selector].0);
        if is_lenient == 1 {
            let value = self.lenient_count(goal, list, &counts)?;
            (counts, name) = (
                counts.into_iter().map(|want| Want { value, ..want }).collect(),
                LENIENT[selector],
            );
        }
        let count = Value::from(Atom::Unknown(0));
        let expression = instantiate(name, &[self.written(goal, list)?, count.clone()]);
        Some(Value::list([
            expression,
            count,
            self.part(goal, goal.table, counts, &[Rule::Select], self.traits(goal, list)),
        ]))
    }

    /// The position and the new item in each row, if each result differs from `list` in just one.
    fn updates(&self, goal: &Goal, list: EntryId) -> Option<(Vec<Want>, Vec<Want>)> {
        let (column, heap) = (self.tables[goal.table].column(list), &self.runtime.heap);
        let update = |want: Want| {
            let before = column[want.row as usize];
            (heap.length(before)? == heap.length(want.value)?).then_some(())?;
            let mut changes = heap
                .items(before)
                .zip(heap.items(want.value))
                .enumerate()
                .filter(|(_, (old, new))| !old.equals(*new));
            let (index, (_, value)) = changes.next().filter(|_| changes.next().is_none())?;
            Some((Want { value: Datum::count(index), ..want }, Want { value, ..want }))
        };
        goal.definite().map(update).collect()
    }

    #[inline]
    pub(super) fn try_updating(&mut self, goal: &Goal, cursor: &mut Cursor, id: EntryId) -> usize {
        const LONGEST_LIST: u16 = 8;
        let length = self.tables[goal.table].entries[id as usize].traits.length;
        cursor.is_scanning = self.tables[goal.table].level_at(id as usize) <= LONGEST_LIST.into();
        let is_long = |want: Want| self.runtime.heap.length(want.value) > Some(1);
        if self.updates(goal, id).is_some() && goal.definite().any(is_long) {
            let (score, length) =
                (0.5 * f32::from(length - 2), self.length_of(Rule::Update) + f32::from(length));
            cursor.propose(Proposal { score, length, witnesses: [id, 0], ..Proposal::default() });
        }
        4
    }

    pub(super) fn updating_answer(&mut self, goal: &Goal, proposal: Proposal) -> Option<Value> {
        let (indices, items) = self.updates(goal, proposal.witnesses[0])?;
        let [indices, items] =
            [indices, items].map(|wants| self.part(goal, goal.table, wants, &[], None));
        Some(Value::list([self.written(goal, proposal.witnesses[0])?, indices, items]))
    }

    /// Proposes `make-list` if each list repeats one item.
    pub(super) fn propose_repetition(&mut self, goal: &Goal, cursor: &mut Cursor) {
        let heap = &self.runtime.heap;
        let is_repetition = |want: Want| {
            heap.items(want.value).zip(heap.items(want.value).skip(1)).all(|(a, b)| a.equals(b))
        };
        if goal.definite().all(is_repetition)
            && goal.definite().any(|want| heap.length(want.value) > Some(2))
        {
            cursor
                .propose(Proposal { length: self.length_of(Rule::Repeat), ..Proposal::default() });
        }
    }

    pub(super) fn repetition_answer(&mut self, goal: &Goal) -> Option<Value> {
        let heap = &self.runtime.heap;
        let counts = goal
            .definite()
            .map(|want| Some(Want { value: Datum::count(heap.length(want.value)?), ..want }));
        let items = goal
            .definite()
            .filter_map(|want| Some(Want { value: heap.items(want.value).next()?, ..want }));
        let parts = [counts.collect::<Option<_>>()?, items.collect()];
        Some(Value::list(parts.map(|wants| self.part(goal, goal.table, wants, &[], None))))
    }

    /// Proposes `range` if each list counts up by one.
    pub(super) fn propose_range(&mut self, goal: &Goal, cursor: &mut Cursor) {
        let heap = &self.runtime.heap;
        let counts_up = |want: Want| {
            let numbers = || heap.items(want.value).map(Datum::as_integer);
            numbers()
                .next()
                .flatten()
                .is_some_and(|first| numbers().zip(first..).all(|(a, b)| a == Some(b)))
        };
        if goal.definite().all(counts_up)
            && goal.definite().any(|want| heap.length(want.value) > Some(2))
        {
            cursor.propose(Proposal { length: self.length_of(Rule::Range), ..Proposal::default() });
        }
    }

    pub(super) fn range_answer(&mut self, goal: &Goal) -> Option<Value> {
        let heap = &self.runtime.heap;
        let ends = |want: Want| {
            let (first, last) = (heap.items(want.value).next()?, heap.items(want.value).last()?);
            Some((Want { value: first, ..want }, Want { value: last, ..want }))
        };
        let (firsts, lasts) = goal.definite().map(ends).collect::<Option<_>>()?;
        Some(Value::list(
            [firsts, lasts].map(|wants| self.part(goal, goal.table, wants, &[], None)),
        ))
    }
}
