//! Lists by content: sorting, searching, grouping and flattening.

use rustc_hash::FxHashSet;

use super::Loop;
use super::lists::{append, rearrange, splice};
use super::loops::{FEW, first_occurrences};
use super::row::Dependence::Count;
use super::row::Module::{Base, Lists};
use super::row::{Flag, Function, row, truth};
use super::signature::Agreement::SameItems;
use super::signature::Operand::{Atom, Atoms, Data, Entries, Integers, Item, List, Mixed, Rows};
use crate::value::{Datum, Heap, Kind};

const ITERABLE: Flag = Flag::ITERABLE;

/// The runs of equal items in a list.
const RUNS: &str = "(foldr (lambda (element runs) \
    (if (and (pair? runs) (equal? element (caar runs))) \
    (cons (cons element (car runs)) (cdr runs)) (cons (list element) runs))) '() $0)";

#[inline]
fn keep(
    heap: &mut Heap,
    list: Datum,
    mut wanted: impl FnMut(&Heap, Datum) -> bool,
) -> Option<Datum> {
    rearrange(heap, list, |heap, items| {
        items.retain(|&item| wanted(heap, item));
        Some(())
    })
}

fn remove_all(heap: &mut Heap, given: &[Datum]) -> Option<Datum> {
    if heap.length(given[0])? < FEW {
        return keep(heap, given[1], |heap, item| {
            !heap.items(given[0]).any(|other| other.equals(item))
        });
    }
    let unwanted: FxHashSet<u64> = heap.items(given[0]).map(Datum::key).collect();
    keep(heap, given[1], |_, item| !unwanted.contains(&item.key()))
}

/// The first tail of `list` whose head is `wanted`, or `#f`.
#[inline]
fn find_tail(heap: &Heap, list: Datum, wanted: impl Fn(Datum) -> Option<bool>) -> Option<Datum> {
    let mut rest = list;
    while let Some([item, tail]) = heap.halves(rest) {
        if wanted(item)? {
            return Some(rest);
        }
        rest = tail;
    }
    (rest == Datum::NIL).then_some(Datum::FALSE)
}

fn member(heap: &mut Heap, given: &[Datum]) -> Option<Datum> {
    find_tail(heap, given[1], |item| Some(item.equals(given[0])))
}

fn assoc(heap: &mut Heap, given: &[Datum]) -> Option<Datum> {
    let tail = find_tail(heap, given[1], |entry| Some(heap.halves(entry)?[0].equals(given[0])))?;
    Some(heap.halves(tail).map_or(tail, |[entry, _]| entry))
}

fn sort(heap: &mut Heap, list: Datum, sign: i64) -> Option<Datum> {
    rearrange(heap, list, |_, items| {
        let is_comparable = items.len() < 2 || items.iter().all(|item| item.as_integer().is_some());
        is_comparable
            .then(|| items.sort_unstable_by_key(|item| item.as_integer().unwrap_or(0) * sign))
    })
}

fn sort_by_text(heap: &mut Heap, list: Datum, kind: Kind) -> Option<Datum> {
    rearrange(heap, list, |heap, items| {
        let text = |&item: &Datum| heap.text(item, kind);
        let is_comparable = items.len() < 2 || items.iter().all(|item| text(item).is_some());
        is_comparable.then(|| items.sort_by_key(text))
    })
}

fn flatten(heap: &mut Heap, tree: Datum) -> Option<Datum> {
    heap.build(Datum::NIL, |heap, leaves| {
        let mut parts = heap.parts(tree);
        let some = parts.by_ref().take(4 * heap.max_items);
        leaves.extend(some.filter(|&part| !part.is_pair() && part != Datum::NIL));
        parts.next().is_none().then_some(())
    })
}

fn transpose(heap: &mut Heap, grid: Datum) -> Option<Datum> {
    let mut rows: Vec<Datum> = heap.proper(grid)?.collect();
    let width = heap.length(*rows.first()?)?;
    if rows.iter().any(|&row| heap.length(row) != Some(width)) {
        return None;
    }
    let mut column = |heap: &mut Heap| {
        heap.build(Datum::NIL, |heap, items| {
            rows.iter_mut().try_for_each(|row| {
                let [item, rest] = heap.halves(*row)?;
                *row = rest;
                items.push(item);
                Some(())
            })
        })
    };
    let columns: Vec<Datum> = (0..width).map(|_| column(heap)).collect::<Option<_>>()?;
    heap.prepend(&columns, Datum::NIL)
}

fn cartesian_product(heap: &mut Heap, given: &[Datum]) -> Option<Datum> {
    if heap.length(given[0])? * heap.length(given[1])? > heap.max_items {
        return None;
    }
    let [lefts, rights] = [0, 1].map(|side| heap.items(given[side]).collect::<Vec<_>>());
    lists_of(heap, lefts.iter().flat_map(|&left| rights.iter().map(move |&right| [left, right])))
}

fn lists_of(heap: &mut Heap, lists: impl Iterator<Item: AsRef<[Datum]>>) -> Option<Datum> {
    heap.build(Datum::NIL, |heap, all| {
        for items in lists {
            all.push(heap.prepend(items.as_ref(), Datum::NIL)?);
        }
        Some(())
    })
}

fn positions(heap: &Heap, list: Datum, item: Datum) -> Option<impl Iterator<Item = Datum>> {
    let matches = heap.proper(list)?.enumerate().filter(move |(_, other)| other.equals(item));
    Some(matches.map(|(index, _)| Datum::count(index)))
}

/// A loop over `list` whose body is the item itself.
fn by_themselves(heap: &mut Heap, list: Datum, kind: Loop) -> Option<Datum> {
    let items: smallvec::SmallVec<[Datum; 16]> = heap.proper(list)?.collect();
    kind.combine(heap, list, &items)
}

