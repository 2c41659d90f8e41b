//! Programs with holes, and what running the examples through them shows.

mod calls;
mod familiar;
mod probing;
mod schemes;
mod start;
mod trial;
mod unused;

use std::sync::Arc;

use annai_kanren::{Atom, Cost, Value};
use rustc_hash::FxHashMap;

pub(super) use start::Start;
pub(super) use trial::Trial;

use super::goal::{Goal, MAX_DEPTH, Want};
use super::rules::Rule;
use super::runtime::{Datum, Environment, Halt, HoleId, NodeId, Visit, fingerprint, mix};
use super::search::Search;
use super::table::Sorts;

pub(super) type SketchId = usize;

/// The fuel for a sketch's smallest case. It grows by this factor with each case that passes, up to
/// a limit, so that a program that loops costs little and one that is right can take its time.
const FUEL: usize = 2_000;
const FUEL_PER_SIZE: usize = 100;
const FUEL_GROWTH: usize = 4;
const MAX_FUEL: usize = 1_500_000;
/// The limit where no quicker case reaches a hole.
const MAX_FUEL_OF_SLOW: usize = 16 * MAX_FUEL;
/// What it costs a sketch to leave its slow cases to the checker, which may then run for a second.
const SLOW_SCORE: f32 = 7.0;
/// What it costs a sketch to leave the same to be found as another. It is not dropped, since it may
/// differ on inputs that no example has reached yet.
const REPEAT_SCORE: f32 = 3.0;
const WORK_PER_RUN: usize = 100;
const WORK_PER_VISIT: usize = 150;

/// An expression that must have a value. Its `size` stands for how long that may take.
#[derive(Clone, Copy)]
pub(super) struct Case {
    node: NodeId,
    environment: Environment,
    expected: Datum,
    size: usize,
    /// The index of its example, if it is one.
    example: usize,
}

/// `template` has an [`Atom::Unknown`] for each hole. `texts` go with `fillings`, and may have holes
/// again. Those without a filling are `open`.
#[derive(Clone)]
pub(super) struct Sketch {
    /// Smallest first.
    cases: Arc<[Case]>,
    /// The indices among the problem's cases of those that are given up.
    omitted: Vec<usize>,
    template: Value,
    fillings: Vec<(HoleId, NodeId)>,
    texts: Vec<Value>,
    pub(super) open: Vec<HoleId>,
    /// Whether a hole may call the function around it.
    may_recur: bool,
    /// Whether its holes are searched at a guide's prices.
    is_advised: bool,
    /// Whether some cases are left to the checker, so that to pass the others is not enough.
    pub(super) has_slow_cases: bool,
    unused: unused::Unused,
    /// A hash of all that its holes have been seen to need, unless evaluation was cut short.
    outlook: Option<u64>,
    depth: u16,
}

/// The position of a case that no filling can save, or that has run out of fuel.
#[derive(Clone, Copy)]
pub(super) struct Failure {
    position: usize,
    halt: Halt,
}

impl Failure {
    /// Whether the program may only be slow, since it has passed half of its `cases`.
    fn is_slowness(self, cases: usize) -> bool {
        self.halt == Halt::OutOfFuel && self.position > 0 && 2 * self.position >= cases
    }
}

/// What the examples say of a filling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    Fails,
    /// It passes the smaller cases, and takes too long on the others.
    Slow,
    Passes,
}

fn with_filling(program: &Value, hole: HoleId, text: &Value) -> Value {
    program.map_atoms(
        |atom| if *atom == Atom::Unknown(hole) { text.clone() } else { atom.clone().into() },
    )
}

impl Sketch {
    fn new(mut cases: Vec<Case>, template: Value, unused: unused::Unused, depth: u16) -> Self {
        cases.sort_by_key(|case| case.size);
        let (open, fillings, texts) = (template.unknowns().collect(), Vec::new(), Vec::new());
        Self {
            cases: cases.into(),
            omitted: Vec::new(),
            template,
            fillings,
            texts,
            open,
            may_recur: true,
            is_advised: false,
            has_slow_cases: false,
            unused,
            outlook: None,
            depth,
        }
    }

