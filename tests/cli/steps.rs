//! The course of the search in `scheme`. Its work is counted, so a change that only moves code leaves
//! each program and each number of steps as it is.

use std::path::Path;

use crate::annai;
use crate::scheme::checks;

/// A model-written problem on each line: options, definitions, checks, steps and program.
const RECORD: &str = include_str!("steps.txt");

#[test]
fn each_problem_takes_the_steps_that_are_on_record() {
    let measure = |line: &str| {
        let fields: Vec<&str> = line.split('|').take(3).collect();
        let command =
            ["synth", "-", "--json", "--guide=heuristic", "--timeout=300", "--max-steps=5000"];
        let arguments: Vec<&str> =
            command.into_iter().chain(fields[0].split_whitespace()).collect();
        let finished = annai(&arguments, &format!("{}\n{}", fields[1], checks(fields[2])));
        let report: serde_json::Value = serde_json::from_str(&finished.stdout).unwrap();
        let program: Vec<&str> =
            report["program"].as_str().unwrap_or("none").split_whitespace().collect();
        format!("{}| {} | {}\n", fields.join("|"), report["steps"], program.join(" "))
    };
    let (measured, path) = (
        String::from_iter(RECORD.lines().map(measure)),
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("steps.txt"),
    );
    std::fs::write(&path, &measured).unwrap();
    assert!(measured == RECORD, "if the search is meant to change, copy {path:?} to tests/cli");
}
