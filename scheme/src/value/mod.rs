//! Values, built for millions of tiny evaluations whose results are mostly thrown away.

mod datum;
mod heap;
mod sorts;

pub(crate) use datum::{Datum, Kind, Procedure, fingerprint, mix};
pub(crate) use heap::Heap;
pub(crate) use sorts::{Sort, Sorts};
