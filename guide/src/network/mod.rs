//! Networks: their inputs, weights, forward pass and training.

mod config;
mod error;
mod gnn;
mod head;
mod loss;
mod lstm;
mod optimizer;
mod part;
mod sample;
mod training;
mod vocabulary;
mod weights;

use std::sync::Arc;

use candle_core::Tensor;

pub use config::{Config, Head, Kind};
pub use error::NetworkError;
pub use loss::Metrics;
pub use optimizer::Optimizer;
pub use part::{EdgeKind, Graph, Part, Token};
pub use sample::Sample;
pub use training::Gradients;
pub use vocabulary::Vocabulary;
pub use weights::Tensors;

use crate::Device;
use crate::ops::{Route, Segments};
use error::{check_index, check_some};
use weights::{FEATURES, Layout, OUTPUT, map_tensors, match_names, values};

/// From this many elements on, candle hands an elementwise operation on the CPU to a global pool
/// of spinning threads. Smaller tensors stay on the caller's thread, and in its cache.
const PARALLEL_ELEMENTS: usize = 64 * 1024;

/// A guide's network.
///
/// Weights are replaced and never changed in place, so a clone is a cheap snapshot that other
/// threads can search with while training goes on.
///
/// Invariant: `weights` are on `device`, and have the layout that `config` and `vocabulary` imply.
#[derive(Clone, Debug)]
pub struct Network {
    config: Config,
    vocabulary: Arc<Vocabulary>,
    weights: Arc<Tensors>,
    device: candle_core::Device,
    route: Route,
}

impl Network {
    /// An untrained network. The same seed gives the same weights on every device.
    pub fn new(
        config: Config,
        vocabulary: Vocabulary,
        seed: u64,
        device: Device,
    ) -> Result<Self, NetworkError> {
        let weights = Layout::new(&config, &vocabulary)?.draw(seed)?;
        Self::from_weights(config, vocabulary, weights)?.to_device(device)
    }

    /// A network with the given weights, which are on the CPU and not trusted.
    pub(crate) fn from_weights(
        config: Config,
        vocabulary: Vocabulary,
        weights: Tensors,
    ) -> Result<Self, NetworkError> {
        let (vocabulary, weights) = (Arc::new(vocabulary), Arc::new(weights));
        let device = candle_core::Device::Cpu;
        let network = Self { config, vocabulary, weights, route: Route::on(&device), device };
        network.check_weights()?;
        Ok(network)
    }

    pub(crate) fn check_weights(&self) -> Result<(), NetworkError> {
        Layout::new(&self.config, &self.vocabulary)?.check(&self.weights)
    }

    /// A copy on `device`. A search's calls are too small for a GPU, so search on the CPU.
    pub fn to_device(&self, device: Device) -> Result<Self, NetworkError> {
        let device = device.open()?;
        let weights = Arc::new(map_tensors(&self.weights, |weight| weight.to_device(&device))?);
        Ok(Self { weights, route: Route::on(&device), device, ..self.clone() })
    }

    /// A copy that uses the indices of `vocabulary`. Weights follow their names, and a new name
    /// gets zeros: a new feature has no effect, and a new clause has a logit of zero.
    pub fn with_vocabulary(&self, vocabulary: Vocabulary) -> Result<Self, NetworkError> {
        let (old, new) = (&self.vocabulary, &vocabulary);
        let mut weights = Tensors::clone(&self.weights);
        let features = match_names(&weights[FEATURES], 0, old.features(), new.features())?;
        weights.insert(FEATURES.to_owned(), features);
        if self.config.head == Head::Clauses {
            let output = match_names(&weights[OUTPUT], 1, old.clauses(), new.clauses())?;
            weights.insert(OUTPUT.to_owned(), output);
        }
        Ok(Self { vocabulary: Arc::new(vocabulary), weights: Arc::new(weights), ..self.clone() })
    }

    /// The kind and sizes.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The names of the features and clauses.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    pub(crate) fn weights(&self) -> &Tensors {
        &self.weights
    }

    /// A row of [`Config::embedding_width`] numbers for each part. On the CPU, a row has the same
    /// bits whichever parts are embedded with it.
    pub fn embed<'a>(
        &self,
        parts: impl IntoIterator<Item = &'a Part>,
    ) -> Result<Vec<Vec<f32>>, NetworkError> {
        let parts: Vec<&Part> = parts.into_iter().collect();
        if parts.is_empty() {
            return Ok(Vec::new());
        }
        let embeddings = values(&self.embed_parts(&parts)?)?;
        Ok(embeddings.chunks(self.config.embedding_width()).map(<[f32]>::to_vec).collect())
    }

    /// Returns `[parts, embedding width]`.
    fn embed_parts(&self, mut parts: &[&Part]) -> Result<Tensor, NetworkError> {
        check_some("part", parts.len())?;
        let mut embeddings = Vec::new();
        while !parts.is_empty() {
            let (group, rest) = parts.split_at(self.group_length(parts));
            embeddings.push(self.embed_group(group)?);
            parts = rest;
        }
        Ok(Tensor::cat(&embeddings, 0)?)
    }

    /// How many of `parts` to embed together.
    fn group_length(&self, parts: &[&Part]) -> usize {
        if self.route == Route::Portable {
            return parts.len();
        }
        let mut tokens = 0;
        let fitting = parts.iter().take_while(|part| {
            tokens += part.size();
            tokens * self.config.embedding_width() < PARALLEL_ELEMENTS
        });
        fitting.count().max(1)
    }

    fn embed_group(&self, parts: &[&Part]) -> Result<Tensor, NetworkError> {
        parts.iter().try_for_each(|part| check_some("token in a part", part.size()))?;
        let wrong_part = NetworkError::WrongPart(self.config.kind);
        match self.config.kind {
            Kind::Lstm | Kind::ProgramLstm => {
                let sequences: Option<Vec<_>> =
                    parts.iter().map(|part| part.as_sequence()).collect();
                lstm::embed(self, &sequences.ok_or(wrong_part)?)
            }
            Kind::Gnn => {
                let graphs: Option<Vec<_>> = parts.iter().map(|part| part.as_graph()).collect();
                gnn::embed(self, &graphs.ok_or(wrong_part)?)
            }
        }
    }

    /// Returns `[tokens, width]`.
    fn embed_tokens<'a>(
        &self,
        tokens: impl Iterator<Item = &'a Token>,
    ) -> Result<Tensor, NetworkError> {
        let count = self.vocabulary.features().len();
        let features = tokens.map(|token| {
            let features = token.features().iter().map(|&feature| usize::from(feature));
            let highest = features.clone().next_back().unwrap_or(0);
            check_index("feature", highest, count).map(|()| features)
        });
        let features: Segments = features.collect::<Result<_, _>>()?;
        Ok(features.sum(self.route, &self.weights[FEATURES])?)
    }
}
