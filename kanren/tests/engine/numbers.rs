//! Numbers of many bits are right, or else refused at once.

use annai_kanren::{Cancel, Limits, Program, RunError, Source, Stop};

fn output(text: &str, limits: Limits) -> Result<String, RunError> {
    let mut printed = String::new();
    Program::new().execute(&Source::new("test", text), limits, &mut printed).map(|()| printed)
}

#[test]
fn a_number_past_its_limit_stops_the_program() {
    for text in [
        "(expt 7 100000000000)",
        "(expt 3 8000000)",
        "(expt 2 (expt 10 30))",
        "(let loop ((n 3)) (loop (* n n)))",
        "(/ (+ 1 (expt 7 400000)) (+ 2 (expt 3 700000)))",
        "(+ (expt 2/3 300000) (expt 5/7 200000))",
        "(sqrt (expt 2 3000000))",
        "(string->number (number->string (expt 10 100000)))",
    ] {
        let ending = output(text, Limits::default());
        assert!(matches!(ending, Err(RunError::Stopped(Stop::NumberTooLarge))), "{text}");
    }
}

#[test]
fn long_numbers_within_the_limits_are_right() {
    let long = "(define long (expt 7 400000))
                (define (fibonacci n) (do ((n n (- n 1)) (a 0 b) (b 1 (+ a b))) ((= n 0) a)))
                (define (golden n) (/ (fibonacci (+ n 1)) (fibonacci n)))";
    for (text, expected) in [
        ("(/ long (expt -7 399999))", "-7"),
        ("(- (* 6 (/ long -6)) (- long))", "0"),
        ("(* long (/ 3 long))", "3"),
        ("(list (expt -1 (+ 1 long)) (expt -1 long) (expt 0 long))", "(1 -1 0)"),
        ("(list (expt -2/3 -3) (floor -7/2) (exact 0.75))", "(-27/8 -4 3/4)"),
        (
            "(list (< (golden 30000) (golden 30001)) (equal? (golden 30000) (golden 30000)))",
            "(#f #t)",
        ),
        ("(run* (q) (== (golden 30000) (golden 30000)))", "(_.0)"),
    ] {
        assert_eq!(
            output(&format!("{long} (display {text})"), Limits::default()).unwrap(),
            expected
        );
    }
}

/// None of these takes enough calls to end a step, so each must look at the limits itself.
#[test]
fn work_on_long_numbers_and_texts_looks_at_the_limits() {
    let mut program = Program::new();
    let long = "(define number (expt 7 100000)) (define text (number->string number))";
    program.execute(&Source::new("test", long), Limits::default(), &mut String::new()).unwrap();
    let cancel = Cancel::default();
    cancel.cancel();
    let literals = "1 ".repeat(10_000) + ")";
    for text in [
        "(- number number)",
        "(< number number)",
        "(inexact number)",
        "(string-length text)",
        "(equal? (list text) (list text))",
        &literals,
    ] {
        let limits = Limits { cancel: cancel.clone(), ..Limits::default() };
        let ending = program.execute(&Source::new("test", text), limits, &mut String::new());
        assert!(matches!(ending, Err(RunError::Stopped(Stop::Interrupted))), "{text}");
    }
}
