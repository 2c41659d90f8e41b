//! The guide file of a probabilistic grammar, which is all metadata.

use serde::{Deserialize, Serialize};

use super::container::{Container, FORMAT};
use super::{FileError, Origin};
use crate::{Pcfg, Tensors};

/// A grammar, and where it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GrammarFile {
    /// The grammar.
    pub grammar: Pcfg,
    /// Its language and the command that made it.
    pub origin: Origin,
}

#[derive(Serialize, Deserialize)]
struct Metadata {
    format: u64,
    origin: Origin,
    pcfg: Option<Pcfg>,
}

impl GrammarFile {
    /// Reads a guide file's contents. `None` if it holds a network.
    pub fn from_bytes(bytes: &[u8]) -> Result<Option<Self>, FileError> {
        let container = Container::decode(bytes)?;
        let Metadata { origin, pcfg, .. } = serde_json::from_str(&container.metadata)?;
        Ok(pcfg.map(|grammar| Self { grammar, origin }))
    }

    /// The grammar, unless it was learned for another language. That of a language file serves
    /// any other, since it prices the forms that it has never seen too.
    pub fn grammar_for(self, language: &str) -> Result<Pcfg, FileError> {
        self.origin.check_language(language, true).map(|()| self.grammar)
    }

    /// The file's contents.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        let (origin, pcfg) = (self.origin.clone(), Some(self.grammar.clone()));
        let metadata = serde_json::to_string(&Metadata { format: FORMAT, origin, pcfg })?;
        Container { metadata, tensors: Tensors::new() }.encode()
    }
}
