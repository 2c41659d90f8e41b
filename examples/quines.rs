//! Programs that evaluate to themselves, from an interpreter that is run backwards:
//! `cargo run --example quines`.

use std::error::Error;
use std::time::Duration;

use annai::{Limits, Program, Source, Value, goal};

const INTERPRETER: &str = "
(defrel (evalo expression scope value)
  (matche expression
    ((quote ,datum) (unboundo 'quote scope) (absento 'closure datum) (== datum value))
    ((list . ,items)
     (unboundo 'list scope)
     (absento 'closure items)
     (mapo (lambda (item result) (evalo item scope result)) items value))
    (,(? symbolo name) (lookupo name scope value))
    ((,operator ,operand)
     (fresh (name body saved argument)
       (evalo operator scope `(closure ,name ,body ,saved))
       (evalo operand scope argument)
       (evalo body `((,name . ,argument) . ,saved) value)))
    ((lambda (,(? symbolo name)) ,body)
     (unboundo 'lambda scope)
     (== value `(closure ,name ,body ,scope)))))

(defrel (lookupo name scope value)
  (matche scope
    (((,key . ,found) . ,outer)
     (conde
       ((== key name) (== found value))
       ((=/= key name) (lookupo name outer value))))))

(defrel (unboundo name scope)
  (matche scope
    (())
    (((,key . ,??) . ,outer) (=/= key name) (unboundo name outer))))
";

fn quines(count: usize) -> Result<Vec<Value>, Box<dyn Error>> {
    let mut program = Program::new();
    program.load(&Source::new("interpreter", INTERPRETER))?;
    let query = program.query(&goal!(|quine| evalo(quine, [], quine)))?;
    // There is no last quine, so only `take` and the limit end this search.
    let limits = Limits { time: Some(Duration::from_secs(60)), ..Limits::default() };
    query.answers(limits).take(count).map(|answer| Ok(answer?.term)).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    quines(3)?.iter().for_each(|quine| println!("{quine}"));
    Ok(())
}

#[test]
fn a_quine_evaluates_to_itself_in_the_host_scheme() {
    // An unknown is written `_.0`, which reads back as a symbol.
    let quine: Value = quines(1).unwrap()[0].to_string().parse().unwrap();
    assert_eq!(Program::new().evaluate(&quine, Limits::default()).unwrap(), quine);
}
