//! Finds what in a solution the examples give no reason for, by running them on variants of it.
//!
//! An answer pays for each argument that it ignores, so `(if (<= id 0) name (* count cents))` can
//! rank above `(* count cents)`, although no example takes its first branch.

use std::sync::LazyLock;

use annai_kanren::{Atom, Value};
use annai_problem::{Argument, Problem};

use super::{Case, FUEL, FUEL_PER_SIZE};
use crate::compile::as_call;
use crate::runtime::{Datum, Function, Halt, HoleId, NodeId};
use crate::search::Search;

/// A variant may take this many times the steps of the solution on a case, and a few more.
const SLOWDOWN: usize = 4;
/// The variants that are tried for one solution, which bounds the time for a very long one.
const MAX_VARIANTS: usize = 2000;
/// The atoms of a result that are looked at.
const MAX_PARTS: usize = 4096;

/// The library's idioms, each of which counts as one form.
static IDIOMS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    Function::all()
        .filter(|it| it.name.starts_with('('))
        .filter_map(|it| it.name.parse().ok())
        .collect()
});

/// The positions that lead from a form to one of its parts.
type Path = Vec<usize>;

/// What a program does on a case. Only the key of its result is kept, since its cells are released.
#[derive(Clone, Copy)]
struct Run {
    case: Case,
    result: Result<u64, Halt>,
    fuel: usize,
}

/// `nodes` are the compiled `fillings` of the holes that examples reach, and `runs` what they give:
/// on each example, and then on each probe.
pub(crate) struct Trial<'a> {
    search: &'a mut Search,
    fillings: Vec<Value>,
    nodes: Vec<(HoleId, NodeId)>,
    runs: Vec<Run>,
}

impl<'a> Trial<'a> {
    pub(crate) fn new(search: &'a mut Search, fillings: &Value) -> Option<Self> {
        let fillings: Vec<Value> = fillings.as_list()?.into_iter().cloned().collect();
        let cases = [&search.start.sketch.cases[..], &search.start.probes].concat();
        let mut trial = Self { search, fillings, nodes: Vec::new(), runs: Vec::new() };
        for (hole, filling) in (0..).zip(trial.fillings.clone()) {
            if filling != trial.search.start.unreached {
                let node = trial.compile(hole, &filling)?;
                trial.nodes.push((hole, node));
            }
        }
        for (index, case) in cases.into_iter().enumerate() {
            let is_probe = index >= trial.search.start.sketch.cases.len();
            let most = if is_probe {
                FUEL + FUEL_PER_SIZE * case.size
            } else {
                trial.search.start.max_fuel
            };
            let (result, steps) = trial.run(case, most);
            trial.runs.push(Run { case, result, fuel: most.min(FUEL + SLOWDOWN * steps) });
        }
        Some(trial)
    }

    pub(crate) fn into_fillings(self) -> Value {
        Value::list(self.fillings)
    }

    fn compile(&mut self, hole: HoleId, text: &Value) -> Option<NodeId> {
        let place = &self.search.runtime.holes[hole as usize];
        let (scope, is_test) = (place.scope.clone(), place.is_test);
        self.search.runtime.compile(text, &scope, is_test).ok()
    }

    /// The result of a case and its steps, which are not the search's work.
    fn run(&mut self, case: Case, fuel: usize) -> (Result<u64, Halt>, usize) {
        let runtime = &mut self.search.runtime;
        let (mark, before) = (runtime.heap.mark(), runtime.steps);
        runtime.unknowns.clear();
        let result = runtime.evaluate(case.node, case.environment, &self.nodes, fuel);
        runtime.heap.release(mark);
        (result.map(Datum::key), std::mem::replace(&mut runtime.steps, before) - before)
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
        let start = &self.search.start;
        if start.sketch.has_slow_cases
            || self.runs[..start.sketch.cases.len()]
                .iter()
                .any(|it| it.result == Err(Halt::OutOfFuel))
        {
            return;
        }
        let mut allowance = 0..MAX_VARIANTS;
        for index in 0..self.nodes.len() {
            let hole = self.nodes[index].0;
            let function = self.search.runtime.holes[hole as usize].scope.function.as_ref();
            let function = function.map(|it| self.search.runtime.code.symbol(it.name));
            while let Some(smaller) =
                smaller_forms(&self.fillings[hole as usize].clone(), function.as_ref())
                    .zip(&mut allowance)
                    .map(|(variant, _)| variant)
                    .find(|variant| self.changes(index, variant, 1).is_some_and(|it| it.is_empty()))
            {
                let Some(node) = self.compile(hole, &smaller) else { break };
                (self.nodes[index].1, self.fillings[hole as usize]) = (node, smaller);
            }
        }
    }

