//! Finds what in a solution the examples give no reason for, by running them on variants of it.
//!
//! An answer pays for each argument that it ignores, so `(if (<= id 0) name (* count cents))` can
//! rank above `(* count cents)`, although no example takes its first branch.

use annai_kanren::{Atom, Value};
use annai_problem::Problem;
use index_vec::Idx;
use indexmap::{IndexMap, IndexSet};

use super::Start;
use super::cases::Case;
use super::subexpressions::{expressions, replaced, smaller_forms};
use crate::eval::{Halt, HoleId, NodeId, Runtime};
use crate::library::{as_call, instantiate};
use crate::value::Datum;

/// A variant may take this many times the steps of the solution on a case, and a few more.
const SLOWDOWN: usize = 4;
const SPARE_FUEL: usize = 2000;
/// The variants that are tried for one solution, which bounds the time for a very long one.
const MAX_VARIANTS: usize = 2000;
/// The atoms of a result that are looked at.
const MAX_PARTS: usize = 4096;

/// What a program does on a case. Only the key of its result is kept, since its cells are released.
#[derive(Clone, Copy)]
struct Run {
    case: Case,
    result: Result<u64, Halt>,
    fuel: usize,
}

/// `nodes` are the compiled `fillings` of the holes that examples reach, and `runs` what they give:
/// on each example, and then on each probe.
pub(crate) struct Solution<'a> {
    runtime: &'a mut Runtime,
    start: &'a Start,
    pub(crate) fillings: Vec<Value>,
    nodes: Vec<(HoleId, NodeId)>,
    runs: Vec<Run>,
}

impl<'a> Solution<'a> {
    pub(crate) fn new(
        runtime: &'a mut Runtime,
        start: &'a Start,
        fillings: &Value,
    ) -> Option<Self> {
        let fillings: Vec<Value> = fillings.as_list()?.into_iter().cloned().collect();
        let mut solution = Self {
            runtime,
            start,
            fillings: fillings.clone(),
            nodes: Vec::new(),
            runs: Vec::new(),
        };
        for (hole, filling) in
            fillings.iter().enumerate().filter(|(_, filling)| **filling != start.unreached)
        {
            let node = solution.compile(HoleId::from_usize(hole), filling)?;
            solution.nodes.push((HoleId::from_usize(hole), node));
        }
        let examples = start.sketch.cases.iter().map(|&case| (case, start.fuel.most));
        for (case, most) in
            examples.chain(start.probes.iter().map(|&case| (case, case.usual_fuel())))
        {
            let (result, steps) = solution.run(case, most);
            solution.runs.push(Run { case, result, fuel: most.min(SPARE_FUEL + SLOWDOWN * steps) });
        }
        Some(solution)
    }

    fn compile(&mut self, hole: HoleId, text: &Value) -> Option<NodeId> {
        let place = &self.runtime.holes[hole];
        self.runtime.compile(text, &place.scope.clone(), place.is_test).ok()
    }

    /// The result of a case and its steps, which are not the search's work.
    fn run(&mut self, case: Case, fuel: usize) -> (Result<u64, Halt>, usize) {
        let (mark, before) = (self.runtime.heap.mark(), self.runtime.steps);
        self.runtime.unknowns.clear();
        let result = case.evaluate(self.runtime, &self.nodes, fuel);
        self.runtime.heap.release(mark);
        (result.map(Datum::key), std::mem::replace(&mut self.runtime.steps, before) - before)
    }

    /// The first few runs that go another way with `text` for the filling at `index` of the nodes.
    fn changes(&mut self, index: usize, text: &Value, most: usize) -> Option<Vec<usize>> {
        let node = self.compile(self.nodes[index].0, text)?;
        let own = std::mem::replace(&mut self.nodes[index].1, node);
        let changed = (0..self.runs.len()).filter(|&position| {
            let Run { case, result, fuel } = self.runs[position];
            result.is_ok() && self.run(case, fuel).0 != result
        });
        let changed = changed.take(most).collect();
        self.nodes[index].1 = own;
        Some(changed)
    }

