//! Builds the graph of one selection, in which equal terms are one node.

use annai_kanren::Atom;
use petgraph::graph::NodeIndex;

use super::labels::{LEVELS, Label, Labels, POSITIONS, magnitude};
use super::numbers;
use super::occurrences::{Occurrences, TermSizes};
use super::selection::{OTHER_SLOT, Rank, Selection};
use crate::features::Flag;
use crate::terms::{Kind, NodeId, Terms};
use crate::{EdgeKind, Graph, Token};

/// Of an argument, this many places are shown, nearest the root first and down to this depth.
const SHOWN_PLACES: usize = 28;
const SHOWN_PLACES_OF_OTHERS: usize = 7;
const SHOWN_DEPTH: u32 = 7;
/// A term that is shown is labelled with any of this many places of an argument that it has.
const LABELLED_PLACES: usize = 96;
/// The pairs that are shown above a variable of the lead, which is what the choice will bind.
const CONTEXT: usize = 2;
/// Besides the kinds of edge that terms have, this one links whatever else belongs together.
pub(super) const LINK: EdgeKind = EdgeKind::UnifiesWith;

/// The way from an argument to a place in it, as a Lisp programmer counts: positions in nested lists.
#[derive(Clone, Copy, Default)]
pub(super) struct Path {
    depth: u32,
    /// The cars taken, the position of each of the first, and the cdrs taken since the last.
    nesting: usize,
    positions: [u8; LEVELS],
    cdrs: u8,
}

impl Path {
    pub(super) fn car(mut self) -> Self {
        self.positions.get_mut(self.nesting).into_iter().for_each(|place| *place = self.cdrs);
        Self { depth: self.depth + 1, nesting: self.nesting + 1, cdrs: 0, ..self }
    }

    pub(super) fn cdr(self) -> Self {
        Self { depth: self.depth + 1, cdrs: (self.cdrs + 1).min(POSITIONS as u8 - 1), ..self }
    }

    pub(super) fn features(self, slot: usize, labels: Labels<'_>) -> impl Iterator<Item = u16> {
        let positions = (0..self.nesting.min(LEVELS)).map(move |level| {
            let position = usize::from(self.positions[level]);
            labels.of(Label::Position, (slot * LEVELS + level) * POSITIONS + position)
        });
        let nesting = labels.of(Label::Nesting, slot * (LEVELS + 1) + self.nesting.min(LEVELS));
        let tail = labels.of(Label::Tail, slot * POSITIONS + usize::from(self.cdrs));
        positions.chain([nesting]).chain((self.cdrs > 0).then_some(tail))
    }
}

/// `nodes` gives, by term, its node in the graph. `shown` lists the terms that have one, in order.
pub(super) struct Builder<'a, 'b> {
    pub(super) labels: Labels<'b>,
    pub(super) terms: &'b Terms<'a>,
    pub(super) sizes: &'b TermSizes,
    pub(super) graph: Graph,
    pub(super) shown: Vec<NodeId>,
    occurrences: &'b Occurrences,
    computes: bool,
    nodes: Vec<Option<NodeIndex>>,
}

impl<'a, 'b> Builder<'a, 'b> {
    pub(super) fn new(
        labels: Labels<'b>,
        terms: &'b Terms<'a>,
        sizes: &'b TermSizes,
        occurrences: &'b Occurrences,
        computes: bool,
    ) -> Self {
        let (graph, nodes) = (Graph::with_capacity(96, 160), vec![None; terms.len()]);
        Self { labels, terms, sizes, graph, shown: Vec::new(), occurrences, computes, nodes }
    }

    /// Adds the tops of the arguments, and labels all terms so far. `everywhere` is by term.
    pub(super) fn show_arguments(&mut self, selection: &Selection<'_>, everywhere: &[u16]) {
        let mut places = Vec::new();
        for (slot, root) in
            selection.arguments().filter(|&(_, root)| self.tells(root)).collect::<Vec<_>>()
        {
            let most = if slot == OTHER_SLOT { SHOWN_PLACES_OF_OTHERS } else { SHOWN_PLACES };
            let own = self.places(root, if slot == OTHER_SLOT { most } else { LABELLED_PLACES });
            for &(term, _) in own.iter().take(most).filter(|place| place.1.depth <= SHOWN_DEPTH) {
                self.show_unless_empty(term);
            }
            places.push((slot, own));
        }
        selection.constraints[0].arguments.iter().for_each(|&term| self.show_context(term));
        for (slot, own) in places.into_iter().filter(|&(slot, _)| slot != OTHER_SLOT) {
            for &(term, path) in &own[1..] {
                self.label(term, path.features(slot, self.labels));
            }
        }
        for index in 0..self.shown.len() {
            let term = self.shown[index];
            let slots = everywhere.get(term as usize).copied().unwrap_or(0);
            self.label(term, self.labels.of_slots(Label::UnderEverywhere, slots));
        }
    }

