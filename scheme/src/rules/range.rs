//! The rule that undoes `range`, where each list counts up by one.

use annai_kanren::Value;

use super::{Clause, Queue, Rule, Task};
use crate::library::function;
use crate::rank::WEIGHTS;
use crate::value::Datum;

pub(super) const CLAUSES: &[Clause] = &[Clause::new(
    "unrangeo",
    WEIGHTS.position.range_clause,
    |_, goal| goal.wants_lists(),
    |task| task.start(Range),
)
.undoing(function!("(range $0 (add1 $1))"))];

struct Range;

impl Rule for Range {
    type Witness = ();
    const SCANS: bool = false;

    fn begin(&mut self, task: &mut Task, queue: &mut Queue<Self>) {
        let (goal, heap) = (task.goal, task.heap());
        let counts_up = |item: Datum, next: Datum| {
            item.as_integer().is_some_and(|item| next.as_integer() == Some(item + 1))
        };
        let have_starts = goal
            .definite()
            .all(|want| heap.items(want.value).next().and_then(Datum::as_integer).is_some());
        if have_starts && goal.wants_chains(heap, counts_up) {
            queue.propose((), task.own_length, 0.0);
        }
    }

    fn answer(&self, task: &mut Task, (): ()) -> Option<Value> {
        let (goal, heap) = (task.goal, task.heap());
        let ends = [
            goal.map(|want| heap.items(want.value).next())?,
            goal.map(|want| heap.items(want.value).last())?,
        ];
        Some(Value::list(ends.map(|wants| task.part(wants))))
    }
}
