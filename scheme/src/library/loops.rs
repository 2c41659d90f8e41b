//! What each kind of loop makes of the values that its body takes.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::FunctionId;
use super::lists::append;
use super::row::Dependence::Count;
use super::row::Module::{self, Base, Functions, Lists};
use super::row::{Code, Flag, Function, form};
use super::signature::Operand::{self, Data, Integer, List, Test};
use crate::value::{Datum, Heap};

/// Up to this many items, a search through them beats a hash set.
pub(super) const FEW: usize = 24;

/// In the text of a loop, `$0` is the function and `$1` the list.
const fn each(
    text: &'static str,
    module: Module,
    body: &'static [Operand],
    length: u8,
    kind: Loop,
) -> Function {
    form(text, module, body, length, Code::Loop(kind))
}

pub(super) const ROWS: &[Function] = &[
    each("map", Base, &[Data], 2, Loop::Map),
    each("filter", Base, &[Test], 2, Loop::Filter).with(Flag::ITERABLE),
    each("count", Lists, &[Test], 3, Loop::Count).on(Count),
    each("andmap", Base, &[Test], 2, Loop::All),
    each("ormap", Base, &[Test], 2, Loop::Any),
    each("append-map", Lists, &[List], 4, Loop::AppendMap),
    each("findf", Base, &[Test], 4, Loop::Find),
    each("(index-where $1 $0)", Lists, &[Test], 5, Loop::IndexWhere).on(Count),
    each("(indexes-where $1 $0)", Lists, &[Test], 6, Loop::IndexesWhere).on(Count),
    each("(takef $1 $0)", Lists, &[Test], 5, Loop::TakeWhile),
    each("(dropf $1 $0)", Lists, &[Test], 5, Loop::DropWhile),
    each("argmin", Lists, &[Integer], 4, Loop::ArgMin),
    each("argmax", Lists, &[Integer], 4, Loop::ArgMax),
    each("(sort $1 < #:key $0)", Base, &[Integer], 5, Loop::SortUp),
    each("(sort $1 > #:key $0)", Base, &[Integer], 5, Loop::SortDown),
    each("group-by", Lists, &[Data], 6, Loop::Group).with(Flag::ITERABLE),
    each("(remove-duplicates $1 #:key $0)", Lists, &[Data], 7, Loop::Distinct),
    form("curry", Functions, &[], 0, Code::Elsewhere),
    form("identity", Functions, &[], 0, Code::Elsewhere),
];

/// A higher-order function over lists. The evaluator runs the body item by item, and a table has
/// its values ready, so both come here with the same slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Loop {
    Map,
    AppendMap,
    Filter,
    Count,
    All,
    Any,
    Find,
    IndexWhere,
    IndexesWhere,
    TakeWhile,
    DropWhile,
    ArgMin,
    ArgMax,
    SortUp,
    SortDown,
    Group,
    Distinct,
    /// The body also sees its own last value. The first result is the initial one.
    Fold,
}

impl Loop {
    pub(crate) fn function(self) -> Option<FunctionId> {
        FunctionId::all().find(|function| matches!(function.code, Code::Loop(kind) if kind == self))
    }

    /// Whether Racket has a `for` form for it, in which other sequences can run beside the list.
    pub(crate) fn has_comprehension(self) -> bool {
        matches!(
            self,
            Self::Map | Self::AppendMap | Self::Filter | Self::Count | Self::All | Self::Any
        )
    }

    /// Whether the loop ends as soon as its body has this value.
    #[inline]
    pub(crate) fn stops_at(self, result: Datum) -> bool {
        match self {
            Self::All | Self::TakeWhile | Self::DropWhile => result == Datum::FALSE,
            Self::Any | Self::Find | Self::IndexWhere => result != Datum::FALSE,
            _ => false,
        }
    }