fn first_repeat(heap: &mut Heap, given: &[Datum]) -> Option<Datum> {
    let items: Vec<Datum> = heap.proper(given[0])?.collect();
    let repeat = first_occurrences(&items).position(|is_first| !is_first);
    Some(repeat.map_or(Datum::FALSE, |index| items[index]))
}

fn runs(heap: &mut Heap, given: &[Datum]) -> Option<Datum> {
    let items: Vec<Datum> = heap.proper(given[0])?.collect();
    lists_of(heap, items.chunk_by(|left, right| left.equals(*right)))
}

fn combinations_of_two(heap: &mut Heap, given: &[Datum]) -> Option<Datum> {
    let items: &[Datum] = &heap.proper(given[0])?.collect::<Vec<_>>();
    if items.len() * items.len() > 4 * heap.max_items {
        return None;
    }
    let with_later =
        |first: usize| items[first + 1..].iter().map(move |&item| [items[first], item]);
    lists_of(heap, (0..items.len()).flat_map(with_later))
}

#[rustfmt::skip]
pub(super) const ROWS: &[Function] = &[
    row("(sort $0 <)", Base, &[Integers], 3, |heap, given| sort(heap, given[0], 1)),
    row("(sort $0 >)", Base, &[Integers], 4, |heap, given| sort(heap, given[0], -1)),
    row("(sort $0 symbol<?)", Base, &[Atoms], 8, |heap, given| sort_by_text(heap, given[0], Kind::Symbol)),
    row("(sort $0 string<?)", Base, &[Atoms], 6, |heap, given| sort_by_text(heap, given[0], Kind::String)),
    row("string-length", Base, &[Atom], 4, |heap, given| {
        Some(Datum::count(heap.text(given[0], Kind::String)?.chars().count()))
    }).on(Count),
    row("(string-upcase $0)", Base, &[Atom], 5, |heap, given| {
        heap.string(&heap.text(given[0], Kind::String)?.to_uppercase())
    }).with(Flag::MAKES_STRINGS),
    row("(string-append $0 $1)", Base, &[Atom, Atom], 4, |heap, given| {
        heap.string(&[heap.text(given[0], Kind::String)?, heap.text(given[1], Kind::String)?].concat())
    }).with(Flag::MAKES_STRINGS),
    row("remove-duplicates", Lists, &[List], 4, |heap, given| {
        by_themselves(heap, given[0], Loop::Distinct)
    }).with(ITERABLE),
    row("check-duplicates", Lists, &[List], 7, first_repeat),
    row("(group-by identity $0)", Lists, &[List], 7, |heap, given| {
        by_themselves(heap, given[0], Loop::Group)
    }).with(ITERABLE),
    row(RUNS, Base, &[List], 8, runs).with(ITERABLE).priced(6),
    row("(combinations $0 2)", Lists, &[List], 5, combinations_of_two).with(ITERABLE).with(Flag::BUILDS),
    row("append*", Lists, &[Rows], 3, |heap, given| {
        append(heap, &heap.proper(given[0])?.collect::<Vec<_>>())
    }).with(ITERABLE),
    row("flatten", Lists, &[Mixed], 4, |heap, given| flatten(heap, given[0])).with(ITERABLE),
    row("(apply map list $0)", Base, &[Rows], 5, |heap, given| transpose(heap, given[0])).with(ITERABLE),
    row("cartesian-product", Lists, &[List, List], 7, cartesian_product).with(ITERABLE).with(Flag::BUILDS),
    row("(and (member $0 $1) #t)", Base, &[Item, List], 3, |heap, given| {
        truth(member(heap, given)? != Datum::FALSE)
    }).with(Flag::COMPARES),
    row("member", Base, &[Item, List], 6, member),
    row("index-of", Lists, &[List, Item], 5, |heap, given| {
        Some(positions(heap, given[0], given[1])?.next().unwrap_or(Datum::FALSE))
    }).on(Count),
    row("indexes-of", Lists, &[List, Item], 7, |heap, given| {
        heap.build(Datum::NIL, |heap, all| positions(heap, given[0], given[1]).map(|own| all.extend(own)))
    }).on(Count),
    row("(count (curry equal? $1) $0)", Lists, &[List, Item], 4, |heap, given| {
        Some(Datum::count(positions(heap, given[0], given[1])?.count()))
    }).on(Count),
    row("remove", Base, &[Item, List], 5, |heap, given| {
        let first = positions(heap, given[1], given[0])?.next();
        first.map_or(Some(given[1]), |index| splice(heap, [given[1], index], 1, &[]))
    }),
    row("(remove* (list $0) $1)", Base, &[Item, List], 5, |heap, given| {
        keep(heap, given[1], |_, item| !item.equals(given[0]))
    }),
    row("remove*", Base, &[List, List], 5, remove_all).agreeing(SameItems),
    row("list-prefix?", Lists, &[List, List], 6, |heap, given| {
        let (mut front, mut whole) = (heap.proper(given[0])?, heap.proper(given[1])?);
        truth(front.all(|item| whole.next().is_some_and(|other| other.equals(item))))
    }).agreeing(SameItems),
    row("assoc", Base, &[Data, Entries], 4, assoc),
    row("(cdr (assoc $0 $1))", Base, &[Data, Entries], 4, |heap, given| {
        assoc(heap, given).and_then(|entry| heap.drop(entry, 1))
    }),
    row("(and (assoc $0 $1) #t)", Base, &[Data, Entries], 4, |heap, given| {
        truth(assoc(heap, given)? != Datum::FALSE)
    }),
];
