//! Scheme's arithmetic: exact until a floating-point number takes part.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Pow, Zero};

use super::Number;

/// An operation on two numbers.
#[derive(Clone, Copy)]
pub(crate) enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Quotient,
    Remainder,
    Modulo,
}

impl Number {
    /// The result, or `None` for a division by zero or an integer division of other numbers.
    #[inline]
    pub(crate) fn combine(&self, operation: Operation, other: &Self) -> Option<Self> {
        let small = self.as_i64().zip(other.as_i64());
        match small.and_then(|(left, right)| operation.on_small(left, right)) {
            Some(result) => Some(result.into()),
            None => self.combine_in_full(operation, other),
        }
    }

    fn combine_in_full(&self, operation: Operation, other: &Self) -> Option<Self> {
        match self.to_exact().zip(other.to_exact()) {
            Some((left, right)) => operation.on_exact(left, right).map(Self::from),
            None => operation.on_floats(self.to_float(), other.to_float()).map(Self::from),
        }
    }

    /// The order that `<` and `=` see, in which `1` and `1.0` are the same and NaN has no place.
    pub(crate) fn compare(&self, other: &Self) -> Option<Ordering> {
        if let Some((left, right)) = self.as_i64().zip(other.as_i64()) {
            return Some(left.cmp(&right));
        }
        match self.to_exact().zip(other.to_exact()) {
            Some((left, right)) => Some(left.cmp(&right)),
            None => self.to_float().partial_cmp(&other.to_float()),
        }
    }

    pub(crate) fn power(&self, exponent: &Self) -> Option<Self> {
        match self.to_exact().zip(exponent.as_i64()) {
            Some((base, exponent)) if base.is_zero() && exponent < 0 => None,
            Some((base, exponent)) => Some(Pow::pow(base, exponent).into()),
            None => Some(self.to_float().powf(exponent.to_float()).into()),
        }
    }

    pub(crate) fn floor(&self) -> Self {
        self.to_exact().map_or_else(|| self.to_float().floor().into(), |exact| exact.floor().into())
    }

    /// Exact for a perfect square.
    pub(crate) fn square_root(&self) -> Option<Self> {
        let rounded = (self.to_float() >= 0.0).then(|| self.to_float().sqrt())?;
        let integer = self.to_exact().filter(BigRational::is_integer).map(|it| it.to_integer());
        let root = integer.and_then(|square| Some(square.sqrt()).filter(|it| it * it == square));
        Some(root.map_or(rounded.into(), |root| BigRational::from_integer(root).into()))
    }

    pub(crate) fn is_integer(&self) -> bool {
        self.as_i64().is_some()
            || self.to_exact().map_or(self.to_float().fract() == 0.0, |exact| exact.is_integer())
    }

    pub(crate) fn exactly(&self) -> Option<Self> {
        self.to_exact().or_else(|| BigRational::from_float(self.to_float())).map(Self::from)
    }
}

impl Operation {
    #[inline]
    fn on_small(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => (left.checked_rem(right)? == 0).then(|| left / right),
            Self::Quotient => left.checked_div(right),
            Self::Remainder => left.checked_rem(right),
            Self::Modulo => left.checked_rem(right).map(|_| left.mod_floor(&right)),
        }
    }

    fn on_exact(self, left: BigRational, right: BigRational) -> Option<BigRational> {
        match self {
            Self::Divide => (!right.is_zero()).then(|| left / right),
            // Fractions are reduced after each operation, which is slow for long integers.
            _ if left.is_integer() && right.is_integer() => {
                self.on_integers(left.numer(), right.numer()).map(BigRational::from_integer)
            }
            Self::Add => Some(left + right),
            Self::Subtract => Some(left - right),
            Self::Multiply => Some(left * right),
            Self::Quotient | Self::Remainder | Self::Modulo => None,
        }
    }

    fn on_integers(self, left: &BigInt, right: &BigInt) -> Option<BigInt> {
        Some(match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            _ if right.is_zero() => return None,
            Self::Divide | Self::Quotient => left / right,
            Self::Remainder => left % right,
            Self::Modulo => left.mod_floor(right),
        })
    }

    fn on_floats(self, left: f64, right: f64) -> Option<f64> {
        Some(match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            _ if right == 0.0 || left.fract() != 0.0 || right.fract() != 0.0 => return None,
            Self::Quotient => (left / right).trunc(),
            Self::Remainder => left % right,
            Self::Modulo => (left % right + right) % right,
        })
    }
}
