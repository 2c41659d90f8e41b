//! The learned guides that are built in, and guide files.

use std::fs;

use crate::{annai, folder, mini};

/// A problem file that reverses a list of `length` atoms of the given kind.
fn reversal(length: usize, atom: impl Fn(usize) -> String) -> String {
    let check = |example: usize| {
        let atoms: Vec<String> = (0..length).map(|index| atom(example * length + index)).collect();
        let reversed: Vec<&str> = atoms.iter().rev().map(String::as_str).collect();
        format!("(check-equal? (f '({})) '({}))\n", atoms.join(" "), reversed.join(" "))
    };
    (0..3).map(check).collect()
}

fn status_in_520_steps(guide: &str, file: &str) -> serde_json::Value {
    mini(&["-", "--guide", guide, "--max-steps", "520", "--json"], file).json()["status"].take()
}

#[test]
fn guides_trained_on_small_programs_find_large_ones_without_a_wrong_step() {
    let kinds: [fn(usize) -> String; 3] =
        [|n| format!("atom{n}"), |n| format!("\"{n}\""), |n| format!("({n}.5 . x{n})")];
    for guide in ["lstm", "gnn"] {
        for atom in kinds {
            // The answer has 30 elements, with 495 accessors and variables between them.
            assert_eq!(status_in_520_steps(guide, &reversal(30, atom)), "solved", "{guide}");
        }
    }
}

#[test]
fn the_same_network_untrained_does_not() {
    let (_folder, out) = folder("untrained.safetensors");
    annai(&["train", "--lang=mini", "--guide", "lstm", "--minutes", "0", "--out", &out], "")
        .exits(0);
    assert_eq!(status_in_520_steps(&out, &reversal(30, |n| n.to_string())), "step-limit");
}

#[test]
fn every_guide_and_method_solves_a_small_problem() {
    let guides =
        ["naive", "heuristic", "program-lstm", "gnn", "lstm"].map(|guide| (guide, "annai"));
    for (guide, method) in guides.into_iter().chain([("lstm", "paper")]) {
        let examples = ["-e", "(a b) -> b", "-e", "(1 2 3) -> 2"];
        let finished = mini(&[["--guide", guide, "--method", method], examples].concat(), "");
        assert_eq!(finished.stdout, "(define (f x) (car (cdr x)))\n", "{guide} {method}");
    }
}

#[test]
fn one_example_is_explained_by_its_input_rather_than_quoted() {
    mini(&["-e", "(a b c) -> (c a)"], "")
        .prints("(define (f x) (list (car (cdr (cdr x))) (car x)))\n");
}

#[test]
fn a_guide_file_that_cannot_be_used_says_why() {
    let good =
        fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/guides/mini-lstm.safetensors")).unwrap();
    let edited = |from: &str, to: &str| {
        let at = good.windows(from.len()).position(|bytes| bytes == from.as_bytes()).unwrap();
        [&good[..at], to.as_bytes(), &good[at + from.len()..]].concat()
    };
    let cases = [
        (good[..good.len() / 2].to_vec(), "truncated"),
        (edited(r#"\"format\":1"#, r#"\"format\":9"#), "newer format 9"),
        (
            edited(r#"\"language\":\"mini\""#, r#"\"language\":\"maxi\""#),
            "another language: `maxi`",
        ),
        (include_bytes!("../../guides/scheme-lstm.safetensors").into(), "language: `scheme`"),
        (b"(define (f x) x)".to_vec(), "not a guide file"),
    ];
    let (_folder, path) = folder("guide.safetensors");
    for (bytes, cause) in cases {
        fs::write(&path, bytes).unwrap();
        mini(&["-e", "a -> a", "--guide", &path], "")
            .exits(2)
            .says(cause)
            .says("guide.safetensors");
    }
}

#[test]
fn the_papers_method_needs_a_guide_that_was_trained_for_it() {
    for guide in ["heuristic", "guides/mini-gnn.safetensors"] {
        mini(&["-e", "a -> a", "--guide", guide, "--method", "paper"], "").exits(2).says("method");
    }
}

#[test]
fn a_tail_of_the_input_is_taken_whole_however_far_in_or_long() {
    for (length, dropped) in [(40, 20), (6000, 1)] {
        let check = |first: usize| {
            let atoms: Vec<String> = (first..first + length).map(|atom| atom.to_string()).collect();
            format!("(check-equal? (f '({})) '({}))", atoms.join(" "), atoms[dropped..].join(" "))
        };
        for guide in ["lstm", "gnn"] {
            let finished = mini(&["-", "--guide", guide, "--json"], &(check(0) + &check(10_000)));
            assert_eq!(finished.json()["steps"], dropped + 1, "{guide}");
        }
    }
}

#[test]
fn damage_to_the_weights_or_the_metadata_of_a_new_guide_is_found() {
    for kind in ["--minutes=0", "--guide=pcfg"] {
        let (_folder, path) = folder("guide.safetensors");
        annai(&["train", "--lang=mini", kind, "--out", &path], "").exits(0);
        let sound = fs::read(&path).unwrap();
        let in_metadata = sound.windows(5).position(|bytes| bytes == b"train").unwrap();
        for place in [in_metadata, sound.len() - 4] {
            let mut bytes = sound.clone();
            bytes[place] ^= 1;
            fs::write(&path, bytes).unwrap();
            mini(&["-e", "a -> a", "--guide", &path], "").exits(2).says("damaged");
        }
    }
}
