//! The rule that finds which items of a list were kept, from a list of them or from their sum.

use annai_kanren::Value;
use annai_synth::Length;

use super::task::gap;
use super::{Clause, Queue, Rule, Task};
use crate::goal::{Part, Want};
use crate::library::{FunctionId, function, instantiate, keyword};
use crate::rank::WEIGHTS;
use crate::table::EntryId;
use crate::value::{Datum, Heap, Sort};

pub(super) const CLAUSES: &[Clause] = &[
    Clause::new(
        "unfiltero",
        WEIGHTS.filter.clause,
        |_, goal| goal.wants_lists(),
        |task| task.start(Filter::Listed),
    )
    .undoing(function!("filter")),
    Clause::new(
        "unsumo",
        WEIGHTS.filter.sum_clause,
        |_, goal| goal.wants_numbers(),
        |task| task.start(Filter::Summed),
    )
    .undoing(SUM),
];

const SUM: FunctionId = function!("(apply + $0)");
/// Among more items, some have nearly any sum.
const MAX_ADDENDS: usize = 9;
/// The rows that it counts as reading: to fail, and else for each want.
const ROWS_READ: [usize; 2] = [6, 60];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Filter {
    Listed,
    Summed,
}

/// Which items are taken to have been kept, where several choices give the same result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Alignment {
    Earliest,
    Latest,
}

/// The list, the entry whose items the test looks at, and the alignment.
type Witness = (EntryId, EntryId, Alignment);

/// Whether each item of `source` is kept, if `result` is a subsequence of it.
fn kept(heap: &Heap, source: Datum, result: Datum, alignment: Alignment) -> Option<Vec<bool>> {
    let [mut source, mut result] =
        [source, result].map(|list| heap.items(list).collect::<Vec<_>>());
    if alignment == Alignment::Latest {
        source.reverse();
        result.reverse();
    }
    let mut result = result.into_iter().peekable();
    let mut kept: Vec<bool> =
        source.iter().map(|item| result.next_if(|next| next.equals(*item)).is_some()).collect();
    if alignment == Alignment::Latest {
        kept.reverse();
    }
    result.next().is_none().then_some(kept)
}

/// The same, if `result` is the sum of some of them.
fn added(heap: &Heap, source: Datum, result: Datum, alignment: Alignment) -> Option<Vec<bool>> {
    let count = heap.length(source).filter(|&count| count <= MAX_ADDENDS)?;
    // The index of a sum has a bit for each item in it.
    let mut sums = vec![0_i128];
    for item in heap.items(source) {
        let item = i128::from(item.as_integer()?);
        (0..sums.len()).for_each(|subset| sums.push(sums[subset] + item));
    }
    let total = i128::from(result.as_integer()?);
    let subset = match alignment {
        Alignment::Earliest => sums.iter().position(|&sum| sum == total),
        Alignment::Latest => sums.iter().rposition(|&sum| sum == total),
    }?;
    Some((0..count).map(|item| subset >> item & 1 == 1).collect())
}

fn is_subsequence(heap: &Heap, source: Datum, result: Datum) -> bool {
    let mut source_items = heap.items(source);
    source.is_list() && heap.items(result).all(|item| source_items.any(|other| other.equals(item)))
}

impl Filter {
    /// For each want, which items of the entry `list` make it up.
    fn keeps(self, task: &Task, list: EntryId, alignment: Alignment) -> Option<Vec<Vec<bool>>> {
        let (column, select) = (task.column(list), if self == Self::Summed { added } else { kept });
        task.goal
            .definite()
            .map(|want| select(task.heap(), column[want.row], want.value, alignment))
            .collect()
    }

