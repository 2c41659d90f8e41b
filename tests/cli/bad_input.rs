//! Bad files and options: a message, no output, and exit status 2.

use annai::Document;
use tempfile::NamedTempFile;

use crate::{ENDLESS, annai};

#[track_caller]
fn refusal(arguments: &[&str], input: &str) -> String {
    annai(arguments, input).exits(2).prints("").stderr
}

#[track_caller]
fn assert_mentions(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn a_malformed_problem_shows_its_text() {
    let message = refusal(
        &["synth", "--lang=mini", "-", "--json"],
        "(define (f x) ??)\n(check-equal? (f 1) one)",
    );
    let expected = "\
error: `one` is not defined, here or in the part of Racket that checks may use
  |
 --> <stdin>:2:21
  |
2 | (check-equal? (f 1) one)
  |                     ^^^
";
    assert_eq!(message, expected);
}

#[test]
fn a_malformed_query_shows_its_text() {
    let message = refusal(&["run", "-"], "(run 1 (q)\n  (missingo q))");
    assert_mentions(&message, &["<stdin>:2:", "(missingo q)"]);
}

#[test]
fn a_contradiction_shows_both_examples() {
    let message =
        refusal(&["synth", "--lang=mini", "-", "-e", "1 -> b"], "\n(check-equal? (f 1) 'a)");
    assert_mentions(&message, &["<stdin>:2:1", "(f 1) 'a)", "<example 1>:1:1", "1 -> b"]);
}

#[test]
fn a_huge_line_is_cut_and_keeps_its_column() {
    let (padding, name) = ("é ".repeat(500_000), "n".repeat(1_000_000));
    let message =
        refusal(&["synth", "--lang=mini", "-"], &format!("(check-equal? (f '({padding})) {name})"));
    assert_mentions(&message, &["<stdin>:1:1000023", "is not defined"]);
    assert!(message.len() < 1_000, "{message}");
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let message =
        refusal(&["synth", "--lang=mini", "-"], "(check-equal? (f \"\x1b[2J\u{9b}\") |\x07\x1b|)");
    assert!(!message.contains(|next: char| next.is_control() && next != '\n'), "{message:?}");
}

#[test]
fn an_unreadable_file_is_named() {
    assert_mentions(&refusal(&["run", "missing.scm"], ""), &["cannot read missing.scm"]);
    let file = NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    std::fs::write(path, b"\xff\xfe(\0").unwrap();
    assert_mentions(&refusal(&["synth", "--lang=mini", path], ""), &[path, "UTF-8"]);
    file.as_file().set_len(Document::MAX_BYTES as u64 + 1).unwrap();
    assert_mentions(&refusal(&["synth", "--lang=mini", path], ""), &[path, "longer than 64 MiB"]);
}

#[test]
fn a_bad_option_says_what_it_takes() {
    for (option, values, advice) in [
        ("--timeout", &["-1", "NaN", "inf", "1e30", "soon"][..], "number of seconds"),
        ("--max-steps", &["-1", "1.5"], "whole number"),
        ("--max-memory", &["-1", "0", "2X", "99999999999999G"], "such as 512M"),
        ("--guide", &["oracle"], "naive, heuristic, pcfg, program-lstm, gnn, lstm"),
        ("--lang", &["cobol"], "mini"),
    ] {
        for value in values {
            let message = refusal(&[&ENDLESS[..1], &ENDLESS[2..], &[option, value]].concat(), "");
            assert_mentions(&message, &[value, advice]);
        }
    }
}
