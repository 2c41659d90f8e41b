//! Arithmetic.

use std::cmp::Ordering;

use super::Sight::{Blind, Surface};
use super::{Builtin, MANY, Outcome, expected};
use crate::data::Operation::{self, Add, Divide, Modulo, Multiply, Quotient, Remainder, Subtract};
use crate::data::{Atom, Number, Value};
use crate::host::Context;
use crate::limits::Stop;

/// An operation on numbers cannot be interrupted, and past this size it would take many seconds.
const MAX_BYTES: usize = 1 << 20;

pub(super) static TABLE: &[Builtin] = &[
    Blind.of("+", (0, MANY), |context, given| fold(context, Add, 0, given)),
    Blind.of("-", (1, MANY), |context, given| fold(context, Subtract, 0, given)),
    Blind.of("*", (0, MANY), |context, given| fold(context, Multiply, 1, given)),
    Blind.of("/", (1, MANY), |context, given| fold(context, Divide, 1, given)),
    Blind.of("quotient", (2, 2), |context, given| fold(context, Quotient, 1, given)),
    Blind.of("remainder", (2, 2), |context, given| fold(context, Remainder, 1, given)),
    Blind.of("modulo", (2, 2), |context, given| fold(context, Modulo, 1, given)),
    Blind.of("=", (1, MANY), |_, given| are_ordered(given, Ordering::is_eq)),
    Blind.of("<", (1, MANY), |_, given| are_ordered(given, Ordering::is_lt)),
    Blind.of(">", (1, MANY), |_, given| are_ordered(given, Ordering::is_gt)),
    Blind.of("<=", (1, MANY), |_, given| are_ordered(given, Ordering::is_le)),
    Blind.of(">=", (1, MANY), |_, given| are_ordered(given, Ordering::is_ge)),
    Blind.of("expt", (2, 2), power),
    Blind.of("floor", (1, 1), |_, given| Ok(number(&given[0])?.floor().into())),
    Blind.of("sqrt", (1, 1), |_, given| partial(given, Number::square_root, "a number, 0 or more")),
    Blind.of("exact", (1, 1), |_, given| partial(given, Number::exactly, "a finite number")),
    Blind.of("inexact", (1, 1), |_, given| Ok(number(&given[0])?.to_float().into())),
    Blind.of("exact?", (1, 1), |_, given| Ok(number(&given[0])?.to_exact().is_some().into())),
    Surface.of("integer?", (1, 1), |_, given| {
        Ok(matches!(&given[0], Value::Atom(Atom::Number(number)) if number.is_integer()).into())
    }),
];

#[inline]
pub(super) fn number(value: &Value) -> Outcome<&Number> {
    match value {
        Value::Atom(Atom::Number(number)) => Ok(number),
        _ => Err(expected("a number", value)),
    }
}

fn partial(
    given: &[Value],
    function: fn(&Number) -> Option<Number>,
    needs: &'static str,
) -> Outcome {
    function(number(&given[0])?).map(Value::from).ok_or_else(|| expected(needs, &given[0]))
}

/// Combines from the left. Fewer than two numbers are combined with `identity`.
#[inline]
fn fold(context: &mut Context, operation: Operation, identity: i64, given: &[Value]) -> Outcome {
    let (mut total, operands) = match given {
        [first, rest @ ..] if !rest.is_empty() => (number(first)?.clone(), rest),
        _ => (identity.into(), given),
    };
    for operand in operands {
        let combined = total.combine(operation, number(operand)?);
        total =
            combined.ok_or_else(|| expected("a divisor that suits it, and is not 0", operand))?;
        if total.payload_bytes() > 0 {
            check_size(context, total.payload_bytes())?;
        }
    }
    Ok(total.into())
}

fn check_size(context: &mut Context, bytes: usize) -> Outcome<()> {
    if bytes > MAX_BYTES {
        context.meter.halt(Stop::MemoryLimit);
    }
    Ok(context.meter.check()?)
}

#[inline]
fn are_ordered(given: &[Value], holds: fn(Ordering) -> bool) -> Outcome {
    let (mut previous, mut all_hold) = (number(&given[0])?, true);
    for next in &given[1..] {
        let next = number(next)?;
        all_hold &= previous.compare(next).is_some_and(holds);
        previous = next;
    }
    Ok(all_hold.into())
}

fn power(context: &mut Context, given: &[Value]) -> Outcome {
    let (base, exponent) = (number(&given[0])?, number(&given[1])?);
    if let Some((base, exponent)) = base.to_exact().zip(exponent.as_i64()) {
        let bits = base.numer().bits().max(base.denom().bits()) - 1;
        check_size(context, (bits.saturating_mul(exponent.unsigned_abs()) / 8) as usize)?;
    }
    base.power(exponent).map(Value::from).ok_or_else(|| expected("a base that is not 0", &given[0]))
}
