//! Finds where the arguments of a constraint recur inside one another, in one example and in all.

use annai_kanren::{Constraint, Site};

use crate::features::ARGUMENTS;
use crate::terms::{Kind, NodeId, Terms};

/// The places in one argument that are looked at, nearest the root first.
const MAX_PLACES: usize = 8192;

/// One occurrence of a subterm in an argument.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) node: NodeId,
    pub(super) depth: u32,
    /// The pair that holds it, and its own car and cdr, as indices into the argument's places. The
    /// root is place 0, so 0 also means that the halves were not reached.
    pub(super) parent: u32,
    pub(super) halves: u32,
    /// The other arguments that unify with the subterm, a bit for each.
    pub(super) unifies: u8,
    path: u32,
}

/// What the examples have in common at one path into an argument.
#[derive(Clone, Copy)]
pub(super) struct Agreement {
    pub(super) unifies: u8,
    pub(super) is_invariant: bool,
    node: NodeId,
    examples: u32,
    halves: u32,
}

/// One constraint, with the places of each of its arguments in breadth-first order.
pub(super) struct Matched<'a> {
    pub(super) site: Site<'a>,
    pub(super) arguments: Vec<Vec<Place>>,
}

/// The constraints that stand in the same position in each example. Paths form a tree for each
/// argument, whose roots come first.
pub(super) struct Counterparts {
    paths: Vec<Agreement>,
    pub(super) examples: u32,
}

const UNVISITED: Agreement =
    Agreement { unifies: u8::MAX, is_invariant: true, node: 0, examples: 0, halves: 0 };

impl Counterparts {
    pub(super) fn new() -> Self {
        Self { paths: vec![UNVISITED; ARGUMENTS], examples: 0 }
    }

    /// Matches one more example's constraint. Without `matching`, nothing is found to unify.
    pub(super) fn add<'a>(
        &mut self,
        terms: &mut Terms<'a>,
        constraint: Constraint<'a>,
        matching: bool,
    ) -> Matched<'a> {
        self.examples += 1;
        let roots: Vec<NodeId> =
            constraint.arguments().take(ARGUMENTS).map(|term| terms.add(term)).collect();
        let arguments = (0..roots.len()).map(|argument| {
            let mut places = self.places(terms, roots[argument], argument as u32);
            for (other, &pattern) in roots.iter().enumerate() {
                if matching && other != argument {
                    mark_matches(terms, &mut places, pattern, 1 << other);
                }
            }
            places.iter().for_each(|place| self.record(place));
            places
        });
        Matched { site: constraint.site(), arguments: arguments.collect() }
    }

    fn places(&mut self, terms: &Terms<'_>, root: NodeId, path: u32) -> Vec<Place> {
        let mut places =
            vec![Place { node: root, depth: 0, parent: 0, halves: 0, unifies: 0, path }];
        let mut parent = 0;
        while parent < places.len() && places.len() < MAX_PLACES {
            let Place { node, depth, path, .. } = places[parent];
            if let Kind::Pair(car, cdr) = terms.node(node).kind {
                let first_path = self.halves_of(path);
                places[parent].halves = places.len() as u32;
                let half = |node, path| Place {
                    node,
                    depth: depth + 1,
                    parent: parent as u32,
                    halves: 0,
                    unifies: 0,
                    path,
                };
                places.extend([half(car, first_path), half(cdr, first_path + 1)]);
            }
            parent += 1;
        }
        places
    }

    fn halves_of(&mut self, path: u32) -> u32 {
        if self.paths[path as usize].halves == 0 {
            self.paths[path as usize].halves = self.paths.len() as u32;
            self.paths.extend([UNVISITED; 2]);
        }
        self.paths[path as usize].halves
    }

    fn record(&mut self, place: &Place) {
        let agreement = &mut self.paths[place.path as usize];
        agreement.is_invariant &= agreement.examples == 0 || agreement.node == place.node;
        agreement.unifies &= place.unifies;
        agreement.node = place.node;
        agreement.examples += 1;
    }

    /// What all examples have in common at this place, if they all have the place.
    pub(super) fn agreement(&self, place: &Place) -> Option<Agreement> {
        Some(self.paths[place.path as usize])
            .filter(|agreement| agreement.examples == self.examples)
    }
}

/// A bare variable unifies with anything, so it tells nothing, on either side.
fn mark_matches(terms: &mut Terms<'_>, places: &mut [Place], pattern: NodeId, bit: u8) {
    if terms.node(pattern).kind == Kind::Variable {
        return;
    }
    for place in places {
        if terms.node(place.node).kind != Kind::Variable && terms.may_unify(pattern, place.node) {
            place.unifies |= bit;
        }
    }
}
