//! The rules that run `append` and arithmetic backwards from one known operand.

use annai_kanren::Value;
use smallvec::SmallVec;

use super::structure::FRONT_RULES;
use super::{Cursor, Proposal, Rule};
use crate::goal::{Goal, Want};
use crate::runtime::{Datum, Undo};
use crate::search::Search;
use crate::table::{EntryId, Sorts};

/// Any integer can be added to, so only this many are worth a goal of their own.
const MAX_BLIND_PROPOSALS: usize = 48;
const SUMS: [Rule; 3] =
    [Rule::Undo(Undo::Addend), Rule::Undo(Undo::Minuend), Rule::Undo(Undo::Subtrahend)];

impl Search {
    /// What the other operand must be in each row where that is known, if `id` is one.
    #[inline]
    fn others(&mut self, undo: Undo, goal: &Goal, id: EntryId) -> Option<SmallVec<[Want; 16]>> {
        let (table, heap) = (&self.tables[goal.table], &mut self.runtime.heap);
        let (entry, column) = (&table.entries[id as usize], table.column(id));
        let wants = goal.definite().filter(|want| want.binds(table, entry));
        let is_free = |want: Want| {
            undo == Undo::Factor && [want.value, column[want.row as usize]] == [Datum::count(0); 2]
        };
        let others = wants.filter(|&want| !is_free(want));
        others
            .map(|want| {
                Some(Want {
                    value: undo.undo(heap, column[want.row as usize], want.value)?,
                    ..want
                })
            })
            .collect()
    }

    #[inline]
    pub(super) fn try_operand(
        &mut self,
        undo: Undo,
        goal: &Goal,
        cursor: &mut Cursor,
        id: EntryId,
    ) -> usize {
        let entry = self.tables[goal.table].entries[id as usize];
        let is_append = matches!(undo, Undo::Prefix | Undo::Suffix);
        let is_useful = entry.traits.uses != 0 || undo != Undo::Subtrahend;
        if !entry.sorts.has(if is_append { Sorts::LIST } else { Sorts::INTEGER }) || !is_useful {
            return 0;
        }
        let mark = self.runtime.heap.mark();
        let others = self.others(undo, goal, id);
        let changes = |others: &[Want]| {
            others.iter().zip(goal.definite()).any(|(other, want)| !other.value.equals(want.value))
        };
        let Some(others) =
            others.filter(|others| changes(others) || !goal.is_closed() && entry.traits.uses != 0)
        else {
            self.runtime.heap.release(mark);
            return 4;
        };
        let length = self.length_of(Rule::Undo(undo)) + f32::from(entry.traits.length);
        let proposal = Proposal { length, witnesses: [id, 0], ..Proposal::default() };
        if let Some(rest) = self.ready_length(goal, &others) {
            cursor.propose_sure(proposal, length + rest, self.slack);
        } else if let Some(score) = self.promise(undo, goal, &others, cursor) {
            cursor.propose(Proposal {
                score: score + 0.15 * f32::from(entry.traits.length - 2),
                ..proposal
            });
        }
        self.runtime.heap.release(mark);
        16 + 3 * goal.wants.len()
    }

    /// The length of an expression for `wants` that is at hand, so that the search meets itself in
    /// the middle.
    pub(super) fn ready_length(&self, goal: &Goal, wants: &[Want]) -> Option<f32> {
        let (table, first) =
            (&self.tables[goal.table], wants.first().filter(|_| goal.is_closed())?);
        if wants.len() > 1 && wants.iter().all(|want| want.value.equals(first.value)) {
            return Some(self.tables.grammar.literal_length(&self.runtime.heap, first.value));
        }
        let entry = table
            .find(wants.iter().map(|want| want.value))
            .filter(|_| wants.len() == table.rows)?;
        Some(table.entries[entry as usize].traits.length.into())
    }

    /// The score of a goal for `others`, if it is worth one.
    fn promise(&self, undo: Undo, goal: &Goal, others: &[Want], cursor: &Cursor) -> Option<f32> {
        if !matches!(undo, Undo::Prefix | Undo::Suffix) {
            let is_worthy = cursor.proposed < MAX_BLIND_PROPOSALS && !others.is_empty();
            return is_worthy.then_some(if undo == Undo::Factor { 0.5 } else { 1.5 });
        }
        let items = |value: Datum| self.runtime.heap.length(value).unwrap_or(0) as f32;
        let left: f32 = others.iter().map(|want| items(want.value)).sum();
        let all: f32 = goal.definite().map(|want| items(want.value)).sum();
        // Each item that the operand explains is evidence for it.
        Some(3.0 - 4.0 * (1.0 - left / all) - 0.15 * (all - left).min(12.0))
            .filter(|_| left > 0.0 || !goal.is_closed())
    }

    pub(super) fn operand_answer(
        &mut self,
        undo: Undo,
        goal: &Goal,
        proposal: Proposal,
    ) -> Option<Value> {
        let others = self.others(undo, goal, proposal.witnesses[0])?;
        let barred: &[Rule] = match undo {
            Undo::Prefix => &[],
            Undo::Suffix => &FRONT_RULES,
            Undo::Factor => &[Rule::Undo(Undo::Factor)],
            _ => &SUMS[1..],
        };
        let known = self.written(goal, proposal.witnesses[0])?;
        Some(Value::list([
            known,
            self.part(
                goal,
                goal.table,
                others.into_vec(),
                barred,
                self.traits(goal, proposal.witnesses[0]),
            ),
        ]))
    }
}
