//! The rule that runs `map` and `append-map` backwards, item by item.

use std::ops::RangeInclusive;

use annai_kanren::Value;
use rustc_hash::FxHashMap;

use super::{Clause, Queue, Rule, Task};
use crate::goal::{Part, Want};
use crate::library::function;
use crate::rank::WEIGHTS;
use crate::table::EntryId;
use crate::value::{Datum, Heap, Sort};

pub(super) const CLAUSES: &[Clause] = &[
    Clause::new(
        "unmapo",
        WEIGHTS.map.clause,
        |_, goal| goal.sorts.are_lists(),
        |task| task.start(Map::Each),
    )
    .undoing(function!("map")),
    Clause::new(
        "unspliceo",
        WEIGHTS.map.splice_clause,
        |_, goal| goal.wants_lists(),
        |task| task.start(Map::Spliced),
    )
    .undoing(function!("append-map")),
];

/// How many items one may have been spliced into.
const SPLICED: RangeInclusive<usize> = 2..=5;
/// How much of the examples is looked at for evidence.
const MAX_ITEMS: usize = 256;
const MAX_PARTS: usize = 32;
/// The rows that it counts as reading: to fail, and else for each want.
const ROWS_READ: [usize; 2] = [2, 20];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Map {
    Each,
    Spliced,
}

/// How to tell which items of a result come from which of its source.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Segments {
    Even(usize),
    /// Each lies in its item, holds it, or starts as it does.
    Related,
    /// The result holds the items in order, each followed by what was added for it.
    Anchored,
}

impl Segments {
    /// How many items of `result` each item of `source` has become.
    fn counts(self, heap: &Heap, source: Datum, result: Datum) -> Option<Vec<usize>> {
        match self {
            Self::Even(count) => Some(vec![count; heap.length(source)?]),
            Self::Related => related_counts(heap, source, result),
            Self::Anchored => anchored_counts(heap, source, result),
        }
    }
}

fn related_counts(heap: &Heap, source: Datum, result: Datum) -> Option<Vec<usize>> {
    let (mut results, mut counts, most) =
        (heap.proper(result)?.peekable(), Vec::new(), 2 * MAX_PARTS);
    for item in heap.proper(source)? {
        let is_related = |&result: &Datum| {
            let heads = heap.items(item).zip(heap.items(result)).next();
            heap.holds(item, result, most)
                || heap.holds(result, item, most)
                || heads.is_some_and(|(own, other)| own.equals(other))
        };
        counts.push(
            std::iter::from_fn(|| results.next_if(is_related)).take(heap.size(item, most)).count(),
        );
    }
    results.next().is_none().then_some(counts)
}

fn anchored_counts(heap: &Heap, source: Datum, result: Datum) -> Option<Vec<usize>> {
    let (mut anchors, mut counts) = (heap.proper(source)?.peekable(), Vec::new());
    for item in heap.proper(result)? {
        match anchors.next_if(|anchor| anchor.equals(item)) {
            Some(_) => counts.push(1),
            None => *counts.last_mut()? += 1,
        }
    }
    anchors.next().is_none().then_some(counts)
}

/// Evidence that results depend on their items alone: the repeats of an item that agree, less
/// those that do not, and the results that hold their items.
fn dependence(heap: &Heap, pairs: impl Iterator<Item = (Datum, Datum)>) -> f32 {
    let (weights, mut results, mut evidence) = (WEIGHTS.map, FxHashMap::default(), 0.0);
    for (item, result) in pairs.take(MAX_ITEMS) {
        if heap.holds(result, item, MAX_PARTS) || heap.holds(item, result, MAX_PARTS) {
            evidence += weights.per_related_item;
        }
        if let Some(earlier) = results.insert(item.key(), result.key()) {
            evidence += if earlier == result.key() {
                weights.per_agreeing_repeat
            } else {
                weights.per_differing_repeat
            };
        }
    }
    f32::clamp(evidence, weights.evidence[0], weights.evidence[1])
}

/// The one of `factors` by which each wanted list is longer than that in `column`.
#[inline]
fn even_factor(task: &Task, column: &[Datum], factors: RangeInclusive<usize>) -> Option<usize> {
    let lengths =
        |want: Want| Some((task.heap().length(column[want.row])?, task.heap().length(want.value)?));
    let (items, results) = lengths(task.goal.definite().find(|want| want.value != Datum::NIL)?)?;
    let factor = results.checked_div(items).filter(|factor| factors.contains(factor))?;
    let fits = |want| lengths(want).is_some_and(|(items, results)| items * factor == results);
    task.goal.definite().all(fits).then_some(factor)
}

/// Proposes each way in which the items of an entry may have become different numbers of items.
fn propose_uneven(task: &Task, queue: &mut Queue<Map>, id: EntryId) {
    let (length, column) = (task.entry(id).length(), task.column(id));
    for segments in [Segments::Related, Segments::Anchored] {
        let counts = task
            .goal
            .definite()
            .map(|want| segments.counts(task.heap(), column[want.row], want.value));
        let counts = counts.collect::<Option<Vec<_>>>().unwrap_or_default().concat();
        if counts.iter().any(|&count| count > 1) && counts.iter().any(|&count| count != counts[0]) {
            let score = WEIGHTS.map.uneven_source.at(length) + WEIGHTS.map.uneven;
            queue.propose((id, segments), task.own_length + length, score);
        }
    }
}

impl Rule for Map {
    type Witness = (EntryId, Segments);

    #[inline]
    fn inspect(&mut self, task: &mut Task, queue: &mut Queue<Self>, id: EntryId) -> usize {
        let (goal, heap, entry, column) = (task.goal, task.heap(), task.entry(id), task.column(id));
        if !entry.sorts.has(Sort::LIST) || entry.traits.is_map || task.table().is_guess(entry) {
            return 0;
        }
        if *self == Self::Spliced && entry.traits.length <= WEIGHTS.map.longest_uneven_source {
            propose_uneven(task, queue, id);
        }
        let factors = if *self == Self::Each { 1..=1 } else { SPLICED };
        let Some(factor) = even_factor(task, column, factors) else { return ROWS_READ[0] };
        let is_record = goal.is_record();
        if !is_record || goal.definite().any(|want| want.value.short_length() > factor) {
            let pairs = goal.definite().flat_map(|want| {
                heap.items(column[want.row]).zip(heap.items(want.value).step_by(factor))
            });
            let score = WEIGHTS.map.source.at(entry.length())
                + WEIGHTS.map.on_records * f32::from(is_record);
            queue.propose(
                (id, Segments::Even(factor)),
                task.own_length + entry.length(),
                score - dependence(heap, pairs),
            );
        }
        ROWS_READ[1] * goal.wants.len()
    }

    fn answer(&self, task: &mut Task, (source, segments): Self::Witness) -> Option<Value> {
        let inner = task.tables.body(task.goal.table, source)?;
        let (body, heap) = (task.tables.all[inner].body.as_ref()?, &mut task.tables.runtime.heap);
        let (sources, mut wants) = (task.tables.all[task.goal.table].column(source), Vec::new());
        for Want { row, value: mut rest } in task.goal.definite() {
            for (count, row) in
                segments.counts(heap, sources[row], rest)?.into_iter().zip(body.rows_of(row))
            {
                let value = if *self == Self::Each {
                    heap.items(rest).next()
                } else {
                    heap.take(rest, count)
                };
                wants.push(Want { row, value: value? });
                rest = heap.drop(rest, count)?;
            }
        }
        Some(Value::list([
            Value::list(task.for_clauses(inner)?),
            task.last_part(inner, wants, Part::Any, source),
        ]))
    }
}