    /// The value of the loop over `list`, given the body's values up to where it stopped.
    pub(crate) fn combine(self, heap: &mut Heap, list: Datum, results: &[Datum]) -> Option<Datum> {
        let last = results.last().copied();
        let stop = last.filter(|&last| self.stops_at(last)).map(|_| results.len() - 1);
        let truths = results.iter().map(|&result| result != Datum::FALSE);
        match self {
            Self::Map => heap.prepend(results, Datum::NIL),
            Self::AppendMap => append(heap, results),
            Self::Filter => select(heap, list, truths),
            Self::Distinct => select(heap, list, first_occurrences(results)),
            Self::Count => Some(Datum::count(truths.filter(|&holds| holds).count())),
            Self::All => Some(last.unwrap_or(Datum::TRUE)),
            Self::Any => Some(last.unwrap_or(Datum::FALSE)),
            Self::Fold => last,
            Self::Find => stop.map_or(Some(Datum::FALSE), |index| heap.items(list).nth(index)),
            Self::IndexWhere => Some(stop.map_or(Datum::FALSE, Datum::count)),
            Self::IndexesWhere => heap.build(Datum::NIL, |_, indices| {
                indices.extend(
                    truths
                        .enumerate()
                        .filter_map(|(index, holds)| holds.then_some(Datum::count(index))),
                );
                Some(())
            }),
            Self::TakeWhile => heap.take(list, stop.unwrap_or(results.len())),
            Self::DropWhile => heap.drop(list, stop.unwrap_or(results.len())),
            Self::ArgMin => {
                Some(keyed(heap, list, results, 1)?.iter().min_by_key(|(key, _)| key)?.1)
            }
            Self::ArgMax => {
                Some(keyed(heap, list, results, -1)?.iter().min_by_key(|(key, _)| key)?.1)
            }
            Self::SortUp => sort(heap, list, results, 1),
            Self::SortDown => sort(heap, list, results, -1),
            Self::Group => group(heap, list, results),
        }
    }
}

fn select(heap: &mut Heap, list: Datum, keeps: impl Iterator<Item = bool>) -> Option<Datum> {
    heap.build(Datum::NIL, |heap, items| {
        items.extend(heap.items(list).zip(keeps).filter_map(|(item, keep)| keep.then_some(item)));
        Some(())
    })
}

/// Each item after its key times `sign`, if all keys are integers.
fn keyed(
    heap: &Heap,
    list: Datum,
    keys: &[Datum],
    sign: i64,
) -> Option<SmallVec<[(i64, Datum); 16]>> {
    heap.items(list).zip(keys).map(|(item, key)| Some((key.as_integer()? * sign, item))).collect()
}

fn sort(heap: &mut Heap, list: Datum, keys: &[Datum], sign: i64) -> Option<Datum> {
    let mut items = keyed(heap, list, keys, sign)?;
    items.sort_by_key(|&(key, _)| key);
    Some(items.iter().rfold(Datum::NIL, |rest, &(_, item)| heap.cons(item, rest)))
}

fn group(heap: &mut Heap, list: Datum, keys: &[Datum]) -> Option<Datum> {
    let mut groups: IndexMap<u64, SmallVec<[Datum; 4]>, FxBuildHasher> = IndexMap::default();
    for (item, key) in heap.items(list).zip(keys) {
        groups.entry(key.key()).or_default().push(item);
    }
    groups.values().try_rfold(Datum::NIL, |rest, items| {
        let group = heap.prepend(items, Datum::NIL)?;
        Some(heap.cons(group, rest))
    })
}

/// Says of each of `keys` whether it is the first of its kind.
pub(super) fn first_occurrences(keys: &[Datum]) -> impl Iterator<Item = bool> {
    let mut seen = FxHashSet::default();
    keys.iter().enumerate().map(move |(index, key)| match keys.len() {
        ..FEW => !keys[..index].iter().any(|other| other.equals(*key)),
        _ => seen.insert(key.key()),
    })
}
