//! The goal of an open hole: which rows its table has, and what stands in for values not yet known.

use super::calls::Calls;
use super::{Sketch, Start, leaves};
use crate::eval::{HoleId, Runtime, Usage, Visit};
use crate::goal::{Goal, SketchId, Want};
use crate::rank::WEIGHTS;
use crate::table::{Leaf, PriceList, Table, Tables, Uses};
use crate::value::{Datum, Heap, Sort, Sorts, fingerprint, mix};

/// The visits that become rows: those of the examples, and those that recursive calls would add.
const MAX_REAL_ROWS: usize = 40;
const MAX_FURTHER_VISITS: usize = 16;
const FUEL_PER_CALL: usize = 1500;
/// A table is padded with made-up rows to this many, or else expressions that differ only where the
/// examples have not yet reached would be taken for one. Tests need more, having one bit a row.
const MIN_ROWS: usize = 6;
const MIN_ROWS_OF_TEST: usize = 20;
/// A made-up value is an integer near a known one, or a known list without some of its first items.
const GUESSED_OFFSETS: std::ops::Range<i64> = -2..7;
const GUESSED_TAILS: u64 = 3;
/// In the size of a visit, a number counts for less than this beyond any other atom.
const SIZE_PER_PART: usize = 16;
const MAX_PARTS: usize = 64;
const SIZE_OF_UNKNOWN: usize = 1 << 16;

/// A visit whose calls have been run, with their results. It is *real* if an example makes it
/// whatever fills the holes.
struct Row {
    visit: Visit,
    is_real: bool,
    size: usize,
    results: Vec<Datum>,
}

/// The goal of the hole that the smallest input reaches, and the sketch's fingerprint.
pub(super) fn goal(
    tables: &mut Tables,
    start: &Start,
    (id, sketch): (SketchId, &Sketch),
    mut calls: Calls,
) -> Option<(Goal, Option<u64>)> {
    let is_blocked = tables.runtime.unknowns.is_blocked;
    let mut rows = explore(tables, sketch, &mut calls);
    let runtime = &mut tables.runtime;
    let fingerprint = (!is_blocked).then(|| fingerprint_of(runtime, sketch, &rows));
    let chosen @ Visit { hole, .. } = most_telling(runtime, &rows, is_blocked)?;
    runtime.holes[hole].is_tested |= runtime.unknowns.usage(&chosen) == Usage::Tested;
    rows.retain(|row| row.visit.hole == hole);
    let mut leaves =
        leaves::variables(runtime, hole, &rows.iter().map(|row| row.visit).collect::<Vec<_>>());
    if sketch.may_recur {
        add_calls(tables, hole, &mut calls, &rows, &mut leaves);
    }
    let wanted = |row: &Row| match tables.runtime.unknowns.current(row.visit.result) {
        value if value.is_known() => value,
        _ if row.is_real => Datum::ANY,
        _ => Datum::FAILED,
    };
    let wants =
        rows.iter().map(wanted).enumerate().map(|(row, value)| Want { row, value }).collect();
    let height = rows.len().max(if is_blocked { MIN_ROWS_OF_TEST } else { MIN_ROWS });
    let guessed = guess(&tables.runtime.heap, sketch, &mut leaves, rows.len(), height);
    leaves::add_expressions(tables, &start.expressions, hole, &mut leaves);
    tables.spend(WEIGHTS.work.open_goal + WEIGHTS.work.open_goal_value * (height * leaves.len()));
    let scope = tables.runtime.holes[hole].scope.clone();
    let table = tables.intern(Table::new(scope, leaves, guessed, PriceList::Plain));
    Some((
        Goal { opening: Some((id, hole)), ..Goal::new(tables, table, wants, sketch.depth) },
        fingerprint,
    ))
}

/// The visit whose hole is filled next.
fn most_telling(
    Runtime { unknowns, .. }: &Runtime,
    rows: &[Row],
    is_blocked: bool,
) -> Option<Visit> {
    let is_unwanted = |row: &Row| unknowns.current(row.visit.result).is_unknown();
    // Until what blocks the evaluation is filled, nothing tells what such a hole must be.
    let is_idle =
        |row: &Row| is_blocked && row.is_real && unknowns.usage(&row.visit) == Usage::Passed;
    Some(rows.iter().min_by_key(|row| (is_idle(row), row.size, is_unwanted(row)))?.visit)
}

/// Adds a leaf for each recursive call that has a value in some row.
fn add_calls(
    tables: &mut Tables,
    hole: HoleId,
    calls: &mut Calls,
    rows: &[Row],
    leaves: &mut Vec<Leaf>,
) {
    let surcharge = if tables.runtime.holes[hole].is_test { WEIGHTS.call.in_test } else { 0 };
    for (index, call) in calls.of(tables, hole).iter().enumerate() {
        let values: Vec<Datum> = rows.iter().map(|row| row.results[index]).collect();
        if values.iter().any(|&value| value != Datum::FAILED) {
            let leaf = Leaf::new(call.node, call.length + surcharge, values);
            leaves.push(Leaf { uses: Leaf::free_bit(leaves), is_call: true, ..leaf });
        }
    }
}

