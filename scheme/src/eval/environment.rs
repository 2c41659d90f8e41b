//! The values of variables.

use index_vec::Idx;

use super::Name;
use crate::value::{Datum, Heap};

const ADDRESS_BITS: u32 = 28;

/// A chain of bindings in the heap, innermost first: one more than the address of a cell, or 0.
/// The cell holds a value, and then the name and the next link as one integer.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Environment(u32);

impl Environment {
    pub(crate) const EMPTY: Self = Self(0);

    pub(crate) fn of(heap: &mut Heap, bindings: impl Iterator<Item = (Name, Datum)>) -> Self {
        bindings.fold(Self::EMPTY, |outer, (name, value)| outer.with(heap, name, value))
    }

    #[inline]
    pub(crate) fn with(self, heap: &mut Heap, name: Name, value: Datum) -> Self {
        let link = Datum::count(name.index() << ADDRESS_BITS | self.0 as usize);
        Self(heap.allocate([value, link]) as u32 + 1)
    }

    #[inline]
    fn address_of(mut self, heap: &Heap, name: Name) -> Option<usize> {
        loop {
            let address = (self.0 as usize).checked_sub(1)?;
            let link = heap.cell(address)[1].as_count()?;
            if link >> ADDRESS_BITS == name.index() {
                return Some(address);
            }
            self = Self((link & ((1 << ADDRESS_BITS) - 1)) as u32);
        }
    }

    /// The value of `name`, or [`Datum::FAILED`] if it has none yet.
    #[inline]
    pub(crate) fn get(self, heap: &Heap, name: Name) -> Datum {
        self.address_of(heap, name).map_or(Datum::FAILED, |address| heap.cell(address)[0])
    }

    pub(super) fn set(self, heap: &mut Heap, name: Name, value: Datum) {
        self.address_of(heap, name).into_iter().for_each(|address| heap.set_first(address, value));
    }

    pub(super) fn to_datum(self) -> Datum {
        Datum::count(self.0 as usize)
    }

    pub(super) fn from_datum(datum: Datum) -> Self {
        Self(datum.as_count().unwrap_or(0) as u32)
    }
}
