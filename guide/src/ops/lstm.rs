//! One direction of one LSTM layer, over a packed batch of sequences.
//!
//! At each step, one linear layer takes the hidden state and the item to the gates of the cell.

use std::ops::Range;

use candle_core::{DType, Result, Tensor};
use fearless_simd::{Level, Simd, dispatch};

use super::autograd::with_backward;
use super::cell::{GATES, KEEP_BIAS, advance, retreat};
use super::linear::{LinearBackward, apply_linear};
use super::matrix::{Matrix, View, add_to, read};
use super::{Direction, Packing, Route, linear};

/// Takes `[items, inputs]` to the hidden states, `[items, width]`, both laid out by `packing`.
/// `weights` is `[width + inputs + 1, GATES * width]`.
pub(crate) fn lstm(
    route: Route,
    input: &Tensor,
    weights: &Tensor,
    packing: &Packing,
    direction: Direction,
) -> Result<Tensor> {
    let steps = packing.steps(direction);
    match route {
        Route::Fused => fused(input, weights, steps),
        Route::Portable => portable(input, weights, steps),
    }
}

fn portable(input: &Tensor, weights: &Tensor, steps: Vec<Range<usize>>) -> Result<Tensor> {
    let width = weights.dim(1)? / GATES;
    let mut hidden = Tensor::zeros((1, width), DType::F32, input.device())?;
    let mut cell = hidden.clone();
    let mut outputs = Vec::new();
    for rows in steps {
        let items = input.narrow(0, rows.start, rows.len())?;
        let joined = Tensor::cat(&[resize(&hidden, rows.len())?, items], 1)?;
        let gates = linear(Route::Portable, &joined, weights)?.chunk(GATES, 1)?;
        let sigmoid = |gate: &Tensor| (gate * 0.5)?.tanh()?.affine(0.5, 0.5);
        let kept = (sigmoid(&(&gates[1] + f64::from(KEEP_BIAS))?)? * resize(&cell, rows.len())?)?;
        cell = (kept + (sigmoid(&gates[0])? * gates[3].tanh()?)?)?;
        hidden = (sigmoid(&gates[2])? * cell.tanh()?)?;
        outputs.push((rows.start, hidden.clone()));
    }
    outputs.sort_by_key(|(start, _)| *start);
    Tensor::cat(&outputs.into_iter().map(|(_, hidden)| hidden).collect::<Vec<_>>(), 0)
}

/// Drops the states of sequences that have ended, or adds zeros for those that begin.
fn resize(state: &Tensor, sequences: usize) -> Result<Tensor> {
    let carried = state.dim(0)?.min(sequences);
    state.narrow(0, 0, carried)?.pad_with_zeros(0, 0, sequences - carried)
}

fn fused(input: &Tensor, weights: &Tensor, steps: Vec<Range<usize>>) -> Result<Tensor> {
    let level = Level::new();
    let (output, trace) = read(
        [input, weights],
        |[input, weights]| dispatch!(level, simd => Trace::forward(simd, input, weights, steps)),
    )?;
    let saved = weights.detach();
    with_backward(output.into_tensor()?, [input, weights], move |gradient| {
        read([&saved, gradient], |[weights, gradient]| {
            let [input_gradient, weight_gradient] =
                dispatch!(level, simd => trace.backward(simd, weights, gradient));
            Ok([input_gradient.into_tensor()?, weight_gradient.into_tensor()?])
        })?
    })
}

/// What the backward pass needs from the forward pass. Each matrix has a row for each item.
struct Trace {
    steps: Vec<Range<usize>>,
    /// The most sequences in a step.
    sequences: usize,
    /// The hidden state before the item, then the item.
    joined: Matrix,
    /// The cell before the item.
    cells: Matrix,
    /// The gates, after their activations.
    gates: Matrix,
}

impl Trace {
    #[inline(always)]
    fn forward(
        simd: impl Simd,
        input: View,
        weights: View,
        steps: Vec<Range<usize>>,
    ) -> (Matrix, Self) {
        let width = weights.columns / GATES;
        let sequences = steps.iter().map(Range::len).max().unwrap_or(0);
        let mut joined = Matrix::zeros(input.rows, width + input.columns);
        let mut gates = Matrix::zeros(input.rows, weights.columns);
        let mut output = Matrix::zeros(input.rows, width);
        let mut cells = output.zeros_like();
        let mut hidden = Matrix::zeros(sequences, width);
        let mut cell = hidden.zeros_like();
        for rows in &steps {
            for (rank, row) in rows.clone().enumerate() {
                let (state, item) = joined.row_mut(row).split_at_mut(width);
                state.copy_from_slice(hidden.row(rank));
                item.copy_from_slice(input.row(row));
            }
            cells.band_mut(rows.clone()).copy_from_slice(cell.band(0..rows.len()).values);
            apply_linear(gates.band_mut(rows.clone()), joined.band(rows.clone()), weights);
            for (rank, row) in rows.clone().enumerate() {
                advance(simd, gates.row_mut(row), cell.row_mut(rank), hidden.row_mut(rank));
            }
            output.band_mut(rows.clone()).copy_from_slice(hidden.band(0..rows.len()).values);
        }
        (output, Self { steps, sequences, joined, cells, gates })
    }

    /// The gradients of the input and of the weights.
    #[inline(always)]
    fn backward(&self, simd: impl Simd, weights: View, gradient: View) -> [Matrix; 2] {
        let width = gradient.columns;
        let mut layer = LinearBackward::new(weights);
        let mut input_gradient = Matrix::zeros(gradient.rows, self.joined.columns - width);
        // These three have a row for each rank, and are carried from step to step.
        let mut joined_gradient = Matrix::zeros(self.sequences, self.joined.columns);
        let mut cell_gradient = Matrix::zeros(self.sequences, width);
        let mut gate_gradient = Matrix::zeros(self.sequences, weights.columns);
        for rows in self.steps.iter().rev() {
            for (rank, row) in rows.clone().enumerate() {
                let hidden_gradient = &mut joined_gradient.row_mut(rank)[..width];
                add_to(hidden_gradient, gradient.row(row));
                retreat(
                    simd,
                    self.gates.row(row),
                    self.cells.row(row),
                    hidden_gradient,
                    cell_gradient.row_mut(rank),
                    gate_gradient.row_mut(rank),
                );
            }
            let carried = joined_gradient.band_mut(0..rows.len());
            carried.fill(0.0);
            layer.add(carried, self.joined.band(rows.clone()), gate_gradient.band(0..rows.len()));
            for (rank, row) in rows.clone().enumerate() {
                input_gradient.row_mut(row).copy_from_slice(&joined_gradient.row(rank)[width..]);
            }
        }
        [input_gradient, layer.weight_gradient]
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{check_gradients, check_routes_agree};
    use super::*;

    #[test]
    fn gradients_match_finite_differences() {
        let packing = Packing::new(&[2, 4, 1, 4]);
        for direction in [Direction::Forward, Direction::Backward] {
            check_gradients([(11, 2), (6, 12)], |route, [input, weights]| {
                lstm(route, input, weights, &packing, direction)
            });
        }
    }

    #[test]
    fn routes_agree_on_wide_layers() {
        let packing = Packing::new(&[9, 3, 5, 5, 1, 7]);
        for direction in [Direction::Forward, Direction::Backward] {
            check_routes_agree([(30, 16), (52, 140)], |route, [input, weights]| {
                lstm(route, input, weights, &packing, direction)
            });
        }
    }
}
