//! AdamW (Loshchilov and Hutter, 2019) with gradient clipping.
//!
//! candle's keeps its state private, so a run that used it could not be resumed exactly.

use std::sync::Arc;

use candle_core::{DType, Tensor};

use super::weights::{checked_tensor, values};
use super::{Gradients, Network, NetworkError, Tensors};

const STEPS: &str = "adam.steps";

/// Keeps the step bounded for a weight whose gradients have all been zero.
const EPSILON: f64 = 1e-8;
/// How much of the running means of the gradient (β₁) and of its square (β₂) each step keeps.
const MEAN_DECAY: f64 = 0.9;
const SQUARE_DECAY: f64 = 0.99;
/// How fast weights shrink, as a multiple of the learning rate.
const WEIGHT_DECAY: f64 = 0.01;
/// A batch's mean gradient is scaled down to at most this Euclidean norm.
const MAX_NORM: f64 = 1.0;

/// Trains one network.
///
/// Invariant: `moments` has two tensors for each weight, of its shape and on its device.
#[derive(Clone, Debug)]
pub struct Optimizer {
    steps: u32,
    moments: Tensors,
}

/// The names of the running means of a weight's gradient and of its square.
fn moment_names(weight: &str) -> [String; 2] {
    [format!("adam.mean.{weight}"), format!("adam.square.{weight}")]
}

impl Optimizer {
    /// An optimiser that has taken no step.
    pub fn new(network: &Network) -> Result<Self, NetworkError> {
        let mut moments = Tensors::new();
        for (name, weight) in network.weights() {
            let zeros = weight.zeros_like()?;
            moments.extend(moment_names(name).map(|name| (name, zeros.clone())));
        }
        Ok(Self { steps: 0, moments })
    }

    /// Restores what [`to_tensors`](Self::to_tensors) saved. Other tensors are ignored.
    pub fn from_tensors(network: &Network, tensors: &Tensors) -> Result<Self, NetworkError> {
        let mut optimizer = Self::new(network)?;
        for (name, moment) in &mut optimizer.moments {
            *moment = checked_tensor(tensors, name, moment.dims())?.to_device(&network.device)?;
        }
        let steps = tensors.get(STEPS).ok_or_else(|| NetworkError::MissingTensor(STEPS.into()))?;
        optimizer.steps = steps.to_scalar()?;
        Ok(optimizer)
    }

    /// The whole state, under names that begin with `adam.`.
    pub fn to_tensors(&self) -> Result<Tensors, NetworkError> {
        let mut tensors = self.moments.clone();
        tensors.insert(STEPS.to_owned(), Tensor::new(self.steps, &candle_core::Device::Cpu)?);
        Ok(tensors)
    }

    /// The number of steps taken.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// Moves the weights against the mean of `gradients`. After an error nothing has changed.
    pub fn step(
        &mut self,
        network: &mut Network,
        gradients: &Gradients,
        learning_rate: f64,
    ) -> Result<(), NetworkError> {
        let scale = Self::gradient_scale(network, gradients)?;
        let steps = self.steps.saturating_add(1);
        let mut next = Self { steps, moments: Tensors::new() };
        let mut weights = Tensors::new();
        for (name, weight) in network.weights() {
            let gradient = (gradients.sum(name)? * scale)?;
            let [mean, square] = moment_names(name);
            let mean = next.average(self, mean, &gradient, MEAN_DECAY)?;
            let square = next.average(self, square, &gradient.sqr()?, SQUARE_DECAY)?;
            let change = ((mean / (square.sqrt()? + EPSILON)?)? * learning_rate)?;
            let decayed = (weight * (1.0 - learning_rate * WEIGHT_DECAY))?;
            weights.insert(name.clone(), (decayed - change)?);
        }
        (*self, network.weights) = (next, Arc::new(weights));
        Ok(())
    }

    /// The factor that takes the summed gradient to the clipped mean.
    fn gradient_scale(network: &Network, sums: &Gradients) -> Result<f64, NetworkError> {
        let mut squares = Tensor::zeros((), DType::F32, &network.device)?;
        for name in network.weights.keys() {
            squares = (squares + sums.sum(name)?.sqr()?.sum_all()?)?;
        }
        let norm = f64::from(values(&squares)?[0]).sqrt();
        if !norm.is_finite() {
            return Err(NetworkError::Diverged);
        }
        Ok((sums.metrics().samples() as f64).recip().min(MAX_NORM / norm))
    }

    /// Stores the running mean `name` of `previous`, moved towards `value`. Returns it corrected
    /// for having started at zero.
    fn average(
        &mut self,
        previous: &Self,
        name: String,
        value: &Tensor,
        decay: f64,
    ) -> Result<Tensor, NetworkError> {
        let Some(moment) = previous.moments.get(&name) else {
            return Err(NetworkError::MissingTensor(name));
        };
        let moment = ((moment * decay)? + (value * (1.0 - decay))?)?;
        let corrected = (&moment / (1.0 - decay.powf(f64::from(self.steps))))?;
        self.moments.insert(name, moment);
        Ok(corrected)
    }
}

#[cfg(test)]
mod tests {
    use super::super::weights::OUTPUT;
    use super::*;
    use crate::{Config, Device, Kind, Part, Sample, Token, Vocabulary};

    #[test]
    fn steps_follow_the_published_formula() -> Result<(), NetworkError> {
        let vocabulary = Vocabulary::new(["a"], (0..50).map(|clause| clause.to_string()))?;
        let mut network = Network::new(Config::new(Kind::Lstm), vocabulary, 3, Device::Cpu)?;
        let mut optimizer = Optimizer::new(&network)?;
        let last = |tensor: &Tensor| f64::from(values(tensor).unwrap().pop().unwrap());
        let (mut weight, mut mean, mut square) = (last(&network.weights[OUTPUT]), 0.0, 0.0);
        for step in 1..=3 {
            let parts = vec![Arc::new(Part::Sequence(vec![Token::from_iter([0])]))];
            let sample = Sample::Clauses {
                parts,
                open: (0..50).collect(),
                right: vec![47 + step as usize % 3],
            };
            let gradients = network.gradients([&sample])?;
            let sums = network.weights.keys().map(|name| gradients.sum(name).unwrap());
            let all = sums.flat_map(|sum| values(sum).unwrap());
            let norm = all.map(|value| f64::from(value).powi(2)).sum::<f64>().sqrt();
            assert!(norm > 1.0, "the gradient should need clipping");
            let gradient = last(gradients.sum(OUTPUT)?) / norm;
            mean = 0.9 * mean + 0.1 * gradient;
            square = 0.99 * square + 0.01 * gradient * gradient;
            let spread = (square / (1.0 - 0.99f64.powi(step))).sqrt() + EPSILON;
            weight -= 0.01 * (mean / (1.0 - 0.9f64.powi(step)) / spread + 0.01 * weight);
            optimizer.step(&mut network, &gradients, 0.01)?;
            assert!((last(&network.weights[OUTPUT]) - weight).abs() < 1e-6);
        }
        Ok(())
    }
}
