//! End-to-end tests, which drive the real binary.

mod aims;
mod bad_input;
mod data;
#[cfg(unix)]
mod docs;
mod drive;
mod guides;
mod help;
mod languages;
#[cfg(unix)]
mod outputs;
mod racket;
mod released;
#[cfg(unix)]
mod repl;
mod run;
mod scheme;
#[cfg(unix)]
mod signals;
mod sketches;
mod soundness;
mod steps;
mod suite;
mod synth;
mod train;
mod write;

use std::io::Write;
use std::process::{Child, Command, Output, Stdio};

/// Examples that no `mini` program fits, though no search can rule them all out.
const ENDLESS: [&str; 6] = ["synth", "--lang=mini", "-e", "1 -> a", "-e", "2 -> b"];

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

impl From<Child> for Finished {
    fn from(child: Child) -> Self {
        child.wait_with_output().unwrap().into()
    }
}

impl Finished {
    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Asserts the exit status.
    #[track_caller]
    fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:?}");
        self
    }

    /// Asserts all of standard output.
    #[track_caller]
    fn prints(self, expected: &str) -> Self {
        assert_eq!(self.stdout, expected, "{self:?}");
        self
    }

    /// Asserts a part of standard error.
    #[track_caller]
    fn says(self, part: &str) -> Self {
        assert!(self.stderr.contains(part), "no `{part}` in {self:?}");
        self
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

/// Sends a signal, such as `INT`, and waits for the end.
#[cfg(unix)]
fn signal(child: Child, name: &str) -> Finished {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    child.into()
}

/// A folder that lasts as long as its guard, and the path of `name` in it.
fn folder(name: &str) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name).to_str().unwrap().to_owned();
    (folder, path)
}

/// The same, with a file there that holds `text`.
fn file_with(name: &str, text: &str) -> (tempfile::TempDir, String) {
    let (folder, path) = folder(name);
    std::fs::write(&path, text).unwrap();
    (folder, path)
}

fn annai(arguments: &[&str], input: &str) -> Finished {
    start(arguments, input).into()
}

/// Runs the words of `line`, followed by `arguments` as they are.
fn command(line: &str, arguments: &[&str], input: &str) -> Finished {
    annai(&line.split(' ').chain(arguments.iter().copied()).collect::<Vec<_>>(), input)
}

/// Solves a problem file in `scheme`, with ample time.
fn synth(file: &str, options: &[&str]) -> Finished {
    command("synth - --timeout=300", options, file)
}

/// Solves a problem in `mini`.
fn mini(arguments: &[&str], input: &str) -> Finished {
    command("synth --lang=mini", arguments, input)
}
