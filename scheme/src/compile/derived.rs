//! Forms that are rewritten into others. Multiple values become a list.

use annai_kanren::Value;

use super::as_keyword;
use crate::library::{as_call, instantiate};

/// A name that starts with this is the compiler's own, and no hole is offered it.
pub(super) const PRIVATE: char = '%';

fn form(head: &str, operands: impl IntoIterator<Item = Value>) -> Value {
    instantiate(head, &operands.into_iter().collect::<Vec<_>>())
}

fn owned(forms: &[&Value]) -> Vec<Value> {
    forms.iter().map(|&form| form.clone()).collect()
}

/// The two columns of `([left right] ...)`.
fn columns(bindings: &Value) -> Option<(Vec<Value>, Vec<Value>)> {
    let pair = |binding: &Value| {
        <[&Value; 2]>::try_from(binding.as_list()?)
            .ok()
            .map(|[left, right]| (left.clone(), right.clone()))
    };
    bindings.as_list()?.into_iter().map(pair).collect()
}

/// The pattern for the values that `(name ...)` receives.
pub(super) fn values_pattern(names: &Value) -> Option<Value> {
    Some(match names.as_list()?[..] {
        [only] => only.clone(),
        _ => Value::cons(Value::symbol("list"), names.clone()),
    })
}

/// A `match` of all `subjects` at once, with a list of patterns and a body for each clause.
fn match_all(subjects: Vec<Value>, clauses: Vec<(Vec<Value>, Value)>) -> Value {
    let joined = |head, mut items: Vec<Value>| {
        if items.len() == 1 { items.remove(0) } else { form(head, items) }
    };
    let clauses =
        clauses.into_iter().map(|(patterns, body)| Value::cons(joined("list", patterns), body));
    form("match", [joined("%tuple", subjects)].into_iter().chain(clauses))
}

/// A `for/fold` with several accumulators or a `#:result`, as one with a single accumulator.
fn fold(keyword: &str, accumulators: &Value, clauses: &Value, body: &[&Value]) -> Option<Value> {
    let (bindings, result) = match &accumulators.as_list()?[..] {
        [bindings @ .., option, result] if as_keyword(option) == Some("result") => {
            (owned(bindings), (*result).clone())
        }
        [_] => return None,
        bindings => (owned(bindings), Value::symbol("%state")),
    };
    let (names, initials) = columns(&Value::list(bindings))?;
    let operands = [
        values_pattern(&Value::list(names))?,
        form("%values", initials),
        clauses.clone(),
        form("begin", owned(body)),
        result,
    ];
    let template = format!(
        "(let ([%state ({keyword} ([%state $1]) $2 (match %state [$0 $3]))]) (match %state [$0 $4]))"
    );
    Some(instantiate(&template, &operands))
}

/// What the form with this `head` stands for, if it is a derived one.
pub(super) fn rewritten(head: &str, operands: &[&Value]) -> Option<Value> {
    let body = || Value::list(owned(&operands[1..]));
    Some(match (head, operands) {
        ("match-let" | "let-values", [bindings, ..]) => {
            let (mut patterns, subjects) = columns(bindings)?;
            if head == "let-values" {
                patterns = patterns.iter().map(values_pattern).collect::<Option<_>>()?;
            }
            match_all(subjects, vec![(patterns, body())])
        }
        ("match-let*" | "let*-values", [bindings, ..]) => {
            let nest = |body, binding: &Value| {
                form(&head.replace('*', ""), [Value::list([binding.clone()]), body])
            };
            bindings.as_list()?.into_iter().rfold(Value::cons(Value::symbol("begin"), body()), nest)
        }
        ("match*", [subjects, clauses @ ..]) => {
            let clause = |clause: &&Value| {
                clause
                    .as_pair()
                    .and_then(|(patterns, body)| Some((owned(&patterns.as_list()?), body.clone())))
            };
            match_all(
                owned(&subjects.as_list()?),
                clauses.iter().map(clause).collect::<Option<_>>()?,
            )
        }
        ("match-lambda", clauses) => instantiate(
            "(lambda (%subject) $0)",
            &[form("match", [Value::symbol("%subject")].into_iter().chain(owned(clauses)))],
        ),
        ("for/fold" | "for*/fold", [accumulators, clauses, body @ ..]) => {
            fold(head, accumulators, clauses, body)?
        }
        ("for/first" | "for*/first" | "for/last" | "for*/last", _) => {
            let (kind, end) = head.split_once('/')?;
            form(&format!("%{end}"), [form(&format!("{kind}/list"), owned(operands))])
        }
        _ => return None,
    })
}

/// The pattern and the subject of a `match-define` or a `define-values`.
pub(super) fn destructuring(form: &Value) -> Option<(Value, &Value)> {
    match as_call(form).filter(|(_, operands)| operands.len() == 2)? {
        ("match-define", operands) => Some((operands[0].clone(), operands[1])),
        ("define-values", operands) => Some((values_pattern(operands[0])?, operands[1])),
        _ => None,
    }
}