fn fingerprint_of(runtime: &Runtime, sketch: &Sketch, rows: &[Row]) -> u64 {
    let of_row = |Row { visit, results, .. }: &Row| {
        let values = runtime.seen_by(visit).chain([visit.result]).chain(results.iter().copied());
        let values = values.map(|value| runtime.unknowns.current(value));
        fingerprint(values.map(|value| if value.is_known() { value } else { Datum::ANY }))
    };
    rows.iter().map(of_row).fold(sketch.open.len() as u64, u64::wrapping_add)
}

/// Runs the calls of each real visit, and then of the smallest visits that those lead to.
fn explore(tables: &mut Tables, sketch: &Sketch, calls: &mut Calls) -> Vec<Row> {
    let (real, mut rows) = (tables.runtime.unknowns.visits.clone(), Vec::<Row>::new());
    for &visit in &real {
        if rows.iter().filter(|row| row.visit.hole == visit.hole).count() < MAX_REAL_ROWS {
            rows.push(row(tables, sketch, calls, visit, true));
        }
    }
    let (mut waiting, mut listed) = (Vec::new(), real.len());
    for _ in 0..MAX_FURTHER_VISITS {
        let visits = &tables.runtime.unknowns.visits;
        waiting
            .extend(visits[listed..].iter().map(|visit| (size_of(&tables.runtime, visit), *visit)));
        listed = visits.len();
        let Some(smallest) = (0..waiting.len()).min_by_key(|&index| waiting[index].0) else {
            break;
        };
        rows.push(row(tables, sketch, calls, waiting.swap_remove(smallest).1, false));
    }
    rows
}

fn row(
    tables: &mut Tables,
    sketch: &Sketch,
    calls: &mut Calls,
    visit: Visit,
    is_real: bool,
) -> Row {
    let calls = if sketch.may_recur { calls.of(tables, visit.hole) } else { Default::default() };
    let runtime = &mut tables.runtime;
    let results = calls.iter().map(|call| {
        let counter =
            call.counter.and_then(|name| visit.environment.get(&runtime.heap, name).as_integer());
        if counter.is_some_and(|counter| counter <= 0) {
            return Datum::FAILED;
        }
        runtime
            .evaluate(call.node, visit.environment, &sketch.fillings, FUEL_PER_CALL)
            .unwrap_or(Datum::FAILED)
    });
    Row { results: results.collect(), visit, is_real, size: size_of(runtime, &visit) }
}

/// How much data a visit sees, where an unknown counts for more than any.
fn size_of(runtime: &Runtime, visit: &Visit) -> usize {
    let size = |value: Datum| match value.as_integer() {
        _ if !value.is_known() => SIZE_OF_UNKNOWN,
        Some(number) => {
            SIZE_PER_PART + number.unsigned_abs().min(SIZE_PER_PART as u64 - 1) as usize
        }
        None => SIZE_PER_PART * runtime.heap.size(value, MAX_PARTS),
    };
    runtime.seen_by(visit).map(|value| size(runtime.unknowns.current(value))).sum()
}

/// A value of the sort of `like`, which differs with `seed`.
fn vary(heap: &Heap, like: Datum, seed: u64) -> Datum {
    let offset = GUESSED_OFFSETS.start + (seed % GUESSED_OFFSETS.count() as u64) as i64;
    let varied = match Sort::of(like) {
        Sort::INTEGER => like.as_integer().and_then(|number| Datum::integer(number + offset)),
        Sort::BOOLEAN => Some(Datum::boolean(seed.is_multiple_of(2))),
        Sort::LIST => {
            heap.drop(like, (seed % GUESSED_TAILS) as usize).filter(|rest| rest.is_pair())
        }
        _ => None,
    };
    varied.unwrap_or(like)
}

/// Makes up a value for each unknown of `leaves`, and for each row from `rows` up to `height`.
/// Returns the leaves that were made up in each row.
fn guess(
    heap: &Heap,
    sketch: &Sketch,
    leaves: &mut [Leaf],
    rows: usize,
    height: usize,
) -> Vec<Uses> {
    let results =
        sketch.cases.iter().map(|case| case.expected).filter(|&result| result != Datum::NIL);
    let mut guessed = vec![0; height];
    for (leaf, column) in leaves.iter_mut().zip(1..) {
        let known =
            leaf.values.iter().copied().filter(|&value| value.is_known() && value != Datum::FAILED);
        let mut models: Vec<Datum> = known.collect();
        let sorts = Sorts::of(heap, models.iter().copied());
        if leaf.is_call || leaf.values.iter().any(|value| !value.is_known()) {
            let likely =
                if sorts.has(Sort::NIL) { sorts.values | Sort::LIST } else { sorts.values };
            models.extend(
                results
                    .clone()
                    .filter(|&result| likely.is_empty() || likely.intersects(Sort::of(result))),
            );
        }
        leaf.values.resize(height, Datum::ANY);
        for (row, value) in
            leaf.values.iter_mut().enumerate().filter(|(_, value)| !value.is_known())
        {
            let seed = mix(mix(column, 1), row as u64);
            let like = models.get((seed >> u32::BITS) as usize % models.len().max(1));
            *value = like.map_or(Datum::FAILED, |&like| vary(heap, like, seed));
            guessed[row] |= if row < rows { leaf.uses } else { 0 };
        }
    }
    guessed
}
