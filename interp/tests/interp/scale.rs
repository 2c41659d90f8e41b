//! Problems and answers far deeper than a native stack allows.

use crate::decode;

const DEPTH: usize = 100_000;

fn nest(opening: &str, core: &str) -> String {
    format!("{}{core}{}", opening.repeat(DEPTH), ")".repeat(DEPTH))
}

#[test]
fn a_deep_answer_prints_in_linear_space() {
    let file = format!("(check-equal? (f 1) {})", nest("(list ", "1"));
    for filling in [nest("(list ", "(var)"), format!("'{}", nest("(", "1"))] {
        let program = decode(&file, &[&filling]).unwrap();
        assert!(program.len() < 20 * DEPTH, "{}", program.len());
    }
}

#[test]
fn a_deep_sketch_is_completed() {
    let sketch = |core| format!("(define (f x) {})", nest("(let ([x x]) ", core));
    let file = format!("{} {}", sketch("??"), nest("(begin ", "(check-equal? (f 1) 1)"));
    let program = decode(&file, &["(var)"]).unwrap();
    assert!(program.split_whitespace().eq(sketch("x").split_whitespace()));
}
