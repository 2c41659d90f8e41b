//! `annai drive`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::languages::{GUESSES, language};
use crate::{Finished, annai};

const SECOND: &str = "(check-equal? (f '(a b)) 'b) (check-equal? (f '(1 2 3)) 2)";

/// A running `annai drive`, which must reply to each request before it gets the next.
struct Client {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Client {
    fn start(options: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_annai"));
        command.arg("drive").args(options).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        Self { replies: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn send(&mut self, line: &[u8]) -> Value {
        self.child.stdin.as_mut().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
        let mut reply = String::new();
        self.replies.read_line(&mut reply).unwrap();
        serde_json::from_str(&reply).unwrap()
    }

    fn ask(&mut self, request: Value) -> Value {
        self.send(request.to_string().as_bytes())
    }

    fn finish(mut self) {
        assert_eq!(self.child.wait().unwrap().code(), Some(0));
    }
}

fn answer_among(reply: &Value) -> Option<&str> {
    reply["children"].as_array().unwrap().iter().find_map(|child| child["answer"].as_str())
}

#[test]
fn a_breadth_first_client_sees_the_constraints_and_gets_a_checked_answer() {
    let mut client = Client::start(&["--lang", "mini"]);
    assert_eq!(
        client.ask(json!({"op": "load", "problem": SECOND}))["children"],
        json!([{"id": 0}])
    );
    let listed = client.ask(json!({"op": "list"}));
    let pending = json!({"example": 1, "site": "evalo", "arguments": ["_.0", "((1 2 3))", "2"]});
    assert_eq!(
        (&listed["count"], &listed["candidates"][0]["constraints"][1]),
        (&json!(1), &pending)
    );
    let mut replies = (0..1000).map(|id| client.ask(json!({"op": "expand", "id": id})));
    let answer = replies.find_map(|reply| answer_among(&reply).map(String::from));
    assert_eq!(answer.as_deref(), Some("(define (f x) (car (cdr x)))"));
    client.finish();
}

#[test]
fn the_right_choices_lead_to_an_answer_even_where_the_interpreter_guesses() {
    let (_folder, guesses) = language(GUESSES);
    for name in ["mini", &guesses] {
        let mut client = Client::start(&["--lang", name, "--size", "5..12"]);
        for seed in 0..10 {
            let mut reply = client.ask(json!({"op": "generate", "seed": seed}));
            loop {
                let right = client.ask(json!({"op": "oracle"}));
                if right["id"].is_null() {
                    break;
                }
                reply = client.ask(json!({"op": "expand", "id": right["id"]}));
                let children = reply["children"].as_array().unwrap();
                assert!(children.iter().any(|child| child["clause"] == right["clause"]));
            }
            assert!(answer_among(&reply).is_some(), "{name} {seed}: {reply}");
        }
        client.finish();
    }
}

#[test]
fn the_right_choice_outlasts_wrong_ones() {
    let mut client = Client::start(&["--lang", "mini", "--size", "6..8"]);
    client.ask(json!({"op": "generate", "seed": 1}));
    client.ask(json!({"op": "expand", "id": 0}));
    let right = client.ask(json!({"op": "oracle"}));
    for id in (1..50).filter(|id| right["id"] != *id) {
        client.ask(json!({"op": "expand", "id": id}));
        assert_eq!(client.ask(json!({"op": "oracle"})), right);
    }
    assert_eq!(client.ask(json!({"op": "oracle", "id": right["id"]})), right);
    client.ask(json!({"op": "discard", "id": right["id"]}));
    assert!(client.ask(json!({"op": "oracle"}))["id"].is_null());
    client.finish();
}

#[test]
fn a_bad_request_gets_an_error_line_and_changes_nothing() {
    let mut client = Client::start(&["--lang", "mini", "--max-steps", "1"]);
    assert!(client.ask(json!({"op": "list"}))["error"].as_str().unwrap().contains("no problem"));
    client.ask(json!({"op": "load", "problem": SECOND}));
    let (deep, long) = ("[".repeat(100_000), "x".repeat(17 << 20));
    let cases: [(&[u8], &str); 10] = [
        (b"", "not a request"),
        (b"\xff\xfe", "not a request"),
        (deep.as_bytes(), "not a request"),
        (long.as_bytes(), "longer than 16 MiB"),
        (br#"{"op": "dance"}"#, "unknown variant `dance`"),
        (br#"{"op": "expand"}"#, "missing field `id`"),
        (br#"{"op": "expand", "id": 0, "clause": 1}"#, "unknown field `clause`"),
        (br#"{"op": "expand", "id": 7}"#, "candidate 7 is not in the frontier"),
        (br#"{"op": "oracle", "id": 0}"#, "only a generated problem"),
        (br#"{"op": "load", "problem": "(check"}"#, "<problem>:1:1"),
    ];
    for (line, cause) in cases {
        let reply = client.send(line);
        assert!(reply["error"].as_str().is_some_and(|error| error.contains(cause)), "{reply}");
    }
    assert!(client.ask(json!({"op": "expand", "id": 0}))["children"].is_array());
    assert_eq!(client.ask(json!({"op": "expand", "id": 1}))["status"], "step-limit");
    let before = client.ask(json!({"op": "list", "show": false}))["count"].as_u64().unwrap();
    assert_eq!(client.ask(json!({"op": "discard", "id": 1}))["count"], before - 1);
    client.finish();
}

#[test]
fn a_note_tells_of_a_branch_that_is_lost_to_a_huge_integer() {
    let (_folder, path) = language(
        "(defrel (evalo p n out)
           (conde ((== p 'far) (bit-shifto n 99999 out)) ((== p 'a) (== n out)) ((== p 'b) (== n out))
                  ((== p 'c) (== n out)) ((== p 'd) (== n out))))",
    );
    let mut client = Client::start(&["--lang", &path]);
    for (input, is_lost) in [(1, true), (0, false)] {
        let problem = format!("(check-equal? (f {input}) {input})");
        assert!(client.ask(json!({"op": "load", "problem": problem}))["note"].is_null());
        let reply = client.ask(json!({"op": "expand", "id": 0}));
        assert_eq!(reply["note"].is_string(), is_lost, "{reply}");
    }
    client.finish();
}

#[test]
fn a_problem_file_is_loaded_before_the_first_request() {
    let arguments = ["drive", "--lang", "mini", "examples/problems/swap.rkt"];
    let finished = annai(&arguments, r#"{"op": "list", "show": false}"#);
    assert_eq!(finished.json(), json!({"count": 1, "candidates": [{"id": 0}]}));
    assert!(annai(&["drive", "--lang", "scheme"], "").stderr.contains("cannot be driven"));
}

#[test]
#[ignore = "needs Python"]
fn the_example_agent_learns_from_the_right_choices() {
    let mut python = Command::new("python3");
    python.current_dir(env!("CARGO_MANIFEST_DIR"));
    python.args(["examples/agent.py", env!("CARGO_BIN_EXE_annai")]);
    let finished = python.args(["drive", "--lang", "mini", "--size", "1..8"]).output().unwrap();
    let counts = Finished::from(finished).json();
    assert!(counts["solved"].as_u64() >= counts["solved untrained"].as_u64().map(|it| it + 5));
}
