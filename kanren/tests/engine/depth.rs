//! Nothing recurses along its input. These tests have a stack far too small for that.

use annai_kanren::{Frontier, Limits, Value};

use crate::support::{printed, query, sorted_answers, with_stack};

const STACK: usize = 128 << 10;
const TERM_SIZE: usize = 50_000;
const GOAL_DEPTH: usize = 10_000;
const WIDTH: usize = 2000;

fn nested(opening: &str, inside: &str, closing: &str, depth: usize) -> String {
    format!("{}{inside}{}", opening.repeat(depth), closing.repeat(depth))
}

fn numbered(item: impl Fn(usize) -> String) -> String {
    (0..WIDTH).map(item).collect::<Vec<_>>().join(" ")
}

/// A long list and a deep one, each with `leaf` at its far end.
fn large_terms(leaf: &str) -> [String; 2] {
    [format!("({}{leaf})", "a ".repeat(TERM_SIZE)), nested("(", leaf, ")", TERM_SIZE)]
}

/// Both searches must give these answers, in any order.
fn assert_answers(text: &str, expected: &[impl ToString + Sync]) {
    let mut expected: Vec<String> = expected.iter().map(ToString::to_string).collect();
    expected.sort();
    with_stack(STACK, || {
        let query = query(text);
        let mut interleaved = printed(query.answers(Limits::default()));
        interleaved.sort();
        // `assert_eq!` would print all of them.
        assert!(interleaved == expected);
        assert!(sorted_answers(Frontier::new(&query, Limits::default())) == expected);
    });
}

#[test]
fn values_are_read_compared_printed_and_dropped() {
    with_stack(STACK, || {
        for text in large_terms("z").into_iter().chain([nested("(quote ", "z", ")", TERM_SIZE)]) {
            let value: Value = text.parse().unwrap();
            assert!(value.to_string() == text && value == value.map_atoms(|a| a.clone().into()));
        }
        assert!("(".repeat(TERM_SIZE).parse::<Value>().is_err());
        assert!(nested("'", "z", "", TERM_SIZE).parse::<Value>().is_ok());
    });
}

#[test]
fn large_terms_are_built_and_matched() {
    for (open, ground) in large_terms(",x").into_iter().zip(large_terms("z")) {
        assert_answers(&format!("(run* (q) (fresh (x) (== q `{open}) (== x 'z)))"), &[&ground]);
        assert_answers(&format!("(run* (x) (fresh (y) (== y '{ground}) (== y `{open})))"), &["z"]);
        assert_answers(&format!("(run* (x) (== x `{open}))"), &[""; 0]);
    }
}

#[test]
fn large_terms_are_constrained() {
    for (open, ground) in large_terms(",x").into_iter().zip(large_terms("z")) {
        assert_answers(&format!("(run* (x) (=/= `{open} '{ground}))"), &["(_.0 (=/= ((_.0 z))))"]);
        assert_answers(&format!("(run* (x) (absento 1 `{open}))"), &["(_.0 (absento (1 _.0)))"]);
        let absent = format!("(_.0 (absento ({ground} _.0)))");
        assert_answers(&format!("(run* (x) (absento '{ground} x))"), &[absent]);
    }
}

#[test]
fn deeply_nested_goals() {
    for (opening, closing) in [
        ("(fresh (x) (== x q) ", ")"),
        ("(fresh () ", " (oneo q))"),
        ("(conde (", "))"),
        ("(conde ((== q 2) fail) (", "))"),
        ("(conde (", " (oneo q)) (fail))"),
    ] {
        let goal = nested(opening, "(oneo q)", closing, GOAL_DEPTH);
        assert_answers(&format!("(defrel (oneo x) (conde ((== x 1)))) (run* (q) {goal})"), &[1]);
    }
}

#[test]
fn a_wide_conde() {
    let clauses = numbered(|index| format!("((== q {index}))"));
    assert_answers(&format!("(run* (q) (conde {clauses}))"), &(0..WIDTH).collect::<Vec<_>>());
}

#[test]
fn a_long_conjunction_over_many_variables() {
    let variables = numbered(|index| format!("x{index}"));
    let goals = numbered(|index| format!("(sameo x{index} {index})"));
    let text = format!(
        "(defrel (sameo x y) (conde ((== x y))))
         (run* (q) (fresh ({variables}) {goals} (== q (list {variables}))))"
    );
    assert_answers(&text, &[format!("({})", numbered(|index| index.to_string()))]);
}

#[test]
fn a_long_chain_of_relations() {
    let chain = numbered(|index| format!("(defrel (link{index} x) (link{} x))", index + 1));
    assert_answers(
        &format!("{chain} (defrel (link{WIDTH} x) (== x 1)) (run* (q) (link0 q))"),
        &[1],
    );
}

#[test]
fn deep_recursion() {
    let [list, _] = large_terms("z");
    let text = format!(
        "(defrel (copyo list copy)
           (conde
             ((== list '()) (== copy '()))
             ((fresh (head tail rest)
                (== list (cons head tail)) (copyo tail rest) (== copy (cons head rest))))))
         (run* (q) (copyo '{list} q))"
    );
    assert_answers(&text, &[list]);
}
