//! The host Scheme, and relations that are written with its help.

use annai_kanren::{
    ConstantCosts, Frontier, Limits, Program, RunError, SearchError, Source, Stop, Value,
};

use crate::support::{query, with_stack};

fn execute(text: &str, limits: Limits) -> (String, Result<(), RunError>) {
    let mut output = String::new();
    let ending = Program::new().execute(&Source::new("test.scm", text), limits, &mut output);
    (output, ending)
}

fn printed(text: &str) -> String {
    let (output, ending) = execute(text, Limits::default());
    ending.unwrap_or_else(|error| panic!("{error}\n{output}"));
    output
}

#[test]
fn answers_and_effects_come_in_the_order_of_faster_minikanren() {
    let found = printed(include_str!("../host/goals.scm"));
    assert!(found.lines().eq(include_str!("../host/goals.out").lines()), "{found}");
}

#[test]
fn scheme_passes_its_own_tests() {
    assert_eq!(printed(include_str!("../host/scheme.scm")), "");
}

#[test]
fn the_library_of_relations_passes_its_own_tests() {
    assert_eq!(printed(include_str!("../host/library.scm")), "");
}

#[test]
fn a_lang_line_chooses_racket_where_chez_differs() {
    let text = "(display (remove 1 '(1 2 1)))";
    assert_eq!([printed(text), printed(&format!("#lang racket\n{text}"))], ["(2)", "(2 1)"]);
}