    /// Cuts out each form and each clause without which all runs go the same way.
    pub(crate) fn prune(&mut self) {
        let examples = &self.runs[..self.start.sketch.cases.len()];
        if self.start.sketch.has_slow_cases
            || examples.iter().any(|run| run.result == Err(Halt::OutOfFuel))
        {
            return;
        }
        let mut allowance = 0..MAX_VARIANTS;
        for index in 0..self.nodes.len() {
            let hole = self.nodes[index].0;
            let function = self.runtime.holes[hole].scope.function.as_ref();
            let function = function.map(|function| self.runtime.code.symbol(function.name));
            while let Some((smaller, _)) =
                smaller_forms(&self.fillings[hole.index()].clone(), function.as_ref())
                    .zip(&mut allowance)
                    .find(|(variant, _)| self.changes(index, variant, 1) == Some(Vec::new()))
            {
                let Some(node) = self.compile(hole, &smaller) else { break };
                (self.nodes[index].1, self.fillings[hole.index()]) = (node, smaller);
            }
        }
    }

    /// For each example that has one, a constant which stands in its result, and for it alone.
    pub(crate) fn recited(&mut self, problem: &Problem) -> Vec<Value> {
        let (stand_in, mut recited) = (Value::symbol(" stand-in"), IndexMap::new());
        self.runs.truncate(self.start.sketch.cases.len());
        for index in 0..if self.runs.len() > 1 { self.nodes.len() } else { 0 } {
            let filling = self.fillings[self.nodes[index].0.index()].clone();
            for constant in constants(&filling, problem) {
                let variant = with_constant(&filling, &constant, &stand_in);
                let Some(&[position]) = self.changes(index, &variant, 2).as_deref() else {
                    continue;
                };
                let example = &problem.examples()[self.runs[position].case.example];
                if holds(&example.result, &constant)
                    && !example.data().any(|argument| holds(argument, &constant))
                {
                    recited.entry(position).or_insert(constant);
                }
            }
        }
        recited.into_values().collect()
    }
}

fn holds(whole: &Value, atom: &Value) -> bool {
    whole.parts().take(MAX_PARTS).any(|part| part == atom)
}

/// The distinct atoms that `filling` writes out, but for those that the problem's definitions have
/// too, and those that base cases give.
fn constants(filling: &Value, problem: &Problem) -> IndexSet<Value> {
    let is_usual = |atom: &&Value| {
        matches!(atom, Value::Atom(Atom::Nil | Atom::Boolean(_) | Atom::Keyword(_)))
            || matches!(atom, Value::Atom(Atom::String(text)) if text.is_empty())
            || matches!(atom.as_i64(), Some(-1..=1))
            || problem.definitions().iter().any(|definition| holds(definition.value(), atom))
    };
    let expressions = expressions(filling, &[]).into_iter().map(|(_, part)| part);
    let data = expressions.filter_map(|part| match as_call(part) {
        Some(("quote", datum)) => datum.first().copied(),
        _ => Some(part).filter(|part| part.as_atom().is_some() && part.as_symbol().is_none()),
    });
    let atoms = data.flat_map(Value::parts).filter(|part| part.as_atom().is_some());
    atoms.filter(|atom| !is_usual(atom)).cloned().collect()
}

/// `filling`, with the symbol `other` wherever it has `constant` as data.
fn with_constant(filling: &Value, constant: &Value, other: &Value) -> Value {
    let swap = |atom: &Atom| {
        if constant.as_atom() == Some(atom) { other.clone() } else { atom.clone().into() }
    };
    expressions(filling, &[]).into_iter().fold(filling.clone(), |filling, (path, part)| {
        let datum = match as_call(part) {
            Some(("quote", datum)) if datum.len() == 1 => datum[0],
            _ if part == constant && part.as_symbol().is_none() => part,
            _ => return filling,
        };
        replaced(&filling, &path, Some(&instantiate("quote", &[datum.map_atoms(swap)])))
    })
}