    /// For each example that has one, a constant which stands in its result, and for it alone.
    pub(crate) fn recited(&mut self, problem: &Problem) -> Vec<Value> {
        let (examples, mut recited) = (self.search.start.sketch.cases.len(), Vec::new());
        self.runs.truncate(examples);
        let stand_in = Value::symbol(" stand-in");
        for index in 0..self.nodes.len() {
            let filling = self.fillings[self.nodes[index].0 as usize].clone();
            for constant in constants(&filling, problem) {
                let variant = with_constant(&filling, &constant, &stand_in);
                let Some(&[position]) = self.changes(index, &variant, 2).as_deref() else {
                    continue;
                };
                let example = &problem.examples()[self.runs[position].case.example];
                let mut arguments = example.arguments.iter().filter_map(Argument::as_data);
                if holds(&example.result, &constant) && !arguments.any(|it| holds(it, &constant)) {
                    recited.push((position, constant));
                }
            }
        }
        recited.sort_by_key(|&(position, _)| position);
        recited.dedup_by_key(|&mut (position, _)| position);
        recited.into_iter().map(|(_, constant)| constant).filter(|_| examples > 1).collect()
    }
}

fn holds(whole: &Value, atom: &Value) -> bool {
    whole.parts().take(MAX_PARTS).any(|part| part == atom)
}

/// The distinct atoms that `filling` writes out, but for those that the problem's definitions have
/// too, and those that base cases give.
fn constants(filling: &Value, problem: &Problem) -> indexmap::IndexSet<Value> {
    let is_usual = |atom: &&Value| {
        matches!(atom, Value::Atom(Atom::Nil | Atom::Boolean(_) | Atom::Keyword(_)))
            || matches!(atom, Value::Atom(Atom::String(text)) if text.is_empty())
            || matches!(atom.as_i64(), Some(-1..=1))
            || problem.definitions().iter().any(|definition| holds(definition.value(), atom))
    };
    let expressions = expressions(filling, &[]).into_iter().map(|(_, part)| part);
    let data = expressions.filter_map(|part| match as_call(part) {
        Some(("quote", datum)) => datum.first().copied(),
        _ => Some(part).filter(|it| it.as_atom().is_some() && it.as_symbol().is_none()),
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
        replaced(
            &filling,
            &path,
            Some(&Value::list([Value::symbol("quote"), datum.map_atoms(swap)])),
        )
    })
}

/// The paths to the gaps of `idiom`, if `form` is an instance of it.
fn gaps(idiom: &Value, form: &Value) -> Option<Vec<Path>> {
    let (mut gaps, mut pending) = (Vec::new(), vec![(idiom, form, Path::new())]);
    while let Some((pattern, part, path)) = pending.pop() {
        if pattern.as_symbol().is_some_and(|name| name.starts_with('$')) {
            gaps.push(path);
        } else if pattern.as_pair().is_some() {
            let (patterns, parts) = (pattern.as_list()?, part.as_list()?);
            if patterns.len() != parts.len() {
                return None;
            }
            let inner = patterns.into_iter().zip(parts).enumerate().rev();
            pending.extend(
                inner.map(|(at, (pattern, part))| (pattern, part, [&path[..], &[at]].concat())),
            );
        } else if pattern != part {
            return None;
        }
    }
    Some(gaps)
}

