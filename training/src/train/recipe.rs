//! The settings of a training run.

use std::time::Duration;

use annai_guide::{Config, Device, Head, Kind};
use serde::{Deserialize, Serialize};

use super::TrainError;
use crate::Language;
use crate::sampling::Distribution;

const MAX_BATCH_SIZE: usize = 16384;

/// When training ends. The learning rate falls to zero by then.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Budget {
    /// After this many steps of the optimiser. On the CPU such a run is reproducible to the bit.
    Steps(u64),
    /// After this much wall-clock time.
    Time(Duration),
}

impl Budget {
    /// The share of the budget that is spent, from 0 to 1.
    pub(super) fn spent(self, steps: u64, elapsed: Duration) -> f64 {
        let (used, whole) = match self {
            Self::Steps(whole) => (steps as f64, whole as f64),
            Self::Time(whole) => (elapsed.as_secs_f64(), whole.as_secs_f64()),
        };
        if used < whole { used / whole } else { 1.0 }
    }
}

/// All that decides what a run trains. A checkpoint holds it, so a resumed run cannot drift.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// The kind and sizes of the network.
    pub network: Config,
    /// The problems that it trains on.
    pub problems: Distribution,
    /// Whether their sizes start small and rise as the guide improves, whatever `problems` says.
    /// Only a language file's can.
    #[serde(default)]
    pub grows: bool,
    /// When to stop.
    pub budget: Budget,
    /// The seed of the first weights, the problems and the batches.
    pub seed: u64,
    /// The peak learning rate.
    pub learning_rate: f64,
    /// The samples in one step of the optimiser.
    pub batch_size: usize,
    /// The command that the guide file records.
    pub command: String,
}

impl Recipe {
    /// The defaults for a network of this kind and head, trained on `device` for five minutes.
    pub fn new(kind: Kind, head: Head, device: Device) -> Self {
        // One of the paper's samples holds a dozen candidates. A GPU's cost barely grows with size.
        let samples = if head == Head::Candidates { 16 } else { 128 };
        Self {
            network: Config { head, ..Config::new(kind) },
            problems: Distribution::default(),
            grows: false,
            budget: Budget::Time(Duration::from_secs(300)),
            seed: 1,
            learning_rate: 0.004,
            batch_size: if device == Device::Cpu { samples } else { 8 * samples },
            command: String::new(),
        }
    }

    /// The same recipe with the problems that suit `language`.
    pub fn for_language(self, language: &Language) -> Self {
        match language.path() {
            None if language.interpreter().is_none() => {
                let network = Config { width: 64, head_width: 192, ..self.network };
                Self { network, batch_size: 2 * self.batch_size, ..self }
            }
            None => self,
            Some(_) => Self {
                problems: Distribution::of_any_input(self.problems.size),
                grows: true,
                ..self
            },
        }
    }

    pub(super) fn check(&self) -> Result<(), TrainError> {
        if !(1..=MAX_BATCH_SIZE).contains(&self.batch_size) {
            return Err(TrainError::Setting("the batch size must be from 1 to 16384"));
        }
        if !(self.learning_rate > 0.0 && self.learning_rate <= 1.0) {
            return Err(TrainError::Setting("the learning rate must be above 0 and at most 1"));
        }
        let (network, default) = (self.network, Config::new(self.network.kind));
        if network.kind == Kind::Gnn && network.bidirectional {
            return Err(TrainError::Setting("only an LSTM can be bidirectional"));
        }
        if network.kind != Kind::Gnn && network.rounds != default.rounds {
            return Err(TrainError::Setting("only a GNN has rounds"));
        }
        Ok(self.problems.check()?)
    }

    /// The first setting that `asked` changes from `default` to something other than this recipe's.
    pub fn conflict(&self, asked: &Self, default: &Self) -> Option<&'static str> {
        fn differs<T: PartialEq>(recipes: [&Recipe; 3], setting: impl Fn(&Recipe) -> &T) -> bool {
            let [own, asked, default] = recipes.map(setting);
            asked != default && asked != own
        }
        let recipes = [self, asked, default];
        let conflicts = [
            ("network", differs(recipes, |recipe| &recipe.network)),
            ("range of problems", differs(recipes, |recipe| &recipe.problems)),
            ("budget", differs(recipes, |recipe| &recipe.budget)),
            ("seed", differs(recipes, |recipe| &recipe.seed)),
            ("learning rate", differs(recipes, |recipe| &recipe.learning_rate)),
            ("batch size", differs(recipes, |recipe| &recipe.batch_size)),
        ];
        conflicts.into_iter().find(|&(_, conflicts)| conflicts).map(|(name, _)| name)
    }

    /// A short warm-up, and then a cosine down to zero.
    pub(super) fn rate_at(&self, step: u64, spent: f64) -> f64 {
        let warm_up = ((step + 1) as f64 / 30.0).min(1.0);
        self.learning_rate * warm_up * (1.0 + (std::f64::consts::PI * spent).cos()) / 2.0
    }
}
