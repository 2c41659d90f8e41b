//! Problem files, suite files and `-e` examples, and the first steps of their search.

use std::time::Duration;

use annai::{Aims, Guide, Language, Limits, Problem, ProblemError, Source, SuiteEntry, Synthesis};

use crate::campaign::{fuzz, seeds};

const SEEDS: [&str; 9] = [
    include_str!("../../examples/problems/swap.rkt"),
    include_str!("../../examples/problems/rotate.rkt"),
    include_str!("../../examples/problems/replace-key.rkt"),
    "2 (a \"b\" #\\c (1/2 . #t) |d e|) -> (c -3.5)",
    "(define (join xs ys) (if (null? xs) ?? (cons ?? (join ?? ys))))
     (check-equal? (join '() '(a)) '(a)) (check-equal? (join '(1 2) '(3)) `(1 ,@(list 2 3)))",
    "(define (twice f x) ??) (define (double n) (* 2 n)) #| a |# #;(b)
     (check-equal? (twice double 3) 12) (check-equal? (twice (lambda (n) (+ n 1)) 0) 2)",
    "(define (f x) (match x [(list a b ...) (let* ([c ??]) (cond [c a] [else b]))] [_ #f]))
     (check-true (f '(#t))) (check-false (f 1))",
    "(define (f xs) (for/list ([x xs]) (let loop ([n x]) (case n [(0) ??] [else (loop (- n 1))]))))
     (check-equal? (f (range 3)) (make-list 3 'a))",
    "(problem \"one\" (define (f x) ??) (check-equal? (f 1) 1) (held-out (check-equal? (f 2) 2)))",
];

const WORDS: &str = "( ) ' ` , ,@ . ?? -> ; #| |# #; #\\ #lang #t #f #( | #:key 1/0 () '() ... _ \
    define lambda let let* letrec if cond else and or when match case quote quasiquote begin \
    check-equal? check-true module+ test-case require problem held-out for/list for/fold \
    f x xs list cons car cdr append map apply foldl range make-list expt + * / sort equal?";

/// A few steps, in little time and memory.
pub fn brief_limits() -> Limits {
    let time = Some(Duration::from_millis(200));
    Limits { time, steps: Some(300), memory: Some(64 << 20), ..Limits::default() }
}

/// Whether the problem was read. Its text or its error is printed too, as a command would.
pub fn is_read(read: &Result<Problem, ProblemError>) -> bool {
    assert!(!read.as_ref().map_or_else(ToString::to_string, ToString::to_string).is_empty());
    read.is_ok()
}

fn read(text: &str) -> Result<Problem, ProblemError> {
    let source = Source::new("problem.rkt", text);
    match SuiteEntry::read_all(&source).ok().and_then(|mut entries| entries.pop()) {
        Some(entry) => Ok(entry.problem),
        None if text.contains(" -> ") => Problem::read(&Source::new("-e", ""), &[source]),
        None => Problem::read(&source, &[]),
    }
}

#[test]
fn problems() {
    fuzz("problems", seeds(&SEEDS), WORDS, || {
        let languages = Language::NAMES.map(|name| Language::by_name(name).unwrap());
        move |input: &[u8]| {
            let problem = read(&String::from_utf8_lossy(input));
            for (problem, language) in problem.iter().cycle().zip(&languages) {
                let mut guide = Guide::by_name("heuristic", language).unwrap();
                let (alternatives, noise) = (input.len() % 2, input.len().is_multiple_of(3));
                let aims = Aims { alternatives, noise, ..Aims::default() };
                _ = Synthesis { problem, language: &**language, aims }.run(
                    guide.strategy(),
                    brief_limits(),
                    &mut (),
                );
            }
            is_read(&problem)
        }
    });
}
