//! The forms that a program is made of, and what is said when they are wrong.

use annai_kanren::{Program, Source};

use crate::support::{load, output};

#[test]
fn terms_are_built_as_in_scheme() {
    for (term, expected) in [
        ("(list* 1 x null)", "(1 2)"),
        ("(cons* 1 x)", "(1 . 2)"),
        ("`(x ,x . ,x)", "(x 2 . 2)"),
        ("`(1 ,@(list x x))", "(1 2 2)"),
        ("`(1 `(,x ,,x))", "(1 (quasiquote ((unquote x) (unquote 2))))"),
        ("(list constant 'constant)", "((a) constant)"),
    ] {
        let text = format!("(define constant '(a)) (run* (q) (fresh (x) (== x 2) (== q {term})))");
        assert_eq!(output(&text), format!("({expected})"));
    }
}

#[test]
fn a_run_sees_the_definitions_that_stand_before_it() {
    let text = "
        (define (outer x) (inner x))
        (define-relation (inner x) (== x 1))
        (run #f q (outer q))
        (defrel (inner x) (conde (fail) (succeed (== x 2))))
        (run* (q) (outer q))
        (run 0 (q) (outer q))";
    assert_eq!(output(text), "(1)\n(2)\n()");
}

#[test]
fn a_generated_symbol_equals_only_itself() {
    let text = "(define tag (gensym \"tag\"))
        (run* (q) (symbolo q) (== q tag) (conde ((== q 'tag)) ((== q tag))))";
    assert_eq!(output(text), "(tag)");
}

/// Each case is a text, its offending part, and how the message starts.
const FAULTS: [(&str, &str, &str); 34] = [
    ("(run* (q) (== q 1)]", "]", "expected `)` to close"),
    ("(display 1)", "(display 1)", "expected `defrel`, `define`, `run` or `run*`"),
    ("(run 1)", "(run 1)", "expected `(run COUNT"),
    ("(run* (q))", "(run* (q))", "expected `(run COUNT"),
    ("(run* () fail)", "(run* () fail)", "expected `(run COUNT"),
    ("(run -1 (q) fail)", "-1", "expected a number of answers"),
    ("(defrel (f))", "(defrel (f))", "expected `(defrel (NAME"),
    ("(defrel f fail)", "(defrel f fail)", "expected `(defrel (NAME"),
    ("(define (f) succeed fail)", "fail", "expected one goal in a `define`"),
    ("(define g (gensym 1))", "(gensym 1)", "expected `(gensym)`"),
    ("(defrel (f 1) fail)", "1", "expected a variable's name"),
    ("(defrel (f x x) fail)", "x", "`x` is named twice"),
    ("(defrel (conde x) fail)", "conde", "`conde` is built in"),
    ("(run* (q) q)", "q", "expected a goal"),
    ("(run* (q) (fail))", "(fail)", "expected this goal without parentheses"),
    ("(run* (q) (fresh (x)))", "(fresh (x))", "expected `(fresh (VARIABLE"),
    ("(run* (q) (fresh x fail))", "(fresh x fail)", "expected `(fresh (VARIABLE"),
    ("(run* (q) (conde))", "(conde)", "expected `(conde (GOAL"),
    ("(run* (q) (conde ()))", "()", "expected a clause"),
    ("(run* (q) (conde (== q 1)))", "(== q 1)", "expected a clause"),
    ("(run* (q) (== q))", "(== q)", "`==` takes 2 arguments, not 1"),
    ("(run* (q) (symbolo))", "(symbolo)", "`symbolo` takes 1 argument, not 0"),
    ("(defrel (f) fail) (run* (q) (f q))", "(f q)", "`f` takes 0 arguments, not 1"),
    ("(defrel (f) (g)) (run* (q) (f))", "(g)", "no relation is named `g`"),
    ("(run* (q) (q 1))", "(q 1)", "`q` is a logic variable here"),
    ("(run* (list) (== 1 (list)))", "(list)", "`list` is a logic variable here"),
    ("(run* (q) (== q `(1 ,z)))", "z", "`z` is not defined"),
    ("(defrel (f) fail) (run* (q) (== q f))", "f", "`f` is a relation"),
    ("(run* (q) (== q (+ 1 2)))", "(+ 1 2)", "`+` is not supported"),
    ("(run* (q) (== q ()))", "()", "expected a term; the empty list"),
    ("(run* (q) (== q (1 2)))", "(1 2)", "expected a term; data such as"),
    ("(run* (q) (== q (cons 1)))", "(cons 1)", "expected `(cons HEAD TAIL)`"),
    ("(run* (q) (== q (quote)))", "(quote)", "expected one quoted value"),
    ("(run* (q) (== q `(,@q 1)))", ",@q", "expected `,@` only at the end"),
];

#[test]
fn each_error_names_its_place() {
    for (text, offending, message) in FAULTS {
        let source = Source::new("test.scm", format!("\n{text}"));
        let error = Program::new().load(&source).err().expect(text);
        let column = 1 + text.rfind(offending).unwrap();
        assert!(
            error.to_string().starts_with(&format!("test.scm:2:{column}: {message}")),
            "{error}"
        );
        assert_eq!(error.place.text(), offending, "{error}");
    }
}

#[test]
fn a_constant_that_doubles_without_end_is_refused() {
    let text = format!("(define tree 0) {}", "(define tree (cons tree tree))".repeat(64));
    let error = Program::new().load(&Source::new("test.scm", text)).err().unwrap();
    assert_eq!(error.place.text(), "(cons tree tree)");
    assert!(error.kind.to_string().starts_with("this term has more than"), "{error}");
}

#[test]
fn a_failed_load_changes_nothing() {
    let mut program = Program::new();
    load(&mut program, "(defrel (old x) fail)");
    let broken = Source::new("test.scm", "(defrel (old) fail) (defrel (new) fail) oops");
    assert!(program.load(&broken).is_err());
    assert_eq!(program.relation("old").unwrap().arity(), 1);
    let error = program.relation("new").err().unwrap();
    assert_eq!(error.kind.to_string(), "no relation is named `new`");
}
