//! Synthesis in `scheme`, the default language.

use annai::{Checker, Problem, Source, Value};

use crate::{annai, folder, synth};

const INSERT: &str = "(define (insert x xs)
  (if (or (null? xs) (< x (car xs))) (cons x xs) (cons (car xs) (insert x (cdr xs)))))";

/// The checks of `f`, from lines of the form `ARGUMENT ... -> RESULT` in Racket.
pub fn checks(lines: &str) -> String {
    let check = |line: &str| {
        line.split_once("->").map(|(call, result)| format!("(check-equal? (f {call}) {result})\n"))
    };
    lines.split([';', '\n']).filter_map(check).collect()
}

fn solve(file: &str, options: &[&str]) -> String {
    let finished = synth(file, options);
    assert_eq!(finished.status, Some(0), "{file}\n{finished:?}");
    finished.stdout
}

fn assert_passes(file: &str, program: &str, held_out: &str) {
    let problem =
        Problem::read(&Source::new("file", format!("{file}{}", checks(held_out))), &[]).unwrap();
    let mut checker = Checker::load(&problem, program).unwrap();
    assert!(checker.first_failure(problem.examples()).is_none(), "{file}\n{program}");
}

fn assert_generalises(definitions: &str, given: &str, held_out: &str, options: &[&str]) {
    let file = format!("{definitions}\n{}", checks(given));
    assert_passes(&file, &solve(&file, options), held_out);
}

#[test]
fn answers_read_as_a_person_would_write_them() {
    for (given, answer) in [
        ("'((a . 1) (b . 22)) -> '(1 22); '((c . 5)) -> '(5)", "(define (f xs) (map cdr xs))\n"),
        (
            "2 '(5 1 7 2) -> '(5 7); 6 '(9 6 3) -> '(9); 0 '(0 1) -> '(1)",
            "(define (f n xs) (filter (lambda (x) (< n x)) xs))\n",
        ),
        (
            "'(1 + 2 x) -> '(call 2 1); '(5 * 9) -> '(call 9 5); '(a b c d e) -> '(call c a)",
            "(define (f xs) (list 'call (caddr xs) (car xs)))\n",
        ),
    ] {
        let printed = solve(&checks(given), &["--guide=heuristic"]);
        assert_eq!(printed, answer);
    }
}

#[test]
fn it_finds_each_kind_of_program() {
    for (definitions, given, held_out) in [
        (
            "",
            "'(1 (2 (3)) 4) -> '(2 (4 (6)) 8); '() -> '(); '((5) 7) -> '((10) 14)",
            "'(((9) ()) 0) -> '(((18) ()) 0)",
        ),
        (
            "",
            "'(3 -4 0 8) -> '(up down flat up); '(-1 5 -9 0 2) -> '(down up down flat up); '(0 1) -> '(flat up); '(-7 -2 6) -> '(down down up)",
            "'(0 -6 1) -> '(flat down up)",
        ),
        (
            "",
            "'(1 2) '(10 20) -> 50; '(3) '(7) -> 21; '(2 0 4) '(5 9 3) -> 22",
            "'(1 1 1 1) '(2 3 4 5) -> 14",
        ),
        (
            "",
            r#"'("b" "a" "b") -> '("b" "a"); '("x" "x") -> '("x"); '("p" "q" "r" "p") -> '("p" "q" "r")"#,
            r#"'("k" "l" "k" "m") -> '("k" "l" "m")"#,
        ),
        (
            "",
            "'a '((a . 14) (b . 30) (a . 7)) -> 21; 'b '((b . 5) (c . 90) (b . 11) (b . 2)) -> 18; 'c '((a . 4)) -> 0; 'd '((e . 3) (d . 40)) -> 40",
            "'x '((x . 1) (y . 2) (x . 4) (x . 8)) -> 13",
        ),
        (
            "",
            "'(4 -2 7) -> '(1); '(-5 6 -7 0 8 -1) -> '(0 2 5); '(0 3) -> '()",
            "'(-9 9 1 -1) -> '(0 3)",
        ),
        ("", "add1 2 -> 4; sqr 3 -> 81; sub1 0 -> -2", "(lambda (x) (* 2 x)) 5 -> 20"),
        (
            "(define (shout s) (string-append s \"!\"))",
            r#"'("a" "bc") -> '("bc!" "a!"); '("x") -> '("x!")"#,
            r#"'("p" "q" "r") -> '("r!" "q!" "p!")"#,
        ),
    ] {
        assert_generalises(definitions, given, held_out, &[]);
    }
}

