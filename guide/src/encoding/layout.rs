//! Lays windows out as what a network reads: a sequence, or a graph.

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

use super::window::{Shown, Window};
use crate::features::{Family, Flag};
use crate::terms::NodeId;
use crate::{EdgeKind, Graph, Part, Token};

/// The constraint's token, and then its terms in prefix order.
pub(super) fn sequence(window: Window) -> Part {
    let terms = window.shown.into_iter().map(|shown| shown.token);
    Part::Sequence(std::iter::once(window.constraint).chain(terms).collect())
}

/// One graph of several constraints, in which a variable or subterm that recurs is one node.
pub(super) fn graph(windows: impl IntoIterator<Item = Window>) -> Part {
    let mut builder = GraphBuilder::default();
    windows.into_iter().for_each(|window| builder.add(window));
    Part::Graph(builder.graph)
}

/// `nodes` leaves out the matches. Each has a node of its own, since what counts is where it lies.
#[derive(Default)]
struct GraphBuilder {
    graph: Graph,
    nodes: FxHashMap<NodeId, NodeIndex>,
}

impl GraphBuilder {
    fn add(&mut self, window: Window) {
        let constraint = self.graph.add_node(window.constraint);
        let nodes: Vec<NodeIndex> = window.shown.iter().map(|shown| self.node(shown)).collect();
        let mut roots = Vec::new();
        for (shown, &node) in window.shown.iter().zip(&nodes) {
            let Some((kind, parent)) = shown.edge else { continue };
            self.link(parent.map_or(constraint, |parent| nodes[parent]), node, kind);
            roots.extend(parent.is_none().then_some(node));
        }
        for (shown, &node) in window.shown.iter().zip(&nodes) {
            for (argument, &root) in roots.iter().enumerate() {
                if shown.unifies >> argument & 1 != 0 {
                    self.link(root, node, EdgeKind::UnifiesWith);
                    self.pass_side(&shown.token, argument, root);
                }
            }
        }
    }

    /// A whole argument is neither a car nor a cdr, so it takes the side of a place where it is found
    /// in every example. Deep matches are rare in small programs, and without this a GNN often
    /// learns to guess their side from the argument's own shape.
    fn pass_side(&mut self, found: &Token, argument: usize, root: NodeIndex) {
        let has = |feature: &u16| found.features().contains(feature);
        if has(&Family::UnifiesEverywhere.index(argument)) {
            let sides = [Flag::Car.index(), Flag::Cdr.index()];
            sides.into_iter().filter(has).for_each(|side| self.graph[root].insert(side));
        }
    }

    fn node(&mut self, shown: &Shown) -> NodeIndex {
        if shown.unifies != 0 {
            return self.graph.add_node(shown.token.clone());
        }
        let node = *self
            .nodes
            .entry(shown.node)
            .or_insert_with(|| self.graph.add_node(shown.token.clone()));
        if self.graph[node] != shown.token {
            shown.token.features().iter().for_each(|&feature| self.graph[node].insert(feature));
        }
        node
    }

    fn link(&mut self, source: NodeIndex, target: NodeIndex, kind: EdgeKind) {
        if !self.graph.edges_connecting(source, target).any(|edge| *edge.weight() == kind) {
            self.graph.add_edge(source, target, kind);
        }
    }
}
