//! Guide files: a network, where it came from, and perhaps the state of its training.

mod container;
mod error;
mod grammar;

use std::collections::BTreeMap;
use std::path::Path;

use annai_output::Replace;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

pub use error::FileError;
pub use grammar::GrammarFile;

use crate::{Config, Network, NetworkError, Tensor, Tensors, Vocabulary};
use container::{Container, FORMAT};

/// Keeps a checkpoint's tensors apart from the weights.
const CHECKPOINT_PREFIX: &str = "checkpoint.";
/// The tensor that holds a checkpoint's state, which may be larger than a header can be.
const CHECKPOINT_STATE: &str = "checkpoint";

/// What a guide was trained for, and how.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// The name of the language.
    pub language: String,
    /// The command that trains this guide.
    pub command: String,
    /// The seed of the training run.
    pub seed: u64,
    /// How constraints were turned into parts, for the encoder to interpret.
    pub settings: BTreeMap<String, String>,
}

/// What a training run needs, besides the network, to carry on.
#[derive(Clone, Debug, Default)]
pub struct Checkpoint {
    /// For the trainer to interpret.
    pub state: Vec<u8>,
    /// Such as [`Optimizer::to_tensors`](crate::Optimizer::to_tensors). They may hold `f32`, `f64`,
    /// `u8`, `u32` or `i64`, and only a vector may be empty.
    pub tensors: Tensors,
}

impl Checkpoint {
    /// Keeps some bytes among the tensors.
    pub fn insert_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<(), NetworkError> {
        self.tensors.insert(name.into(), tensor_of(bytes)?);
        Ok(())
    }

    /// The bytes that were kept under this name, if any.
    pub fn bytes(&self, name: &str) -> Result<Option<Vec<u8>>, NetworkError> {
        Ok(self.tensors.get(name).map(Tensor::to_vec1).transpose()?)
    }
}

/// The contents of a guide file, which is one safetensors file.
#[derive(Clone, Debug)]
pub struct GuideFile {
    /// When read, it is on the CPU and has the vocabulary that it was trained with.
    pub network: Network,
    /// What the network was trained for, and how.
    pub origin: Origin,
    /// Present if training can be resumed from this file.
    pub checkpoint: Option<Checkpoint>,
}

#[derive(Serialize, Deserialize)]
struct Metadata {
    format: u64,
    config: Config,
    origin: Origin,
    features: Vec<String>,
    clauses: Vec<String>,
    /// Where format 1 has a checkpoint's state.
    #[serde(skip_serializing)]
    checkpoint: Option<String>,
}

impl Origin {
    /// A language whose name has an extension is a file, which may have been renamed. So its name
    /// does not matter if it `is_alike` in what it holds.
    fn check_language(&self, wanted: &str, is_alike: bool) -> Result<(), FileError> {
        let is_file = |name: &str| Path::new(name).extension().is_some();
        if self.language == wanted || (is_alike && is_file(&self.language) && is_file(wanted)) {
            return Ok(());
        }
        Err(FileError::OtherLanguage { trained_for: self.language.clone(), wanted: wanted.into() })
    }
}

/// The contents of a guide file of any kind.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    // Reading a device or a pipe might never end.
    if !std::fs::metadata(path)?.is_file() {
        return Err(FileError::NotAGuide);
    }
    Ok(std::fs::read(path)?)
}

fn tensor_of(bytes: &[u8]) -> Result<Tensor, NetworkError> {
    Ok(Tensor::from_slice(bytes, bytes.len(), &candle_core::Device::Cpu)?)
}

impl GuideFile {
    /// Reads and checks the file at `path`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::from_bytes(&read_bytes(path.as_ref())?)
    }

    /// Reads and checks a file's contents, which need no alignment.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let Container { metadata, mut tensors } = Container::decode(bytes)?;
        let metadata: Metadata = serde_json::from_str(&metadata).map_err(|error| {
            let is_grammar = matches!(GrammarFile::from_bytes(bytes), Ok(Some(_)));
            if is_grammar { FileError::Grammar } else { error.into() }
        })?;
        let state = tensors.remove(CHECKPOINT_STATE).map(|state| state.to_vec1()).transpose();
        let state = state.map_err(NetworkError::from)?.or(metadata.checkpoint.map(Vec::from));
        let mut checkpoint = state.map(|state| Checkpoint { state, tensors: Tensors::new() });
        let mut weights = Tensors::new();
        for (name, tensor) in tensors {
            match (&mut checkpoint, name.strip_prefix(CHECKPOINT_PREFIX)) {
                (Some(checkpoint), Some(name)) => checkpoint.tensors.insert(name.into(), tensor),
                _ => weights.insert(name, tensor),
            };
        }
        let vocabulary = Vocabulary::new(metadata.features, metadata.clauses)?;
        let network = Network::from_weights(metadata.config, vocabulary, weights)?;
        Ok(Self { network, origin: metadata.origin, checkpoint })
    }

    /// The network, fitted to the present vocabulary of `language`. Weights follow their names,
    /// and a new name gets zeros. Fails if it was trained for another language.
    pub fn network_for(
        &self,
        language: &str,
        vocabulary: Vocabulary,
    ) -> Result<Network, FileError> {
        self.check_language(language, vocabulary.clauses().iter().map(String::as_str))?;
        Ok(self.network.with_vocabulary(vocabulary)?)
    }

    /// A language file of another name is the same language if it has most of the guide's clauses.
    pub(crate) fn check_language<'a>(
        &self,
        language: &str,
        clauses: impl Iterator<Item = &'a str>,
    ) -> Result<(), FileError> {
        let (present, trained): (FxHashSet<&str>, _) =
            (clauses.collect(), self.network.vocabulary().clauses());
        let kept = trained.iter().filter(|clause| present.contains(clause.as_str())).count();
        self.origin.check_language(language, 4 * kept >= 3 * trained.len())
    }

    /// Replaces the file at `path` atomically: a crash leaves the old file or the new one.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        Ok(annai_output::write(path.as_ref(), &self.to_bytes()?, Replace::Anything)?)
    }

    /// The file's contents. Equal guides give equal bytes. Weights that are not finite are refused,
    /// so that a run that has diverged cannot replace a good file with an unreadable one.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        self.network.check_weights()?;
        let vocabulary = self.network.vocabulary();
        let metadata = Metadata {
            format: FORMAT,
            config: *self.network.config(),
            origin: self.origin.clone(),
            features: vocabulary.features().to_vec(),
            clauses: vocabulary.clauses().to_vec(),
            checkpoint: None,
        };
        let mut tensors = self.network.weights().clone();
        if let Some(checkpoint) = &self.checkpoint {
            tensors.insert(CHECKPOINT_STATE.into(), tensor_of(&checkpoint.state)?);
            for (name, tensor) in &checkpoint.tensors {
                tensors.insert(format!("{CHECKPOINT_PREFIX}{name}"), tensor.clone());
            }
        }
        Container { metadata: serde_json::to_string(&metadata)?, tensors }.encode()
    }
}
