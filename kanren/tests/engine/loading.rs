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
const FAULTS: [(&str, &str, &str); 38] = [
    ("(run* (q) (== q 1)]", "]", "expected `)` to close"),
    ("(run 1)", "(run 1)", "this is not a valid use of `run`"),
    ("(run* (q))", "(run* (q))", "this is not a valid use of `run`"),
    ("(run* () fail)", "(run* () fail)", "this is not a valid use of `run`"),
    ("(run -1 (q) fail)", "(run -1 (q) fail)", "expected a number of answers"),
    ("(defrel (f))", "(defrel (f))", "this is not a valid use of `defrel`"),
    ("(define (f))", "(define (f))", "expected `(define NAME"),
    ("(defrel (f x x) fail)", "x", "`x` is named twice"),
    ("(lambda ((x 1)) x)", "(x 1)", "expected a variable's name"),
    ("(run* (q) (fresh (x) 1))", "(fresh (x) 1)", "expected a goal"),
    ("(run* (q) (fail))", "(fail)", "`#<goal>` is not a procedure"),
    ("(run* (q) (fresh (x)))", "(fresh (x))", "expected `(fresh (VARIABLE"),
    ("(run* (q) (fresh x fail))", "(fresh x fail)", "expected `(fresh (VARIABLE"),
    ("(run* (q) (conde))", "(conde)", "expected at least one clause"),
    ("(run* (q) (conde (== q 1)))", "(== q 1)", "expected a clause"),
    ("(run* (q) (== q))", "(== q)", "`==` takes 2 arguments, not 1"),
    ("(run* (q) (symbolo))", "(symbolo)", "`symbolo` takes 1 argument, not 0"),
    ("(defrel (f) fail) (run* (q) (f q))", "(f q)", "`f` takes 0 arguments, not 1"),
    ("(defrel (f) (g)) (run* (q) (f))", "g", "`g` is not defined"),
    ("(run* (q) (== q `(1 ,z)))", "z", "`z` is not defined"),
    ("(run* (q) (== q (1 2)))", "(1 2)", "`1` is not a procedure"),
    ("(run* (q) (== q (cons 1)))", "(cons 1)", "`cons` takes 2 arguments, not 1"),
    ("(run* (q) (== q (quote)))", "(quote)", "expected one quoted value"),
    ("(list ())", "(list ())", "expected an expression; the empty list"),
    ("`,@x", ",@x", "expected a list around"),
    ("(list conde)", "conde", "`conde` is syntax"),
    ("(list (define x 1))", "(define x 1)", "expected an expression; a definition"),
    ("(list (car 5))", "(car 5)", "`car` takes a pair, not `5`"),
    ("(list (cadr '(1)))", "(cadr '(1))", "`car` takes a pair, not `()`"),
    ("(quotient 1 0)", "(quotient 1 0)", "`quotient` takes a divisor"),
    ("(letrec ((b (list b))) 1)", "b", "`b` is used before"),
    ("(set! nothing 1)", "(set! nothing 1)", "`nothing` is not defined"),
    ("(list (error 'me \"bad ~a\" 1))", "(error 'me \"bad ~a\" 1)", "me: bad 1"),
    ("(list (call/cc car))", "call/cc", "`call/cc` is not supported"),
    ("(list (guard (e) 1))", "(guard (e) 1)", "`guard` is not supported"),
    ("(define-syntax m (lambda (x) x)) (m)", "(m)", "`m` is a macro that is not written with"),
    ("(list (load \"a\"))", "(load \"a\")", "expected files to be loaded at top level"),
    ("(load \"Cargo.toml\")", "(load \"Cargo.toml\")", "cannot load Cargo.toml: files cannot"),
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
    let text = format!(
        "(define tree 0) {} (run 1 (q) (== q tree))",
        "(define tree (cons tree tree))".repeat(64)
    );
    let error = Program::new().load(&Source::new("test.scm", text)).err().unwrap();
    assert_eq!(error.place.text(), "(run 1 (q) (== q tree))");
    assert!(error.kind.to_string().starts_with("a term has more than"), "{error}");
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
