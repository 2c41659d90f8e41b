//! Reading and printing s-expressions.

use annai_kanren::{Atom, Document, Number, Source, Value};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Pieces of text that mean something to the reader.
const FRAGMENTS: [&str; 44] = [
    "(", ")", "[", "]", "{", "}", "'", "`", ",", "@", "\"", "|", "\\", "#", "%", ":", ";", ".",
    " ", "\n", "\r", "\t", "\0", "\x01", "\x7f", "\u{85}", "\u{a0}", "\u{feff}", "λ", "😀", "0",
    "1", "7", "/", "+", "-", "e", "x", "u", "t", "a", "inf.0", "#\\", "lang",
];

fn random_text(random: &mut ChaCha8Rng, most: usize) -> String {
    (0..random.random_range(0..most)).map(|_| *FRAGMENTS.choose(random).unwrap()).collect()
}

fn random_value(random: &mut ChaCha8Rng, depth: u32) -> Value {
    let text = random_text(random, 4);
    let atom = match random.random_range(0..if depth == 0 { 9 } else { 14 }) {
        0 => Atom::Nil,
        1 => Atom::Boolean(random.random()),
        2 => Atom::Number(random.random::<i64>().into()),
        3 => Atom::Number(f64::from_bits(random.random()).into()),
        4 => {
            let fraction = format!("-{}/{}", random.random::<u128>(), random.random_range(1..9));
            Atom::Number(Number::parse(&fraction).unwrap())
        }
        5 => Atom::Character(text.chars().next().unwrap_or_else(|| random.random())),
        6 => Atom::String(text.into()),
        7 => Atom::Keyword(text.into()),
        8 => Atom::Symbol(text.into()),
        _ => return Value::cons(random_value(random, depth - 1), random_value(random, depth - 1)),
    };
    atom.into()
}

#[test]
fn what_is_printed_reads_back_the_same() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for _ in 0..20_000 {
        let value = random_value(&mut random, 3);
        assert_eq!(value.to_string().parse().as_ref(), Ok(&value), "{:?}", value.to_string());
    }
}

#[test]
fn any_text_is_read_or_refused_at_a_place_inside_it() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for _ in 0..50_000 {
        let text = random_text(&mut random, 10);
        match Document::read(&Source::new("test", &text)) {
            Ok(document) => document.forms().for_each(|form| {
                assert_eq!(form.place().text().parse().as_ref(), Ok(form.value()), "{text:?}");
            }),
            Err(error) => assert!(!error.place.text().is_empty(), "{text:?}"),
        }
    }
}

#[test]
fn each_notation_has_its_meaning() {
    for (text, printed) in [
        ("[a {b . (c)} . d]", "(a (b c) . d)"),
        ("'`(,a ,@b)", "(quote (quasiquote ((unquote a) (unquote-splicing b))))"),
        ("#lang racket\n(a ; b\n #| c #| d |# |# #;(e) #;#;f g h)", "(a h)"),
        ("\u{feff}(#t #true #F #false)", "(#t #t #f #f)"),
        (
            "(+5 -0 4/6 4/2 1.50 1e2 .5 #xff #b-11 -inf.0)",
            "(5 0 2/3 2 1.5 100.0 0.5 255 -3 -inf.0)",
        ),
        (
            "(+ - ... 1+ |1/0| |+i| 1i inf nan e |1| a\\ b)",
            "(+ - ... 1+ |1/0| |+i| 1i inf nan e |1| |a b|)",
        ),
        ("(#\\a #\\space #\\x41 #\\( #\\λ #:key)", "(#\\a #\\space #\\A #\\( #\\λ #:key)"),
        ("\"\\x41;\\x41\\101\\u03bb\\n\\\n\r\n\"", "\"AAAλ\\n\\n\""),
    ] {
        assert_eq!(text.parse::<Value>().unwrap().to_string(), printed);
    }
}

#[test]
fn each_error_names_its_place() {
    for (text, offending, message) in [
        ("(a\n (b)", "(", "1:1: this list is never closed"),
        ("λ \"a", "\"", "1:3: this string is never closed"),
        ("\r\n#| a", "#", "2:1: this comment is never closed"),
        ("|a", "|", "1:1: this `|` is never closed"),
        ("a)", ")", "1:2: `)` closes nothing"),
        ("(a\n]", "]", "2:1: expected `)` to close the list from line 1, found `]`"),
        ("(. a)", ".", "1:2: a `.` belongs in a list"),
        ("(a . b c)", ".", "1:4: a `.` belongs in a list"),
        ("(a ')", "'", "1:4: a value must follow this"),
        ("", "", "1:1: a value must follow this"),
        ("a (b)", "(b)", "1:3: expected one value"),
        ("\"a\\q\"", "\\q", "1:3: unknown escape"),
        ("#\\what", "#\\what", "1:1: unknown character name"),
        ("#(1)", "#(", "1:1: this `#` syntax is not supported"),
        ("#!r6rs (#!eof 1\n)", "#!eof", "1:9: this `#` syntax is not supported"),
        ("#lang racket\n#!eof", "#!eof", "2:1: this `#` syntax is not supported"),
        ("(1 -2.5+i)", "-2.5+i", "1:4: Racket takes this for a number"),
        ("1/0", "1/0", "1:1: Racket takes this for a number"),
        ("a\0", "\0", "1:2: a control character"),
    ] {
        let error = text.parse::<Value>().unwrap_err();
        assert!(error.to_string().starts_with(&format!("<text>:{message}")), "{error}");
        assert_eq!(error.place.text(), offending, "{error}");
    }
}

#[test]
fn texts_and_numbers_have_a_greatest_length() {
    let message = |text: String| text.parse::<Value>().unwrap_err().kind.to_string();
    assert_eq!(message(" ".repeat(Document::MAX_BYTES + 1)), "the text is longer than 64 MiB");
    assert_eq!(message("1".repeat(100_001)), "this number is longer than 100000 digits");
}

#[test]
fn texts_have_a_greatest_depth_and_number_of_words() {
    let message = |text: String| text.parse::<Value>().unwrap_err().kind.to_string();
    assert_eq!(message("(".repeat(1_000_000)), "this list is never closed");
    for opening in ["(", "'", "#;"] {
        assert!(message(opening.repeat(1_000_001)).contains("1000000 levels"), "{opening}");
    }
    // Reading the first token would give another error.
    assert!(message(format!("){}", "()".repeat(10_000_001))).contains("10000000 numbers, words"));
    assert_eq!(message(format!(");{}", "()".repeat(10_000_001))), "`)` closes nothing");
}
