//! Training.

use annai_guide::{Checkpoint, GuideFile, Head, Kind, Network, NetworkError, Optimizer, Sample};

use crate::toys::{guide_file, network, samples, train};

fn optimizer(network: &Network) -> Optimizer {
    Optimizer::new(network).unwrap()
}

fn bytes(network: &Network) -> Vec<u8> {
    guide_file(network.clone()).to_bytes().unwrap()
}

#[test]
fn each_network_learns_its_toy_task() {
    for kind in [Kind::Lstm, Kind::Gnn] {
        for head in [Head::Clauses, Head::Candidates] {
            let mut network = network(kind, head);
            let mut optimizer = optimizer(&network);
            let held_out = samples(network.config(), 200, u64::MAX);
            let before = network.evaluate(&held_out).unwrap();
            train(&mut network, &mut optimizer, 150);
            let after = network.evaluate(&held_out).unwrap();
            assert!(before.loss() > 1.0, "{kind} {head}: {before:?}");
            assert!(after.loss() < 0.1 && after.accuracy() > 0.97, "{kind} {head}: {after:?}");
        }
    }
}

#[test]
fn a_resumed_run_equals_an_unbroken_one() {
    for kind in [Kind::Lstm, Kind::Gnn] {
        let mut unbroken = network(kind, Head::Clauses);
        let mut state = optimizer(&unbroken);
        train(&mut unbroken, &mut state, 3);
        let checkpoint = Checkpoint { state: "third".into(), tensors: state.to_tensors().unwrap() };
        let saved = GuideFile { checkpoint: Some(checkpoint), ..guide_file(unbroken.clone()) };
        train(&mut unbroken, &mut state, 6);

        let mut resumed = GuideFile::from_bytes(&saved.to_bytes().unwrap()).unwrap();
        let Checkpoint { state, tensors } = resumed.checkpoint.unwrap();
        assert_eq!(state, b"third");
        let state = Optimizer::from_tensors(&resumed.network, &tensors);
        train(&mut resumed.network, &mut state.unwrap(), 6);
        assert!(bytes(&resumed.network) == bytes(&unbroken));
    }
}

#[test]
fn a_snapshot_is_untouched_by_training() {
    let mut network = network(Kind::Lstm, Head::Clauses);
    let (snapshot, before, mut optimizer) = (network.clone(), bytes(&network), optimizer(&network));
    train(&mut network, &mut optimizer, 1);
    assert!(bytes(&snapshot) == before && bytes(&network) != before);
}

#[test]
fn a_diverged_network_is_not_trained_or_used_or_saved() {
    let mut network = network(Kind::Gnn, Head::Clauses);
    let (mut optimizer, batch) = (optimizer(&network), samples(network.config(), 4, 0));
    let gradients = network.gradients(&batch).unwrap();
    optimizer.step(&mut network, &gradients, 1e50).unwrap();
    let gradients = network.gradients(&batch).unwrap();
    let outcome = optimizer.step(&mut network, &gradients, 0.01);
    assert!(matches!(outcome, Err(NetworkError::Diverged)), "{outcome:?}");
    assert_eq!(optimizer.steps(), 1);
    assert!(matches!(network.log_probabilities([[1.0; 32]], &[0]), Err(NetworkError::Overflow)));
    assert!(guide_file(network).to_bytes().is_err());
}

#[test]
fn malformed_samples_are_errors() {
    let network = network(Kind::Lstm, Head::Clauses);
    let Sample::Clauses { parts, .. } = samples(network.config(), 1, 0).remove(0) else { panic!() };
    let message = |sample| network.gradients([&sample]).unwrap_err().to_string();
    let choice = |open, right| Sample::Clauses { parts: parts.clone(), open, right };
    assert_eq!(message(choice(vec![0, 3], vec![0])), "there is no clause 3: there are only 3");
    assert_eq!(message(choice(vec![0], vec![1])), "at least one open and right option is needed");
    let candidates = Sample::Candidates { candidates: vec![parts], right: vec![0] };
    assert_eq!(message(candidates), "this network's head scores clauses");
    assert!(matches!(network.gradients([]), Err(NetworkError::Empty("sample"))));
}
