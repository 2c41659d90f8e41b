//! `annai synth` on good problems.

use serde_json::json;

use crate::{ENDLESS, annai, mini};

#[track_caller]
fn assert_prints(arguments: &[&str], input: &str, expected: &str) {
    let finished = mini(arguments, input);
    assert_eq!((finished.status, &*finished.stdout, &*finished.stderr), (Some(0), expected, ""));
}

/// Each step of this helper is an operation on a million bits, so its fuel would last for hours.
#[test]
fn a_helper_on_long_numbers_stops_at_the_time_limit() {
    let file = "(define (root n) (integer-sqrt (expt 7 (+ n 400000)))) (define (f n) (root ??))
                (check-equal? (f 1) 77) (check-equal? (f 2) 3)";
    annai(&["synth", "-", "--timeout", "0.2"], file).exits(1).says("time limit");
}

#[test]
fn the_example_problems_are_solved() {
    for (name, expected) in [
        ("swap", "(define (swap pair) (cons (cdr pair) (car pair)))\n"),
        ("rotate", "(define (rotate x) (list (car (cdr x)) (car (cdr (cdr x))) (car x)))\n"),
        (
            "replace-key",
            "(define (replace-key key table)\n  (cons (cons key (cdr (car table))) (cdr table)))\n",
        ),
    ] {
        assert_prints(&[&format!("examples/problems/{name}.rkt")], "", expected);
    }
}

#[test]
fn each_guide_solves_examples_from_the_command_line() {
    for guide in ["naive", "heuristic"] {
        let examples = ["-e", "a (b c) -> (a c)", "-e", "-1 (2 3 4) -> (-1 3 4)"];
        let arguments = [&["--guide", guide], &examples[..]].concat();
        assert_prints(&arguments, "", "(define (f x y) (cons x (cdr y)))\n");
    }
}

#[test]
fn standard_input_combines_with_examples() {
    let file = "\u{feff}(define (head items) ??)\r\n(check-equal? (head '(1 2)) 1)\r\n";
    assert_prints(&["-", "-e", "(a) -> a"], file, "(define (head items) (car items))\n");
}

#[test]
fn json_is_one_object() {
    let finished = mini(&["--json", "-e", "(a b) -> (b)", "-e", "(1) -> ()"], "");
    let reply = finished.json();
    assert_eq!((finished.status, finished.stdout.lines().count()), (Some(0), 1));
    assert_eq!(reply["status"], "solved");
    assert_eq!(reply["program"], "(define (f x) (cdr x))");
    assert!(reply["steps"].is_u64() && reply["seconds"].is_f64(), "{reply}");
}

#[test]
fn each_limit_is_reported_as_itself() {
    for guide in ["naive", "heuristic"] {
        for (limit, status) in [
            (&["--timeout", "0.05"][..], "timeout"),
            (&["--max-steps", "50"], "step-limit"),
            (&["--max-memory", "8M", "--timeout", "1000"], "memory-limit"),
        ] {
            let finished =
                annai(&[&ENDLESS, &["--json", "--guide", guide][..], limit].concat(), "");
            let reply = finished.json();
            assert_eq!((&reply["status"], &reply["program"]), (&json!(status), &json!(null)));
            finished.exits(1).says(limit[0]);
        }
    }
}

#[test]
fn no_answer_leaves_standard_output_empty() {
    let finished = mini(&["-", "-e", "1 -> 1"], "(define (f x) (list ??))").exits(1).prints("");
    assert_eq!(finished.stderr, "error: no program fits the examples\n");
}
