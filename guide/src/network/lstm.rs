//! Embeds sequences: a stack of LSTM layers, then a maximum over the positions, which keeps its
//! meaning on sequences longer than any seen in training.

use candle_core::Tensor;

use super::weights::Parameter;
use super::{Config, Network, NetworkError, Token};
use crate::ops::{Direction, GATES, Packing, lstm};

fn directions(config: &Config) -> &'static [Direction] {
    if config.bidirectional {
        &[Direction::Forward, Direction::Backward]
    } else {
        &[Direction::Forward]
    }
}

fn weight_name(layer: usize, direction: Direction) -> String {
    match direction {
        Direction::Forward => format!("lstm.{layer}.forward"),
        Direction::Backward => format!("lstm.{layer}.backward"),
    }
}

pub(super) fn parameters(config: &Config) -> Vec<Parameter> {
    let layer_parameters = |layer| {
        let inputs = if layer == 0 { config.width } else { config.embedding_width() };
        directions(config).iter().map(move |&direction| {
            let name = weight_name(layer, direction);
            Parameter::linear(name, 1, config.width + inputs, GATES * config.width)
        })
    };
    (0..config.layers).flat_map(layer_parameters).collect()
}

/// Returns `[sequences, embedding width]`.
pub(super) fn embed(network: &Network, sequences: &[&[Token]]) -> Result<Tensor, NetworkError> {
    let packing = Packing::new(&sequences.iter().map(|tokens| tokens.len()).collect::<Vec<_>>());
    let tokens = packing.items().map(|(sequence, position)| &sequences[sequence][position]);
    let mut states = network.embed_tokens(tokens)?;
    for layer in 0..network.config.layers {
        let readings = directions(&network.config).iter().map(|&direction| {
            let weights = &network.weights[&weight_name(layer, direction)];
            lstm(network.route, &states, weights, &packing, direction)
        });
        states = Tensor::cat(&readings.collect::<Result<Vec<_>, _>>()?, 1)?;
    }
    Ok(packing.sequences().max(network.route, &states)?)
}
