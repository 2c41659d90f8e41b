//! `annai run`.

use std::io::Read;

use tempfile::TempDir;

use crate::{COUNTING, Finished, annai, start};

#[test]
fn each_query_prints_one_line() {
    let file = "(run* (q) (conde ((== q 1)) ((== q \"two\"))))
                (run 1 (q) (== 1 2))
                (run 1 (x y) (=/= x 'a) (symbolo y))";
    let finished = annai(&["run", "-"], file)
        .prints("(1 \"two\")\n()\n(((_.0 _.1) (=/= ((_.0 a))) (sym _.1)))\n");
    assert_eq!((finished.status, &*finished.stderr), (Some(0), ""));
}

#[test]
fn a_limit_keeps_the_answers_so_far_and_ends_the_file() {
    let file = format!("(run 1 (q) (== q 'before)) {COUNTING} (run 1 (q) (== q 'after))");
    let finished = annai(&["run", "-", "--max-steps", "20"], &file);
    assert!(finished.stdout.starts_with("(before)\n(z (s z) (s (s z))"), "{finished:?}");
    assert_eq!((finished.status, finished.stdout.lines().count()), (Some(1), 2));
    finished.says("step limit");
}

#[test]
fn the_queries_of_a_file_share_its_steps() {
    let query = "(run* (q) (conde ((== q 1)) ((== q 2))))";
    annai(&["run", "-", "--max-steps", "20"], query).exits(0);
    annai(&["run", "-", "--max-steps", "20"], &query.repeat(50)).exits(1);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = start(&["run", "-"], COUNTING);
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let finished = Finished::from(child);
    assert_eq!((finished.status, &*finished.stderr), (Some(0), ""));
}

/// Writes the files to a new folder, and runs the first.
fn run_files(files: &[(&str, &str)]) -> Finished {
    let folder = TempDir::new().unwrap();
    std::fs::create_dir(folder.path().join("lib")).unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    annai(&["run", folder.path().join(files[0].0).to_str().unwrap()], "")
}

#[test]
fn a_file_loads_its_neighbours_and_gets_the_built_in_minikanren() {
    let main = r#"(load "../faster-miniKanren/mk.scm") (load "lib/tea.scm") (run* (q) (teao q))"#;
    let tea = r#"(load "cup.scm") (define teao (lambda (x) (== x cup))) (run 1 (q) succeed)"#;
    run_files(&[("main.scm", main), ("lib/tea.scm", tea), ("lib/cup.scm", "(define cup 'cup)")])
        .exits(0)
        .prints("(cup)\n");
}

#[test]
fn a_racket_module_prints_its_values_and_requires_a_file_once() {
    let main = r#"#lang racket
        (require minikanren rackunit "once.rkt" (only-in "lib/../once.rkt" one))
        (provide (all-defined-out))
        (module+ test (check-equal? one 1) (time (run* (q) (== q one))))"#;
    let finished = run_files(&[("main.rkt", main), ("once.rkt", "(displayln 'hi) (define one 1)")])
        .exits(0)
        .prints("hi\n(1)\n");
    assert!(finished.stderr.starts_with("time: "), "{finished:?}");
}

#[test]
fn an_error_comes_after_the_output_so_far_and_names_the_loaded_file() {
    let files = [("a.scm", r#"(display 1) (load "b.scm") (display 2)"#), ("b.scm", "\n (car 1)")];
    run_files(&files).exits(2).prints("1").says("b.scm:2:2");
    run_files(&[("a.scm", r#"(load "a.scm")"#)]).says("files load each other");
}

#[test]
fn a_failed_test_prints_both_values_and_the_file_goes_on() {
    let file = "(test \"tea\" (run* (q) (== q 'tea)) '(cup)) (test-check \"ok\" 1 1) (display 'on)";
    let finished =
        annai(&["run", "-"], file).prints("FAILED: tea\n  expected: (cup)\n  actual:   (tea)\non");
    assert_eq!((finished.status, &*finished.stderr), (Some(1), "error: 1 test failed\n"));
}

#[test]
fn a_file_may_bring_its_own_test_and_exit_status() {
    let file = "(define-syntax-rule (test a b) (unless (equal? a b) (exit 7))) (test 1 2)";
    let finished = annai(&["run", "-"], file);
    assert_eq!((finished.status, finished.stdout + &finished.stderr), (Some(7), String::new()));
}

#[test]
fn the_limits_hold_for_scheme_too() {
    for (option, limit, file, message) in [
        ("--timeout", "0.05", "(let loop () (loop))", "time limit"),
        ("--max-memory", "16M", "(let loop () (cons 1 (loop)))", "memory limit"),
    ] {
        annai(&["run", "-", option, limit], file).exits(1).says(message);
    }
}

#[test]
fn a_guided_query_has_the_same_answers_with_the_fewest_choices_first() {
    let file = "(run* (x y)
                  (fresh (whole) (== whole '(a b)) (appendo x y whole))
                  (fresh (inner) (conde ((fresh (z) (=/= z 1) (== inner z) (== z 1))) (succeed))))
                (run* (q) (conde ((conde ((== q 1)) ((== q 2)))) ((== q 3))))";
    annai(&["run", "-", "--guide", "heuristic"], file)
        .prints("((() (a b)) ((a) (b)) ((a b) ()))\n(3 1 2)\n");
}

#[test]
fn a_built_in_guide_steers_a_query_over_its_language() {
    let query = "(run 1 (p) (evalo p '((a b c d)) '(d c b)) (evalo p '((1 2 3 4)) '(4 3 2)))";
    let options = ["run", "-", "--guide", "lstm", "--max-steps", "100"];
    let finished = annai(&[&options[..], &["--lang", "mini"]].concat(), query);
    assert!(finished.stdout.contains("(car (cdr (cdr (cdr (var)))))"), "{finished:?}");
    assert!(annai(&options, "").stderr.contains("needs --lang"));
}

#[test]
fn a_guide_that_cannot_steer_a_query_says_why() {
    let cases = [
        ("pcfg", "cannot steer a query"),
        ("guides/mini-pcfg.safetensors", "is a grammar"),
        ("guides/scheme-lstm.safetensors", "cannot score the clauses"),
    ];
    for (guide, cause) in cases {
        annai(&["run", "-", "--guide", guide], "(run 1 (q) (== q 1))").exits(2).says(cause);
    }
}

#[test]
fn the_memory_limit_counts_the_forms_of_a_file() {
    let file = format!("(quote ({}))", "1 ".repeat(1_000_000));
    annai(&["run", "-", "--max-memory", "16M"], &file).exits(1).says("memory limit");
}
