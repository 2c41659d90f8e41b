//! The rules that run `map` and `append-map` backwards, item by item.

use std::ops::RangeInclusive;

use annai_kanren::Value;
use rustc_hash::FxHashMap;

use super::{Cursor, Proposal, Rule};
use crate::goal::{Goal, Want};
use crate::runtime::{Datum, Heap};
use crate::search::Search;
use crate::table::{Entry, EntryId, Sorts, TableId};

/// The most items that one item is taken to have been spliced into.
const MAX_SPLICED: usize = 5;

/// How many of the result's items each item of `source` has become, if each of those lies in its
/// item, holds it, or starts as it does.
fn segments_by_kinship(heap: &Heap, source: Datum, result: Datum) -> Option<Vec<usize>> {
    let holds = |whole, part: Datum| heap.parts(whole).take(64).any(|it| it.equals(part));
    let start_alike = |left, right| {
        heap.items(left).zip(heap.items(right)).next().is_some_and(|(a, b)| a.equals(b))
    };
    let (mut results, mut counts) = (heap.proper(result)?.peekable(), Vec::new());
    for item in heap.proper(source)? {
        let most = if item.is_pair() { heap.size(item, 64) } else { 1 };
        let is_kin = |&result: &Datum| {
            holds(item, result) || holds(result, item) || start_alike(item, result)
        };
        counts.push(std::iter::from_fn(|| results.next_if(is_kin)).take(most).count());
    }
    results.next().is_none().then_some(counts)
}

/// The same, if the result holds the items in order, each followed by what was added for it.
fn segments_by_anchor(heap: &Heap, source: Datum, result: Datum) -> Option<Vec<usize>> {
    let (mut anchors, mut counts) = (heap.proper(source)?.peekable(), Vec::new());
    for item in heap.proper(result)? {
        match anchors.next_if(|anchor| anchor.equals(item)) {
            Some(_) => counts.push(1),
            None => *counts.last_mut()? += 1,
        }
    }
    anchors.next().is_none().then_some(counts)
}

type Segmentation = fn(&Heap, Datum, Datum) -> Option<Vec<usize>>;

/// The ways to tell which items of a result come from which of its source, when their numbers vary.
const SEGMENTATIONS: [Segmentation; 2] = [segments_by_kinship, segments_by_anchor];

/// Evidence that results depend on their items alone: the repeats of an item that agree, less
/// those that do not, and the results that hold their items.
fn dependence(heap: &Heap, pairs: impl Iterator<Item = (Datum, Datum)>) -> f32 {
    let (mut results, mut evidence) = (FxHashMap::default(), 0.0);
    for (item, result) in pairs.take(256) {
        let holds = |whole, part: Datum| heap.parts(whole).take(32).any(|it| it.equals(part));
        evidence += if holds(result, item) || holds(item, result) { 0.2 } else { 0.0 };
        evidence += match results.insert(item.key(), result.key()) {
            Some(earlier) if earlier == result.key() => 0.1,
            Some(_) => -0.05,
            None => 0.0,
        };
    }
    f32::clamp(evidence, -1.0, 2.0)
}

/// The one of `factors` by which each wanted list is longer than that in `column`.
#[inline]
fn even_factor(
    heap: &Heap,
    goal: &Goal,
    column: &[Datum],
    factors: RangeInclusive<usize>,
) -> Option<usize> {
    let lengths =
        |want: Want| Some((heap.length(column[want.row as usize])?, heap.length(want.value)?));
    let (items, results) = lengths(goal.definite().find(|want| want.value != Datum::NIL)?)?;
    let factor = results.checked_div(items).filter(|factor| factors.contains(factor))?;
    let fits = |want| lengths(want).is_some_and(|(items, results)| items * factor == results);
    goal.definite().all(fits).then_some(factor)
}

