//! The goal of an open hole: which rows its table has, and what stands in for values not yet known.

use super::Sketch;
use super::calls::Calls;
use crate::compile::Role;
use crate::goal::{Goal, Want};
use crate::rules::Rules;
use crate::runtime::{Datum, Heap, HoleId, Runtime, Usage, Visit, fingerprint, mix};
use crate::search::Search;
use crate::table::{Leaf, Origin, Sorts, Uses};

/// Each variable has a bit of its own in [`Uses`], up to this many. Any further ones share the last.
const VARIABLE_BITS: usize = 24;
const VARIABLE_LENGTH: u8 = 2;
/// A test seldom looks at what a recursive call gives.
const CALL_IN_TEST: u8 = 3;
/// The visits that become rows: those of the examples, and those that recursive calls would add.
const MAX_REAL_ROWS: usize = 40;
const MAX_FURTHER_VISITS: usize = 16;
const FUEL_PER_CALL: usize = 1500;
/// A table is padded with made-up rows to this many, or else expressions that differ only where the
/// examples have not yet reached would be taken for one. Tests need more, having one bit a row.
const MIN_ROWS: [usize; 2] = [6, 20];

/// A visit whose calls have been run, with their results. It is *real* if an example makes it
/// whatever fills the holes.
struct Row {
    visit: Visit,
    is_real: bool,
    size: usize,
    results: Vec<Datum>,
}

/// A value of the kind of `like`, which differs with `seed`.
fn vary(heap: &mut Heap, like: Datum, seed: u64) -> Datum {
    match Sorts::bit(like) {
        Sorts::INTEGER => {
            Datum::integer(like.as_integer().unwrap_or(0) + (seed % 9) as i64 - 2).unwrap_or(like)
        }
        Sorts::BOOLEAN => Datum::boolean(seed.is_multiple_of(2)),
        Sorts::LIST => {
            heap.drop(like, (seed % 3) as usize).filter(|rest| rest.is_pair()).unwrap_or(like)
        }
        _ => like,
    }
}

impl Search {
    /// A leaf for each variable that a hole can see, with its value at each of `visits`.
    pub(super) fn variable_leaves(&mut self, hole: HoleId, visits: &[Visit]) -> Vec<Leaf> {
        let scope = self.runtime.holes[hole as usize].scope.clone();
        let visible: Vec<_> = scope.visible().collect();
        let is_recursive = !self.runtime.holes[hole as usize].is_base_case
            && scope.function.as_ref().is_some_and(|it| it.tested.is_some());
        let mut leaves = Vec::new();
        let wholes: Vec<Role> =
            visible.iter().map(|it| it.1.role).filter(|it| matches!(it, Role::PartOf(_))).collect();
        for &(index, binding) in &visible {
            let (heap, unknowns) = (&self.runtime.heap, &self.runtime.unknowns);
            let values: Vec<Datum> = visits
                .iter()
                .map(|visit| unknowns.current(visit.environment.get(heap, binding.name)))
                .collect();
            let (is_part, is_list) =
                (matches!(binding.role, Role::PartOf(_)), values.iter().all(|it| it.is_list()));
            let is_tested =
                scope.function.as_ref().is_some_and(|function| function.tested == Some(index));
            let is_constant =
                is_tested && values.iter().all(|&it| it == Datum::NIL || it == Datum::count(0));
            let origin = if is_part || values.iter().any(|it| it.is_pair()) {
                Origin::Item
            } else {
                Origin::Any
            };
            let is_taken_apart = wholes.contains(&Role::PartOf(index));
            // A recursive call on a part is likelier than the part, and `'()` than a list known to be empty.
            let length = VARIABLE_LENGTH
                + u8::from(is_taken_apart || is_part && is_list && is_recursive)
                + 2 * u8::from(is_constant);
            // A function that is given an item seldom needs the whole list too.
            let length = if index < scope.own_bindings {
                VARIABLE_LENGTH + 1 + 2 * u8::from(is_list)
            } else {
                length
            };
            let leaf = Leaf::new(self.runtime.code.variable(binding.name), length, values);
            leaves.push(Leaf {
                uses: 1 << leaves.len().min(VARIABLE_BITS - 1),
                origin,
                variable: Some(binding.name),
                ..leaf
            });
        }
        leaves
    }

