//! What an answer may use in its file, when a sketch is ruled out, and how fillings are laid out.

use crate::scheme::checks;
use crate::{Finished, synth};

const TAIL: &str = "(define tail '(12345 p q))";
const PREFIXES: &str = "'a -> '(a 12345 p q); 'b -> '(b 12345 p q)";

fn synth_sketch(sketch: &str, given: &str) -> Finished {
    synth(&format!("{sketch}\n{}", checks(given)), &["--max-steps=3000"])
}

#[test]
fn an_answer_uses_only_what_racket_has_defined_by_then() {
    for (file, may_use) in [
        ("SKETCH TAIL CHECKS", true),
        ("SKETCH CHECKS TAIL", false),
        ("CHECKS TAIL", false),
        ("SKETCH (module+ test CHECKS) TAIL", true),
        ("SKETCH (module+ test TAIL CHECKS)", false),
        ("(module+ test TAIL CHECKS)", false),
        ("(module+ test TAIL) (module+ test SKETCH CHECKS)", true),
        ("TAIL (module* test #f SKETCH CHECKS)", true),
        ("TAIL (module inner racket SKETCH CHECKS)", false),
        ("(module whole racket TAIL CHECKS)", true),
        ("(define (same x) x) (check-equal? (same 1) 1) TAIL SKETCH CHECKS", true),
        ("SKETCH (define (add-tail x) (cons x later)) CHECKS (define later '(12345 p q))", false),
        (
            "SKETCH (define (add-tail later) (cons later '(12345 p q))) CHECKS (define later 0)",
            true,
        ),
    ] {
        let text = file.replace("SKETCH", "(define (f x) ??)").replace("TAIL", TAIL);
        let finished = synth(&text.replace("CHECKS", &checks(PREFIXES)), &[]);
        assert_eq!(finished.status, Some(0), "{file}\n{finished:?}");
        assert_eq!(finished.stdout.contains("tail"), may_use, "{file}\n{finished:?}");
    }
}

#[test]
fn mini_does_not_call_a_helper_of_the_tests() {
    let given = checks("'(a b c) -> 'c; '(1 2 3) -> 3");
    let file = format!("(module+ test (define (third-of x) (car (cdr (cdr x)))) {given})");
    assert_eq!(synth(&file, &["--lang=mini"]).stdout, "(define (f x) (car (cdr (cdr x))))\n");
}

#[test]
fn a_sketch_that_works_in_racket_is_not_ruled_out() {
    for (sketch, given) in [
        ("(define (f r n) (* n ??))", "1/2 10 -> 5; 1/4 12 -> 3"),
        ("(define (f xs) (for/sum ([x xs]) (* 2 ??)))", "'(1/2) -> 1; '(1 2) -> 6"),
        ("(define (f x) (- ?? 1))", "1152921504606846976 -> 1152921504606846975"),
        ("(define (f x) (list (member 2.0 '(1 2) =) ??))", "7 -> '((2) 7)"),
        ("(define (f x) (assoc ?? '((2 . a)) (lambda (a b) (= a b))))", "2.0 -> '(2 . a)"),
        ("(define (f x) (list (gcd 8 12 x) (indexes-where '(1 2) even?) ??))", "6 -> '(2 (1) 6)"),
        ("(define (f x) (list (for/list ([i (in-range 0 1 1/2)]) i) ??))", "7 -> '((0 1/2) 7)"),
        ("(define (f s) (for/sum ([c s]) ??))", r#""ab" -> 2; "abc" -> 3"#),
        ("(define (f s) (for/list ([c (in-string s)]) ??))", r#""ab" -> '(#\a #\b)"#),
    ] {
        let finished = synth_sketch(sketch, given);
        assert_eq!(finished.status, Some(0), "{sketch}\n{finished:?}");
    }
}

#[test]
fn a_failing_check_is_told_from_a_gap_in_the_library() {
    for (body, result, status, cause) in [
        ("(list ?? (car x))", "'(0 0)", 1, "`car`"),
        ("(list ?? (string-append x))", "'(0 0)", 1, "`string-append`"),
        ("(if (zero? x) 'none ??)", "1", 1, "it gives `none`"),
        ("(list (x 1) ??)", "'(0 0)", 1, "it calls `0`"),
        ("(list (curry cons 1 2) ??)", "'((1 . 2) 0)", 2, "`curry`"),
        ("(list (sqrt -4) ??)", "'(0 0)", 2, "`sqrt`"),
        ("(list (group-by add1 '(1) =) ??)", "'(((1)) 0)", 2, "`group-by`"),
        ("(list (remf* (lambda (y) (= x y)) '(0 1)) ??)", "'((1) 0)", 2, "`remf*`"),
        ("(list (number->string 5 2) ??)", r#"'("101" 0)"#, 2, "`number->string`"),
        ("(list (expt -8 1/3) ??)", "'(0 0)", 2, "`(expt -8 1/3)`"),
    ] {
        let finished = synth_sketch(&format!("(define (f x) {body})"), &format!("0 -> {result}"));
        assert!(
            finished.status == Some(status) && finished.stderr.contains(cause),
            "{body}\n{finished:?}"
        );
    }
}

#[test]
fn a_line_that_its_fillings_make_too_long_is_broken_as_a_whole() {
    for (sketch, given, printed) in [
        (
            "(define (f xs) (for/fold ([a 0] [b 1] #:result (list a b)) ([x xs]) (values ?? ??)))",
            "'(2 3) -> '(5 6); '(4 5 2) -> '(11 40)",
            "(define (f xs)
  (for/fold ([a 0] [b 1] #:result (list a b)) ([x xs])
    (values (+ x a) (* x b))))",
        ),
        (
            "(define (f some-numbers) ; mine
  `((first . ,??) (and-then-the-last . ,??) #;more (as-they-were ,@??)))",
            "'(2 3) -> '((first . 2) (and-then-the-last . 3) (as-they-were 2 3))
             '(4 7 5) -> '((first . 4) (and-then-the-last . 5) (as-they-were 4 7 5))",
            "(define (f some-numbers) ; mine
  `((first . ,(car some-numbers))
    (and-then-the-last . ,(last some-numbers))
    #;more
    (as-they-were ,@some-numbers)))",
        ),
    ] {
        assert_eq!(synth_sketch(sketch, given).stdout.trim_end(), printed);
    }
}
