//! Losses and gradients of batches.

use std::sync::Arc;

use candle_core::{Tensor, Var};

use super::sample::Batch;
use super::weights::{map_tensors, values};
use super::{Metrics, Network, NetworkError, Sample, Tensors};

/// The gradient of the summed loss of some samples, with their metrics.
///
/// Shards of a batch can be computed on separate threads and merged. On the CPU, the same shards
/// merged in the same order give the same bits.
#[derive(Clone, Debug)]
pub struct Gradients {
    sums: Tensors,
    metrics: Metrics,
}

impl Gradients {
    /// The loss and accuracy of the samples.
    pub fn metrics(&self) -> Metrics {
        self.metrics
    }

    /// Adds the gradients of another shard, from the same network.
    pub fn merge(mut self, other: Self) -> Result<Self, NetworkError> {
        for (name, sum) in &mut self.sums {
            *sum = sum.add(other.sum(name)?)?;
        }
        self.metrics += other.metrics;
        Ok(self)
    }

    pub(super) fn sum(&self, name: &str) -> Result<&Tensor, NetworkError> {
        self.sums.get(name).ok_or_else(|| NetworkError::MissingTensor(name.to_owned()))
    }
}

/// The result of a forward pass.
struct ForwardPass {
    logits: Tensor,
    /// The gradient of the summed loss with respect to `logits`.
    gradient: Tensor,
    metrics: Metrics,
}

impl Network {
    /// The loss and accuracy of `samples`, without the cost of their gradients.
    pub fn evaluate<'a>(
        &self,
        samples: impl IntoIterator<Item = &'a Sample>,
    ) -> Result<Metrics, NetworkError> {
        Ok(self.forward(Batch::new(self, samples)?)?.metrics)
    }

    /// The gradients of `samples`. Each distinct part among them is embedded once.
    pub fn gradients<'a>(
        &self,
        samples: impl IntoIterator<Item = &'a Sample>,
    ) -> Result<Gradients, NetworkError> {
        let batch = Batch::new(self, samples)?;
        let variables =
            map_tensors(&self.weights, |weight| Var::from_tensor(weight).map(Var::into_inner))?;
        let tracked = Self { weights: Arc::new(variables), ..self.clone() };
        let ForwardPass { logits, gradient, metrics } = tracked.forward(batch)?;
        // By the chain rule, this product has the same gradient as the loss.
        let mut found = (logits * gradient)?.sum_all()?.backward()?;
        let sums = tracked.weights.iter().map(|(name, variable)| match found.remove(variable) {
            Some(sum) => Ok((name.clone(), sum.detach())),
            None => Err(NetworkError::MissingTensor(name.clone())),
        });
        Ok(Gradients { sums: sums.collect::<Result<_, _>>()?, metrics })
    }

    fn forward(&self, batch: Batch) -> Result<ForwardPass, NetworkError> {
        let embeddings = self.embed_parts(&Vec::from_iter(batch.parts))?;
        let logits = self.logits(&embeddings, batch.groups.into_iter().collect())?;
        let scores = values(&logits)?;
        let (mut gradient, mut metrics) = (vec![0.0; scores.len()], Metrics::default());
        for options in &batch.options {
            metrics += options.cross_entropy(&scores, &mut gradient);
        }
        let gradient = Tensor::from_vec(gradient, logits.shape(), &self.device)?;
        Ok(ForwardPass { logits, gradient, metrics })
    }
}

#[cfg(test)]
mod tests {
    use petgraph::graph::NodeIndex;

    use super::*;
    use crate::ops::Route;
    use crate::ops::testing::assert_close;
    use crate::{Config, Device, EdgeKind, Graph, Head, Kind, Part, Token, Vocabulary};

    /// Tokens repeat, so that maxima have ties.
    fn part(kind: Kind, size: u16) -> Arc<Part> {
        let tokens = (0..size).map(|index| Token::from_iter([index % 2, 2 + size % 3]));
        if kind != Kind::Gnn {
            return Arc::new(Part::Sequence(tokens.collect()));
        }
        let mut graph = Graph::new();
        for node in tokens.map(|token| graph.add_node(token)).skip(1).collect::<Vec<_>>() {
            let kind = [EdgeKind::Car, EdgeKind::Argument(200)][node.index() % 2];
            graph.add_edge(NodeIndex::new(node.index() / 5), node, kind);
        }
        Arc::new(Part::Graph(graph))
    }

    fn sample(config: Config, sizes: [u16; 3]) -> Sample {
        let parts = sizes.map(|size| part(config.kind, size)).to_vec();
        match config.head {
            Head::Clauses => Sample::Clauses { parts, open: vec![2, 0, 3], right: vec![0, 2] },
            Head::Candidates => {
                let candidates = vec![parts[..1].to_vec(), Vec::new(), parts];
                Sample::Candidates { candidates, right: vec![2] }
            }
        }
    }

    /// A small network of each kind and head, with samples for it.
    fn cases() -> impl Iterator<Item = (Network, [Sample; 2])> {
        let heads = |kind| [Head::Clauses, Head::Candidates].map(|head| (kind, head));
        [Kind::Lstm, Kind::Gnn].into_iter().flat_map(heads).map(|(kind, head)| {
            let config = Config {
                head,
                width: 20,
                layers: 2,
                bidirectional: true,
                rounds: 3,
                ..Config::new(kind)
            };
            let vocabulary = Vocabulary::new(["a", "b", "c", "d", "e"], ["w", "x", "y", "z"]);
            let network = Network::new(config, vocabulary.unwrap(), 7, Device::Cpu).unwrap();
            (network, [sample(config, [4, 1, 9]), sample(config, [9, 6, 6])])
        })
    }

    fn assert_same(actual: &Gradients, expected: &Gradients) {
        assert!((actual.metrics.loss() - expected.metrics.loss()).abs() < 1e-5);
        for (name, sum) in &expected.sums {
            assert_close(&actual.sums[name], sum, 1e-5);
        }
    }

    #[test]
    fn every_weight_gets_a_gradient() {
        for (network, samples) in cases() {
            let gradients = network.gradients(&samples).unwrap();
            for name in network.weights.keys() {
                let sum = values(&gradients.sums[name]).unwrap();
                assert!(sum.iter().any(|value| value.abs() > 1e-6), "{name}");
            }
        }
    }

    #[test]
    fn the_portable_route_agrees_with_the_fused_one() {
        for (network, samples) in cases() {
            let portable = Network { route: Route::Portable, ..network.clone() };
            let expected = network.gradients(&samples).unwrap();
            assert_same(&portable.gradients(&samples).unwrap(), &expected);
        }
    }

    #[test]
    fn merged_shards_equal_the_whole_batch() {
        for (network, samples) in cases() {
            let [first, second] = samples.each_ref().map(|one| network.gradients([one]).unwrap());
            assert_same(&first.merge(second).unwrap(), &network.gradients(&samples).unwrap());
        }
    }

    #[test]
    fn equal_parts_are_embedded_once() {
        for (network, samples) in cases() {
            assert_eq!(Batch::new(&network, &samples).unwrap().parts.len(), 4);
        }
    }
}