    /// The most that ignoring variables can add to the length of a filling of `hole`.
    pub(super) fn most_neglect(&self, hole: HoleId, price: f32) -> f32 {
        self.unused.most(hole, price)
    }

    /// The template with all that has been filled in.
    fn program(&self) -> Value {
        let fillings = self.fillings.iter().zip(&self.texts);
        fillings
            .fold(self.template.clone(), |program, (it, text)| with_filling(&program, it.0, text))
    }

    /// The program so far, with `HERE` in `hole` and `??` in the others.
    pub(super) fn text_around(&self, hole: HoleId) -> String {
        let marked = self.program().map_atoms(|atom| match atom {
            Atom::Unknown(other) => Value::symbol(if *other == hole { "HERE" } else { "??" }),
            _ => atom.clone().into(),
        });
        // A problem's own sketch is the number of examples given up, and then its fillings.
        let own = marked.as_pair().filter(|(count, _)| count.as_i64().is_some());
        let fillings = own.and_then(|(_, rest)| rest.as_list()).unwrap_or_else(|| vec![&marked]);
        fillings.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
    }
}

impl Search {
    /// Runs each case until one fails, and leaves the visits of holes in the runtime.
    fn run(&mut self, cases: &[Case], fillings: &[(HoleId, NodeId)]) -> Result<(), Failure> {
        self.runtime.unknowns.clear();
        let mut fuel = self.base_fuel;
        for (position, case) in cases.iter().enumerate() {
            fuel = fuel.max(FUEL + FUEL_PER_SIZE * case.size).min(self.start.max_fuel);
            let (visits, runtime) = (self.runtime.unknowns.visits.len(), &mut self.runtime);
            let value = runtime.evaluate(case.node, case.environment, fillings, fuel);
            let fits = value.and_then(|it| {
                runtime.unknowns.unify(&mut runtime.heap, it, case.expected).ok_or(Halt::Error)
            });
            let work = WORK_PER_RUN + WORK_PER_VISIT * (runtime.unknowns.visits.len() - visits);
            let may_go_on = self.budget.spend(work, &self.runtime);
            fits.and(may_go_on.then_some(()).ok_or(Halt::OutOfFuel))
                .map_err(|halt| Failure { position, halt })?;
            fuel *= FUEL_GROWTH;
        }
        Ok(())
    }

    /// Runs cases for the sake of their visits alone, and returns those that are new.
    fn visits_of(&mut self, cases: &[Case], fillings: &[(HoleId, NodeId)]) -> Vec<Visit> {
        let known = self.runtime.unknowns.visits.len();
        for case in cases {
            _ = self.runtime.evaluate(
                case.node,
                case.environment,
                fillings,
                FUEL + FUEL_PER_SIZE * case.size,
            );
        }
        self.runtime.unknowns.visits[known..].to_vec()
    }

    /// How the examples take `node` in a hole of a sketch.
    pub(super) fn fit(&mut self, id: SketchId, hole: HoleId, node: NodeId) -> Fit {
        let (sketch, mark) = (&mut self.sketches[id], self.runtime.heap.mark());
        let (cases, mut fillings) = (sketch.cases.clone(), std::mem::take(&mut sketch.fillings));
        fillings.push((hole, node));
        let fit = match self.run(&cases, &fillings) {
            Ok(()) => Fit::Passes,
            Err(failure) if failure.is_slowness(cases.len()) => Fit::Slow,
            Err(_) => Fit::Fails,
        };
        fillings.pop();
        self.sketches[id].fillings = fillings;
        self.runtime.heap.release(mark);
        fit
    }

