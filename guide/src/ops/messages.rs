//! Rounds of message passing over a graph with several kinds of edge.
//!
//! ```text
//! inbox = max over incoming edges of relu(linear[kind](state[source]))
//! state = state + relu(linear[own](state) + inbox)
//! ```

use std::ops::Range;
use std::sync::Arc;

use candle_core::{Result, Tensor};

use super::autograd::with_backward;
use super::lanes::vectorized;
use super::linear::{LinearBackward, apply_linear};
use super::matrix::{Matrix, View, add_to, read};
use super::padded::PaddedMax;
use super::segments::{NO_WINNER, keep_greater};
use super::{Route, Segments, linear};

/// Edges whose messages are computed together: few enough to stay in the fastest cache.
const RUN: usize = 64;

#[derive(Clone, Copy)]
struct Edge {
    kind: usize,
    source: usize,
    target: usize,
}

/// Directed edges. Invariant: they are sorted by kind.
pub(crate) struct Edges(Vec<Edge>);

impl Edges {
    /// From each edge's kind, source and target.
    pub fn new(edges: impl Iterator<Item = [usize; 3]>) -> Self {
        let mut edges: Vec<_> =
            edges.map(|[kind, source, target]| Edge { kind, source, target }).collect();
        edges.sort_by_key(|edge| edge.kind);
        Self(edges)
    }

    /// Runs of at most `RUN` edges of one kind, each with the index of its first edge.
    fn runs(&self) -> impl Iterator<Item = (u32, &[Edge])> {
        let kinds = self.0.chunk_by(|left, right| left.kind == right.kind);
        kinds
            .flat_map(|edges| edges.chunks(RUN))
            .scan(0, |next, run| Some((std::mem::replace(next, *next + run.len() as u32), run)))
    }
}

/// Updates `states`, `[nodes, width]`, once for each of `rounds`. A round's weights are a stack of
/// linear layers, `[(1 + kinds) * (width + 1), width]`: a node's own, then one for each kind.
pub(crate) fn pass_messages(
    route: Route,
    states: Tensor,
    rounds: &[&Tensor],
    edges: &Arc<Edges>,
) -> Result<Tensor> {
    match route {
        Route::Fused => {
            rounds.iter().try_fold(states, |states, weights| fused(&states, weights, edges))
        }
        Route::Portable => portable(states, rounds, edges),
    }
}

/// Computes every kind of message at every node, since a GPU prefers one large product to many
/// small ones.
fn portable(mut states: Tensor, rounds: &[&Tensor], edges: &Edges) -> Result<Tensor> {
    let Some(first) = rounds.first() else { return Ok(states) };
    let (nodes, width) = states.dims2()?;
    let kinds = first.dim(0)? / (width + 1) - 1;
    let deliveries = edges.0.iter().map(|edge| (edge.target, edge.source * kinds + edge.kind));
    let inboxes = Segments::grouped(nodes, deliveries);
    let inboxes = PaddedMax::new(&inboxes, nodes * kinds, states.device())?;
    for weights in rounds {
        let layers = weights.reshape((1 + kinds, width + 1, width))?;
        let side_by_side = layers.narrow(0, 1, kinds)?.transpose(0, 1)?.flatten_from(1)?;
        let messages = linear(Route::Portable, &states, &side_by_side)?.reshape(((), width))?;
        let inbox = inboxes.apply(&messages)?.relu()?;
        let own = linear(Route::Portable, &states, &layers.get(0)?)?;
        states = (&states + (own + inbox)?.relu()?)?;
    }
    Ok(states)
}

fn fused(states: &Tensor, weights: &Tensor, edges: &Arc<Edges>) -> Result<Tensor> {
    let (output, trace) = read([states, weights], |[states, weights]| {
        vectorized(
            #[inline(always)]
            || Trace::forward(states, weights, Arc::clone(edges)),
        )
    })?;
    let saved = [states.detach(), weights.detach()];
    with_backward(output.into_tensor()?, [states, weights], move |gradient| {
        let tensors = [&saved[0], &saved[1], gradient];
        let [state_gradient, weight_gradient] = read(tensors, |[states, weights, gradient]| {
            vectorized(
                #[inline(always)]
                || trace.backward(states, weights, gradient),
            )
        })?;
        Ok([state_gradient.into_tensor()?, weight_gradient.into_tensor()?])
    })
}

/// The rows of a round's weights that hold the layer for a kind of edge, or else a node's own.
fn layer_rows(kind: Option<usize>, width: usize) -> Range<usize> {
    let start = kind.map_or(0, |kind| kind + 1) * (width + 1);
    start..start + width + 1
}

/// Copies the states of the sources of `run` to the top of `sources`.
#[inline(always)]
fn gather<'a>(sources: &'a mut Matrix, states: View, run: &[Edge]) -> View<'a> {
    for (row, edge) in run.iter().enumerate() {
        sources.row_mut(row).copy_from_slice(states.row(edge.source));
    }
    sources.band(0..run.len())
}