    fn propose(self, task: &Task, queue: &mut Queue<Filter>, id: EntryId, score: f32) {
        let (entry, filter) = (task.entry(id), task.tables.grammar.length_of(function!("filter")));
        let of_filter = filter.filter(|_| self == Self::Summed).unwrap_or(Length::ZERO);
        let (length, score) = (
            task.own_length + of_filter + entry.length(),
            score + WEIGHTS.filter.source.at(entry.length()),
        );
        // The test may look at the items from before a `map`, which can tell it more.
        let source =
            task.table().unmap(entry, &task.tables.runtime.code).map_or(id, |(source, _)| source);
        queue.propose((id, source, Alignment::Earliest), length, score);
        if self.keeps(task, id, Alignment::Earliest) != self.keeps(task, id, Alignment::Latest) {
            queue.propose(
                (id, source, Alignment::Latest),
                length,
                score + WEIGHTS.filter.latest_alignment,
            );
        }
    }

    #[inline]
    fn inspect_list(self, task: &Task, queue: &mut Queue<Filter>, id: EntryId) -> usize {
        let (goal, entry, column) = (task.goal, task.entry(id), task.column(id));
        if !entry.sorts.items.intersects(goal.sorts.items)
            || entry.traits.is_built && entry.is_record
        {
            return 0;
        }
        if !goal.definite().all(|want| is_subsequence(task.heap(), column[want.row], want.value))
            || goal.definite().all(|want| want.value.equals(column[want.row]))
        {
            return ROWS_READ[0];
        }
        self.propose(task, queue, id, WEIGHTS.filter.on_records * f32::from(goal.is_record()));
        ROWS_READ[1] * goal.wants.len()
    }

    #[inline]
    fn inspect_addends(self, task: &Task, queue: &mut Queue<Filter>, id: EntryId) -> usize {
        let entry = task.entry(id);
        let is_plain = !entry.is_record
            && !entry.traits.is_built
            && entry.traits.length <= WEIGHTS.filter.longest_addends;
        if !entry.sorts.holds_only(Sort::INTEGER) || !is_plain {
            return 0;
        }
        let keeps = self.keeps(task, id, Alignment::Earliest).unwrap_or_default();
        let is_several = |kept: &Vec<bool>| kept.iter().filter(|&&is_kept| is_kept).count() > 1;
        if keeps.iter().any(is_several) && keeps.concat().contains(&false) {
            self.propose(task, queue, id, 0.0);
        }
        ROWS_READ[1] * task.goal.wants.len()
    }
}

impl Rule for Filter {
    type Witness = Witness;

    #[inline]
    fn inspect(&mut self, task: &mut Task, queue: &mut Queue<Self>, id: EntryId) -> usize {
        match self {
            Self::Listed => self.inspect_list(task, queue, id),
            Self::Summed => self.inspect_addends(task, queue, id),
        }
    }

    /// The expression with a gap for its test, then that gap, and then its goal.
    fn answer(&self, task: &mut Task, (list, source, alignment): Witness) -> Option<Value> {
        let (inner, mut wants) = (task.tables.body(task.goal.table, source)?, Vec::new());
        let body = task.tables[inner].body.as_ref()?;
        for (want, kept) in task.goal.definite().zip(self.keeps(task, list, alignment)?) {
            wants.extend(
                body.rows_of(want.row)
                    .zip(kept)
                    .map(|(row, is_kept)| Want { row, value: Datum::boolean(is_kept) }),
            );
        }
        let runtime = &task.tables.runtime;
        let item = match task.table().unmap(task.entry(list), &runtime.code) {
            Some((_, mapped)) if list != source => runtime.write(mapped)?,
            _ => runtime.code.symbol(body.variables[0].clause.name),
        };
        let clauses =
            Value::list(task.for_clauses(inner)?.into_iter().chain([keyword("when"), gap(0)]));
        let items = instantiate("for/list", &[clauses, item]);
        let expression =
            if *self == Self::Summed { instantiate(SUM.text, &[items]) } else { items };
        Some(Value::list([expression, gap(0), task.last_part(inner, wants, Part::Any, list)]))
    }
}
