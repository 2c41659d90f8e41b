//! Arithmetic on integers of up to 61 bits. Whatever leaves them has no result here.

use super::Inverse::{Difference, Offset, Product, Sum};
use super::row::Dependence::{Count, Divisibility, Scaled};
use super::row::Module::{Base, Lists, Math};
use super::row::{Code, Flag, Function, Implementation, MANY, form, row, truth};
use super::signature::Agreement::Symmetric;
use super::signature::Operand::{self, Integer, Integers, List};
use crate::value::{Datum, Heap};

const ONE: &[Operand] = &[Integer];
const TWO: &[Operand] = &[Integer, Integer];
const DIGITS: &str = "(map (lambda (character) (string->number (string character))) (string->list (number->string $0)))";
const FROM_DIGITS: &str = "(foldl (lambda (digit number) (+ digit (* 10 number))) 0 $0)";

#[inline]
fn reduce(
    numbers: impl IntoIterator<Item = Datum>,
    empty: Option<i64>,
    combine: impl Fn(i64, i64) -> Option<i64>,
) -> Option<Datum> {
    let mut numbers = numbers.into_iter();
    let first = numbers.next().map_or(empty, Datum::as_integer)?;
    Datum::integer(numbers.try_fold(first, |left, right| combine(left, right.as_integer()?))?)
}

#[inline]
fn of_all(given: &[Datum], combine: impl Fn(i64, i64) -> Option<i64>) -> Option<Datum> {
    reduce(given.iter().copied(), None, combine)
}

#[inline]
fn of_one(given: &[Datum], change: impl Fn(i64) -> Option<i64>) -> Option<Datum> {
    Datum::integer(change(given[0].as_integer()?)?)
}

#[inline]
fn test(given: &[Datum], holds: impl Fn(i64) -> bool) -> Option<Datum> {
    truth(holds(given[0].as_integer()?))
}

/// Whether each of one or more numbers stands in `order` to the next.
#[inline]
fn chain(
    numbers: impl IntoIterator<Item = Datum>,
    order: impl Fn(&i64, &i64) -> bool,
) -> Option<Datum> {
    let mut numbers = numbers.into_iter();
    let (mut previous, mut holds) = (numbers.next()?.as_integer()?, true);
    for number in numbers {
        let number = number.as_integer()?;
        (holds, previous) = (holds && order(&previous, &number), number);
    }
    truth(holds)
}

fn greatest(left: i64, right: i64) -> Option<i64> {
    Some(left.max(right))
}

fn least(left: i64, right: i64) -> Option<i64> {
    Some(left.min(right))
}

fn modulo(dividend: i64, divisor: i64) -> Option<i64> {
    let remainder = dividend.checked_rem(divisor)?;
    let has_other_sign = remainder != 0 && (remainder < 0) != (divisor < 0);
    Some(if has_other_sign { remainder + divisor } else { remainder })
}

pub(crate) fn common_divisor(mut left: i64, mut right: i64) -> Option<i64> {
    while right != 0 {
        (left, right) = (right, left % right);
    }
    Some(left.abs())
}

/// The numbers from `start` up to, or down to, but without `end`.
fn range(heap: &mut Heap, start: i64, end: i64, step: i64) -> Option<Datum> {
    let count = ((end - start + step - step.signum()).checked_div(step)?).max(0);
    if count as usize > heap.max_items {
        return None;
    }
    let mut numbers = (0..count).rev().map(|index| Datum::integer(start + index * step));
    numbers.try_fold(Datum::NIL, |rest, number| Some(heap.cons(number?, rest)))
}

fn any_range(heap: &mut Heap, given: &[Datum]) -> Option<Datum> {
    match *given {
        [end] => range(heap, 0, end.as_integer()?, 1),
        [start, end] => range(heap, start.as_integer()?, end.as_integer()?, 1),
        _ => range(heap, given[0].as_integer()?, given[1].as_integer()?, given[2].as_integer()?),
    }
}

