//! Linear layers. A layer's weights are one matrix, `[inputs + 1, outputs]`, whose last row is the
//! bias.

use candle_core::{Result, Tensor};

use super::Route;
use super::autograd::with_backward;
use super::matrix::{Matrix, View, add_to, read};
use super::product::{add_product, add_transposed_product};

/// Takes `[rows, inputs]` to `[rows, outputs]`.
pub(crate) fn linear(route: Route, input: &Tensor, weights: &Tensor) -> Result<Tensor> {
    match route {
        Route::Fused => fused(input, weights),
        Route::Portable => {
            let inputs = input.dim(1)?;
            let product = input.matmul(&weights.narrow(0, 0, inputs)?)?;
            product.broadcast_add(&weights.narrow(0, inputs, 1)?)
        }
    }
}

fn fused(input: &Tensor, weights: &Tensor) -> Result<Tensor> {
    let output = read([input, weights], |[input, weights]| {
        let mut output = Matrix::zeros(input.rows, weights.columns);
        apply_linear(&mut output.values, input, weights);
        output
    })?;
    let saved = [input.detach(), weights.detach()];
    with_backward(output.into_tensor()?, [input, weights], move |gradient| {
        read([&saved[0], &saved[1], gradient], |[input, weights, gradient]| {
            let mut input_gradient = input.zeros_like();
            let mut layer = LinearBackward::new(weights);
            layer.add(&mut input_gradient.values, input, gradient);
            Ok([input_gradient.into_tensor()?, layer.weight_gradient.into_tensor()?])
        })?
    })
}

/// Overwrites `output` with the layer's value on `input`.
pub(super) fn apply_linear(output: &mut [f32], input: View, weights: View) {
    for row in output.chunks_exact_mut(weights.columns) {
        row.copy_from_slice(weights.row(input.columns));
    }
    add_product(output, input, weights.band(0..input.columns));
}

/// The backward pass of a layer that may have been applied many times.
pub(super) struct LinearBackward {
    /// The weights without the bias, as `[outputs, inputs]`.
    transposed: Matrix,
    /// The sum over the applications so far.
    pub weight_gradient: Matrix,
}

impl LinearBackward {
    pub fn new(weights: View) -> Self {
        let inputs = weights.rows - 1;
        let mut transposed = Matrix::zeros(weights.columns, inputs);
        for (output, row) in transposed.values.chunks_exact_mut(inputs).enumerate() {
            for (value, weights) in row.iter_mut().zip(weights.values.chunks(weights.columns)) {
                *value = weights[output];
            }
        }
        Self { transposed, weight_gradient: weights.zeros_like() }
    }

    /// Accounts for one application to `input`, whose output has `gradient`.
    #[inline(always)]
    pub fn add(&mut self, input_gradient: &mut [f32], input: View, gradient: View) {
        add_product(input_gradient, gradient, self.transposed.view());
        add_transposed_product(self.weight_gradient.band_mut(0..input.columns), input, gradient);
        let bias_gradient = self.weight_gradient.row_mut(input.columns);
        for row in gradient.values.chunks_exact(gradient.columns) {
            add_to(bias_gradient, row);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{check_gradients, check_routes_agree};
    use super::*;

    #[test]
    fn gradients_match_finite_differences() {
        check_gradients([(5, 3), (4, 6)], |route, [input, weights]| linear(route, input, weights));
    }

    #[test]
    fn routes_agree_on_every_size_of_tile() {
        for (rows, inputs, outputs) in [(1, 1, 1), (7, 5, 19), (4, 32, 48), (131, 50, 183)] {
            let shapes = [(rows, inputs), (inputs + 1, outputs)];
            check_routes_agree(shapes, |route, [input, weights]| linear(route, input, weights));
        }
    }
}
