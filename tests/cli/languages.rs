//! Language files: a user's own `evalo`.

use std::fs;

use crate::{annai, command, file_with, folder};

/// The tutorial's language, whose programs are lists of operations on a list.
const SHUFFLES: &str = include_str!("../../examples/languages/shuffle.scm");

/// An interpreter that guesses the result of a test before it runs the test.
pub const GUESSES: &str = "
(defrel (evalo program input output)
  (fresh (test then otherwise head tail)
    (conde
      ((== program 'input) (== output input))
      ((== program `(head ,then)) (evalo then input (cons output tail)))
      ((== program `(tail ,then)) (evalo then input (cons head output)))
      ((== program `(if ,test ,then ,otherwise))
       (conde
         ((evalo test input 0) (evalo then input output))
         ((evalo test input 1) (evalo otherwise input output)))))))

(defrel (inputo input)
  (conde
    ((== input '()))
    ((fresh (bit rest) (== input (cons bit rest)) (conde ((== bit 0)) ((== bit 1))) (inputo rest)))))
";

/// The path of a language file with this text, and the guard of its folder.
pub fn language(text: &str) -> (tempfile::TempDir, String) {
    file_with("mine.scm", text)
}

#[test]
fn the_answer_is_the_term_that_evalo_accepts() {
    let (_folder, path) = language(SHUFFLES);
    for guide in ["naive", "heuristic"] {
        let arguments = ["synth", "--lang", &path, "--guide", guide, "-e", "(a b c) -> (c b)"];
        assert_eq!(annai(&arguments, "").stdout, "(drop swap)\n");
    }
}

/// Only one branch of `if-null` is run on a list, and `never` runs its operand on none.
const BRANCHES: &str = "
(defrel (evalo program input output)
  (fresh (then otherwise head tail)
    (conde
      ((== program `(if-null ,then ,otherwise))
       (conde ((== input '()) (evalo then input output))
              ((== input (cons head tail)) (evalo otherwise tail output))))
      ((== program `(never ,then)) (== output 'skipped))
      ((== program 'id) (== input output)))))
(defrel (inputo input) (fresh (a b c) (== input (list a b c))))";

/// A guard's test is evaluated in an environment, and its commands are of another sort.
const GUARDS: &str = "
(defrel (lookupo name env value)
  (fresh (key found rest)
    (== env `((,key . ,found) . ,rest))
    (conde ((== key name) (== value found)) ((=/= key name) (lookupo name rest value)))))
(defrel (commando command env output)
  (fresh (name) (== command `(get ,name)) (symbolo name) (lookupo name env output)))
(defrel (evalo program env output)
  (fresh (name then otherwise value is-negative)
    (== program `(if-negative ,name ,then ,otherwise))
    (lookupo name env value)
    (int<o value 0 is-negative)
    (conde ((== is-negative #t) (commando then env output))
           ((== is-negative #f) (commando otherwise env output)))))";

#[test]
fn a_part_that_no_example_reaches_is_the_smallest_that_the_language_accepts() {
    for (text, example, expected) in [
        (BRANCHES, "(a b) -> (b)", "(if-null id id)\n"),
        (BRANCHES, "(a b c) -> (c)", "(if-null id (if-null id id))\n"),
        (BRANCHES, "() -> skipped", "(never id)\n"),
        (GUARDS, "((n . 1) (m . z)) -> z", "(if-negative n (get n) (get m))\n"),
    ] {
        let (_folder, path) = language(text);
        for guide in ["naive", "heuristic"] {
            annai(&["synth", "--lang", &path, "--guide", guide, "-e", example], "")
                .prints(expected);
        }
    }
}

#[test]
fn a_generated_program_holds_only_forms_of_its_language() {
    let (_folder, path) = language(BRANCHES);
    let suite = annai(&["generate", "--lang", &path, "--count", "3"], "").stdout;
    let programs: Vec<_> =
        suite.lines().filter_map(|it| it.strip_prefix(";; Drawn from ")).collect();
    let mut words = programs.iter().flat_map(|program| program.split([' ', '(', ')']));
    assert!(programs.iter().any(|program| program.contains("if-null")), "{suite}");
    assert!(words.all(|word| ["", "if-null", "never", "id"].contains(&word)), "{suite}");
}

/// A backtracking matcher. It chooses among clauses at every form of an expression that it knows.
const MATCHER: &str = "
(defrel (lettero letter) (conde ((== letter 'a)) ((== letter 'b))))
(defrel (matcho pattern text rest)
  (fresh (left right middle)
    (conde
      ((lettero pattern) (== text (cons pattern rest)))
      ((== pattern `(seq ,left ,right)) (matcho left text middle) (matcho right middle rest))
      ((== pattern `(plus ,left))
       (matcho left text middle)
       (conde ((== middle rest)) ((matcho pattern middle rest)))))))
(defrel (evalo pattern text rest) (matcho pattern text rest))";

#[test]
fn running_a_small_program_does_not_count_as_making_it_larger() {
    let sets = include_str!("languages/regex.scm");
    let judged = ["(a b) -> #t", "(a b a b) -> #t", "(a) -> #f", "(a b b) -> #f", "(a a b) -> #f"];
    let long = format!("({}) -> ()", "a b ".repeat(12));
    for (text, examples) in [(sets, &judged[..]), (MATCHER, &["(a b b) -> (b)", &long])] {
        let (_folder, path) = language(text);
        let mut arguments = vec!["synth", "--lang", &path, "--max-steps", "3000"];
        arguments.extend(examples.iter().flat_map(|example| ["-e", example]));
        annai(&arguments, "").prints("(plus (seq a b))\n");
    }
}

#[test]
fn a_program_that_counts_up_for_ever_does_not_hold_up_a_step() {
    let (_folder, path) = language(
        "(defrel (evalo p n out)
           (conde
             ((== p 'id) (== n out))
             ((== p 'inc) (== out `(s ,n)))
             ((== p 'dec) (== n `(s ,out)))
             ((fresh (a b m) (== p `(then ,a ,b)) (evalo a n m) (evalo b m out)))
             ((fresh (a m) (== p `(until-zero ,a))
                (conde ((== n 'z) (== out 'z)) ((=/= n 'z) (evalo a n m) (evalo p m out)))))))",
    );
    let examples = ["-e", "(s (s z)) -> (s z)", "-e", "z -> (s z)"];
    let options = ["synth", "--lang", &path, "--json", "--max-steps=50", "--timeout=20"];
    let finished = annai(&[&options[..], &examples].concat(), "");
    assert!(!finished.stdout.contains("timeout"), "{finished:?}");
}

#[test]
fn a_file_that_lacks_evalo_is_told_what_to_define() {
    for text in ["", "(define evalo 3)", "(defrel (evalo program output) succeed)"] {
        let (_folder, path) = language(text);
        let advice = "mine.scm must define `(defrel (evalo program input output) ...)`";
        annai(&["synth", "--lang", &path, "-e", "a -> a"], "").exits(2).says(advice);
    }
}

#[test]
fn a_problem_for_a_language_file_has_one_input_and_no_racket() {
    let (_folder, path) = language(SHUFFLES);
    let problems = [
        ("(check-equal? (f 1 2) 3)", "expected one argument"),
        ("(define (f x) (car ??)) (check-equal? (f 1) 3)", "expected checks alone"),
    ];
    for (problem, message) in problems {
        annai(&["synth", "--lang", &path, "-"], problem).exits(2).says(message);
    }
}

#[test]
fn a_term_is_written_as_the_body_of_its_function() {
    let ((_first, language), (_second, path)) = (language(SHUFFLES), folder("problem.rkt"));
    let check = "(check-equal? (f '(a b)) '(b a))\n";
    fs::write(&path, check).unwrap();
    annai(&["synth", "--lang", &language, "--write", &path], "").exits(0);
    assert_eq!(fs::read_to_string(&path).unwrap(), format!("(define (f x) (swap))\n\n{check}"));
}

#[test]
fn a_relation_that_yields_no_problems_is_told_what_to_change() {
    const RECURS_FIRST: &str = "(fresh (q v)
      (conde ((== p 'x) (== i o))
             ((evalo q i v) (== p `(a ,q)) (== o `(a ,v)))
             ((evalo q i v) (== p `(b ,q)) (== o `(b ,v)))
             ((evalo q i v) (== p `(c ,q)) (== o `(c ,v)))))";
    let evalo = |body| format!("(defrel (evalo p i o) {body}) (defrel (inputo i) (== i 1))");
    let inputo = |body| format!("(defrel (evalo p i o) (== p o)) {body}");
    let cases = [
        (inputo(""), "must define `(defrel (inputo input) ...)`"),
        (inputo("(defrel (inputo i) fail)"), "`inputo` yields no problems: it has no answer"),
        (evalo("(== i 2)"), "`evalo` yields no problems: it has no answer"),
        (evalo("(fresh (q) (== p (list q)) (evalo q i o))"), "a clause that does not recur"),
        (evalo("(int+o p i o)"), "never gets its inputs"),
        (evalo("(conde ((== p 'a)) ((== p 'b)))"), "not ground data"),
        (evalo("(== p 'a) (== i o)"), "leaves no choice"),
        (evalo("(conda ((== p 'a) (== o i)) ((== o 2)))"), "cannot run `conda`"),
        (evalo(RECURS_FIRST), "start each clause with the `==`"),
        (evalo("(nowhere p)"), "`nowhere` is not defined"),
    ];
    for (text, advice) in cases {
        let (folder, path) = language(&text);
        for command in ["generate", "train"] {
            let finished = annai(&[command, "--lang", &path], "");
            assert_eq!(finished.status, Some(2), "{text}");
            assert!(finished.stderr.contains(advice), "{text}: {finished:?}");
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

/// The problems that `annai suite` gets right with these options, and its steps on all.
fn measure(suite: &str, options: &[&str]) -> (usize, u64) {
    let finished = command("suite - --json", options, suite);
    let lines = finished.stdout.lines().map(|line| serde_json::from_str(line).unwrap());
    lines.fold((0, 0), |(correct, steps), line: serde_json::Value| {
        (correct + usize::from(line["correct"] == true), steps + line["steps"].as_u64().unwrap())
    })
}

#[test]
fn each_example_language_generates_problems_that_its_search_solves() {
    for name in ["bits", "karel", "rewrite"] {
        let path = format!("examples/languages/{name}.scm");
        let options = ["generate", "--lang", &path, "--count", "4", "--size", "3..4"];
        let suite = annai(&[&options[..], &["--examples", "8"]].concat(), "").stdout;
        let search = ["--lang", &path, "--guide", "heuristic", "--timeout", "120"];
        assert_eq!(measure(&suite, &search).0, 4, "{suite}");
    }
}

#[test]
fn a_guide_is_trained_beside_its_language_and_then_steers_suites_and_queries() {
    let (folder, path) = language(SHUFFLES);
    let own = folder.path().join("own.scm").to_str().unwrap().to_owned();
    let problems = "(problem \"near\" (check-equal? (f '(a b c d)) '(c b b d)))
                    (problem \"impossible\" (check-equal? (f '(a b)) '(z)))";
    fs::write(&own, problems).unwrap();
    let options = ["--steps", "200", "--batch-size", "32", "--problems", &own];
    let trained = annai(&[&["train", "--lang", &path], &options[..]].concat(), "")
        .says("own problems 1 of 2 solved");
    assert!(!trained.stderr.contains("sizes 1..12,"), "the sizes must have risen: {trained:?}");
    let guide = path.replace(".scm", ".safetensors");
    let written = String::from_utf8_lossy(&fs::read(&guide).unwrap()).into_owned();
    assert!(written.contains("--lang mine.scm") && !written.contains(&own));

    let suite = annai(&["generate", "--lang", &path, "--count", "20", "--size", "14..18"], "");
    let limited = ["--lang", &path, "--max-steps", "200"];
    let (learned, _) = measure(&suite.stdout, &limited);
    let (constant, _) = measure(&suite.stdout, &[&limited[..], &["--guide", "heuristic"]].concat());
    assert!(learned >= 12 && constant <= 6, "{learned} {constant}");

    let query = "(run 1 (p) (fresh (rest) (== p (cons 'swap rest)))
                   (evalo p '(a b c d e f g h) '(b a a d c f h g))
                   (evalo p '(1 2 3 4 5 6 7 8) '(2 1 1 4 3 6 8 7)))";
    let run = |guide| {
        annai(&["run", "-", "--lang", &path, "--guide", guide, "--max-steps", "300"], query)
    };
    assert!(run(&guide).stdout.starts_with("((swap "), "{:?}", run(&guide));
    run("heuristic").exits(1);
    assert_eq!(annai(&["run", "-", "--guide", &guide], query).stdout, run(&guide).stdout);
}

#[test]
fn a_guide_follows_its_language_to_another_name_and_refuses_another_language() {
    let (_folder, path) = language(SHUFFLES);
    annai(&["train", "--lang", &path, "--minutes", "0"], "").exits(0);
    let (guide, (_other, renamed)) = (path.replace(".scm", ".safetensors"), folder("renamed.scm"));
    let synth = |text| {
        fs::write(&renamed, text).unwrap();
        annai(&["synth", "--lang", &renamed, "--guide", &guide, "-e", "(a b) -> (b)"], "")
    };
    assert_eq!(synth(SHUFFLES).stdout, "(drop)\n");
    assert!(synth(GUESSES).stderr.contains("another language: `mine.scm`, not `renamed.scm`"));
}

#[test]
fn the_trees_of_an_input_are_not_drawn_as_one_long_spine() {
    let (_folder, path) = language(
        "(defrel (evalo program input output)
           (conde ((== program '()) (== input output))
                  ((fresh (rest) (== program (cons 'wrap rest)) (evalo rest (list input) output)))
                  ((fresh (rest) (== program (cons 'tag rest)) (evalo rest `(t ,input) output)))))
         (defrel (inputo tree)
           (conde ((symbolo tree))
                  ((fresh (left right) (== tree (list left right)) (inputo left) (inputo right)))))",
    );
    let suite = annai(&["generate", "--lang", &path, "--count", "20", "--size", "20..30"], "");
    let inputs = suite.stdout.lines().filter_map(|line| line.split_once("(f '"));
    let deepest = inputs.map(|(_, input)| input.bytes().take_while(|&it| it == b'(').count()).max();
    assert!(deepest.is_some_and(|depth| depth < 20), "{deepest:?}");
}
