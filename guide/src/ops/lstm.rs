//! One direction of one LSTM layer, over a packed batch of sequences.
//!
//! ```text
//! [admit, keep, emit, proposal] = linear([hidden, input])
//! cell   = sigmoid(keep + 1) * cell + sigmoid(admit) * tanh(proposal)
//! hidden = sigmoid(emit) * tanh(cell)
//! ```

use std::ops::Range;

use candle_core::{DType, Result, Tensor};

use super::autograd::with_backward;
use super::linear::{LinearBackward, apply_linear};
use super::matrix::{Matrix, View, add_to, read, vectorized};
use super::{Direction, Packing, Route, linear};

/// The blocks of columns in an LSTM's weights.
pub(crate) const GATES: usize = 4;

/// Makes an untrained cell remember rather than forget.
const KEEP_BIAS: f32 = 1.0;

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
    let (output, trace) = read([input, weights], |[input, weights]| {
        vectorized(
            #[inline(always)]
            || Trace::forward(input, weights, steps),
        )
    })?;
    let saved = weights.detach();
    with_backward(output.into_tensor()?, [input, weights], move |gradient| {
        let [input_gradient, weight_gradient] = read([&saved, gradient], |[weights, gradient]| {
            vectorized(
                #[inline(always)]
                || trace.backward(weights, gradient),
            )
        })?;
        Ok([input_gradient.into_tensor()?, weight_gradient.into_tensor()?])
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
    fn forward(input: View, weights: View, steps: Vec<Range<usize>>) -> (Matrix, Self) {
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
                activate(gates.row_mut(row), width);
                advance(cell.row_mut(rank), hidden.row_mut(rank), gates.row(row));
            }
            output.band_mut(rows.clone()).copy_from_slice(hidden.band(0..rows.len()).values);
        }
        (output, Self { steps, sequences, joined, cells, gates })
    }

    /// The gradients of the input and of the weights.
    #[inline(always)]
    fn backward(&self, weights: View, gradient: View) -> [Matrix; 2] {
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
                    split_gates_mut(gate_gradient.row_mut(rank), width),
                    cell_gradient.row_mut(rank),
                    hidden_gradient,
                    self.gates.row(row),
                    self.cells.row(row),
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

#[inline(always)]
fn split_gates(gates: &[f32], width: usize) -> [&[f32]; GATES] {
    std::array::from_fn(|gate| &gates[gate * width..][..width])
}

#[inline(always)]
fn split_gates_mut(gates: &mut [f32], width: usize) -> [&mut [f32]; GATES] {
    let (admit, rest) = gates.split_at_mut(width);
    let (keep, rest) = rest.split_at_mut(width);
    let (emit, rest) = rest.split_at_mut(width);
    [admit, keep, emit, &mut rest[..width]]
}

#[inline(always)]
fn activate(gates: &mut [f32], width: usize) {
    let [admit, keep, emit, proposal] = split_gates_mut(gates, width);
    for unit in 0..width {
        admit[unit] = sigmoid(admit[unit]);
        keep[unit] = sigmoid(keep[unit] + KEEP_BIAS);
        emit[unit] = sigmoid(emit[unit]);
        proposal[unit] = tanh(proposal[unit]);
    }
}

/// Updates one sequence's state from its activated gates.
#[inline(always)]
fn advance(cell: &mut [f32], hidden: &mut [f32], gates: &[f32]) {
    let width = cell.len();
    let ([admit, keep, emit, proposal], hidden) = (split_gates(gates, width), &mut hidden[..width]);
    for unit in 0..width {
        cell[unit] = keep[unit] * cell[unit] + admit[unit] * proposal[unit];
        hidden[unit] = emit[unit] * tanh(cell[unit]);
    }
}

/// The backward pass of `activate` and `advance`. Writes the gradients of the gates, and takes
/// `cell_gradient` from the cell after the item to the one before it.
#[inline(always)]
fn retreat(
    [to_admit, to_keep, to_emit, to_proposal]: [&mut [f32]; GATES],
    cell_gradient: &mut [f32],
    hidden_gradient: &[f32],
    gates: &[f32],
    previous_cell: &[f32],
) {
    let width = to_admit.len();
    let [admit, keep, emit, proposal] = split_gates(gates, width);
    let (cell_gradient, hidden_gradient) = (&mut cell_gradient[..width], &hidden_gradient[..width]);
    for (unit, &previous) in previous_cell[..width].iter().enumerate() {
        let (admit, keep, emit, proposal) = (admit[unit], keep[unit], emit[unit], proposal[unit]);
        let squashed = tanh(keep * previous + admit * proposal);
        let to_hidden = hidden_gradient[unit];
        let to_cell = cell_gradient[unit] + to_hidden * emit * (1.0 - squashed * squashed);
        to_admit[unit] = to_cell * proposal * admit * (1.0 - admit);
        to_keep[unit] = to_cell * previous * keep * (1.0 - keep);
        to_emit[unit] = to_hidden * squashed * emit * (1.0 - emit);
        to_proposal[unit] = to_cell * admit * (1.0 - proposal * proposal);
        cell_gradient[unit] = to_cell * keep;
    }
}

/// Lambert's continued fraction, cut after nine terms. Unlike `f32::tanh`, it vectorises.
#[inline(always)]
fn tanh(value: f32) -> f32 {
    /// Where the fraction is about to reach 1.
    const SATURATION: f32 = 6.29;
    let value = value.clamp(-SATURATION, SATURATION);
    let square = value * value;
    let odd = (((square + 990.) * square + 135_135.) * square + 4_729_725.) * square;
    let even = (((45. * square + 13_860.) * square + 945_945.) * square + 16_216_200.) * square;
    value * (odd + 34_459_425.) / (even + 34_459_425.)
}

#[inline(always)]
fn sigmoid(value: f32) -> f32 {
    0.5 + 0.5 * tanh(0.5 * value)
}

#[cfg(test)]
mod tests {
    use super::super::testing::{check_gradients, check_routes_agree};
    use super::*;

    #[test]
    fn tanh_is_close_to_the_exact_one() {
        for value in (-2000..2000).map(|step| step as f32 / 100.0) {
            assert!((tanh(value) - value.tanh()).abs() < 1e-5, "at {value}");
        }
    }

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
