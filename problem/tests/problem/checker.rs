//! Answers under plain evaluation.

use std::time::Duration;

use annai_kanren::{Limits, RunError, Stop};
use annai_problem::Checker;

use crate::problem;

const INSERT: &str = "(define (insert x xs)
  (cond [(or (empty? xs) (<= x (first xs))) (cons x xs)]
        [else (cons (first xs) (insert x (rest xs)))]))";

fn results(file: &str, answer: &str) -> Vec<Result<String, RunError>> {
    let problem = problem(file);
    let mut checker = Checker::load(&problem, answer).unwrap();
    let results = problem.examples().iter().map(|example| checker.result(example));
    results.map(|result| result.map(|value| value.to_string())).collect()
}

#[track_caller]
fn assert_passes(file: &str, answer: &str) {
    let problem = problem(file);
    assert!(Checker::load(&problem, answer).unwrap().first_failure(problem.examples()).is_none());
}

#[test]
fn an_argument_may_be_any_function() {
    assert_passes(
        "(define (sqr x) (list x x))
         (check-equal? (f sqr 2) '((2 2) (2 2)))
         (check-equal? (f add1 2) 4)
         (check-equal? (f (λ (n) (* n 3)) 2) 18)
         (test-case \"local\" (define k 5) (check-equal? (f (curry + k) 2) 12))",
        "(define (f g x) (again g (g x))) (define (again g x) (g x))",
    );
}

#[test]
fn a_result_is_computed_or_fails_as_in_racket() {
    let file = "(check-equal? (f '(1 2)) 0) (check-equal? (f '(1 . 2)) 0)";
    let results = results(file, "(define (f xs) (first xs))");
    assert_eq!(results[0].as_deref().unwrap(), "1");
    assert!(results[1].as_ref().unwrap_err().to_string().contains("first: expected a list"));
}

#[test]
fn the_limits_grow_with_the_example() {
    let long = "(check-equal? (f (range 10000)) (range 1 10001))";
    assert_passes(long, "(define (f xs) (if (empty? xs) xs (cons (add1 (car xs)) (f (cdr xs)))))");
    let reversed = format!("{INSERT} (check-equal? (f (range 2000 0 -1)) (range 1 2001))");
    assert_passes(&reversed, "(define (f xs) (foldr insert '() xs))");
}

#[test]
fn an_answer_that_never_ends_is_stopped() {
    for body in ["(f x)", "(cons 1 (f x))", "(f (+ x x))", "(f (cons (length (flatten x)) x))"] {
        let results = results("(check-equal? (f 1) 1)", &format!("(define (f x) {body})"));
        assert!(matches!(results[..], [Err(RunError::Stopped(_))]), "{body}: {results:?}");
    }
}

#[test]
fn a_time_limit_holds_for_a_large_example() {
    let problem = problem("(check-equal? (f (range 100000)) 0)");
    let limits = Limits { time: Some(Duration::from_millis(10)), ..Limits::default() };
    let mut checker = Checker::load(&problem, "(define (f x) (f x))").unwrap().within(&limits);
    let result = checker.result(&problem.examples()[0]);
    assert!(matches!(result, Err(RunError::Stopped(Stop::Timeout))));
}
