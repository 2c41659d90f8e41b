//! The loss of a choice: minus the logarithm of the summed probability of its right options.
//!
//! There are few logits and each choice has its own number of them, so this is plain arithmetic
//! on the CPU, with its gradient written out.

use std::ops::AddAssign;

/// Totals over some samples.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Metrics {
    samples: usize,
    correct: usize,
    total_loss: f64,
}

impl Metrics {
    /// The number of samples.
    pub fn samples(&self) -> usize {
        self.samples
    }

    /// The mean loss, in nats.
    pub fn loss(&self) -> f64 {
        self.total_loss / self.samples.max(1) as f64
    }

    /// The share of samples in which a right option scored above every wrong one.
    pub fn accuracy(&self) -> f64 {
        self.correct as f64 / self.samples.max(1) as f64
    }
}

impl AddAssign for Metrics {
    fn add_assign(&mut self, other: Self) {
        self.samples += other.samples;
        self.correct += other.correct;
        self.total_loss += other.total_loss;
    }
}

/// The options of one sample, as places in a batch's logits. Invariant: `right` is not empty.
pub(super) struct Options {
    pub right: Vec<usize>,
    pub wrong: Vec<usize>,
}

impl Options {
    /// Measures the loss, and adds its gradient to `gradient`, which is shaped like `logits`.
    pub fn cross_entropy(&self, logits: &[f32], gradient: &mut [f32]) -> Metrics {
        let [right, wrong] =
            [&self.right, &self.wrong].map(|places| places.iter().map(|&place| logits[place]));
        let all_total = log_sum_exp(right.clone().chain(wrong.clone()));
        let right_total = log_sum_exp(right.clone());
        for &place in self.right.iter().chain(&self.wrong) {
            gradient[place] += (logits[place] - all_total).exp();
        }
        for &place in &self.right {
            gradient[place] -= (logits[place] - right_total).exp();
        }
        let correct = usize::from(highest(right) > highest(wrong));
        Metrics { samples: 1, correct, total_loss: f64::from(all_total - right_total) }
    }
}

fn highest(logits: impl Iterator<Item = f32>) -> f32 {
    logits.fold(f32::NEG_INFINITY, f32::max)
}

pub(super) fn log_sum_exp(logits: impl Iterator<Item = f32> + Clone) -> f32 {
    let shift = highest(logits.clone());
    shift + logits.map(|logit| (logit - shift).exp()).sum::<f32>().ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cross_entropy(logits: [f32; 5]) -> (Metrics, [f32; 5]) {
        let mut gradient = [0.0; 5];
        (
            Options { right: vec![0, 3], wrong: vec![1, 4] }.cross_entropy(&logits, &mut gradient),
            gradient,
        )
    }

    #[test]
    fn right_options_pool_their_probability_and_closed_ones_are_ignored() {
        let (metrics, _) = cross_entropy([1.0, 1.0, 50.0, 1.0, 1.0]);
        assert!((metrics.loss() - 2f64.ln()).abs() < 1e-6);
        assert_eq!(metrics.accuracy(), 0.0, "a tie is not a right answer");
    }

    #[test]
    fn extreme_logits_stay_finite() {
        let (metrics, gradient) = cross_entropy([-500.0, 500.0, 0.0, -900.0, 0.0]);
        assert_eq!((metrics.loss(), gradient), (1000.0, [-1.0, 1.0, 0.0, 0.0, 0.0]));
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let logits = [0.3, -0.8, 2.0, 1.1, 0.6];
        for (place, expected) in cross_entropy(logits).1.into_iter().enumerate() {
            let nudged = |step| {
                let mut logits = logits;
                logits[place] += step;
                cross_entropy(logits).0.loss() as f32
            };
            assert!(((nudged(0.01) - nudged(-0.01)) / 0.02 - expected).abs() < 1e-3);
        }
    }
}
