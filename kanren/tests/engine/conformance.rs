//! Each `.scm` file in `tests/conformance` must print its `.out` file, as faster-miniKanren does.

use std::fs::read_to_string;

use crate::support::output;

fn conforms(name: &str) {
    let path = format!("{}/tests/conformance/{name}", env!("CARGO_MANIFEST_DIR"));
    let [source, expected] = ["scm", "out"].map(|end| read_to_string(format!("{path}.{end}")));
    let (found, expected) = (output(&source.unwrap()), expected.unwrap());
    assert_eq!(found.lines().collect::<Vec<_>>(), expected.lines().collect::<Vec<_>>());
}

#[test]
fn unification() {
    conforms("unification");
}

#[test]
fn disequality() {
    conforms("disequality");
}

#[test]
fn types() {
    conforms("types");
}

#[test]
fn absento() {
    conforms("absento");
}

#[test]
fn search_order() {
    conforms("search-order");
}

#[test]
fn arithmetic() {
    conforms("arithmetic");
}