    /// These must be the first nodes.
    pub(super) fn show_constraints(&mut self, selection: &Selection<'_>) {
        for shown in &selection.constraints {
            let rank = self.labels.of(Label::Rank, shown.rank as usize);
            let token = Token::from_iter([self.labels.0.of_site(shown.site), rank]);
            let constraint = self.graph.add_node(token);
            if matches!(shown.rank, Rank::Last | Rank::Next) {
                self.graph.add_edge(NodeIndex::new(0), constraint, LINK);
            }
            for (position, &term) in shown.arguments.iter().enumerate() {
                if self.tells(term) {
                    let node = self.node(term);
                    self.graph.add_edge(
                        constraint,
                        node,
                        EdgeKind::Argument(position.min(3) as u8),
                    );
                }
            }
        }
    }

    /// A variable that is mentioned just once says no more than its absence does.
    fn tells(&self, term: NodeId) -> bool {
        self.terms.node(term).kind != Kind::Variable
            || self.occurrences.0[term as usize].mentions > 1
    }

    /// About the `most` places of an argument that are nearest its root.
    fn places(&self, root: NodeId, most: usize) -> Vec<(NodeId, Path)> {
        let (mut places, mut next) = (vec![(root, Path::default())], 0);
        while let Some(&(term, path)) = places.get(next).filter(|_| places.len() < most) {
            if let Kind::Pair(car, cdr) = self.terms.node(term).kind {
                places.extend([(car, path.car()), (cdr, path.cdr())]);
            }
            next += 1;
        }
        places
    }

    fn show_context(&mut self, mut term: NodeId) {
        if self.terms.node(term).kind != Kind::Variable {
            return;
        }
        for _ in 0..CONTEXT {
            let Some(parent) = self.occurrences.0[term as usize].parent else { return };
            self.show_top(parent, 3);
            term = parent;
        }
    }

    /// The node of a term, of which about the `most` places nearest the root are shown.
    pub(super) fn show_top(&mut self, term: NodeId, most: usize) -> NodeIndex {
        self.places(term, most).into_iter().for_each(|(part, _)| self.show_unless_empty(part));
        self.node(term)
    }

    /// Every list ends in `()`, so that is a label of the last pair and no node.
    fn show_unless_empty(&mut self, term: NodeId) {
        if self.nodes[term as usize].is_none() && !self.terms.is_empty_list(term) {
            self.node(term);
        }
    }

    /// The integer that a term is, if the language computes with integers.
    pub(super) fn integer(&self, term: NodeId) -> Option<i64> {
        match self.terms.node(term).view.as_atom().filter(|_| self.computes)? {
            Atom::Number(number) => number.as_i64(),
            _ => None,
        }
    }

    /// The node of a term, which is shown from now on.
    pub(super) fn node(&mut self, term: NodeId) -> NodeIndex {
        if let Some(node) = self.nodes[term as usize] {
            return node;
        }
        let node = self.graph.add_node(self.token(term));
        self.nodes[term as usize] = Some(node);
        self.shown.push(term);
        node
    }

    fn token(&self, term: NodeId) -> Token {
        let (node, labels) = (self.terms.node(term), self.labels);
        let facts = self.occurrences.0[term as usize];
        let mut token: Token = match (node.kind, node.view.as_atom()) {
            (_, Some(atom)) => [labels.0.of_atom(&atom)].into_iter().collect(),
            (Kind::Variable, _) => [Flag::Variable.index()].into_iter().collect(),
            _ => self.pair_features(term).collect(),
        };
        token.extend(self.integer(term).into_iter().flat_map(|it| numbers::of_one(it, labels)));
        token.extend(labels.of_slots(Label::Root, facts.root));
        token.extend(labels.of_slots(Label::Under, facts.under & !facts.root));
        token.extend(labels.of_slots(Label::Holds, facts.holds));
        token.extend(labels.of_slots(Label::Unifies, facts.unifies));
        token
    }

    fn pair_features(&self, term: NodeId) -> impl Iterator<Item = u16> {
        let (node, labels) = (self.terms.node(term), self.labels);
        let ends = matches!(node.kind, Kind::Pair(_, cdr) if self.terms.is_empty_list(cdr));
        let measure = |label, all: &[u32]| labels.of(label, magnitude(all[term as usize].into()));
        let TermSizes { sizes, lengths } = self.sizes;
        [Flag::Pair.index(), measure(Label::Size, sizes), measure(Label::Length, lengths)]
            .into_iter()
            .chain(node.is_ground.then(|| Flag::Ground.index()))
            .chain(ends.then(|| labels.of(Label::Ends, 0)))
    }

    fn label(&mut self, term: NodeId, features: impl Iterator<Item = u16>) {
        if let Some(node) = self.nodes[term as usize] {
            self.graph[node].extend(features);
        }
    }

    /// Links each pair to the halves that are shown.
    pub(super) fn finish(mut self) -> Graph {
        for &term in &self.shown {
            let Kind::Pair(car, cdr) = self.terms.node(term).kind else { continue };
            for (half, kind) in [(car, EdgeKind::Car), (cdr, EdgeKind::Cdr)] {
                if let Some((pair, half)) = self.nodes[term as usize].zip(self.nodes[half as usize])
                {
                    self.graph.add_edge(pair, half, kind);
                }
            }
        }
        self.graph
    }
}
