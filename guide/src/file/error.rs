//! What can be wrong with a guide file.

use crate::NetworkError;

/// Why a guide file could not be read or written. The caller knows the path, and adds it.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message explains its variant and fields")]
pub enum FileError {
    #[error("not a guide file")]
    NotAGuide,
    #[error("the guide file is truncated: it has {found} bytes of at least {expected}")]
    Truncated { found: u64, expected: u64 },
    #[error("the guide file is damaged: its contents are not those that were written")]
    Damaged,
    #[error("the guide file has the newer format {found}; this version reads format {supported}")]
    NewerFormat { found: u64, supported: u64 },
    #[error("the guide was trained for another language: `{trained_for}`, not `{wanted}`")]
    OtherLanguage { trained_for: String, wanted: String },
    #[error("the guide is a grammar, and a network is needed here")]
    Grammar,
    #[error("the guide of `{0}` cannot score the clauses of a relation")]
    NoEncoder(String),
    #[error("the guide file's metadata is invalid")]
    Metadata(#[from] serde_json::Error),
    #[error("the guide file has {0} stray bytes at its end")]
    TrailingBytes(u64),
    #[error("the tensor `{0}` has a type or shape that a guide file cannot hold")]
    UnsupportedTensor(String),
    /// The sizes are absurd, or the weights disagree with them or are not finite.
    #[error(transparent)]
    Network(#[from] NetworkError),
    #[error(transparent)]
    Encoding(#[from] safetensors::SafeTensorError),
    #[error(transparent)]
    Output(#[from] annai_output::OutputError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
