//! No check is dropped, no answer holds what the checks give no reason for, and `--write` keeps the
//! meaning of a file.

use std::fs;

use crate::scheme::checks;
use crate::{Finished, annai, folder, synth};

const GIVEN: &str = "(check-equal? (f '(2 1 3)) 2)\n(check-equal? (f '(4 5)) 4)";

/// `file`, with a sketch and two checks in place of those words.
fn spelled_out(file: &str) -> String {
    file.replace("SKETCH", "(define (f xs) ??)").replace("CHECKS", GIVEN)
}

#[test]
fn what_racket_would_reject_or_skip_is_bad_input() {
    for (file, cause, marked) in [
        ("CHECKS (check-equal? (f '(6)) 6\n(check-equal? (f '(2 9)) 9))", "inside another", ":3:1"),
        (
            "CHECKS (check-true (equal? (f '(6)) 6)\n(check-false (f '(2))))",
            "inside another",
            ":3:1",
        ),
        ("(define (f xs) ??\n(check-equal? (f '(2 9)) 9)) CHECKS", "inside another", ":2:1"),
        ("(require rackunit\n(check-equal? (f '(2 9)) 9)) CHECKS", "inside another", ":2:1"),
        ("(test-case\n(check-equal? (f '(2 9)) 9) CHECKS)", "a name in quotes", ":2:1"),
        ("(module+\n(check-equal? (f '(2 9)) 9) CHECKS)", "name of a module", ":2:1"),
        ("(test-case\n'first CHECKS)", "a string", ":2:1"),
        ("CHECKS (check-equal? (f '(6)) 6\n7)", "a string", ":3:1"),
        (
            "SKETCH CHECKS (check-equal? (f '(7))\nk) (define k 7)",
            "`k` is used here before",
            ":3:1",
        ),
        (
            "SKETCH CHECKS (test-case \"k\" (define j\nk) CHECKS) (define k 7)",
            "`k` is used",
            ":3:1",
        ),
        ("CHECKS SKETCH", "`f` is used here before", ":1:15"),
        ("(define j (add1 k))\n(define k 7) CHECKS", "`k` is used here before", ":1:1"),
        ("(define j (range 2))\n(define (range n) n) CHECKS", "`range` is used here", ":1:1"),
        (
            "(define (f xs) (if ?? (g xs) 0))\nCHECKS (define (g xs) (car xs))",
            "`g` is used",
            ":2:15",
        ),
        ("CHECKS\n(define k (car '()))", "`car` takes a pair", ":3:1"),
        (
            "SKETCH\n(define j (* k 2)) (define k 3)\n(check-equal? (f '(6)) j)",
            "`k` is used",
            ":2:1",
        ),
        ("SKETCH\n(define k (car '()))\n(check-equal? (f k) 1)", "`car` takes a pair", ":2:1"),
        ("SKETCH CHECKS\n(define (g x x) x)", "`x` is defined twice", ":3:14"),
        ("SKETCH CHECKS\n(define (g x) (if x 1))", "(if TEST THEN ELSE)", ":3:1"),
        ("SKETCH (provide f\ng) CHECKS", "`g` is not defined", ":2:1"),
        ("SKETCH (module+ test (define k 7))\n(check-equal? (f '(7)) k)", "another module", ":2:1"),
        (
            "(define k 7) (module m racket SKETCH\n(check-equal? (f '(7)) k))",
            "another module",
            ":2:1",
        ),
        ("(define (g x) x)\nSKETCH (check-equal? (g 1) 1)", "no check calls", ":2:1"),
    ] {
        let finished = synth(&spelled_out(file), &[]);
        let is_told = finished.stderr.contains(cause) && finished.stderr.contains(marked);
        assert!(finished.status == Some(2) && is_told, "{file}\n{finished:?}");
    }
}

