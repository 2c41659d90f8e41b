//! A safetensors file with one entry of metadata: eight bytes that give the length of a JSON
//! header, the header, and the tensors' data. One of the tensors is a checksum of all else.
//!
//! The framing is checked here, because the library reports a truncated file and a foreign one
//! with the same errors.

use std::collections::HashMap;

use candle_core::{DType, Device, Tensor};
use safetensors::tensor::{Metadata, TensorInfo, View};
use serde::Deserialize;

use super::FileError;
use crate::{NetworkError, Tensors};

/// The format that is written, and the newest that is read. Format 1 has no checksum.
pub(super) const FORMAT: u64 = 2;

const CHECKSUM: &str = "checksum";

/// The only entry, since the library writes several in an order that varies from run to run.
const METADATA_KEY: &str = "annai";

/// The library's own limit. Any eight bytes of text read as a greater length.
const MAX_HEADER_BYTES: u64 = 100_000_000;

/// The bytes that give the header's length.
const PREFIX_BYTES: usize = size_of::<u64>();

/// How the header of every guide file begins.
const HEADER_START: &[u8] = br#"{"__metadata__":{"annai":"#;

/// The part of the metadata that every format has.
#[derive(Deserialize)]
struct Version {
    format: u64,
}

/// What a file holds. Once read, the tensors are on the CPU.
pub(super) struct Container {
    pub(super) metadata: String,
    pub(super) tensors: Tensors,
}

impl Container {
    pub(super) fn encode(mut self) -> Result<Vec<u8>, FileError> {
        for (name, tensor) in &mut self.tensors {
            if !is_supported(tensor.dtype(), tensor.dims()) {
                return Err(FileError::UnsupportedTensor(name.clone()));
            }
            *tensor = tensor.to_device(&Device::Cpu).map_err(NetworkError::from)?;
        }
        let checksum = Tensor::new(self.checksum(), &Device::Cpu).map_err(NetworkError::from)?;
        self.tensors.insert(CHECKSUM.into(), checksum);
        let entries = HashMap::from([(METADATA_KEY.to_owned(), self.metadata)]);
        Ok(safetensors::serialize(self.tensors, Some(entries))?)
    }

    /// Allocates no more than the size of the file.
    pub(super) fn decode(bytes: &[u8]) -> Result<Self, FileError> {
        let (header, data) = split_header(bytes)?;
        let unreadable = || {
            if header.starts_with(HEADER_START) { FileError::Damaged } else { FileError::NotAGuide }
        };
        let header: Metadata = serde_json::from_slice(header).map_err(|_| unreadable())?;
        let metadata = header.metadata().as_ref().and_then(|entries| entries.get(METADATA_KEY));
        let metadata = metadata.ok_or(FileError::NotAGuide)?.clone();
        check_length(bytes, data, &header)?;
        let Version { format } = serde_json::from_str(&metadata)?;
        if format > FORMAT {
            return Err(FileError::NewerFormat { found: format, supported: FORMAT });
        }
        let tensors = header.tensors().into_iter();
        let tensors =
            tensors.map(|(name, info)| tensor(&name, info, data).map(|read| (name, read)));
        Self { metadata, tensors: tensors.collect::<Result<_, _>>()? }.verified(format)
    }

    fn verified(mut self, format: u64) -> Result<Self, FileError> {
        match self.tensors.remove(CHECKSUM) {
            None if format == 1 => Ok(self),
            Some(stored) if stored.to_scalar().ok() == Some(self.checksum()) => Ok(self),
            _ => Err(FileError::Damaged),
        }
    }

    /// The CRC-32 of the metadata, and of the name, type, shape and data of each tensor. So it does
    /// not depend on how a library lays the file out.
    fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(self.metadata.as_bytes());
        for (name, tensor) in &self.tensors {
            hasher.update(name.as_bytes());
            hasher.update(tensor.dtype().as_str().as_bytes());
            tensor.dims().iter().for_each(|&size| hasher.update(&(size as u64).to_le_bytes()));
            hasher.update(&View::data(tensor));
        }
        hasher.finalize()
    }
}

/// An empty tensor's other dimensions are not bounded by the file's size, and could overflow.
fn is_supported(dtype: DType, shape: &[usize]) -> bool {
    matches!(dtype, DType::F32 | DType::F64 | DType::U8 | DType::U32 | DType::I64)
        && (shape == [0] || !shape.contains(&0))
}

/// The tensors that `header` describes must fill `data`, the end of `bytes`, exactly.
fn check_length(bytes: &[u8], data: &[u8], header: &Metadata) -> Result<(), FileError> {
    let found = bytes.len() as u64;
    let expected = (found - data.len() as u64).saturating_add(header.data_len() as u64);
    match found.checked_sub(expected) {
        None => Err(FileError::Truncated { found, expected }),
        Some(0) => Ok(()),
        Some(excess) => Err(FileError::TrailingBytes(excess)),
    }
}

fn tensor(name: &str, info: &TensorInfo, data: &[u8]) -> Result<Tensor, FileError> {
    let dtype = DType::try_from(info.dtype).ok();
    let Some(dtype) = dtype.filter(|&dtype| is_supported(dtype, &info.shape)) else {
        return Err(FileError::UnsupportedTensor(name.to_owned()));
    };
    let bytes = &data[info.data_offsets.0..info.data_offsets.1];
    let tensor = Tensor::from_raw_buffer(bytes, dtype, &info.shape, &Device::Cpu);
    Ok(tensor.map_err(NetworkError::from)?)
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
