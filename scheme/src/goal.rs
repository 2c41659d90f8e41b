//! What an expression must give.

use annai_kanren::Value;

use super::rules::{Rule, Rules};
use super::runtime::{Datum, HoleId, Runtime, mix};
use super::search::Search;
use super::sketch::SketchId;
use super::table::{Entry, Origin, Sorts, Table, TableId, Traits, Uses};

pub(super) type GoalId = usize;

/// No goal lies under more rules than this, which bounds the depth of an answer.
pub(super) const MAX_DEPTH: u16 = 160;
const MAX_FIELDS: usize = 24;

/// What a goal wants in one row of its table: this value, or any if it is [`Datum::ANY`]. If it is
/// [`Datum::FAILED`], the row may never be reached, and even an error will do.
#[derive(Clone, Copy)]
pub(super) struct Want {
    pub(super) row: u32,
    pub(super) value: Datum,
}

/// A goal is *closed* if any expression that gives its wants will do. An *open* one belongs to a
/// hole of a sketch, and its wants are only necessary.
#[derive(Clone)]
pub(super) struct Goal {
    pub(super) table: TableId,
    pub(super) wants: Box<[Want]>,
    pub(super) opening: Option<(SketchId, HoleId)>,
    /// The rules that would only undo the last one, or reach the same programs in another order.
    pub(super) barred: Rules,
    /// The variables that nothing else in the program is left to read.
    pub(super) expected: Uses,
    pub(super) sorts: Sorts,
    pub(super) depth: u16,
}

impl Want {
    #[inline]
    pub(super) fn is_definite(self) -> bool {
        self.value != Datum::ANY && self.value != Datum::FAILED
    }

    #[inline]
    pub(super) fn admits(self, value: Datum) -> bool {
        self.value.equals(value)
            || self.value == Datum::FAILED
            || self.value == Datum::ANY && value != Datum::FAILED
    }

    /// Whether the entry's value in this row is real, and not a guess.
    #[inline]
    pub(super) fn binds(self, table: &Table, entry: &Entry) -> bool {
        entry.traits.uses & table.speculative == 0
            || entry.traits.uses & table.guessed[self.row as usize] == 0
    }
}

impl Goal {
    pub(super) fn is_closed(&self) -> bool {
        self.opening.is_none()
    }

    pub(super) fn definite(&self) -> impl Iterator<Item = Want> + Clone {
        self.wants.iter().copied().filter(|want| want.is_definite())
    }

    /// Whether it wants lists of one length, which is small enough for them to be written out.
    pub(super) fn is_record(&self) -> bool {
        let mut lengths = self.definite().map(|want| want.value.short_length());
        lengths.next().is_none_or(|first| first <= MAX_FIELDS && lengths.all(|it| it == first))
    }

    /// Whether the table's index can answer it.
    pub(super) fn is_whole(&self, table: &Table) -> bool {
        let column = self.wants.iter().map(|want| want.value);
        self.is_closed() && self.wants.len() == table.rows && table.is_indexed(column, self.sorts)
    }
}

impl Search {
    /// What a goal wants in its first rows, such as `xs = (1 2) -> (2 1)`.
    pub(super) fn goal_text(&self, id: GoalId) -> Option<String> {
        const ROWS_SHOWN: usize = 4;
        let (goal, Runtime { heap, code, .. }) = (self.goals.get(id)?, &self.runtime);
        let text = |value| {
            heap.export(value)
                .filter(|_| heap.size(value, 99) < 99)
                .map_or("?".into(), |it| it.to_string())
        };
        let row = |want: &Want| {
            let variables = self.tables[goal.table]
                .variables()
                .filter(|(_, leaf)| leaf.origin != Origin::Count);
            let bindings = variables.map(|(name, leaf)| {
                format!("{} = {}", code.spelling(name), text(leaf.values[want.row as usize]))
            });
            format!("{} -> {}", bindings.collect::<Vec<_>>().join(", "), text(want.value))
        };
        let more = (goal.wants.len() > ROWS_SHOWN)
            .then(|| format!("and {} more", goal.wants.len() - ROWS_SHOWN));
        let sketch = goal.opening.map(|(sketch, hole)| self.sketches[sketch].text_around(hole));
        let rows = goal.wants.iter().take(ROWS_SHOWN).map(row);
        Some(sketch.into_iter().chain(rows).chain(more).collect::<Vec<_>>().join("\n"))
    }

    /// The term for a goal. A closed one is shared with any other that wants the same.
    pub(super) fn goal(&mut self, mut goal: Goal) -> Value {
        goal.sorts = Sorts::of(&self.runtime.heap, goal.definite().map(|want| want.value));
        let wants = goal.wants.iter().flat_map(|want| [want.row.into(), want.value.key()]);
        let key = wants.fold(mix(mix(goal.table as u64, goal.expected), goal.barred.bits()), mix);
        let id = match goal.is_closed() {
            true => *self.closed_goals.entry(key).or_insert(self.goals.len()),
            false => self.goals.len(),
        };
        if id == self.goals.len() {
            self.budget.bytes += size_of::<Goal>() + size_of_val(&*goal.wants) + 64;
            self.goals.push(goal.into());
        }
        (id as i64).into()
    }

    /// The term for a part of `whole`, with `wants` in `table`. If it is the only part that is
    /// left, `others` are the traits of the rest.
    pub(super) fn part(
        &mut self,
        whole: &Goal,
        table: TableId,
        wants: Vec<Want>,
        barred: &[Rule],
        others: Option<Traits>,
    ) -> Value {
        if !whole.is_closed() {
            return Value::symbol("later");
        }
        let (wants, barred, depth) =
            (wants.into(), barred.iter().copied().collect(), whole.depth + 1);
        let expected = others.map_or(0, |others| whole.expected & !others.reads);
        self.goal(Goal {
            table,
            wants,
            opening: None,
            barred,
            expected,
            sorts: Sorts::default(),
            depth,
        })
    }
}
