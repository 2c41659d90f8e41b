//! Numbers as data: exact ones of any size, and floating-point ones.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::exact::Exact;

/// A Scheme number. Equality is `equal?`, so `1` and `1.0` differ.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Number(Form);

/// Each number has one form: `Large` never holds an integer that fits `Small`, and there is one NaN.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Form {
    Small(i64),
    Large(Arc<Exact>),
    FloatBits(u64),
}

impl Number {
    /// Converting a numeral takes quadratic time, which stays under a second at this length.
    pub(crate) const MAX_DIGITS: usize = 100_000;

    /// Whether `text` has the form of an exact number, and is too long to be converted.
    pub(crate) fn is_too_long(text: &str, radix: u32) -> bool {
        let numeric = |character: char| character.is_digit(radix) || "+-/".contains(character);
        text.len() > Self::MAX_DIGITS && text.chars().all(numeric)
    }

    /// The number that `text` spells in decimal, such as `-7`, `2/3` or `1.5e3`.
    pub fn parse(text: &str) -> Option<Self> {
        match text {
            "+inf.0" => return Some(f64::INFINITY.into()),
            "-inf.0" => return Some(f64::NEG_INFINITY.into()),
            "+nan.0" | "-nan.0" => return Some(f64::NAN.into()),
            _ => {}
        }
        // Rust also reads words such as `inf`, which are symbols here.
        let numeric = |byte: u8| byte.is_ascii_digit() || b"+-./eE".contains(&byte);
        if !text.bytes().all(numeric) {
            return None;
        }
        Self::parse_exact(text, 10).or_else(|| text.parse::<f64>().ok().map(Self::from))
    }

    /// The digits and their radix, if `text` starts with a mark such as the `x` of `#xff`.
    pub(crate) fn split_radix(text: &str) -> Option<(&str, u32)> {
        const MARKS: [(&str, u32); 4] = [("b", 2), ("o", 8), ("d", 10), ("x", 16)];
        let (mark, digits) = text.split_at_checked(1)?;
        MARKS.iter().find(|row| row.0.eq_ignore_ascii_case(mark)).map(|row| (digits, row.1))
    }

    /// The integer or fraction that `text` spells in the given radix.
    pub(crate) fn parse_exact(text: &str, radix: u32) -> Option<Self> {
        if let Ok(small) = i64::from_str_radix(text, radix) {
            return Some(small.into());
        }
        let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
        let unsigned = numerator.strip_prefix(['+', '-']).unwrap_or(numerator);
        let mut digits = unsigned.chars().chain(denominator.chars());
        if !digits.all(|digit| digit.is_digit(radix)) {
            return None;
        }
        let numerator = BigInt::parse_bytes(numerator.as_bytes(), radix)?;
        let denominator = BigInt::parse_bytes(denominator.as_bytes(), radix)?;
        Exact::fraction(numerator, denominator).ok().map(Self::from)
    }

    /// The value, if this is an exact integer that fits.
    pub fn as_i64(&self) -> Option<i64> {
        match self.0 {
            Form::Small(small) => Some(small),
            _ => None,
        }
    }

    /// The size of the digits that the number points to.
    pub(crate) fn payload_bytes(&self) -> usize {
        let Form::Large(large) = &self.0 else { return 0 };
        size_of::<Exact>() + (large.bits() / 8) as usize
    }

    pub(crate) fn is_exact(&self) -> bool {
        !matches!(self.0, Form::FloatBits(_))
    }

    pub(super) fn to_exact(&self) -> Option<Cow<'_, Exact>> {
        match &self.0 {
            Form::Small(small) => Some(Cow::Owned(BigInt::from(*small).into())),
            Form::Large(large) => Some(Cow::Borrowed(large)),
            Form::FloatBits(_) => None,
        }
    }

    /// The value, if this is an exact integer.
    pub(crate) fn to_integer(&self) -> Option<BigInt> {
        self.to_exact()?.as_integer().cloned()
    }

    pub(crate) fn to_float(&self) -> f64 {
        match &self.0 {
            Form::Small(small) => *small as f64,
            Form::Large(large) => large.to_float(),
            Form::FloatBits(bits) => f64::from_bits(*bits),
        }
    }
}

impl From<i64> for Number {
    fn from(small: i64) -> Self {
        Self(Form::Small(small))
    }
}

impl From<f64> for Number {
    fn from(float: f64) -> Self {
        Self(Form::FloatBits(if float.is_nan() { f64::NAN } else { float }.to_bits()))
    }
}

impl From<BigInt> for Number {
    fn from(integer: BigInt) -> Self {
        Exact::from(integer).into()
    }
}

impl From<Exact> for Number {
    fn from(exact: Exact) -> Self {
        match exact.as_integer().and_then(BigInt::to_i64) {
            Some(small) => small.into(),
            None => Self(Form::Large(Arc::new(exact))),
        }
    }
}

/// Numeric order. Of numbers that round to the same float, the inexact one comes first.
impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        if let (Some(left), Some(right)) = (self.as_i64(), other.as_i64()) {
            return left.cmp(&right);
        }
        let rounded = self.to_float().total_cmp(&other.to_float());
        rounded.then_with(|| self.to_exact().cmp(&other.to_exact()))
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Form::Small(small) => write!(out, "{small}"),
            Form::Large(large) => write!(out, "{large}"),
            Form::FloatBits(bits) => write_float(f64::from_bits(*bits), out),
        }
    }
}

fn write_float(float: f64, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    match float {
        f64::INFINITY => out.write_str("+inf.0"),
        f64::NEG_INFINITY => out.write_str("-inf.0"),
        _ if float.is_nan() => out.write_str("+nan.0"),
        _ => write_finite(float, out),
    }
}

/// Racket writes an exponent for a small number, and for a large one that would end in four zeros.
fn write_finite(float: f64, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    if float == 0.0 || (1e-4..1e14).contains(&float.abs()) {
        return write!(out, "{float:?}");
    }
    let (scientific, plain) = (format!("{float:e}"), float.to_string());
    if float.abs() < 1.0 {
        out.write_str(&scientific)
    } else if plain.ends_with("0000") {
        out.write_str(&scientific.replace('e', "e+"))
    } else {
        write!(out, "{plain}{}", if plain.contains('.') { "" } else { ".0" })
    }
}
