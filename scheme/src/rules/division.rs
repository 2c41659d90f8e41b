//! The rule that finds a constant divisor, which need not be in the table.

use annai_kanren::Value;

use super::{Cursor, Proposal};
use crate::goal::Goal;
use crate::print::template::instantiate;
use crate::runtime::{Datum, common_divisor};
use crate::search::Search;
use crate::table::{EntryId, Sorts};

/// A function, and the divisor with which it takes each dividend to its result.
type Division = (&'static str, fn(&mut dyn Iterator<Item = Option<(i64, i64)>>) -> Option<i64>);

const DIVISIONS: [Division; 2] = [("modulo", modulus), ("quotient", divisor)];

/// The greatest modulus that fits.
fn modulus(rows: &mut dyn Iterator<Item = Option<(i64, i64)>>) -> Option<i64> {
    let (mut modulus, mut most) = (0, 0);
    for row in rows {
        let (dividend, result) = row.filter(|&(_, result)| result >= 0)?;
        (modulus, most) = (common_divisor(modulus, dividend - result)?, most.max(result));
        (modulus == 0 || modulus > most).then_some(())?;
    }
    Some(modulus)
}

/// The divisor, if the rows leave just one.
fn divisor(rows: &mut dyn Iterator<Item = Option<(i64, i64)>>) -> Option<i64> {
    let (mut least, mut most) = (2, i64::MAX);
    for row in rows {
        let (dividend, result) = row.filter(|&(dividend, result)| dividend >= 0 && result >= 0)?;
        (least, most) = (
            least.max(dividend / (result + 1) + 1),
            most.min(dividend.checked_div(result).unwrap_or(most)),
        );
        (least <= most).then_some(())?;
    }
    (least == most).then_some(least)
}

impl Search {
    fn divisor_of(&self, goal: &Goal, dividend: EntryId, division: usize) -> Option<i64> {
        let column = self.tables[goal.table].column(dividend);
        let mut rows = goal
            .wants
            .iter()
            .map(|want| column[want.row as usize].as_integer().zip(want.value.as_integer()));
        DIVISIONS[division].1(&mut rows).filter(|&divisor| divisor > 1)
    }

    #[inline]
    pub(super) fn try_dividing(&mut self, goal: &Goal, cursor: &mut Cursor, id: EntryId) -> usize {
        let (entry, grammar) =
            (&self.tables[goal.table].entries[id as usize], &self.tables.grammar);
        if !entry.sorts.has(Sorts::INTEGER) {
            return 0;
        }
        for (division, (name, _)) in DIVISIONS.iter().enumerate() {
            let Some(divisor) = self.divisor_of(goal, id, division).and_then(Datum::integer) else {
                continue;
            };
            let Some(own) = grammar.length_of(name) else { continue };
            let neglect = entry.traits.neglect(goal.expected, self.price_of_neglect);
            let length = own
                + f32::from(entry.traits.length)
                + grammar.literal_length(&self.runtime.heap, divisor)
                + neglect;
            let proposal = Proposal {
                length,
                witnesses: [id, 0],
                variant: division as u32,
                ..Proposal::default()
            };
            cursor.propose_sure(proposal, length, self.slack);
        }
        12
    }

    pub(super) fn dividing_answer(&mut self, goal: &Goal, proposal: Proposal) -> Option<Value> {
        let (dividend, division) = (proposal.witnesses[0], proposal.variant as usize);
        let divisor = self.divisor_of(goal, dividend, division)?;
        Some(instantiate(DIVISIONS[division].0, &[self.written(goal, dividend)?, divisor.into()]))
    }
}