    /// The sketch of an open goal with `text` in its hole, as `completeo` takes it, and the
    /// cost of the variables that this leaves unused, and of looking just like an earlier sketch.
    pub(super) fn plug(&mut self, goal: &Goal, text: &Value) -> Option<(Value, Cost)> {
        let (sketch, hole) = goal.opening?;
        let (mut sketch, neglect) = self.filled(self.sketches[sketch].clone(), hole, text)?;
        let (origin, sketches) = (sketch.fillings[0].0, self.sketches.len());
        let mut score = 0.15 * neglect;
        if let Err(failure) = self.run(&sketch.cases, &sketch.fillings) {
            failure.is_slowness(sketch.cases.len()).then_some(())?;
            sketch.cases = sketch.cases[..failure.position].into();
            sketch.has_slow_cases = true;
            score += SLOW_SCORE;
            self.run(&sketch.cases, &sketch.fillings).ok()?;
        }
        let state = self.state(sketch)?;
        // Where a user's hole gives no sign of what it must be, all its fillings look alike.
        let is_blind = self.start.bare_hole.is_none() && goal.definite().next().is_none();
        if let Some(outlook) =
            self.sketches.get(sketches).and_then(|it| it.outlook).filter(|_| !is_blind)
        {
            let repeats = self
                .outlooks
                .entry(mix(outlook, origin.into()))
                .and_modify(|count| *count += 1)
                .or_default();
            score += if *repeats > 0 { REPEAT_SCORE + 1.5 * (*repeats as f32).ln() } else { 0.0 };
        }
        Some((state, Cost { score, length: neglect }))
    }

    fn filled(&mut self, mut sketch: Sketch, hole: HoleId, text: &Value) -> Option<(Sketch, f32)> {
        let (text, outer) =
            (self.runtime.number_holes(text), self.runtime.holes[hole as usize].clone());
        let node = self.runtime.compile(&text, &outer.scope, outer.is_test).ok()?;
        sketch.open.retain(|&other| other != hole);
        for inner in text.unknowns() {
            self.runtime.holes[inner as usize].is_base_case |= outer.is_base_case;
            sketch.open.push(inner);
            self.budget.bytes += 1024;
        }
        let neglect = sketch.unused.fill(hole, &text, &self.runtime, self.price_of_neglect);
        sketch.unused.add(&text, outer.scope.bindings.len(), &self.runtime);
        sketch.fillings.push((hole, node));
        sketch.texts.push(text);
        sketch.depth += 1;
        (sketch.depth < MAX_DEPTH).then_some((sketch, neglect))
    }

    /// Runs the examples through a sketch, and says what is left to do, if it can still work.
    fn observe(&mut self, sketch: Sketch) -> Option<Value> {
        self.run(&sketch.cases, &sketch.fillings).ok()?;
        self.state(sketch)
    }

    /// The same, once they have been run.
    fn state(&mut self, mut sketch: Sketch) -> Option<Value> {
        while let Some((hole, count)) = self.runtime.unknowns.called {
            let function = self.function_for(hole, count);
            (sketch, _) = self.filled(sketch, hole, &function)?;
            self.run(&sketch.cases, &sketch.fillings).ok()?;
        }
        let mut calls = calls::Calls::default();
        let visits = self.runtime.unknowns.visits.clone();
        let recurs =
            sketch.may_recur && visits.iter().any(|visit| !calls.of(self, visit.hole).is_empty());
        if self.runtime.unknowns.are_exact() && !recurs {
            return self.close(&sketch);
        }
        let goal = self.open_goal(&mut sketch, calls)?;
        self.budget.bytes += size_of::<Sketch>() + 128 * sketch.texts.len();
        self.sketches.push(sketch);
        Some(Value::list([Value::symbol("open"), self.goal(goal)]))
    }

