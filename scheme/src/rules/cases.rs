//! The rule that divides a goal three or more ways at once: by which symbol an expression gives, or
//! by its sign. Nested tests find the same programs, but pay for the expression in each of them.

use std::cmp::Reverse;

use annai_kanren::{Atom, Value};
use indexmap::IndexMap;

use super::{Cursor, Proposal};
use crate::goal::{Goal, Want};
use crate::print::quoted;
use crate::print::template::instantiate;
use crate::runtime::Datum;
use crate::search::Search;
use crate::table::{EntryId, Sorts};

const CASES: std::ops::RangeInclusive<usize> = 3..=6;
const CASE_LENGTH: f32 = 4.0;
/// What a case adds if one row alone vouches for it.
const LONE_LENGTH: f32 = 3.0;
/// The longest symbol and number that are looked at. Longer ones divide any rows somehow.
const MAX_LENGTHS: [u16; 2] = [9, 7];
const BY_SIGN: &str = "(if (negative? $0) $1 (if (zero? $0) $2 $3))";

/// The wants for each sign in order, or for each symbol from the commonest.
type Cases = Vec<(Datum, Vec<Want>)>;

impl Search {
    fn cases(&self, goal: &Goal, id: EntryId) -> Option<Cases> {
        let (column, mut cases) = (self.tables[goal.table].column(id), IndexMap::new());
        for &want in goal.wants.iter().filter(|want| want.value != Datum::FAILED) {
            let value = Some(column[want.row as usize]).filter(|&it| it != Datum::FAILED)?;
            let case = value.as_integer().map_or(Some(value), |it| Datum::integer(it.signum()))?;
            cases.entry(case.key()).or_insert((case, Vec::new())).1.push(want);
        }
        let mut cases: Cases = cases.into_values().collect();
        cases.sort_by_key(|(case, wants)| (case.as_integer(), Reverse(wants.len())));
        CASES.contains(&cases.len()).then_some(cases)
    }

    #[inline]
    pub(super) fn try_cases(&mut self, goal: &Goal, cursor: &mut Cursor, id: EntryId) -> usize {
        let table = &self.tables[goal.table];
        let (entry, grammar) = (&table.entries[id as usize], &self.tables.grammar);
        cursor.is_scanning = table.level_at(id as usize) <= usize::from(MAX_LENGTHS[0]);
        let is_number = entry.sorts.only(Sorts::INTEGER);
        let is_allowed = match is_number {
            true => grammar.length_of("negative?").is_some() && grammar.can_write(BY_SIGN),
            false => entry.sorts.only(Sorts::ATOM) && grammar.can_write("match quote"),
        };
        let is_short = entry.traits.length <= MAX_LENGTHS[usize::from(is_number)];
        if !is_allowed || !is_short || entry.traits.uses & table.speculative != 0 {
            return 0;
        }
        // With a case for nearly each row, the answer would be a table of the examples.
        if let Some(cases) =
            self.cases(goal, id).filter(|it| it.len() + 2 <= goal.definite().count())
        {
            let own = f32::from(entry.traits.length);
            let lone = cases.iter().filter(|(_, wants)| wants.len() == 1).count() as f32;
            let neglect = entry.traits.neglect(goal.expected, 0.4 * self.price_of_neglect);
            cursor.propose(Proposal {
                score: 0.15 * (own - 4.0) + 0.5 * lone + f32::from(is_number),
                length: own + CASE_LENGTH * cases.len() as f32 + LONE_LENGTH * lone + neglect,
                witnesses: [id, 0],
                ..Proposal::default()
            });
        }
        4 * goal.wants.len()
    }

    /// The expression with an unknown for each branch, and then each unknown with its goal.
    pub(super) fn cases_answer(&mut self, goal: &Goal, proposal: Proposal) -> Option<Value> {
        let cases = self.cases(goal, proposal.witnesses[0])?;
        let subject = self.written(goal, proposal.witnesses[0])?;
        let branches: Vec<Value> =
            (0..cases.len() as u32).map(|it| Atom::Unknown(it).into()).collect();
        let expression = match cases[0].0.as_integer() {
            Some(_) => instantiate(BY_SIGN, &[&[subject], &branches[..]].concat()),
            None => self.match_form(subject, &cases, &branches)?,
        };
        let parts = branches.into_iter().zip(cases).map(|(branch, (_, wants))| {
            Value::cons(branch, self.part(goal, goal.table, wants, &[], None))
        });
        Some(Value::list([expression, Value::list(parts.collect::<Vec<_>>())]))
    }

    fn match_form(&self, subject: Value, cases: &Cases, branches: &[Value]) -> Option<Value> {
        let mut form = vec![Value::symbol("match"), subject];
        for ((case, _), branch) in cases.iter().zip(branches) {
            form.push(Value::list([quoted(self.runtime.heap.export(*case)?), branch.clone()]));
        }
        Some(Value::list(form))
    }
}
