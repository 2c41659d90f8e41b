//! `annai repl`, at a terminal and on a pipe.

use std::path::Path;
use std::process::Command;

use rexpect::session::{PtySession, spawn_command};
use tempfile::TempDir;

use crate::annai;

const PATIENCE_MILLISECONDS: u64 = 20_000;
const PROMPT: &str = "annai> ";
const ARROW_UP: &str = "\x1b[A";

fn open(history: &Path) -> PtySession {
    let mut command = Command::new(env!("CARGO_BIN_EXE_annai"));
    command.args(["repl", "--history"]).arg(history).env("TERM", "xterm");
    let mut session = spawn_command(command, Some(PATIENCE_MILLISECONDS)).unwrap();
    session.exp_string(PROMPT).unwrap();
    session
}

/// Types an entry, and waits for its reply and for the next prompt.
fn enter(session: &mut PtySession, entry: &str, reply: &str) {
    session.send_line(entry).unwrap();
    session.exp_string(reply).unwrap();
    session.exp_string(PROMPT).unwrap();
}

#[test]
fn an_interrupt_stops_the_query_and_keeps_the_definitions() {
    let folder = TempDir::new().unwrap();
    let mut session = open(&folder.path().join("history"));
    enter(&mut session, "(defrel (teao x)\n  (== x (* 6 7))) (+ 100 23)", "123");
    // Twice, since an interrupt that is still pending makes the next one end the process.
    for _ in 0..2 {
        session.send_line("(run* (q) (conde ((teao q)) ((nevero))))").unwrap();
        session.exp_string("(42").unwrap();
        session.send_control('c').unwrap();
        session.exp_string("interrupted").unwrap();
        session.exp_string(PROMPT).unwrap();
    }
    enter(&mut session, "(run* (q) (teao q))", "(42)");
    session.send_control('d').unwrap();
    session.exp_eof().unwrap();
}

#[test]
fn history_outlasts_the_session() {
    let folder = TempDir::new().unwrap();
    let history = folder.path().join("history");
    enter(&mut open(&history), "(* 111\n 5)", "555");
    enter(&mut open(&history), ARROW_UP, "555");
}

#[test]
fn an_error_ends_only_its_own_entry() {
    let finished =
        annai(&["repl"], "(define x\n 2)\n(car x)\n)\n(display x)\n(list x)\n(exit 3)\nx\n")
            .exits(3)
            .prints("2\n(2)\n");
    assert_eq!(finished.stderr.matches("error:").count(), 2, "{finished:?}");
}

#[test]
fn a_long_form_is_not_drawn_again_for_each_line() {
    let folder = TempDir::new().unwrap();
    let mut session = open(&folder.path().join("history"));
    let lines = 400;
    session.send(&format!("(length '(\n{}))\n(* 111 5)\n", "x\n".repeat(lines))).unwrap();
    session.flush().unwrap();
    let drawn = session.exp_string("555").unwrap();
    assert!(drawn.contains(&lines.to_string()) && drawn.matches('x').count() < 10 * lines);
}

#[test]
fn a_text_that_is_no_history_is_left_alone() {
    let folder = TempDir::new().unwrap();
    let notes = folder.path().join("notes.scm");
    std::fs::write(&notes, "(define x 1)\n").unwrap();
    enter(&mut open(&notes), "(* 111 5)", "555");
    assert_eq!(std::fs::read_to_string(notes).unwrap(), "(define x 1)\n");
}

/// If each line had all before it read again, this would not end.
#[test]
fn lists_strings_and_comments_may_have_many_lines() {
    let (_folder, path) = crate::folder("lines.scm");
    let lines = |line: &str| format!("{line}\n").repeat(100_000);
    let text = [
        format!("(length '(\n{}))", lines("#\\( ; )")),
        format!("(string-length \"{}\")", lines("(\\\"")),
        format!("#| {} |# (string-length (symbol->string '|{}|))", lines("#| ( |#"), lines(")")),
        "#;\n(exit 1) '\nlast\n(never closed".into(),
    ];
    std::fs::write(&path, text.join("\n")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_annai"));
    let output = command.arg("repl").stdin(std::fs::File::open(path).unwrap()).output();
    crate::Finished::from(output.unwrap())
        .prints("100000\n300000\n200000\nlast\n")
        .says("never closed");
}