/// The paths from `form` to its operands, which are the parts that are expressions.
fn operands(form: &Value) -> Vec<Path> {
    if let Some(gaps) = IDIOMS.iter().find_map(|idiom| gaps(idiom, form)) {
        return gaps;
    }
    let items = form.as_list().unwrap_or_default();
    let last = items.len().saturating_sub(1);
    let clauses = |at: usize| {
        let all = items.get(at).and_then(|it| it.as_list()).unwrap_or_default();
        let is_guard =
            |index: usize| index > 0 && matches!(all[index - 1], Value::Atom(Atom::Keyword(_)));
        let of_clause = |index: usize| match part_at(all[index], &[1, 0]).and_then(Value::as_symbol)
        {
            _ if is_guard(index) => vec![at, index],
            Some("in-list" | "in-naturals") => vec![at, index, 1, 1],
            _ => vec![at, index, 1],
        };
        (0..all.len())
            .filter(|&it| is_guard(it) || all[it].as_pair().is_some())
            .map(of_clause)
            .collect::<Vec<_>>()
    };
    match items.first().and_then(|head| head.as_symbol()).unwrap_or_default() {
        "quote" => Vec::new(),
        "lambda" | "let" => vec![vec![last]],
        "match" => [vec![1]].into_iter().chain((2..=last).map(|clause| vec![clause, 1])).collect(),
        "for/fold" => [clauses(1), clauses(2), vec![vec![last]]].concat(),
        head if head.starts_with("for/") => [clauses(1), vec![vec![last]]].concat(),
        _ => (1..=last).map(|operand| vec![operand]).collect(),
    }
}

fn part_at<'a>(form: &'a Value, path: &[usize]) -> Option<&'a Value> {
    path.iter().try_fold(form, |form, &index| form.as_list()?.get(index).copied())
}

/// `form` and the expressions in it, outermost first, but for the arguments of the `opaque` functions.
fn expressions<'a>(form: &'a Value, opaque: &[&Value]) -> Vec<(Path, &'a Value)> {
    let (mut found, mut done) = (vec![(Path::new(), form)], 0);
    while let Some((path, outer)) = found.get(done).cloned() {
        done += 1;
        if outer.as_pair().is_some_and(|(head, _)| !opaque.contains(&head)) {
            let inner = operands(outer).into_iter();
            found.extend(
                inner.filter_map(|it| Some(([&path[..], &it].concat(), part_at(outer, &it)?))),
            );
        }
    }
    found
}

/// `form` with `part` at `path`, or without the part that is there. A path is as long as an answer
/// is deep, which is bounded.
fn replaced(form: &Value, path: &[usize], part: Option<&Value>) -> Value {
    let Some((&position, rest)) = path.split_first() else { return part.unwrap_or(form).clone() };
    let items = form.as_list().unwrap_or_default().into_iter().enumerate();
    let items = items.filter_map(|(index, item)| match rest {
        _ if index != position => Some(item.clone()),
        [] => part.cloned(),
        _ => Some(replaced(item, rest, part)),
    });
    Value::list(items.collect::<Vec<_>>())
}

/// The variants of `filling` in which a form gives way to an expression within it, or a `match` has
/// lost a clause. What makes a recursion end stays: the arguments of its calls, and its first test.
fn smaller_forms<'a>(
    filling: &'a Value,
    function: Option<&'a Value>,
) -> impl Iterator<Item = Value> {
    let loops = filling
        .parts()
        .filter_map(|part| as_call(part).filter(|it| it.0 == "let")?.1.first().copied());
    let recursive: Vec<&Value> = loops.chain(function).collect();
    expressions(filling, &recursive).into_iter().flat_map(move |(path, form)| {
        let (head, operands) = as_call(form).unwrap_or_default();
        let outer = path.split_last().and_then(|(_, outer)| part_at(filling, outer));
        let is_first_test =
            head == "if" && outer.is_none_or(|it| as_call(it).is_some_and(|it| it.0 == "let"));
        let recurs = |part: &Value| part.parts().any(|it| recursive.contains(&it));
        let inner = expressions(form, &recursive).into_iter().skip(1).map(|(_, inner)| inner);
        let inner = inner.filter(|inner| !(is_first_test && recurs(inner)));
        let mut edits: Vec<_> = inner.map(|inner| (path.clone(), Some(inner))).collect();
        if head == "match" && operands.len() > 2 {
            edits
                .extend((2..=operands.len()).map(|clause| ([&path[..], &[clause]].concat(), None)));
        }
        edits.into_iter().map(move |(path, part)| replaced(filling, &path, part))
    })
}
