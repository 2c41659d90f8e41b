//! A value in one word.

/// A value of the `scheme` language, which means something only with its [`Heap`](super::Heap).
///
/// The low three bits are a tag. A pair also holds its length, the address of its cell and a hash
/// of all that it contains, so that comparing and measuring lists never reads the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Datum(u64);

const TAG_BITS: u32 = 3;
const INTEGER: u64 = 0;
const ATOM: u64 = 1;
const PAIR: u64 = 2;
/// A pair with an unknown somewhere inside.
const PARTIAL: u64 = 3;
const UNKNOWN: u64 = 4;
const CLOSURE: u64 = 5;
const PROCEDURE: u64 = 6;
const FAILED: u64 = 7;

/// A pair's length field is 0 if it is not a proper list, and this for any length from here on.
pub(super) const LONG: usize = 63;
const ADDRESS_SHIFT: u32 = 9;
pub(super) const ADDRESS_LIMIT: usize = 1 << 27;
const ADDRESS_MASK: u64 = (ADDRESS_LIMIT as u64 - 1) << ADDRESS_SHIFT;
const HASH_SHIFT: u32 = 36;

/// A procedure that needs no cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Procedure {
    Library(u32),
    /// A `lambda` node outside all bindings.
    Global(u32),
    /// The name of a function that the host Scheme runs.
    Host(u32),
}

impl Datum {
    pub(crate) const NIL: Self = Self::atom(0);
    pub(crate) const FALSE: Self = Self::atom(1);
    pub(crate) const TRUE: Self = Self::atom(2);
    /// What an expression that raises an error has in a table.
    pub(crate) const FAILED: Self = Self(FAILED);
    /// What a goal wants of a row that may have any value.
    pub(crate) const ANY: Self = Self::unknown(u32::MAX);

    /// `None` if the number needs more than 61 bits.
    #[inline]
    pub(crate) fn integer(number: i64) -> Option<Self> {
        number.checked_mul(1 << TAG_BITS).map(|word| Self(word as u64))
    }

    #[inline]
    pub(crate) fn count(count: usize) -> Self {
        Self((count as u64) << TAG_BITS)
    }

    #[inline]
    pub(crate) fn boolean(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }

    pub(super) const fn atom(number: u32) -> Self {
        Self((number as u64) << TAG_BITS | ATOM)
    }

    pub(super) const fn unknown(number: u32) -> Self {
        Self((number as u64) << TAG_BITS | UNKNOWN)
    }

    pub(super) fn closure(address: usize) -> Self {
        Self((address as u64) << ADDRESS_SHIFT | CLOSURE)
    }

    pub(crate) fn procedure(procedure: Procedure) -> Self {
        let (number, kind) = match procedure {
            Procedure::Library(number) => (number, 0),
            Procedure::Global(number) => (number, 1),
            Procedure::Host(number) => (number, 2),
        };
        Self((u64::from(number) << 2 | kind) << TAG_BITS | PROCEDURE)
    }

    /// The pair of `car` and `cdr`, whose cell is at `address`.
    #[inline]
    pub(super) fn pair(car: Self, cdr: Self, address: usize) -> Self {
        let length = match cdr.short_length() {
            0 => usize::from(cdr == Self::NIL),
            length => (length + 1).min(LONG),
        };
        let tag = if car.is_known() && cdr.is_known() { PAIR } else { PARTIAL };
        let hash = mix(mix(0x2545_f491, car.key()), cdr.key()) >> HASH_SHIFT << HASH_SHIFT;
        Self(hash | (address as u64) << ADDRESS_SHIFT | (length as u64) << TAG_BITS | tag)
    }

    #[inline]
    fn tag(self) -> u64 {
        self.0 & 7
    }

    fn payload_if(self, tag: u64) -> Option<u64> {
        (self.tag() == tag).then_some(self.0 >> TAG_BITS)
    }

    #[inline]
    pub(crate) fn as_integer(self) -> Option<i64> {
        (self.tag() == INTEGER).then_some(self.0 as i64 >> TAG_BITS)
    }

    /// The value, if this is an integer that can count things.
    #[inline]
    pub(crate) fn as_count(self) -> Option<usize> {
        usize::try_from(self.as_integer()?).ok()
    }

    pub(super) fn as_atom(self) -> Option<usize> {
        self.payload_if(ATOM).map(|number| number as usize)
    }

    pub(super) fn as_unknown(self) -> Option<usize> {
        self.payload_if(UNKNOWN).map(|number| number as usize)
    }

    pub(super) fn as_procedure(self) -> Option<Procedure> {
        let payload = self.payload_if(PROCEDURE)?;
        let kind = [Procedure::Library, Procedure::Global, Procedure::Host][payload as usize & 3];
        Some(kind((payload >> 2) as u32))
    }

    #[inline]
    pub(crate) fn is_pair(self) -> bool {
        self.tag() & !1 == PAIR
    }

    #[inline]
    pub(crate) fn is_list(self) -> bool {
        self == Self::NIL || self.short_length() > 0
    }

    #[inline]
    pub(crate) fn is_boolean(self) -> bool {
        self == Self::TRUE || self == Self::FALSE
    }

    pub(super) fn is_closure(self) -> bool {
        self.tag() == CLOSURE
    }

    pub(crate) fn is_procedure(self) -> bool {
        matches!(self.tag(), CLOSURE | PROCEDURE)
    }

    #[inline]
    pub(crate) fn is_unknown(self) -> bool {
        self.tag() == UNKNOWN
    }

    /// Whether no part of this waits for a hole to be filled.
    #[inline]
    pub(crate) fn is_known(self) -> bool {
        !matches!(self.tag(), PARTIAL | UNKNOWN)
    }

    /// The length of a list that is not empty, up to [`LONG`], and 0 for all else.
    #[inline]
    pub(crate) fn short_length(self) -> usize {
        if self.is_pair() { (self.0 >> TAG_BITS) as usize & LONG } else { 0 }
    }

    #[inline]
    pub(super) fn address(self) -> usize {
        ((self.0 & ADDRESS_MASK) >> ADDRESS_SHIFT) as usize
    }

    /// A word that equal values share. Two lists of one length that differ share it once in 2^28
    /// times, which can mislead a search but not a user: the checker runs every answer again.
    #[inline]
    pub(crate) fn key(self) -> u64 {
        if self.tag() == PAIR { self.0 & !ADDRESS_MASK } else { self.0 }
    }

    #[inline]
    pub(crate) fn equals(self, other: Self) -> bool {
        self.key() == other.key()
    }
}

/// Adds a word to a hash.
#[inline]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// A hash of values in their order.
#[inline]
pub(crate) fn fingerprint(values: impl IntoIterator<Item = Datum>) -> u64 {
    values.into_iter().fold(0, |hash, value| mix(hash, value.key()))
}
