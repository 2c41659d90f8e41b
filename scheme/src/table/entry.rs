//! What a table holds of an expression beside its values, and what makes one implausible.
//!
//! A few yes-or-no checks are fitted by many short expressions, nearly all of which no person would
//! write. Those tend to compare an item with a length, or to look at only a corner of their input.

use annai_synth::Length;

use super::Operator;
use crate::eval::{Name, NodeId};
use crate::library::{Dependence, Flag, Function, Operand};
use crate::rank::WEIGHTS;
use crate::value::{Datum, Sort, Sorts};

/// A set of the variables and recursive calls of a table.
pub(crate) type Uses = u64;

/// An expression without operands, and its value in each row.
#[derive(Clone)]
pub(crate) struct Leaf {
    pub(crate) node: NodeId,
    pub(crate) length: u8,
    pub(crate) price: u8,
    pub(crate) uses: Uses,
    pub(crate) origin: Origin,
    /// Its name, if it is a variable.
    pub(crate) variable: Option<Name>,
    /// Whether it calls the function that it is in.
    pub(crate) is_call: bool,
    pub(crate) values: Vec<Datum>,
}

/// An expression of a table. It is the shortest that has been found with its values.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) node: NodeId,
    pub(crate) sorts: Sorts,
    pub(crate) traits: Traits,
    /// The number of rows in which it raises an error.
    pub(super) failures: u16,
    /// The level at which it serves as an operand.
    pub(super) level: u8,
    /// Whether its lists all have one length.
    pub(crate) is_record: bool,
}

/// What follows from the text of an expression.
#[derive(Clone, Copy, Default)]
pub(crate) struct Traits {
    pub(crate) length: u16,
    /// The leaves that it mentions.
    pub(crate) uses: Uses,
    /// Those of which it takes in the whole, and not just the length or an item or two.
    pub(crate) reads: Uses,
    pub(crate) origin: Origin,
    /// Whether loops over it are tried unasked.
    pub(super) is_iterable: bool,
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
    /// The position in the grammar of the operator that it starts with.
    pub(super) head: Option<u16>,
}

/// Where the numbers of an expression, or its items, come from.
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

impl Leaf {
    pub(crate) fn new(node: NodeId, length: u8, values: Vec<Datum>) -> Self {
        let (uses, origin, variable, is_call) = Default::default();
        Self { node, length, price: length, uses, origin, variable, is_call, values }
    }

    /// The first bit that none of `leaves` uses, or 0 if none is left.
    pub(crate) fn free_bit(leaves: &[Self]) -> Uses {
        let used = leaves.iter().fold(0, |used, leaf| used | leaf.uses);
        Uses::checked_shl(1, Uses::BITS - used.leading_zeros()).unwrap_or(0)
    }
}

impl Entry {
    #[inline]
    pub(crate) fn length(&self) -> Length {
        self.traits.length.into()
    }

    pub(crate) fn is_constant(&self) -> bool {
        self.traits.uses == 0
    }

    fn is_number(&self) -> bool {
        self.is_constant() && self.sorts.only(Sort::INTEGER)
    }
}

/// Where the numbers of a result come from, and whether it mixes items with counts for no reason.
#[inline]
fn origin(function: &Function, operands: &[&Entry]) -> (Origin, bool) {
    let takes_index =
        matches!(function.signature, [Operand::List, ..] | [Operand::Integer, Operand::Data]);
    let (mut origin, mut is_mixed) = (Origin::Any, false);
    for (&kind, operand) in function.signature.iter().zip(operands) {
        match operand.traits.origin {
            own if takes_index && kind == Operand::Integer => is_mixed |= own == Origin::Item,
            Origin::Any => {}
            own if origin == Origin::Any || origin == own => origin = own,
            _ => {
                (origin, is_mixed) =
                    (Origin::Item, is_mixed || function.dependence != Dependence::Scaled)
            }
        }
    }
    let counts = matches!(function.dependence, Dependence::NoItem | Dependence::Count);
    (if counts { Origin::Count } else { origin }, is_mixed)
}

