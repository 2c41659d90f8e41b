//! Tests that the library, the tables, the compiler and the evaluator all mean what Racket does.

use std::io::Write;
use std::process::{Command, Stdio};

use annai_kanren::{Limits, Program, Value};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::eval::{Runtime, Scope};
use crate::library::{FunctionId, head, instantiate, quoted};
use annai_problem::Example;

const OPERANDS: &str = r#"(0 1 2 3 -1 -7 10 305 a b "s" "tu" #t #f () (1) (2 1) (3 1 2 1) (-4 0 5 5) (a b a)
    (b c) ("z" "y") (a . 1) (1 2 . 3) ((a . 1) (b . 2)) ((1 2) (3 4)) ((1) (2 3) ()) (1 (2 (a)) b))"#;

/// Each takes a list of integers `xs` and an integer `n`.
const FORMS: &str = "(
  (let loop ([xs xs] [sum n]) (if (null? xs) sum (loop (cdr xs) (+ sum (car xs)))))
  (let* ([a (length xs)] [a (* a n)]) (let ([a n] [n a]) (list a n)))
  (letrec ([up (lambda (k) (if (<= k 0) '() (cons k (down (- k 1)))))] [down (λ (k) (up (- k 1)))]) (up n))
  (cond [(null? xs) 'none] [(member n xs) => length] [(findf even? xs)] [else (last xs)])
  (list (/ (apply + xs) 3) (* 1.5 (add1 n)) (expt 10 (* 9 n)) (for/sum ([x xs]) (/ x 2)) (< 0.5 n))
  (match* (xs n) [('() _) 0] [((cons a _) 1) a] [(_ k) (match-let* ([(cons a b) xs] [c (+ a k)]) (cons c b))])
  (for/fold ([sum 0] [seen '()] #:result (cons sum seen)) ([x xs]) (values (+ sum x) (cons sum seen)))
  (let-values ([(evens odds) (partition even? xs)] [(k) n]) (define-values (a b) (split-at odds k)) (list b evens a))
  (list (for/first ([x xs] #:when (> x n)) x) (for*/last ([x xs] [k n]) (+ x k)) (map (match-lambda [0 'z] [k k]) xs))
  (case n [(0 1) 'small] [(2) xs] [else 'large])
  (match xs ['() 0] [(list a) a] [(list a a) 'same] [(list* a b _) #:when (< a b) b] [(cons (? odd? a) _) a])
  (match xs [`(1 ,b . ,more) (cons b more)] [(list (or 2 3) more ...) more] [`(,a ,@more) `(,@more ,a)])
  (let () (define half (quotient n 2)) (define (near? x) (<= (abs (- x half)) 1)) (filter near? xs))
  (let () (match-define (cons a more) xs) (when (< a 0) (error 'f \"negative\")) (list more a))
  (for/list ([x xs] [i (in-naturals 1)] #:when (odd? i) [k (in-range n)] #:unless (= x k)) (list x k))
  (list (for*/sum ([x xs] [k n]) (* x k)) (for/product ([x (in-list xs)]) x) (for/and ([x xs]) (and (< x 4) x)))
  (for/fold ([best n]) ([x xs] #:when (even? x)) (max best x))
  (list (foldl cons '() xs) (foldr list n xs xs) (map + xs (reverse xs)) (append-map list xs xs))
  (list (sort xs > #:key (curry modulo 7)) (argmin abs xs) (argmax - xs) (group-by even? xs))
  (list (takef xs odd?) (dropf xs odd?) (index-where xs even?) (remf even? xs) (count < xs (cdr (cons n xs))))
  (list (build-list n (compose add1 sqr)) (filter-map (λ (x) (and (> x n) x)) xs) (apply max n xs))
  (list (ormap (curryr > n) xs) (andmap (negate zero?) xs) (filter-not even? xs) (list-update xs n -))
  (list (member n xs <) (assoc n (map list xs) <) (remove n xs <) (remove* (list n) xs <) (index-of xs n <) (remove-duplicates xs <))
  (list (for/list ([c (number->string (* n 7))] [k (in-range 0 2 1/2)]) (cons c k)) (gcd 12 18 n) (indexes-where xs odd?))
  (or (and (pair? xs) (string-append (number->string (car xs)) \"!\")) (assq 'b `((a . ,n) (b)))))";

/// An expression, and what this module makes of it.
type Claim = (Value, Option<Value>);

fn items(text: &str) -> Vec<Value> {
    text.parse::<Value>().unwrap().as_list().unwrap().into_iter().cloned().collect()
}

fn evaluate(expression: &Value) -> Option<Value> {
    let mut runtime = Runtime::new();
    let node = runtime
        .compile(expression, &Scope::default(), false)
        .unwrap_or_else(|error| panic!("{error:?} in {expression}"));
    let value = runtime.global(node)?;
    runtime.heap.export(value)
}

/// Each function on operands of all sorts, of which it is given more that it accepts.
fn library_claims(random: &mut ChaCha8Rng) -> Vec<Claim> {
    let (operands, mut claims) = (items(OPERANDS), Vec::new());
    for function in FunctionId::all().filter(|function| function.is_computed()) {
        let mut kept = [0; 2];
        for _ in 0..2000 {
            let count = random.random_range(function.arity[0]..=function.arity[1].min(3));
            let arguments: Vec<&Value> =
                (0..count).filter_map(|_| operands.choose(random)).collect();
            let mut heap = Runtime::new().heap;
            let data: Vec<_> = arguments.iter().map(|argument| heap.import(argument)).collect();
            let result = function.apply(&mut heap, &data).and_then(|result| heap.export(result));
            let kept = &mut kept[usize::from(result.is_some())];
            *kept += 1;
            // An idiom is only ever written where it has had a value.
            // Racket's `drop` takes a result of `#f` for a list that was too short, and the checker's does not.
            let is_quirk = ["drop", "drop-right", "take-right"].contains(&function.text)
                && *arguments[0] == false.into();
            if !is_quirk
                && *kept <= 12
                && (result.is_some() || !function.text.starts_with(['(', 'e', '/']))
            {
                // Each is read anew, or two would be one object to `eq?`.
                let copy = |argument: &Value| quoted(argument.to_string().parse().unwrap());
                let arguments: Vec<Value> = arguments.into_iter().map(copy).collect();
                claims.push((instantiate(function.text, &arguments), result));
            }
        }
        assert!(kept[1] > 0, "{} never had a value", function.text);
    }
    claims
}

fn form_claims(random: &mut ChaCha8Rng) -> Vec<Claim> {
    let mut call = |form: &Value| {
        let xs: Vec<Value> =
            (0..random.random_range(0..5)).map(|_| random.random_range(-1..5_i64).into()).collect();
        let operands =
            [quoted(Value::list(xs)), random.random_range(0..4_i64).into(), form.clone()];
        let expression = instantiate("(let ([xs $0] [n $1]) $2)", &operands);
        (expression.clone(), evaluate(&expression))
    };
    items(FORMS).iter().flat_map(|form| [form; 12]).map(&mut call).collect()
}

/// Generated programs as they are printed, each with the value that its table entry had.
fn program_claims(random: &mut ChaCha8Rng, draws: usize) -> Vec<Claim> {
    let claim = |program: &str, example: &Example| {
        let expression: Value = format!("(let () {program} {})", example.call()).parse().unwrap();
        assert_eq!(evaluate(&expression).as_ref(), Some(&example.result), "{expression}");
        (expression, Some(example.result.clone()))
    };
    let drawn = (0..draws).flat_map(|_| crate::draw(random));
    drawn
        .flat_map(|drawn| {
            drawn
                .held_out
                .iter()
                .take(2)
                .map(|example| claim(&drawn.program, example))
                .collect::<Vec<_>>()
        })
        .collect()
}

fn claims(draws: usize) -> Vec<Claim> {
    let random = &mut ChaCha8Rng::seed_from_u64(5);
    [library_claims(random), form_claims(random), program_claims(random, draws)].concat()
}

fn assert_agree(claims: &[Claim], results: impl Iterator<Item = Option<Value>>) {
    let differences = claims.iter().zip(results).filter(|((_, ours), theirs)| ours != theirs);
    let differences: Vec<String> = differences
        .map(|((expression, ours), theirs)| format!("{expression}: {ours:?}, not {theirs:?}"))
        .collect();
    assert!(
        differences.is_empty(),
        "{} differ:\n{}",
        differences.len(),
        differences[..differences.len().min(30)].join("\n")
    );
}

#[test]
fn the_evaluator_agrees_with_the_checker() {
    let (claims, mut host) = (claims(12), Program::racket());
    assert_agree(
        &claims,
        claims.iter().map(|(expression, _)| host.evaluate(expression, Limits::default()).ok()),
    );
}

#[test]
#[ignore = "needs Racket"]
fn the_evaluator_agrees_with_racket() {
    const SCRIPT: &str =
        "(define namespace (make-base-namespace)) (eval '(require racket) namespace)
        (for ([form (port->list)])
          (writeln (with-handlers ([exn:fail? (λ (_) '())]) (list (eval form namespace)))))";
    let claims = claims(60);
    let mut racket = Command::new("racket")
        .args(["-l", "racket", "-e", SCRIPT])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let text: String = claims.iter().map(|(expression, _)| format!("{expression}\n")).collect();
    racket.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = String::from_utf8(racket.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(output.lines().count(), claims.len());
    assert_agree(
        &claims,
        output
            .lines()
            .map(|line| line.parse::<Value>().unwrap().as_pair().map(|(value, _)| value.clone())),
    );
}

#[test]
#[ignore = "needs Racket"]
fn each_row_names_the_module_that_provides_it() {
    let checks = FunctionId::all().map(|function| {
        let (name, module) = (head(function.text), crate::library::module_of(head(function.text)));
        format!("(check '{name} '{})", module.unwrap_or("racket/base"))
    });
    let script = "(define (has? name module) (dynamic-require module (void))
          (define-values (plain syntax) (module->exports module))
          (for/or ([exports (list plain syntax)]) (assq name (dict-ref exports 0 '()))))
        (define (check name module) (unless (has? name module) (displayln name)))";
    let script = script.to_owned() + &checks.collect::<String>();
    let output = Command::new("racket").args(["-l", "racket", "-e", &script]).output().unwrap();
    assert_eq!(
        (output.status.code(), String::from_utf8(output.stdout).unwrap()),
        (Some(0), String::new())
    );
}
