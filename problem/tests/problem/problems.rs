//! The many ways to write one problem.

use annai_kanren::{Source, Value};
use annai_problem::{Example, Problem, SuiteEntry};

use crate::{problem, read};

#[track_caller]
fn assert_examples(file: &str, expected: &[&str]) {
    let examples: Vec<String> = problem(file).examples().iter().map(Example::to_string).collect();
    assert_eq!(examples, expected, "{file}");
}

#[test]
fn a_check_may_be_spelled_in_many_ways() {
    for file in [
        "#lang racket\n(require rackunit) (provide f) (check-equal? (f '(1 2)) '(2))",
        "(check-equal? '(2) (f '(1 2)))",
        "(check-equal? (list 2) (f (list 1 2)) \"a message\")",
        "(check-equal? (f (cons 1 (cons 2 empty))) (cons 2 null))",
        "(check-equal? (f `(1 ,(car '(2)))) `(,@'(2)))",
        "(check-equal? (f (range 1 3)) (filter even? (range 1 3)))",
        "(check-equal? (remove 1 '(1 2)) (f (for/list ([n 2]) (+ n 1))))",
        "(define (upto n) (range 1 (+ n 1))) (check-equal? (cdr (upto 2)) (f (upto 2)))",
        "(define (model x) (cdr x)) (define all (model '(0 1 2))) (check-equal? (model all) (f all))",
        "(check equal? (f '[1 2]) '(2))",
        "(check-true (equal? (f '(1 2)) '(2)))",
        "(check-expect (f '(1 2)) '(2))",
        "(test-equal? \"name\" (f '(1 2)) '(2))",
        "(module+ test (test-case \"name\" (check-equal? (f '(1 2)) '(2))))",
        "(module+ test (check-equal? (f all) rest)) (define rest '(2)) (define all (cons 1 rest))",
        "(define tests (test-suite \"name\" (check-equal? (f '(1 2)) '(2)))) (run-tests tests)",
        "(module m racket (define f (λ (x) ??)) (begin (check-equal? (f '(1 2)) '(2))))",
    ] {
        assert_examples(file, &["(check-equal? (f '(1 2)) '(2))"]);
    }
}

#[test]
fn truth_checks_expect_booleans() {
    assert_examples(
        "(check-true (p 1)) (check-false (p true) \"why\")",
        &["(check-equal? (p 1) #t)", "(check-equal? (p #t) #f)"],
    );
}

#[test]
fn a_constant_in_a_test_case_stays_there() {
    assert_examples(
        "(define x 0)
         (test-case \"a\" (define x 1) (check-equal? (f x) 'a))
         (test-case \"b\" (define x 2) (check-equal? (f x) 'b))
         (check-equal? (f x) 'c)",
        &["(check-equal? (f 1) 'a)", "(check-equal? (f 2) 'b)", "(check-equal? (f 0) 'c)"],
    );
}

#[test]
fn a_function_may_be_an_argument() {
    assert_examples(
        "(define (g x) (* x x)) (define (f h k) ??) (check-equal? (f g (lambda (x) x)) 1)",
        &["(check-equal? (f g (lambda (x) x)) 1)"],
    );
}

#[test]
fn a_function_argument_takes_the_constants_of_its_test_case_along() {
    assert_examples(
        "(test-case \"a\" (define k 2) (check-equal? (f (curry + k) (list sqr)) k))",
        &["(check-equal? (f (let ((k (quote 2))) (curry + k)) (list sqr)) 2)"],
    );
}

#[test]
fn the_implied_sketch_avoids_the_names_in_use() {
    let implied = problem("(define y 1) (check-equal? (x 1 2) 1)");
    assert_eq!(implied.definitions()[1].to_string(), "(define (x z u) ??)");
    let bare = problem("(define f ??) (check-equal? (f 1) 1)");
    assert_eq!(bare.definitions()[0].to_string(), "(define f (lambda (x) ??))");
}

#[test]
fn command_line_examples_call_the_function_of_the_file() {
    let alone = read("", &["2 (a b c) -> (c)"]).unwrap();
    assert_eq!(alone.to_string(), "(define (f x y) ??)\n(check-equal? (f 2 '(a b c)) '(c))\n");
    for file in ["(define (h x) x) (define (g x) ??)", "(check-equal? (g 1) 1)"] {
        let combined = read(file, &["a -> b"]).unwrap();
        assert_eq!(combined.examples().last().unwrap().to_string(), "(check-equal? (g 'a) 'b)");
    }
}

#[test]
fn a_suite_reads_back_as_it_prints() {
    let row = |argument: &str| (vec![argument.parse::<Value>().unwrap()], Value::string("s"));
    let (arguments, result) = row("|b c|");
    let entry = SuiteEntry {
        name: "one".into(),
        problem: Problem::from_rows([row("(a . 1)"), row("()")]).unwrap(),
        held_out: vec![Example::new(arguments, result)],
    };
    let text = r#"(problem "one"
  (define (f x) ??)
  (check-equal? (f '(a . 1)) "s")
  (check-equal? (f '()) "s")
  (held-out
    (check-equal? (f '|b c|) "s")))"#;
    assert_eq!(entry.to_string(), text);
    let entries = SuiteEntry::read_all(&Source::new("suite", text)).unwrap();
    assert_eq!(entries.iter().map(SuiteEntry::to_string).collect::<Vec<_>>(), [text]);
    assert_eq!(entries[0].held_out[0].place.to_string(), "suite:6:5");
}

#[test]
fn bindings_that_racket_rejects_are_refused_at_their_place() {
    for (body, complaint, from) in [
        ("(+ x x (let ([x 1] [x 2]) ??))", "`x` is defined twice", "x 2]"),
        ("(define y 1) (define (y) 2) ??", "`y` is defined twice", "y) 2)"),
        ("(letrec ([y 1] [y 2]) ??)", "`y` is defined twice", "y 2]"),
        ("(when ?? (define y 1))", "ends with a definition", "(define y 1)"),
        ("?? (define-values (y z) (values 1 2))", "ends with a definition", "(define-values"),
    ] {
        let file = format!("#lang racket\n(define (f x) {body})\n(check-equal? (f 1) 1)");
        let error = read(&file, &[]).unwrap_err();
        let column = "(define (f x) ".len() + body.find(from).unwrap() + 1;
        let message = error.to_string();
        assert!(message.contains(complaint), "{message}");
        assert!(message.starts_with(&format!("file:2:{column}:")), "{message}");
    }
}
