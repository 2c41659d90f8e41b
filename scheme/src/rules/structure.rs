//! The rules that need no witness: `cons`, its mirror image, and `reverse`.

use annai_kanren::Value;

use super::{Cursor, Proposal, Rule};
use crate::goal::{Goal, Want};
use crate::runtime::{Datum, Heap, Undo, reverse};
use crate::search::Search;
use crate::table::Sorts;

/// A list is taken apart from the front first, and then from the back.
pub(super) const FRONT_RULES: [Rule; 2] = [Rule::Cons, Rule::Undo(Undo::Prefix)];
const BARRED_AFTER_REVERSE: [Rule; 5] =
    [Rule::Reverse, Rule::Cons, Rule::Snoc, Rule::Undo(Undo::Prefix), Rule::Undo(Undo::Suffix)];
/// The score of peeling an item off lists that give no sign of having been built that way.
const UNPROMPTED: f32 = 0.9;

impl Search {
    pub(super) fn propose_structure(&mut self, rule: Rule, goal: &Goal, cursor: &mut Cursor) {
        let heap = &self.runtime.heap;
        let is_constant = |part: &dyn Fn(Datum) -> Option<Datum>| {
            let mut parts = goal.definite().map(|want| part(want.value).map(Datum::key));
            let first = parts.next().filter(|_| goal.definite().nth(1).is_some());
            first.is_some_and(|first| parts.all(|part| part == first))
        };
        let is_record = goal.is_record();
        let score = match rule {
            Rule::Cons if goal.sorts.values == 0 => 2.0 * UNPROMPTED,
            Rule::Cons if is_record || is_constant(&|list| heap.items(list).next()) => 0.0,
            // A record is taken apart from the front alone.
            Rule::Snoc if is_record && goal.is_closed() => return,
            Rule::Snoc if is_record || is_constant(&|list| heap.items(list).last()) => 0.0,
            Rule::Reverse => 0.0,
            _ => UNPROMPTED,
        };
        // The items of a `list` form need no operator each.
        let length =
            if is_record && goal.definite().nth(1).is_some() && goal.sorts.only(Sorts::LIST) {
                1.5
            } else {
                self.length_of(rule)
            };
        cursor.propose(Proposal { score, length, ..Proposal::default() });
    }

    pub(super) fn structure_answer(&mut self, rule: Rule, goal: &Goal) -> Option<Value> {
        let mut part = |part: fn(&mut Heap, Datum) -> Option<Datum>, barred: &[Rule]| {
            let heap = &mut self.runtime.heap;
            let wants =
                goal.definite().map(|want| Some(Want { value: part(heap, want.value)?, ..want }));
            let wants = wants.collect::<Option<_>>()?;
            Some(self.part(
                goal,
                goal.table,
                wants,
                barred,
                (rule == Rule::Reverse).then(Default::default),
            ))
        };
        Some(match rule {
            Rule::Reverse => part(reverse, &BARRED_AFTER_REVERSE)?,
            Rule::Cons => Value::list([
                part(|heap, pair| heap.items(pair).next(), &[])?,
                part(|heap, pair| heap.drop(pair, 1), &[])?,
            ]),
            _ => Value::list([
                part(|heap, list| heap.take(list, heap.length(list)? - 1), &FRONT_RULES)?,
                part(|heap, list| heap.items(list).last(), &[])?,
            ]),
        })
    }
}
