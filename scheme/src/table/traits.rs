//! What is known of an expression beside its values, and what makes one implausible.
//!
//! A few yes-or-no checks are fitted by many short expressions, nearly all of which no person would
//! write. Those tend to compare an item with a length, or to look at only a corner of their input.

use super::operators::{Operand, Operator, Yield};
use super::{Entry, Offer, Sorts, Uses};

/// What a doubtful use of an operator adds to its length.
const SMELL: u16 = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Traits {
    pub(crate) length: u16,
    /// The leaves that it mentions.
    pub(crate) uses: Uses,
    /// Those of which it takes in the whole, and not just the length or an item or two.
    pub(crate) reads: Uses,
    /// Where its numbers, or its items, come from.
    pub(crate) origin: Origin,
    /// Whether loops over it are tried unasked.
    pub(crate) is_source: bool,
    /// Whether it is a `map`, over which another would add nothing.
    pub(crate) is_map: bool,
    /// Whether its outermost form is seldom found inside another.
    pub(crate) is_doubtful: bool,
    /// Whether it puts a list together, which it would be odd to take apart again.
    pub(crate) is_built: bool,
    /// Whether it is arithmetic on numbers.
    pub(super) is_computed: bool,
    /// Whether it is a quotient or a remainder, which a test can be made to fit nearly anything with.
    pub(super) is_rounded: bool,
    /// The index of the offer that it starts with.
    pub(super) head: Option<u8>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A constant or an argument, which goes with anything.
    #[default]
    Any,
    /// A length or a position.
    Count,
    /// Part of a list that was given.
    Item,
}

impl Entry {
    fn is_magic_number(&self) -> bool {
        self.traits.uses == 0 && self.traits.length > 3 && self.sorts.only(Sorts::INTEGER)
    }
}

/// Where the numbers of a result come from, and whether it mixes items with counts for no reason.
#[inline]
fn origin(operator: &Operator, operands: &[&Entry]) -> (Origin, bool) {
    let takes_index = operator.operands[0] == Operand::List
        || operator.operands == [Operand::Integer, Operand::Data];
    let (mut origin, mut is_mixed) = (Origin::Any, false);
    for (&kind, operand) in operator.operands.iter().zip(operands) {
        match operand.traits.origin {
            own if takes_index && kind == Operand::Integer => is_mixed |= own == Origin::Item,
            Origin::Any => {}
            own if origin == Origin::Any || origin == own => origin = own,
            _ => (origin, is_mixed) = (Origin::Item, is_mixed || operator.yields != Yield::Scaled),
        }
    }
    let counts = matches!(operator.yields, Yield::Shape | Yield::Count);
    (if counts { Origin::Count } else { origin }, is_mixed)
}

/// Whether it compares with a test or an arbitrary number, treats a record as a list, or takes
/// apart what was just put together.
#[inline]
fn is_misapplied(operator: &Operator, operands: &[&Entry]) -> bool {
    let is_tuple =
        |it: &Entry| it.is_record && it.sorts.items.count_ones() > 1 && it.sorts.only(Sorts::LIST);
    let walks_lists =
        matches!(operator.yields, Yield::Whole | Yield::Corner | Yield::Count) && !operator.is_core;
    let mut kinds = operator.operands.iter().zip(operands);
    operator.compares_data()
        && operands.iter().any(|it| it.sorts.only(Sorts::BOOLEAN) || it.is_magic_number())
        || walks_lists && kinds.any(|(&kind, operand)| kind == Operand::List && is_tuple(operand))
        || matches!(operator.yields, Yield::Corner | Yield::Count) && operands[0].traits.is_built
}

#[inline]
fn builds_with_constant(operator: &Operator, operands: &[&Entry]) -> bool {
    let mut kinds = operator.operands.iter().zip(operands);
    operator.builds_list
        && kinds
            .any(|(&kind, it)| matches!(kind, Operand::Item | Operand::Data) && it.traits.uses == 0)
}

/// What a test gains in length if its like can divide a few checks in nearly any way: whether a
/// computed number divides, or a list holds some small number.
#[inline]
fn arbitrariness(operator: &Operator, operands: &[&Entry]) -> u16 {
    let is_number = |it: &Entry| it.traits.uses == 0 && it.sorts.only(Sorts::INTEGER);
    match operator.operands {
        [Operand::Item, Operand::List] if operator.compares && is_number(operands[0]) => SMELL + 1,
        _ if operator.yields == Yield::Divisibility
            && operands.iter().any(|it| it.traits.is_computed) =>
        {
            2 * SMELL
        }
        _ => 0,
    }
}

impl Traits {
    pub(crate) const MAX_OPERANDS: usize = 3;

    /// The traits of a form of `length` that takes in all of its operands.
    #[inline]
    pub(crate) fn of_call(length: u8, operands: &[&Entry]) -> Self {
        let mut traits = Self { length: length.into(), ..Self::default() };
        for Entry { traits: operand, .. } in operands {
            traits.length += operand.length;
            traits.uses |= operand.uses;
            traits.reads |= operand.reads;
        }
        traits
    }

    /// The same for a function that could take its operands in any order. Of two orders that fit,
    /// the one in which the variables were bound is likelier.
    pub(super) fn of_helper(operands: &[&Entry]) -> Self {
        let latest = operands[1..].iter().filter_map(|operand| operand.traits.uses.checked_ilog2());
        Self { is_source: true, ..Self::of_call(u8::from(!latest.is_sorted()), operands) }
    }

    #[inline]
    pub(super) fn of_offer(offer: &Offer, operands: &[&Entry]) -> Self {
        let operator = offer.operator;
        let (origin, mixes_origins) = origin(operator, operands);
        let is_doubtful = mixes_origins || is_misapplied(operator, operands);
        let mut traits = Self {
            origin,
            is_source: operator.is_source,
            is_doubtful: is_doubtful || builds_with_constant(operator, operands),
            is_built: operator.builds_list,
            is_computed: operator.operands.iter().all(|&kind| kind == Operand::Integer),
            is_rounded: operator.rounds,
            head: Some(offer.index),
            ..Self::of_call(offer.length, operands)
        };
        if operator.yields == Yield::Shape
            || operator.yields == Yield::Corner && !operands[0].is_record
        {
            traits.reads =
                operands[1..].iter().fold(0, |reads, operand| reads | operand.traits.reads);
        }
        traits.length += arbitrariness(operator, operands);
        for (changes, operand) in offer.contexts.iter().zip(operands) {
            let change = operand.traits.head.map_or(0, |head| changes[usize::from(head)]);
            traits.length = traits.length.saturating_add_signed(change.into()).max(2);
        }
        let compares_rounded = operator.compares && operands.iter().any(|it| it.traits.is_rounded);
        traits.length += if is_doubtful || compares_rounded { SMELL } else { 0 };
        traits
    }

    /// What is added to the length of an expression that neglects some of the `expected` leaves.
    #[inline]
    pub(crate) fn neglect(&self, expected: Uses, weight: f32) -> f32 {
        let [unused, unread] =
            [self.uses, self.reads].map(|leaves| (expected & !leaves).count_ones() as f32);
        weight * (0.65 * unused + 0.35 * unread)
    }
}