#[test]
fn what_racket_runs_in_another_order_is_accepted() {
    for file in [
        "SKETCH (module+ test CHECKS (check-equal? (f '(7)) k)) (define k 7)",
        "SKETCH (module+ test (define j k) CHECKS (check-equal? (f '(7)) j)) (define k 7)",
        "(check-expect (f '(7 2)) k) (check-expect (f '(3 9 1)) 3) SKETCH (define k 7)",
        "(define all (test-suite \"all\" CHECKS)) SKETCH (run-tests all)",
        "SKETCH (provide all) (define all (test-suite \"all\" CHECKS))",
        "SKETCH (define (g) (let ([k 1]) (list k 'j))) (module+ test (define k 1) (define j 2) CHECKS)",
        "(module m racket (provide k) (define k 7)) (require 'm) SKETCH CHECKS (check-equal? (f '(7)) k)",
        "(define (f xs) (if (null? xs) (g) ??)) CHECKS (define (g) 0)",
        "SKETCH CHECKS (check-equal? (f '(7)) (let ([k 7]) k) (format \"~a\" 7)) (define k 1)",
        "SKETCH CHECKS (check-equal? (f '((check-true 1))) '(check-true 1) #f)",
    ] {
        let finished = synth(&spelled_out(file), &[]);
        assert!(finished.stdout.contains("(car xs)"), "{file}\n{finished:?}");
    }
}

#[test]
fn a_slow_check_rules_nothing_out() {
    for body in
        ["(if (< n 2) ?? RECUR)", "(if ?? n RECUR)", "(if (< n 2) n (+ (f (- n 1)) (f ??)))"]
    {
        let body = body.replace("RECUR", "(+ (f (- n 1)) (f (- n 2)))");
        let given = checks("0 -> 0; 1 -> 1; 2 -> 1; 6 -> 8; 25 -> 75025");
        let finished = synth(&format!("(define (f n) {body})\n{given}"), &[]);
        assert_eq!(finished.status, Some(0), "{body}\n{finished:?}");
    }
    synth("(define (f n) (+ ?? (let on () (on))))\n(check-equal? (f 1) 2)", &[])
        .exits(2)
        .says("never ends");
}

#[test]
fn unused_arguments_are_no_reason_for_a_branch() {
    let given = "1001 'Ada 3 250 -> 750; 1002 'Alan 2 1999 -> 3998; 1003 'Grace 10 45 -> 450; 1004 'Bob 1 525 -> 525";
    assert_eq!(synth(&checks(given), &[]).stdout, "(define (f n x m k) (* m k))\n");
}

#[test]
fn the_first_of_many_arguments_can_be_used() {
    let row = |seed: i64| {
        let cells: Vec<i64> =
            (1..=70).map(|column| (seed * 31 + column * column * column * seed) % 101).collect();
        let texts: Vec<String> = cells.iter().map(i64::to_string).collect();
        format!("{} -> {};", texts.join(" "), cells[0] * cells[69])
    };
    let finished = synth(&checks(&(1..7).map(row).collect::<String>()), &[]);
    assert!(finished.stdout.trim_end().ends_with("(* x u12))"), "{finished:?}");
}

#[test]
fn a_recital_of_the_results_is_no_answer() {
    for given in [
        r#""A" "B" -> "ab"; "CD" "E" -> "cde"; "" "X" -> "x""#,
        r#""ann" -> '("Ann" "ann"); "bo" -> '("Bo" "bo")"#,
    ] {
        let finished = synth(&checks(given), &["--max-steps=3000"]);
        assert_eq!((finished.status, &*finished.stdout), (Some(1), ""), "{given}");
    }
}

/// The outcome of `--write` on the first of `files`, and its text afterwards.
fn write(files: &[(&str, &str)]) -> (Finished, String) {
    let (guard, path) = folder(files[0].0);
    files.iter().for_each(|(name, text)| fs::write(guard.path().join(name), text).unwrap());
    (annai(&["synth", "--write", "--timeout=60", &path], ""), fs::read_to_string(&path).unwrap())
}

#[test]
fn a_hole_that_no_check_reaches_stays_a_hole() {
    let file =
        format!("(define (f xs) (if (null? xs) ?? ??))\n(define (g x) ??)\n(define k ??)\n{GIVEN}");
    let (finished, text) = write(&[("own.rkt", &file)]);
    finished.exits(0).says("no check reaches");
    assert_eq!(text, file.replace("?? ??", "?? (car xs)"));
}

