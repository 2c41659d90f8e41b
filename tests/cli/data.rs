//! `annai synth` on data files.

use std::fs::File;

use annai::Format;

use crate::{annai, file_with, folder, mini};

#[test]
fn each_format_is_solved() {
    let (one, two) =
        (r#"{"input": ["a", "b"], "output": "b"}"#, r#"{"input": [1, 2], "output": 2}"#);
    for (name, text, note) in [
        ("rows.json", &*format!("[{one}, {two}]"), ""),
        ("rows.jsonl", &format!("{one}\n{two}\n"), ""),
        ("rows.csv", "input,output\n(a b),b\n(1 2),2\n", ""),
        (
            "rows.csv",
            "list;second\n(a b);b\n(1 2);2\n",
            "rows.csv:1:1: this row is read as a title",
        ),
    ] {
        let (_guard, path) = file_with(name, text);
        let finished = mini(&[&path], "").prints("(define (f x) (car (cdr x)))\n");
        assert!(finished.stderr.contains(note) && finished.stderr.is_empty() == note.is_empty());
    }
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let (_guard, path) = folder("rows.csv");
    File::create(&path).unwrap().set_len(Format::Csv.max_bytes() as u64 + 1).unwrap();
    annai(&["synth", &path], "").exits(2).says("512 MiB");
}
