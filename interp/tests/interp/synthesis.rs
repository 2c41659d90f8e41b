//! Whole searches, under both strategies.

use annai_kanren::{ConstantCosts, Limits, Stop};
use annai_synth::{Aims, Outcome, Status, Strategy, Synthesis};

use crate::{mini, problem};

fn outcomes(file: &str, steps: u64) -> [Outcome; 2] {
    let (problem, mini, mut costs) = (problem(file), mini(), ConstantCosts::uniform());
    let limits = Limits { steps: Some(steps), ..Limits::default() };
    let synthesis = Synthesis { problem: &problem, language: &mini, aims: Aims::default() };
    [Strategy::Interleaving, Strategy::Guided(&mut costs)]
        .map(|strategy| synthesis.run(strategy, limits.clone(), &mut ()).unwrap())
}

#[track_caller]
fn assert_finds(file: &str, expected: &str) {
    for outcome in outcomes(file, 1_000_000) {
        assert_eq!(outcome.program.as_deref(), Some(expected), "{outcome:?}");
        assert_eq!(outcome.status, Status::Solved);
    }
}

#[test]
fn arguments_keep_their_order() {
    assert_finds(
        "(check-equal? (g 1 '(2) 3) '(3 . 2)) (check-equal? (g 'a '(b) 'c) '(c . b))",
        "(define (g x y z) (cons z (car y)))",
    );
}

#[test]
fn a_sketch_uses_helpers_and_constants() {
    assert_finds(
        "(define (f a b) (tagged ?? a))
         (define (tagged x y) (list tag (same x) y))
         (define same (lambda (x) x))
         (define tag 'point)
         (check-equal? (same 5) 5)
         (check-equal? (f 1 '(2)) '(point 2 1))
         (check-equal? (f 3 '(4)) '(point 4 3))",
        "(define (f a b) (tagged (car b) a))",
    );
}

#[test]
fn the_search_goes_on_past_a_rejected_answer() {
    assert_finds(
        "(define (f x y) (let ([x 0]) ??))
         (check-equal? (f 1 '(1)) 1)
         (check-equal? (f 2 '(2)) 2)",
        "(define (f x y) (let ([x 0]) (car y)))",
    );
}

#[test]
fn the_word_closure_is_ordinary_data() {
    assert_finds(
        "(check-equal? (f '(closure a)) 'closure) (check-equal? (f '(b)) 'b)",
        "(define (f x) (car x))",
    );
}

#[test]
fn a_sketch_that_cannot_work_is_impossible() {
    for outcome in outcomes("(define (f x) (cons ?? ??)) (check-equal? (f 1) 1)", 1_000) {
        assert_eq!((outcome.status, outcome.program), (Status::Impossible, None));
    }
}

#[test]
fn a_limit_is_not_reported_as_impossible() {
    for outcome in outcomes("(check-equal? (f 1) 'a) (check-equal? (f 2) 'b)", 100) {
        assert_eq!((outcome.status, outcome.steps), (Status::Stopped(Stop::StepLimit), 100));
    }
}

#[test]
fn a_deep_example_is_solved() {
    let deep = |core| format!("'{}{core}{}", "(".repeat(100_000), ")".repeat(100_000));
    let check = |core| format!("(check-equal? (f (list {})) {})", deep(core), deep(core));
    assert_finds(&(check("a") + &check("b")), "(define (f x) (car x))");
}

#[test]
fn many_helpers_do_not_stall_the_search() {
    let helpers: String = (0..50).map(|n| format!("(define (h{n} x) (cons {n} x))")).collect();
    let problem = problem(&(helpers + "(check-equal? (f 1) 1) (check-equal? (f 'a) 'a)"));
    let limits = Limits { time: Some(std::time::Duration::from_secs(60)), ..Limits::default() };
    let strategy = Strategy::Guided(&mut ConstantCosts::uniform());
    let synthesis = Synthesis { problem: &problem, language: &mini(), aims: Aims::default() };
    let outcome = synthesis.run(strategy, limits, &mut ()).unwrap();
    assert_eq!(outcome.program.as_deref(), Some("(define (f x) x)"));
}