#[test]
fn a_function_of_a_required_module_is_not_written_into_its_tests() {
    for (require, module, is_written) in [
        ("\"lib.rkt\"", "(provide f) (define (f xs) 0)", false),
        ("\"lib.rkt\"", "(provide (all-defined-out)) (define (f xs) 0)", false),
        ("\"lib.rkt\"", "(provide (contract-out [f any/c])) (define (f xs) 0)", false),
        ("\"outer.rkt\"", "(provide (rename-out [g f])) (define (g xs) 0)", false),
        ("(rename-in \"lib.rkt\" [g f])", "(provide g) (define (g xs) 0)", false),
        ("\"missing.rkt\"", "", false),
        ("\"lib.rkt\"", "(provide g) (define (f xs) 0) (define (g xs) 0)", true),
        ("(prefix-in lib: \"lib.rkt\")", "(provide f) (define (f xs) 0)", true),
    ] {
        let file = format!("#lang racket\n(require rackunit {require})\n{GIVEN}");
        let outer = "(require \"lib.rkt\") (provide (all-from-out \"lib.rkt\"))";
        let (finished, text) =
            write(&[("tests.rkt", &file), ("lib.rkt", module), ("outer.rkt", outer)]);
        let status = if is_written { 0 } else { 2 };
        assert_eq!(
            (finished.status, text != file),
            (Some(status), is_written),
            "{module}\n{finished:?}"
        );
    }
}

#[test]
fn a_name_that_a_required_module_provides_is_not_taken_for_the_library() {
    let given = checks("'(a b c) -> 'c; '(1 2) -> 2; '(7 8 9 5) -> 5");
    let module = "(provide last) (define (last xs) 0)";
    let (finished, _) =
        write(&[("own.rkt", &format!("(require \"lib.rkt\")\n{given}")), ("lib.rkt", module)]);
    assert!(finished.status == Some(0) && !finished.stdout.contains("last"), "{finished:?}");
}

#[test]
fn what_racket_base_lacks_is_required() {
    let given = checks("'(a b a) -> '(a b); '(3 3 1 3) -> '(3 1); '(x y z) -> '(x y z)");
    let file = format!(
        "#lang racket/base\n(define (f xs) ??)\n(module+ test (require racket/list rackunit)\n{given})"
    );
    let (_, text) = write(&[("own.rkt", &file)]);
    assert!(text.starts_with("#lang racket/base\n(require racket/list)\n(define"), "{text}");
}

#[test]
fn what_the_checks_and_helpers_lack_is_required() {
    for (language, rest, added) in [
        ("racket", "CHECKS", "rackunit"),
        ("racket", "(module+ test (require rackunit)) CHECKS", "rackunit"),
        ("racket", "(module+ test (require rackunit)) (module+ test CHECKS)", ""),
        (
            "racket/base",
            "CHECKS (check-equal? (f '(4)) (sqr (first '(2))))",
            "racket/list racket/math rackunit",
        ),
        ("racket/base", "(require rackunit) (define (g x) (let ([rest 'first]) rest)) CHECKS", ""),
        (
            "racket/base",
            "(require rackunit srfi/1) CHECKS (check-equal? (f '(4)) (first '(4)))",
            "",
        ),
    ] {
        let body = spelled_out(&format!("SKETCH {rest}"));
        let (_, text) = write(&[("own.rkt", &format!("#lang {language}\n{body}"))]);
        let require = if added.is_empty() { String::new() } else { format!("(require {added})\n") };
        assert_eq!(text, format!("#lang {language}\n{require}{}", body.replace("??", "(car xs)")));
    }
}

/// Four checks on lists of `length` integers.
fn long_checks(length: i64, result: fn(&[i64]) -> String) -> String {
    let check = |seed: i64| {
        let items: Vec<i64> =
            (0..length).map(|index| (index * index + seed * index) % 997).collect();
        format!("(check-equal? (f '{}) '{})\n", list(items.iter().copied()), result(&items))
    };
    (1..5).map(check).collect()
}

fn list(items: impl Iterator<Item = i64>) -> String {
    annai::Value::list(items.map(annai::Value::from).collect::<Vec<_>>()).to_string()
}

