//! Joins a value that was computed by other means to candle's record of operations.

use candle_core::backend::BackendStorage;
use candle_core::{
    CpuStorage, CudaStorage, CustomOp3, Layout, MetalStorage, Result, Shape, Tensor,
};

/// Returns `value`, which must be untracked, as a differentiable function of one or two `inputs`.
/// `backward` takes the gradient of `value` and returns the gradients of `inputs`.
pub(super) fn with_backward<const INPUTS: usize>(
    value: Tensor,
    inputs: [&Tensor; INPUTS],
    backward: impl Fn(&Tensor) -> Result<[Tensor; INPUTS]> + Send + Sync + 'static,
) -> Result<Tensor> {
    const { assert!(INPUTS == 1 || INPUTS == 2) };
    if !inputs.iter().any(|input| input.track_op()) {
        return Ok(value);
    }
    value.apply_op3(inputs[0], inputs[INPUTS - 1], Identity(backward))
}

/// Copies its first argument, and sends gradients to the others. It needs no kernel on any device.
struct Identity<Backward>(Backward);

macro_rules! copying_forward {
    ($($method:ident: $storage:ty),*) => {$(
        fn $method(
            &self,
            value: &$storage,
            layout: &Layout,
            _: &$storage,
            _: &Layout,
            _: &$storage,
            _: &Layout,
        ) -> Result<($storage, Shape)> {
            Ok((value.try_clone(layout)?, layout.shape().clone()))
        }
    )*};
}

impl<Backward, const INPUTS: usize> CustomOp3 for Identity<Backward>
where
    Backward: Fn(&Tensor) -> Result<[Tensor; INPUTS]>,
{
    fn name(&self) -> &'static str {
        "with-backward"
    }

    copying_forward!(cpu_fwd: CpuStorage, cuda_fwd: CudaStorage, metal_fwd: MetalStorage);

    fn bwd(
        &self,
        _value: &Tensor,
        _first: &Tensor,
        _second: &Tensor,
        _result: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>, Option<Tensor>)> {
        let mut gradients = (self.0)(&gradient.contiguous()?)?.into_iter();
        Ok((None, gradients.next(), gradients.next()))
    }
}
