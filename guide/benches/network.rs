//! What a network costs a search, a training run and the start of a process.

use std::sync::Arc;

use annai_guide::{
    Config, Device, EdgeKind, Graph, GuideFile, Kind, Network, Optimizer, Origin, Part, Sample,
    Token, Vocabulary,
};
use criterion::{Criterion, Throughput};
use petgraph::graph::NodeIndex;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const FEATURES: u16 = 200;
const CLAUSES: usize = 32;
const BATCH: usize = 64;
const PARTS: usize = 5;
/// The tokens or nodes in a part.
const SIZE: usize = 30;

/// A sequence, or a graph with three edges for every two nodes.
fn part(kind: Kind, generator: &mut ChaCha8Rng) -> Arc<Part> {
    let mut token = |_| (0..6).map(|_| generator.random_range(0..FEATURES)).collect::<Token>();
    let tokens: Vec<Token> = (0..SIZE).map(&mut token).collect();
    if kind != Kind::Gnn {
        return Arc::new(Part::Sequence(tokens));
    }
    let mut graph = Graph::new();
    let nodes: Vec<NodeIndex> = tokens.into_iter().map(|token| graph.add_node(token)).collect();
    let kinds = [EdgeKind::Car, EdgeKind::Cdr, EdgeKind::UnifiesWith];
    for kind in kinds.into_iter().chain((0..3).map(EdgeKind::Argument)).cycle().take(SIZE * 3 / 2) {
        let [source, target] = [(); 2].map(|()| nodes[generator.random_range(0..SIZE)]);
        graph.add_edge(source, target, kind);
    }
    Arc::new(Part::Graph(graph))
}

fn measure(criterion: &mut Criterion, name: &str, config: Config) {
    let features = (0..FEATURES).map(|index| format!("feature {index}"));
    let clauses = (0..CLAUSES).map(|index| format!("clause {index}"));
    let vocabulary = Vocabulary::new(features, clauses).unwrap();
    let network = Network::new(config, vocabulary.clone(), 0, Device::Cpu).unwrap();
    let mut generator = ChaCha8Rng::seed_from_u64(0);
    let parts: Vec<_> = (0..BATCH * PARTS).map(|_| part(config.kind, &mut generator)).collect();
    let open: Vec<usize> = (0..8).collect();
    let mut group = criterion.benchmark_group(name);

    let embed = |count| network.embed(parts.iter().take(count).map(Arc::as_ref)).unwrap();
    for count in [1, PARTS] {
        group.bench_function(format!("embed {count}"), |bencher| bencher.iter(|| embed(count)));
    }
    let rows = embed(PARTS);
    group.bench_function("head", |bencher| {
        bencher.iter(|| network.log_probabilities(&rows, &open).unwrap());
    });

    let file = GuideFile { network: network.clone(), origin: Origin::default(), checkpoint: None };
    let bytes = file.to_bytes().unwrap();
    group.bench_function("load", |bencher| {
        bencher.iter(|| GuideFile::from_bytes(&bytes)?.network_for("", vocabulary.clone()));
    });

    let sample =
        |parts: &[_]| Sample::Clauses { parts: parts.to_vec(), open: open.clone(), right: vec![0] };
    let samples: Vec<Sample> = parts.chunks(PARTS).map(sample).collect();
    let mut optimizer = Optimizer::new(&network).unwrap();
    group.throughput(Throughput::Elements(BATCH as u64)).bench_function("train", |bencher| {
        bencher.iter(|| {
            let gradients = network.gradients(&samples).unwrap();
            optimizer.step(&mut network.clone(), &gradients, 1e-3).unwrap();
        });
    });
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let lstm = Config::new(Kind::Lstm);
    measure(&mut criterion, "lstm", lstm);
    measure(
        &mut criterion,
        "paper's lstm",
        Config { width: 128, layers: 2, bidirectional: true, ..lstm },
    );
    measure(&mut criterion, "gnn", Config::new(Kind::Gnn));
    criterion.final_summary();
}