/// Whether it compares with a test or an arbitrary number, treats a record as a list, or takes
/// apart what was just put together.
#[inline]
fn is_misapplied(function: &Function, operands: &[&Entry]) -> bool {
    let is_arbitrary = |operand: &&Entry| {
        operand.sorts.only(Sort::BOOLEAN)
            || operand.is_number() && operand.traits.length > WEIGHTS.oddity.longest_plain_number
    };
    let is_tuple = |(&kind, list): (&Operand, &&Entry)| {
        kind == Operand::List
            && list.is_record
            && list.sorts.items.is_mixed()
            && list.sorts.only(Sort::LIST)
    };
    let takes_apart = matches!(function.dependence, Dependence::SomeItems | Dependence::Count);
    let walks =
        (takes_apart || function.dependence == Dependence::Whole) && !function.is(Flag::CORE);
    function.compares_data() && operands.iter().any(is_arbitrary)
        || walks && function.signature.iter().zip(operands).any(is_tuple)
        || takes_apart && operands[0].traits.is_built
}

#[inline]
fn builds_with_constant(function: &Function, operands: &[&Entry]) -> bool {
    let is_constant_item = |(kind, item): (_, &&Entry)| {
        matches!(kind, &Operand::Item | &Operand::Data) && item.is_constant()
    };
    function.is(Flag::BUILDS) && function.signature.iter().zip(operands).any(is_constant_item)
}

/// What a test gains in length if its like can divide a few checks in nearly any way: whether a
/// computed number divides, or a list holds some small number.
#[inline]
fn arbitrariness(function: &Function, operands: &[&Entry]) -> u16 {
    let is_membership =
        function.is(Flag::COMPARES) && function.signature == [Operand::Item, Operand::List];
    let is_divisibility = function.dependence == Dependence::Divisibility;
    if is_membership && operands[0].is_number() {
        WEIGHTS.oddity.number_in_list
    } else if is_divisibility && operands.iter().any(|operand| operand.traits.is_computed) {
        WEIGHTS.oddity.computed_divisibility
    } else {
        0
    }
}

impl Traits {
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
        let length = if latest.is_sorted() { 0 } else { WEIGHTS.call.swapped_operands };
        Self { is_iterable: true, ..Self::of_call(length, operands) }
    }

    #[inline]
    pub(super) fn of_operator(operator: &Operator, operands: &[&Entry]) -> Self {
        let function = &*operator.function;
        let (origin, mixes_origins) = origin(function, operands);
        let is_doubtful = mixes_origins || is_misapplied(function, operands);
        let mut traits = Self {
            origin,
            is_iterable: function.is(Flag::ITERABLE),
            is_doubtful: is_doubtful || builds_with_constant(function, operands),
            is_built: function.is(Flag::BUILDS),
            is_computed: function.signature.iter().all(|&kind| kind == Operand::Integer),
            is_rounded: function.is(Flag::ROUNDS),
            head: Some(operator.position),
            ..Self::of_call(operator.length, operands)
        };
        if function.dependence == Dependence::NoItem
            || function.dependence == Dependence::SomeItems && !operands[0].is_record
        {
            traits.reads = Self::of_call(0, &operands[1..]).reads;
        }
        traits.length += arbitrariness(function, operands);
        for (changes, operand) in operator.contexts.iter().zip(operands) {
            let change = operand.traits.head.map_or(0, |head| changes[usize::from(head)]);
            traits.length = traits
                .length
                .saturating_add_signed(change.into())
                .max(WEIGHTS.leaf.variable.into());
        }
        let is_rounded = |operand: &&Entry| operand.traits.is_rounded;
        if is_doubtful || function.is(Flag::COMPARES) && operands.iter().any(is_rounded) {
            traits.length += WEIGHTS.oddity.doubtful_use;
        }
        traits
    }

    /// What is added to the length of an expression that neglects some of the `expected` leaves.
    #[inline]
    pub(crate) fn neglect(&self, expected: Uses, price: Length) -> Length {
        let [unused, unread] =
            [self.uses, self.reads].map(|leaves| (expected & !leaves).count_ones() as f32);
        price
            * (WEIGHTS.neglect.share_if_unused * unused + WEIGHTS.neglect.share_if_unread * unread)
    }
}
