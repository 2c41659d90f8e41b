//! What a guide costs: one choice scored, and whole searches.

use std::hint::black_box;

use annai::training::Family;
use annai::{Guide, Language, Limits, Strategy, synthesize};
use annai_kanren::{Cost, SearchSpace};
use criterion::{BatchSize, Criterion, criterion_group, criterion_main};

const GUIDES: [&str; 2] = ["lstm", "gnn"];

/// The first choice of a problem, with nothing cached and with its embeddings cached.
fn scoring(criterion: &mut Criterion) {
    let language = Language::by_name("mini").unwrap();
    let (_, entry) = Family::BringToFront.problems(10, 1).pop().unwrap();
    let mut space = SearchSpace::new(
        &language.interpreter().unwrap().encode(&entry.problem).unwrap().query(),
        Limits::default(),
    );
    let root = space.root().unwrap().unwrap();
    let choice = space.choice(&root).unwrap().unwrap();
    let score = |guide: &mut Guide| {
        let Strategy::Guided(scorer) = guide.strategy() else {
            unreachable!("the guide is learned")
        };
        let mut costs = vec![Cost::default(); choice.site().clauses().len()];
        scorer.score(&choice, &mut costs).unwrap();
        black_box(costs);
    };
    for name in GUIDES {
        let mut guide = Guide::by_name(name, &language).unwrap();
        criterion.bench_function(&format!("scoring/{name}/new"), |bencher| {
            bencher.iter_batched_ref(|| guide.clone(), score, BatchSize::SmallInput);
        });
        criterion.bench_function(&format!("scoring/{name}/cached"), |bencher| {
            bencher.iter(|| score(&mut guide))
        });
    }
}

fn synthesis(criterion: &mut Criterion) {
    let language = Language::by_name("mini").unwrap();
    for (name, size) in GUIDES.into_iter().flat_map(|name| [(name, 5), (name, 30)]) {
        let guide = Guide::by_name(name, &language).unwrap();
        let (_, entry) = Family::BringToFront.problems(size, 1).pop().unwrap();
        criterion.bench_function(&format!("synthesis/{name}/{}", entry.name), |bencher| {
            bencher.iter(|| {
                synthesize(&entry.problem, &language, guide.clone().strategy(), Limits::default())
                    .unwrap()
            });
        });
    }
}

criterion_group!(benches, scoring, synthesis);
criterion_main!(benches);
