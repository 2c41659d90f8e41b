//! A value in one word.

/// A value of the `scheme` language, which means something only with its [`Heap`](super::Heap).
///
/// The low three bits are a tag. A pair also holds its length, the address of its cell and a hash
/// of all that it contains, so that comparing and measuring lists never reads the heap. Any other
/// value without parts holds its [`Kind`] and a number, such as its index among the heap's atoms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Datum(u64);

const TAG_BITS: u32 = 3;
const INTEGER: u64 = 0;
const TAGGED: u64 = 1;
const PAIR: u64 = 2;
/// A pair with an unknown somewhere inside.
const PARTIAL: u64 = 3;
const UNKNOWN: u64 = 4;
/// The last tag in use. The two after it are free for other values with parts, whole and partial.
const CLOSURE: u64 = 5;

/// With the tag, a kind fills the low byte.
const KIND_BITS: u32 = 5;

/// What a value without parts is. There is room for 32 kinds, and those of atoms come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    /// `()`, `#f` or `#t`.
    Constant,
    Symbol,
    String,
    Character,
    /// A fraction, a float or a large integer.
    Number,
    OtherAtom,
    Failure,
    Library,
    Global,
    Host,
}

/// A pair's length field is 0 if it is not a proper list, and this for any length from here on.
pub(super) const LONG: usize = 63;
const ADDRESS_SHIFT: u32 = 9;
pub(super) const ADDRESS_LIMIT: usize = 1 << 27;
const ADDRESS_MASK: u64 = (ADDRESS_LIMIT as u64 - 1) << ADDRESS_SHIFT;
const HASH_SHIFT: u32 = 36;

/// A procedure that needs no cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Procedure {
    /// The index of a row of the library.
    Library(u32),
    /// A `lambda` node outside all bindings.
    Global(u32),
    /// The name of a function that the host Scheme runs.
    Host(u32),
}

impl Datum {
    pub(crate) const NIL: Self = Self::tagged(Kind::Constant, 0);
    pub(crate) const FALSE: Self = Self::tagged(Kind::Constant, 1);
    pub(crate) const TRUE: Self = Self::tagged(Kind::Constant, 2);
    /// What an expression that raises an error has in a table.
    pub(crate) const FAILED: Self = Self::tagged(Kind::Failure, 0);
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

    pub(super) const fn tagged(kind: Kind, number: u32) -> Self {
        Self(((number as u64) << KIND_BITS | kind as u64) << TAG_BITS | TAGGED)
    }

    pub(crate) const fn unknown(number: u32) -> Self {
        Self((number as u64) << TAG_BITS | UNKNOWN)
    }

    pub(crate) fn closure(address: usize) -> Self {
        Self((address as u64) << ADDRESS_SHIFT | CLOSURE)
    }

    pub(crate) fn procedure(procedure: Procedure) -> Self {
        match procedure {
            Procedure::Library(number) => Self::tagged(Kind::Library, number),
            Procedure::Global(number) => Self::tagged(Kind::Global, number),
            Procedure::Host(number) => Self::tagged(Kind::Host, number),
        }
    }

    /// The pair of `car` and `cdr`, whose cell is at `address`.
    #[inline]
    pub(crate) fn pair(car: Self, cdr: Self, address: usize) -> Self {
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

    #[inline]
    pub(crate) fn is(self, kind: Kind) -> bool {
        self.0 as u8 == Self::tagged(kind, 0).0 as u8
    }

    #[inline]
    fn is_among(self, first: Kind, last: Kind) -> bool {
        self.tag() == TAGGED && (first as u8..=last as u8).contains(&(self.0 as u8 >> TAG_BITS))
    }

    fn number(self) -> u32 {
        (self.0 >> (KIND_BITS + TAG_BITS)) as u32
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

    /// Its index among the heap's atoms.
    pub(crate) fn as_atom(self) -> Option<usize> {
        self.is_among(Kind::Constant, Kind::OtherAtom).then_some(self.number() as usize)
    }

    pub(crate) fn as_unknown(self) -> Option<usize> {
        self.is_unknown().then_some((self.0 >> TAG_BITS) as usize)
    }

    pub(crate) fn as_procedure(self) -> Option<Procedure> {
        match self {
            _ if self.is(Kind::Global) => Some(Procedure::Global(self.number())),
            _ if self.is(Kind::Library) => Some(Procedure::Library(self.number())),
            _ => self.is(Kind::Host).then_some(Procedure::Host(self.number())),
        }
    }

    pub(crate) fn is_number(self) -> bool {
        self.tag() == INTEGER || self.is(Kind::Number)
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

    pub(crate) fn is_closure(self) -> bool {
        self.tag() == CLOSURE
    }

    pub(crate) fn is_procedure(self) -> bool {
        self.is_closure() || self.is_among(Kind::Library, Kind::Host)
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
    pub(crate) fn address(self) -> usize {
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
