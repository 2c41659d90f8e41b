//! Runs known programs through the relation.

use annai_kanren::{Atom, Limits, Query, Relation, Value};

/// A random program may loop or grow for ever.
const MAX_STEPS: u64 = 2000;
const MAX_MEMORY: usize = 32 << 20;

/// An input, and the output that a program gives for it.
pub(crate) type Row = (Value, Value);

/// The query for the values of `term` under which `program` gives every row's output.
fn calling(evalo: &Relation, term: &Value, program: &Value, rows: &[Row]) -> Query {
    let calls =
        rows.iter().map(|(input, output)| vec![program.clone(), input.clone(), output.clone()]);
    evalo
        .query(term.clone(), calls.collect())
        .expect("evalo takes a program, an input and an output")
}

/// The query whose answers are the programs that fit `rows`.
pub(crate) fn synthesis_query(evalo: &Relation, rows: &[Row]) -> Query {
    let program = Atom::Unknown(0).into();
    calling(evalo, &program, &program, rows)
}

pub(crate) fn fits(evalo: &Relation, program: &Value, rows: &[Row]) -> bool {
    // Most wrong programs fail on the first row, and are spared the copying of the others.
    let (first, others) = rows.split_at(rows.len().min(1));
    [first, others]
        .iter()
        .all(|rows| rows.is_empty() || holds(&calling(evalo, &Value::NIL, program, rows)))
}

/// Whether `program` is sure not to fit `row`. One that reaches a limit is not.
pub(crate) fn is_refuted(evalo: &Relation, program: &Value, row: &Row) -> bool {
    let query = calling(evalo, &Value::NIL, program, std::slice::from_ref(row));
    query.answers(limits()).next().is_none()
}

/// Whether a query is soon found to have an answer.
pub(crate) fn holds(query: &Query) -> bool {
    first_answer(query).is_some()
}

pub(crate) fn output_of(evalo: &Relation, program: &Value, input: &Value) -> Option<Value> {
    first_answer(&forwards(evalo, program, input)?)
}

/// Whether `program` reaches a limit on `input`, before it has either failed or given an output.
pub(crate) fn overruns(evalo: &Relation, program: &Value, input: &Value) -> bool {
    let first = forwards(evalo, program, input).and_then(|query| query.answers(limits()).next());
    matches!(first, Some(Err(_)))
}

fn forwards(evalo: &Relation, program: &Value, input: &Value) -> Option<Query> {
    let output = Value::from(Atom::Unknown(0));
    evalo.query(output.clone(), vec![vec![program.clone(), input.clone(), output]]).ok()
}

fn first_answer(query: &Query) -> Option<Value> {
    let mut answers = query.answers(limits()).map_while(Result::ok);
    Some(answers.find(|answer| answer.waiting.is_empty())?.term)
}

fn limits() -> Limits {
    Limits { steps: Some(MAX_STEPS), memory: Some(MAX_MEMORY), ..Limits::default() }
}
