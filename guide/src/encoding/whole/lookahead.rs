//! A node for each open clause, which sums up its child. The search has built the children anyway.
//!
//! The measure is the number of distinct terms that are pending. It falls as the output is
//! explained, and also as a state comes to share more of its parts with the goal.

use std::cmp::Ordering;

use annai_kanren::{CandidateView, Choice, Shape};
use petgraph::graph::NodeIndex;

use super::builder::LINK;
use super::labels::{LOOKAHEADS, Labels, signed};
use crate::terms::{Kind, NodeId, Terms};
use crate::{Graph, Token};

/// The constraints of one example whose terms are counted.
const MAX_CONSTRAINTS: usize = 24;

/// What is pending in one example.
#[derive(Clone, Copy)]
struct Pending {
    constraints: usize,
    terms: usize,
}

/// `examples` gives the example of each graph.
pub(super) fn add_all<'a>(
    graphs: &mut [Graph],
    examples: &[usize],
    choice: &'a Choice<'_>,
    children: &'a [(usize, CandidateView<'_>)],
    labels: Labels<'_>,
    terms: &mut Terms<'a>,
) {
    let mut counter = Counter { terms, visits: Vec::new(), visit: 0, pending: Vec::new() };
    let now = counter.pending_in(choice.candidate(), examples);
    let after: Vec<Vec<Pending>> = (children.iter())
        .map(|(_, child)| {
            counter.terms.forget_variables();
            counter.pending_in(child, examples)
        })
        .collect();
    for (shown, graph) in graphs.iter_mut().enumerate() {
        let fewest = after.iter().map(|child| child[shown].terms).min();
        for (&(clause, _), child) in children.iter().zip(&after) {
            let members = members(now[shown], child[shown], fewest);
            let features = members.filter_map(|it| labels.of_lookahead(choice.site(), clause, it));
            let node = graph.add_node(Token::from_iter(features));
            graph.add_edge(NodeIndex::new(0), node, LINK);
        }
    }
}

fn members(now: Pending, after: Pending, fewest: Option<usize>) -> impl Iterator<Item = usize> {
    let constraints = match after.constraints.cmp(&now.constraints) {
        _ if after.constraints == 0 => 1,
        Ordering::Less => 2,
        Ordering::Equal => 3,
        Ordering::Greater => 4,
    };
    let is_best = (fewest == Some(after.terms)).then_some(LOOKAHEADS - 5);
    [signed(after.terms as i64 - now.terms as i64), LOOKAHEADS - constraints]
        .into_iter()
        .chain(is_best)
}

/// `visits` gives, by node, the last count that met it.
struct Counter<'a, 'b> {
    terms: &'b mut Terms<'a>,
    visits: Vec<u32>,
    visit: u32,
    pending: Vec<NodeId>,
}

impl<'a> Counter<'a, '_> {
    fn pending_in(&mut self, candidate: &'a CandidateView<'_>, examples: &[usize]) -> Vec<Pending> {
        let sizes = examples.iter().map(|&example| {
            let own = || candidate.constraints().filter(move |it| it.example() == example);
            for term in own().take(MAX_CONSTRAINTS).flat_map(|constraint| constraint.arguments()) {
                if !matches!(term.shape(), Shape::Variable) {
                    self.pending.push(self.terms.add(term));
                }
            }
            Pending { constraints: own().count(), terms: self.count_pending() }
        });
        sizes.collect()
    }

    fn count_pending(&mut self) -> usize {
        self.visit += 1;
        self.visits.resize(self.terms.len(), 0);
        let mut count = 0;
        while let Some(node) = self.pending.pop() {
            if std::mem::replace(&mut self.visits[node as usize], self.visit) == self.visit {
                continue;
            }
            let kind = self.terms.node(node).kind;
            count += usize::from(kind != Kind::Variable);
            if let Kind::Pair(car, cdr) = kind {
                self.pending.extend([car, cdr]);
            }
        }
        count
    }
}
