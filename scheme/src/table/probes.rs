//! Each operator applied once to some columns, which is what a guide gets to see of a table.

use super::operators::{Action, Bond, OPERATORS, Operand};
use super::{Offer, Sorts};
use crate::runtime::{Datum, Function, Heap};

/// A column, with the names of its operator and of its operands. A variable has only its own.
#[derive(Clone)]
pub(crate) struct Probe {
    pub(crate) names: Vec<&'static str>,
    pub(crate) values: Vec<Datum>,
}

/// Applies each operator that builds no list to one or two operands, of which one at least is among
/// the `subjects`. The other may be among the `others`.
pub(crate) fn probes(heap: &mut Heap, subjects: &[Probe], others: &[Probe]) -> Vec<Probe> {
    let all: Vec<(&Probe, Sorts)> = subjects
        .iter()
        .chain(others)
        .map(|it| (it, Sorts::of(heap, it.values.iter().copied())))
        .collect();
    let mut probes = Vec::new();
    for operator in OPERATORS.iter().filter(|it| it.action == Action::Apply && !it.builds_list) {
        let fitting = |operand: Operand| {
            (0..all.len()).filter(|&it| operand.accepts(all[it].1, false)).collect::<Vec<_>>()
        };
        let is_symmetric = matches!(operator.bond, Bond::Symmetric | Bond::Alike);
        let mut tuples: Vec<Vec<usize>> = match *operator.operands {
            [only] => fitting(only).into_iter().map(|it| vec![it]).collect(),
            [left, right] => {
                let rights = fitting(right);
                let with = |left| rights.iter().map(move |&right| vec![left, right]);
                let is_new = |it: &Vec<usize>| it[0] < it[1] || it[0] > it[1] && !is_symmetric;
                fitting(left).into_iter().flat_map(with).filter(is_new).collect()
            }
            _ => continue,
        };
        tuples.retain(|tuple| {
            let sorts: Vec<Sorts> = tuple.iter().map(|&it| all[it].1).collect();
            tuple.iter().any(|&it| it < subjects.len()) && operator.accepts_together(&sorts)
        });
        let function = Function::numbered(Offer::function_of(operator)).apply;
        for tuple in tuples {
            let (first, last) = (all[tuple[0]].0, all[tuple[tuple.len() - 1]].0);
            let values = first.values.iter().zip(&last.values).map(|(&first, &last)| {
                let arguments = &[first, last][..tuple.len()];
                let is_sound = !arguments.contains(&Datum::FAILED);
                is_sound.then(|| function(heap, arguments)).flatten().unwrap_or(Datum::FAILED)
            });
            let names =
                [operator.name].into_iter().chain(tuple.iter().map(|&it| all[it].0.names[0]));
            probes.push(Probe { names: names.collect(), values: values.collect() });
        }
    }
    probes
}
