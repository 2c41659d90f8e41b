//! The rule that divides a goal three or more ways at once: by which symbol an expression gives, or
//! by its sign. Nested tests find the same programs, but pay for the expression in each of them.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use annai_kanren::Value;
use indexmap::IndexMap;

use super::task::gap;
use super::{Clause, Queue, Rule, Task};
use crate::goal::Want;
use crate::library::{function, instantiate, quoted};
use crate::rank::WEIGHTS;
use crate::table::EntryId;
use crate::value::{Datum, Sort};

pub(super) const CLAUSES: &[Clause] = &[Clause::new(
    "caseso",
    WEIGHTS.cases.clause,
    |_, goal| goal.wants.len() >= MIN_WANTS,
    |task| task.start(Cases),
)
.conditional()];

const CASES: RangeInclusive<usize> = 3..=6;
/// With a case for nearly each row, the answer would be a table of the examples.
const SPARE_WANTS: usize = 2;
const MIN_WANTS: usize = *CASES.start() + SPARE_WANTS;
const ROWS_READ_PER_WANT: usize = 4;
const BY_SIGN: &str = "(if (negative? $0) $1 (if (zero? $0) $2 $3))";

struct Cases;

/// The wants for each sign in order, or for each symbol from the commonest.
fn cases(task: &Task, id: EntryId) -> Option<Vec<(Datum, Vec<Want>)>> {
    let (column, mut cases) = (task.column(id), IndexMap::new());
    for &want in task.goal.wants.iter().filter(|want| want.value != Datum::FAILED) {
        let value = Some(column[want.row]).filter(|&value| value != Datum::FAILED)?;
        let case =
            value.as_integer().map_or(Some(value), |number| Datum::integer(number.signum()))?;
        cases.entry(case.key()).or_insert((case, Vec::new())).1.push(want);
    }
    let mut cases: Vec<_> = cases.into_values().collect();
    cases.sort_by_key(|(case, wants)| (case.as_integer(), Reverse(wants.len())));
    CASES.contains(&cases.len()).then_some(cases)
}

impl Rule for Cases {
    type Witness = EntryId;

    #[inline]
    fn inspect(&mut self, task: &mut Task, queue: &mut Queue<Self>, id: EntryId) -> usize {
        let (weights, entry, grammar) = (WEIGHTS.cases, task.entry(id), &task.tables.grammar);
        queue.is_open = task.table().level_of(id) <= usize::from(weights.longest_symbol);
        let is_number = entry.sorts.only(Sort::INTEGER);
        let is_subject = if is_number {
            entry.traits.length <= weights.longest_number
                && grammar.length_of(function!("negative?")).is_some()
                && grammar.can_write(BY_SIGN)
        } else {
            entry.traits.length <= weights.longest_symbol
                && entry.sorts.only(Sort::ATOM)
                && grammar.can_write("match quote")
        };
        if !is_subject || task.table().is_guess(entry) {
            return 0;
        }
        if let Some(cases) = cases(task, id)
            .filter(|cases| cases.len() + SPARE_WANTS <= task.goal.definite().count())
        {
            let lone = cases.iter().filter(|(_, wants)| wants.len() == 1).count() as f32;
            let length =
                entry.length() + weights.case * cases.len() as f32 + weights.lone_case * lone;
            let score = weights.subject.at(entry.length())
                + weights.per_lone_case * lone
                + weights.by_sign * f32::from(is_number);
            queue.propose(
                id,
                length + task.neglect(&entry.traits, WEIGHTS.neglect.share_in_test),
                score,
            );
        }
        ROWS_READ_PER_WANT * task.goal.wants.len()
    }

    /// The expression with a gap for each branch, and then each gap with its goal.
    fn answer(&self, task: &mut Task, id: EntryId) -> Option<Value> {
        let (cases, mut operands) = (cases(task, id)?, vec![task.written(id)?]);
        let is_by_sign = cases[0].0.as_integer().is_some();
        for (number, &(case, _)) in cases.iter().enumerate() {
            operands.push(if is_by_sign {
                gap(number)
            } else {
                Value::list([quoted(task.heap().export(case)?), gap(number)])
            });
        }
        let parts = cases
            .into_iter()
            .enumerate()
            .map(|(number, (_, wants))| Value::cons(gap(number), task.part(wants)));
        let parts = Value::list(parts.collect::<Vec<_>>());
        Some(Value::list([
            instantiate(if is_by_sign { BY_SIGN } else { "match" }, &operands),
            parts,
        ]))
    }
}
