//! Lists by position: their ends, their parts and their joins.

use super::Inverse::{Concatenation, Reversal};
use super::row::Dependence::{NoItem, SomeItems};
use super::row::Module::{Base, Lists};
use super::row::{Flag, Function, Implementation, MANY, row, unlisted};
use super::signature::Agreement::SameItems;
use super::signature::Operand::{Data, Integer, Item, List};
use crate::value::{Datum, Heap};

pub(super) fn append(heap: &mut Heap, lists: &[Datum]) -> Option<Datum> {
    let Some((&tail, fronts)) = lists.split_last() else { return Some(Datum::NIL) };
    heap.build(tail, |heap, items| {
        fronts.iter().try_for_each(|&front| {
            items.extend(heap.proper(front)?);
            (items.len() <= heap.max_items).then_some(())
        })
    })
}

pub(crate) fn reverse(heap: &mut Heap, list: Datum) -> Option<Datum> {
    rearrange(heap, list, |_, items| {
        items.reverse();
        Some(())
    })
}

/// A proper list, after `change` to the vector of its items.
#[inline]
pub(super) fn rearrange(
    heap: &mut Heap,
    list: Datum,
    change: impl FnOnce(&Heap, &mut Vec<Datum>) -> Option<()>,
) -> Option<Datum> {
    heap.build(Datum::NIL, |heap, items| {
        items.extend(heap.proper(list)?);
        change(heap, items)
    })
}

/// `list` with `replacement` in place of `removed` items from `index` on.
pub(super) fn splice(
    heap: &mut Heap,
    [list, index]: [Datum; 2],
    removed: usize,
    replacement: &[Datum],
) -> Option<Datum> {
    let index = index.as_count().filter(|_| list.is_list())?;
    heap.build(heap.drop(list, index + removed)?, |heap, items| {
        items.extend(heap.items(list).take(index).chain(replacement.iter().copied()));
        Some(())
    })
}

/// The count in `given[1]`, but no more than the length of `given[0]`.
fn at_most(heap: &Heap, given: &[Datum]) -> Option<usize> {
    Some(given[1].as_count()?.min(heap.length(given[0])?))
}

/// The length of `given[0]`, less the count in `given[1]`.
fn all_but(heap: &Heap, given: &[Datum]) -> Option<usize> {
    Some(heap.items(tail_after(heap, given)?).count())
}

/// `given[0]` without `given[1]` items. Racket takes a tail of `#f` for a list that was too short.
fn tail_after(heap: &Heap, given: &[Datum]) -> Option<Datum> {
    heap.drop(given[0], given[1].as_count()?).filter(|&tail| tail != Datum::FALSE)
}

fn rotate(heap: &mut Heap, given: &[Datum]) -> Option<Datum> {
    let count = given[1].as_count()?;
    rearrange(heap, given[0], |_, items| (count <= items.len()).then(|| items.rotate_left(count)))
}

fn make_list(heap: &mut Heap, given: &[Datum]) -> Option<Datum> {
    let count = given[0].as_count().filter(|&count| count <= heap.max_items)?;
    Some((0..count).fold(Datum::NIL, |rest, _| heap.cons(given[1], rest)))
}

fn add_between(heap: &mut Heap, given: &[Datum]) -> Option<Datum> {
    heap.build(Datum::NIL, |heap, items| {
        items.extend(heap.proper(given[0])?.flat_map(|item| [given[1], item]).skip(1));
        Some(())
    })
}

/// A function of `racket/list` from a list and a count to a part of that list.
const fn slice(text: &'static str, length: u8, code: Implementation) -> Function {
    row(text, Lists, &[List, Integer], length, code).on(SomeItems)
}

#[rustfmt::skip]
pub(super) const ROWS: &[Function] = &[
    row("length", Base, &[List], 3, |heap, given| heap.length(given[0]).map(Datum::count)).on(NoItem),
    row("last", Lists, &[List], 3, |heap, given| heap.proper(given[0])?.last()).on(SomeItems),
    row("reverse", Base, &[List], 3, |heap, given| reverse(heap, given[0])).undone(Reversal),
    row("append", Base, &[List, List], 3, append)
        .taking(0..=MANY).with(Flag::BUILDS).agreeing(SameItems).undone(Concatenation),
    row("(append $1 (list $0))", Base, &[Item, List], 5, |heap, given| {
        let last = heap.cons(given[0], Datum::NIL);
        append(heap, &[given[1], last])
    }).with(Flag::BUILDS),
    row("list-ref", Base, &[List, Integer], 4, |heap, given| {
        heap.items(given[0]).nth(given[1].as_count()?)
    }).on(SomeItems),
    unlisted("list-tail", Base, 2, |heap, given| heap.drop(given[0], given[1].as_count()?)),
    slice("take", 4, |heap, given| heap.take(given[0], given[1].as_count()?)),
    slice("drop", 4, |heap, given| tail_after(heap, given)),
    slice("(take $0 (min $1 (length $0)))", 5, |heap, given| heap.take(given[0], at_most(heap, given)?)),
    slice("(drop $0 (min $1 (length $0)))", 5, |heap, given| heap.drop(given[0], at_most(heap, given)?)),
    slice("take-right", 5, |heap, given| heap.drop(given[0], all_but(heap, given)?)),
    slice("drop-right", 5, |heap, given| heap.take(given[0], all_but(heap, given)?)),
    row("(drop-right $0 1)", Lists, &[List], 5, |heap, given| {
        heap.take(given[0], all_but(heap, &[given[0], Datum::count(1)])?)
    }),
    row("(append (drop $0 $1) (take $0 $1))", Base, &[List, Integer], 7, rotate),
    row("(append (take $0 $1) (drop $0 (add1 $1)))", Base, &[List, Integer], 6, |heap, given| {
        splice(heap, [given[0], given[1]], 1, &[])
    }),
    row("(append (take $0 $1) (cons $2 (drop $0 $1)))", Base, &[List, Integer, Item], 7, |heap, given| {
        splice(heap, [given[0], given[1]], 0, &given[2..])
    }).with(Flag::BUILDS),
    row("list-set", Lists, &[List, Integer, Item], 6, |heap, given| {
        splice(heap, [given[0], given[1]], 1, &given[2..])
    }).with(Flag::BUILDS),
    row("make-list", Lists, &[Integer, Data], 4, make_list),
    row("add-between", Lists, &[List, Data], 7, add_between).with(Flag::BUILDS),
];
