//! Atoms are printed and read as Racket does.

use annai_kanren::{Atom, Number, ReadErrorKind, Value};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::racket::judged_by;

const JUDGE: &str = include_str!("racket/atoms.rkt");
const COUNT: usize = 50_000;
const NUMERIC: [&str; 26] = [
    "0", "1", "1", "27", "+", "+", "-", ".", "/", "#", "@", "i", "i", "I", "e", "E", "d", "f", "s",
    "l", "t", "inf.0", "nan.0", "INF.f", "inf.t", "x",
];
const AWKWARD: &str = "()[]{}'`,\"|\\#%:;. \n\r\t\0\x01\x1b\x7f\u{85}\u{a0}\u{2028}\u{feff}λ😀aAu1";

fn numeric_word(random: &mut ChaCha8Rng) -> String {
    (0..random.random_range(1..7)).map(|_| *NUMERIC.choose(random).unwrap()).collect()
}

fn character(random: &mut ChaCha8Rng) -> char {
    let awkward = *Vec::from_iter(AWKWARD.chars()).choose(random).unwrap();
    if random.random_bool(0.8) { awkward } else { random.random() }
}

fn random_atom(random: &mut ChaCha8Rng) -> Value {
    let text: String = (0..random.random_range(0..4)).map(|_| character(random)).collect();
    let fraction = format!("{}/{}", random.random::<i128>(), random.random_range(1..9));
    match random.random_range(0..8) {
        0 => Value::symbol(&text),
        1 => Value::string(&text),
        2 => character(random).into(),
        3 => f64::from_bits(random.random()).into(),
        4 => Number::parse(&fraction).unwrap().into(),
        _ => Value::symbol(&numeric_word(random)),
    }
}

fn codes(text: &str) -> Value {
    Value::list(text.chars().map(|character| u32::from(character).into()))
}

/// The atom as `atoms.rkt` describes it.
fn describe(atom: &Value) -> Value {
    let (kind, content) = match atom.as_atom() {
        Some(Atom::Symbol(name)) => ("symbol", codes(name)),
        Some(Atom::String(text)) => ("string", codes(text)),
        Some(Atom::Character(character)) => ("character", codes(&character.to_string())),
        Some(Atom::Number(_)) => ("number", Value::list([atom.clone()])),
        _ => ("other", Value::NIL),
    };
    Value::cons(Value::symbol(kind), content)
}

/// What Racket reads in each text, and how it writes that.
fn in_racket(texts: &[String]) -> Vec<(Value, String)> {
    let split = |line: String| {
        let reply: Value = line.parse().unwrap();
        let (description, written) = reply.as_pair().unwrap();
        let written = written.parts().filter_map(|code| char::from_u32(code.as_i64()? as u32));
        (description.clone(), written.collect())
    };
    judged_by(JUDGE, &Vec::from_iter(texts.iter().map(|text| codes(text))))
        .into_iter()
        .map(split)
        .collect()
}

#[test]
#[ignore = "needs Racket"]
fn racket_reads_what_is_printed_and_what_it_prints_is_read() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let atoms: Vec<Value> = (0..COUNT).map(|_| random_atom(&mut random)).collect();
    let texts: Vec<String> = atoms.iter().map(Value::to_string).collect();
    for (atom, (description, written)) in atoms.iter().zip(in_racket(&texts)) {
        assert_eq!(description, describe(atom), "{atom}");
        match written.parse::<Value>() {
            Ok(read) => assert_eq!(read, *atom, "{written}"),
            // A control character outside bars is taken for a sign of a file that is not text.
            Err(error) => assert_eq!(error.kind, ReadErrorKind::ControlCharacter, "{written}"),
        }
    }
}

#[test]
#[ignore = "needs Racket"]
fn a_word_is_read_as_in_racket_or_refused() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let words = (0..COUNT).map(|_| numeric_word(&mut random));
    let words: Vec<String> = words.filter(|word| !word.starts_with('#')).collect();
    for (word, (description, _)) in words.iter().zip(in_racket(&words)) {
        match word.parse::<Value>() {
            Ok(read) => assert_eq!(describe(&read), description, "{word}"),
            Err(_) => assert!(!description.to_string().starts_with("(symbol"), "{word}"),
        }
    }
}
