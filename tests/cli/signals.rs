//! Ctrl-C.

use std::io::Read;

use crate::{COUNTING, signal, start};

#[test]
fn an_interrupt_ends_the_search_with_a_message() {
    let mut child = start(&["run", "-"], COUNTING);
    // Output shows that the search, and so the handler, is under way.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let finished = signal(child, "INT").exits(130);
    assert_eq!(finished.stderr, "error: the search was interrupted\n");
    assert!(finished.stdout.ends_with(")\n"));
}