impl Search {
    #[inline]
    pub(super) fn try_mapping(
        &mut self,
        rule: Rule,
        goal: &Goal,
        cursor: &mut Cursor,
        id: EntryId,
    ) -> usize {
        let (table, heap) = (&self.tables[goal.table], &self.runtime.heap);
        let (Entry { sorts, traits, .. }, column) = (&table.entries[id as usize], table.column(id));
        if !sorts.has(Sorts::LIST) || traits.is_map || traits.uses & table.speculative != 0 {
            return 0;
        }
        if rule == Rule::Splice && traits.length < 9 {
            self.propose_segments(goal, cursor, id);
        }
        let factors = if rule == Rule::Map { 1..=1 } else { 2..=MAX_SPLICED };
        let Some(factor) = even_factor(heap, goal, column, factors) else { return 2 };
        let pairs = goal.definite().flat_map(|want| {
            heap.items(column[want.row as usize]).zip(heap.items(want.value).step_by(factor))
        });
        // Lengths that never vary are no evidence, and fit any list that was merely written out.
        let (own, is_record) = (f32::from(traits.length), goal.is_record());
        if !is_record || goal.definite().any(|want| want.value.short_length() > factor) {
            cursor.propose(Proposal {
                score: 0.25 * (own - 2.0) + if is_record { 2.5 } else { 0.0 }
                    - dependence(heap, pairs),
                length: self.length_of(rule) + own,
                witnesses: [id, 0],
                variant: factor as u32,
                is_sure: false,
            });
        }
        20 * goal.wants.len()
    }

    /// Proposes each way in which the items of an entry may have become different numbers of items.
    fn propose_segments(&self, goal: &Goal, cursor: &mut Cursor, id: EntryId) {
        let (table, heap) = (&self.tables[goal.table], &self.runtime.heap);
        let (own, column) = (f32::from(table.entries[id as usize].traits.length), table.column(id));
        for (segmentation, way) in SEGMENTATIONS.iter().zip(1..) {
            let counts =
                goal.definite().map(|it| segmentation(heap, column[it.row as usize], it.value));
            let counts = counts.collect::<Option<Vec<_>>>().unwrap_or_default().concat();
            if counts.iter().any(|&it| it > 1) && counts.iter().any(|&it| it != counts[0]) {
                let (score, length) = (0.4 * (own - 2.0) + 0.5, self.length_of(Rule::Splice) + own);
                cursor.propose(Proposal {
                    score,
                    length,
                    witnesses: [id, way],
                    ..Proposal::default()
                });
            }
        }
    }

    pub(super) fn mapping_answer(
        &mut self,
        rule: Rule,
        goal: &Goal,
        proposal: Proposal,
    ) -> Option<Value> {
        let body = self.tables.body(
            goal.table,
            proposal.witnesses[0],
            &mut self.runtime,
            &mut self.budget,
        )?;
        let (starts, heap) = (&self.tables[body].binder.as_ref()?.starts, &mut self.runtime.heap);
        let (sources, mut wants) =
            (self.tables[goal.table].column(proposal.witnesses[0]), Vec::new());
        for want in goal.definite() {
            let (row, mut rest) = (want.row as usize, want.value);
            let counts = match (proposal.witnesses[1] as usize).checked_sub(1) {
                Some(way) => SEGMENTATIONS[way](heap, sources[row], rest)?,
                None => vec![proposal.variant as usize; starts[row + 1] - starts[row]],
            };
            for (count, row) in counts.into_iter().zip(starts[row] as u32..) {
                let value = if rule == Rule::Map {
                    heap.items(rest).next()
                } else {
                    heap.take(rest, count)
                };
                wants.push(Want { row, value: value? });
                rest = heap.drop(rest, count)?;
            }
        }
        let lanes = self.lanes(goal, body)?;
        Some(Value::list([
            Value::list(lanes),
            self.part(goal, body, wants, &[], self.traits(goal, proposal.witnesses[0])),
        ]))
    }

    /// The clauses of a comprehension whose body has this table. Those that the body turns out not
    /// to use are dropped from the answer. In a sketch, each would cost as little as the item.
    pub(super) fn lanes(&mut self, goal: &Goal, body: TableId) -> Option<Vec<Value>> {
        let lanes = &self.tables[body].binder.as_ref()?.lanes;
        let lanes = if goal.is_closed() { &lanes[..] } else { &lanes[..1] };
        let lanes: Vec<_> = lanes.iter().map(|it| (it.lane, it.start)).collect();
        lanes
            .into_iter()
            .map(|(lane, start)| self.write_lane(lane, start, !goal.is_closed()))
            .collect()
    }
}
