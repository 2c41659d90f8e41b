//! Arithmetic on integers of up to 61 bits. Whatever leaves them has no result.

use super::library::{Function, MANY, binary, function, truth, unary};
use super::{Datum, Heap};

pub(crate) const DIGITS: &str = "(map (lambda (character) (string->number (string character))) (string->list (number->string $0)))";
pub(crate) const FROM_DIGITS: &str = "(foldl (lambda (digit number) (+ digit (* 10 number))) 0 $0)";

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
    let mut numbers = (0..count).rev().map(|index| Datum::integer(start + index * step));
    (count as usize <= heap.max_items).then_some(())?;
    numbers.try_fold(Datum::NIL, |rest, number| Some(heap.cons(number?, rest)))
}

pub(super) static FUNCTIONS: &[Function] = &[
    function("+", 0..=MANY, |_, given| reduce(given.iter().copied(), Some(0), i64::checked_add)),
    function("*", 0..=MANY, |_, given| reduce(given.iter().copied(), Some(1), i64::checked_mul)),
    function("-", 1..=MANY, |_, given| match given {
        [_] => of_one(given, i64::checked_neg),
        _ => of_all(given, i64::checked_sub),
    }),
    function("/", 2..=MANY, |_, given| {
        of_all(given, |left, right| (left.checked_rem(right)? == 0).then(|| left / right))
    }),
    binary("quotient", |_, given| of_all(given, i64::checked_div)),
    binary("remainder", |_, given| of_all(given, i64::checked_rem)),
    binary("modulo", |_, given| of_all(given, modulo)),
    binary("expt", |_, given| {
        of_all(given, |base, power| base.checked_pow(power.try_into().ok()?))
    }),
    binary("gcd", |_, given| of_all(given, common_divisor)),
    function("max", 1..=MANY, |_, given| of_all(given, greatest)),
    function("min", 1..=MANY, |_, given| of_all(given, least)),
    unary("add1", |_, given| of_one(given, |number| Some(number + 1))),
    unary("sub1", |_, given| of_one(given, |number| Some(number - 1))),
    unary("abs", |_, given| of_one(given, i64::checked_abs)),
    unary("sqr", |_, given| of_one(given, |number| number.checked_mul(number))),
    unary("zero?", |_, given| test(given, |number| number == 0)),
    unary("positive?", |_, given| test(given, i64::is_positive)),
    unary("negative?", |_, given| test(given, i64::is_negative)),
    unary("even?", |_, given| test(given, |number| number % 2 == 0)),
    unary("odd?", |_, given| test(given, |number| number % 2 != 0)),
    function("=", 1..=MANY, |_, given| chain(given.iter().copied(), i64::eq)),
    function("<", 1..=MANY, |_, given| chain(given.iter().copied(), i64::lt)),
    function(">", 1..=MANY, |_, given| chain(given.iter().copied(), i64::gt)),
    function("<=", 1..=MANY, |_, given| chain(given.iter().copied(), i64::le)),
    function(">=", 1..=MANY, |_, given| chain(given.iter().copied(), i64::ge)),
    function("range", 1..=3, |heap, given| {
        let at =
            |index: usize, default| given.get(index).map_or(Some(default), |it| it.as_integer());
        match given {
            [end] => range(heap, 0, end.as_integer()?, 1),
            _ => range(heap, at(0, 0)?, at(1, 0)?, at(2, 1)?),
        }
    }),
    binary("(range $0 (add1 $1))", |heap, given| {
        range(heap, given[0].as_integer()?, given[1].as_integer()? + 1, 1)
    }),
    binary("(range 0 (length $0) $1)", |heap, given| {
        range(heap, 0, heap.length(given[0])? as i64, given[1].as_integer()?)
    }),
    unary("(range 1 (add1 $0))", |heap, given| range(heap, 1, given[0].as_integer()? + 1, 1)),
    binary("(zero? (remainder $0 $1))", |_, given| {
        truth(of_all(given, i64::checked_rem)? == Datum::count(0))
    }),
    unary("(modulo $0 10)", |_, given| of_one(given, |number| modulo(number, 10))),
    unary("(quotient $0 10)", |_, given| of_one(given, |number| Some(number / 10))),
    unary(DIGITS, |heap, given| {
        let prefixes =
            std::iter::successors(given[0].as_count(), |&it| (it > 9).then_some(it / 10));
        let digits =
            prefixes.fold(Datum::NIL, |rest, prefix| heap.cons(Datum::count(prefix % 10), rest));
        Some(digits).filter(|digits| digits.is_pair())
    }),
    unary(FROM_DIGITS, |heap, given| {
        reduce(heap.proper(given[0])?, Some(0), |number, digit| {
            number.checked_mul(10)?.checked_add(digit)
        })
    }),
    binary("(abs (- $0 $1))", |_, given| of_all(given, |left, right| Some((left - right).abs()))),
    unary("(apply + $0)", |heap, given| reduce(heap.proper(given[0])?, Some(0), i64::checked_add)),
    unary("(quotient (apply + $0) (length $0))", |heap, given| {
        let sum = reduce(heap.proper(given[0])?, Some(0), i64::checked_add)?;
        of_all(&[sum, Datum::count(heap.length(given[0])?)], i64::checked_div)
    }),
    unary("(apply * $0)", |heap, given| reduce(heap.proper(given[0])?, Some(1), i64::checked_mul)),
    unary("(apply max $0)", |heap, given| reduce(heap.proper(given[0])?, None, greatest)),
    unary("(apply min $0)", |heap, given| reduce(heap.proper(given[0])?, None, least)),
    unary("(apply max 0 $0)", |heap, given| {
        reduce(heap.proper(given[0])?.chain([Datum::count(0)]), None, greatest)
    }),
    unary("(apply < $0)", |heap, given| chain(heap.proper(given[0])?, i64::lt)),
];
