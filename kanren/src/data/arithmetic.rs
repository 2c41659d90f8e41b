//! Scheme's arithmetic: exact until a floating-point number takes part.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Zero;

use super::Number;
use super::exact::Exact;
use super::exact::Refusal::{self, Undefined};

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
    /// It is undefined for a division by zero, and for an integer division of other numbers.
    #[inline]
    pub(crate) fn combine(&self, operation: Operation, other: &Self) -> Result<Self, Refusal> {
        let small = self.as_i64().zip(other.as_i64());
        match small.and_then(|(left, right)| operation.on_small(left, right)) {
            Some(result) => Ok(result.into()),
            None => self.combine_in_full(operation, other),
        }
    }

    fn combine_in_full(&self, operation: Operation, other: &Self) -> Result<Self, Refusal> {
        match self.to_exact().zip(other.to_exact()) {
            Some((left, right)) => operation.on_exact(&left, &right).map(Self::from),
            None => operation
                .on_floats(self.to_float(), other.to_float())
                .map(Self::from)
                .ok_or(Undefined),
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

    pub(crate) fn power(&self, exponent: &Self) -> Result<Self, Refusal> {
        match self.to_exact().zip(exponent.to_integer()) {
            Some((base, exponent)) => base.power(&exponent).map(Self::from),
            None => Ok(self.to_float().powf(exponent.to_float()).into()),
        }
    }

    pub(crate) fn floor(&self) -> Self {
        let Some(exact) = self.to_exact() else { return self.to_float().floor().into() };
        let (numerator, denominator) = exact.terms();
        numerator.div_floor(denominator).into()
    }

    /// Exact for a perfect square.
    pub(crate) fn square_root(&self) -> Result<Self, Refusal> {
        let rounded = (self.to_float() >= 0.0).then(|| self.to_float().sqrt()).ok_or(Undefined)?;
        let root = self.to_exact().map_or(Ok(None), |square| square.whole_root())?;
        Ok(root.map_or(rounded.into(), Self::from))
    }

    pub(crate) fn is_integer(&self) -> bool {
        let is_whole = || self.to_float().fract() == 0.0;
        self.as_i64().is_some()
            || self.to_exact().map_or_else(is_whole, |exact| exact.as_integer().is_some())
    }

    pub(crate) fn exactly(&self) -> Result<Self, Refusal> {
        if self.is_exact() {
            return Ok(self.clone());
        }
        Exact::from_float(self.to_float()).map(Self::from).ok_or(Undefined)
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

    fn on_exact(self, left: &Exact, right: &Exact) -> Result<Exact, Refusal> {
        let ((top, bottom), (other_top, other_bottom)) = (left.terms(), right.terms());
        let (numerator, denominator) = match self {
            Self::Add => (top * other_bottom + other_top * bottom, bottom * other_bottom),
            Self::Subtract => (top * other_bottom - other_top * bottom, bottom * other_bottom),
            Self::Multiply => (top * other_top, bottom * other_bottom),
            Self::Divide => (top * other_bottom, bottom * other_top),
            _ if left.as_integer().and(right.as_integer()).is_none_or(BigInt::is_zero) => {
                return Err(Undefined);
            }
            Self::Quotient => return Ok((top / other_top).into()),
            Self::Remainder => return Ok((top % other_top).into()),
            Self::Modulo => return Ok(top.mod_floor(other_top).into()),
        };
        Exact::fraction(numerator, denominator)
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