#[test]
fn a_helper_that_gives_symbols_is_matched_on() {
    let compare = "(define (compare a b) (cond [(< a b) 'less] [(= a b) 'same] [else 'more]))";
    let given = "1 '() -> '(1); 2 '(2 5) -> '(2 5); 1 '(3 4) -> '(1 3 4); 4 '(1 3 7) -> '(1 3 4 7);
        5 '(2 5 9) -> '(2 5 9); 8 '(0 6) -> '(0 6 8); 3 '(6) -> '(3 6); 6 '(7 9) -> '(6 7 9); 1 '(0) -> '(0 1); 9 '(4 5 6 9) -> '(4 5 6 9);
        7 '(3 4 5 8) -> '(3 4 5 7 8)";
    let file = format!("{compare}{}", checks(given));
    let program = solve(&file, &["--library=core"]);
    assert!(program.contains("(match (compare"), "{program}");
    assert_passes(&file, &program, "6 '(1 2 6 8) -> '(1 2 6 8); 7 '(1 2 6 8) -> '(1 2 6 7 8)");
}

#[test]
fn one_long_example_is_not_taken_for_a_record() {
    let numbers = || (0..3000_i64).map(|index| index * index % 997);
    let [all, odd] = [0, 1].map(|least| {
        Value::list(numbers().filter(|it| it % 2 >= least).map(Value::from).collect::<Vec<_>>())
    });
    let printed = solve(&checks(&format!("'{all} -> '{odd}")), &[]);
    assert_eq!(printed, "(define (f xs) (filter odd? xs))\n");
}

#[test]
fn many_unused_arguments_call_for_no_recursion() {
    let given = "3 9 4 17 8 1 6 2 5 7 11 2 -> 17; 5 1 8 23 2 9 4 4 0 3 6 1 -> 23; 7 7 1 10 3 5 9 8 2 6 4 3 -> 10";
    assert!(solve(&checks(given), &[]).ends_with(") u)\n"));
}

#[test]
fn a_constant_for_each_check_is_no_answer() {
    for given in [
        r#"1 -> "1"; 12 -> "12"; 7 -> "7""#,
        "'(1 2) -> 'apple; '(7 3 4) -> 'pear; '(9) -> 'fig; '(5 5) -> 'kiwi",
    ] {
        let finished = annai(&["synth", "-", "--max-steps=3000"], &checks(given));
        assert_eq!((finished.status, &*finished.stdout), (Some(1), ""), "{given}");
    }
}

#[test]
fn a_count_of_everything_is_a_length() {
    let given = "'() '() -> 0; '(a b) '(c) -> 3; '(a b) '(b a) -> 2; '(a a b) '(c d b e) -> 5; '() '(x x y) -> 2";
    assert_generalises("", given, "'(1 2) '(2 3 4) -> 4", &[]);
}

#[test]
fn a_note_names_what_racket_base_lacks() {
    let given = checks("'(a b a) -> '(a b); '(3 3 1 3) -> '(3 1); '(x y z) -> '(x y z)");
    let notes = |head: &str| annai(&["synth", "-"], &format!("{head}\n{given}")).stderr;
    assert!(notes("#lang racket/base").contains("(require racket/list)"));
    assert_eq!(notes("#lang racket/base\n(require racket/list)"), "");
}

#[test]
fn the_core_library_recurses() {
    for (given, held_out) in [
        ("'() 'z -> '(z); '(a b) 'c -> '(a b c); '(1) 2 -> '(1 2)", "'(1 2 3 4) 5 -> '(1 2 3 4 5)"),
        ("0 3 -> 3; 2 0 -> 2; 2 5 -> 7; 4 4 -> 8", "9 11 -> 20"),
        (
            "'() -> '(); '(() 1 (() 2 ())) -> '((() 2 ()) 1 ()); '(((() 3 ()) 4 ()) 5 (() 6 ())) -> '((() 6 ()) 5 (() 4 (() 3 ())))",
            "'((() 1 (() 2 (() 3 ()))) 4 ()) -> '(() 4 (((() 3 ()) 2 ()) 1 ()))",
        ),
    ] {
        assert_generalises("", given, held_out, &["--library=core"]);
    }
}

