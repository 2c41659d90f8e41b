//! Training samples, and their arrangement as a batch.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::error::{check_index, check_some};
use super::loss::Options;
use super::{Head, Network, NetworkError, Part};

/// One choice, with its right answers, of which there must be at least one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sample {
    /// A choice among clauses, for [`Head::Clauses`].
    Clauses {
        /// What the network sees: one part or more.
        parts: Vec<Arc<Part>>,
        /// The clauses to choose from, as indices into the vocabulary.
        open: Vec<usize>,
        /// The open clauses that are right, also as indices into the vocabulary.
        right: Vec<usize>,
    },
    /// A choice among candidates, for [`Head::Candidates`].
    Candidates {
        /// The parts of each candidate.
        candidates: Vec<Vec<Arc<Part>>>,
        /// The right candidates, as indices into `candidates`.
        right: Vec<usize>,
    },
}

/// Samples arranged for one pass through a network.
#[derive(Default)]
pub(super) struct Batch<'a> {
    /// Each distinct part, in order of first appearance.
    pub parts: IndexSet<&'a Part, FxBuildHasher>,
    /// The parts behind each row of logits, as indices into `parts`.
    pub groups: Vec<Vec<usize>>,
    /// The options of each sample.
    pub options: Vec<Options>,
}

impl<'a> Batch<'a> {
    pub fn new(
        network: &Network,
        samples: impl IntoIterator<Item = &'a Sample>,
    ) -> Result<Self, NetworkError> {
        let mut batch = Self::default();
        samples.into_iter().try_for_each(|sample| batch.add(network, sample))?;
        check_some("sample", batch.options.len())?;
        Ok(batch)
    }

    fn add(&mut self, network: &Network, sample: &'a Sample) -> Result<(), NetworkError> {
        match sample {
            Sample::Clauses { parts, open, right } => {
                network.check_head(Head::Clauses)?;
                network.check_clauses(open)?;
                check_some("part", parts.len())?;
                let offset = self.groups.len() * network.vocabulary.clauses().len();
                self.add_group(parts);
                self.add_options(offset, open.iter().copied(), right)
            }
            Sample::Candidates { candidates, right } => {
                network.check_head(Head::Candidates)?;
                let (offset, count) = (self.groups.len(), candidates.len());
                right.iter().try_for_each(|&index| check_index("candidate", index, count))?;
                candidates.iter().for_each(|parts| self.add_group(parts));
                self.add_options(offset, 0..count, right)
            }
        }
    }

    fn add_group(&mut self, parts: &'a [Arc<Part>]) {
        let places = parts.iter().map(|part| self.parts.insert_full(part).0);
        self.groups.push(places.collect());
    }

    /// `offset` is the place of the logit of option 0.
    fn add_options(
        &mut self,
        offset: usize,
        open: impl Iterator<Item = usize>,
        right: &[usize],
    ) -> Result<(), NetworkError> {
        let (right, wrong): (Vec<usize>, _) =
            open.map(|option| offset + option).partition(|place| right.contains(&(place - offset)));
        check_some("open and right option", right.len())?;
        self.options.push(Options { right, wrong });
        Ok(())
    }
}
