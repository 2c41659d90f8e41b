//! Functions run backwards, from a result and all operands but one.

use super::reverse;
use crate::value::{Datum, Heap};

/// How the one unknown argument of a function follows from its result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Inverse {
    Unknown,
    /// The result is the argument plus this.
    Offset(i64),
    Reversal,
    Sum,
    Product,
    Difference,
    /// The lengths of the known lists say where the result divides.
    Concatenation,
}

impl Inverse {
    /// What the argument at `position` must be, or [`Datum::ANY`] if that is not settled. `None` if
    /// no small integer or list gives `result`.
    pub(crate) fn argument(
        self,
        heap: &mut Heap,
        arguments: &[Datum],
        position: usize,
        result: Datum,
    ) -> Option<Datum> {
        let other = || arguments[1 - position];
        match (self, arguments.len()) {
            (Self::Offset(offset), _) => Datum::integer(result.as_integer()? - offset),
            (Self::Reversal, _) => reverse(heap, result),
            (Self::Sum, _) => {
                let mut addends = arguments.iter().filter(|argument| argument.is_known());
                addends.try_fold(result, |rest, &addend| Known::Addend.other(heap, addend, rest))
            }
            (Self::Product, 2) if other() != Datum::count(0) => {
                Known::Factor.other(heap, other(), result)
            }
            (Self::Difference, 2) if position == 0 => {
                Known::Subtrahend.other(heap, other(), result)
            }
            (Self::Difference, 2) => Known::Minuend.other(heap, other(), result),
            _ => Some(Datum::ANY),
        }
    }
}

/// The part that a known operand plays in a function of two arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Known {
    Addend,
    Minuend,
    Subtrahend,
    Factor,
    Prefix,
    Suffix,
}

impl Known {
    /// The other operand that makes the function give `result`, if there is just one.
    #[inline]
    pub(crate) fn other(self, heap: &mut Heap, known: Datum, result: Datum) -> Option<Datum> {
        let arithmetic = |undo: fn(i64, i64) -> Option<i64>| {
            Datum::integer(undo(known.as_integer()?, result.as_integer()?)?)
        };
        match self {
            Self::Addend => arithmetic(|addend, sum| Some(sum - addend)),
            Self::Minuend => arithmetic(|minuend, difference| Some(minuend - difference)),
            Self::Subtrahend => arithmetic(|subtrahend, difference| Some(difference + subtrahend)),
            Self::Factor => arithmetic(|factor, product| {
                (product.checked_rem(factor)? == 0).then(|| product / factor)
            }),
            Self::Prefix => {
                let (mut front, mut rest) = (heap.proper(known)?, heap.items(result));
                front
                    .all(|item| rest.next().is_some_and(|own| own.equals(item)))
                    .then_some(rest.rest)
            }
            Self::Suffix => {
                let count = heap.length(result)?.checked_sub(heap.length(known)?)?;
                if heap.drop(result, count)?.equals(known) {
                    heap.take(result, count)
                } else {
                    None
                }
            }
        }
    }
}
