//! The learned guides that are built in, and guide files.

use std::fs;

use crate::{annai, folder};

/// A problem file that reverses a list of `length` atoms of the given kind.
fn reversal(length: usize, atom: impl Fn(usize) -> String) -> String {
    let check = |example: usize| {
        let atoms: Vec<String> = (0..length).map(|index| atom(example * length + index)).collect();
        let reversed: Vec<&str> = atoms.iter().rev().map(String::as_str).collect();
        format!("(check-equal? (f '({})) '({}))\n", atoms.join(" "), reversed.join(" "))
    };
    (0..3).map(check).collect()
}

#[test]
fn guides_trained_on_small_programs_find_large_ones_without_a_wrong_step() {
    let kinds: [fn(usize) -> String; 3] =
        [|n| format!("atom{n}"), |n| format!("\"{n}\""), |n| format!("({n}.5 . x{n})")];
    for guide in ["lstm", "gnn"] {
        for atom in kinds {
            // The answer has 30 elements, with 495 accessors and variables between them.
            let arguments =
                ["synth", "--lang=mini", "-", "--guide", guide, "--max-steps", "520", "--json"];
            assert_eq!(
                annai(&arguments, &reversal(30, atom)).json()["status"],
                "solved",
                "{guide}"
            );
        }
    }
}

#[test]
fn the_same_network_untrained_does_not() {
    let (_folder, out) = folder("untrained.safetensors");
    let trained =
        annai(&["train", "--lang=mini", "--guide", "lstm", "--minutes", "0", "--out", &out], "");
    assert_eq!(trained.status, Some(0), "{}", trained.stderr);
    let arguments = ["synth", "--lang=mini", "-", "--guide", &out, "--max-steps", "520", "--json"];
    assert_eq!(annai(&arguments, &reversal(30, |n| n.to_string())).json()["status"], "step-limit");
}

#[test]
fn every_guide_and_method_solves_a_small_problem() {
    let guides =
        ["naive", "heuristic", "program-lstm", "gnn", "lstm"].map(|guide| (guide, "annai"));
    for (guide, method) in guides.into_iter().chain([("lstm", "paper")]) {
        let examples = ["-e", "(a b) -> b", "-e", "(1 2 3) -> 2"];
        let finished = annai(
            &[&["synth", "--lang=mini", "--guide", guide, "--method", method], &examples[..]]
                .concat(),
            "",
        );
        assert_eq!(finished.stdout, "(define (f x) (car (cdr x)))\n", "{guide} {method}");
    }
}

#[test]
fn one_example_is_explained_by_its_input_rather_than_quoted() {
    let finished = annai(&["synth", "--lang=mini", "-e", "(a b c) -> (c a)"], "");
    assert_eq!(finished.stdout, "(define (f x) (list (car (cdr (cdr x))) (car x)))\n");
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
        let finished = annai(&["synth", "--lang=mini", "-e", "a -> a", "--guide", &path], "");
        assert_eq!(finished.status, Some(2));
        assert!(finished.stderr.contains(cause), "{}", finished.stderr);
        assert!(finished.stderr.contains("guide.safetensors"), "{}", finished.stderr);
    }
}

#[test]
fn the_papers_method_needs_a_guide_that_was_trained_for_it() {
    for guide in ["heuristic", "guides/mini-gnn.safetensors"] {
        let finished = annai(
            &["synth", "--lang=mini", "-e", "a -> a", "--guide", guide, "--method", "paper"],
            "",
        );
        assert_eq!(finished.status, Some(2));
        assert!(finished.stderr.contains("method"), "{}", finished.stderr);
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
            let finished = annai(
                &["synth", "--lang=mini", "-", "--guide", guide, "--json"],
                &(check(0) + &check(10_000)),
            );
            assert_eq!(finished.json()["steps"], dropped + 1, "{guide}");
        }
    }
}

#[test]
fn damage_to_the_weights_or_the_metadata_of_a_new_guide_is_found() {
    for kind in ["--minutes=0", "--guide=pcfg"] {
        let (_folder, path) = folder("guide.safetensors");
        assert_eq!(annai(&["train", "--lang=mini", kind, "--out", &path], "").status, Some(0));
        let sound = fs::read(&path).unwrap();
        let in_metadata = sound.windows(5).position(|bytes| bytes == b"train").unwrap();
        for place in [in_metadata, sound.len() - 4] {
            let mut bytes = sound.clone();
            bytes[place] ^= 1;
            fs::write(&path, bytes).unwrap();
            let finished = annai(&["synth", "--lang=mini", "-e", "a -> a", "--guide", &path], "");
            assert!(
                finished.status == Some(2) && finished.stderr.contains("damaged"),
                "{finished:?}"
            );
        }
    }
}