fn subtract(_: &mut Heap, given: &[Datum]) -> Option<Datum> {
    if given.len() == 1 { of_one(given, i64::checked_neg) } else { of_all(given, i64::checked_sub) }
}

fn digits(heap: &mut Heap, given: &[Datum]) -> Option<Datum> {
    let whole = given[0].as_count()?;
    let prefixes =
        std::iter::successors(Some(whole), |&prefix| (prefix > 9).then_some(prefix / 10));
    Some(prefixes.fold(Datum::NIL, |rest, prefix| heap.cons(Datum::count(prefix % 10), rest)))
}

fn from_digits(heap: &mut Heap, given: &[Datum]) -> Option<Datum> {
    reduce(heap.proper(given[0])?, Some(0), |number, digit| {
        number.checked_mul(10)?.checked_add(digit)
    })
}

fn sum(heap: &mut Heap, given: &[Datum]) -> Option<Datum> {
    reduce(heap.proper(given[0])?, Some(0), i64::checked_add)
}

fn mean(heap: &mut Heap, given: &[Datum]) -> Option<Datum> {
    of_all(&[sum(heap, given)?, Datum::count(heap.length(given[0])?)], i64::checked_div)
}

/// One of the functions on numbers in `racket/base`.
const fn arithmetic(
    name: &'static str,
    signature: &'static [Operand],
    length: u8,
    code: Implementation,
) -> Function {
    row(name, Base, signature, length, code).with(Flag::ARITHMETIC)
}

#[rustfmt::skip]
pub(super) const ROWS: &[Function] = &[
    arithmetic("zero?", ONE, 4, |_, given| test(given, |number| number == 0))
        .with(Flag::CORE).with(Flag::COMPARES),
    arithmetic("add1", ONE, 4, |_, given| of_one(given, |number| Some(number + 1)))
        .with(Flag::CORE).undone(Offset(1)),
    arithmetic("sub1", ONE, 4, |_, given| of_one(given, |number| Some(number - 1)))
        .with(Flag::CORE).undone(Offset(-1)),
    arithmetic("+", TWO, 3, |_, given| reduce(given.iter().copied(), Some(0), i64::checked_add))
        .taking(0..=MANY).agreeing(Symmetric).undone(Sum),
    arithmetic("-", TWO, 3, subtract).taking(1..=MANY).undone(Difference),
    arithmetic("*", TWO, 3, |_, given| reduce(given.iter().copied(), Some(1), i64::checked_mul))
        .taking(0..=MANY).agreeing(Symmetric).on(Scaled).undone(Product),
    arithmetic("/", &[], 0, |_, given| of_all(given, |a, b| (a.checked_rem(b)? == 0).then(|| a / b)))
        .taking(2..=MANY),
    arithmetic("quotient", TWO, 4, |_, given| of_all(given, i64::checked_div))
        .with(Flag::ROUNDS).on(Scaled),
    arithmetic("remainder", &[], 0, |_, given| of_all(given, i64::checked_rem)).taking(2..=2),
    arithmetic("modulo", TWO, 6, |_, given| of_all(given, modulo)).with(Flag::ROUNDS).priced(5),
    arithmetic("max", TWO, 4, |_, given| of_all(given, greatest)).taking(1..=MANY).agreeing(Symmetric),
    arithmetic("min", TWO, 4, |_, given| of_all(given, least)).taking(1..=MANY).agreeing(Symmetric),
    row("(modulo $0 10)", Base, ONE, 7, |_, given| of_one(given, |number| modulo(number, 10))),
    row("(quotient $0 10)", Base, ONE, 7, |_, given| of_one(given, |number| Some(number / 10))),
    row(DIGITS, Base, ONE, 7, digits).with(Flag::ITERABLE),
    row(FROM_DIGITS, Base, &[Integers], 8, from_digits),
    arithmetic("expt", TWO, 7, |_, given| of_all(given, |a, b| a.checked_pow(b.try_into().ok()?))),
    arithmetic("gcd", TWO, 8, |_, given| of_all(given, common_divisor)).agreeing(Symmetric),
    row("(abs (- $0 $1))", Base, TWO, 5, |_, given| of_all(given, |a, b| Some((a - b).abs())))
        .agreeing(Symmetric),
    arithmetic("abs", ONE, 5, |_, given| of_one(given, i64::checked_abs)),
    form("(- $0)", Base, ONE, 5, Code::Variant),
    row("sqr", Math, ONE, 5, |_, given| of_one(given, |number| number.checked_mul(number)))
        .with(Flag::ARITHMETIC),
    arithmetic("<", TWO, 3, |_, given| chain(given.iter().copied(), i64::lt))
        .taking(1..=MANY).with(Flag::COMPARES),
    arithmetic("<=", TWO, 3, |_, given| chain(given.iter().copied(), i64::le))
        .taking(1..=MANY).with(Flag::COMPARES),
    arithmetic("=", &[], 0, |_, given| chain(given.iter().copied(), i64::eq)).taking(1..=MANY),
    arithmetic(">", &[], 0, |_, given| chain(given.iter().copied(), i64::gt)).taking(1..=MANY),
    arithmetic(">=", &[], 0, |_, given| chain(given.iter().copied(), i64::ge)).taking(1..=MANY),
    form("(<= $0 $1 $2)", Base, &[Integer, Integer, Integer], 4, Code::Variant).priced(7),
    arithmetic("even?", ONE, 6, |_, given| test(given, |n| n % 2 == 0)).on(Divisibility).priced(4),
    arithmetic("odd?", ONE, 6, |_, given| test(given, |n| n % 2 != 0)).on(Divisibility).priced(4),
    arithmetic("positive?", ONE, 4, |_, given| test(given, i64::is_positive)),
    arithmetic("negative?", ONE, 4, |_, given| test(given, i64::is_negative)),
    row("(zero? (remainder $0 $1))", Base, TWO, 5, |_, given| {
        truth(of_all(given, i64::checked_rem)? == Datum::count(0))
    }).on(Divisibility),
];

