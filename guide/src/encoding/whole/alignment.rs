//! Lines a list up with its goal from the list's far end, where a stack or an accumulator starts.
//!
//! Such a list grows at its front, so what it needs next lies deep in the goal, where the tops of
//! the arguments and their first differences do not reach.

use petgraph::graph::NodeIndex;

use super::builder::{Builder, LINK};
use super::labels::{Label, UNWANTED, WANTED, magnitude};
use super::selection::{OTHER_SLOT, Selection};
use crate::terms::{Kind, NodeId, Terms};
use crate::{EdgeKind, Token};

/// The places of an item that are shown.
const ITEM_PLACES: usize = 5;

/// Where in the goal the list's last item belongs.
#[derive(Clone, Copy)]
enum Anchor {
    /// As with a stack.
    End,
    /// As with an accumulator, which is reversed when it is done.
    Start,
}

/// An argument that is a whole list, with each of its tails and the item at the front of that.
struct List {
    slot: usize,
    term: NodeId,
    cells: Vec<(NodeId, NodeId)>,
}

/// The last `agreed` items of `state` are in their places in `goal`.
struct Alignment<'a> {
    anchor: Anchor,
    state: &'a List,
    goal: &'a List,
    agreed: usize,
}

/// Shows the best alignment for each anchor, of any argument with one of the last constraint's.
pub(super) fn add_all(builder: &mut Builder<'_, '_>, selection: &Selection<'_>) {
    let terms = builder.terms;
    let arguments = selection.arguments().filter(|&(slot, _)| slot != OTHER_SLOT);
    let lists: Vec<List> = arguments.filter_map(|(slot, it)| List::of(slot, it, terms)).collect();
    let is_goal = |list: &&List| {
        !list.cells.is_empty() && terms.node(list.term).is_ground && selection.is_in_last(list.term)
    };
    for anchor in [Anchor::End, Anchor::Start] {
        let alignments = lists.iter().filter(is_goal).flat_map(|goal| {
            let states = lists.iter().rev().filter(|state| state.term != goal.term);
            states.map(move |state| Alignment::new(anchor, state, goal))
        });
        if let Some(best) = alignments.filter(|it| it.merit() > 0).max_by_key(Alignment::merit) {
            best.show(builder);
        }
    }
}

impl List {
    fn of(slot: usize, term: NodeId, terms: &Terms<'_>) -> Option<Self> {
        let (mut cells, mut tail) = (Vec::new(), term);
        while let Kind::Pair(item, rest) = terms.node(tail).kind {
            cells.push((tail, item));
            tail = rest;
        }
        terms.is_empty_list(tail).then_some(Self { slot, term, cells })
    }

    /// The cell at this distance from one end.
    fn cell(&self, from: Anchor, distance: usize) -> Option<(NodeId, NodeId)> {
        let mut cells = self.cells.iter().copied();
        match from {
            Anchor::Start => cells.nth(distance),
            Anchor::End => cells.nth_back(distance),
        }
    }

    fn items(&self, from: Anchor, skipped: usize) -> impl Iterator<Item = NodeId> {
        (skipped..).map_while(move |distance| Some(self.cell(from, distance)?.1))
    }
}

impl<'a> Alignment<'a> {
    fn new(anchor: Anchor, state: &'a List, goal: &'a List) -> Self {
        let items = state.items(Anchor::End, 0).zip(goal.items(anchor, 0));
        let agreed = items.take_while(|(present, wanted)| present == wanted).count();
        Self { anchor, state, goal, agreed }
    }

    /// A list that agrees as a whole, even an empty one, beats one with a single lucky item.
    fn merit(&self) -> usize {
        2 * self.agreed + if self.agreed == self.state.cells.len() { 3 } else { 0 }
    }

    fn show(&self, builder: &mut Builder<'_, '_>) {
        let Self { anchor, state, goal, agreed } = *self;
        let labels = builder.labels;
        let count = |label, count: usize| labels.of(label, magnitude(count as u64));
        let summary = builder.graph.add_node(Token::from_iter([
            labels.of(Label::Anchor, anchor as usize),
            labels.of(Label::Left, state.slot),
            labels.of(Label::Right, goal.slot),
            count(Label::Surplus, state.cells.len() - agreed),
            count(Label::Missing, goal.cells.len() - agreed),
        ]));
        builder.graph.add_edge(NodeIndex::new(0), summary, LINK);
        let families = [
            (Label::Wanted, WANTED, goal.items(anchor, agreed)),
            (Label::Unwanted, UNWANTED, state.items(Anchor::End, agreed)),
        ];
        for (label, most, items) in families {
            for (order, item) in items.take(most).enumerate() {
                let node = builder.show_top(item, ITEM_PLACES);
                builder.graph[node].insert(labels.of(label, anchor as usize * most + order));
            }
        }
        if let Some((rest, _)) = goal.cell(anchor, agreed) {
            let node = builder.node(rest);
            builder.graph.add_edge(summary, node, EdgeKind::Argument(5));
        }
    }
}