    /// The goal of the hole that the smallest input reaches.
    pub(super) fn open_goal(&mut self, sketch: &mut Sketch, mut calls: Calls) -> Option<Goal> {
        let is_blocked = self.runtime.unknowns.is_blocked;
        let mut rows = self.explore(sketch, &mut calls);
        sketch.outlook = (!is_blocked).then(|| self.outlook(sketch, &rows));
        let chosen = self.most_telling(&rows, is_blocked)?;
        let hole = chosen.hole;
        self.runtime.holes[hole as usize].is_tested |=
            self.runtime.unknowns.usage(&chosen) == Usage::Tested;
        rows.retain(|row| row.visit.hole == hole);
        let mut leaves =
            self.variable_leaves(hole, &rows.iter().map(|row| row.visit).collect::<Vec<_>>());
        if sketch.may_recur {
            self.add_calls(hole, &mut calls, &rows, &mut leaves);
        }
        let wanted = |row: &Row| match self.runtime.unknowns.current(row.visit.result) {
            value if value.is_known() => value,
            _ if row.is_real => Datum::ANY,
            _ => Datum::FAILED,
        };
        let wants = (0..).zip(&rows).map(|(row, it)| Want { row, value: wanted(it) }).collect();
        let height = rows.len().max(MIN_ROWS[usize::from(is_blocked)]);
        let guessed = self.guess(sketch, &mut leaves, rows.len(), height);
        self.add_familiar(hole, &mut leaves);
        self.budget.spend(3000 + 40 * height * leaves.len(), &self.runtime);
        let table = self.tables.intern(
            &self.runtime.holes[hole as usize].scope,
            leaves,
            guessed,
            false,
            &mut self.budget,
        );
        let opening = Some((self.sketches.len(), hole));
        Some(Goal {
            table,
            wants,
            opening,
            barred: Rules::default(),
            expected: 0,
            sorts: Sorts::default(),
            depth: sketch.depth,
        })
    }

    /// The visit whose hole is filled next.
    fn most_telling(&self, rows: &[Row], is_blocked: bool) -> Option<Visit> {
        let unknowns = &self.runtime.unknowns;
        let is_unwanted = |row: &Row| unknowns.current(row.visit.result).is_unknown();
        // Until what blocks the evaluation is filled, nothing tells what such a hole must be.
        let is_idle =
            |row: &Row| is_blocked && row.is_real && unknowns.usage(&row.visit) == Usage::Passed;
        Some(rows.iter().min_by_key(|row| (is_idle(row), row.size, is_unwanted(row)))?.visit)
    }

    /// Adds a leaf for each recursive call that has a value in some row.
    fn add_calls(&mut self, hole: HoleId, calls: &mut Calls, rows: &[Row], leaves: &mut Vec<Leaf>) {
        let surcharge = CALL_IN_TEST * u8::from(self.runtime.holes[hole as usize].is_test);
        for (index, call) in calls.of(self, hole).iter().enumerate() {
            let values: Vec<Datum> = rows.iter().map(|row| row.results[index]).collect();
            if values.iter().any(|&value| value != Datum::FAILED) {
                let leaf = Leaf::new(call.node, call.length + surcharge, values);
                leaves.push(Leaf { uses: Leaf::free_bit(leaves), is_call: true, ..leaf });
            }
        }
    }

    fn outlook(&self, sketch: &Sketch, rows: &[Row]) -> u64 {
        let Runtime { heap, unknowns, holes, .. } = &self.runtime;
        let of_row = |Row { visit, results, .. }: &Row| {
            let variables = holes[visit.hole as usize]
                .variables
                .iter()
                .map(|&name| visit.environment.get(heap, name));
            let values = variables
                .chain([visit.result])
                .chain(results.iter().copied())
                .map(|it| unknowns.current(it));
            fingerprint(values.map(|value| if value.is_known() { value } else { Datum::ANY }))
        };
        rows.iter().map(of_row).fold(sketch.open.len() as u64, u64::wrapping_add)
    }

