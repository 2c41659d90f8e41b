//! Checks that apply to every operation.

use candle_core::{Device, Result, Tensor, Var};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Route;

pub(super) const ROUTES: [Route; 2] = [Route::Fused, Route::Portable];

fn random(shape: (usize, usize), seed: usize) -> Tensor {
    let mut generator = ChaCha8Rng::seed_from_u64(seed as u64);
    let values = (0..shape.0 * shape.1).map(|_| generator.random_range(-0.7f32..0.7));
    Tensor::from_vec(values.collect(), shape, &Device::Cpu).unwrap()
}

fn values(tensor: &Tensor) -> Vec<f32> {
    tensor.flatten_all().unwrap().to_vec1().unwrap()
}

/// A scalar that depends on each element of `output` in a different way.
fn project(output: &Tensor) -> Tensor {
    (output * random(output.dims2().unwrap(), 99)).unwrap().sum_all().unwrap()
}

pub(crate) fn assert_close(actual: &Tensor, expected: &Tensor, tolerance: f32) {
    assert_eq!(actual.dims(), expected.dims());
    for (index, (actual, expected)) in values(actual).iter().zip(values(expected)).enumerate() {
        let allowed = tolerance * (1.0 + expected.abs());
        assert!((actual - expected).abs() <= allowed, "element {index}: {actual} != {expected}");
    }
}

/// Compares the values and gradients of the two routes on random inputs, and returns the inputs
/// with their gradients.
pub(super) fn check_routes_agree<const COUNT: usize>(
    shapes: [(usize, usize); COUNT],
    operation: impl Fn(Route, [&Tensor; COUNT]) -> Result<Tensor>,
) -> ([Tensor; COUNT], [Tensor; COUNT]) {
    let inputs: [Tensor; COUNT] = std::array::from_fn(|index| random(shapes[index], index));
    let [(fused, gradients), (portable, portable_gradients)] = ROUTES.map(|route| {
        let variables = inputs.each_ref().map(|input| Var::from_tensor(input).unwrap());
        let output = operation(route, variables.each_ref().map(Var::as_tensor)).unwrap();
        let mut gradients = project(&output).backward().unwrap();
        (output, variables.map(|variable| gradients.remove(&variable).unwrap()))
    });
    assert_close(&fused, &portable, 1e-4);
    for (fused, portable) in gradients.iter().zip(&portable_gradients) {
        assert_close(fused, portable, 1e-4);
    }
    (inputs, gradients)
}

/// Checks that the routes agree, and that their gradients match central differences.
pub(super) fn check_gradients<const COUNT: usize>(
    shapes: [(usize, usize); COUNT],
    operation: impl Fn(Route, [&Tensor; COUNT]) -> Result<Tensor>,
) {
    const STEP: f32 = 1e-3;
    let (inputs, gradients) = check_routes_agree(shapes, &operation);
    for (index, input) in inputs.iter().enumerate() {
        let nudged = |element: usize, step: f32| {
            let (mut inputs, mut elements) = (inputs.clone(), values(input));
            elements[element] += step;
            inputs[index] = Tensor::from_vec(elements, input.shape(), &Device::Cpu).unwrap();
            values(&project(&operation(Route::Fused, inputs.each_ref()).unwrap()))[0]
        };
        let slopes = (0..input.elem_count())
            .map(|element| (nudged(element, STEP) - nudged(element, -STEP)) / (2.0 * STEP));
        let slopes = Tensor::from_vec(slopes.collect(), input.shape(), &Device::Cpu).unwrap();
        assert_close(&gradients[index], &slopes, 1e-3);
    }
}
