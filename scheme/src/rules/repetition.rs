//! The rule that undoes `make-list`, where each list repeats one item.

use annai_kanren::Value;

use super::{Clause, Queue, Rule, Task};
use crate::goal::Want;
use crate::library::function;
use crate::rank::WEIGHTS;
use crate::value::Datum;

pub(super) const CLAUSES: &[Clause] = &[Clause::new(
    "unrepeato",
    WEIGHTS.position.repeat_clause,
    |_, goal| goal.wants_lists(),
    |task| task.start(Repetition),
)
.undoing(function!("make-list"))];

struct Repetition;

impl Rule for Repetition {
    type Witness = ();
    const SCANS: bool = false;

    fn begin(&mut self, task: &mut Task, queue: &mut Queue<Self>) {
        if task.goal.wants_chains(task.heap(), Datum::equals) {
            queue.propose((), task.own_length, 0.0);
        }
    }

    fn answer(&self, task: &mut Task, (): ()) -> Option<Value> {
        let (goal, heap) = (task.goal, task.heap());
        let counts = goal.map(|want| heap.length(want.value).map(Datum::count))?;
        let items = goal
            .definite()
            .filter_map(|want| Some(Want { value: heap.items(want.value).next()?, ..want }));
        Some(Value::list([counts, items.collect()].map(|wants| task.part(wants))))
    }
}
