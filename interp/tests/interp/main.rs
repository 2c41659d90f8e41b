//! Tests of the public API, written in the syntax that a user types.

mod answers;
mod diagnostics;
mod scale;
mod synthesis;

use annai_interp::Interpreter;
use annai_kanren::{Atom, Source, Value};
use annai_problem::{Problem, ProblemError};

fn read(file: &str, examples: &[&str]) -> Result<Problem, ProblemError> {
    let examples: Vec<Source> = examples.iter().map(|text| Source::new("example", *text)).collect();
    Problem::read(&Source::new("file", file), &examples)
}

fn problem(file: &str) -> Problem {
    read(file, &[]).unwrap()
}

fn mini() -> Interpreter {
    Interpreter::mini().unwrap()
}

/// What is printed if the search finds `fillings` for the holes of `file`, in order. In a
/// filling, `_` is a part that the search leaves open.
fn decode(file: &str, fillings: &[&str]) -> Option<String> {
    let unknown = |atom: &Atom| match atom {
        Atom::Symbol(name) if &**name == "_" => Atom::Unknown(0).into(),
        _ => Value::from(atom.clone()),
    };
    let (problem, mini) = (problem(file), mini());
    let encoding = mini.encode(&problem).unwrap();
    encoding.decode(&encoding.term().map_atoms(|atom| match atom {
        Atom::Unknown(hole) => {
            fillings[*hole as usize].parse::<Value>().unwrap().map_atoms(unknown)
        }
        _ => atom.clone().into(),
    }))
}
