//! Embeds graphs: rounds of message passing, then the state of node 0 beside a maximum over all
//! the nodes.

use std::sync::Arc;

use candle_core::Tensor;

use super::part::edges;
use super::weights::Parameter;
use super::{Config, EdgeKind, Graph, Network, NetworkError};
use crate::ops::{Edges, Segments, pass_messages};

fn weight_name(layer: usize) -> String {
    format!("gnn.{layer}")
}

pub(super) fn parameters(config: &Config) -> Vec<Parameter> {
    // A node's own layer, and one for each direction of each kind of edge.
    let count = 1 + 2 * EdgeKind::COUNT;
    (0..config.layers.min(config.rounds))
        .map(|layer| Parameter::linear(weight_name(layer), count, config.width, config.width))
        .collect()
}

/// Returns `[graphs, embedding width]`. The graphs are laid end to end and treated as one.
pub(super) fn embed(network: &Network, graphs: &[&Graph]) -> Result<Tensor, NetworkError> {
    let (config, route) = (&network.config, network.route);
    let sizes = graphs.iter().map(|graph| graph.node_count());
    let roots: Vec<usize> =
        sizes.clone().scan(0, |next, size| Some(std::mem::replace(next, *next + size))).collect();
    let both_ways = graphs.iter().zip(&roots).flat_map(|(graph, root)| {
        edges(graph).flat_map(move |(kind, source, target)| {
            let (along, source, target) = (2 * kind.index(), root + source, root + target);
            [[along, source, target], [along + 1, target, source]]
        })
    });
    let rounds: Vec<&Tensor> = (0..config.rounds)
        .map(|round| &network.weights[&weight_name(round % config.layers)])
        .collect();
    let states = network.embed_tokens(graphs.iter().flat_map(|graph| graph.node_weights()))?;
    let states = pass_messages(route, states, &rounds, &Arc::new(Edges::new(both_ways)))?;
    let at_roots = roots.iter().map(|&root| [root]).collect::<Segments>().sum(route, &states)?;
    let overall = Segments::consecutive(sizes).max(route, &states)?;
    Ok(Tensor::cat(&[at_roots, overall], 1)?)
}
