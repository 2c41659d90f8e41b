//! Decides which function is searched for, and in what order its helpers are bound.

use annai_problem::ProblemErrorKind::{Expected, Recursion, TwoFunctions};
use annai_problem::{Access, Definition, Example, Problem, ProblemError};
use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};

use super::code::{Globals, Instruction, Meaning};
use super::compiler::compile;

/// Definitions are known by their index in the problem.
pub(super) struct Plan {
    pub(super) module: Module,
    /// The function that the rows call.
    pub(super) main: usize,
    /// The definitions that `main` may use, each after those that it uses itself.
    pub(super) helpers: Vec<usize>,
}

/// Compiled definitions. `globals` refers to each by its index in `code`.
pub(super) struct Module {
    pub(super) globals: Globals,
    pub(super) code: Vec<Vec<Instruction>>,
}

impl Module {
    fn compile(definitions: &[Definition]) -> Result<Self, ProblemError> {
        let numbered = definitions.iter().enumerate();
        let globals = numbered
            .map(|(number, it)| (it.name().to_owned(), Meaning::of_definition(it, number)))
            .collect();
        let code = definitions.iter().map(|definition| match definition.access {
            Access::Idle => Ok(Vec::new()),
            _ => compile(definition, &globals),
        });
        Ok(Self { code: code.collect::<Result<_, _>>()?, globals })
    }

    /// The index of the definition with this name, unless it is a constant.
    fn number_of(&self, name: &str) -> Option<usize> {
        match self.globals.get(name)? {
            Meaning::Definition(number) => Some(*number),
            _ => None,
        }
    }
}

impl Plan {
    pub(super) fn new(problem: &Problem) -> Result<Self, ProblemError> {
        let definitions = problem.definitions();
        let module = Module::compile(definitions)?;
        let order = dependency_order(&module).map_err(|number| {
            let definition = &definitions[number];
            Recursion(definition.name().into()).at(definition.place().clone())
        })?;
        let open = depending_on(&module, &order, |number| definitions[number].has_hole());
        let main = main_function(problem, &module, &open)?;
        let callers = depending_on(&module, &order, |number| number == main);
        let mut helpers = order;
        // A constant is written out where it is used.
        helpers.retain(|&number| !callers[number] && definitions[number].constant.is_none());
        helpers.retain(|&number| definitions[number].access != Access::Idle);
        // A hole in a helper can call only the helpers that are bound before it.
        helpers.sort_by_key(|&number| open[number]);
        Ok(Self { module, main, helpers })
    }
}

fn uses(code: &[Instruction]) -> impl Iterator<Item = usize> {
    code.iter().filter_map(|instruction| match instruction {
        Instruction::Global(number) => Some(*number),
        _ => None,
    })
}

/// Each definition after those that it uses, or else one that uses itself.
fn dependency_order(module: &Module) -> Result<Vec<usize>, usize> {
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<NodeIndex> = module.code.iter().map(|_| graph.add_node(())).collect();
    for (code, &user) in module.code.iter().zip(&nodes) {
        graph.extend_with_edges(uses(code).map(|used| (nodes[used], user)));
    }
    let order = toposort(&graph, None).map_err(|cycle| cycle.node_id().index())?;
    Ok(order.into_iter().map(NodeIndex::index).collect())
}

/// For each definition, whether it is marked or uses, however indirectly, one that is.
fn depending_on(module: &Module, order: &[usize], is_marked: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut depends = vec![false; order.len()];
    for &number in order {
        depends[number] = is_marked(number) || uses(&module.code[number]).any(|used| depends[used]);
    }
    depends
}

/// The one checked function whose result depends on a hole, or else the first that is checked.
fn main_function(problem: &Problem, module: &Module, open: &[bool]) -> Result<usize, ProblemError> {
    let called = |example: &Example| module.number_of(&example.function);
    let is_open = |example: &&Example| called(example).is_some_and(|number| open[number]);
    let mut open_examples = problem.examples().iter().filter(is_open);
    let first = open_examples.next().unwrap_or(&problem.examples()[0]);
    if let Some(other) = open_examples.find(|other| other.function != first.function) {
        return Err(TwoFunctions.between(&other.place, &first.place));
    }
    called(first).ok_or_else(|| Expected("a call of a function").at(first.place.clone()))
}
