//! The tagged word that stands for every term and every other object in a heap.

use crate::data::AtomType;

const TAG_BITS: u32 = 3;
const TAG_MASK: u32 = (1 << TAG_BITS) - 1;

/// What a [`Term`] is. The order lets the commonest questions be one comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tag {
    /// A signed 29-bit integer.
    Integer,
    /// Any other atom: its [`AtomType`] in two bits, under an index into the atom table.
    Atom,
    /// The address of a car and a cdr that are both ground by their tags.
    GroundPair,
    /// The address of a car and a cdr.
    Pair,
    /// The address of a variable's binding and its number.
    Variable,
    /// The address of a length and that many fields.
    Record,
    /// The address of a trie node's slots.
    Node,
    /// The number of a variable that is declared but has no cell yet. It is held by registers and
    /// their saved copies only, so as an object's first word it can mark a move by the collector.
    Unborn,
}

/// A [`Tag`] in the low bits and a payload above. Two atoms are equal exactly when their words are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Term(u32);

impl Term {
    /// One more than the largest payload.
    pub(crate) const PAYLOAD_LIMIT: u32 = 1 << (32 - TAG_BITS);
    /// The empty list, which is first in every atom table.
    pub(crate) const NIL: Self = Self::new(Tag::Atom, 0);

    #[inline]
    pub(crate) const fn new(tag: Tag, payload: u32) -> Self {
        Self(payload << TAG_BITS | tag as u32)
    }

    /// A count or index of the engine's own, in a form that the collector passes over.
    #[inline]
    pub(crate) const fn index(index: u32) -> Self {
        Self::new(Tag::Integer, index)
    }

    pub(crate) fn integer(integer: i64) -> Option<Self> {
        let shifted = i32::try_from(integer.checked_mul(1 << TAG_BITS)?).ok()?;
        Some(Self(shifted as u32))
    }

    pub(crate) fn as_integer(self) -> i64 {
        i64::from(self.0 as i32 >> TAG_BITS)
    }

    #[inline]
    pub(crate) fn tag(self) -> Tag {
        match self.0 & TAG_MASK {
            0 => Tag::Integer,
            1 => Tag::Atom,
            2 => Tag::GroundPair,
            3 => Tag::Pair,
            4 => Tag::Variable,
            5 => Tag::Record,
            6 => Tag::Node,
            _ => Tag::Unborn,
        }
    }

    #[inline]
    pub(crate) fn payload(self) -> u32 {
        self.0 >> TAG_BITS
    }

    #[inline]
    pub(crate) fn with_payload(self, payload: u32) -> Self {
        Self(payload << TAG_BITS | self.0 & TAG_MASK)
    }

    #[inline]
    pub(crate) fn address(self) -> usize {
        self.payload() as usize
    }

    #[inline]
    pub(crate) fn is(self, tag: Tag) -> bool {
        self.0 & TAG_MASK == tag as u32
    }

    #[inline]
    pub(crate) fn is_atom(self) -> bool {
        self.tag() <= Tag::Atom
    }

    /// Whether the tag alone shows that no variable occurs in this term.
    #[inline]
    pub(crate) fn is_ground(self) -> bool {
        self.tag() <= Tag::GroundPair
    }

    #[inline]
    pub(crate) fn is_pair(self) -> bool {
        self.0 & (TAG_MASK - 1) == Tag::GroundPair as u32
    }

    #[inline]
    pub(crate) fn is_variable(self) -> bool {
        self.is(Tag::Variable)
    }

    #[inline]
    pub(crate) fn is_address(self) -> bool {
        (self.0 & TAG_MASK).wrapping_sub(Tag::GroundPair as u32)
            <= Tag::Node as u32 - Tag::GroundPair as u32
    }

    /// The type of an atom, and `Any` for every other term.
    #[inline]
    pub(crate) fn atom_type(self) -> AtomType {
        match self.tag() {
            Tag::Integer => AtomType::Number,
            Tag::Atom => AtomType::from_bits(self.payload()),
            _ => AtomType::Any,
        }
    }
}
