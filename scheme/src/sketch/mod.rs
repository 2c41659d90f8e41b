//! Programs with holes, and the goals that running the examples through them leaves.

mod calls;
mod cases;
mod leaves;
mod open;
mod partial;
mod pruning;
mod schemes;
mod start;
mod subexpressions;
mod unused;

use annai_kanren::{Cost, Value};
use annai_synth::Length;
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

pub(crate) use partial::Sketch;
pub(crate) use pruning::Solution;
pub(crate) use schemes::{Scheme, fresh_names, schemes};
pub(crate) use start::{Start, Variant};

use crate::eval::{Environment, HoleId, NodeId, Scope, Visit};
use crate::goal::{Goal, Goals, Part, SketchId, Want};
use crate::rank::WEIGHTS;
use crate::table::{Table, Tables};
use crate::value::{Datum, fingerprint, mix};
use cases::Case;
use partial::with_filling;

const BYTES_PER_FILLING: usize = 128;
/// A sketch inside an answer counts for this much of its depth.
const DEPTH_OF_LOCAL: u16 = 8;

/// What the examples say of a filling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fit {
    Fails,
    /// It passes the smaller cases, and takes too long on the others.
    Slow,
    Passes,
}

/// The open sketches of one search, and all its goals. Both only grow.
pub(crate) struct Sketches {
    pub(crate) start: Start,
    pub(crate) goals: Goals,
    pub(crate) open: IndexVec<SketchId, Sketch>,
    /// How often the same has been left to find, by its fingerprint, after the first time.
    repeats: FxHashMap<u64, u32>,
}

/// A sketch as `completeo` takes it. If it is open, and no evaluation was cut short, it has a hash
/// of all that its holes have been seen to need.
struct State {
    term: Value,
    fingerprint: Option<u64>,
}

impl Sketches {
    pub(crate) fn new(start: Start) -> Self {
        let (goals, open, repeats) = Default::default();
        Self { start, goals, open, repeats }
    }

    /// How the examples take `node` in a hole of a sketch.
    pub(crate) fn fit(
        &mut self,
        tables: &mut Tables,
        (id, hole): (SketchId, HoleId),
        node: NodeId,
    ) -> Fit {
        let (sketch, mark) = (&mut self.open[id], tables.runtime.heap.mark());
        sketch.fillings.push((hole, node));
        let ending = sketch.run(tables, self.start.fuel);
        sketch.fillings.pop();
        tables.runtime.heap.release(mark);
        match ending {
            Ok(()) => Fit::Passes,
            Err(failure) if failure.is_slowness(sketch.cases.len()) => Fit::Slow,
            Err(_) => Fit::Fails,
        }
    }

    /// The sketch of an open goal with `text` in its hole, and the cost of the variables that this
    /// leaves unused, and of looking just like an earlier sketch.
    pub(crate) fn plug(
        &mut self,
        tables: &mut Tables,
        goal: &Goal,
        text: &Value,
    ) -> Option<(Value, Cost)> {
        let ((id, hole), weights) = (goal.opening?, WEIGHTS.sketch);
        let mut sketch = self.open[id].clone();
        let neglect = sketch.fill(tables, hole, text, self.start.price_of_neglect)?;
        let mut score = WEIGHTS.neglect.score_per_length * neglect.0;
        if let Err(failure) = sketch.run(tables, self.start.fuel) {
            if !failure.is_slowness(sketch.cases.len()) {
                return None;
            }
            (sketch.cases, sketch.has_slow_cases) = (sketch.cases[..failure.position].into(), true);
            score += weights.slow;
            sketch.run(tables, self.start.fuel).ok()?;
        }
        let (first_hole, _) = sketch.fillings[0];
        let state = self.state(tables, sketch)?;
        // Where a user's hole gives no sign of what it must be, all its fillings look alike.
        let is_blind = self.start.bare_hole.is_none() && goal.definite().next().is_none();
        if let (Some(fingerprint), false) = (state.fingerprint, is_blind) {
            let repeats = self.repeats.entry(mix(fingerprint, first_hole.0.into()));
            let repeats = *repeats.and_modify(|count| *count += 1).or_default();
            if repeats > 0 {
                score += weights.repeat + weights.per_further_repeat * (repeats as f32).ln();
            }
        }
        Some((state.term, Cost { score, length: neglect.0 }))
    }

    /// The sketch in which `template` must give what a closed goal wants.
    pub(crate) fn local(
        &mut self,
        tables: &mut Tables,
        goal: &Goal,
        template: &Value,
    ) -> Option<Value> {
        let (table, runtime) = (&tables.all[goal.table], &mut tables.runtime);
        let template = runtime.number_holes(template);
        let node = runtime
            .compile(&template, &Scope { function: None, ..table.scope.clone() }, false)
            .ok()?;
        // In a loop, all rows of a list have the same outer values, which may be long.
        let mut sizes = FxHashMap::default();
        let case = |want: &Want| {
            let size_of = |(_, value)| {
                *sizes.entry(value).or_insert_with(|| Case::size_of(&runtime.heap, value))
            };
            let size = table.bindings(want.row).map(size_of).sum();
            let environment = Environment::of(&mut runtime.heap, table.bindings(want.row));
            Case { node, environment, expected: want.value, size, example: 0 }
        };
        let (cases, mut unused) =
            (goal.wants.iter().map(case).collect(), unused::Unused::default());
        unused.add(&template, table.scope.bindings.len(), runtime);
        self.observe(tables, Sketch::new(cases, template, unused, goal.depth + DEPTH_OF_LOCAL))
    }