/// Functions from numbers to lists, and back.
#[rustfmt::skip]
pub(super) const LIST_ROWS: &[Function] = &[
    row("range", Lists, ONE, 5, any_range).taking(1..=3).with(Flag::ITERABLE).with(Flag::ARITHMETIC),
    row("(range 1 (add1 $0))", Lists, ONE, 5, |heap, given| {
        range(heap, 1, given[0].as_integer()? + 1, 1)
    }).with(Flag::ITERABLE),
    form("(range $0 $1)", Lists, TWO, 6, Code::Variant).with(Flag::ITERABLE),
    row("(range $0 (add1 $1))", Lists, TWO, 6, |heap, given| {
        range(heap, given[0].as_integer()?, given[1].as_integer()? + 1, 1)
    }).with(Flag::ITERABLE),
    row("(range 0 (length $0) $1)", Lists, &[List, Integer], 7, |heap, given| {
        range(heap, 0, heap.length(given[0])? as i64, given[1].as_integer()?)
    }).with(Flag::ITERABLE).on(Count),
    row("(apply + $0)", Base, &[Integers], 3, sum),
    row("(quotient (apply + $0) (length $0))", Base, &[Integers], 7, mean),
    row("(apply * $0)", Base, &[Integers], 5, |heap, given| {
        reduce(heap.proper(given[0])?, Some(1), i64::checked_mul)
    }),
    row("(apply max $0)", Base, &[Integers], 4, |heap, given| reduce(heap.proper(given[0])?, None, greatest)),
    row("(apply min $0)", Base, &[Integers], 4, |heap, given| reduce(heap.proper(given[0])?, None, least)),
    row("(apply max 0 $0)", Base, &[Integers], 5, |heap, given| {
        reduce(heap.proper(given[0])?.chain([Datum::count(0)]), None, greatest)
    }),
    row("(apply < $0)", Base, &[Integers], 6, |heap, given| chain(heap.proper(given[0])?, i64::lt)),
];
