//! The names behind a network's feature and clause indices.

use rustc_hash::FxHashSet;

use super::NetworkError;
use super::config::check_size;

/// Names by which weights are found again after a language has changed.
///
/// Invariant: each list has from 1 to 65,536 names, all different.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vocabulary {
    features: Vec<String>,
    clauses: Vec<String>,
}

impl Vocabulary {
    /// Fails if a list is empty, too long, or repeats a name.
    pub fn new(
        features: impl IntoIterator<Item = impl Into<String>>,
        clauses: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Self, NetworkError> {
        let features = checked("number of features", features.into_iter().map(Into::into))?;
        let clauses = checked("number of clauses", clauses.into_iter().map(Into::into))?;
        Ok(Self { features, clauses })
    }

    /// The names of the features that tokens are made of.
    pub fn features(&self) -> &[String] {
        &self.features
    }

    /// The names of the clauses that are chosen among.
    pub fn clauses(&self) -> &[String] {
        &self.clauses
    }
}

fn checked(
    size_name: &'static str,
    names: impl Iterator<Item = String>,
) -> Result<Vec<String>, NetworkError> {
    let names: Vec<String> = names.collect();
    check_size(size_name, names.len(), 1 << u16::BITS)?;
    let mut seen = FxHashSet::default();
    match names.iter().find(|&name| !seen.insert(name)) {
        Some(name) => Err(NetworkError::RepeatedName(name.clone())),
        None => Ok(names),
    }
}
