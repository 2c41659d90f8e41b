//! Files that an earlier release wrote, in format 1.

use std::fs;

use crate::{annai, folder};

const FOLDER: &str = "tests/released/v1";
const SECOND: [&str; 4] = ["-e", "(a b) -> b", "-e", "(1 2 3) -> 2"];

fn synth(language: &str, guide: &str, examples: &[&str]) -> String {
    let finished =
        annai(&[&["synth", "--lang", language, "--guide", guide], examples].concat(), "");
    assert_eq!(finished.status, Some(0), "{guide}: {finished:?}");
    finished.stdout
}

#[test]
fn every_guide_steers_a_search() {
    let mut count = 0;
    for entry in fs::read_dir(FOLDER).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let guide = format!("{FOLDER}/{name}");
        match name.split(['-', '.']).next().unwrap() {
            _ if name.ends_with(".scm") => continue,
            "scheme" => assert!(synth("scheme", &guide, &SECOND).contains("(cadr "), "{name}"),
            // It has learned too little to find more.
            _ if name.contains("paper") => {
                assert_eq!(
                    synth("mini", &guide, &["-e", "a -> a", "-e", "1 -> 1"]),
                    "(define (f x) x)\n"
                );
            }
            "shuffle" => {
                let examples = ["-e", "(a b c) -> (c b)", "-e", "(1 2 3 4) -> (3 2 4)"];
                assert!(
                    synth(&format!("{FOLDER}/shuffle.scm"), &guide, &examples).contains("swap")
                );
            }
            _ => assert_eq!(synth("mini", &guide, &SECOND), "(define (f x) (car (cdr x)))\n"),
        }
        count += 1;
    }
    assert_eq!(count, 9);
}

#[test]
fn each_checkpoint_resumes_to_its_end() {
    for (name, language, end) in
        [("unfinished", "mini", "step 600"), ("scheme-unfinished", "scheme", "step 48")]
    {
        let (_folder, out) = folder("resumed.safetensors");
        let checkpoint = format!("{out}.checkpoint");
        fs::copy(format!("{FOLDER}/{name}.safetensors.checkpoint"), &checkpoint).unwrap();
        annai(&["train", "--resume", "--out", &out], "").exits(0).says(end);
        assert!(!fs::exists(checkpoint).unwrap());
        assert!(synth(language, &out, &SECOND).starts_with("(define (f "));
    }
}
