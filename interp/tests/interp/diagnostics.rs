//! What is said about a bad problem, and where.

use annai_kanren::Source;
use annai_problem::{ProblemError, SuiteEntry};

use crate::{mini, read};

fn error(file: &str, examples: &[&str]) -> ProblemError {
    let encoded = read(file, examples).and_then(|problem| mini().encode(&problem).map(drop));
    encoded.expect_err(file)
}

#[track_caller]
fn assert_blames(error: &ProblemError, text: &str, message: &str) {
    assert_eq!(error.place.text(), text, "{error}");
    assert!(error.to_string().contains(message), "{error}");
}

#[test]
fn a_malformed_file_is_blamed_where_it_goes_wrong() {
    for (file, text, message) in [
        ("", "", "no examples"),
        ("(check-equal? (f 1) 2", "(", "never closed"),
        ("(displayln 1)", "(displayln 1)", "expected a `define`"),
        ("(define)", "(define)", "expected `(define (NAME"),
        ("(check-equal? (f 1))", "(check-equal? (f 1))", "(check-equal? CALL RESULT)"),
        ("(check-equal? 1 '(2))", "1", "expected a call"),
        ("(check-equal? (f 1) a)", "a", "`a` is not defined"),
        ("(check-equal? (f a) 1)", "a", "`a` is not defined"),
        ("(check-equal? (f even?) 1)", "even?", "`even?` is not data"),
        ("(check-equal? (f 1) even?)", "even?", "does not evaluate to data"),
        ("(define (last x) ??) (check-true (last (last '(1))))", "(last '(1))", "has a hole"),
        ("(check-equal? (f (iota 3)) 1)", "iota", "`iota` is not defined"),
        ("(check-equal? (f 1) (car 1))", "(car 1)", "does not evaluate"),
        ("(check-equal? (f ()) 1)", "()", "written '()"),
        ("(check-equal? (f 1) ??)", "??", "cannot be used here"),
        ("(check-true (f 1)) (check-true (f))", "(check-true (f))", "takes 1 argument"),
        ("(define (f x) ??) (check-true (g 1))", "(check-true (g 1))", "`g` is not defined"),
        ("(define (f x) x) (check-true (f #t))", "(define (f x) x)", "nothing to find"),
        ("(check-eq? (f 1) '(1))", "(check-eq? (f 1) '(1))", "use `check-equal?`"),
        ("(check-eq? (f 1) 0.5)", "(check-eq? (f 1) 0.5)", "the very same object"),
        ("(check eqv? \"a\" (f 1))", "(check eqv? \"a\" (f 1))", "the very same object"),
        ("(define a 1) (define a 2)", "(define a 2)", "defined twice (see file:1:1)"),
    ] {
        assert_blames(&error(file, &[]), text, message);
    }
}

#[test]
fn a_malformed_example_is_blamed_where_it_goes_wrong() {
    for (example, text, message) in [
        ("a b", "a b", "ARGUMENT ... -> RESULT"),
        ("a -> b c", "a -> b c", "one result"),
        ("a -> b -> c", "a -> b -> c", "one result"),
        ("'(a b) -> a", "'(a b)", "without quotes"),
        ("(1, 2) -> 1", ",", "or commas"),
        ("a -> ??", "??", "cannot be used here"),
    ] {
        assert_blames(&error("", &[example]), text, message);
    }
}

#[test]
fn what_mini_lacks_is_named() {
    for (definitions, text, message) in [
        ("\n(define (f x) (if x ?? 1))", "if", "file:2:16: `if` is not defined"),
        ("(define (g x) (append x x)) (define (f x) ??)", "append", "`append`"),
        ("(define (f x) `(,@x ,??))", ",@x", "`,@`"),
        ("(define (f x) '(a ??))", "(a ??)", "cannot be used here"),
        ("(define (f x) (cons ??))", "(cons ??)", "(cons HEAD TAIL)"),
        ("(define (f x) x ??)", "??", "this is a second"),
        ("(define (f . x) ??)", "x", "a list of names"),
        ("(define (f x) (lambda (y y) ??))", "y", "`y` is defined twice"),
        ("(define (f x) (f ??))", "(define (f x) (f ??))", "no recursion"),
        ("(define f (car ??))", "(define f (car ??))", "a function with parameters"),
        ("(define (g) 1) (define (f x) ??)", "(define (g) 1)", "at least one parameter"),
    ] {
        let file = format!("{definitions} (check-equal? (f 1) 1)");
        assert_blames(&error(&file, &[]), text, message);
    }
}

#[test]
fn both_sides_of_a_contradiction_are_named() {
    let error = error("(check-equal? (f 1) 1)\n(check-equal? (f (list 2)) 2)", &["(2) -> 3"]);
    assert_blames(&error, "(2) -> 3", "different results");
    assert_eq!(error.conflicts_with.unwrap().to_string(), "file:2:1");
}

#[test]
fn checks_of_other_functions_are_never_ignored() {
    let checks = "(define (f x) ??) (check-equal? (f 1) 1) (check-true (g 1))";
    for (helper, message) in [("x", "whatever fills the holes"), ("??", "one function at a time")] {
        let file = format!("(define (g x) {helper}) {checks}");
        assert_blames(&error(&file, &[]), "(check-true (g 1))", message);
    }
}

#[test]
fn data_that_never_stops_growing_is_refused() {
    let looping = "((lambda (x) (x x)) (lambda (x) (x x)))";
    assert_blames(
        &error(&format!("(check-true (f {looping}))"), &[]),
        looping,
        "does not evaluate",
    );
    let doubling = (0..64).map(|n| format!("(define c{} (cons c{n} c{n}))", n + 1));
    let file = format!("(define c0 0) {}", doubling.collect::<String>());
    assert!(error(&file, &[]).to_string().contains("atoms and pairs"));
}

#[test]
fn a_suite_holds_only_named_problems() {
    let error = SuiteEntry::read_all(&Source::new("suite", "(problem one)")).unwrap_err();
    assert_blames(&error, "(problem one)", "(problem \"NAME\"");
}
