//! Runs the text of an answer with the search's own evaluator, for data that would take the
//! checker too long.

use annai_kanren::{Document, Source, Value};
use annai_problem::{Definition, Example, Problem};
use annai_synth::QuickRunner;

use crate::eval::Runtime;

/// An example that takes longer is left to the checker, which minds the time limit.
const FUEL: usize = 100_000;

/// A problem's definitions, completed by an answer and compiled.
pub(crate) fn load(problem: &Problem, answer: &str) -> Option<Runtime> {
    let answer = Document::read(&Source::new("<answer>", answer)).ok()?;
    let helpers =
        problem.definitions().iter().filter(|definition| !definition.has_hole()).cloned().map(Ok);
    let definitions: Result<Vec<_>, _> =
        helpers.chain(answer.forms().map(Definition::read)).collect();
    let mut runtime = Runtime::new();
    runtime.load(&definitions.ok()?, |_, _| {}).ok()?;
    Some(runtime)
}

fn result(runtime: &mut Runtime, example: &Example) -> Option<Value> {
    let name = runtime.code.name(&example.function);
    let mut call = vec![runtime.global(*runtime.code.globals.get(&name)?)?];
    for argument in &example.arguments {
        call.push(runtime.heap.import(argument.as_data()?));
    }
    let result = runtime.call(&call, FUEL).ok()?;
    runtime.heap.export(result)
}

impl QuickRunner for Runtime {
    fn passes(&mut self, example: &Example) -> bool {
        let mark = self.heap.mark();
        let passes = result(self, example).is_some_and(|result| result == example.result);
        self.heap.release(mark);
        passes
    }
}
