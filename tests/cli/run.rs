//! `annai run`.

use std::io::Read;

use crate::{COUNTING, Finished, annai, start};

#[test]
fn each_query_prints_one_line() {
    let file = "(run* (q) (conde ((== q 1)) ((== q \"two\"))))
                (run 1 (q) (== 1 2))
                (run 1 (x y) (=/= x 'a) (symbolo y))";
    let finished = annai(&["run", "-"], file);
    assert_eq!(finished.stdout, "(1 \"two\")\n()\n(((_.0 _.1) (=/= ((_.0 a))) (sym _.1)))\n");
    assert_eq!((finished.status, &*finished.stderr), (Some(0), ""));
}

#[test]
fn a_limit_keeps_the_answers_so_far_and_ends_the_file() {
    let file = format!("(run 1 (q) (== q 'before)) {COUNTING} (run 1 (q) (== q 'after))");
    let finished = annai(&["run", "-", "--max-steps", "20"], &file);
    assert!(finished.stdout.starts_with("(before)\n(z (s z) (s (s z))"), "{finished:?}");
    assert_eq!((finished.status, finished.stdout.lines().count()), (Some(1), 2));
    assert!(finished.stderr.contains("step limit"), "{finished:?}");
}

#[test]
fn the_queries_of_a_file_share_its_steps() {
    let query = "(run* (q) (conde ((== q 1)) ((== q 2))))";
    assert_eq!(annai(&["run", "-", "--max-steps", "20"], query).status, Some(0));
    assert_eq!(annai(&["run", "-", "--max-steps", "20"], &query.repeat(50)).status, Some(1));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = start(&["run", "-"], COUNTING);
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let finished = Finished::from(child.wait_with_output().unwrap());
    assert_eq!((finished.status, &*finished.stderr), (Some(0), ""));
}
