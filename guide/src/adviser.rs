//! A network that is asked once about a whole goal, for a language whose steps are too cheap to
//! score one by one.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{FileError, GuideFile, Network, NetworkError, Part, Sample, Token, Vocabulary};

/// The one feature of a goal of which nothing is known. From it the network learns how often each
/// option is taken in general.
const BLANK: &str = "blank";
/// A rarer feature would not be learned, and would only make the guide larger.
const MIN_SIGHTINGS: usize = 3;

/// A sequence of tokens, each of which is a set of features, by name.
type Description = [Vec<String>];

/// Rates the options of a description, by the logarithm of how much likelier
/// the description makes each. So a rating does not depend on how often training saw the option.
#[derive(Clone)]
pub struct Adviser {
    network: Network,
    features: Arc<FxHashMap<String, u16>>,
}

impl Adviser {
    /// The vocabulary of a network that reads descriptions like `samples`, and rates `options`.
    pub fn vocabulary<'a>(
        samples: impl IntoIterator<Item = &'a Description>,
        options: Vec<String>,
    ) -> Result<Vocabulary, NetworkError> {
        let mut counts = BTreeMap::<&str, usize>::new();
        let features = samples.into_iter().flat_map(|sample| sample.iter().flatten());
        features.for_each(|name| *counts.entry(name).or_default() += 1);
        let common = counts.into_iter().filter(|&(_, count)| count >= MIN_SIGHTINGS);
        Vocabulary::new([BLANK].into_iter().chain(common.map(|(name, _)| name)), options)
    }

    /// The adviser that asks `network`, which reads sequences.
    pub fn new(network: Network) -> Self {
        let features = network.vocabulary().features().iter().cloned().zip(0..=u16::MAX).collect();
        Self { network, features: Arc::new(features) }
    }

    /// The adviser in a guide file, for the language of this name.
    pub fn from_file(file: &GuideFile, language: &str) -> Result<Self, FileError> {
        Ok(Self::new(file.network_for(language, file.network.vocabulary().clone())?))
    }

    /// What teaches that a program for an encoded description takes the options named in `taken`.
    /// With the encoding of no description, it teaches how common they are.
    pub fn samples(&self, description: &Arc<Part>, taken: &[String]) -> Vec<Sample> {
        let (parts, options) = (vec![description.clone()], self.network.vocabulary().clauses());
        let taken = taken.iter().filter_map(|name| options.iter().position(|it| it == name));
        let open: Vec<usize> = (0..options.len()).collect();
        let sample =
            |it| Sample::Clauses { parts: parts.clone(), open: open.clone(), right: vec![it] };
        taken.map(sample).collect()
    }

    /// What the network reads of a description. Features that it has never seen are left out.
    pub fn encode(&self, description: Option<&Description>) -> Arc<Part> {
        let blank = [vec![BLANK.to_owned()]];
        let tokens = description.unwrap_or(&blank);
        let token = |names: &Vec<String>| -> Token {
            names.iter().filter_map(|name| self.features.get(name).copied()).collect()
        };
        Arc::new(Part::Sequence(tokens.iter().map(token).collect()))
    }

    fn log_probabilities(
        &self,
        description: Option<&Description>,
    ) -> Result<Vec<f32>, NetworkError> {
        let rows = self.network.embed([&*self.encode(description)])?;
        let all: Vec<usize> = (0..self.network.vocabulary().clauses().len()).collect();
        self.network.log_probabilities(&rows, &all)
    }

    /// The rating of each option, by name.
    pub fn rate(&self, description: &Description) -> Result<Vec<(String, f32)>, NetworkError> {
        let (given, general) =
            (self.log_probabilities(Some(description))?, self.log_probabilities(None)?);
        let ratings = given.into_iter().zip(general).map(|(given, general)| given - general);
        Ok(self.network.vocabulary().clauses().iter().cloned().zip(ratings).collect())
    }
}
