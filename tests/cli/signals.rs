//! Ctrl-C.

use std::io::Read;
use std::process::Command;

use crate::{COUNTING, Finished, start};

#[test]
fn an_interrupt_ends_the_search_with_a_message() {
    let mut child = start(&["run", "-"], COUNTING);
    // Output shows that the search, and so the handler, is under way.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let interrupt = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    let finished = Finished::from(child.wait_with_output().unwrap());
    assert_eq!(finished.status, Some(130));
    assert_eq!(finished.stderr, "error: the search was interrupted\n");
    assert!(finished.stdout.ends_with(")\n"));
}
