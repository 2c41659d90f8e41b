//! Facts about every term of a selection, however deep it lies. A pair's node comes after those of
//! its halves, so one pass in either direction carries a fact all the way up or down.

use super::selection::{OTHER_SLOT, Selection};
use crate::terms::{Kind, NodeId, Terms};

/// By node: the number of pairs in a term, and along its cdrs.
pub(super) struct TermSizes {
    pub(super) sizes: Vec<u32>,
    pub(super) lengths: Vec<u32>,
}

impl TermSizes {
    pub(super) fn of(terms: &Terms<'_>) -> Self {
        let (mut sizes, mut lengths) = (vec![0_u32; terms.len()], vec![0; terms.len()]);
        for (pair, car, cdr) in pairs(terms) {
            sizes[pair] = sizes[car].saturating_add(sizes[cdr]).saturating_add(1);
            lengths[pair] = lengths[cdr] + 1;
        }
        Self { sizes, lengths }
    }
}

/// How one term stands to the arguments of a selection. The sets have a bit for each slot.
#[derive(Clone, Copy, Default)]
pub(super) struct Occurrence {
    pub(super) root: u16,
    pub(super) under: u16,
    pub(super) unifies: u16,
    pub(super) holds: u16,
    /// The arguments and halves that it is.
    pub(super) mentions: u32,
    /// One of the pairs that it is a half of.
    pub(super) parent: Option<NodeId>,
}

/// The facts of each node.
pub(super) struct Occurrences(pub(super) Vec<Occurrence>);

impl Occurrences {
    pub(super) fn of(selection: &Selection<'_>, terms: &mut Terms<'_>) -> Self {
        let mut facts = vec![Occurrence::default(); terms.len()];
        for (slot, node) in selection.arguments() {
            let own = &mut facts[node as usize];
            (own.root, own.under) = (own.root | 1 << slot, own.under | 1 << slot);
            own.mentions += 1;
        }
        let mut present = Vec::new();
        for (pair, car, cdr) in pairs(terms).rev() {
            let under = facts[pair].under;
            for half in [car, cdr].into_iter().filter(|_| under != 0) {
                facts[half].under |= under;
                facts[half].mentions += 1;
                facts[half].parent.get_or_insert(pair as NodeId);
            }
            present.extend((under != 0).then_some((pair, car, cdr)));
        }
        for (slot, pattern) in selection.arguments().filter(|&(slot, _)| slot != OTHER_SLOT) {
            for &(pair, ..) in present.iter().filter(|part| part.0 != pattern as usize) {
                let is_elsewhere = facts[pair].under & !(1 << slot) != 0;
                if is_elsewhere && terms.may_unify_pairs(pattern, pair as NodeId) {
                    facts[pair].unifies |= 1 << slot;
                }
            }
        }
        for &(pair, car, cdr) in present.iter().rev() {
            let found = |half: Occurrence| half.root | half.unifies | half.holds;
            facts[pair].holds = found(facts[car]) | found(facts[cdr]);
        }
        Self(facts)
    }
}

/// By node: the slots that it is under in every example. Empty unless there are several.
pub(super) fn common_slots(by_example: &[Occurrences]) -> Vec<u16> {
    let [first, _, ..] = by_example else { return Vec::new() };
    let common = |node: usize| by_example.iter().fold(u16::MAX, |all, it| all & it.0[node].under);
    (0..first.0.len()).map(common).collect()
}

fn pairs(terms: &Terms<'_>) -> impl DoubleEndedIterator<Item = (usize, usize, usize)> {
    (0..terms.len()).filter_map(|node| match terms.node(node as NodeId).kind {
        Kind::Pair(car, cdr) => Some((node, car as usize, cdr as usize)),
        _ => None,
    })
}
