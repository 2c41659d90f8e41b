//! The calls that a search makes.

use std::sync::Arc;

use annai_guide::{Config, Device, Graph, Head, Kind, Network, Part, Sample, Token, Vocabulary};

use crate::toys::{CLAUSES, FEATURES, network, samples};

fn embed(network: &Network, parts: &[Arc<Part>]) -> Vec<Vec<f32>> {
    network.embed(parts.iter().map(Arc::as_ref)).unwrap()
}

#[test]
fn an_embedding_does_not_depend_on_its_batch() {
    for kind in [Kind::Lstm, Kind::Gnn] {
        let network = network(kind, Head::Clauses);
        // Enough parts to be split into several groups.
        let parts = samples(network.config(), 400, 0).into_iter().flat_map(|sample| match sample {
            Sample::Clauses { parts, .. } => parts,
            Sample::Candidates { .. } => unreachable!(),
        });
        let parts: Vec<_> = parts.collect();
        let alone: Vec<_> = parts.chunks(1).flat_map(|part| embed(&network, part)).collect();
        assert!(embed(&network, &parts) == alone);
    }
}

#[test]
fn a_search_sees_the_probabilities_that_were_trained() {
    for head in [Head::Clauses, Head::Candidates] {
        let network = network(Kind::Gnn, head);
        let sample = samples(network.config(), 1, 5).remove(0);
        let log_probability = match &sample {
            Sample::Clauses { parts, open, right } => {
                network.log_probabilities(embed(&network, parts), open).unwrap()[right[0]]
            }
            Sample::Candidates { candidates, right } => {
                let scores = candidates.iter().map(|parts| {
                    let scores = network.part_scores(embed(&network, parts)).unwrap();
                    scores.iter().sum::<f32>() / scores.len() as f32
                });
                let scores: Vec<f32> = scores.collect();
                scores[right[0]] - scores.iter().map(|score| score.exp()).sum::<f32>().ln()
            }
        };
        let loss = network.evaluate([&sample]).unwrap().loss();
        assert!((f64::from(log_probability) + loss).abs() < 1e-5);
    }
}

#[test]
fn sizes_reach_the_papers_and_go_down_to_one() {
    for (width, layers, bidirectional, expected) in [(128, 2, true, 256), (1, 3, false, 1)] {
        let config = Config { width, layers, bidirectional, ..Config::new(Kind::ProgramLstm) };
        let vocabulary = Vocabulary::new(FEATURES, CLAUSES).unwrap();
        let network = Network::new(config, vocabulary, 0, Device::Cpu).unwrap();
        let rows = network.embed([&Part::Sequence(vec![Token::from_iter([1]); 3])]).unwrap();
        assert_eq!(rows[0].len(), expected);
        let logarithms = network.log_probabilities(&rows, &[2, 0]).unwrap();
        assert!((logarithms.iter().map(|value| value.exp()).sum::<f32>() - 1.0).abs() < 1e-6);
    }
}

#[test]
fn malformed_parts_are_errors() {
    let network = network(Kind::Lstm, Head::Clauses);
    let message = |part| network.embed([&part]).unwrap_err().to_string();
    let unknown = Part::Sequence(vec![Token::from_iter([9, 0])]);
    assert_eq!(message(unknown), "there is no feature 9: there are only 4");
    assert_eq!(message(Part::Sequence(Vec::new())), "at least one token in a part is needed");
    let mut graph = Graph::new();
    graph.add_node(Token::default());
    assert!(message(Part::Graph(graph)).ends_with("cannot be read by a network of kind lstm"));
    let error = network.log_probabilities([[0.0]], &[0]).unwrap_err();
    assert_eq!(error.to_string(), "an embedding has length 1, but this network's have length 32");
}
