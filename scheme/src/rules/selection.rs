//! The rule that takes a list from the table, and leaves a goal for a count or a position in it.

use annai_kanren::Value;

use super::task::gap;
use super::{Clause, Queue, Rule, Task};
use crate::goal::{Goal, Part, Want};
use crate::library::{FunctionId, function, instantiate};
use crate::rank::WEIGHTS;
use crate::table::{EntryId, Tables};
use crate::value::{Datum, Heap, Sort};

pub(super) const CLAUSES: &[Clause] =
    &[Clause::new("unselecto", WEIGHTS.position.select_clause, applies, |task| {
        task.start(Selection)
    })
    .undoing(function!("take"))];

const ROWS_READ: usize = 6;

/// A function of a list and a number, and the one number with which it gives a result.
type Selector = (FunctionId, fn(&Heap, Datum, Datum) -> Option<usize>);

const SELECTORS: [Selector; 3] = [
    (function!("take"), prefix_length),
    (function!("drop"), suffix_start),
    (function!("list-ref"), only_position),
];
/// What stands for those that give lists, where a constant count may pass the end.
const LENIENT: [FunctionId; 2] =
    [function!("(take $0 (min $1 (length $0)))"), function!("(drop $0 (min $1 (length $0)))")];

struct Selection;

fn applies(_: &Tables, goal: &Goal) -> bool {
    goal.is_closed()
        && goal.part != Part::Count
        && goal.wants.len() > 2
        && !goal.sorts.has(Sort::BOOLEAN)
}

fn prefix_length(heap: &Heap, list: Datum, prefix: Datum) -> Option<usize> {
    let mut items = heap.proper(list)?;
    heap.proper(prefix)?
        .all(|item| items.next().is_some_and(|own| own.equals(item)))
        .then(|| heap.length(prefix))?
}

fn suffix_start(heap: &Heap, list: Datum, suffix: Datum) -> Option<usize> {
    let start = heap.length(list)?.checked_sub(heap.length(suffix)?)?;
    heap.drop(list, start)?.equals(suffix).then_some(start)
}

fn only_position(heap: &Heap, list: Datum, item: Datum) -> Option<usize> {
    let mut positions = heap.proper(list)?.enumerate().filter(|(_, other)| other.equals(item));
    positions.next().filter(|_| positions.next().is_none()).map(|(position, _)| position)
}

fn counts(task: &Task, list: EntryId, selector: usize) -> Option<Vec<Want>> {
    let count =
        |want: Want| SELECTORS[selector].1(task.heap(), task.column(list)[want.row], want.value);
    // Most entries fail in the first row, before anything is allocated.
    count(*task.goal.wants.first()?)?;
    task.goal.map(|want| count(want).map(Datum::count))
}

/// The one count that serves all rows, if it may pass the end of some lists.
fn lenient_count(task: &Task, list: EntryId, counts: &[Want]) -> Option<Datum> {
    let most = counts.iter().map(|want| want.value).max_by_key(|count| count.as_count())?;
    let is_end =
        |want: &Want| task.heap().length(task.column(list)[want.row]) == want.value.as_count();
    counts.iter().all(|want| want.value == most || is_end(want)).then_some(most)
}

impl Rule for Selection {
    /// The list, whether the count may pass its end, and one of the [`SELECTORS`].
    type Witness = (EntryId, bool, usize);

    #[inline]
    fn inspect(&mut self, task: &mut Task, queue: &mut Queue<Self>, id: EntryId) -> usize {
        let (sorts, entry, grammar) = (task.goal.sorts, task.entry(id), &task.tables.grammar);
        let selectors = match entry.sorts.items {
            items if sorts.only(Sort::ANY_LIST) && items.intersects(sorts.items) => {
                0..LENIENT.len()
            }
            items if sorts.has(items) => LENIENT.len()..SELECTORS.len(),
            _ => return 0,
        };
        for selector in selectors {
            let Some(counts) = counts(task, id, selector) else { continue };
            let Some(own) = grammar.length_of(SELECTORS[selector].0) else { continue };
            let (witness, length) = ((id, false, selector), entry.length());
            let lenient = LENIENT.get(selector).and_then(|&function| grammar.length_of(function));
            if let Some(rest) = task.ready_length(&counts) {
                queue.propose_sure(witness, own + length, rest, task.slack);
            } else if let Some((own, count)) = lenient.zip(lenient_count(task, id, &counts)) {
                queue.propose_sure(
                    (id, true, selector),
                    own + length,
                    task.literal_length(count),
                    task.slack,
                );
            } else {
                queue.propose(witness, own + length, WEIGHTS.position.selected.at(length));
            }
        }
        ROWS_READ
    }

    /// The selection with a gap for its count, then that gap, and then its goal.
    fn answer(
        &self,
        task: &mut Task,
        (list, is_lenient, selector): Self::Witness,
    ) -> Option<Value> {
        let (mut counts, mut function) = (counts(task, list, selector)?, SELECTORS[selector].0);
        if is_lenient {
            let count = lenient_count(task, list, &counts)?;
            (counts, function) = (task.goal.map(|_| Some(count))?, LENIENT[selector]);
        }
        let expression = instantiate(function.text, &[task.written(list)?, gap(0)]);
        Some(Value::list([
            expression,
            gap(0),
            task.last_part(task.goal.table, counts, Part::Count, list),
        ]))
    }
}
