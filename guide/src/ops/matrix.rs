//! Row-major matrices in ordinary memory, on which the fused operations work.

use std::ops::{Deref, Range};

use candle_core::{Device, Result, Storage, StorageRef, Tensor, bail};

/// Invariant: `columns` is positive, and `values` holds `rows * columns` numbers.
#[derive(Clone, Copy)]
pub(super) struct Matrix<Values = Vec<f32>> {
    pub values: Values,
    pub rows: usize,
    pub columns: usize,
}

/// A borrowed matrix.
pub(super) type View<'a> = Matrix<&'a [f32]>;

impl<Values: Deref<Target = [f32]>> Matrix<Values> {
    pub fn view(&self) -> View<'_> {
        Matrix { values: &self.values, rows: self.rows, columns: self.columns }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.columns..][..self.columns]
    }

    /// Some consecutive rows.
    pub fn band(&self, rows: Range<usize>) -> View<'_> {
        let values = &self.values[rows.start * self.columns..rows.end * self.columns];
        Matrix { values, rows: rows.len(), columns: self.columns }
    }

    pub fn to_matrix(&self) -> Matrix {
        Matrix { values: self.values.to_vec(), rows: self.rows, columns: self.columns }
    }

    pub fn zeros_like(&self) -> Matrix {
        Matrix::zeros(self.rows, self.columns)
    }
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { values: vec![0.0; rows * columns], rows, columns }
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.columns..][..self.columns]
    }

    /// The values of some consecutive rows.
    pub fn band_mut(&mut self, rows: Range<usize>) -> &mut [f32] {
        &mut self.values[rows.start * self.columns..rows.end * self.columns]
    }

    pub fn into_tensor(self) -> Result<Tensor> {
        Tensor::from_vec(self.values, (self.rows, self.columns), &Device::Cpu)
    }
}

/// Calls `reader` on the contents of CPU tensors, without copying them.
pub(super) fn read<const COUNT: usize, Output>(
    tensors: [&Tensor; COUNT],
    reader: impl FnOnce([View<'_>; COUNT]) -> Output,
) -> Result<Output> {
    let guards = tensors.map(|tensor| tensor.storage_and_layout().0);
    let mut views = [Matrix { values: &[][..], rows: 0, columns: 1 }; COUNT];
    for (index, tensor) in tensors.into_iter().enumerate() {
        views[index] = view(tensor, &guards[index])?;
    }
    Ok(reader(views))
}

fn view<'a>(tensor: &Tensor, storage: &'a StorageRef<'_>) -> Result<View<'a>> {
    let (rows, columns) = tensor.dims2()?;
    let (Storage::Cpu(storage), Some((start, end))) =
        (&**storage, tensor.layout().contiguous_offsets())
    else {
        bail!("a fused operation needs a contiguous tensor on the CPU")
    };
    Ok(Matrix { values: &storage.as_slice()?[start..end], rows, columns })
}

#[inline(always)]
pub(super) fn add_to(sums: &mut [f32], addends: &[f32]) {
    for (sum, addend) in sums.iter_mut().zip(addends) {
        *sum += addend;
    }
}
