//! The kind and sizes of a network.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::NetworkError;

/// What a network reads, and so how it embeds a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// An LSTM over each pending constraint.
    Lstm,
    /// An LSTM over the partial program and the examples, which sees no constraints.
    ProgramLstm,
    /// A graph neural network over each example's pending constraints.
    Gnn,
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Lstm => "lstm",
            Self::ProgramLstm => "program-lstm",
            Self::Gnn => "gnn",
        })
    }
}

/// What a network makes of the embeddings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Head {
    /// Pools the parts of one choice, and gives each clause a probability.
    Clauses,
    /// Gives each part a score, and each candidate the mean of its parts', as the paper does.
    Candidates,
}

impl fmt::Display for Head {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Clauses => "clauses",
            Self::Candidates => "candidates",
        })
    }
}

/// The architecture of a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Config {
    /// What the network reads.
    pub kind: Kind,
    /// What it predicts.
    pub head: Head,
    /// The size of a token's embedding and of a hidden state. Time grows with its square, and
    /// multiples of 16 are the most efficient.
    pub width: usize,
    /// For an LSTM, the layers in its stack. For a GNN, the sets of weights, which the rounds use
    /// in turn.
    pub layers: usize,
    /// Whether an LSTM also reads backwards, at twice the cost.
    pub bidirectional: bool,
    /// A GNN's rounds of message passing.
    pub rounds: usize,
    /// The size of the head's hidden layer.
    pub head_width: usize,
}

impl Config {
    /// The default sizes for `kind`, with the head that scores clauses.
    pub fn new(kind: Kind) -> Self {
        // On a task of finding paths in trees, a one-way LSTM of width 48 learned faster than a
        // two-way one of width 32, at the same cost, and a GNN did best with untied weights.
        let rounds = 6;
        let (width, layers) = if kind == Kind::Gnn { (32, rounds) } else { (48, 1) };
        Self {
            kind,
            head: Head::Clauses,
            width,
            layers,
            bidirectional: false,
            rounds,
            head_width: 64,
        }
    }

    /// The length of a part's embedding.
    pub fn embedding_width(&self) -> usize {
        if self.kind == Kind::Gnn || self.bidirectional { 2 * self.width } else { self.width }
    }

    /// The limits are far above any useful size. They keep a mistyped option or a damaged file
    /// from exhausting memory.
    pub(super) fn check(&self) -> Result<(), NetworkError> {
        check_size("width", self.width, 512)?;
        check_size("number of layers", self.layers, 16)?;
        check_size("number of rounds", self.rounds, 64)?;
        check_size("head width", self.head_width, 1024)
    }
}

pub(super) fn check_size(name: &'static str, size: usize, most: usize) -> Result<(), NetworkError> {
    if (1..=most).contains(&size) { Ok(()) } else { Err(NetworkError::Size { name, size, most }) }
}
