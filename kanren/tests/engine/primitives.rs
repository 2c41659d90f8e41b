//! Goals that Rust answers, in both searches.

use annai_kanren::{ConstantCosts, Frontier, Limits, Program, Query, SearchError, Stop, Value};

use crate::support::{frontier_stop, load, memory, printed, sorted_answers, value};

fn query(text: &str) -> Query {
    let mut program = Program::new();
    program.define_primitive("add1o", 1, |inputs| Some((inputs[0].as_i64()? + 1).into()));
    program
        .define_primitive("lengtho", 1, |inputs| Some((inputs[0].as_list()?.len() as i64).into()));
    program.define_primitive("twino", 0, |_| Some(value("(?7 ?7 ?3)")));
    program.define_primitive("pado", 1, |inputs| {
        Some(Value::string(&format!("{:1000}", inputs[0].as_i64()?)))
    });
    load(&mut program, "(defrel (bito x) (conde ((== x 0)) ((== x 1))))");
    load(&mut program, text).pop().unwrap().query
}

#[track_caller]
fn assert_answers(text: &str, expected: &[&str]) {
    let query = query(text);
    let mut interleaved = printed(query.answers(Limits::default()));
    interleaved.sort();
    assert_eq!(interleaved, expected);
    let frontier = || Frontier::new(&query, Limits::default());
    assert_eq!(sorted_answers(frontier().without_splitting()), expected);
    assert_eq!(sorted_answers(frontier()), expected);
}

#[test]
fn ground_inputs_are_answered_at_once() {
    assert_answers("(run* (q) (add1o 1 q))", &["2"]);
    assert_answers("(run* (q) (add1o 1 3))", &[]);
    assert_answers("(run* (q) (add1o 'a q))", &[]);
    assert_answers("(run* (q) (=/= q 2) (add1o 1 q))", &[]);
}

#[test]
fn a_call_waits_until_its_inputs_are_ground() {
    assert_answers("(run* (z) (fresh (x y) (add1o y z) (add1o x y) (bito x)))", &["2", "3"]);
    assert_answers("(run* (x) (add1o x 2) (bito x))", &["1"]);
    assert_answers("(run* (n) (fresh (x) (lengtho (list 'a x) n) (bito x)))", &["2", "2"]);
}

#[test]
fn a_call_that_fails_late_cuts_an_endless_search_short() {
    let endless = "(defrel (endlesso x) (conde ((endlesso x)) ((endlesso x))))";
    assert_answers(&format!("{endless} (run* (x) (add1o x 0) (== x 5) (endlesso x))"), &[]);
}

#[test]
fn a_call_that_never_runs_is_part_of_the_answer() {
    assert_answers(
        "(run* (x y z) (add1o x y) (numbero x) (bito z))",
        &[
            "((_.0 _.1 0) (num _.0) (waiting (add1o _.0 _.1)))",
            "((_.0 _.1 1) (num _.0) (waiting (add1o _.0 _.1)))",
        ],
    );
}

#[test]
fn unknowns_in_a_result_are_new_variables() {
    assert_answers("(run* (x y) (twino x) (twino y))", &["((_.0 _.0 _.1) (_.2 _.2 _.3))"]);
}

#[test]
fn the_atoms_that_primitives_make_count_as_memory() {
    let query = query(
        "(defrel (counto n)
           (conde ((== n 20000)) ((fresh (m text) (=/= n 20000) (pado n text) (add1o n m) (counto m)))))
         (run* (q) (counto 0))",
    );
    assert_eq!(query.answers(memory(4 << 20)).next(), Some(Err(Stop::MemoryLimit)));
    assert_eq!(frontier_stop(&query, memory(4 << 20)), Stop::MemoryLimit);
}

#[test]
fn integer_goals_agree_with_racket_and_fail_where_there_is_no_result() {
    let cases = [
        ("int+o 2 -5", Some("-3")),
        ("int-o 2 -5", Some("7")),
        ("int*o 4294967296 4294967296", Some("18446744073709551616")),
        ("int-quotiento -7 2", Some("-3")),
        ("int-remaindero -7 2", Some("-1")),
        ("int-moduloo -7 2", Some("1")),
        ("int-moduloo 7 -2", Some("-1")),
        ("int-moduloo 7 0", None),
        ("int-abso -9223372036854775808", Some("9223372036854775808")),
        ("int+o 9223372036854775807 1", Some("9223372036854775808")),
        ("int-o 9223372036854775808 1", Some("9223372036854775807")),
        ("int-quotiento -9223372036854775808 -1", Some("9223372036854775808")),
        ("int-moduloo -9223372036854775808 -1", Some("0")),
        ("int<o 1 18446744073709551616", Some("#t")),
        ("bit-ando -18446744073709551617 255", Some("255")),
        ("bit-shifto -5 -18446744073709551616", Some("-1")),
        ("word+o -18446744073709551617 0", Some("4294967295")),
        ("int+o 1/2 1/2", None),
        ("int-maxo 1.5 2", None),
        ("int<o 2 2", Some("#f")),
        ("int<=o 2 2", Some("#t")),
        ("bit-xoro 12 10", Some("6")),
        ("bit-noto 5", Some("-6")),
        ("bit-shifto -5 -1", Some("-3")),
        ("bit-shifto 3 4", Some("48")),
        ("bit-shifto 0 1000", Some("0")),
        ("bit-shifto 1 63", Some("9223372036854775808")),
        ("word-o 0 1", Some("4294967295")),
        ("word*o 65536 65537", Some("65536")),
        ("word-counto -1", Some("32")),
        ("word-shift-lefto 1 32", Some("0")),
        ("word-shift-righto 2147483648 31", Some("1")),
        ("word-shift-signedo 2147483648 31", Some("4294967295")),
    ];
    for (call, result) in cases {
        assert_answers(&format!("(run* (q) ({call} q))"), result.as_slice());
    }
    assert_answers("(run* (x y) (int+o x y 1) (bito x) (bito y))", &["(0 1)", "(1 0)"]);
}

#[test]
fn an_integer_goal_past_its_size_is_an_error_and_never_a_failure() {
    let squares = "(defrel (squareso n) (fresh (m) (int*o n n m) (squareso m)))";
    for goal in ["(squareso 2)", "(bit-shifto 1 65536 q)", "(int-abso (expt 2 70000) q)"] {
        let query = query(&format!("{squares} (run* (q) (conde ({goal}) ((bito q))))"));
        assert_eq!(query.answers(Limits::default()).last(), Some(Err(Stop::NumberTooLarge)));
        let (mut frontier, mut scorer) =
            (Frontier::new(&query, Limits::default()), ConstantCosts::uniform());
        for bit in ["0", "1"] {
            assert_eq!(
                frontier.next_solution(&mut scorer).unwrap().unwrap().answer.to_string(),
                bit
            );
        }
        let ending = frontier.next_solution(&mut scorer);
        assert!(matches!(ending, Err(SearchError::Stopped(Stop::NumberTooLarge))), "{goal}");
    }
}
