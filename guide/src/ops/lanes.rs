//! Vector instructions for the fused operations.
//!
//! Only code that is inlined into [`vectorized`] or `dispatch!` is compiled for the instructions
//! that they find, hence `#[inline(always)]` on the kernels and on what they call.

use fearless_simd::{Level, dispatch, prelude::*};

/// Runs `kernel`, compiled for the widest vector instructions that this CPU has.
#[inline(always)]
pub(super) fn vectorized<Output>(kernel: impl FnOnce() -> Output) -> Output {
    dispatch!(Level::new(), _ => kernel())
}

/// One register's worth of columns, of which the last few may lie beyond the end of a row.
///
/// The compiler vectorises simple loops itself, but not those that write several short rows.
#[derive(Clone, Copy)]
pub(super) struct Lanes<S> {
    simd: S,
    start: usize,
}

impl<S: Simd> Lanes<S> {
    /// Covers a row of `width` columns.
    #[inline(always)]
    pub fn across(simd: S, width: usize) -> impl Iterator<Item = Self> {
        (0..width.div_ceil(S::f32s::LEN))
            .map(move |index| Self { simd, start: index * S::f32s::LEN })
    }

    #[inline(always)]
    pub fn load(self, row: &[f32]) -> S::f32s {
        let rest = &row[self.start..];
        if let Some(lanes) = rest.get(..S::f32s::LEN) {
            return S::f32s::from_slice(self.simd, lanes);
        }
        let mut padded = S::f32s::splat(self.simd, 0.0);
        padded.as_mut_slice()[..rest.len()].copy_from_slice(rest);
        padded
    }

    #[inline(always)]
    pub fn store(self, row: &mut [f32], vector: S::f32s) {
        let rest = &mut row[self.start..];
        match rest.get_mut(..S::f32s::LEN) {
            Some(lanes) => vector.store_slice(lanes),
            None => rest.copy_from_slice(&vector.to_array().as_ref()[..rest.len()]),
        }
    }
}