#[test]
fn a_sort_from_small_examples_sorts_long_lists() {
    let file =
        format!("{INSERT}{}", checks("'() -> '(); '(2 1) -> '(1 2); '(3 9 4 1 3) -> '(1 3 3 4 9)"));
    let numbers: Vec<i64> = (0..70).map(|index| index * 37 % 53).collect();
    let mut sorted = numbers.clone();
    sorted.sort_unstable();
    let list = |numbers: Vec<i64>| Value::list(numbers.into_iter().map(Value::from));
    assert_passes(
        &file,
        &solve(&file, &["--library=core"]),
        &format!("'{} -> '{}", list(numbers), list(sorted)),
    );
}

#[test]
fn holes_may_sit_anywhere_in_a_sketch() {
    for (sketch, given, held_out) in [
        (
            "(define (f n) (let loop ([k n] [product ??]) (if (zero? k) product (loop (- k 1) ??))))",
            "0 -> 1; 3 -> 6; 5 -> 120",
            "7 -> 5040",
        ),
        (
            "(define (f t) (if (null? (cdr t)) (list (car t)) (append-map ?? (cdr t))))",
            "'(a (b) (c)) -> '(b c); '(r (x (y (z))) (u (v) (w)) (k)) -> '(z v w k)",
            "'(r (x (y (a) (b)))) -> '(a b)",
        ),
        (
            "(define (f a b) (map ?? b ??))",
            "'(0 3) '(4 6) -> '(4 9); '(2 8) '(10 4) -> '(12 12)",
            "'(1 2 3) '(5 5 5) -> '(6 7 8)",
        ),
        (
            "(define (f old new) (map (lambda (entry) (assoc ?? (append ?? ??))) old))",
            "'((a . 1)) '() -> '((a . 1)); '((x . 3) (y . 4) (z . 5)) '((z . 0) (w . 8) (x . 9)) -> '((x . 9) (y . 4) (z . 0))",
            "'((p . 1) (q . 2)) '((q . 7)) -> '((p . 1) (q . 7))",
        ),
        (
            "(define (f xs) (cond [?? 0] [else (+ (car xs) (f ??))]))",
            "'() -> 0; '(4 5) -> 9; '(1 0 2 7) -> 10",
            "'(1 2 3 4 5) -> 15",
        ),
        (
            "(define (f e) (match e [(? number?) ??] [`(neg ,a) ??] [(list 'add a b) (+ (f a) (f b))]))",
            "4 -> 4; '(neg 3) -> -3; '(neg (add 1 (neg 8))) -> 7",
            "'(add (neg (neg 2)) 9) -> 11",
        ),
        (
            "(define (f xs) (let ([top ??]) (map (lambda (x) (- top x)) xs)))",
            "'(1 5 2) -> '(4 0 3); '(7 3) -> '(0 4); '(2 2 9) -> '(7 7 0)",
            "'(1 2 3 8) -> '(7 6 5 0)",
        ),
        (
            "(define (f xs) (foldl ?? 1 (filter ?? xs)))",
            "'(2 3 4) -> 8; '(5 6 7 10) -> 60; '(1 9) -> 1; '(8 3 2) -> 16",
            "'(2 2 5 6) -> 24",
        ),
        (
            "(define (f xs) (* 1.0 (/ (apply ?? xs) (length xs))))",
            "'(1 2) -> 1.5; '(3 4 8) -> 5.0",
            "'(1 1 1 2) -> 1.25",
        ),
        (
            "(define (f xs) (for/list ([x xs] #:when ??) ??))",
            "'(1 2 3 4) -> '(3 5); '(8 7 10 0) -> '(9 11 1)",
            "'(6 5 12) -> '(7 13)",
        ),
    ] {
        assert_generalises(sketch, given, held_out, &[]);
    }
}