    /// The rows of a closed sketch's tables, each with what it wants, if anything. The problem's own
    /// sketch has one for each of its cases, given up or not, so that all its variants share tables.
    fn rows(&mut self, sketch: &Sketch) -> Vec<(Visit, Datum)> {
        let wanted = self.wanted_rows();
        if sketch.depth > 0 || sketch.omitted.is_empty() && self.start.probes.is_empty() {
            return wanted;
        }
        self.runtime.unknowns.clear();
        let all = self.visits_of(&[&self.start.sketch.cases[..], &self.start.probes].concat(), &[]);
        let (heap, holes) = (&self.runtime.heap, &self.runtime.holes);
        let key = |it: &Visit| {
            (
                it.hole,
                fingerprint(
                    holes[it.hole as usize]
                        .variables
                        .iter()
                        .map(|&name| it.environment.get(heap, name)),
                ),
            )
        };
        let wanted: FxHashMap<_, _> =
            wanted.iter().map(|(visit, value)| (key(visit), *value)).collect();
        let is_known = |it: &&Visit| {
            holes[it.hole as usize]
                .variables
                .iter()
                .all(|&name| it.environment.get(heap, name).is_known())
        };
        let rows: Vec<_> = all
            .iter()
            .filter(is_known)
            .map(|it| (*it, wanted.get(&key(it)).copied().unwrap_or(Datum::ANY)))
            .collect();
        // A visit that needs the value of another hole is not made again, and must not be lost.
        let is_complete = rows.iter().filter(|(_, value)| value.is_known()).count() == wanted.len();
        if is_complete {
            return rows;
        }
        _ = self.run(&sketch.cases, &sketch.fillings);
        self.wanted_rows()
    }

    fn wanted_rows(&self) -> Vec<(Visit, Datum)> {
        self.runtime
            .unknowns
            .visits
            .iter()
            .map(|&it| (it, self.runtime.unknowns.current(it.result)))
            .collect()
    }

    /// A goal for each hole, all of whose visits have their values.
    fn close(&mut self, sketch: &Sketch) -> Option<Value> {
        let (rows, mut program, mut holes) = (self.rows(sketch), sketch.program(), Vec::new());
        for &hole in &sketch.open {
            let own: Vec<_> =
                rows.iter().copied().filter(|(visit, _)| visit.hole == hole).collect();
            if own.iter().any(|(_, wanted)| wanted.is_known()) {
                let goal = self.closed_goal(sketch, hole, own);
                holes.push(Value::cons(Atom::Unknown(hole).into(), self.goal(goal)));
            } else {
                // Only a hole of the user's may go unreached. One of ours would be dead code.
                (hole < self.start.holes).then_some(())?;
                program = with_filling(&program, hole, &self.start.unreached);
            }
        }
        Some(Value::list([Value::symbol("closed"), program, Value::list(holes)]))
    }

    fn closed_goal(&mut self, sketch: &Sketch, hole: HoleId, rows: Vec<(Visit, Datum)>) -> Goal {
        let (visits, wanted): (Vec<Visit>, Vec<Datum>) = rows.into_iter().unzip();
        let mut leaves = self.variable_leaves(hole, &visits);
        self.add_familiar(hole, &mut leaves);
        let (scope, guessed) = (&self.runtime.holes[hole as usize].scope, vec![0; visits.len()]);
        let table = self.tables.intern(scope, leaves, guessed, sketch.is_advised, &mut self.budget);
        let wants = (0..).zip(wanted).map(|(row, value)| Want { row, value });
        let wants: Box<[Want]> = wants.filter(|want| want.value.is_known()).collect();
        self.tables.want(table, wants.iter().map(|want| want.value));
        let awaited = self.tables[table].variables().filter(|it| sketch.unused.awaits(hole, it.0));
        let is_bare = self.start.bare_hole == Some(hole);
        Goal {
            table,
            wants,
            opening: None,
            barred: is_bare.then_some(Rule::Scheme).into_iter().collect(),
            expected: awaited.fold(0, |uses, (_, leaf)| uses | leaf.uses),
            sorts: Sorts::default(),
            depth: sketch.depth,
        }
    }
}
