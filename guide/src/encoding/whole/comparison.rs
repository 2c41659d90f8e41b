//! Nodes that say how two terms differ. A state and its goal are mostly alike, and a network would
//! need many rounds to find the few places where they are not.

use petgraph::graph::NodeIndex;

use super::builder::{Builder, LINK, Path};
use super::labels::{Label, magnitude, signed};
use super::numbers;
use super::selection::{DIFFERENCE_SLOT, OTHER_SLOT, Selection};
use crate::terms::{Kind, NodeId};
use crate::{EdgeKind, Token};

/// The pairs of arguments that are compared, and the differences that are shown for each.
const COMPARISONS: usize = 3;
const SHOWN_DIFFERENCES: usize = 5;
/// The places that are visited in one comparison.
const MAX_PLACES: usize = 512;
/// Each of the first few numbers is compared with each other.
const NUMBERS: usize = 5;

/// Compares the lead's arguments with each other and with those of the other constraints.
pub(super) fn add_all(builder: &mut Builder<'_, '_>, selection: &Selection<'_>) {
    let integers = builder.shown.iter().filter(|&&term| builder.integer(term).is_some());
    let integers: Vec<NodeId> = integers.copied().take(NUMBERS).collect();
    for (index, &left) in integers.iter().enumerate() {
        integers[index + 1..].iter().for_each(|&right| _ = add_node(builder, left, right));
    }
    let mut pairs: Vec<(usize, NodeId)> = Vec::new();
    for (slot, term) in selection.arguments().filter(|&(slot, _)| slot != OTHER_SLOT) {
        let is_pair = matches!(builder.terms.node(term).kind, Kind::Pair(..));
        if is_pair && pairs.iter().all(|known| known.1 != term) {
            pairs.push((slot, term));
        }
    }
    let in_lead = |index: &usize| selection.constraints[0].arguments.contains(&pairs[*index].1);
    let sides = (0..pairs.len())
        .flat_map(|right| (0..right).filter(in_lead).map(move |left| (left, right)));
    sides.take(COMPARISONS).for_each(|(left, right)| compare(builder, pairs[left], pairs[right]));
}

/// Each side is a slot and its term.
fn compare(builder: &mut Builder<'_, '_>, left: (usize, NodeId), right: (usize, NodeId)) {
    let (labels, sizes) = (builder.labels, builder.sizes);
    let differences = differences(builder, left.1, right.1);
    let change =
        |all: &[u32]| signed(i64::from(all[right.1 as usize]) - i64::from(all[left.1 as usize]));
    let sides = [labels.of(Label::Left, left.0), labels.of(Label::Right, right.0)];
    let summary = add_node(builder, left.1, right.1);
    builder.graph[summary].extend(sides.into_iter().chain([
        labels.of(Label::Differences, magnitude(differences.len() as u64)),
        labels.of(Label::SizeChange, change(&sizes.sizes)),
        labels.of(Label::LengthChange, change(&sizes.lengths)),
    ]));
    builder.graph.add_edge(NodeIndex::new(0), summary, LINK);
    for (left, right, path) in differences.into_iter().take(SHOWN_DIFFERENCES) {
        let node = add_node(builder, left, right);
        builder.graph[node].extend(path.features(DIFFERENCE_SLOT, labels).chain(sides));
        builder.graph.add_edge(summary, node, LINK);
    }
}

/// The places where two terms have different parts that are known and not both pairs, nearest first.
fn differences(
    builder: &Builder<'_, '_>,
    left: NodeId,
    right: NodeId,
) -> Vec<(NodeId, NodeId, Path)> {
    let (mut places, mut found) = (vec![(left, right, Path::default())], Vec::new());
    for next in 0..MAX_PLACES {
        let Some(&(left, right, path)) = places.get(next) else { break };
        match (builder.terms.node(left).kind, builder.terms.node(right).kind) {
            _ if left == right => {}
            (Kind::Variable, _) | (_, Kind::Variable) => {}
            (Kind::Pair(left_car, left_cdr), Kind::Pair(right_car, right_cdr)) => {
                places
                    .extend([(left_car, right_car, path.car()), (left_cdr, right_cdr, path.cdr())]);
            }
            _ => found.push((left, right, path)),
        }
    }
    found
}

fn add_node(builder: &mut Builder<'_, '_>, left: NodeId, right: NodeId) -> NodeIndex {
    let integers = builder.integer(left).zip(builder.integer(right));
    let features = integers.into_iter().flat_map(|(a, b)| numbers::of_two(a, b, builder.labels));
    let comparison = builder.graph.add_node(Token::from_iter(features));
    for (term, side) in [(left, 4), (right, 5)] {
        let node = builder.node(term);
        builder.graph.add_edge(comparison, node, EdgeKind::Argument(side));
    }
    comparison
}
