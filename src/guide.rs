//! The guides, by the names that `--guide` takes.

use annai_interp::Strategy;
use annai_kanren::{ConstantCosts, Scorer};

/// What orders a search. Without a scorer, that is miniKanren's interleaving.
pub struct Guide {
    scorer: Option<Box<dyn Scorer>>,
}

/// A guide that cannot be had.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GuideError {
    /// No guide has this name.
    #[error("there is no guide `{0}`; the guides are: naive, heuristic")]
    Unknown(String),
}

impl Guide {
    /// The guide with this name: `naive` or `heuristic`.
    pub fn by_name(name: &str) -> Result<Self, GuideError> {
        let scorer: Option<Box<dyn Scorer>> = match name {
            "naive" => None,
            "heuristic" => Some(Box::new(ConstantCosts::uniform())),
            _ => return Err(GuideError::Unknown(name.into())),
        };
        Ok(Self { scorer })
    }

    /// The strategy that consults this guide.
    pub fn strategy(&mut self) -> Strategy<'_> {
        match &mut self.scorer {
            Some(scorer) => Strategy::Guided(scorer.as_mut()),
            None => Strategy::Interleaving,
        }
    }
}
