//! The features that tokens are made of. Their names come from the relation's own source.

use annai_kanren::{Atom, Relation, Site};
use rustc_hash::FxHashMap;

use crate::{NetworkError, Vocabulary};

/// Arguments from this position on share their features.
pub(crate) const ARGUMENTS: usize = 6;
/// Depths from this one on share a feature.
const DEPTHS: usize = 5;
/// The leaves of a constraint that can be told apart without annotations.
const ORDINALS: usize = 16;
/// A relation with more atoms than this is a table of facts, whose atoms are data.
const MAX_NAMED_ATOMS: usize = 512;

/// A feature that every relation has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Flag {
    /// On a constraint: it is its example's first, so it is unfolded next.
    First,
    /// On a constraint: no other example has one like it to compare with.
    Alone,
    Pair,
    Variable,
    Symbol,
    Number,
    OtherAtom,
    Ground,
    Car,
    Cdr,
    /// A pair whose halves are not shown.
    Closed,
    /// The pair that holds this term is not shown.
    Detached,
    /// Every example has this very term in this place.
    Invariant,
    /// A variable of the constraint that is unfolded next.
    InFocus,
}

/// A feature that comes in one variety for each argument of a constraint, or for each depth.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Family {
    Depth,
    /// The term is part of this argument.
    Within,
    /// An equal term is part of this other argument.
    AlsoWithin,
    /// This other argument unifies with the term.
    Unifies,
    /// In every example, this other argument unifies with the term in this place.
    UnifiesEverywhere,
    /// On a whole argument: it unifies with a part of this other argument.
    Found,
    /// On a whole argument: it does so at the same place in every example.
    FoundEverywhere,
}

const FLAGS: [&str; Flag::InFocus as usize + 1] = [
    "first",
    "alone",
    "pair",
    "variable",
    "symbol",
    "number",
    "other atom",
    "ground",
    "car",
    "cdr",
    "closed",
    "detached",
    "invariant",
    "in focus",
];
const FAMILIES: [&str; Family::FoundEverywhere as usize + 1] = [
    "depth",
    "within",
    "also within",
    "unifies with",
    "everywhere unifies with",
    "found in",
    "everywhere found in",
];
const FIRST_SITE: usize = FLAGS.len() + FAMILIES.len() * ARGUMENTS;

impl Flag {
    pub(crate) fn index(self) -> u16 {
        self as u16
    }
}

impl Family {
    pub(crate) fn index(self, member: usize) -> u16 {
        let members = if matches!(self, Self::Depth) { DEPTHS } else { ARGUMENTS };
        (FLAGS.len() + self as usize * ARGUMENTS + member.min(members - 1)) as u16
    }

    /// The features of the members whose bits are set.
    pub(crate) fn indices(self, members: u8) -> impl Iterator<Item = u16> {
        (0..ARGUMENTS)
            .filter(move |member| members >> member & 1 != 0)
            .map(move |member| self.index(member))
    }
}

/// The vocabulary of one relation. Features are the flags, the families, the sites, the atoms of
/// the source, and then any extra ones of the encoding. Clauses are those of each site in turn.
#[derive(Clone, Debug)]
pub(crate) struct Features {
    pub(crate) vocabulary: Vocabulary,
    atoms: FxHashMap<Atom, u16>,
    first_extra: usize,
    first_clauses: Vec<usize>,
}

impl Features {
    pub(crate) fn new(
        relation: &Relation,
        extras: impl Iterator<Item = String>,
    ) -> Result<Self, NetworkError> {
        let mut names: Vec<String> = FLAGS.map(String::from).into();
        names.extend(
            FAMILIES
                .iter()
                .flat_map(|family| (0..ARGUMENTS).map(move |member| format!("{family} {member}"))),
        );
        let (mut clauses, mut first_clauses) = (Vec::new(), Vec::new());
        for site in relation.sites() {
            names.push(format!("site {}", site.name()));
            first_clauses.push(clauses.len());
            clauses.extend(site.clauses());
        }
        let (mut atoms, mut by_name) = (FxHashMap::default(), FxHashMap::default());
        for atom in relation.atoms().take(MAX_NAMED_ATOMS) {
            let kind = if matches!(atom, Atom::Unique(_)) { "unique" } else { "atom" };
            let feature = *by_name.entry(format!("{kind} {atom}")).or_insert_with_key(|name| {
                names.push(name.clone());
                names.len() as u16 - 1
            });
            atoms.insert(atom, feature);
        }
        let first_extra = names.len();
        names.extend(extras);
        Ok(Self { vocabulary: Vocabulary::new(names, clauses)?, atoms, first_extra, first_clauses })
    }

    /// The extra features of an encoding that names leaves by their order, if it `has_ordinals`.
    pub(crate) fn ordinals(has_ordinals: bool) -> impl Iterator<Item = String> {
        (0..ORDINALS).filter(move |_| has_ordinals).map(|ordinal| format!("leaf {ordinal}"))
    }

    pub(crate) fn of_extra(&self, index: usize) -> u16 {
        (self.first_extra + index) as u16
    }

    pub(crate) fn of_site(&self, site: Site<'_>) -> u16 {
        (FIRST_SITE + site.index()) as u16
    }

    /// Users bring their own symbols and numbers, so only the atoms of the source have names.
    pub(crate) fn of_atom(&self, atom: &Atom) -> u16 {
        let class = match atom {
            Atom::Symbol(_) => Flag::Symbol,
            Atom::Number(_) => Flag::Number,
            _ => Flag::OtherAtom,
        };
        self.atoms.get(atom).copied().unwrap_or(class.index())
    }

    /// The feature of the leaf that a constraint mentions after `ordinal` others, if it has one.
    pub(crate) fn of_ordinal(&self, ordinal: usize) -> Option<u16> {
        (ordinal < ORDINALS).then(|| self.of_extra(ordinal))
    }

    pub(crate) fn clause_index(&self, site: Site<'_>, clause: usize) -> usize {
        self.first_clauses[site.index()] + clause
    }
}
