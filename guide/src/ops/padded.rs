//! Reductions over segments by gathers alone, in both directions.
//!
//! Scattering with `index_add`, as the backward pass of `index_select` does, is serial on a GPU.
//! Here segments are padded to one length, gathered, and reduced along an axis.

use std::collections::BTreeMap;
use std::sync::Arc;

use candle_core::{DType, Device, Result, Tensor};

use super::Segments;
use super::autograd::with_backward;

/// The index that `index_select` reads as a row of zeros.
pub(crate) const ZERO_ROW: u32 = u32::MAX;

/// Segments in buckets of similar length, so that one long segment does not pad all the others.
struct Buckets {
    /// Each bucket's padded length, and its rows, `[segments * length]`.
    buckets: Vec<(usize, Tensor)>,
    /// Where each segment is when the buckets are laid end to end.
    places: Tensor,
}

impl Buckets {
    /// `padding` gives a row that leaves the reduction of a segment unchanged.
    fn new(segments: &Segments, padding: fn(&[u32]) -> u32, device: &Device) -> Result<Self> {
        let mut by_length = BTreeMap::<usize, Vec<_>>::new();
        for (segment, rows) in segments.iter().enumerate() {
            by_length.entry(rows.len().next_power_of_two()).or_default().push((segment, rows));
        }
        let mut places = vec![0; segments.iter().len()];
        for (place, (segment, _)) in by_length.values().flatten().enumerate() {
            places[*segment] = place as u32;
        }
        let mut buckets = Vec::new();
        for (length, members) in by_length {
            let mut padded = Vec::with_capacity(members.len() * length);
            for (_, rows) in members {
                padded.extend(rows);
                padded.extend(std::iter::repeat_n(padding(rows), length - rows.len()));
            }
            buckets.push((length, Tensor::new(padded, device)?));
        }
        Ok(Self { buckets, places: Tensor::new(places, device)? })
    }

    fn for_sum(segments: &Segments, device: &Device) -> Result<Self> {
        Self::new(segments, |_| ZERO_ROW, device)
    }

    fn for_max(segments: &Segments, device: &Device) -> Result<Self> {
        Self::new(segments, |rows| rows.first().copied().unwrap_or(ZERO_ROW), device)
    }

    /// `reduction` is given `[segments, length, width]` and the middle axis.
    fn reduce(
        &self,
        source: &Tensor,
        reduction: fn(&Tensor, usize) -> Result<Tensor>,
    ) -> Result<Tensor> {
        let width = source.dim(1)?;
        let reduced = self.buckets.iter().map(|(length, rows)| {
            reduction(&source.index_select(rows, 0)?.reshape(((), *length, width))?, 1)
        });
        Tensor::cat(&reduced.collect::<Result<Vec<_>>>()?, 0)?.index_select(&self.places, 0)
    }
}

/// The sums of an untracked `source`.
pub(super) fn padded_sum(segments: &Segments, source: &Tensor) -> Result<Tensor> {
    Buckets::for_sum(segments, source.device())?.reduce(source, Tensor::sum)
}

/// The indices for differentiable maxima over fixed segments, kept on the device for repeated use.
/// An entry is one occurrence of a row in a segment.
pub(super) struct PaddedMax {
    rows_by_segment: Buckets,
    entries_by_segment: Buckets,
    entries_by_row: Buckets,
    entry_segments: Tensor,
    entry_rows: Tensor,
}

impl PaddedMax {
    pub fn new(segments: &Segments, source_rows: usize, device: &Device) -> Result<Arc<Self>> {
        let (mut entry_segments, mut entry_rows): (Vec<u32>, Vec<u32>) =
            segments.pairs().map(|(segment, row)| (segment as u32, row as u32)).unzip();
        let by_segment = Segments::consecutive(segments.iter().map(<[u32]>::len));
        let uses = segments.pairs().enumerate().map(|(entry, (_, row))| (row, entry));
        let by_row = Segments::grouped(source_rows, uses);
        // A spare entry, since a GPU cannot launch a kernel on an empty tensor.
        entry_segments.push(ZERO_ROW);
        entry_rows.push(ZERO_ROW);
        Ok(Arc::new(Self {
            rows_by_segment: Buckets::for_max(segments, device)?,
            entries_by_segment: Buckets::for_sum(&by_segment, device)?,
            entries_by_row: Buckets::for_sum(&by_row, device)?,
            entry_segments: Tensor::new(entry_segments, device)?,
            entry_rows: Tensor::new(entry_rows, device)?,
        }))
    }

    pub fn apply(self: &Arc<Self>, source: &Tensor) -> Result<Tensor> {
        let (indices, values) = (Arc::clone(self), source.detach());
        let maxima = self.rows_by_segment.reduce(&values, Tensor::max)?;
        with_backward(maxima.clone(), [source], move |gradient| {
            Ok([indices.backward(&values, &maxima, gradient)?])
        })
    }

    /// Entries that tie for a maximum share its gradient.
    fn backward(&self, source: &Tensor, maxima: &Tensor, gradient: &Tensor) -> Result<Tensor> {
        let entries = source.index_select(&self.entry_rows, 0)?;
        let wins = entries.eq(&maxima.index_select(&self.entry_segments, 0)?)?;
        let wins = wins.to_dtype(DType::F32)?;
        let ties = self.entries_by_segment.reduce(&wins, Tensor::sum)?.maximum(1f32)?;
        let shares = (gradient / ties)?.index_select(&self.entry_segments, 0)?;
        self.entries_by_row.reduce(&(shares * wins)?, Tensor::sum)
    }
}
