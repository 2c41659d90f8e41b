//! `annai train`.

use std::fs;
use std::path::Path;
use std::process::{Child, Command};

use crate::{Finished, annai, file_with, folder, mini};

const SMALL: [&str; 8] =
    ["train", "--lang=mini", "--guide", "lstm", "--width", "16", "--batch-size", "8"];

fn train(more: &[&str]) -> Finished {
    annai(&[&SMALL, more].concat(), "")
}

#[test]
fn a_run_writes_a_guide_and_its_curve_and_never_replaces_a_file_unasked() {
    let (_folder, out) = file_with("guide.safetensors", "precious");
    train(&["--steps", "2", "--out", &out]).exits(2).says("--force");
    assert_eq!(fs::read(&out).unwrap(), b"precious");

    train(&["--steps", "2", "--out", &out, "--force"]).exits(0);
    assert!(fs::read_to_string(format!("{out}.svg")).unwrap().contains("<polyline"));
    assert!(!Path::new(&format!("{out}.checkpoint")).exists());
    let written = String::from_utf8_lossy(&fs::read(&out).unwrap()).into_owned();
    assert!(written.contains("--width 16 --batch-size 8 --steps 2") && !written.contains(&out));
    mini(&["-e", "a -> a", "-e", "1 -> 1", "--guide", &out], "").exits(0);
}

#[cfg(unix)]
#[test]
fn a_run_that_is_interrupted_or_killed_resumes_to_the_same_bytes() {
    let (_folder, unbroken) = folder("unbroken.safetensors");
    train(&["--steps", "100", "--out", &unbroken]).exits(0);
    for (signal, status) in [("INT", Some(130)), ("KILL", None)] {
        let (_folder, out) = file_with("broken.safetensors", "older guide");
        let arguments = [&SMALL[..], &["--steps", "100", "--force"]].concat();
        assert_eq!(stop_midway(&arguments, &out, signal), status);
        assert_eq!(fs::read(&out).unwrap(), b"older guide");
        assert!(train(&["--out", &out]).stderr.contains("unfinished run"));
        assert!(train(&["--out", &out, "--resume", "--steps", "99"]).stderr.contains("budget"));
        annai(&["train", "--lang=mini", "--resume", "--out", &out], "").exits(0);
        for suffix in ["", ".svg"] {
            let read = |path| fs::read(format!("{path}{suffix}")).unwrap();
            assert!(read(&out) == read(&unbroken), "{signal} {suffix}");
        }
    }
}

