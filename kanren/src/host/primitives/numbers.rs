//! Arithmetic.

use std::cmp::Ordering;

use super::Sight::{Blind, Surface};
use super::{Builtin, MANY, Outcome, expected, unsupported};
use crate::data::Operation::{self, Add, Divide, Modulo, Multiply, Quotient, Remainder, Subtract};
use crate::data::{Atom, Number, Refusal, Value};
use crate::engine::Stop;
use crate::host::{Context, Interruption};

pub(super) static TABLE: &[Builtin] = &[
    Blind.of("+", (0, MANY), |context, given| fold(context, Add, 0, given)),
    Blind.of("-", (1, MANY), |context, given| fold(context, Subtract, 0, given)),
    Blind.of("*", (0, MANY), |context, given| fold(context, Multiply, 1, given)),
    Blind.of("/", (1, MANY), |context, given| fold(context, Divide, 1, given)),
    Blind.of("quotient", (2, 2), |context, given| fold(context, Quotient, 1, given)),
    Blind.of("remainder", (2, 2), |context, given| fold(context, Remainder, 1, given)),
    Blind.of("modulo", (2, 2), |context, given| fold(context, Modulo, 1, given)),
    Blind.of("=", (1, MANY), |context, given| are_ordered(context, given, Ordering::is_eq)),
    Blind.of("<", (1, MANY), |context, given| are_ordered(context, given, Ordering::is_lt)),
    Blind.of(">", (1, MANY), |context, given| are_ordered(context, given, Ordering::is_gt)),
    Blind.of("<=", (1, MANY), |context, given| are_ordered(context, given, Ordering::is_le)),
    Blind.of(">=", (1, MANY), |context, given| are_ordered(context, given, Ordering::is_ge)),
    Blind.of("expt", (2, 2), power),
    Blind.of("floor", (1, 1), |_, given| Ok(number(&given[0])?.floor().into())),
    Blind.of("sqrt", (1, 1), |context, given| {
        partial(context, given, Number::square_root, "a number, 0 or more, in the range of floats")
    }),
    Blind.of("exact", (1, 1), |context, given| {
        partial(context, given, Number::exactly, "a finite number")
    }),
    Blind.of("inexact", (1, 1), |_, given| Ok(number(&given[0])?.to_float().into())),
    Blind.of("exact?", (1, 1), |_, given| Ok(number(&given[0])?.is_exact().into())),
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
    context: &mut Context,
    given: &[Value],
    function: fn(&Number) -> Result<Number, Refusal>,
    needs: &'static str,
) -> Outcome {
    let result = function(number(&given[0])?);
    result.map(Value::from).map_err(|refusal| refuse(context, refusal, needs, &given[0]))
}

#[cold]
fn refuse(
    context: &mut Context,
    refusal: Refusal,
    needs: &'static str,
    found: &Value,
) -> Interruption {
    match refusal {
        Refusal::Undefined | Refusal::Unsupported => expected(needs, found),
        Refusal::TooLarge => context.meter.halt(Stop::NumberTooLarge).into(),
    }
}

/// Combines from the left. Fewer than two numbers are combined with `identity`.
#[inline]
fn fold(context: &mut Context, operation: Operation, identity: i64, given: &[Value]) -> Outcome {
    let (mut total, operands) = match given {
        [first, rest @ ..] if !rest.is_empty() => (number(first)?.clone(), rest),
        _ => (identity.into(), given),
    };
    for operand in operands {
        let next = number(operand)?;
        context.keep_time(total.payload_bytes() + next.payload_bytes())?;
        let needs = "a divisor that suits it, and is not 0";
        total = total.combine(operation, next).map_err(|it| refuse(context, it, needs, operand))?;
    }
    Ok(total.into())
}

#[inline]
fn are_ordered(context: &mut Context, given: &[Value], holds: fn(Ordering) -> bool) -> Outcome {
    let (mut previous, mut all_hold) = (number(&given[0])?, true);
    for next in &given[1..] {
        let next = number(next)?;
        context.keep_time(next.payload_bytes())?;
        all_hold &= previous.compare(next).is_some_and(holds);
        previous = next;
    }
    Ok(all_hold.into())
}

fn power(context: &mut Context, given: &[Value]) -> Outcome {
    let result = number(&given[0])?.power(number(&given[1])?);
    result.map(Value::from).map_err(|refusal| match refusal {
        Refusal::Unsupported => unsupported("expt", given),
        _ => refuse(context, refusal, "a base that is not 0", &given[0]),
    })
}