/// What the backward pass needs from the forward pass, for each node and column.
struct Trace {
    edges: Arc<Edges>,
    /// The index of the edge whose message filled the inbox.
    winners: Vec<u32>,
    /// Whether the outer `relu` was open.
    updated: Vec<bool>,
}

impl Trace {
    #[inline(always)]
    fn forward(states: View, weights: View, edges: Arc<Edges>) -> (Matrix, Self) {
        let width = states.columns;
        let mut inboxes = states.zeros_like();
        let mut winners = vec![NO_WINNER; states.values.len()];
        let (mut sources, mut messages) = (Matrix::zeros(RUN, width), Matrix::zeros(RUN, width));
        for (first, run) in edges.runs() {
            let layer = weights.band(layer_rows(Some(run[0].kind), width));
            apply_linear(messages.band_mut(0..run.len()), gather(&mut sources, states, run), layer);
            for (row, edge) in run.iter().enumerate() {
                let inbox = inboxes.row_mut(edge.target);
                let winners = &mut winners[edge.target * width..][..width];
                keep_greater(inbox, winners, messages.row(row), first + row as u32);
            }
        }
        let mut output = states.zeros_like();
        apply_linear(&mut output.values, states, weights.band(layer_rows(None, width)));
        add_to(&mut output.values, &inboxes.values);
        let updated = output.values.iter().map(|&update| update > 0.0).collect();
        for (output, state) in output.values.iter_mut().zip(states.values) {
            *output = state + output.max(0.0);
        }
        (output, Self { edges, winners, updated })
    }

    /// The gradients of the states and of the weights.
    #[inline(always)]
    fn backward(&self, states: View, weights: View, gradient: View) -> [Matrix; 2] {
        let width = states.columns;
        let mut update_gradient = gradient.to_matrix();
        for (value, &updated) in update_gradient.values.iter_mut().zip(&self.updated) {
            *value = if updated { *value } else { 0.0 };
        }
        let mut state_gradient = gradient.to_matrix();
        let mut layers: Vec<_> = (0..weights.rows)
            .step_by(width + 1)
            .map(|start| LinearBackward::new(weights.band(start..start + width + 1)))
            .collect();
        layers[0].add(&mut state_gradient.values, states, update_gradient.view());
        let [mut sources, mut to_messages, mut to_sources] =
            [(); 3].map(|()| Matrix::zeros(RUN, width));
        for (first, run) in self.edges.runs() {
            self.award(&mut to_messages, update_gradient.view(), first, run);
            let source_gradient = to_sources.band_mut(0..run.len());
            source_gradient.fill(0.0);
            let sources = gather(&mut sources, states, run);
            layers[1 + run[0].kind].add(source_gradient, sources, to_messages.band(0..run.len()));
            for (row, edge) in run.iter().enumerate() {
                add_to(state_gradient.row_mut(edge.source), to_sources.row(row));
            }
        }
        let layers: Vec<_> = layers.into_iter().map(|layer| layer.weight_gradient.values).collect();
        [state_gradient, Matrix { values: layers.concat(), rows: weights.rows, columns: width }]
    }

    /// Gives each message of `run` the gradient of its target's inbox where it won, and else zero.
    #[inline(always)]
    fn award(&self, to_messages: &mut Matrix, to_inboxes: View, first: u32, run: &[Edge]) {
        let width = to_inboxes.columns;
        for (row, edge) in run.iter().enumerate() {
            let (index, winners) = (first + row as u32, &self.winners[edge.target * width..]);
            let prizes = to_inboxes.row(edge.target).iter().zip(winners);
            for (value, (&prize, &winner)) in to_messages.row_mut(row).iter_mut().zip(prizes) {
                *value = if winner == index { prize } else { 0.0 };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{check_gradients, check_routes_agree};
    use super::*;

    #[test]
    fn gradients_match_finite_differences() {
        // Node 0 has a full inbox, node 3 an empty one, and no edge is of kind 1.
        let edges = [[2, 1, 0], [0, 2, 0], [0, 3, 0], [2, 0, 1], [0, 1, 2], [2, 2, 2]];
        let edges = Arc::new(Edges::new(edges.into_iter()));
        check_gradients([(4, 3), (16, 3)], |route, [states, weights]| {
            pass_messages(route, states.clone(), &[weights, weights], &edges)
        });
    }

    #[test]
    fn routes_agree_with_no_edges_and_with_many_runs() {
        for count in [0, 5 * RUN] {
            let edges = (0..count).map(|edge| [edge % 2, edge * 7 % 41, edge * 5 % 43]);
            let edges = Arc::new(Edges::new(edges));
            check_routes_agree([(43, 20), (63, 20)], |route, [states, weights]| {
                pass_messages(route, states.clone(), &[weights], &edges)
            });
        }
    }
}
