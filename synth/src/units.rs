//! The units that a finder and the loop around it count in.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Sub};

/// A description length, in the units of one language.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Length(pub f32);

/// An estimate of time in nanoseconds, from counts alone, and so the same in every run. Its
/// arithmetic saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Work(pub u64);

impl Length {
    /// The length of nothing.
    pub const ZERO: Self = Self(0.0);
    /// No limit.
    pub const INFINITY: Self = Self(f32::INFINITY);
}

impl Work {
    /// No work.
    pub const ZERO: Self = Self(0);
    /// No limit.
    pub const MAX: Self = Self(u64::MAX);
}

/// Implements binary operators by what they do to the number inside.
macro_rules! operators {
    ($unit:ident: $($operator:ident<$other:ty>::$method:ident = $compute:expr;)*) => {
        $(impl $operator<$other> for $unit {
            type Output = Self;

            #[inline]
            fn $method(self, other: $other) -> Self {
                Self($compute(self.0, other))
            }
        })*

        impl AddAssign for $unit {
            #[inline]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl Sum for $unit {
            fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
                items.fold(Self::ZERO, Add::add)
            }
        }
    };
}

operators! { Length:
    Add<Self>::add = |own, Self(other)| own + other;
    Sub<Self>::sub = |own, Self(other)| own - other;
    Mul<f32>::mul = f32::mul;
}

operators! { Work:
    Add<Self>::add = |own, Self(other)| u64::saturating_add(own, other);
    Sub<Self>::sub = |own, Self(other)| u64::saturating_sub(own, other);
    Mul<u64>::mul = u64::saturating_mul;
    Mul<usize>::mul = |own, times| u64::saturating_mul(own, times as u64);
    Div<u64>::div = u64::div;
}

impl From<u8> for Length {
    #[inline]
    fn from(length: u8) -> Self {
        Self(length.into())
    }
}

impl From<u16> for Length {
    #[inline]
    fn from(length: u16) -> Self {
        Self(length.into())
    }
}
