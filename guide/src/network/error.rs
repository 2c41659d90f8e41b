//! What can go wrong in building, running or training a network.

use super::{Head, Kind};
use crate::DeviceError;

/// Why a network could not be built, run or trained.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message explains its variant and fields")]
pub enum NetworkError {
    #[error("the {name} must be from 1 to {most}, not {size}")]
    Size { name: &'static str, size: usize, most: usize },
    #[error("the vocabulary has `{0}` twice")]
    RepeatedName(String),
    #[error("the tensor `{0}` is missing")]
    MissingTensor(String),
    #[error("the tensor `{0}` does not belong to this network")]
    UnexpectedTensor(String),
    #[error("the tensor `{name}` has shape {found:?}, but the network's sizes need {expected:?}")]
    WrongDimensions { name: String, found: Vec<usize>, expected: Vec<usize> },
    #[error("the tensor `{0}` holds something other than finite 32-bit floats")]
    NotFinite(String),
    #[error("the gradient is not finite; a lower learning rate may help")]
    Diverged,
    #[error("the network's scores are not finite: its weights are too large")]
    Overflow,
    #[error("this kind of part cannot be read by a network of kind {0}")]
    WrongPart(Kind),
    #[error("this network's head scores {0}")]
    WrongHead(Head),
    #[error("there is no {name} {index}: there are only {count}")]
    OutOfRange { name: &'static str, index: usize, count: usize },
    #[error("an embedding has length {found}, but this network's have length {expected}")]
    EmbeddingWidth { found: usize, expected: usize },
    #[error("at least one {0} is needed")]
    Empty(&'static str),
    #[error(transparent)]
    Device(#[from] DeviceError),
    #[error(transparent)]
    Tensor(#[from] candle_core::Error),
}

pub(super) fn check_index(
    name: &'static str,
    index: usize,
    count: usize,
) -> Result<(), NetworkError> {
    if index < count { Ok(()) } else { Err(NetworkError::OutOfRange { name, index, count }) }
}

pub(super) fn check_some(name: &'static str, count: usize) -> Result<(), NetworkError> {
    if count > 0 { Ok(()) } else { Err(NetworkError::Empty(name)) }
}
