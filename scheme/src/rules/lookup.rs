//! The rule that takes a whole expression from the table.

use annai_kanren::Value;
use annai_synth::Length;

use super::{Clause, Queue, Rule, Task};
use crate::eval::HoleId;
use crate::goal::{SketchId, Want};
use crate::library::quoted;
use crate::rank::WEIGHTS;
use crate::sketch::Fit;
use crate::table::{EntryId, Traits};
use crate::value::{Datum, Sort};

pub(super) const CLAUSES: &[Clause] =
    &[Clause::new("tableo", 0.0, |_, _| true, |task| task.start(Lookup)).leaf()];

struct Lookup;

/// An entry, or else the wanted value written out.
type Witness = Option<EntryId>;

/// What is added to the length of a constant that only one row vouches for.
pub(super) fn lone_constant(value: Datum) -> Length {
    if value.as_integer().is_some_and(|number| number != 0) {
        WEIGHTS.constant.for_one_row
    } else {
        Length::ZERO
    }
}

/// What makes an expression whose first value is `value` less likely for this goal in particular.
fn surcharge(task: &Task, traits: &Traits, value: Datum) -> Length {
    let is_base_case =
        task.goal.opening.is_some_and(|(_, hole)| task.tables.runtime.holes[hole].is_base_case);
    let is_lone = traits.uses == 0 && !is_base_case && !task.goal.has_several_values();
    Length::from(task.table().body.as_ref().map_or(0, |body| body.detour(traits.uses)))
        + task.neglect(traits, 1.0)
        + if is_lone { lone_constant(value) } else { Length::ZERO }
}

fn length_of(task: &Task, id: EntryId) -> Length {
    task.entry(id).length() + surcharge(task, &task.entry(id).traits, task.column(id)[0])
}

/// Proposes an entry for an open hole, if the examples can still be run through the sketch.
fn try_filling(
    task: &mut Task,
    queue: &mut Queue<Lookup>,
    opening: (SketchId, HoleId),
    id: EntryId,
) {
    let (weights, entry, length) = (WEIGHTS.lookup, *task.entry(id), length_of(task, id));
    let (hole, is_data) = (&task.tables.runtime.holes[opening.1], !entry.sorts.only(Sort::BOOLEAN));
    if length >= task.max_length || hole.is_test && is_data {
        return;
    }
    let score = weights.per_length * length.0 - weights.discount
        + weights.data_as_test * f32::from(hole.is_tested && is_data);
    let fit = task.sketches.fit(task.tables, opening, entry.node);
    let sketch = &task.sketches.open[opening.0];
    match fit {
        Fit::Fails => {}
        Fit::Slow => queue.propose(Some(id), length, score + weights.slow),
        Fit::Passes if sketch.open.len() > 1 || sketch.has_slow_cases => {
            queue.propose(Some(id), length, score)
        }
        Fit::Passes => {
            let slack =
                task.slack + sketch.unused.most(opening.1, task.sketches.start.price_of_neglect);
            queue.propose_sure(Some(id), length, Length::ZERO, slack);
        }
    }
}

impl Rule for Lookup {
    type Witness = Witness;

    /// Proposes the goal's value, if it has just one. A pair needs two rows to vouch for it.
    fn begin(&mut self, task: &mut Task, queue: &mut Queue<Self>) {
        let goal = task.goal;
        let Some(Want { value, .. }) = goal.definite().next() else { return };
        if value.is_pair() && !goal.has_several_values()
            || !goal.definite().all(|want| want.value.equals(value))
        {
            return;
        }
        let length = task.literal_length(value) + surcharge(task, &Traits::default(), value);
        if goal.is_closed() {
            queue.propose_sure(None, length, Length::ZERO, task.slack);
        } else if task.tables.grammar.fixed.iter().all(|leaf| leaf.values[0] != value) {
            queue.propose(None, length, WEIGHTS.lookup.literal.at(length));
        }
    }

    fn look_up(&mut self, task: &Task, queue: &mut Queue<Self>) -> bool {
        let (goal, table) = (task.goal, task.table());
        let column = || goal.wants.iter().map(|want| want.value);
        let is_whole = goal.is_closed() && goal.wants.len() == table.rows;
        let is_indexed =
            is_whole && !task.tables.grammar.has_contexts && table.is_indexed(column(), goal.sorts);
        if let Some(id) = is_indexed.then(|| table.find(column())).flatten() {
            queue.propose_sure(Some(id), length_of(task, id), Length::ZERO, Length::ZERO);
        }
        is_indexed
    }

    #[inline]
    fn inspect(&mut self, task: &mut Task, queue: &mut Queue<Self>, id: EntryId) -> usize {
        let (goal, entry, column) = (task.goal, task.entry(id), task.column(id));
        if !goal.sorts.values.is_empty() && !entry.sorts.has(goal.sorts.values)
            || entry.sorts.has(Sort::PROCEDURE)
        {
            return 0;
        }
        let misses =
            |want: &Want| !want.admits(column[want.row]) && want.binds(task.table(), entry);
        if let Some(miss) = goal.wants.iter().position(misses) {
            return 1 + miss;
        }
        match goal.opening {
            None => queue.propose_sure(Some(id), length_of(task, id), Length::ZERO, task.slack),
            Some(opening) => try_filling(task, queue, opening, id),
        }
        goal.wants.len()
    }

    fn answer(&self, task: &mut Task, witness: Witness) -> Option<Value> {
        match witness {
            Some(id) => task.written(id),
            None => task.heap().export(task.goal.definite().next()?.value).map(quoted),
        }
    }
}
