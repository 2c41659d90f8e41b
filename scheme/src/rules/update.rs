//! The rule that undoes `list-set`, where each result differs from a list in just one item.

use annai_kanren::Value;

use super::{Clause, Queue, Rule, Task};
use crate::goal::Want;
use crate::library::function;
use crate::rank::WEIGHTS;
use crate::table::EntryId;
use crate::value::Datum;

pub(super) const CLAUSES: &[Clause] = &[Clause::new(
    "unseto",
    WEIGHTS.position.update_clause,
    |_, goal| goal.wants_lists(),
    |task| task.start(Update),
)
.undoing(function!("list-set"))];

const ROWS_READ: usize = 4;

struct Update;

/// The position and the new item in each row.
fn changes(task: &Task, list: EntryId) -> Option<(Vec<Want>, Vec<Want>)> {
    let (column, heap) = (task.column(list), task.heap());
    let change = |want: Want| {
        let pairs = heap.items(column[want.row]).zip(heap.items(want.value));
        let mut changes = pairs.enumerate().filter(|(_, (old, new))| !old.equals(*new));
        let is_as_long = heap.length(column[want.row])? == heap.length(want.value)?;
        let (index, (_, value)) =
            is_as_long.then(|| changes.next())?.filter(|_| changes.next().is_none())?;
        Some((Want { value: Datum::count(index), ..want }, Want { value, ..want }))
    };
    task.goal.definite().map(change).collect()
}

impl Rule for Update {
    type Witness = EntryId;

    #[inline]
    fn inspect(&mut self, task: &mut Task, queue: &mut Queue<Self>, id: EntryId) -> usize {
        queue.is_open = task.table().level_of(id) <= WEIGHTS.position.last_level_updated;
        if changes(task, id).is_some()
            && task.goal.definite().any(|want| want.value.short_length() > 1)
        {
            let length = task.entry(id).length();
            queue.propose(id, task.own_length + length, WEIGHTS.position.updated.at(length));
        }
        ROWS_READ
    }

    fn answer(&self, task: &mut Task, list: EntryId) -> Option<Value> {
        let (positions, items) = changes(task, list)?;
        Some(Value::list([task.written(list)?, task.part(positions), task.part(items)]))
    }
}