    /// Runs the calls of each real visit, and then of the smallest visits that those lead to.
    fn explore(&mut self, sketch: &Sketch, calls: &mut Calls) -> Vec<Row> {
        let real = self.runtime.unknowns.visits.len();
        let mut rows: Vec<Row> = Vec::new();
        for index in 0..real {
            let visit = self.runtime.unknowns.visits[index];
            if rows.iter().filter(|row| row.visit.hole == visit.hole).count() < MAX_REAL_ROWS {
                rows.push(self.row(sketch, calls, visit, true));
            }
        }
        let (mut waiting, mut listed) = (Vec::new(), real);
        for _ in 0..MAX_FURTHER_VISITS {
            let visits = &self.runtime.unknowns.visits;
            waiting.extend(visits[listed..].iter().map(|visit| (self.size_of(visit), *visit)));
            listed = visits.len();
            let Some(smallest) = (0..waiting.len()).min_by_key(|&index| waiting[index].0) else {
                break;
            };
            rows.push(self.row(sketch, calls, waiting.swap_remove(smallest).1, false));
        }
        rows
    }

    fn row(&mut self, sketch: &Sketch, calls: &mut Calls, visit: Visit, is_real: bool) -> Row {
        let calls = if sketch.may_recur { calls.of(self, visit.hole) } else { Default::default() };
        let runtime = &mut self.runtime;
        let results = calls.iter().map(|call| {
            let counter = call
                .counter
                .and_then(|name| visit.environment.get(&runtime.heap, name).as_integer());
            let result = counter.is_none_or(|it| it > 0).then(|| {
                runtime.evaluate(call.node, visit.environment, &sketch.fillings, FUEL_PER_CALL)
            });
            result.and_then(Result::ok).unwrap_or(Datum::FAILED)
        });
        Row { results: results.collect(), visit, is_real, size: self.size_of(&visit) }
    }

    /// How much data a visit sees, where an unknown counts for more than any.
    fn size_of(&self, visit: &Visit) -> usize {
        let (heap, unknowns) = (&self.runtime.heap, &self.runtime.unknowns);
        let size = |value: Datum| match value.as_integer() {
            _ if !value.is_known() => 1 << 16,
            Some(number) => 16 + number.unsigned_abs().min(15) as usize,
            None => 16 * heap.size(value, 64),
        };
        let variables = &self.runtime.holes[visit.hole as usize].variables;
        variables
            .iter()
            .map(|&name| size(unknowns.current(visit.environment.get(heap, name))))
            .sum()
    }

    /// Makes up a value for each unknown of `leaves`, and for each row from `rows` up to `height`.
    /// Returns the leaves that were made up in each row.
    fn guess(
        &mut self,
        sketch: &Sketch,
        leaves: &mut [Leaf],
        rows: usize,
        height: usize,
    ) -> Vec<Uses> {
        let results: Vec<Datum> =
            sketch.cases.iter().map(|case| case.expected).filter(|&it| it != Datum::NIL).collect();
        let mut guessed = vec![0; height];
        for (leaf, column) in leaves.iter_mut().zip(1..) {
            let mut examples: Vec<Datum> = leaf
                .values
                .iter()
                .copied()
                .filter(|&it| it.is_known() && it != Datum::FAILED)
                .collect();
            let sorts = Sorts::of(&self.runtime.heap, examples.iter().copied());
            if leaf.is_call || leaf.values.iter().any(|value| !value.is_known()) {
                let kinds =
                    if sorts.has(Sorts::NIL) { sorts.values | Sorts::LIST } else { sorts.values };
                examples.extend(
                    results.iter().filter(|&&it| kinds == 0 || Sorts::bit(it) & kinds != 0),
                );
            }
            leaf.values.resize(height, Datum::ANY);
            for (row, value) in
                leaf.values.iter_mut().enumerate().filter(|(_, value)| !value.is_known())
            {
                let seed = mix(mix(column, 1), row as u64);
                let like = examples.get((seed >> 32) as usize % examples.len().max(1));
                *value =
                    like.map_or(Datum::FAILED, |&like| vary(&mut self.runtime.heap, like, seed));
                guessed[row] |= if row < rows { leaf.uses } else { 0 };
            }
        }
        guessed
    }
}
