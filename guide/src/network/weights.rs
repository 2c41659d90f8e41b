//! The names, shapes and first values of a network's weights.

use std::collections::BTreeMap;

use candle_core::{DType, Device, Tensor};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::{Config, Head, Kind, NetworkError, Vocabulary, gnn, lstm};
use crate::ops::ZERO_ROW;

/// Tensors by name. They are ordered, so that sums over them are reproducible.
pub type Tensors = BTreeMap<String, Tensor>;

/// A row for each feature.
pub(super) const FEATURES: &str = "features";
/// The head's first layer.
pub(super) const HIDDEN: &str = "head.hidden";
/// The head's last layer, with a column for each clause or one for a part's score.
pub(super) const OUTPUT: &str = "head.output";

/// One matrix of weights, whose first values are drawn evenly from `-bound..bound`.
pub(super) struct Parameter {
    name: String,
    shape: [usize; 2],
    bound: f32,
}

impl Parameter {
    /// A stack of `count` linear layers, each with its row of biases.
    pub fn linear(name: impl Into<String>, count: usize, inputs: usize, outputs: usize) -> Self {
        let bound = (inputs as f32).sqrt().recip();
        Self { name: name.into(), shape: [count * (inputs + 1), outputs], bound }
    }
}

/// Every weight of a network.
pub(super) struct Layout(Vec<Parameter>);

impl Layout {
    pub fn new(config: &Config, vocabulary: &Vocabulary) -> Result<Self, NetworkError> {
        config.check()?;
        let mut parameters = match config.kind {
            Kind::Lstm | Kind::ProgramLstm => lstm::parameters(config),
            Kind::Gnn => gnn::parameters(config),
        };
        let (inputs, outputs) = match config.head {
            Head::Clauses => (2 * config.embedding_width(), vocabulary.clauses().len()),
            Head::Candidates => (config.embedding_width(), 1),
        };
        let shape = [vocabulary.features().len(), config.width];
        parameters.extend([
            // A token of some six features then has a variance near one half.
            Parameter { name: FEATURES.to_owned(), shape, bound: 0.5 },
            Parameter::linear(HIDDEN, 1, inputs, config.head_width),
            Parameter::linear(OUTPUT, 1, config.head_width, outputs),
        ]);
        Ok(Self(parameters))
    }

    /// candle's own generator cannot be seeded on the CPU.
    pub fn draw(self, seed: u64) -> candle_core::Result<Tensors> {
        let mut generator = ChaCha8Rng::seed_from_u64(seed);
        let tensors = self.0.into_iter().map(|Parameter { name, shape, bound }| {
            let values = (0..shape[0] * shape[1]).map(|_| generator.random_range(-bound..bound));
            Ok((name, Tensor::from_vec(values.collect(), &shape, &Device::Cpu)?))
        });
        tensors.collect()
    }

    /// Checks that `weights` are exactly those of the layout, and finite.
    pub fn check(&self, weights: &Tensors) -> Result<(), NetworkError> {
        for parameter in &self.0 {
            checked_tensor(weights, &parameter.name, &parameter.shape)?;
        }
        match weights.keys().find(|&name| self.0.iter().all(|known| known.name != *name)) {
            Some(name) => Err(NetworkError::UnexpectedTensor(name.clone())),
            None => Ok(()),
        }
    }
}

/// Looks up a tensor from outside, which must have `shape` and hold finite floats.
pub(super) fn checked_tensor<'a>(
    tensors: &'a Tensors,
    name: &str,
    shape: &[usize],
) -> Result<&'a Tensor, NetworkError> {
    let tensor = tensors.get(name).ok_or_else(|| NetworkError::MissingTensor(name.to_owned()))?;
    if tensor.dims() != shape {
        let (found, expected) = (tensor.dims().to_vec(), shape.to_vec());
        return Err(NetworkError::WrongDimensions { name: name.to_owned(), found, expected });
    }
    if tensor.dtype() != DType::F32 || !is_finite(tensor)? {
        return Err(NetworkError::NotFinite(name.to_owned()));
    }
    Ok(tensor)
}

fn is_finite(tensor: &Tensor) -> candle_core::Result<bool> {
    // Unlike `all`, a fold vectorises.
    Ok(values(tensor)?.iter().fold(true, |finite, value| finite & value.is_finite()))
}

/// The elements of a tensor on any device, row by row.
pub(super) fn values(tensor: &Tensor) -> candle_core::Result<Vec<f32>> {
    tensor.flatten_all()?.to_vec1()
}

/// Rearranges `axis` of `tensor` from the `old` names to the `new`, with zeros for names that are
/// not among the old.
pub(super) fn match_names(
    tensor: &Tensor,
    axis: usize,
    old: &[String],
    new: &[String],
) -> candle_core::Result<Tensor> {
    let places: FxHashMap<&String, u32> = old.iter().zip(0..).collect();
    let places = new.iter().map(|name| places.get(name).copied().unwrap_or(ZERO_ROW));
    tensor.index_select(&Tensor::from_iter(places, tensor.device())?, axis)
}

/// Applies `change` to every tensor.
pub(super) fn map_tensors(
    tensors: &Tensors,
    change: impl Fn(&Tensor) -> candle_core::Result<Tensor>,
) -> candle_core::Result<Tensors> {
    tensors.iter().map(|(name, tensor)| Ok((name.clone(), change(tensor)?))).collect()
}
