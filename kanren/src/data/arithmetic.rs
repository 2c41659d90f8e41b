//! Racket's arithmetic: exact until the result depends on a floating-point number.

use std::borrow::Cow;
use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::Number;
use super::exact::Exact;
use super::exact::Refusal::{self, Undefined, Unsupported};

/// A float holds every integer up to this size.
const MAX_WHOLE_FLOAT: u64 = 1 << f64::MANTISSA_DIGITS;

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
            None => operation.on_inexact(self, other),
        }
    }

    /// The order that `<` and `=` see, in which `1` and `1.0` are the same and NaN has no place.
    pub(crate) fn compare(&self, other: &Self) -> Option<Ordering> {
        if let Some((left, right)) = self.as_i64().zip(other.as_i64()) {
            return Some(left.cmp(&right));
        } else if self.is_like_float() && other.is_like_float() {
            return self.to_float().partial_cmp(&other.to_float());
        }
        match (self.to_rational(), other.to_rational()) {
            (Some(left), Some(right)) => Some(left.cmp(&right)),
            _ => self.to_bounded_float().partial_cmp(&other.to_bounded_float()),
        }
    }

    /// Whether this is a float, or an integer so small that it loses nothing as one.
    fn is_like_float(&self) -> bool {
        self.as_i64().map_or(!self.is_exact(), |small| small.unsigned_abs() <= MAX_WHOLE_FLOAT)
    }

    /// Whether this is exact, and rounding would make it infinite or take it to zero.
    fn is_beyond_floats(&self) -> bool {
        self.is_exact() && self.as_i64().is_none() && !self.to_float().is_normal()
    }

    /// The nearest float that is finite if this is, and is zero only if this is.
    fn to_bounded_float(&self) -> f64 {
        let float = self.to_float();
        if !self.is_beyond_floats() {
            return float;
        }
        let size = float.abs().clamp(f64::MIN_POSITIVE, f64::MAX);
        if self.to_exact().is_some_and(|exact| exact.terms().0.is_negative()) {
            -size
        } else {
            size
        }
    }

    /// The exact value, unless this is infinite or NaN.
    fn to_rational(&self) -> Option<Cow<'_, Exact>> {
        self.to_exact().or_else(|| Exact::from_float(self.to_float()).map(Cow::Owned))
    }

    pub(crate) fn power(&self, exponent: &Self) -> Result<Self, Refusal> {
        if let Some((base, exponent)) = self.to_exact().zip(exponent.to_integer()) {
            return base.power(&exponent).map(Self::from);
        }
        let times = exponent.to_bounded_float();
        match (self.as_i64(), exponent.as_i64()) {
            (Some(1), _) | (_, Some(0)) => Ok(1.into()),
            (Some(0), _) if times > 0.0 => Ok(0.into()),
            (Some(0), _) if times < 0.0 => Err(Undefined),
            _ if exponent.is_exact() && exponent.compare(&0.5.into()) == Some(Ordering::Equal) => {
                self.square_root()
            }
            _ => self.inexact_power(exponent).map(Self::from).ok_or(Unsupported),
        }
    }

    /// There is none if it is a complex number, or the base is beyond the range of floats.
    fn inexact_power(&self, exponent: &Self) -> Option<f64> {
        let (base, times) = (self.to_float(), exponent.to_bounded_float());
        if self.is_beyond_floats() || (base < 0.0 && !exponent.is_integer()) {
            return None;
        }
        // A long exponent rounds to an even float.
        let is_odd = exponent.to_integer().is_some_and(|integer| integer.is_odd());
        Some(if is_odd { base.powf(times).copysign(base) } else { base.powf(times) })
    }

    pub(crate) fn floor(&self) -> Self {
        let Some(exact) = self.to_exact() else { return self.to_float().floor().into() };
        let (numerator, denominator) = exact.terms();
        numerator.div_floor(denominator).into()
    }

    /// Exact for the square of an exact number.
    pub(crate) fn square_root(&self) -> Result<Self, Refusal> {
        if self.to_bounded_float() < 0.0 {
            return Err(Unsupported);
        }
        match self.to_exact().map_or(Ok(None), |square| square.exact_root())? {
            Some(root) => Ok(root.into()),
            None if !self.is_beyond_floats() => Ok(self.to_float().sqrt().into()),
            None => Ok(Self::from(self.to_integer().ok_or(Unsupported)?.sqrt()).to_float().into()),
        }
    }

    pub(crate) fn is_integer(&self) -> bool {
        let is_whole = || self.to_float().fract() == 0.0;
        self.as_i64().is_some()
            || self.to_exact().map_or_else(is_whole, |exact| exact.as_integer().is_some())
    }

    pub(crate) fn exactly(&self) -> Result<Self, Refusal> {
        self.to_rational().map(|exact| exact.into_owned().into()).ok_or(Undefined)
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

    /// One operand or both are floats. An exact 0 or 1 may still settle the result.
    fn on_inexact(self, left: &Number, right: &Number) -> Result<Number, Refusal> {
        let is_whole = matches!(self, Self::Quotient | Self::Remainder | Self::Modulo);
        if is_whole && !(left.is_integer() && right.is_integer() && right.to_float() != 0.0) {
            return Err(Undefined);
        }
        Ok(match (self, left.as_i64(), right.as_i64()) {
            (Self::Divide, _, Some(0)) => return Err(Undefined),
            (Self::Add | Self::Subtract, _, Some(0)) => left.clone(),
            (Self::Add, Some(0), _) => right.clone(),
            (Self::Subtract, Some(0), _) => (-right.to_float()).into(),
            (_, Some(0), _) | (_, _, Some(0)) => 0.into(),
            (Self::Remainder | Self::Modulo, _, Some(1 | -1)) => 0.into(),
            _ if left.is_beyond_floats() || right.is_beyond_floats() => {
                self.beyond_floats(left, right)?.into()
            }
            _ => self.on_floats(left.to_float(), right.to_float()).into(),
        })
    }

    /// An operand would not survive rounding, so Racket rounds the result alone, except a remainder.
    fn beyond_floats(self, left: &Number, right: &Number) -> Result<f64, Refusal> {
        let (first, second) = (left.to_bounded_float(), right.to_bounded_float());
        let has_zero = first == 0.0 || second == 0.0;
        Ok(match (self, left.to_rational().zip(right.to_rational())) {
            (Self::Quotient, _) => Self::Divide.beyond_floats(left, right)?.trunc(),
            (Self::Add | Self::Subtract, Some(_)) if has_zero => {
                self.on_floats(left.to_float(), right.to_float())
            }
            (Self::Remainder | Self::Modulo, _) => {
                self.on_floats(left.to_float(), right.to_float())
            }
            (_, Some((left, right))) if !has_zero => self.on_exact(&left, &right)?.to_float(),
            _ => self.on_floats(first, second),
        })
    }

    fn on_floats(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Quotient => (left / right).trunc(),
            Self::Modulo if (left % right) * right < 0.0 => left % right + right,
            // Adding zero takes the sign off a negative zero.
            Self::Remainder | Self::Modulo => left % right + 0.0,
        }
    }
}
