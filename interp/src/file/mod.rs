//! Problems in the language of a user's file, where `(check-equal? (f 'IN) 'OUT)` means
//! `(evalo program 'IN 'OUT)` and an answer is the term itself.

mod filler;
mod runner;

use annai_kanren::{Relation, Value};
use annai_problem::ProblemErrorKind::Expected;
use annai_problem::{Access, Argument, Definition, Example, HOLE, Problem, ProblemError};
use indexmap::IndexSet;

use filler::{fill, substitute};

pub(crate) use runner::TermRunner;

/// The examples of a problem, each an input and an output.
pub(crate) fn rows(problem: &Problem) -> Result<Vec<(Value, Value)>, ProblemError> {
    let rows = problem.examples().iter().map(row).collect::<Result<_, _>>()?;
    let function = problem.examples().first().map(|example| example.function.as_str());
    for definition in problem.definitions() {
        let is_sought = Some(definition.name()) == function && is_all_hole(definition);
        if !is_sought && definition.constant.is_none() && definition.access != Access::Idle {
            let expected = "checks alone: a language file's programs have no Racket in them";
            return Err(Expected(expected).at(definition.place().clone()));
        }
    }
    Ok(rows)
}

/// Ground instances of an answer, as text, best first. Open constants that must differ from
/// each other are all that the later ones are for.
pub(crate) fn completions(
    evalo: &Relation,
    answer: &Value,
    rows: &[(Value, Value)],
) -> impl Iterator<Item = String> {
    let input = rows.first().map_or(Value::NIL, |row| row.0.clone());
    let instances = IndexSet::from([
        fill(evalo, answer, &input),
        substitute(answer, |number| Some(i64::from(number).into())),
        substitute(answer, |number| Some(Value::symbol(&format!("any-{number}")))),
        substitute(answer, |number| Some(Value::string(&number.to_string()))),
    ]);
    instances.into_iter().map(|instance| instance.to_string())
}

/// Whether it is `(define (f input) ??)` or `(define f (lambda (input) ??))`.
fn is_all_hole(definition: &Definition) -> bool {
    let body = |form: &Value| form.as_list()?.get(2..).and_then(<[_]>::first).map(|&it| it.clone());
    let is_hole = |form: &Value| form.as_symbol() == Some(HOLE);
    let is_lambda = |form: &Value| form.as_pair().and_then(|it| it.0.as_symbol()) == Some("lambda");
    body(definition.value()).is_some_and(|form| {
        is_hole(&form) || (is_lambda(&form) && body(&form).is_some_and(|inner| is_hole(&inner)))
    })
}

/// The input and the output that an example gives to `evalo`.
fn row(example: &Example) -> Result<(Value, Value), ProblemError> {
    let [Argument::Data(input)] = &example.arguments[..] else {
        let expected = "one argument, the input of `evalo`; put several values in a list";
        return Err(Expected(expected).at(example.place.clone()));
    };
    Ok((input.clone(), example.result.clone()))
}
