//! Alternatives, priors, draws, references and wrong examples.

use std::collections::HashMap;
use std::fs;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::scheme::checks;
use crate::{Finished, annai, command, file_with, folder, synth};

/// Programs over a number in unary: `x`, `(up P)`, `(down P)` and `(both P P)`, which adds.
const COUNTERS: &str = "
(defrel (addo left right sum)
  (conde ((== left '()) (== right sum))
         ((fresh (less rest) (== left `(i . ,less)) (== sum `(i . ,rest)) (addo less right rest)))))
(defrel (evalo program input output)
  (conde ((== program 'x) (== input output))
         ((fresh (inner less) (== program `(up ,inner)) (== output `(i . ,less)) (evalo inner input less)))
         ((fresh (inner) (== program `(down ,inner)) (evalo inner input `(i . ,output))))
         ((fresh (first second left right)
            (== program `(both ,first ,second))
            (evalo first input left) (evalo second input right) (addo left right output)))))";

const REVERSALS: &str = "'(1 2 3) -> '(3 2 1); '(4 5) -> '(5 4); '(7 8 9 1) -> '(1 9 0 7)
    '(2 6 1 5) -> '(5 1 6 2); '(9) -> '(9); '(3 0 4 8 2) -> '(2 8 4 0 3)";

/// A program of [`COUNTERS`], with its value on 1 and on 2 unless it fails there.
type Counter = (String, Option<[i32; 2]>);

/// All programs of exactly this size.
fn counters(size: usize) -> Vec<Counter> {
    if size == 1 {
        return vec![("x".into(), Some([1, 2]))];
    }
    let step = |(text, values): Counter, name: &str, change: i32| {
        (
            format!("({name} {text})"),
            values.map(|it| it.map(|it| it + change)).filter(|it| it[0] >= 0 && it[1] >= 0),
        )
    };
    let mut all: Vec<Counter> = counters(size - 1)
        .into_iter()
        .flat_map(|it| [step(it.clone(), "up", 1), step(it, "down", -1)])
        .collect();
    for own in 1..size - 1 {
        for (first, left) in counters(own) {
            let both = |(second, right): Counter| {
                (
                    format!("(both {first} {second})"),
                    left.zip(right).map(|(a, b)| [a[0] + b[0], a[1] + b[1]]),
                )
            };
            all.extend(counters(size - 1 - own).into_iter().map(both));
        }
    }
    all
}

/// All programs of this size that give these results.
fn fitting(size: usize, results: [i32; 2]) -> Vec<String> {
    counters(size).into_iter().filter(|it| it.1 == Some(results)).map(|it| it.0).collect()
}

fn synth_counters(results: [i32; 2], options: &[&str]) -> serde_json::Value {
    let (_folder, language) = file_with("counters.scm", COUNTERS);
    let unary = |number: i32| format!("'({})", "i ".repeat(number as usize));
    let [one, two, first, second] = [1, 2, results[0], results[1]].map(unary);
    let file = checks(&format!("{one} -> {first}; {two} -> {second}"));
    synth(&file, &[&["--json", "--lang", &language], options].concat()).json()
}

#[test]
fn optimal_returns_the_true_minimum() {
    for results in [[1, 2], [3, 5], [0, 2], [4, 7], [5, 6]] {
        let smallest =
            (1..).map(|size| fitting(size, results)).find(|programs| !programs.is_empty()).unwrap();
        let reply = synth_counters(results, &["--optimal"]);
        assert!(
            smallest.iter().any(|program| reply["program"] == **program)
                && reply["exhaustive"] == true,
            "{reply}"
        );
    }
}

#[test]
fn draws_follow_the_prior() {
    const DRAWS: f64 = 20_000.0;
    let of_size =
        |size| fitting(size, [3, 5]).into_iter().map(move |it| (it, (-(size as f64)).exp()));
    let weights: HashMap<String, f64> = (1..=6).flat_map(of_size).collect();
    let reply = synth_counters([3, 5], &["--sample=20000", "--max-size=6", "--seed=3"]);
    let draws: Vec<&str> =
        reply["samples"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
    assert!(reply["exhaustive"] == true && draws.iter().all(|&it| weights.contains_key(it)));
    let chi_square: f64 = (weights.iter())
        .map(|(program, weight)| {
            let expected = DRAWS * weight / weights.values().sum::<f64>();
            (draws.iter().filter(|it| *it == program).count() as f64 - expected).powi(2) / expected
        })
        .sum();
    // Three standard deviations above the mean.
    let freedom = weights.len() as f64 - 1.0;
    assert!(
        freedom > 10.0 && chi_square < freedom + 3.0 * (2.0 * freedom).sqrt(),
        "{chi_square} for {freedom}"
    );
}

#[test]
fn each_alternative_comes_with_an_input_that_tells_it_apart() {
    for language in ["scheme", "mini"] {
        let reply =
            annai(&["synth", "-e", "(a a) -> a", "--top=3", "--json", "--lang", language], "")
                .json();
        let alternatives = reply["alternatives"].as_array().unwrap();
        assert_eq!(alternatives.len(), 2, "{reply}");
        for alternative in alternatives {
            assert_ne!(alternative["result"], alternative["best_result"]);
            let [program, call, result] =
                ["program", "call", "result"].map(|key| alternative[key].as_str().unwrap());
            assert_eq!(annai(&["run", "-"], &format!("{program} (write {call})")).stdout, result);
        }
    }
}

#[test]
fn asking_for_alternatives_leaves_the_answer_as_it_is() {
    let [plain, first] = ["--top=1", "--top=3"]
        .map(|top| annai(&["synth", "-e", "(1 2 3) -> 3", "--json", top], "").json());
    assert_eq!(plain["program"], first["program"]);
}

#[test]
fn answers_to_questions_become_examples() {
    let arguments = ["synth", "-e", "(1 2) -> 2", "-e", "(7 5) -> 5", "--ask"];
    assert!(annai(&arguments, "\n").stdout.starts_with("(define (f xs) (cadr xs))"));
    let finished = annai(&arguments, "(\n:3\n:2\n");
    assert!(
        finished.stderr.matches("error:").count() == 2
            && finished.stdout.starts_with("(define (f xs) (last xs))"),
        "{finished:?}"
    );
}

fn learn_prior(corpus: &tempfile::TempDir, out: &str) -> Finished {
    command("train --guide=pcfg --corpus", &[corpus.path().to_str().unwrap(), "--out", out], "")
}

#[test]
fn a_prior_ranks_by_the_habits_of_its_corpus() {
    let (folder, prior) = folder("mine.safetensors");
    let corpus =
        "#lang racket (define (a xs) (last xs)) (define (b xs) (+ (last xs) (last (cdr xs))))\n"
            .to_owned();
    fs::write(folder.path().join("mine.rkt"), corpus + &"(define (c ys) (last ys))".repeat(20))
        .unwrap();
    learn_prior(&folder, &prior).exits(0);
    let arguments = ["synth", "-e", "(1 2) -> 2", "-e", "(7 5) -> 5"];
    assert_eq!(annai(&arguments, "").stdout, "(define (f xs) (cadr xs))\n");
    for guide in ["heuristic", "pcfg"] {
        annai(&[&arguments[..], &["--prior", &prior, "--guide", guide]].concat(), "")
            .prints("(define (f xs) (last xs))\n");
    }
    annai(&[&arguments[..], &["--prior=guides/scheme-lstm.safetensors"]].concat(), "")
        .exits(2)
        .says("holds a network");
}

#[test]
fn a_reference_supplies_the_examples_and_is_not_called() {
    let file = "(define (slow xs) (if (null? xs) 0 (+ (max 0 (car xs)) (slow (cdr xs))))) (define (fast xs) ??)";
    let finished = synth(file, &["--reference=slow"]);
    assert!(
        finished.stdout.starts_with("(define (fast xs)") && !finished.stdout.contains("slow"),
        "{finished:?}"
    );
    finished.says("all 2378 inputs up to size 9").says("no integer outside -16 to 50");
    annai(&["synth", "-", "--reference=other"], file).exits(2);
}

#[test]
fn noise_names_the_example_that_it_rejects() {
    for (language, file) in [
        ("scheme", checks(REVERSALS)),
        (
            "mini",
            checks(
                "'(a b) -> 'a; '(c d) -> 'c; '(e f) -> 'f; '(e f) -> 'e; '(g) -> 'g; '(h i j) -> 'h",
            ),
        ),
    ] {
        let reply = annai(&["synth", "-", "--noise", "--json", "--lang", language], &file).json();
        let rejected = reply["rejected"].as_array().unwrap();
        assert!(
            rejected.len() == 1
                && rejected[0]["line"] == 3
                && rejected[0]["given"] != rejected[0]["computed"],
            "{reply}"
        );
    }
}

#[test]
fn without_noise_a_wrong_example_is_suspected_and_never_ignored() {
    let reply = annai(&["synth", "-", "--json", "--timeout=4"], &checks(REVERSALS)).json();
    assert_eq!(reply["suspect"]["computed"], "(1 9 8 7)", "{reply}");
    assert_ne!(reply["program"], "(define (f xs) (reverse xs))");
    let sums = checks("'(1 2 3) -> 6; '(4 5) -> 9; '() -> 0; '(10) -> 10; '(7 1 9) -> 71");
    let reply = synth(&sums, &["--json"]).json();
    assert_eq!(reply["suspect"]["computed"], "17", "{reply}");
}

#[test]
fn a_timeout_on_many_examples_points_to_noise() {
    let check = |number: u32| format!("(check-equal? (f {number}) 'word-{})", number * 37 % 101);
    let file: String = (0..60).map(check).collect();
    annai(&["synth", "-", "--lang=mini", "--timeout=0.3"], &file).says("--noise allows");
}

#[test]
fn many_rows_are_searched_by_sample_and_checked_in_full() {
    let (_folder, path) = folder("rows.csv");
    let write = |result: &dyn Fn(i64, i64) -> i64| {
        let row = |row: i64| format!("{},{},{}\n", row % 97, row, result(row % 97, row));
        fs::write(&path, (1..=5000).map(row).collect::<String>()).unwrap();
    };
    write(&|first, row| if row % 100 == 0 { -1 } else { first + row });
    let reply = annai(&["synth", &path, "--noise", "--json", "--timeout=60"], "").json();
    let lines: Vec<i64> = reply["rejected"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["line"].as_i64().unwrap())
        .collect();
    assert_eq!(lines, (1..=50).map(|it| 100 * it).collect::<Vec<_>>(), "{}", reply["program"]);
    // One row in a hundred tells this from `row`, so the first sample is unlikely to.
    write(&|first, row| if first == 0 { 0 } else { row });
    let reply = annai(&["synth", &path, "--json", "--timeout=60"], "").json();
    assert!(reply["status"] == "solved" && reply["program"] != "(define (f n m) m)", "{reply}");
}

#[test]
fn a_reference_is_tried_at_its_own_constants() {
    for (body, call, result) in [
        ("(if (> x 137) 137 x)", "500", "137"),
        ("(filter small? x)", "'(249 250 3)", "(249 3)"),
        ("(if (eq? x 'blank) 0 x)", "'blank", "0"),
        (r#"(if (string=? x "admin") 1 0)"#, r#""admin""#, "1"),
    ] {
        let file =
            format!("(define (small? n) (< n 250)) (define (slow x) {body}) (define (fast x) ??)");
        let finished = synth(&file, &["--reference=slow"]);
        let program = file.replace("(define (fast x) ??)", &finished.stdout);
        annai(&["run", "-"], &format!("{program} (write (fast {call}))")).prints(result);
    }
}

#[test]
fn a_reference_that_outlasts_the_time_limit_is_no_bad_input() {
    let file = "(define (slow n) (* 2 n)) (define (fast n) ??)";
    let finished = annai(&["synth", "-", "--reference=slow", "--timeout=0", "--json"], file);
    assert_eq!((finished.status, &finished.json()["status"]), (Some(1), &"timeout".into()));
}

#[test]
fn a_helper_that_calls_the_reference_is_withheld() {
    let file =
        "(define (slow xs) (if (null? (cdr xs)) (car xs) (car xs))) (define (wrap xs) (slow xs))
                (check-equal? (wrap '(1 2)) 1) (define (fast xs) ??)";
    for language in ["scheme", "mini"] {
        synth(file, &["--reference=slow", "--lang", language])
            .prints("(define (fast xs) (car xs))\n");
    }
}

#[test]
fn draws_and_optima_claim_no_more_than_was_searched() {
    let search = |options: &[&str]| {
        let examples = ["-e", "(1 2) -> (2)", "-e", "(3) -> ()"];
        command("synth --timeout=60", &[&examples, options].concat(), "")
    };
    for language in ["scheme", "mini"] {
        search(&["--sample=4", "--max-size=1", "--lang", language]).exits(1).says("--max-size");
    }
    for options in [&["--optimal"][..], &["--sample=1", "--max-size=2"]] {
        assert!(search(options).stderr.contains("not all that `scheme` has"));
    }
}

#[test]
fn a_corpus_may_hold_syntax_that_is_not_read() {
    let (folder, prior) = folder("mine.safetensors");
    let text =
        "(define (a xs) (last xs))\n(define table #hash((a . 1)))\n(define (b xs)\n  (car xs))";
    fs::write(folder.path().join("mixed.rkt"), text).unwrap();
    fs::write(folder.path().join("latin.rkt"), b"; caf\xe9").unwrap();
    let trained = learn_prior(&folder, &prior);
    trained.says("mixed.rkt:2:15").says("latin.rkt").says("learned from 2 programs");
}

#[test]
fn noise_names_the_corrupted_outputs_of_a_bit_trick() {
    let tricks: [fn(u32, u32) -> u32; 2] = [|x, y| x ^ y, |x, _| !x >> 1];
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    for (trick, flips_one_bit) in tricks.into_iter().zip([true, false]) {
        let mut corrupted = rand::seq::index::sample(random, 12, 3).into_vec();
        corrupted.sort_unstable();
        let line = |row| {
            let [x, y, junk]: [u32; 3] = random.random();
            let damage = if flips_one_bit { 1 << (junk % 32) } else { junk };
            format!(
                "'({x} {y}) -> {}\n",
                trick(x, y) ^ if corrupted.contains(&row) { damage } else { 0 }
            )
        };
        let search = "synth - --noise --json --timeout=100 --max-steps=30000 --guide=heuristic";
        let file = checks(&(0..12).map(line).collect::<String>());
        let reply = command(search, &["--lang=examples/languages/bits.scm"], &file).json();
        let rejected = reply["rejected"].as_array().unwrap().iter();
        let rejected: Vec<usize> =
            rejected.map(|it| it["example"].as_u64().unwrap() as usize - 1).collect();
        assert_eq!(rejected, corrupted, "{reply}");
    }
}
