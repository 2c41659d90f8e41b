//! Integers and fractions of many bits.
//!
//! An operation on them cannot be interrupted, so each is refused at a size where it would take
//! more than about half a second.

use std::cmp::Ordering;
use std::fmt;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

/// Of a numerator and a denominator together.
const MAX_BITS: u64 = 1 << 23;
/// A greatest common divisor takes quadratic time. Any fraction that can be read is within this.
const MAX_REDUCED_BITS: u64 = 200_000;
const MAX_SQUARE_BITS: u64 = 1 << 21;

/// Why an operation has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    /// There is none, as for a division by zero.
    Undefined,
    /// Racket has one that cannot be given here, such as a complex number.
    Unsupported,
    TooLarge,
}

/// In lowest terms, with a positive denominator. `BigRational` is not used for this, since it compares
/// and hashes by a recursion as deep as the number is long.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Exact {
    numerator: BigInt,
    denominator: BigInt,
}

impl Exact {
    pub(super) fn fraction(numerator: BigInt, denominator: BigInt) -> Result<Self, Refusal> {
        if denominator.is_one() {
            return Self::from(numerator).within_limit();
        } else if denominator.is_zero() {
            return Err(Refusal::Undefined);
        }
        let divisor = common_divisor(&numerator, &denominator)? * denominator.signum();
        Self { numerator: numerator / &divisor, denominator: denominator / divisor }.within_limit()
    }

    pub(super) fn from_float(float: f64) -> Option<Self> {
        let (numerator, denominator) = BigRational::from_float(float)?.into_raw();
        Some(Self { numerator, denominator })
    }

    pub(super) fn to_float(&self) -> f64 {
        let ratio = BigRational::new_raw(self.numerator.clone(), self.denominator.clone());
        ratio.to_f64().unwrap_or(f64::NAN)
    }

    pub(super) fn as_integer(&self) -> Option<&BigInt> {
        self.denominator.is_one().then_some(&self.numerator)
    }

    /// The numerator and the denominator.
    pub(super) fn terms(&self) -> (&BigInt, &BigInt) {
        (&self.numerator, &self.denominator)
    }

    pub(super) fn bits(&self) -> u64 {
        self.numerator.bits() + self.denominator.bits()
    }

    fn within_limit(self) -> Result<Self, Refusal> {
        if self.bits() > MAX_BITS { Err(Refusal::TooLarge) } else { Ok(self) }
    }

    pub(super) fn power(&self, exponent: &BigInt) -> Result<Self, Refusal> {
        let growth = logarithm(&self.numerator) + logarithm(&self.denominator);
        let times = match exponent.magnitude().to_u32() {
            Some(times) if growth * f64::from(times) <= MAX_BITS as f64 => times,
            // The powers of 0, 1 and -1 repeat.
            _ if growth == 0.0 => 2 + u32::from(exponent.is_odd()),
            _ => return Err(Refusal::TooLarge),
        };
        let (top, bottom) = (self.numerator.pow(times), self.denominator.pow(times));
        match (exponent.is_negative(), top.is_zero()) {
            (false, _) => Ok(Self { numerator: top, denominator: bottom }),
            (true, false) => Ok(Self { numerator: bottom * top.signum(), denominator: top.abs() }),
            (true, true) => Err(Refusal::Undefined),
        }
    }

    /// The root, if this is the square of an integer or a fraction. It must not be negative.
    pub(super) fn exact_root(&self) -> Result<Option<Self>, Refusal> {
        if self.bits() > MAX_SQUARE_BITS {
            return Err(Refusal::TooLarge);
        }
        let root = |square: &BigInt| Some(square.sqrt()).filter(|root| root * root == *square);
        let terms = root(&self.numerator).zip(root(&self.denominator));
        Ok(terms.map(|(numerator, denominator)| Self { numerator, denominator }))
    }
}

/// The bits that each further factor of `integer` adds to a product.
fn logarithm(integer: &BigInt) -> f64 {
    let small = integer.magnitude().to_u64();
    small.map_or(integer.bits() as f64, |small| (small.max(1) as f64).log2())
}

/// Two of Euclid's steps come first. They settle it at any size if one number is short, or divides
/// the other, where the library's binary method would still take a step for each bit.
fn common_divisor(left: &BigInt, right: &BigInt) -> Result<BigInt, Refusal> {
    let first = left % right;
    if first.is_zero() {
        return Ok(right.abs());
    }
    let second = right % &first;
    if !second.is_zero() && first.bits() > MAX_REDUCED_BITS {
        return Err(Refusal::TooLarge);
    }
    Ok(first.gcd(&second))
}

impl From<BigInt> for Exact {
    fn from(numerator: BigInt) -> Self {
        Self { numerator, denominator: BigInt::one() }
    }
}

impl Ord for Exact {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.denominator == other.denominator {
            return self.numerator.cmp(&other.numerator);
        }
        (&self.numerator * &other.denominator).cmp(&(&other.numerator * &self.denominator))
    }
}

impl PartialOrd for Exact {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Exact {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_integer() {
            Some(integer) => write!(out, "{integer}"),
            None => write!(out, "{}/{}", self.numerator, self.denominator),
        }
    }
}
