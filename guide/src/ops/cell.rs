//! The arithmetic of one LSTM step for one sequence, on the CPU.
//!
//! ```text
//! cell   = sigmoid(keep + 1) * cell + sigmoid(admit) * tanh(proposal)
//! hidden = sigmoid(emit) * tanh(cell)
//! ```

use fearless_simd::prelude::*;

use super::lanes::Lanes;

/// A row of gates has a block of columns for each of `admit`, `keep`, `emit` and `proposal`.
pub(crate) const GATES: usize = 4;

/// Makes an untrained cell remember rather than forget.
pub(super) const KEEP_BIAS: f32 = 1.0;

/// Activates `gates` in place, and updates `cell` and `hidden` from them.
#[inline(always)]
pub(super) fn advance<S: Simd>(simd: S, gates: &mut [f32], cell: &mut [f32], hidden: &mut [f32]) {
    for lanes in Lanes::across(simd, cell.len()) {
        let [admit, keep, emit, proposal] = load_gates(lanes, gates);
        let (admit, keep) = (sigmoid::<S>(admit), sigmoid::<S>(keep + KEEP_BIAS));
        let (emit, proposal) = (sigmoid::<S>(emit), tanh::<S>(proposal));
        store_gates(lanes, gates, [admit, keep, emit, proposal]);
        let next_cell = keep * lanes.load(cell) + admit * proposal;
        lanes.store(cell, next_cell);
        lanes.store(hidden, emit * tanh::<S>(next_cell));
    }
}

/// The backward pass of [`advance`], from its activated `gates` and the `cell` before it. Writes
/// `gate_gradient`, and takes `cell_gradient` from after the step to before it.
#[inline(always)]
pub(super) fn retreat<S: Simd>(
    simd: S,
    gates: &[f32],
    cell: &[f32],
    hidden_gradient: &[f32],
    cell_gradient: &mut [f32],
    gate_gradient: &mut [f32],
) {
    let one = S::f32s::splat(simd, 1.0);
    for lanes in Lanes::across(simd, cell.len()) {
        let [admit, keep, emit, proposal] = load_gates(lanes, gates);
        let (cell, to_hidden) = (lanes.load(cell), lanes.load(hidden_gradient));
        let squashed = tanh::<S>(keep * cell + admit * proposal);
        let to_cell = lanes.load(cell_gradient) + to_hidden * emit * (one - squashed * squashed);
        let to_gates = [
            to_cell * proposal * admit * (one - admit),
            to_cell * cell * keep * (one - keep),
            to_hidden * squashed * emit * (one - emit),
            to_cell * admit * (one - proposal * proposal),
        ];
        store_gates(lanes, gate_gradient, to_gates);
        lanes.store(cell_gradient, to_cell * keep);
    }
}

#[inline(always)]
fn load_gates<S: Simd>(lanes: Lanes<S>, gates: &[f32]) -> [S::f32s; GATES] {
    let width = gates.len() / GATES;
    let block = |gate: usize| &gates[gate * width..][..width];
    [lanes.load(block(0)), lanes.load(block(1)), lanes.load(block(2)), lanes.load(block(3))]
}

#[inline(always)]
fn store_gates<S: Simd>(lanes: Lanes<S>, gates: &mut [f32], vectors: [S::f32s; GATES]) {
    let width = gates.len() / GATES;
    for (gate, &vector) in vectors.iter().enumerate() {
        lanes.store(&mut gates[gate * width..][..width], vector);
    }
}

/// Lambert's continued fraction, cut after nine terms: within 1e-5 of the exact function.
#[inline(always)]
fn tanh<S: Simd>(value: S::f32s) -> S::f32s {
    /// Where the fraction is about to reach 1.
    const SATURATION: f32 = 6.29;
    let value = value.max(-SATURATION).min(SATURATION);
    let square = value * value;
    let odd = (square + 990.).mul_add(square, 135_135.).mul_add(square, 4_729_725.);
    let even = square.mul_add(45., 13_860.).mul_add(square, 945_945.).mul_add(square, 16_216_200.);
    value * odd.mul_add(square, 34_459_425.) / even.mul_add(square, 34_459_425.)
}

#[inline(always)]
fn sigmoid<S: Simd>(value: S::f32s) -> S::f32s {
    tanh::<S>(value * 0.5).mul_add(0.5, 0.5)
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    fn scalar_tanh<S: Simd>(simd: S, value: f32) -> f32 {
        tanh::<S>(S::f32s::splat(simd, value))[0]
    }

    #[test]
    fn tanh_is_close_to_the_exact_one() {
        for value in (-2000..2000).map(|step| step as f32 / 100.0) {
            let found = dispatch!(Level::new(), simd => scalar_tanh(simd, value));
            assert!((found - value.tanh()).abs() < 1e-5, "at {value}");
        }
    }
}