#[test]
fn loops_are_found_on_long_lists() {
    let odd =
        long_checks(2000, |items| items.iter().filter(|&it| it % 2 == 1).sum::<i64>().to_string());
    assert_eq!(synth(&odd, &[]).stdout, "(define (f xs) (apply + (filter odd? xs)))\n");
    let doubled = long_checks(20_000, |items| list(items.iter().map(|item| 2 * item)));
    assert!(synth(&doubled, &["--max-memory=500M"]).stdout.contains("(map "));
}

#[cfg(target_os = "linux")]
#[test]
fn the_memory_limit_holds_for_the_whole_process() {
    let strings =
        r#"(define (join a b) (string-append a "-" b b b b b b b b a)) (define (f x y) ??)"#;
    let strings = strings.to_owned()
        + &checks(
            r#""alphabetical" "betamax" -> 4171; "cdefghijk" "x" -> 913; "quick" "fox" -> 12007; "a" "b" -> 77311"#,
        );
    let hopeless = long_checks(20_000, |items| {
        list(items.iter().zip(1..).map(|(it, at)| (it * at * at) % 991))
    });
    let many = "(check-equal? (f '(1 2 3 4 5 6 7 8)) 1)\n".repeat(200_000);
    for file in [strings, hopeless, many] {
        let mut child = crate::start(&["synth", "-", "--max-memory=100M", "--timeout=3"], &file);
        let (status, mut peak_kilobytes) = (format!("/proc/{}/status", child.id()), 0);
        while child.try_wait().unwrap().is_none() {
            let text = fs::read_to_string(&status).unwrap_or_default();
            let line = text.lines().find_map(|line| line.strip_prefix("VmHWM:"));
            peak_kilobytes =
                line.map_or(peak_kilobytes, |it| it.trim_end_matches("kB").trim().parse().unwrap());
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        assert_eq!(child.wait().unwrap().code(), Some(1));
        assert!((1..150_000).contains(&peak_kilobytes), "{peak_kilobytes} kB");
    }
}

#[test]
fn an_answer_whose_check_runs_out_of_time_says_how_far_it_came() {
    let slow = "(define (f n) (for/fold ([last 0]) ([turn n]) ??))";
    let given: String = (0..60_000)
        .map(|index| {
            format!("{} -> 7;", if index % 300 == 299 { 90_000_000 + index } else { 1 + index % 9 })
        })
        .collect();
    let finished =
        annai(&["synth", "-", "--json", "--timeout=8"], &format!("{slow}\n{}", checks(&given)));
    let reply = finished.json();
    assert_eq!(reply["status"], "solved", "{finished:?}");
    let checked = 60_000 - reply["unchecked"].as_u64().unwrap();
    assert!(reply["notes"].to_string().contains(&format!("{checked} of 60000")), "{reply}");
}

#[test]
fn an_argument_that_a_recursion_only_passes_on_is_no_reason_for_it() {
    let rows = ["1 a 50 5 -> 45", "2 b 80 20 -> 60", "3 c 15 0 -> 15", "4 d 99 9 -> 90"];
    let arguments: Vec<&str> =
        ["synth"].into_iter().chain(rows.into_iter().flat_map(|row| ["-e", row])).collect();
    assert_eq!(annai(&arguments, "").stdout, "(define (f n x m k) (- m k))\n");
}

#[test]
fn a_function_with_a_name_of_the_library_does_not_call_itself_by_it() {
    for name in ["sqr", "last", "add1"] {
        let checks = [2, 3, 5].map(|n| format!("(check-equal? ({name} {n}) {})", n * n * n));
        let finished =
            annai(&["synth", "-"], &format!("(define ({name} n) ??) {}", checks.concat()));
        assert_eq!(
            (finished.status, finished.stdout.matches(name).count()),
            (Some(0), 1),
            "{finished:?}"
        );
    }
}

#[test]
fn one_long_list_is_taken_from_another() {
    let given = [(300, 3), (250, 5)].map(|(end, step)| {
        format!("(range 0 {end} {step}) (range {end}) -> (filter (λ (x) (> (modulo x {step}) 0)) (range {end}))")
    });
    let file = checks(&format!("{}; '(4 9) '(9 2 4 7) -> '(2 7)", given.join(";")));
    assert_eq!(synth(&file, &[]).stdout, "(define (f xs ys) (remove* xs ys))\n");
}
