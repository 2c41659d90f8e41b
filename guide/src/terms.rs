//! A compact copy of a candidate's terms, in which equal subterms are one node.

use annai_kanren::{Atom, GroundId, Identity, Shape, TermView};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The pairs of one argument that are copied. The rest is opaque, so a step's cost has a bound.
const MAX_PAIRS: usize = 4096;
/// The pairs that may be visited to test unification, in all, for one candidate.
const MAX_COMPARISONS: usize = 1 << 20;

/// Room for this many nodes is cheap to make, and spares most steps from growing their tables.
const USUAL_NODES: usize = 1500;

pub(crate) type NodeId = u32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Atom,
    Variable,
    Pair(NodeId, NodeId),
    /// A pair past the limit, whose halves are unknown.
    Opaque,
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub(crate) kind: Kind,
    pub(crate) is_ground: bool,
    pub(crate) view: TermView<'a>,
}

/// Terms with one node are equal. Equal terms have one node, unless they are open and very large.
///
/// A ground term that has been copied is found wherever it lies, so equal ones are one node even
/// when they are too large to copy whole.
pub(crate) struct Terms<'a> {
    nodes: Vec<Node<'a>>,
    ground: FxHashMap<GroundId, NodeId>,
    open: FxHashMap<Identity, NodeId>,
    by_halves: FxHashMap<(NodeId, NodeId), NodeId>,
    comparisons: usize,
    to_copy: Vec<(TermView<'a>, bool)>,
    copied: Vec<NodeId>,
    to_compare: Vec<(NodeId, NodeId)>,
}

impl<'a> Terms<'a> {
    pub(crate) fn new() -> Self {
        Self {
            nodes: Vec::with_capacity(USUAL_NODES),
            ground: FxHashMap::with_capacity_and_hasher(USUAL_NODES, FxBuildHasher),
            open: FxHashMap::with_capacity_and_hasher(USUAL_NODES / 8, FxBuildHasher),
            by_halves: FxHashMap::with_capacity_and_hasher(USUAL_NODES, FxBuildHasher),
            comparisons: 0,
            to_copy: Vec::new(),
            copied: Vec::new(),
            to_compare: Vec::new(),
        }
    }

    pub(crate) fn node(&self, id: NodeId) -> Node<'a> {
        self.nodes[id as usize]
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn is_empty_list(&self, id: NodeId) -> bool {
        matches!(self.node(id).view.as_atom(), Some(Atom::Nil))
    }

    pub(crate) fn add(&mut self, term: TermView<'a>) -> NodeId {
        let mut pairs = 0..MAX_PAIRS;
        self.to_copy.push((term, false));
        while let Some((view, has_halves)) = self.to_copy.pop() {
            let id = if has_halves {
                self.add_pair(view)
            } else if let Some(id) = self.find(view) {
                id
            } else {
                match view.shape() {
                    Shape::Pair(car, cdr) if pairs.next().is_some() => {
                        self.to_copy.extend([(view, true), (cdr, false), (car, false)]);
                        continue;
                    }
                    Shape::Pair(..) => self.add_node(view, Kind::Opaque, true),
                    Shape::Atom => self.add_node(view, Kind::Atom, true),
                    Shape::Variable => self.add_node(view, Kind::Variable, false),
                }
            };
            self.copied.push(id);
        }
        self.copied.pop().unwrap_or_default()
    }

    /// Makes way for another candidate, in which the same variables may have other values.
    pub(crate) fn forget_variables(&mut self) {
        self.open.clear();
    }

    fn find(&self, view: TermView<'_>) -> Option<NodeId> {
        match view.ground_id() {
            Some(key) => self.ground.get(&key).copied(),
            None => self.open.get(&view.identity()).copied(),
        }
    }

    fn remember(&mut self, view: TermView<'_>, id: NodeId) {
        match view.ground_id() {
            Some(key) => self.ground.insert(key, id),
            None => self.open.insert(view.identity(), id),
        };
    }

    /// Adds the pair whose halves were copied last.
    fn add_pair(&mut self, view: TermView<'a>) -> NodeId {
        let (cdr, car) =
            (self.copied.pop().unwrap_or_default(), self.copied.pop().unwrap_or_default());
        let unused = self.nodes.len() as NodeId;
        let id = *self.by_halves.entry((car, cdr)).or_insert(unused);
        if id == unused {
            return self.add_node(
                view,
                Kind::Pair(car, cdr),
                self.node(car).is_ground && self.node(cdr).is_ground,
            );
        }
        self.remember(view, id);
        id
    }

    fn add_node(&mut self, view: TermView<'a>, kind: Kind, is_ground: bool) -> NodeId {
        let id = self.nodes.len() as NodeId;
        self.nodes.push(Node { kind, is_ground, view });
        self.remember(view, id);
        id
    }

    /// As [`Self::may_unify`], unless `left` is no pair.
    pub(crate) fn may_unify_pairs(&mut self, left: NodeId, right: NodeId) -> bool {
        matches!(self.node(left).kind, Kind::Pair(..)) && self.may_unify(left, right)
    }

    /// Whether the terms agree wherever neither has a variable.
    pub(crate) fn may_unify(&mut self, mut left: NodeId, mut right: NodeId) -> bool {
        self.to_compare.clear();
        loop {
            let (first, second) = (&self.nodes[left as usize], &self.nodes[right as usize]);
            match (first.kind, second.kind) {
                _ if left == right => {}
                (Kind::Variable, _) | (_, Kind::Variable) => {}
                (Kind::Pair(left_car, left_cdr), Kind::Pair(right_car, right_cdr))
                    if !(first.is_ground && second.is_ground)
                        && self.comparisons < MAX_COMPARISONS =>
                {
                    self.comparisons += 1;
                    if self.nodes[left_car as usize].kind != Kind::Variable {
                        self.to_compare.push((left_cdr, right_cdr));
                        (left, right) = (left_car, right_car);
                    } else {
                        (left, right) = (left_cdr, right_cdr);
                    }
                    continue;
                }
                _ => return false,
            }
            let Some(next) = self.to_compare.pop() else { return true };
            (left, right) = next;
        }
    }
}