#[test]
fn a_bad_setting_is_named_before_any_file_is_written() {
    let (folder, out) = folder("guide.safetensors");
    let missing = format!("{out}/no/such/folder");
    let cases: [(&[&str], &str); 8] = [
        (&["--out", &out, "--resume"], "no unfinished run"),
        (&["--out", &out, "--minutes", "-1"], "minutes"),
        (&["--out", &out, "--learning-rate", "nan"], "learning rate"),
        (&["--out", &out, "--layers", "0"], "layers"),
        (&["--out", &out, "--size", "9..3"], "`size`"),
        (&["--out", &out, "--device", "abacus"], "cpu, cuda and metal"),
        (
            &["--out", &out, "--device", if cfg!(feature = "cuda") { "metal" } else { "cuda" }],
            "--features",
        ),
        (&["--out", &missing], "no/such/folder"),
    ];
    for (arguments, cause) in cases {
        train(arguments).exits(2).says(cause);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

/// Starts a run, and returns once it has written its first checkpoint.
fn begin(arguments: &[&str], out: &str) -> Child {
    let mut child = crate::start(&[arguments, &["--out", out]].concat(), "");
    wait_for(&mut child, format!("{out}.checkpoint"));
    child
}

fn wait_for(run: &mut Child, path: String) {
    while !Path::new(&path).exists() {
        assert!(run.try_wait().unwrap().is_none(), "the run has ended without {path}");
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

/// Interrupts or kills a run after its first validation, which writes the curve.
#[cfg(unix)]
fn stop_midway(arguments: &[&str], out: &str, signal: &str) -> Option<i32> {
    let mut child = begin(arguments, out);
    wait_for(&mut child, format!("{out}.svg"));
    crate::signal(child, signal).status
}

fn names_in(folder: impl AsRef<Path>) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_file_that_appears_during_a_run_is_kept_and_so_is_the_guide() {
    for taken in ["g.bin", "g.bin.svg", "g.bin.checkpoint"] {
        let (folder, out) = folder("g.bin");
        let child = begin(&[&SMALL[..], &["--steps", "24"]].concat(), &out);
        fs::write(folder.path().join(taken), "mine").unwrap();
        let finished = Finished::from(child);
        assert_eq!(fs::read(folder.path().join(taken)).unwrap(), b"mine");
        // A checkpoint that the run has no need to write again is only left alone.
        let guide = if finished.status == Some(0) { "g.bin" } else { "g-2.bin" };
        finished.says(guide);
        let mut expected = [guide, &format!("{guide}.svg"), taken].map(String::from);
        expected.sort();
        assert_eq!(names_in(&folder), expected);
    }
}

#[test]
fn of_two_runs_at_once_neither_is_lost() {
    let (folder, out) = folder("g.bin");
    let start =
        |seed| crate::start(&[&SMALL[..], &["--steps=30", seed, "--out", &out]].concat(), "");
    let seeds = ["--seed=1", "--seed=2"];
    let runs = seeds.map(start).map(Finished::from);
    let read = |name| fs::read(folder.path().join(name)).unwrap_or_default();
    let guides = String::from_utf8_lossy(&["g.bin", "g-2.bin"].map(read).concat()).into_owned();
    for (seed, run) in seeds.into_iter().zip(&runs) {
        let was_refused = !run.stderr.contains("step 30") && run.stderr.contains("--force");
        assert!(guides.contains(seed) != was_refused, "{run:?}");
    }
    assert_eq!(runs.iter().filter(|run| run.status == Some(0)).count(), 1, "{runs:?}");
}

#[cfg(unix)]
#[test]
fn a_resumed_run_keeps_a_file_that_has_appeared_since_it_stopped() {
    let (folder, out) = folder("g.bin");
    crate::signal(begin(&[&SMALL[..], &["--steps", "24"]].concat(), &out), "KILL");
    fs::write(&out, "mine").unwrap();
    let mut bare = Command::new(env!("CARGO_BIN_EXE_annai"));
    Finished::from(bare.args(["train", "--resume"]).current_dir(&folder).output().unwrap())
        .exits(2)
        .says("g-2.bin");
    assert_eq!(fs::read(&out).unwrap(), b"mine");
    assert_eq!(names_in(&folder), ["g-2.bin", "g-2.bin.svg", "g.bin"]);
}

#[cfg(unix)]
#[test]
fn resuming_finds_the_language_file_and_says_how_it_has_changed() {
    let original = include_str!("../../examples/languages/shuffle.scm");
    let ((_first, language), (_second, out)) = (folder("mine.lang"), folder("g.bin"));
    fs::write(&language, original).unwrap();
    let arguments = ["train", "--lang", &language, "--steps=100", "--batch-size=8"];
    assert_eq!(stop_midway(&arguments, &out, "INT"), Some(130));
    let changes = [
        ("(conde", "(conde ((== program 'stop) (== output '()))", "gained the clause `evalo/stop`"),
        ("(drop . ", "(skip . ", "gained the clause `evalo/skip`"),
        ("(,second ,first . ", "(,second ,second . ", "gives other results"),
    ];
    for (old, new, cause) in changes {
        fs::write(&language, original.replacen(old, new, 1)).unwrap();
        let resumed = annai(&["train", "--resume", "--out", &out], "");
        resumed.exits(2).says("language has changed").says(cause);
    }
    fs::write(&language, format!("; A comment is no change.\n{original}")).unwrap();
    annai(&["train", "--resume", "--out", &out], "").exits(0);
}

#[cfg(unix)]
#[test]
fn the_header_of_a_checkpoint_does_not_grow_with_its_buffer() {
    let (_folder, out) = folder("g.bin");
    let arguments = [&SMALL[..6], &["--batch-size=64", "--steps=500"]].concat();
    assert_eq!(stop_midway(&arguments, &out, "INT"), Some(130));
    let checkpoint = fs::read(format!("{out}.checkpoint")).unwrap();
    let (length, rest) = checkpoint.split_first_chunk().unwrap();
    let (header, data) = rest.split_at(u64::from_le_bytes(*length) as usize);
    let holds_examples = |bytes| String::from_utf8_lossy(bytes).contains("rows");
    assert!(holds_examples(data) && !holds_examples(header));
}

#[test]
fn a_short_run_is_validated_once() {
    for kind in [&["--lang=mini", "--guide=lstm", "--method=paper"][..], &["--lang=scheme"]] {
        let (_folder, out) = folder("g.bin");
        annai(&[&["train", "--steps=10", "--out", &out], kind].concat(), "").exits(0);
        // Each validation puts a point on each of the curve's three lines.
        let curve = fs::read_to_string(format!("{out}.svg")).unwrap();
        assert_eq!(curve.matches("<circle").count(), 3);
    }
}
