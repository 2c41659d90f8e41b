//! What unification, the interleaving search and the frontier cost, apart from any guide.

use annai_kanren::{ConstantCosts, Frontier, Limits, Program, Query, SearchSpace, Source};
use criterion::{Criterion, Throughput};

const RELATIONS: &str = "
(defrel (appendo front back whole)
  (conde
    ((== front '()) (== back whole))
    ((fresh (head front-tail whole-tail)
       (== front (cons head front-tail))
       (== whole (cons head whole-tail))
       (appendo front-tail back whole-tail)))))

(defrel (reverseo items reversed)
  (conde
    ((== items '()) (== reversed '()))
    ((fresh (head tail rest)
       (== items (cons head tail))
       (reverseo tail rest)
       (appendo rest (list head) reversed)))))

(defrel (evalo program input output)
  (conde
    ((== program 'input) (== input output))
    ((== program `(quote ,output)) (symbolo output))
    ((fresh (pair rest) (== program `(car ,pair)) (evalo pair input (cons output rest))))
    ((fresh (pair first) (== program `(cdr ,pair)) (evalo pair input (cons first output))))
    ((fresh (left right first rest)
       (== program `(cons ,left ,right))
       (== output (cons first rest))
       (evalo left input first)
       (evalo right input rest)))))";

const REVERSE_THREE: &str = "
(run* (program)
  (evalo program '(a b c) '(c b a))
  (evalo program '(d e f) '(f e d))
  (evalo program '(g h i) '(i h g)))";

const PAIRS: u64 = 10_000;
const STEPS: u64 = 1000;

fn query(run: &str) -> Query {
    let source = Source::new("benchmark", format!("{RELATIONS} {run}"));
    Program::new().load(&source).unwrap().remove(0).query
}

fn numbered(prefix: &str, count: u64) -> String {
    (0..count).map(|index| format!("{prefix}{index} ")).collect()
}

fn take_answers(query: &Query, count: usize) {
    assert_eq!(query.answers(Limits::default()).take(count).flatten().count(), count);
}

/// Each goal passes over long lists once. They are bound first, so that nothing is known of them
/// when the goal is compiled.
fn unification(criterion: &mut Criterion) {
    let (numbers, variables) = (numbered("", PAIRS), numbered("x", PAIRS));
    let mut group = criterion.benchmark_group("unification");
    group.throughput(Throughput::Elements(PAIRS));
    for (name, other, goal) in [
        ("compare", &numbers, "(== left right)"),
        ("bind", &variables, "(== left right)"),
        ("bind after a branch", &variables, "(conde ((== left right)) ((== q 1)))"),
        ("disequality", &variables, "(=/= left right)"),
        ("absento", &variables, "(absento 'tag right)"),
    ] {
        let query = query(&format!(
            "(run* (q) (fresh (left right {variables})
               (== left '({numbers})) (== right (list {other})) {goal} (== q 0)))"
        ));
        group.bench_function(name, |bencher| bencher.iter(|| take_answers(&query, 1)));
    }
}

fn interleaving(criterion: &mut Criterion) {
    let items = numbered("", 200);
    let mut group = criterion.benchmark_group("interleaving");
    for (name, count, run) in [
        ("reverse", 1, format!("(run* (q) (reverseo '({items}) q))")),
        ("append backward", 201, format!("(run* (x y) (appendo x y '({items})))")),
        ("enumerate programs", 1000, "(run* (q) (evalo q '(a b) '(b a)))".to_owned()),
    ] {
        let query = query(&run);
        group.bench_function(name, |bencher| bencher.iter(|| take_answers(&query, count)));
    }
}

fn frontier(criterion: &mut Criterion) {
    let (query, mut scorer) = (query(REVERSE_THREE), ConstantCosts::uniform());
    let mut group = criterion.benchmark_group("frontier");
    group.bench_function("one choice", |bencher| {
        let mut space = SearchSpace::new(&query, Limits::default());
        let root = space.root().unwrap().unwrap();
        bencher.iter(|| space.choice(&root).unwrap().unwrap().open_clauses().count());
    });
    group.bench_function("first solution", |bencher| {
        let frontier = || Frontier::new(&query, Limits::default());
        bencher.iter(|| frontier().next_solution(&mut scorer).unwrap().unwrap());
    });
    group.throughput(Throughput::Elements(STEPS));
    group.bench_function("expansions", |bencher| {
        bencher.iter(|| {
            let mut frontier = Frontier::new(&query, Limits::default()).without_splitting();
            while frontier.steps() < STEPS {
                frontier.step(&mut scorer, &mut ()).unwrap();
            }
        });
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    unification(&mut criterion);
    interleaving(&mut criterion);
    frontier(&mut criterion);
    criterion.final_summary();
}
