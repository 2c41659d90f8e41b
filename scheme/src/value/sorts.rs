//! Types, inferred from values.

use super::{Datum, Heap};

/// How many items of each list are looked at.
const ITEMS_SEEN: usize = 4;

bitflags::bitflags! {
    /// A set of the types that tables tell apart. A new one is a bit here and a line in [`Self::of`].
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Sort: u16 {
        const INTEGER = 1;
        const BOOLEAN = 1 << 1;
        /// Any other atom, such as a symbol or a string.
        const ATOM = 1 << 2;
        const NIL = 1 << 3;
        /// A proper list that is not empty.
        const LIST = 1 << 4;
        const DOTTED = 1 << 5;
        const PROCEDURE = 1 << 6;
        const ANY_LIST = Self::NIL.bits() | Self::LIST.bits();
        const PAIR = Self::LIST.bits() | Self::DOTTED.bits();
    }
}

impl Sort {
    /// The sort of one value, or none if it has failed or is unknown.
    #[inline]
    pub(crate) fn of(value: Datum) -> Self {
        match value {
            _ if value.as_integer().is_some() => Self::INTEGER,
            _ if value.is_pair() && value.is_list() => Self::LIST,
            _ if value.is_pair() => Self::DOTTED,
            Datum::TRUE | Datum::FALSE => Self::BOOLEAN,
            Datum::NIL => Self::NIL,
            _ if value == Datum::FAILED || value.is_unknown() => Self::empty(),
            _ if value.is_procedure() => Self::PROCEDURE,
            _ => Self::ATOM,
        }
    }

    pub(crate) fn is_mixed(self) -> bool {
        self.bits().count_ones() > 1
    }
}

/// The sorts of the values in a column, and of the items in its lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Sorts {
    pub(crate) values: Sort,
    pub(crate) items: Sort,
}

impl Sorts {
    pub(crate) fn of(heap: &Heap, column: impl IntoIterator<Item = Datum>) -> Self {
        let mut sorts = Self::default();
        for value in column {
            sorts.values |= Sort::of(value);
            if value.short_length() > 0 {
                sorts.items.extend(heap.items(value).take(ITEMS_SEEN).map(Sort::of));
            }
        }
        sorts
    }

    pub(crate) fn has(self, sort: Sort) -> bool {
        self.values.intersects(sort)
    }

    /// Whether there are values, and all are of these sorts.
    pub(crate) fn only(self, sort: Sort) -> bool {
        !self.values.is_empty() && sort.contains(self.values)
    }

    /// Whether there are items, and all are of these sorts.
    pub(crate) fn holds_only(self, sort: Sort) -> bool {
        !self.items.is_empty() && sort.contains(self.items)
    }

    /// Whether all values are lists, and some is not empty.
    pub(crate) fn are_lists(self) -> bool {
        self.only(Sort::ANY_LIST) && self.has(Sort::LIST)
    }
}
