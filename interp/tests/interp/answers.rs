//! From the terms that a search finds to the Racket that is printed.

use annai_kanren::Value;
use annai_problem::Example;
use annai_synth::Language;

use crate::{decode, mini, problem};

#[track_caller]
fn assert_prints(file: &str, fillings: &[&str], expected: &str) {
    assert_eq!(decode(file, fillings).as_deref(), Some(expected));
}

#[test]
fn only_what_needs_a_quote_gets_one() {
    assert_prints(
        r#"(check-equal? (f) '(1 "s" #t #\c a #:k () (b . 2)))"#,
        &[r#"(list '1 '"s" '#t '#\c 'a '#:k (list) '(b . 2))"#],
        r#"(define (f) (list 1 "s" #t #\c 'a '#:k '() '(b . 2)))"#,
    );
}

#[test]
fn the_sketch_stays_as_written() {
    assert_prints(
        "(define [f a b] ; pairs\r\n  (let ([c `(,a . ,??)])\r    (cons ?? c)))
         (check-equal? (f 1 2) '(1 1 . 2))",
        &["(var s)", "(car (var))"],
        "(define [f a b] ; pairs\n  (let ([c `(,a . ,b)])\n    (cons (car c) c)))",
    );
}

#[test]
fn new_variables_capture_nothing() {
    assert_prints(
        "(define (f x z) ??) (check-equal? (f 1 2) '(2 1))",
        &["(app (lambda (app (var) (var s s))) (lambda (list (var) (var s))))"],
        "(define (f x z) (let ([y (lambda (u) (list u x))]) (y z)))",
    );
}

#[test]
fn shadowed_forms_are_reached_another_way() {
    assert_prints(
        "(define (f list) ??) (check-equal? (f '(1)) '(1 (1)))",
        &["(list (car (var)) (var))"],
        "(define (f list) (cons (car list) (cons list '())))",
    );
    assert_prints(
        "(define (car quote) ??) (check-equal? (car '(1)) '(1 . a))",
        &["(cons (car (var)) 'a)"],
        "(define (car quote) (cons (base:car quote) (base:quote a)))\n\
         (local-require (only-in racket/base [car base:car] [quote base:quote]))",
    );
}

#[test]
fn a_helper_takes_its_arguments_at_once() {
    let file = "(define (pair a b) (cons a b)) (define (f n) ??) (check-equal? (f 1) '(1 . 2))";
    assert_prints(file, &["(app (app (var) (var s)) '2)"], "(define (f n) (pair n 2))");
    assert_prints(
        file,
        &["(app (lambda (app (var) '2)) (app (var) (var s)))"],
        "(define (f n) (let ([x (lambda (y) (pair n y))]) (x 2)))",
    );
}

#[test]
fn open_parts_are_filled() {
    assert_prints(
        "(check-equal? (f 1) 'a)",
        &["(car (list (car '(a . _)) (lambda _)))"],
        "(define (f x) (car (list (car '(a)) (lambda (y) '()))))",
    );
}

#[test]
fn an_answer_that_racket_would_fail_is_rejected() {
    assert_eq!(decode("(check-equal? (f 1) 1)", &["'2"]), None);
    assert_eq!(decode("(check-equal? (f 1) 1)", &["(car (var))"]), None);
    let shadowed = "(define (f x) (let ([x 2]) ??)) (check-equal? (f 2) 2)";
    assert_eq!(decode(shadowed, &["(var s)"]), None);
    let hidden = "(define (g y) ??) (define (f x) (g x)) (check-equal? (f 2) 2)";
    assert_eq!(decode(hidden, &["(var s)"]), None);
    assert_prints(hidden, &["(var)"], "(define (g y) y)");
}

#[test]
fn a_long_answer_is_wrapped() {
    let item = "(car (cdr (var)))";
    assert_prints(
        "(define (f items) ??) (check-equal? (f '(1 2)) '(2 2 (2 2) 2))",
        &[&format!("(list {item} {item} (list {item} {item}) {item})")],
        "(define (f items)
  (list (car (cdr items))
        (car (cdr items))
        (list (car (cdr items)) (car (cdr items)))
        (car (cdr items))))",
    );
}

#[test]
fn held_out_examples_judge_a_program() {
    let (problem, mini) = (problem("(define (g x) (list x)) (check-equal? (f 1) '(1))"), mini());
    let held_out = [Example::new(vec![2.into()], Value::list([2.into()]))];
    let passes = |program| mini.passes(&problem, program, &held_out);
    assert!(passes("(define (f x) (g x))"));
    assert!(!passes("(define (f x) '(1))"));
    assert!(!passes("(define (f x) (g x x))"));
    assert!(!passes("(define (f x) (f x))"));
    assert!(!passes("(define (f x)"));
}
