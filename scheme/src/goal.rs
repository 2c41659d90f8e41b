//! What an expression must give.

use std::sync::Arc;

use annai_kanren::Value;
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::eval::HoleId;
use crate::table::{Entry, Origin, Table, TableId, Tables, Uses};
use crate::value::{Datum, Heap, Sort, Sorts, mix};

id!(GoalId);
id!(SketchId);

/// No goal lies under more rules than this, which bounds the depth of an answer.
pub(crate) const MAX_DEPTH: u16 = 160;
const MAX_FIELDS: usize = 24;
const BYTES_OF_FILING: usize = 64;
const ROWS_SHOWN: usize = 4;
const PARTS_SHOWN: usize = 99;

/// What a goal wants in one row of its table: this value, or any if it is [`Datum::ANY`]. If it is
/// [`Datum::FAILED`], the row may never be reached, and even an error will do.
#[derive(Clone, Copy)]
pub(crate) struct Want {
    pub(crate) row: usize,
    pub(crate) value: Datum,
}

/// What a goal is to the form around it. A rule does not apply where it would only undo that form,
/// or reach the same programs in another order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Any,
    /// The whole body of the function to find.
    Body,
    /// What is left of a list without its end. A list is taken apart from the front first.
    Front,
    Reversed,
    /// An operand of a sum or a difference.
    Term,
    Factor,
    /// A count of items, or a position.
    Count,
}

/// A goal is *closed* if any expression that gives its wants will do. An *open* one belongs to a
/// hole of a sketch, and its wants are only necessary.
pub(crate) struct Goal {
    pub(crate) table: TableId,
    pub(crate) wants: Box<[Want]>,
    pub(crate) opening: Option<(SketchId, HoleId)>,
    pub(crate) part: Part,
    /// The variables that nothing else in the program is left to read.
    pub(crate) expected: Uses,
    /// Those of its definite wants.
    pub(crate) sorts: Sorts,
    pub(crate) depth: u16,
}

impl Part {
    /// Whether items may be taken off its front.
    pub(crate) fn has_front(self) -> bool {
        !matches!(self, Self::Front | Self::Reversed)
    }
}

impl Want {
    #[inline]
    pub(crate) fn is_definite(self) -> bool {
        self.value != Datum::ANY && self.value != Datum::FAILED
    }

    #[inline]
    pub(crate) fn admits(self, value: Datum) -> bool {
        self.value.equals(value)
            || self.value == Datum::FAILED
            || self.value == Datum::ANY && value != Datum::FAILED
    }

    /// Whether the entry's value in this row is real, and not a guess.
    #[inline]
    pub(crate) fn binds(self, table: &Table, entry: &Entry) -> bool {
        !table.is_guess(entry) || entry.traits.uses & table.guessed[self.row] == 0
    }
}

impl Goal {
    /// A closed goal that expects no variable.
    pub(crate) fn new(tables: &Tables, table: TableId, wants: Vec<Want>, depth: u16) -> Self {
        let definite = wants.iter().filter(|want| want.is_definite());
        let sorts = Sorts::of(&tables.runtime.heap, definite.map(|want| want.value));
        Self {
            table,
            wants: wants.into(),
            opening: None,
            part: Part::Any,
            expected: 0,
            sorts,
            depth,
        }
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.opening.is_none()
    }

    pub(crate) fn definite(&self) -> impl Iterator<Item = Want> + Clone {
        self.wants.iter().copied().filter(|want| want.is_definite())
    }

    pub(crate) fn has_several_values(&self) -> bool {
        self.definite().nth(1).is_some()
    }

    /// Whether it is closed, and wants lists that are not all empty.
    pub(crate) fn wants_lists(&self) -> bool {
        self.is_closed() && self.sorts.are_lists()
    }

    /// Whether it is closed, and wants enough integers to settle a constant.
    pub(crate) fn wants_numbers(&self) -> bool {
        self.is_closed() && self.sorts.only(Sort::INTEGER) && self.wants.len() > 2
    }

    /// Whether each item of its lists is `linked` to the next, and some list has two such links.
    pub(crate) fn wants_chains(&self, heap: &Heap, linked: impl Fn(Datum, Datum) -> bool) -> bool {
        let links = |want: Want| heap.items(want.value).zip(heap.items(want.value).skip(1));
        self.definite().flat_map(links).all(|(item, next)| linked(item, next))
            && self.definite().any(|want| want.value.short_length() > 2)
    }

    /// Its definite wants with the values that `change` gives, if it gives one for each.
    pub(crate) fn map(&self, mut change: impl FnMut(Want) -> Option<Datum>) -> Option<Vec<Want>> {
        self.definite().map(|want| Some(Want { value: change(want)?, ..want })).collect()
    }

    /// Whether it wants lists of one length, which is small enough for them to be written out.
    pub(crate) fn is_record(&self) -> bool {
        let mut lengths = self.definite().map(|want| want.value.short_length());
        lengths
            .next()
            .is_none_or(|first| first <= MAX_FIELDS && lengths.all(|length| length == first))
    }

    /// A line for each of its first rows, such as `xs = (1 2) -> (2 1)`.
    pub(crate) fn lines(&self, tables: &Tables) -> Vec<String> {
        let (heap, code) = (&tables.runtime.heap, &tables.runtime.code);
        let text = |value| match heap.export(value) {
            Some(text) if heap.size(value, PARTS_SHOWN) < PARTS_SHOWN => text.to_string(),
            _ => "?".into(),
        };
        let line = |want: &Want| {
            let variables =
                tables[self.table].variables().filter(|(_, leaf)| leaf.origin != Origin::Count);
            let bindings = variables.map(|(name, leaf)| {
                format!("{} = {}", code.spelling(name), text(leaf.values[want.row]))
            });
            format!("{} -> {}", bindings.collect::<Vec<_>>().join(", "), text(want.value))
        };
        let more = self.wants.len().saturating_sub(ROWS_SHOWN);
        self.wants
            .iter()
            .take(ROWS_SHOWN)
            .map(line)
            .chain((more > 0).then(|| format!("and {more} more")))
            .collect()
    }
}

/// The goals of one search, which terms name by number. A closed one is shared with any other that
/// wants the same.
#[derive(Default)]
pub(crate) struct Goals {
    all: IndexVec<GoalId, Arc<Goal>>,
    closed: FxHashMap<u64, GoalId>,
}

impl Goals {
    /// The term for a goal.
    pub(crate) fn add(&mut self, tables: &mut Tables, goal: Goal) -> Value {
        let (next, words) = (
            self.all.next_idx(),
            goal.wants.iter().flat_map(|want| [want.row as u64, want.value.key()]),
        );
        let key = words.fold(mix(mix(goal.table.0.into(), goal.expected), goal.part as u64), mix);
        let id = if goal.is_closed() { *self.closed.entry(key).or_insert(next) } else { next };
        if id == next {
            tables.budget.bytes += size_of::<Goal>() + size_of_val(&*goal.wants) + BYTES_OF_FILING;
            self.all.push(goal.into());
        }
        i64::from(id.0).into()
    }

    /// The goal that `term` names.
    pub(crate) fn named(&self, term: &Value) -> Option<(GoalId, Arc<Goal>)> {
        let id = GoalId(term.as_i64()?.try_into().ok()?);
        Some((id, self.all.get(id)?.clone()))
    }
}
