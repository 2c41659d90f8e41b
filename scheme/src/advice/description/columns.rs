//! Each function applied once to some columns, which is what a guide gets to see of a table.

use crate::library::{Flag, FunctionId, Operand};
use crate::value::{Datum, Heap, Sorts};

/// Values, with the names of their function and of its operands. A variable has only its own.
#[derive(Clone)]
pub(super) struct Column {
    pub(super) names: Vec<&'static str>,
    pub(super) values: Vec<Datum>,
}

/// The ways to give a function one or two operands with these `sorts`, by their indices.
fn tuples(function: FunctionId, sorts: &[Sorts]) -> Vec<Vec<usize>> {
    let fitting = |operand: Operand| {
        (0..sorts.len()).filter(move |&index| operand.accepts(sorts[index], false))
    };
    match *function.signature {
        [only] => fitting(only).map(|index| vec![index]).collect(),
        [left, right] => fitting(left)
            .flat_map(|left| fitting(right).map(move |right| (left, right)))
            .filter(|&(left, right)| left < right || left > right && !function.is_symmetric())
            .filter(|&(left, right)| function.accepts_together(&[sorts[left], sorts[right]]))
            .map(|(left, right)| vec![left, right])
            .collect(),
        _ => Vec::new(),
    }
}

/// Applies each function that builds no list to operands of which one at least is among the
/// `subjects`. The other may be among the `others`.
pub(super) fn applications(heap: &mut Heap, subjects: &[Column], others: &[Column]) -> Vec<Column> {
    let all: Vec<&Column> = subjects.iter().chain(others).collect();
    let sorts: Vec<Sorts> =
        all.iter().map(|column| Sorts::of(heap, column.values.iter().copied())).collect();
    let mut columns = Vec::new();
    for function in
        FunctionId::all().filter(|own| own.procedure().is_computed() && !own.is(Flag::BUILDS))
    {
        for tuple in tuples(function, &sorts)
            .iter()
            .filter(|tuple| tuple.iter().any(|&index| index < subjects.len()))
        {
            let (first, last) = (all[tuple[0]], all[tuple[tuple.len() - 1]]);
            let values = first.values.iter().zip(&last.values).map(|(&first, &last)| {
                let arguments = &[first, last][..tuple.len()];
                let result = (!arguments.contains(&Datum::FAILED))
                    .then(|| function.procedure().apply(heap, arguments));
                result.flatten().unwrap_or(Datum::FAILED)
            });
            let names =
                [function.text].into_iter().chain(tuple.iter().map(|&index| all[index].names[0]));
            columns.push(Column { names: names.collect(), values: values.collect() });
        }
    }
    columns
}
