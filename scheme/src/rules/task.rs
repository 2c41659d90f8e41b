//! What a rule sees of the search, and the steps that most rules share.

use annai_kanren::{Atom, Value};
use annai_synth::{Length, Work};

use super::Clause;
use crate::goal::{Goal, Part, Want};
use crate::sketch::Sketches;
use crate::table::{Entry, EntryId, Table, TableId, Tables, Traits, Uses};
use crate::value::{Datum, Heap};

/// One clause on one goal, for as long as one question takes.
pub(super) struct Task<'a> {
    pub(super) tables: &'a mut Tables,
    pub(super) sketches: &'a mut Sketches,
    pub(super) goal: &'a Goal,
    pub(super) clause: &'static Clause,
    /// The length of the form that the clause undoes.
    pub(super) own_length: Length,
    /// No answer of this length is wanted any more.
    pub(super) max_length: Length,
    pub(super) slack: Length,
    pub(super) free_work: Work,
}

/// Where the clause is to put a part, in an expression that a rule writes itself.
pub(super) fn gap(number: usize) -> Value {
    Atom::Unknown(number as u32).into()
}

impl Task<'_> {
    #[inline]
    pub(super) fn table(&self) -> &Table {
        &self.tables[self.goal.table]
    }

    #[inline]
    pub(super) fn entry(&self, id: EntryId) -> &Entry {
        &self.table().entries[id]
    }

    #[inline]
    pub(super) fn column(&self, id: EntryId) -> &[Datum] {
        self.table().column(id)
    }

    #[inline]
    pub(super) fn heap(&self) -> &Heap {
        &self.tables.runtime.heap
    }

    pub(super) fn literal_length(&self, value: Datum) -> Length {
        self.tables.grammar.literal_length(self.heap(), value)
    }

    /// The `share` of what it costs to ignore the variables that the goal expects and `traits` lack.
    #[inline]
    pub(super) fn neglect(&self, traits: &Traits, share: f32) -> Length {
        traits.neglect(self.goal.expected, self.sketches.start.price_of_neglect * share)
    }

    /// The length of an expression for `wants` that is at hand, so that the search meets itself in
    /// the middle.
    pub(super) fn ready_length(&self, wants: &[Want]) -> Option<Length> {
        let (table, first) = (self.table(), wants.first().filter(|_| self.goal.is_closed())?);
        if wants.len() > 1 && wants.iter().all(|want| want.value.equals(first.value)) {
            return Some(self.literal_length(first.value));
        }
        let entry = table.find(wants.iter().map(|want| want.value))?;
        (wants.len() == table.rows).then(|| table.entries[entry].length())
    }

    /// The expression of an entry.
    pub(super) fn written(&mut self, id: EntryId) -> Option<Value> {
        let node = self.entry(id).node;
        self.tables.runtime.write_for(node, !self.goal.is_closed())
    }

    /// The clauses of a comprehension whose body has this table. Those that the body turns out not
    /// to use are dropped from the answer. In a sketch, each would cost as little as the item.
    pub(super) fn for_clauses(&mut self, body: TableId) -> Option<Vec<Value>> {
        let (Tables { all, runtime, .. }, is_open) = (&mut *self.tables, !self.goal.is_closed());
        let variables =
            all[body].body.as_ref()?.variables.iter().take(if is_open { 1 } else { usize::MAX });
        let clauses = variables.map(|variable| {
            let start = runtime.write_for(variable.start, is_open)?;
            Some(runtime.write_clause(variable.clause, start))
        });
        clauses.collect()
    }

    /// The term for one of several parts that are left to find.
    pub(super) fn part(&mut self, wants: Vec<Want>) -> Value {
        self.subgoal(self.goal.table, wants, Part::Any, Uses::MAX)
    }

    /// The term for the only part that is left beside the entry `known`.
    pub(super) fn last_part(
        &mut self,
        table: TableId,
        wants: Vec<Want>,
        part: Part,
        known: EntryId,
    ) -> Value {
        self.subgoal(table, wants, part, self.entry(known).traits.reads)
    }

    /// The term for a part with `wants` in `table`, if the rest of the form may `read` these variables.
    pub(super) fn subgoal(
        &mut self,
        table: TableId,
        wants: Vec<Want>,
        part: Part,
        read: Uses,
    ) -> Value {
        if !self.goal.is_closed() {
            return Value::symbol("later");
        }
        let goal = Goal::new(self.tables, table, wants, self.goal.depth + 1);
        self.sketches
            .goals
            .add(self.tables, Goal { part, expected: self.goal.expected & !read, ..goal })
    }
}
