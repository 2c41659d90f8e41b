//! Goals that are written in Rust, and conversions.

use annai_kanren::{FromValue, Goal, Limits, OpenGoal, Program, Relation, Term, Value, goal, term};

fn all<T: FromValue>(goal: &OpenGoal) -> Vec<T> {
    let answers = Program::new().query(goal).unwrap().answers(Limits::default());
    answers.map(|answer| answer.unwrap().term.to().unwrap()).collect()
}

#[test]
fn a_goal_calls_the_library_and_takes_rust_values() {
    let whole = vec![1, 2];
    let splits: Vec<(Vec<u8>, Vec<u8>)> =
        all(&goal!(|front, back| appendo(front, back, whole); back != []));
    assert_eq!(splits, [(vec![], vec![1, 2]), (vec![1], vec![2])]);
    assert_eq!(all::<Vec<u8>>(&goal!(|n| "*o"([1, 1], [0, 1], n))), [[0, 1, 1]]);
}

#[test]
fn goals_compose_without_capturing_each_others_variables() {
    fn wraps(inner: &Term, outer: &Term) -> Goal {
        goal!(fresh(x) { x == inner; outer == ['box, x] })
    }
    let nested = goal!(|q| fresh(x) { { wraps(&term!(1), &x) }; { wraps(&x, &q) } });
    assert_eq!(all::<Value>(&nested)[0].to_string(), "(box (box 1))");
    let digits = goal!(|q| { Goal::conde((0..3).map(|digit| [goal!(q == digit)])) });
    assert_eq!(all::<i32>(&digits), [0, 1, 2]);
}

#[test]
fn a_missing_relation_is_an_error_before_the_search() {
    let error = Program::new().query(&goal!(|q| missingo(q))).err().unwrap();
    assert_eq!(error.kind.to_string(), "`missingo` is not defined");
}

#[test]
fn conversions_keep_the_value_or_fail() {
    assert_eq!(Value::from(u128::MAX).to::<u128>(), Ok(u128::MAX));
    assert_eq!(Value::from(("a", 'b', 0.5)).to(), Ok(("a".to_owned(), 'b', 0.5)));
    assert_eq!(
        Value::from(256).to::<u8>().unwrap_err().to_string(),
        "`256` does not convert to u8"
    );
    assert!(Value::from([1, 2, 3]).to::<(u8, u8)>().is_err());
}

#[test]
fn a_relation_with_host_goals_runs_on_another_thread() {
    let mut program = Program::new();
    let definition = "(define (doubleo x y) (project (x) (== y (* 2 x))))".parse().unwrap();
    program.evaluate(&definition, Limits::default()).unwrap();
    let relation: &Relation = &program.relation("doubleo").unwrap();
    let double = |number: i32| {
        let result = Value::from(annai_kanren::Atom::Unknown(0));
        let query = relation.query(result.clone(), vec![vec![number.into(), result]]).unwrap();
        query.answers(Limits::default()).next().unwrap().unwrap().term
    };
    let doubled = std::thread::scope(|scope| scope.spawn(|| double(21)).join().unwrap());
    assert_eq!(doubled, 42.into());
}
