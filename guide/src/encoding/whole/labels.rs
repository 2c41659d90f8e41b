//! The features that a whole graph has beyond those of a window.

use annai_kanren::{Relation, Site};

use super::selection::SLOTS;
use crate::features::Features;

/// Positions in a list from this one on share a feature, and so do nestings from `LEVELS` on.
pub(super) const POSITIONS: usize = 8;
pub(super) const LEVELS: usize = 3;
/// The items that an alignment shows, of the goal and of the state.
pub(super) const WANTED: usize = 4;
pub(super) const UNWANTED: usize = 2;
/// The members of a family of [`magnitude`]s, and of [`signed`] ones.
const MAGNITUDES: usize = 12;
const SIGNED: usize = 2 * MAGNITUDES - 1;
/// The features that each clause has for its child.
pub(super) const LOOKAHEADS: usize = SIGNED + 5;
/// Clauses past this many have none, which keeps the vocabulary of a table of facts small.
const MAX_CLAUSES: usize = 1024;

/// A family of features. Those from `Root` to `Tail` have members for each slot.
#[derive(Clone, Copy)]
pub(super) enum Label {
    /// On a constraint: where it stands among its example's.
    Rank,
    Root,
    Under,
    UnderEverywhere,
    /// The term is or holds one that unifies with the slot's argument.
    Holds,
    Unifies,
    Nesting,
    Position,
    Tail,
    /// A pair whose cdr is `()`.
    Ends,
    Size,
    Length,
    /// On a comparison: the slots of its sides, and how they differ.
    Left,
    Right,
    Differences,
    SizeChange,
    LengthChange,
    /// On an alignment: its kind, and the items of each side that do not agree.
    Anchor,
    Surplus,
    Missing,
    /// On the first few of those items, by the alignment's kind and their order.
    Wanted,
    Unwanted,
    /// Of one number.
    Value,
    Width,
    Ones,
    LowRun,
    Bit,
    /// Of two numbers.
    Change,
    WidthChange,
    LowAgreement,
    Ratio,
    Overlap,
}

const FAMILIES: [(&str, usize); Label::Overlap as usize + 1] = [
    ("rank", 5),
    ("root of", SLOTS),
    ("under", SLOTS),
    ("everywhere under", SLOTS),
    ("holds", SLOTS),
    ("unifies with slot", SLOTS),
    ("nesting", SLOTS * (LEVELS + 1)),
    ("position", SLOTS * LEVELS * POSITIONS),
    ("tail", SLOTS * POSITIONS),
    ("ends", 1),
    ("size", MAGNITUDES),
    ("length", MAGNITUDES),
    ("left", SLOTS),
    ("right", SLOTS),
    ("differences", MAGNITUDES),
    ("size change", SIGNED),
    ("length change", SIGNED),
    ("anchor", 2),
    ("surplus", MAGNITUDES),
    ("missing", MAGNITUDES),
    ("wanted", 2 * WANTED),
    ("unwanted", 2 * UNWANTED),
    ("value", SIGNED),
    ("width", 10),
    ("ones", MAGNITUDES),
    ("low run", SIGNED),
    ("bit", 5),
    ("change", SIGNED),
    ("width change", SIGNED),
    ("low agreement", MAGNITUDES),
    ("ratio", 8),
    ("overlap", 35),
];

/// Where each family starts, and then the lookaheads.
const STARTS: [usize; FAMILIES.len() + 1] = {
    let (mut starts, mut family) = ([0; FAMILIES.len() + 1], 0);
    while family < FAMILIES.len() {
        starts[family + 1] = starts[family] + FAMILIES[family].1;
        family += 1;
    }
    starts
};

pub(super) fn names(relation: &Relation) -> impl Iterator<Item = String> {
    let clauses = relation.sites().flat_map(Site::clauses).take(MAX_CLAUSES);
    let lookaheads = clauses.map(|clause| (format!("after {clause}"), LOOKAHEADS));
    let families =
        FAMILIES.into_iter().map(|(name, size)| (name.to_owned(), size)).chain(lookaheads);
    families.flat_map(|(name, size)| (0..size).map(move |member| format!("{name} {member}")))
}

/// The indices of the features in [`names`].
#[derive(Clone, Copy)]
pub(super) struct Labels<'a>(pub(super) &'a Features);

impl Labels<'_> {
    /// The last member stands for any later one.
    pub(super) fn of(self, label: Label, member: usize) -> u16 {
        let family = label as usize;
        self.0.of_extra(STARTS[family] + member.min(FAMILIES[family].1 - 1))
    }

    /// The members whose bits are set in `slots`.
    pub(super) fn of_slots(self, label: Label, mut slots: u16) -> impl Iterator<Item = u16> {
        std::iter::from_fn(move || {
            let slot = (slots != 0).then(|| slots.trailing_zeros())?;
            slots &= slots - 1;
            Some(self.of(label, slot as usize))
        })
    }

    pub(super) fn of_lookahead(self, site: Site<'_>, clause: usize, member: usize) -> Option<u16> {
        let clause = self.0.clause_index(site, clause);
        let first = STARTS[FAMILIES.len()] + clause * LOOKAHEADS;
        (clause < MAX_CLAUSES).then(|| self.0.of_extra(first + member))
    }
}

/// Exact up to 5, and then coarser and coarser.
pub(super) fn magnitude(count: u64) -> usize {
    const BOUNDS: [u64; MAGNITUDES - 1] = [0, 1, 2, 3, 4, 5, 7, 11, 19, 63, 4095];
    BOUNDS.partition_point(|&bound| bound < count)
}

/// A [`magnitude`] with its sign.
pub(super) fn signed(amount: i64) -> usize {
    let size = magnitude(amount.unsigned_abs());
    if amount < 0 { MAGNITUDES - 1 + size } else { size }
}
