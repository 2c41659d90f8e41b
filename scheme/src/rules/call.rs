//! The rule that makes a recursive call, with a hole for one or all of the arguments that do not
//! steer the recursion.

use annai_kanren::Value;
use annai_problem::HOLE;
use indexmap::IndexSet;

use super::{Clause, Frequency, Queue, Rule, Task};
use crate::library::as_call;
use crate::rank::WEIGHTS;

pub(super) const CLAUSES: &[Clause] = &[Clause::new(
    "callo",
    WEIGHTS.recursion.call_clause,
    |_, goal| !goal.is_closed(),
    |task| task.start(Calls::default()),
)
.in_sketch(Frequency::Often)];

/// The calls that have been proposed.
#[derive(Default)]
struct Calls(IndexSet<Value>);

/// A plain call with holes, unless its `steering` argument is the `parameter` itself.
fn with_holes(call: &Value, steering: usize, parameter: &Value) -> Vec<Value> {
    let call = as_call(call)
        .filter(|(name, arguments)| *name != "for/list" && arguments[steering] != parameter);
    let Some((name, arguments)) = call else { return Vec::new() };
    let free: Vec<usize> = (0..arguments.len()).filter(|&index| index != steering).collect();
    let with = |holes: &[usize]| {
        let argument = |index| {
            if holes.contains(&index) {
                Value::symbol(HOLE)
            } else {
                Value::clone(arguments[index])
            }
        };
        Value::cons(Value::symbol(name), Value::list((0..arguments.len()).map(argument)))
    };
    free.chunks(1).chain([&free[..]]).filter(|holes| !holes.is_empty()).map(with).collect()
}

impl Rule for Calls {
    type Witness = usize;
    const SCANS: bool = false;

    fn begin(&mut self, task: &mut Task, queue: &mut Queue<Self>) {
        let (table, runtime) = (task.table(), &task.tables.runtime);
        let Some((function, tested)) =
            table.scope.function.as_ref().and_then(|own| Some((own, own.tested?)))
        else {
            return;
        };
        let parameter = runtime.code.symbol(table.scope.bindings[tested].name);
        for leaf in table.leaves.iter().filter(|leaf| leaf.is_call) {
            let Some(call) = runtime.write(leaf.node) else { continue };
            for call in with_holes(&call, tested - function.parameters.start, &parameter) {
                if let (index, true) = self.0.insert_full(call) {
                    queue.propose(
                        index,
                        leaf.length.into(),
                        WEIGHTS.recursion.open_call.at(leaf.length.into()),
                    );
                }
            }
        }
    }

    fn answer(&self, _: &mut Task, index: usize) -> Option<Value> {
        self.0.get_index(index).cloned()
    }
}