#[test]
fn a_hole_in_any_part_of_an_answer_can_be_filled() {
    let given = checks("'() -> '(); '(4) -> '(4 4); '(1 2 5) -> '(1 1 2 2 5 5)");
    let answer = "(if (null? xs) '() (cons (car xs) (cons (car xs) (f (cdr xs)))))";
    for part in [
        "(null? xs)",
        "'()",
        "(car xs)",
        "(cdr xs)",
        "(f (cdr xs))",
        "(cons (car xs) (f (cdr xs)))",
        "xs",
    ] {
        let file = format!("(define (f xs) {})\n{given}", answer.replace(part, "??"));
        assert_passes(&file, &solve(&file, &[]), "");
    }
}

#[test]
fn a_sketch_that_cannot_work_is_told_by_its_check() {
    let file = format!(
        "(define (f xs) (if (null? xs) 0 (cons ?? ??)))\n{}",
        checks("'(1) -> '(1); '() -> '()")
    );
    annai(&["synth", "-"], &file).exits(1).says("whatever fills the holes").says("<stdin>:3:1");
}

#[test]
fn a_sketch_is_refused_at_the_name_that_means_nothing() {
    annai(&["synth", "-"], &format!("(define (f xs)\n  (frobnicate ??))\n{}", checks("'(1) -> 1")))
        .exits(2)
        .says("`frobnicate` is not defined")
        .says("<stdin>:2:4");
}

#[test]
fn a_helper_that_never_ends_costs_only_its_own_budget() {
    let helpers = "(define (spin n) (spin (+ n 1))) (define (grow xs) (grow (append xs xs)))
                   (define (deepen x) (cons x (deepen (list x x))))";
    let given = "'(1 2) -> 2; '(3 8 5) -> 120; '(7) -> 7";
    assert_generalises(helpers, given, "'(2 3 4 5) -> 120", &["--max-memory=256M"]);
}

#[test]
fn names_that_the_problem_shadows_are_not_called() {
    let sketch = "(define (reverse x) 'no) (define (f list cons) ??)";
    assert_generalises(
        sketch,
        "'(1 2) 0 -> '(0 1 2); '(a) 'b -> '(b a); '() 7 -> '(7)",
        "'(x y z) 'w -> '(w x y z)",
        &[],
    );
}

#[test]
fn an_answer_is_the_same_in_every_run_and_a_doubtful_one_says_so() {
    let file = checks("3 -> 19; 8 -> 4; 5 -> 27; 1 -> 0");
    let [first, second] =
        [(); 2].map(|()| annai(&["synth", "-", "--max-steps=3000", "--timeout=60"], &file));
    assert_eq!((first.status, &first.stdout), (Some(0), &second.stdout));
    first.says("add a check");
}

#[test]
fn a_table_of_the_examples_is_no_answer() {
    let file =
        checks("1 -> 'ant; 2 -> 'bee; 3 -> 'cat; 4 -> 'dog; 5 -> 'eel; 6 -> 'fox; 7 -> 'gnu");
    let finished = annai(&["synth", "-", "--max-steps=5000", "--json"], &file);
    assert_eq!(finished.json()["status"], "step-limit");
}

#[test]
fn every_guide_finds_a_small_program() {
    for guide in ["naive", "heuristic", "pcfg", "lstm"] {
        assert_generalises(
            "",
            "'(a b) -> 'b; '(1 2 3) -> 3; '(7) -> 7",
            "'(w x y z) -> 'z",
            &["--guide", guide],
        );
    }
}

#[test]
fn a_guide_is_trained_on_generated_problems_and_solves_others() {
    let (_folder, guide) = folder("mine.safetensors");
    annai(&["train", "--steps=2", "--out", &guide], "").exits(0);
    let suite = annai(&["generate", "--count=6"], "").stdout;
    let finished = annai(&["suite", "-", "--guide", &guide, "--json", "--max-steps=3000"], &suite);
    assert_eq!(finished.stdout.lines().count(), 6, "{finished:?}");
    assert!(finished.stdout.contains("\"correct\":true"), "{finished:?}");
}

#[test]
fn strings_are_put_together() {
    let given = r#""Ada" -> "Hello, ADA!"; "bo" -> "Hello, BO!"; "éva" -> "Hello, ÉVA!""#;
    assert_generalises("", given, r#""" -> "Hello, !"; "straße" -> "Hello, STRASSE!""#, &[]);
    let given = r#""ab" "c" -> "<cab>"; "x" "yz" -> "<yzx>"; "pq" "rs" -> "<rspq>""#;
    assert_generalises("", given, r#""m" "" -> "<m>""#, &[]);
}
