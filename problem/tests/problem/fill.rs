//! Answers written into the text of their problems.

use annai_kanren::Source;
use annai_problem::{FillError, Problem};

const CHECK: &str = "(check-equal? (f 1) 1)";
const WITH_HELPER: &str = "(define (f x) (g x))\n(define (g y)\n  y)";

fn fill(file: &str, program: &str) -> Result<String, FillError> {
    let file = Source::new("file", file.replace("CHECK", CHECK));
    let problem = Problem::read(&file, &[Source::new("example", "2 -> 2")]).unwrap();
    problem.fill(&file, program, |_| None).map(|filled| filled.replace(CHECK, "CHECK"))
}

#[track_caller]
fn assert_fills(file: &str, program: &str, expected: &str) {
    for ending in ["\n", "\r\n", "\r"] {
        let saved = |text: &str| format!("\u{feff}; é\n{text}").replace('\n', ending);
        assert_eq!(fill(&saved(file), program).unwrap(), saved(expected));
    }
}

#[test]
fn only_the_holes_change() {
    assert_fills(
        "(define (f x) ; ??\n  (let ([y  ??]) #;?? `(,?? \"??\")))  \nCHECK",
        "(define (f x) (let ((y (car x))) (quasiquote ((unquote 'a) \"??\"))))",
        "(define (f x) ; ??\n  (let ([y  (car x)]) #;?? `(,'a \"??\")))  \nCHECK",
    );
}

#[test]
fn a_filling_of_several_lines_moves_to_its_hole() {
    assert_fills(
        "(define (f x)\n\t(list ?? ??))",
        "(define (f x)\n  (list 'first\n        (if x\n            1\n            2)))",
        "(define (f x)\n\t(list 'first (if x\n\t                 1\n\t                 2)))",
    );
}

#[test]
fn a_line_break_in_a_string_stays_as_it_is() {
    let filled = fill("(define (f x) ??)", "(define (f x) \"a\n b\")");
    assert_eq!(filled.unwrap(), "(define (f x) \"a\n b\")");
}

#[test]
fn helpers_follow_the_sketch_that_uses_them() {
    assert_fills(
        "(define (h) ??)\n(define (f x) ??) ; mine\nCHECK",
        &format!("(define (h) 0)\n{WITH_HELPER}"),
        "(define (h) 0)\n(define (f x) (g x)) ; mine\n\n(define (g y)\n  y)\nCHECK",
    );
    assert_fills(
        "(module m racket\n  (define (f x) ??))",
        WITH_HELPER,
        "(module m racket\n  (define (f x) (g x))\n\n  (define (g y)\n    y))",
    );
}

#[test]
fn an_implied_function_goes_before_the_first_check() {
    let both = "(define (f x) (g x))\n\n(define (g y)\n  y)";
    for checks in ["CHECK", "(module+ test\n  CHECK)", "(define all (test-suite \"a\" CHECK))"] {
        let file = format!("(require rackunit)\n{checks}");
        assert_fills(&file, WITH_HELPER, &format!("(require rackunit)\n{both}\n\n{checks}"));
    }
    let program = "(define (f x) x)";
    let module = |inside| format!("(module m racket\n  {inside}CHECK)");
    assert_fills(&module(""), program, &module("(define (f x) x)\n\n  "));
    assert_fills("; no checks", program, "; no checks\n(define (f x) x)\n");
}

#[test]
fn a_bare_hole_becomes_a_lambda() {
    assert_fills("(define f  ??)", "(define f (lambda (x) x))", "(define f  (lambda (x) x))");
}

#[test]
fn a_bare_term_becomes_the_body() {
    assert_fills("(define (f in)  ??)", "(plus x 1)", "(define (f in)  (plus x 1))");
    assert_fills("CHECK", "x", "(define (f x) x)\n\nCHECK");
}

#[test]
fn an_answer_to_another_sketch_is_refused() {
    for program in ["(define (f y) (car y))", "(define (g x) (car x))"] {
        assert_eq!(
            fill("(define (f x) (car ??))", program),
            Err(FillError::Incomplete("f".into()))
        );
    }
}
