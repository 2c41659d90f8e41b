//! The rule that needs no witness: it undoes `cons`, its mirror image, or `reverse`.

use annai_kanren::Value;

use super::{Clause, Frequency, Queue, Rule, Task};
use crate::goal::{Goal, Part};
use crate::library::{function, reverse};
use crate::rank::WEIGHTS;
use crate::table::{Tables, Uses};
use crate::value::{Datum, Heap, Sort};

pub(super) const CLAUSES: &[Clause] = &[
    Clause::new("unconso", WEIGHTS.structure.cons_clause, may_be_pair, |task| {
        task.start(Structure::Cons)
    })
    .undoing(function!("cons"))
    .in_sketch(Frequency::EvenInBaseCase),
    Clause::new("unsnoco", WEIGHTS.structure.snoc_clause, is_full_list, |task| {
        task.start(Structure::Snoc)
    })
    .undoing(function!("(append $1 (list $0))")),
    Clause::new("unreverseo", WEIGHTS.structure.reverse_clause, is_list, |task| {
        task.start(Structure::Reverse)
    })
    .undoing(function!("reverse")),
];

#[derive(Clone, Copy)]
enum Structure {
    Cons,
    Snoc,
    Reverse,
}

fn may_be_pair(tables: &Tables, goal: &Goal) -> bool {
    let is_test = goal.opening.is_some_and(|(_, hole)| tables.runtime.holes[hole].is_test);
    goal.part.has_front()
        && (goal.sorts.only(Sort::PAIR) || goal.sorts.values.is_empty() && !is_test)
}

fn is_full_list(_: &Tables, goal: &Goal) -> bool {
    goal.part != Part::Reversed && goal.sorts.only(Sort::LIST)
}

fn is_list(_: &Tables, goal: &Goal) -> bool {
    goal.part != Part::Reversed && goal.wants_lists()
}

impl Rule for Structure {
    type Witness = ();
    const SCANS: bool = false;

    fn begin(&mut self, task: &mut Task, queue: &mut Queue<Self>) {
        let (goal, heap, is_record) = (task.goal, task.heap(), task.goal.is_record());
        let is_constant = |part: &dyn Fn(Datum) -> Option<Datum>| {
            let mut parts = goal.definite().map(|want| part(want.value).map(Datum::key));
            goal.has_several_values()
                && parts.next().is_some_and(|first| parts.all(|part| part == first))
        };
        let score = match self {
            Self::Cons if goal.sorts.values.is_empty() => WEIGHTS.structure.blind,
            Self::Cons if is_record || is_constant(&|list| heap.items(list).next()) => 0.0,
            // A record is taken apart from the front alone.
            Self::Snoc if is_record && goal.is_closed() => return,
            Self::Snoc if is_record || is_constant(&|list| heap.items(list).last()) => 0.0,
            Self::Reverse => 0.0,
            _ => WEIGHTS.structure.unprompted,
        };
        let is_field = is_record && goal.has_several_values() && goal.sorts.only(Sort::LIST);
        queue.propose(
            (),
            if is_field { WEIGHTS.structure.record_field } else { task.own_length },
            score,
        );
    }

    fn answer(&self, task: &mut Task, (): ()) -> Option<Value> {
        let mut part = |take: fn(&mut Heap, Datum) -> Option<Datum>, part| {
            let wants = task.goal.map(|want| take(&mut task.tables.runtime.heap, want.value))?;
            Some(task.subgoal(
                task.goal.table,
                wants,
                part,
                if part == Part::Reversed { 0 } else { Uses::MAX },
            ))
        };
        Some(match self {
            Self::Reverse => part(reverse, Part::Reversed)?,
            Self::Cons => Value::list([
                part(|heap, pair| heap.items(pair).next(), Part::Any)?,
                part(|heap, pair| heap.drop(pair, 1), Part::Any)?,
            ]),
            Self::Snoc => Value::list([
                part(|heap, list| heap.take(list, heap.length(list)? - 1), Part::Front)?,
                part(|heap, list| heap.items(list).last(), Part::Any)?,
            ]),
        })
    }
}
