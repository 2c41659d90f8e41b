//! End-to-end tests, which drive the real binary.

mod bad_input;
mod racket;
mod run;
#[cfg(unix)]
mod signals;
mod synth;

use std::io::Write;
use std::process::{Child, Command, Output, Stdio};

/// Examples that no `mini` program fits, though no search can rule them all out.
const ENDLESS: [&str; 5] = ["synth", "-e", "1 -> a", "-e", "2 -> b"];

/// A query with no last answer.
const COUNTING: &str = "(defrel (naturalo n)
  (conde ((== n 'z)) ((fresh (m) (== n `(s ,m)) (naturalo m)))))
(run* (n) (naturalo n))";

/// What a finished command left behind.
#[derive(Debug)]
struct Finished {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let Output { status, stdout, stderr } = output;
        Self { status: status.code(), stdout: text(stdout), stderr: text(stderr) }
    }
}

impl Finished {
    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// Starts `annai` in the repository's root, with `input` as all of its standard input.
fn start(arguments: &[&str], input: &str) -> Child {
    let mut child = Command::new(env!("CARGO_BIN_EXE_annai"))
        .args(arguments)
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child
}

fn annai(arguments: &[&str], input: &str) -> Finished {
    start(arguments, input).wait_with_output().unwrap().into()
}
