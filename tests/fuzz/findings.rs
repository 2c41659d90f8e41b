//! Inputs that the fuzzers found, cut down.

use annai::{Aims, Guide, Language, Limits, Problem, Status, Synthesis, Value};

/// Each unused argument adds to the answer's length, and the search's patience grows with that.
#[test]
fn an_answer_may_ignore_a_hundred_arguments() {
    let arguments = (0..100).map(|_| Value::symbol("a")).collect();
    let problem = Problem::from_rows([(arguments, Value::symbol("b"))]).unwrap();
    let language = Language::by_name("scheme").unwrap();
    let mut guide = Guide::by_name("heuristic", &language).unwrap();
    for aims in
        [Aims { alternatives: 1, ..Aims::default() }, Aims { noise: true, ..Aims::default() }]
    {
        let synthesis = Synthesis { problem: &problem, language: &*language, aims };
        let limits = Limits { steps: Some(300), ..Limits::default() };
        assert_eq!(
            synthesis.run(guide.strategy(), limits, &mut ()).unwrap().status,
            Status::Solved
        );
    }
}

#[test]
fn thousands_of_arguments_are_refused() {
    let error = Problem::from_rows([(vec![Value::NIL; 20_000], Value::NIL)]).unwrap_err();
    assert!(error.to_string().contains("more than 1000 arguments"), "{error}");
}
