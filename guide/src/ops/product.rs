//! Products of small matrices, on the calling thread.
//!
//! candle's CPU `matmul` counts the machine's cores on every call (29 µs on two cores) unless an
//! environment variable is set, and shares large products among threads. An LSTM step takes under
//! a microsecond, so the fused operations multiply here instead. As a bonus, a row of a product
//! has the same bits whatever rows are beside it, so a cached embedding equals a fresh one.

use std::array;

use fearless_simd::{Level, dispatch, prelude::*};

use super::matrix::View;

/// Rows that are computed together, so that each load from the right factor is used several times.
const BAND: usize = 4;

/// Rows of both factors that a transposed product takes at once, to keep them in the fastest cache.
const DEPTH: usize = 64;

/// `output += left · right`, with shapes `[m, n] += [m, k] · [k, n]`.
pub(super) fn add_product(output: &mut [f32], left: View, right: View) {
    dispatch!(Level::new(), simd => accumulate(simd, output, Plain(left), right));
}

/// `output += leftᵀ · right`, with shapes `[m, n] += [k, m]ᵀ · [k, n]`.
pub(super) fn add_transposed_product(output: &mut [f32], left: View, right: View) {
    for start in (0..left.rows).step_by(DEPTH) {
        let rows = start..left.rows.min(start + DEPTH);
        let (left, right) = (left.band(rows.clone()), right.band(rows));
        dispatch!(Level::new(), simd => accumulate(simd, output, Transposed(left), right));
    }
}

trait LeftFactor: Copy {
    /// Looks up columns of `ROWS` rows, of which the first is `first`.
    fn columns<const ROWS: usize>(&self, first: usize) -> impl Fn(usize) -> [f32; ROWS];
}

#[derive(Clone, Copy)]
struct Plain<'a>(View<'a>);

impl LeftFactor for Plain<'_> {
    #[inline(always)]
    fn columns<const ROWS: usize>(&self, first: usize) -> impl Fn(usize) -> [f32; ROWS] {
        let mut rows = [self.0.row(first); ROWS];
        for (offset, row) in rows.iter_mut().enumerate() {
            *row = self.0.row(first + offset);
        }
        #[inline(always)]
        move |column| array::from_fn(|row| rows[row][column])
    }
}

#[derive(Clone, Copy)]
struct Transposed<'a>(View<'a>);

impl LeftFactor for Transposed<'_> {
    #[inline(always)]
    fn columns<const ROWS: usize>(&self, first: usize) -> impl Fn(usize) -> [f32; ROWS] {
        #[inline(always)]
        move |column| {
            let column = &self.0.row(column)[first..first + ROWS];
            array::from_fn(|row| column[row])
        }
    }
}

#[inline(always)]
fn accumulate<S: Simd>(simd: S, output: &mut [f32], left: impl LeftFactor, right: View) {
    let rows = output.len() / right.columns;
    let mut tile = Tile { output, left, right, row: 0, column: 0 };
    // The first size of tile in each loop keeps eight sums in flight, which hides their latency.
    while tile.row + BAND <= rows {
        tile.sweep::<S, BAND, 2>(simd);
        tile.sweep::<S, BAND, 1>(simd);
        tile.finish_rows::<BAND>();
    }
    while tile.row < rows {
        tile.sweep::<S, 1, 8>(simd);
        tile.sweep::<S, 1, 2>(simd);
        tile.sweep::<S, 1, 1>(simd);
        tile.finish_rows::<1>();
    }
}

/// A product under way. `row` and `column` are the corner of the next tile of `output`.
struct Tile<'a, Left> {
    output: &'a mut [f32],
    left: Left,
    right: View<'a>,
    row: usize,
    column: usize,
}

impl<Left: LeftFactor> Tile<'_, Left> {
    /// Moves right by tiles of `ROWS` rows and `VECTORS` registers, for as long as they fit.
    #[inline(always)]
    fn sweep<S: Simd, const ROWS: usize, const VECTORS: usize>(&mut self, simd: S) {
        let (stride, width) = (self.right.columns, VECTORS * S::f32s::LEN);
        while self.column + width <= stride {
            let columns = self.column..self.column + width;
            let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; ROWS];
            let left_column = self.left.columns::<ROWS>(self.row);
            for (depth, right_row) in self.right.values.chunks_exact(stride).enumerate() {
                let (factors, right_row) = (left_column(depth), &right_row[columns.clone()]);
                for vector in 0..VECTORS {
                    let lanes = S::f32s::from_slice(
                        simd,
                        &right_row[vector * S::f32s::LEN..][..S::f32s::LEN],
                    );
                    for row in 0..ROWS {
                        sums[row][vector] = lanes.mul_add(factors[row], sums[row][vector]);
                    }
                }
            }
            for (row, sums) in sums.into_iter().enumerate() {
                let output = &mut self.output[(self.row + row) * stride + self.column..][..width];
                for (lanes, sum) in output.chunks_exact_mut(S::f32s::LEN).zip(sums) {
                    (S::f32s::from_slice(simd, lanes) + sum).store_slice(lanes);
                }
            }
            self.column += width;
        }
    }

    /// Computes the columns that are too few to fill a register, and moves down.
    #[inline(always)]
    fn finish_rows<const ROWS: usize>(&mut self) {
        let stride = self.right.columns;
        for column in self.column..stride {
            let mut sums = [0.0; ROWS];
            let left_column = self.left.columns::<ROWS>(self.row);
            for depth in 0..self.right.rows {
                for (sum, factor) in sums.iter_mut().zip(left_column(depth)) {
                    *sum += factor * self.right.values[depth * stride + column];
                }
            }
            for (row, sum) in sums.into_iter().enumerate() {
                self.output[(self.row + row) * stride + column] += sum;
            }
        }
        (self.row, self.column) = (self.row + ROWS, 0);
    }
}
