//! A safetensors file with one entry of metadata: eight bytes that give the length of a JSON
//! header, the header, and the tensors' data.
//!
//! The framing is checked here, because the library reports a truncated file and a foreign one
//! with the same errors.

use std::collections::HashMap;

use candle_core::{DType, Device, Tensor};
use safetensors::tensor::{Metadata, TensorInfo};

use super::FileError;
use crate::{NetworkError, Tensors};

/// The only entry, since the library writes several in an order that varies from run to run.
const METADATA_KEY: &str = "annai";

/// The library's own limit. Any eight bytes of text read as a greater length.
const MAX_HEADER_BYTES: u64 = 100_000_000;

/// The bytes that give the header's length.
const PREFIX_BYTES: usize = size_of::<u64>();

/// How the header of every guide file begins.
const HEADER_START: &[u8] = br#"{"__metadata__":{"annai":"#;

pub(super) fn encode(metadata: String, tensors: Tensors) -> Result<Vec<u8>, FileError> {
    let mut on_cpu = Vec::new();
    for (name, tensor) in tensors {
        if !is_supported(tensor.dtype(), tensor.dims()) {
            return Err(FileError::UnsupportedTensor(name));
        }
        on_cpu.push((name, tensor.to_device(&Device::Cpu).map_err(NetworkError::from)?));
    }
    Ok(safetensors::serialize(on_cpu, Some(HashMap::from([(METADATA_KEY.to_owned(), metadata)])))?)
}

/// An empty tensor's other dimensions are not bounded by the file's size, and could overflow.
fn is_supported(dtype: DType, shape: &[usize]) -> bool {
    matches!(dtype, DType::F32 | DType::F64 | DType::U8 | DType::U32 | DType::I64)
        && (shape == [0] || !shape.contains(&0))
}

/// Invariant: the tensors that `header` describes fill `data` exactly.
pub(super) struct Container<'a> {
    header: Metadata,
    data: &'a [u8],
}

impl<'a> Container<'a> {
    pub fn decode(bytes: &'a [u8]) -> Result<Self, FileError> {
        let (header, data) = split_header(bytes)?;
        let header: Metadata = serde_json::from_slice(header).map_err(|_| FileError::NotAGuide)?;
        let container = Self { header, data };
        container.metadata()?;
        let found = bytes.len() as u64;
        let data_start = found - data.len() as u64;
        let expected = data_start.saturating_add(container.header.data_len() as u64);
        match found.checked_sub(expected) {
            None => Err(FileError::Truncated { found, expected }),
            Some(0) => Ok(container),
            Some(excess) => Err(FileError::TrailingBytes(excess)),
        }
    }

    pub fn metadata(&self) -> Result<&str, FileError> {
        let entries = self.header.metadata().as_ref();
        Ok(entries.and_then(|entries| entries.get(METADATA_KEY)).ok_or(FileError::NotAGuide)?)
    }

    /// Allocates no more than the size of the file.
    pub fn tensors(&self) -> Result<Tensors, FileError> {
        let described = self.header.tensors().into_iter();
        described.map(|(name, info)| self.tensor(&name, info).map(|found| (name, found))).collect()
    }

    fn tensor(&self, name: &str, info: &TensorInfo) -> Result<Tensor, FileError> {
        let dtype = DType::try_from(info.dtype).ok();
        let Some(dtype) = dtype.filter(|&dtype| is_supported(dtype, &info.shape)) else {
            return Err(FileError::UnsupportedTensor(name.to_owned()));
        };
        let bytes = &self.data[info.data_offsets.0..info.data_offsets.1];
        let tensor = Tensor::from_raw_buffer(bytes, dtype, &info.shape, &Device::Cpu);
        Ok(tensor.map_err(NetworkError::from)?)
    }
}

fn split_header(bytes: &[u8]) -> Result<(&[u8], &[u8]), FileError> {
    let (prefix, rest) = bytes.split_first_chunk::<PREFIX_BYTES>().ok_or(FileError::NotAGuide)?;
    let length = u64::from_le_bytes(*prefix);
    if length > MAX_HEADER_BYTES {
        return Err(FileError::NotAGuide);
    }
    rest.split_at_checked(length as usize).ok_or_else(|| {
        if rest.iter().zip(HEADER_START).all(|(found, expected)| found == expected) {
            let expected = PREFIX_BYTES as u64 + length;
            FileError::Truncated { found: bytes.len() as u64, expected }
        } else {
            FileError::NotAGuide
        }
    })
}
