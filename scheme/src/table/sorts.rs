//! Types, inferred from values.

use crate::runtime::{Datum, Heap};

/// How many items of each list are looked at.
const ITEMS_SEEN: usize = 4;

/// The kinds of value in a column, and the kinds of item in its lists, each as a set of bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Sorts {
    pub(crate) values: u8,
    pub(crate) items: u8,
}

impl Sorts {
    pub(crate) const INTEGER: u8 = 1;
    pub(crate) const BOOLEAN: u8 = 2;
    /// Any other atom, such as a symbol or a string.
    pub(crate) const ATOM: u8 = 4;
    pub(crate) const NIL: u8 = 8;
    /// A proper list that is not empty.
    pub(crate) const LIST: u8 = 16;
    pub(crate) const DOTTED: u8 = 32;
    pub(crate) const PROCEDURE: u8 = 64;
    pub(crate) const ANY_LIST: u8 = Self::NIL | Self::LIST;
    pub(crate) const PAIR: u8 = Self::LIST | Self::DOTTED;

    /// The bit for one value, or none if it has failed or is unknown.
    #[inline]
    pub(crate) fn bit(value: Datum) -> u8 {
        match value {
            _ if value.as_integer().is_some() => Self::INTEGER,
            _ if value.is_pair() => [Self::DOTTED, Self::LIST][usize::from(value.is_list())],
            Datum::TRUE | Datum::FALSE => Self::BOOLEAN,
            Datum::NIL => Self::NIL,
            _ if value == Datum::FAILED || value.is_unknown() => 0,
            _ if value.is_procedure() => Self::PROCEDURE,
            _ => Self::ATOM,
        }
    }

    pub(crate) fn of(heap: &Heap, column: impl IntoIterator<Item = Datum>) -> Self {
        let mut sorts = Self::default();
        for value in column {
            let bit = Self::bit(value);
            sorts.values |= bit;
            if bit == Self::LIST {
                heap.items(value).take(ITEMS_SEEN).for_each(|item| sorts.items |= Self::bit(item));
            }
        }
        sorts
    }

    pub(crate) fn has(self, bits: u8) -> bool {
        self.values & bits != 0
    }

    /// Whether there are values, and all are of these kinds.
    pub(crate) fn only(self, bits: u8) -> bool {
        self.values != 0 && self.values & !bits == 0
    }

    /// Whether there are items, and all are of these kinds.
    pub(crate) fn holds_only(self, bits: u8) -> bool {
        self.items != 0 && self.items & !bits == 0
    }
}
