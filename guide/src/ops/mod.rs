//! The differentiable operations that the networks are made of.
//!
//! Each has two implementations, chosen by [`Route`], which the tests compare. Every tensor
//! here is a contiguous matrix of `f32`.

mod autograd;
mod cell;
mod lanes;
mod linear;
mod lstm;
mod matrix;
mod messages;
mod packing;
mod padded;
mod product;
mod segments;
#[cfg(test)]
pub(crate) mod testing;

pub(crate) use cell::GATES;
pub(crate) use linear::linear;
pub(crate) use lstm::lstm;
pub(crate) use messages::{Edges, pass_messages};
pub(crate) use packing::{Direction, Packing};
pub(crate) use padded::ZERO_ROW;
pub(crate) use segments::Segments;

/// Which implementation of an operation runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    /// Loops over slices, with a backward pass written out. For the CPU only.
    Fused,
    /// Ordinary tensor operations, for any device.
    Portable,
}

impl Route {
    /// The faster route on `device`.
    pub(crate) fn on(device: &candle_core::Device) -> Self {
        if device.is_cpu() { Self::Fused } else { Self::Portable }
    }
}