#[test]
fn a_suite_runs_the_suites_in_it() {
    let text = "(define-test-suite named (display 1))
        (run-tests (test-suite \"all\" (define two 2) named (test-suite \"inner\" (display two))))";
    assert_eq!(printed(text), "12");
}

#[test]
fn a_list_that_ends_in_a_closure_is_improper() {
    let text = "(let ((x 1)) (length (cons x (lambda () x))))";
    let error = execute(text, Limits::default()).1.unwrap_err();
    assert!(error.to_string().contains("a list"), "{error}");
}

#[test]
fn a_ground_pair_keeps_its_identity_inside_goals() {
    let relations = "(define mark (list 'mark)) (define marks (list (list 'mark) mark))
        (defrel (sameo x y q) (project (q) (== q (eq? x y))))
        (defrel (firsto pair q) (fresh () (sameo (car pair) mark q)))
        (defrel (latero n x q)
          (project (n) (if (= n 0) (sameo x (cadr marks) q) (latero (- n 1) x q))))";
    for (goal, expected) in [
        ("(sameo mark mark q)", "(#t)\n"),
        ("(sameo mark (car marks) q)", "(#f)\n"),
        ("(firsto (cons mark q) q)", "(#t)\n"),
        // Enough work for several collections.
        ("(project (q) (if (var? q) (latero 100000 mark q) fail))", "(#t)\n"),
    ] {
        assert_eq!(printed(&format!("{relations} (run* (q) {goal})")), expected, "{goal}");
    }
}

#[test]
fn a_table_keeps_its_rows_and_their_identity_through_collections() {
    let text = "(define table (map list (iota 60000))) (define left table)
        (define (rowo rows q)
          (cond ((not (eq? rows left)) (== q 'copied))
                ((null? rows) fail)
                (else (set! left (cdr left)) (conde ((== q (car rows))) ((rowo (cdr rows) q))))))
        (display (equal? table (run* (q) (rowo table q))))";
    assert_eq!(printed(text), "#t");
}

/// The names of the clauses at each site of the relation `last`.
fn sites(text: &str) -> Vec<Vec<String>> {
    let mut program = Program::new();
    program.load(&Source::new("test.scm", text)).unwrap();
    let relation = program.relation("last").unwrap();
    relation.sites().map(|site| site.clauses().map(str::to_owned).collect()).collect()
}

#[test]
fn a_first_order_relation_compiles_alike_however_it_is_written() {
    let body = "(conde ((== l `(,x)) (=/= x '(1 1))) ((fresh (a d) (== l `(,a . ,d)) (last d x))))";
    let expected = sites(&format!("(defrel (last l x) {body})"));
    let computed = body.replace("'(1 1)", "(build-num three)");
    for text in [
        format!("(define last (lambda (l x) {body}))"),
        format!("(define last (let () (defrel (last l x) {body}) last))"),
        format!("(define last (letrec ((last (lambda (l x) {body}))) last))"),
        format!("(define (last items x) (let* ((k items) (l k)) {body}))"),
        format!("(define three 3) (define (last l x) (if (odd? three) {computed} fail))"),
        format!("(define-syntax-rule (rel h g) (define h g)) (rel (last l x) {body})"),
    ] {
        assert_eq!(sites(&text), expected, "{text}");
    }
}

fn first_guided(text: &str) -> Result<String, SearchError> {
    let mut frontier = Frontier::new(&query(text), Limits::default());
    Ok(frontier.next_solution(&mut ConstantCosts::uniform())?.unwrap().answer.to_string())
}

#[test]
fn a_guided_search_runs_what_is_first_order_and_refuses_the_rest() {
    let higher_order = "(run 1 (q) (mapo (lambdae (x y) ((,x (,x ,x)))) '(a b) q))";
    assert_eq!(first_guided(higher_order).unwrap(), "((a a) (b b))");
    for text in ["(run 1 (q) (onceo (== q 1)))", "(run 1 (q) (if (var? q) succeed fail))"] {
        assert!(matches!(first_guided(text), Err(SearchError::Stopped(Stop::NotFirstOrder))));
    }
}

#[test]
fn a_host_goal_that_fails_ends_the_answers_with_its_fault() {
    let text = "(run* (q) (membero q '((1) 2)) (project (q) (== 1 (car q))))";
    let mut answers = query(text).answers(Limits::default());
    let found: Vec<_> = answers.by_ref().map(|next| next.map(|it| it.to_string())).collect();
    assert_eq!(found, [Ok("(1)".into()), Err(Stop::Fault)]);
    assert_eq!(answers.fault().unwrap().place.text(), "(car q)");
}

#[test]
fn a_logic_variable_cannot_be_kept_for_another_goal() {
    let text = "(define kept #f) (define (keep x) (set! kept x) succeed)
        (run* (q) (fresh (x) (keep x) (fresh () (== q kept))))";
    let error = execute(text, Limits::default()).1.unwrap_err();
    assert!(error.to_string().contains("a logic variable was stored"), "{error}");
}

#[test]
fn whatever_runs_for_ever_stops_at_the_step_limit() {
    let doubled = "(define (tree n) (if (= n 0) 0 (let ((half (tree (- n 1)))) (cons half half))))";
    for text in [
        "(let loop () (loop))".into(),
        "(define-syntax-rule (again) (again)) (again)".into(),
        "(define (spin) (spin)) (run 1 (q) (spin))".into(),
        "(let loop () (run 1 (q) succeed) (loop))".into(),
        format!("{doubled} (equal? (tree 80) (tree 80))"),
        format!("{doubled} (display (tree 80))"),
    ] {
        let ending = execute(&text, Limits { steps: Some(500), ..Limits::default() }).1;
        assert!(matches!(ending, Err(RunError::Stopped(Stop::StepLimit))), "{text}: {ending:?}");
    }
}

#[test]
fn whatever_grows_for_ever_stops_at_the_memory_limit() {
    let limits = Limits { memory: Some(8 << 20), ..Limits::default() };
    for text in [
        "(let loop () (+ 1 (loop)))",
        "(let loop ((items '())) (loop (cons 0 items)))",
        "(let loop ((text \"ab\")) (loop (string-append text text)))",
        "(let loop () (let ((ring (box 0))) (set-box! ring ring)) (loop))",
        "(make-vector 100000000000)",
        "(define-syntax-rule (grow x ...) (grow x ... x ...)) (grow 1)",
        "(define all (run* (q) (alwayso)))",
        "(define (nest) (run 1 (q) (== q (nest)))) (nest)",
    ] {
        let ending = execute(text, limits.clone()).1;
        assert!(matches!(ending, Err(RunError::Stopped(Stop::MemoryLimit))), "{text}: {ending:?}");
    }
    let garbage = "(let loop ((n 300000)) (when (> n 0) (list n n n) (loop (- n 1))))";
    assert!(execute(garbage, limits).1.is_ok());
}

#[test]
fn a_long_string_is_not_made_without_room_for_its_copy_and_its_parts() {
    let text = "(let loop ((text \"abc\")) (printf \" ~a\" (string-length text)) (loop (string-append text text)))";
    let (output, ending) = execute(text, Limits { memory: Some(6_500_000), ..Limits::default() });
    assert!(output.ends_with(" 1572864") && ending.is_err(), "{output}");
}

#[test]
fn depth_takes_no_native_stack() {
    const DEPTH: usize = 20_000;
    let nest =
        |opening: &str, core| format!("{}{core}{}", opening.repeat(DEPTH), ")".repeat(DEPTH));
    let count_down = |step| format!("(define (f n) (if (= n 0) 1 {step})) (display (f {DEPTH}))");
    let texts = [
        format!("(display {})", nest("(let ((x 1)) ", "x")),
        format!("(define f {}) (display 1)", nest("(lambda (x) ", "f")),
        format!("(display (or {} 1))", "#f ".repeat(DEPTH)),
        format!("(define-syntax-rule (m {}) x) (display (m {}))", nest("(", "x"), nest("(", "1")),
        format!(
            "(display (car (run 1 (q) {})))",
            nest("(let ((q q)) (fresh () ", "(== q 1)") + &")".repeat(DEPTH)
        ),
        count_down("(* 1 (f (- n 1)))"),
        count_down("(car (run 1 (q) (== q (begin (set! n (- n 1)) (f n)))))"),
        format!("(foldl (lambda (n inner) (box (lambda () inner))) 0 (iota {DEPTH})) (display 1)"),
    ];
    with_stack(256 << 10, || texts.iter().for_each(|text| assert_eq!(printed(text), "1")));
}

#[test]
fn a_clone_does_not_see_later_assignments() {
    let evaluate = |program: &mut Program, text: &str| {
        program.evaluate(&text.parse().unwrap(), Limits::default()).unwrap()
    };
    let mut program = Program::new();
    program.define("size", 1);
    let mut snapshot = program.clone();
    evaluate(&mut program, "(set! size 2)");
    assert_eq!(
        [&mut snapshot, &mut program].map(|it| evaluate(it, "size")),
        [1, 2].map(Value::from)
    );
}

#[test]
fn a_file_may_repeat_a_name_or_end_a_body_with_a_definition() {
    let text =
        "(define (f) (define a 1) (define a (let ((b 1) (b 2)) b)) (display a) (define c 3)) (f)";
    assert_eq!(printed(text), "2");
}

#[test]
fn a_file_ends_at_an_end_of_file_mark() {
    assert_eq!(printed("(display 1) #!eof (display 2) ) \"scratch"), "1");
}
