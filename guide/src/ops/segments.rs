//! Sums, means and maxima over chosen rows of a matrix.

use candle_core::{Result, Tensor};

use super::Route;
use super::autograd::with_backward;
use super::lanes::vectorized;
use super::matrix::{Matrix, View, add_to, read};
use super::padded::{PaddedMax, padded_sum};

/// A list of segments, each a list of rows of some source matrix. A reduction takes the source,
/// `[rows, width]`, to `[segments, width]`, with zeros for an empty segment.
///
/// Invariant: segment `i` is `entries[bounds[i]..bounds[i + 1]]`.
#[derive(Clone, Debug)]
pub(crate) struct Segments {
    bounds: Vec<usize>,
    entries: Vec<u32>,
}

impl<Segment: IntoIterator<Item = usize>> FromIterator<Segment> for Segments {
    fn from_iter<List: IntoIterator<Item = Segment>>(list: List) -> Self {
        let mut segments = Self { bounds: vec![0], entries: Vec::new() };
        for segment in list {
            segments.entries.extend(segment.into_iter().map(|row| row as u32));
            segments.bounds.push(segments.entries.len());
        }
        segments
    }
}

impl Segments {
    /// Segments of the given lengths that take the rows in order.
    pub fn consecutive(lengths: impl IntoIterator<Item = usize>) -> Self {
        let mut end = 0;
        let rows = lengths.into_iter().map(|length| {
            end += length;
            end - length..end
        });
        rows.collect()
    }

    /// `count` segments, from pairs of a segment and one of its rows.
    pub(super) fn grouped(count: usize, pairs: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut groups = vec![Vec::new(); count];
        pairs.for_each(|(segment, row)| groups[segment].push(row));
        groups.into_iter().collect()
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.bounds.windows(2).map(|bounds| &self.entries[bounds[0]..bounds[1]])
    }

    /// Each entry's segment and row.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let segments = self.iter().enumerate();
        segments.flat_map(|(segment, rows)| rows.iter().map(move |&row| (segment, row as usize)))
    }

    pub fn sum(self, route: Route, source: &Tensor) -> Result<Tensor> {
        let source_rows = source.dim(0)?;
        let sums = match route {
            Route::Fused => read([source], |[source]| self.fused_sum(source))?.into_tensor()?,
            Route::Portable => padded_sum(&self, &source.detach())?,
        };
        with_backward(sums, [source], move |gradient| match route {
            Route::Fused => {
                Ok([read([gradient], |[sums]| self.spread(sums, source_rows))?.into_tensor()?])
            }
            Route::Portable => {
                let uses = self.pairs().map(|(segment, row)| (row, segment));
                Ok([padded_sum(&Self::grouped(source_rows, uses), gradient)?])
            }
        })
    }

    pub fn mean(self, route: Route, source: &Tensor) -> Result<Tensor> {
        let shares: Vec<f32> = self.iter().map(|rows| 1.0 / rows.len().max(1) as f32).collect();
        let shares = Tensor::from_vec(shares, ((), 1), source.device())?;
        self.sum(route, source)?.broadcast_mul(&shares)
    }

    pub fn max(&self, route: Route, source: &Tensor) -> Result<Tensor> {
        let (source_rows, width) = source.dims2()?;
        if route == Route::Portable {
            return PaddedMax::new(self, source_rows, source.device())?.apply(source);
        }
        let (maxima, winners) = read([source], |[source]| self.fused_max(source))?;
        with_backward(maxima.into_tensor()?, [source], move |gradient| {
            let mut source_gradient = Matrix::zeros(source_rows, width);
            read([gradient], |[gradient]| {
                for (segment, winners) in winners.chunks_exact(width).enumerate() {
                    for (column, &row) in winners.iter().enumerate() {
                        if row != NO_WINNER {
                            source_gradient.row_mut(row as usize)[column] +=
                                gradient.row(segment)[column];
                        }
                    }
                }
            })?;
            Ok([source_gradient.into_tensor()?])
        })
    }

    fn fused_sum(&self, source: View) -> Matrix {
        let mut sums = Matrix::zeros(self.iter().len(), source.columns);
        self.for_each_pair(|segment, row| add_to(sums.row_mut(segment), source.row(row)));
        sums
    }

    /// The transpose of `fused_sum`: adds each segment's value to all of its rows.
    fn spread(&self, values: View, source_rows: usize) -> Matrix {
        let mut sums = Matrix::zeros(source_rows, values.columns);
        self.for_each_pair(|segment, row| add_to(sums.row_mut(row), values.row(segment)));
        sums
    }

    /// The maxima, and the row that each came from.
    fn fused_max(&self, source: View) -> (Matrix, Vec<u32>) {
        let width = source.columns;
        let mut maxima = Matrix::zeros(self.iter().len(), width);
        let mut winners = vec![NO_WINNER; maxima.values.len()];
        for (segment, _) in self.iter().enumerate().filter(|(_, rows)| !rows.is_empty()) {
            maxima.row_mut(segment).fill(f32::NEG_INFINITY);
        }
        self.for_each_pair(
            #[inline(always)]
            |segment, row| {
                let winners = &mut winners[segment * width..][..width];
                keep_greater(maxima.row_mut(segment), winners, source.row(row), row as u32);
            },
        );
        (maxima, winners)
    }

    #[inline(always)]
    fn for_each_pair(&self, mut visit: impl FnMut(usize, usize)) {
        vectorized(
            #[inline(always)]
            || {
                for (segment, rows) in self.iter().enumerate() {
                    for &row in rows {
                        visit(segment, row as usize);
                    }
                }
            },
        );
    }
}

/// The winner of a maximum that no entrant has raised.
pub(super) const NO_WINNER: u32 = u32::MAX;

/// Raises `maxima` to `values`, and records `entrant` as the winner wherever it does.
#[inline(always)]
pub(super) fn keep_greater(maxima: &mut [f32], winners: &mut [u32], values: &[f32], entrant: u32) {
    for ((maximum, winner), &value) in maxima.iter_mut().zip(winners).zip(values) {
        let wins = value > *maximum;
        *maximum = if wins { value } else { *maximum };
        *winner = if wins { entrant } else { *winner };
    }
}

#[cfg(test)]
mod tests {
    use candle_core::Device;

    use super::super::testing::{ROUTES, check_gradients};
    use super::*;

    /// Has an empty segment, a repeated row, shared rows and an unused row.
    fn ragged() -> Segments {
        [vec![0, 2, 1], vec![], vec![4], vec![2, 2], vec![0, 1, 2, 4, 5]].into_iter().collect()
    }

    #[test]
    fn reductions_have_the_expected_values() -> Result<()> {
        let source = Tensor::from_slice(&[-1f32, -5., -3., 9., -2., 1.], (6, 1), &Device::Cpu)?;
        let values = |result: Result<Tensor>| result?.flatten_all()?.to_vec1::<f32>();
        for route in ROUTES {
            assert_eq!(values(ragged().sum(route, &source))?, [-9., 0., -2., -6., -10.]);
            assert_eq!(values(ragged().mean(route, &source))?, [-3., 0., -2., -3., -2.]);
            assert_eq!(values(ragged().max(route, &source))?, [-1., 0., -2., -3., 1.]);
        }
        Ok(())
    }

    #[test]
    fn gradients_match_finite_differences() {
        check_gradients([(6, 5)], |route, [source]| ragged().sum(route, source));
        check_gradients([(6, 5)], |route, [source]| ragged().mean(route, source));
        check_gradients([(6, 5)], |route, [source]| ragged().max(route, source));
    }
}
