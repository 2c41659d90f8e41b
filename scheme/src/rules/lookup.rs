//! The rule that takes a whole expression from the table.

use annai_kanren::Value;

use super::{Cursor, Proposal};
use crate::goal::{Goal, Want};
use crate::print::quoted;
use crate::runtime::{Datum, HoleId};
use crate::search::Search;
use crate::sketch::{Fit, SketchId};
use crate::table::{Entry, EntryId, Sorts, Traits};

/// The variant of a proposal that writes the wanted value out.
const LITERAL: u32 = 1;
/// Puts a filling that is slow, and so most likely loops, after those that are not.
const SLOW_SCORE: f32 = 2.0;

/// What is added to the length of a constant that only one row vouches for.
pub(super) fn rote_length(value: Datum) -> f32 {
    if value.as_integer().is_some_and(|number| number != 0) { 4.0 } else { 0.0 }
}

impl Search {
    /// Proposes the goal's value, if it has just one. A pair needs two rows to vouch for it.
    pub(super) fn propose_literal(&mut self, goal: &Goal, cursor: &mut Cursor) {
        let Some(first) = goal.definite().next() else { return };
        let is_vouched_for = goal.definite().count() > 1 || !first.value.is_pair();
        if is_vouched_for && goal.definite().all(|want| want.value.equals(first.value)) {
            let length = self.tables.grammar.literal_length(&self.runtime.heap, first.value)
                + self.surcharge(goal, &Traits::default(), first.value);
            let proposal = Proposal {
                length,
                variant: LITERAL,
                score: 0.3 * (length - 3.0),
                ..Proposal::default()
            };
            let is_listed =
                self.tables.grammar.fixed.iter().any(|leaf| leaf.values[0] == first.value);
            match goal.is_closed() {
                true => cursor.propose_sure(proposal, length, self.slack),
                false if !is_listed => cursor.propose(proposal),
                false => {}
            }
        }
    }

    /// What makes an expression whose first value is `value` less likely for this goal in particular.
    fn surcharge(&self, goal: &Goal, traits: &Traits, value: Datum) -> f32 {
        let is_base_case =
            goal.opening.is_some_and(|(_, hole)| self.runtime.holes[hole as usize].is_base_case);
        let is_rote = traits.uses == 0 && !is_base_case && goal.definite().nth(1).is_none();
        f32::from(self.tables[goal.table].binder.as_ref().map_or(0, |it| it.detour(traits.uses)))
            + traits.neglect(goal.expected, self.price_of_neglect)
            + if is_rote { rote_length(value) } else { 0.0 }
    }

    /// Asks the table's index, in place of a scan.
    pub(super) fn look_up(&mut self, goal: &Goal, cursor: &mut Cursor) {
        let table = &self.tables[goal.table];
        cursor.position = table.entries.len();
        if let Some(entry) = table.find(goal.wants.iter().map(|want| want.value)) {
            let traits = &table.entries[entry as usize].traits;
            let length =
                f32::from(traits.length) + self.surcharge(goal, traits, goal.wants[0].value);
            cursor.propose_sure(
                Proposal { length, witnesses: [entry, 0], ..Proposal::default() },
                length,
                0.0,
            );
        }
    }

    #[inline]
    pub(super) fn try_entry(
        &mut self,
        goal: &Goal,
        cursor: &mut Cursor,
        id: EntryId,
        max_length: f32,
    ) -> usize {
        let table = &self.tables[goal.table];
        let (entry, column) = (&table.entries[id as usize], table.column(id));
        if goal.sorts.values != 0 && !entry.sorts.has(goal.sorts.values)
            || entry.sorts.has(Sorts::PROCEDURE)
        {
            return 0;
        }
        let misses =
            |want: &Want| !want.admits(column[want.row as usize]) && want.binds(table, entry);
        if let Some(miss) = goal.wants.iter().position(misses) {
            return 1 + miss;
        }
        let length =
            f32::from(entry.traits.length) + self.surcharge(goal, &entry.traits, column[0]);
        let proposal = Proposal {
            length,
            score: 0.1 * length - 0.6,
            witnesses: [id, 0],
            ..Proposal::default()
        };
        match goal.opening {
            None => cursor.propose_sure(proposal, length, self.slack),
            Some(opening) if length < max_length => {
                self.try_filling(opening, *entry, proposal, cursor)
            }
            Some(_) => {}
        }
        goal.wants.len()
    }

    /// Proposes an entry for an open hole, if the examples can still be run through the sketch.
    fn try_filling(
        &mut self,
        (sketch, hole): (SketchId, HoleId),
        entry: Entry,
        proposal: Proposal,
        cursor: &mut Cursor,
    ) {
        let (place, is_test) =
            (&self.runtime.holes[hole as usize], entry.sorts.only(Sorts::BOOLEAN));
        let score = proposal.score + if place.is_tested && !is_test { 4.0 } else { 0.0 };
        let fit =
            if place.is_test && !is_test { Fit::Fails } else { self.fit(sketch, hole, entry.node) };
        let sketch = &self.sketches[sketch];
        match fit {
            Fit::Fails => {}
            Fit::Slow => cursor.propose(Proposal { score: score + SLOW_SCORE, ..proposal }),
            Fit::Passes if sketch.open.len() > 1 || sketch.has_slow_cases => {
                cursor.propose(Proposal { score, ..proposal });
            }
            Fit::Passes => {
                let slack = self.slack + sketch.most_neglect(hole, self.price_of_neglect);
                cursor.propose_sure(proposal, proposal.length, slack);
            }
        }
    }

    pub(super) fn table_answer(&mut self, goal: &Goal, proposal: Proposal) -> Option<Value> {
        match proposal.variant {
            LITERAL => self.runtime.heap.export(goal.definite().next()?.value).map(quoted),
            _ => self.written(goal, proposal.witnesses[0]),
        }
    }
}
