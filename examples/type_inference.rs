//! Type inference, and the same relation run backwards to find a term of a given type:
//! `cargo run --example type_inference`.

use std::error::Error;

use annai::{Limits, OpenGoal, Program, Value, goal};

/// The simply typed lambda calculus, with numbers.
fn type_system() -> Result<Program, Box<dyn Error>> {
    let lookup = goal!(|name, scope, type_| fresh(key, found, outer) {
        scope == [[key, found], ..outer];
        conde {
            { key == name; found == type_ }
            { key != name; lookupo(name, outer, type_) }
        }
    });
    let typing = goal!(|scope, term, type_| conde {
        { symbolo(term); lookupo(term, scope, type_) }
        { numbero(term); type_ == 'number }
        { fresh(name, body, from, to) {
            term == ['lambda, [name], body];
            type_ == [from, (Value::symbol("->")), to];
            symbolo(name);
            typeo([[name, from], ..scope], body, to)
        } }
        { fresh(function, argument, from) {
            term == [function, argument];
            typeo(scope, function, [from, (Value::symbol("->")), type_]);
            typeo(scope, argument, from)
        } }
    });
    let mut program = Program::new();
    program.define_relation("lookupo", &lookup)?;
    program.define_relation("typeo", &typing)?;
    Ok(program)
}

fn first_answer(program: &Program, goal: &OpenGoal) -> Result<String, Box<dyn Error>> {
    let answer = program.query(goal)?.answers(Limits::default()).next().transpose()?;
    Ok(answer.map_or("none".into(), |answer| answer.term.to_string()))
}

fn main() -> Result<(), Box<dyn Error>> {
    let program = type_system()?;
    for text in ["(lambda (f) (lambda (x) (f (f x))))", "((lambda (x) x) 7)", "(lambda (x) (x x))"]
    {
        let term: Value = text.parse()?;
        println!("{term} : {}", first_answer(&program, &goal!(|type_| typeo([], term, type_)))?);
    }
    let wanted: Value = "(a -> ((a -> b) -> b))".parse()?;
    println!("{} : {wanted}", first_answer(&program, &goal!(|term| typeo([], term, wanted)))?);
    Ok(())
}

#[test]
fn a_type_is_inferred_unless_it_would_be_infinite() {
    let infer = |text: &str| {
        let term: Value = text.parse().unwrap();
        first_answer(&type_system().unwrap(), &goal!(|type_| typeo([], term, type_))).unwrap()
    };
    assert_eq!(infer("(lambda (f) (f 1))"), "((number -> _.0) -> _.0)");
    assert_eq!(infer("(lambda (x) (x x))"), "none");
}
