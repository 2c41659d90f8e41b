//! The rule that finds a constant divisor, which need not be in the table.

use annai_kanren::Value;
use annai_synth::Length;

use super::{Clause, Queue, Rule, Task};
use crate::library::{FunctionId, common_divisor, function, instantiate};
use crate::rank::WEIGHTS;
use crate::table::EntryId;
use crate::value::{Datum, Sort};

pub(super) const CLAUSES: &[Clause] = &[Clause::new(
    "divisoro",
    WEIGHTS.operand.divisor_clause,
    |_, goal| goal.wants_numbers(),
    |task| task.start(Division),
)
.undoing(function!("modulo"))];

const ROWS_READ: usize = 12;

/// Each dividend with its result, if both are integers.
type Rows<'a> = &'a mut dyn Iterator<Item = Option<(i64, i64)>>;
/// A function, and how to find its divisor.
type Way = (FunctionId, fn(Rows) -> Option<i64>);

const WAYS: [Way; 2] = [(function!("modulo"), modulus), (function!("quotient"), divisor)];

struct Division;

/// The greatest modulus that fits.
fn modulus(rows: Rows) -> Option<i64> {
    let (mut modulus, mut most) = (0, 0);
    for row in rows {
        let (dividend, result) = row.filter(|&(_, result)| result >= 0)?;
        (modulus, most) = (common_divisor(modulus, dividend - result)?, most.max(result));
        if modulus != 0 && modulus <= most {
            return None;
        }
    }
    Some(modulus)
}

/// The divisor, if the rows leave just one.
fn divisor(rows: Rows) -> Option<i64> {
    let (mut least, mut most) = (2, i64::MAX);
    for row in rows {
        let (dividend, result) = row.filter(|&(dividend, result)| dividend >= 0 && result >= 0)?;
        least = least.max(dividend / (result + 1) + 1);
        most = most.min(dividend.checked_div(result).unwrap_or(most));
        if least > most {
            return None;
        }
    }
    (least == most).then_some(least)
}

fn divisor_of(task: &Task, (dividend, way): (EntryId, usize)) -> Option<i64> {
    let column = task.column(dividend);
    let mut rows = task
        .goal
        .wants
        .iter()
        .map(|want| column[want.row].as_integer().zip(want.value.as_integer()));
    WAYS[way].1(&mut rows).filter(|&divisor| divisor > 1)
}

impl Rule for Division {
    /// The dividend, and one of the [`WAYS`].
    type Witness = (EntryId, usize);

    #[inline]
    fn inspect(&mut self, task: &mut Task, queue: &mut Queue<Self>, id: EntryId) -> usize {
        let entry = task.entry(id);
        if !entry.sorts.has(Sort::INTEGER) {
            return 0;
        }
        for (way, &(function, _)) in WAYS.iter().enumerate() {
            let divisor = divisor_of(task, (id, way)).and_then(Datum::integer);
            if let Some((divisor, own)) = divisor.zip(task.tables.grammar.length_of(function)) {
                let length = own
                    + entry.length()
                    + task.literal_length(divisor)
                    + task.neglect(&entry.traits, 1.0);
                queue.propose_sure((id, way), length, Length::ZERO, task.slack);
            }
        }
        ROWS_READ
    }

    fn answer(&self, task: &mut Task, (id, way): Self::Witness) -> Option<Value> {
        Some(instantiate(
            WAYS[way].0.text,
            &[task.written(id)?, divisor_of(task, (id, way))?.into()],
        ))
    }
}
