//! Arithmetic and bit operations, as goals that wait until their inputs are ground.
//!
//! A goal fails if an input is not an exact integer, or if its result does not exist.

use std::cmp::Ordering;
use std::ops::{BitAnd, BitOr, BitXor};
use std::sync::{Arc, LazyLock};

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::data::Operation::{Add, Modulo, Multiply, Quotient, Remainder, Subtract};
use crate::data::{self, Atom, Number, Primitive, Refusal, Shared, Value};

/// A random program that squares in a loop soon reaches any size. Up to this one, a goal is about as
/// quick as the steps between two looks at the clock.
const MAX_BITS: u64 = 1 << 16;

#[derive(Clone, Copy)]
enum Operation {
    Arithmetic(data::Operation),
    Unary(fn(BigInt) -> BigInt),
    /// One that cannot overflow, on small integers and on any. The first saves 45 ns a goal.
    Binary(fn(i64, i64) -> i64, fn(BigInt, BigInt) -> BigInt),
    Shift,
    Comparison(fn(Ordering) -> bool),
    /// On 32-bit words, which wrap around. An input stands for its low 32 bits.
    UnaryWord(fn(u32) -> u32),
    BinaryWord(fn(u32, u32) -> u32),
}

use Operation::{Arithmetic, Binary, BinaryWord, Comparison, Shift, Unary, UnaryWord};

const OPERATIONS: [(&str, Operation); 25] = [
    ("int+o", Arithmetic(Add)),
    ("int-o", Arithmetic(Subtract)),
    ("int*o", Arithmetic(Multiply)),
    ("int-quotiento", Arithmetic(Quotient)),
    ("int-remaindero", Arithmetic(Remainder)),
    ("int-moduloo", Arithmetic(Modulo)),
    ("int-mino", Binary(Ord::min, Ord::min)),
    ("int-maxo", Binary(Ord::max, Ord::max)),
    ("int-abso", Unary(|integer| integer.abs())),
    ("int=o", Comparison(Ordering::is_eq)),
    ("int<o", Comparison(Ordering::is_lt)),
    ("int<=o", Comparison(Ordering::is_le)),
    ("bit-ando", Binary(BitAnd::bitand, BitAnd::bitand)),
    ("bit-oro", Binary(BitOr::bitor, BitOr::bitor)),
    ("bit-xoro", Binary(BitXor::bitxor, BitXor::bitxor)),
    ("bit-noto", Unary(|bits| !bits)),
    ("bit-shifto", Shift),
    ("word+o", BinaryWord(u32::wrapping_add)),
    ("word-o", BinaryWord(u32::wrapping_sub)),
    ("word*o", BinaryWord(u32::wrapping_mul)),
    ("word-noto", UnaryWord(|word| !word)),
    ("word-counto", UnaryWord(u32::count_ones)),
    ("word-shift-lefto", BinaryWord(u32::unbounded_shl)),
    ("word-shift-righto", BinaryWord(u32::unbounded_shr)),
    ("word-shift-signedo", BinaryWord(|word, by| (word as i32).unbounded_shr(by) as u32)),
];

/// A primitive is compiled once for each identity, so every mention shares one.
static PRIMITIVES: LazyLock<Vec<Shared<Primitive>>> = LazyLock::new(|| {
    let primitive = |(name, operation): (&str, Operation)| {
        let inputs = if matches!(operation, Unary(_) | UnaryWord(_)) { 1 } else { 2 };
        let function = Arc::new(move |inputs: &[Value]| operation.apply(inputs));
        Shared::new(Primitive { name: name.into(), inputs, function: Some(function) })
    };
    OPERATIONS.map(primitive).into()
});

/// The integer goal with this name.
pub(crate) fn integer_goal(name: &str) -> Option<Shared<Primitive>> {
    OPERATIONS.iter().position(|entry| entry.0 == name).map(|index| PRIMITIVES[index].clone())
}

impl Operation {
    fn apply(self, inputs: &[Value]) -> Result<Value, Refusal> {
        let (first, last) = (operand(inputs.first())?, operand(inputs.last())?);
        let integer = |number: &Number| number.to_integer().ok_or(Refusal::Undefined);
        let result: Number = match self {
            Comparison(holds) => return Ok(first.compare(last).is_some_and(holds).into()),
            Arithmetic(operation) => first.combine(operation, last)?,
            Unary(function) => function(integer(first)?).into(),
            Binary(on_small, on_any) => match first.as_i64().zip(last.as_i64()) {
                Some((first, last)) => on_small(first, last).into(),
                None => on_any(integer(first)?, integer(last)?).into(),
            },
            Shift => shift(integer(first)?, &integer(last)?)?.into(),
            UnaryWord(function) => i64::from(function(word(first))).into(),
            BinaryWord(function) => i64::from(function(word(first), word(last))).into(),
        };
        check_integer(&result).map(|()| result.into())
    }
}

#[inline]
fn operand(input: Option<&Value>) -> Result<&Number, Refusal> {
    let Some(Value::Atom(Atom::Number(number))) = input else { return Err(Refusal::Undefined) };
    check_integer(number).map(|()| number)
}

#[inline]
fn check_integer(number: &Number) -> Result<(), Refusal> {
    if number.as_i64().is_some() {
        return Ok(());
    }
    let bits = number.to_integer().ok_or(Refusal::Undefined)?.bits();
    if bits > MAX_BITS { Err(Refusal::TooLarge) } else { Ok(()) }
}

/// The low 32 bits of an integer, in two's complement.
fn word(integer: &Number) -> u32 {
    let low_bits = || (integer.to_integer()? & BigInt::from(u32::MAX)).to_i64();
    integer.as_i64().or_else(low_bits).unwrap_or_default() as u32
}

/// To the left, or to the right if `by` is negative, as Racket's `arithmetic-shift`.
fn shift(bits: BigInt, by: &BigInt) -> Result<BigInt, Refusal> {
    match by.magnitude().to_u64().filter(|&distance| distance <= MAX_BITS) {
        distance if by.is_negative() => Ok(bits >> distance.unwrap_or(MAX_BITS)),
        Some(distance) => Ok(bits << distance),
        None if bits.is_zero() => Ok(bits),
        None => Err(Refusal::TooLarge),
    }
}
