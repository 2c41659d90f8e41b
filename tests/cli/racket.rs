//! Printed answers run unchanged in Racket.

use std::process::Command;

use crate::mini;

/// The helpers, the sketch and the checks of each problem.
const PROBLEMS: [(&str, &str, &str); 5] = [
    (
        "",
        "",
        r#"(check-equal? (f 1) '(1 "s\n" #\a |a b| #:k 2/3)) (check-equal? (f 2) '(2 "s\n" #\a |a b| #:k 2/3))"#,
    ),
    ("", "(define (f list) ??)", "(check-equal? (f 1) '(1 1)) (check-equal? (f 'a) '(a a))"),
    (
        "",
        "(define (f car quote) ??)",
        "(check-equal? (f '(1) 0) '(1 a)) (check-equal? (f '(2) 0) '(2 a))",
    ),
    ("", "(define (cdr p) ??)", "(check-equal? (cdr '(1 . 2)) 2) (check-equal? (cdr '(3)) '())"),
    (
        "(define (both a b) `(,a ,b))",
        "(define f (λ (x) (let ([y (car x)]) (both ?? y))))",
        "(check-equal? (f '(1 2)) '(2 1)) (check-equal? (f '(a b)) '(b a))",
    ),
];

#[test]
#[ignore = "needs Racket"]
fn answers_pass_their_checks_in_racket() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("answer.rkt");
    for (helpers, sketch, checks) in PROBLEMS {
        let found = mini(&["-"], &[helpers, sketch, checks].join("\n")).exits(0);
        let module =
            ["#lang racket/base (require rackunit)", helpers, &found.stdout, checks].join("\n");
        std::fs::write(&path, &module).unwrap();
        let racket = Command::new("racket").arg(&path).output().unwrap();
        // A failed check is reported on standard error, and leaves the exit status alone.
        assert_eq!(String::from_utf8_lossy(&racket.stderr), "", "{module}");
        assert!(racket.status.success(), "{module}");
    }
}
