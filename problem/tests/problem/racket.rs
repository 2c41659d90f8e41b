//! The host's Racket library gives Racket's results, and fails where Racket does.

use std::process::Command;

use annai_kanren::{Document, Limits, LoadErrorKind, Program, RunError, Source, Value};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Expressions in which a name such as `$list` stands for any member of the first form's kind.
const TEMPLATES: &str = include_str!("racket/templates.scm");
/// Expressions and what Racket prints for them.
const CASES: &str = include_str!("racket/cases.scm");
/// Lists of operands, each with the procedures that are tried on every choice from it.
const NUMBERS: &str = include_str!("racket/numbers.scm");
const JUDGE: &str = include_str!("racket/judge.rkt");
const INSTANCES: usize = 100;
/// How often an operand is drawn from a kind that its place does not ask for.
const MISFIT_RATE: f64 = 0.12;

fn forms(text: &str) -> Vec<Value> {
    let document = Document::read(&Source::new("forms", text)).unwrap();
    document.forms().map(|form| form.value().clone()).collect()
}

/// The value as `judge.rkt` prints it.
fn in_host(program: &mut Program, expression: &Value) -> String {
    let shown = "(let show ((value value))
                   (cond ((procedure? value) 'procedure)
                         ((pair? value) (cons (show (car value)) (show (cdr value))))
                         (else value)))";
    let form = format!("(let ((value {expression})) {shown})").parse().unwrap();
    match program.evaluate(&form, Limits { steps: Some(10_000), ..Limits::default() }) {
        Ok(value) => value.to_string(),
        Err(RunError::Fault(_)) => "error".into(),
        Err(other) => panic!("{expression}: {other}"),
    }
}

fn in_racket(expressions: &[Value]) -> Vec<String> {
    judged_by(JUDGE, expressions)
}

/// The line that a Racket program prints for each of `expressions`.
pub fn judged_by(program: &str, expressions: &[Value]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let (judge, input) = (folder.path().join("judge.rkt"), folder.path().join("input"));
    std::fs::write(&judge, program).unwrap();
    std::fs::write(&input, Value::list(expressions.to_vec()).to_string()).unwrap();
    let output = Command::new("racket").args([judge, input]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let lines: Vec<String> =
        String::from_utf8_lossy(&output.stdout).lines().map(Into::into).collect();
    assert_eq!(lines.len(), expressions.len());
    lines
}

fn instance(template: &Value, kinds: &[Vec<&Value>], random: &mut ChaCha8Rng) -> Value {
    template.map_atoms(|atom| {
        let name = Value::from(atom.clone());
        let Some(kind) = kinds.iter().find(|kind| *kind[0] == name) else { return name };
        // A kind whose name ends in ! is for a place where nothing else would compile or end.
        let is_loose = |kind: &Vec<&Value>| !kind[0].to_string().ends_with('!');
        let other = kinds.choose(random).filter(|other| is_loose(kind) && is_loose(other));
        let kind = other.filter(|_| random.random_bool(MISFIT_RATE)).unwrap_or(kind);
        Value::clone(kind[1..].choose(random).unwrap())
    })
}

fn recorded_cases() -> (Vec<Value>, Vec<String>) {
    forms(CASES).chunks(2).map(|case| (case[0].clone(), case[1].to_string())).unzip()
}

#[track_caller]
fn assert_host_gives(expressions: &[Value], expected: &[String]) {
    let mut program = Program::racket();
    let difference = |(expression, expected): (&Value, &String)| {
        let found = in_host(&mut program, expression);
        (found != *expected).then(|| format!("{expression} is {expected}, not {found}"))
    };
    let differences: Vec<_> = expressions.iter().zip(expected).filter_map(difference).collect();
    assert!(differences.is_empty(), "of {}:\n{}", expressions.len(), differences.join("\n"));
}

#[test]
fn the_recorded_cases_hold_in_the_host() {
    let (expressions, expected) = recorded_cases();
    assert_host_gives(&expressions, &expected);
}

#[test]
#[ignore = "needs Racket"]
fn the_recorded_cases_hold_in_racket() {
    let (expressions, expected) = recorded_cases();
    assert_eq!(in_racket(&expressions), expected);
}

#[test]
#[ignore = "needs Racket"]
fn the_host_agrees_with_racket_on_random_expressions() {
    let (forms, mut random) = (forms(TEMPLATES), ChaCha8Rng::seed_from_u64(1));
    let kinds = forms[0].as_list().unwrap().into_iter().map(|kind| kind.as_list().unwrap());
    let kinds: Vec<Vec<&Value>> = kinds.collect();
    let templates = forms[1..].iter().flat_map(|template| [template; INSTANCES]);
    let expressions = templates.map(|template| instance(template, &kinds, &mut random));
    let expressions: indexmap::IndexSet<Value> = expressions.collect();
    let expressions = Vec::from_iter(expressions);
    assert_host_gives(&expressions, &in_racket(&expressions));
}

/// The call of each procedure on every `count` of the operands.
fn calls(group: &Value) -> Vec<Value> {
    let [count, procedures, operands] = group.as_list().unwrap()[..] else { panic!("{group}") };
    let prepend = |heads: &Value, tails: Vec<Value>| -> Vec<Value> {
        let before = |head: &Value| {
            Vec::from_iter(tails.iter().map(|tail| Value::cons(head.clone(), tail.clone())))
        };
        heads.as_list().unwrap().into_iter().flat_map(before).collect()
    };
    let lists =
        (0..count.as_i64().unwrap()).fold(vec![Value::NIL], |tails, _| prepend(operands, tails));
    prepend(procedures, lists)
}

#[test]
#[ignore = "needs Racket"]
fn numbers_are_those_of_racket_or_are_refused() {
    let expressions: Vec<Value> = forms(NUMBERS).iter().flat_map(calls).collect();
    let (mut program, limits) = (Program::racket(), Limits::default());
    let mut is_refused = |expression: &Value| match program.evaluate(expression, limits.clone()) {
        Err(RunError::Fault(fault)) => match fault.kind {
            LoadErrorKind::WrongType { name, .. } => name == "sqrt",
            kind => matches!(kind, LoadErrorKind::Unsupported(_)),
        },
        other => other.is_err(),
    };
    let answered = Vec::from_iter(expressions.iter().filter(|it| !is_refused(it)).cloned());
    assert!(answered.len() * 100 > expressions.len() * 97, "{}", answered.len());
    assert_host_gives(&answered, &in_racket(&answered));
}
