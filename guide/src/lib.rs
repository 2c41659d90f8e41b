//! Neural guides for the search of any miniKanren relation.
//!
//! A choice in the search is shown to a [`Network`] as a few [`Part`]s: sequences or graphs of
//! [`Token`]s. Each part is embedded on its own, so that a search can cache the result. A head then
//! pools the embeddings and gives each open clause a probability.
//!
//! ```
//! use std::sync::Arc;
//! use annai_guide::{Config, Device, Kind, Network, Optimizer, Part, Sample, Token, Vocabulary};
//!
//! let vocabulary = Vocabulary::new(["pair", "symbol"], ["cons", "quote"])?;
//! let mut network = Network::new(Config::new(Kind::Lstm), vocabulary, 1, Device::Cpu)?;
//! let mut optimizer = Optimizer::new(&network)?;
//!
//! let part = Arc::new(Part::Sequence(vec![Token::from_iter([0]), Token::from_iter([1])]));
//! let sample = Sample::Clauses { parts: vec![part.clone()], open: vec![0, 1], right: vec![0] };
//! for _ in 0..20 {
//!     let gradients = network.gradients([&sample])?;
//!     optimizer.step(&mut network, &gradients, 0.01)?;
//! }
//!
//! let rows = network.embed([&*part])?;
//! let log_probabilities = network.log_probabilities(&rows, &[0, 1])?;
//! assert!(log_probabilities[0].exp() > 0.9);
//! # Ok::<(), annai_guide::NetworkError>(())
//! ```

mod adviser;
mod device;
mod encoding;
mod features;
mod file;
mod network;
mod ops;
mod pcfg;
mod scorer;
mod terms;

pub use candle_core::Tensor;

pub use adviser::Adviser;
pub use device::{Device, DeviceError};
pub use encoding::{Encoder, Settings};
pub use file::{Checkpoint, FileError, GrammarFile, GuideFile, Origin, read_bytes};
pub use network::{
    Config, EdgeKind, Gradients, Graph, Head, Kind, Metrics, Network, NetworkError, Optimizer,
    Part, Sample, Tensors, Token, Vocabulary,
};
pub use pcfg::Pcfg;
pub use scorer::NeuralScorer;
