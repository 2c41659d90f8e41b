//! Small tasks that cannot be solved without reading a part's structure.

use std::sync::Arc;

use annai_guide::{
    Config, Device, EdgeKind, Graph, GuideFile, Head, Kind, Network, Optimizer, Origin, Part,
    Sample, Token, Vocabulary,
};
use petgraph::graph::NodeIndex;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub const FEATURES: [&str; 4] = ["red", "green", "blue", "plain"];
pub const CLAUSES: [&str; 3] = ["is-red", "is-green", "is-blue"];
const COLOURS: u16 = 3;
const PLAIN: u16 = 3;

/// A small untrained network.
pub fn network(kind: Kind, head: Head) -> Network {
    let config = Config { head, width: 16, bidirectional: true, rounds: 3, ..Config::new(kind) };
    Network::new(config, Vocabulary::new(FEATURES, CLAUSES).unwrap(), 1, Device::Cpu).unwrap()
}

pub fn guide_file(network: Network) -> GuideFile {
    let settings =
        [("depth", "6"), ("shared", "yes")].map(|(key, value)| (key.into(), value.into()));
    let (language, command) = ("toy".into(), "annai train --lang toy".into());
    let origin = Origin { language, command, seed: u64::MAX, settings: settings.into() };
    GuideFile { network, origin, checkpoint: None }
}

/// Each colour occurs once, among plain tokens, and `colour` comes first.
fn sequence(colour: u16, generator: &mut ChaCha8Rng) -> Part {
    let mut features: Vec<u16> = (0..COLOURS).collect();
    features.resize(generator.random_range(3..9), PLAIN);
    features.shuffle(generator);
    let first = features.iter().position(|&feature| feature != PLAIN).unwrap();
    let wanted = features.iter().position(|&feature| feature == colour).unwrap();
    features.swap(first, wanted);
    Part::Sequence(features.into_iter().map(|feature| Token::from_iter([feature])).collect())
}

/// A tree with four leaves, in which the `car` of the second argument has `colour`.
fn graph(colour: u16, generator: &mut ChaCha8Rng) -> Part {
    let mut graph = Graph::new();
    let root: NodeIndex = graph.add_node(Token::from_iter([PLAIN]));
    for position in 0..2 {
        let pair = graph.add_node(Token::from_iter([PLAIN]));
        graph.add_edge(root, pair, EdgeKind::Argument(position));
        for half in [EdgeKind::Car, EdgeKind::Cdr] {
            let is_wanted = position == 1 && half == EdgeKind::Car;
            let feature = if is_wanted { colour } else { generator.random_range(0..COLOURS) };
            let leaf = graph.add_node(Token::from_iter([feature]));
            graph.add_edge(pair, leaf, half);
        }
    }
    Part::Graph(graph)
}

/// One to three parts of one colour.
fn parts(kind: Kind, colour: u16, generator: &mut ChaCha8Rng) -> Vec<Arc<Part>> {
    let part = if kind == Kind::Gnn { graph } else { sequence };
    (0..generator.random_range(1..=3)).map(|_| Arc::new(part(colour, generator))).collect()
}

/// The right clause names the colour of the parts. The right candidate is the red one.
pub fn samples(config: &Config, count: usize, seed: u64) -> Vec<Sample> {
    let generator = &mut ChaCha8Rng::seed_from_u64(seed);
    let sample = |_| {
        let right = generator.random_range(0..COLOURS);
        let mut parts = |colour| parts(config.kind, colour, generator);
        match config.head {
            Head::Clauses => {
                let parts = parts(right);
                Sample::Clauses { parts, open: vec![0, 1, 2], right: vec![right.into()] }
            }
            Head::Candidates => {
                let colours = (0..COLOURS).map(|index| (COLOURS + index - right) % COLOURS);
                let candidates = colours.map(parts).collect();
                Sample::Candidates { candidates, right: vec![right.into()] }
            }
        }
    };
    (0..count).map(sample).collect()
}

/// Trains until `optimizer` has taken `steps` steps, with each batch shared between two threads.
pub fn train(network: &mut Network, optimizer: &mut Optimizer, steps: u32) {
    for step in optimizer.steps()..steps {
        let batch = samples(network.config(), 16, step.into());
        let gradients = std::thread::scope(|scope| {
            let second = scope.spawn(|| network.gradients(&batch[8..]).unwrap());
            network.gradients(&batch[..8]).unwrap().merge(second.join().unwrap()).unwrap()
        });
        optimizer.step(network, &gradients, 0.01).unwrap();
    }
}