    /// Runs the examples through a sketch, and says what is left to do, if it can still work.
    pub(crate) fn observe(&mut self, tables: &mut Tables, sketch: Sketch) -> Option<Value> {
        sketch.run(tables, self.start.fuel).ok()?;
        Some(self.state(tables, sketch)?.term)
    }

    /// The same, once they have been run.
    fn state(&mut self, tables: &mut Tables, mut sketch: Sketch) -> Option<State> {
        while let Some((hole, count)) = tables.runtime.unknowns.called {
            let function = schemes::function_for(tables, hole, count);
            sketch.fill(tables, hole, &function, Length::ZERO)?;
            sketch.run(tables, self.start.fuel).ok()?;
        }
        let (mut calls, visits) = (calls::Calls::default(), tables.runtime.unknowns.visits.clone());
        let recurs =
            sketch.may_recur && visits.iter().any(|visit| !calls.of(tables, visit.hole).is_empty());
        if tables.runtime.unknowns.are_exact() && !recurs {
            return Some(State { term: self.close(tables, &sketch)?, fingerprint: None });
        }
        let (goal, fingerprint) =
            open::goal(tables, &self.start, (self.open.next_idx(), &sketch), calls)?;
        tables.budget.bytes += size_of::<Sketch>() + BYTES_PER_FILLING * sketch.texts.len();
        self.open.push(sketch);
        Some(State {
            term: Value::list([Value::symbol("open"), self.goals.add(tables, goal)]),
            fingerprint,
        })
    }

    /// The rows of a closed sketch's tables, each with what it wants, if anything. The problem's own
    /// sketch has one for each of its cases, given up or not, so that all its variants share tables.
    fn rows(&self, tables: &mut Tables, sketch: &Sketch) -> Vec<(Visit, Datum)> {
        let wanted = tables.runtime.unknowns.wants();
        if sketch.depth > 0 || !sketch.has_omissions && self.start.probes.is_empty() {
            return wanted;
        }
        let all = cases::visits_of(
            &mut tables.runtime,
            &[&self.start.sketch.cases[..], &self.start.probes].concat(),
        );
        let runtime = &tables.runtime;
        let key = |visit: &Visit| (visit.hole, fingerprint(runtime.seen_by(visit)));
        let wanted: FxHashMap<_, _> =
            wanted.iter().map(|(visit, value)| (key(visit), *value)).collect();
        let known = all.iter().filter(|visit| runtime.seen_by(visit).all(Datum::is_known));
        let rows: Vec<_> =
            known.map(|visit| (*visit, *wanted.get(&key(visit)).unwrap_or(&Datum::ANY))).collect();
        // A visit that needs the value of another hole is not made again, and must not be lost.
        if rows.iter().filter(|(_, value)| value.is_known()).count() == wanted.len() {
            return rows;
        }
        _ = sketch.run(tables, self.start.fuel);
        tables.runtime.unknowns.wants()
    }

    /// A goal for each hole, all of whose visits have their values.
    fn close(&mut self, tables: &mut Tables, sketch: &Sketch) -> Option<Value> {
        let (rows, mut program, mut holes) =
            (self.rows(tables, sketch), sketch.program(), Vec::new());
        for &hole in &sketch.open {
            let own: Vec<_> =
                rows.iter().copied().filter(|(visit, _)| visit.hole == hole).collect();
            if own.iter().any(|(_, wanted)| wanted.is_known()) {
                let goal = self.closed_goal(tables, sketch, hole, own);
                holes.push(Value::cons(hole.term(), self.goals.add(tables, goal)));
            } else if hole < self.start.holes {
                program = with_filling(&program, hole, &self.start.unreached);
            } else {
                // Only a hole of the user's may go unreached. One of ours would be dead code.
                return None;
            }
        }
        Some(Value::list([Value::symbol("closed"), program, Value::list(holes)]))
    }

    fn closed_goal(
        &self,
        tables: &mut Tables,
        sketch: &Sketch,
        hole: HoleId,
        rows: Vec<(Visit, Datum)>,
    ) -> Goal {
        let (visits, wanted): (Vec<Visit>, Vec<Datum>) = rows.into_iter().unzip();
        let mut leaves = leaves::variables(&mut tables.runtime, hole, &visits);
        leaves::add_expressions(tables, &self.start.expressions, hole, &mut leaves);
        let scope = tables.runtime.holes[hole].scope.clone();
        let table = tables.intern(Table::new(scope, leaves, vec![0; visits.len()], sketch.prices));
        let wants = wanted.into_iter().enumerate().map(|(row, value)| Want { row, value });
        let wants: Vec<Want> = wants.filter(|want| want.value.is_known()).collect();
        tables.want(table, wants.iter().map(|want| want.value));
        let awaited =
            tables[table].variables().filter(|&(name, _)| sketch.unused.awaits(hole, name));
        let expected = awaited.fold(0, |uses, (_, leaf)| uses | leaf.uses);
        let part = if self.start.bare_hole == Some(hole) { Part::Body } else { Part::Any };
        Goal { part, expected, ..Goal::new(tables, table, wants, sketch.depth) }
    }
}
