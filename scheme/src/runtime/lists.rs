//! Racket's list library, and the idioms that people build from it.

use annai_kanren::Atom;
use rustc_hash::FxHashSet;

use super::library::{Function, MANY, binary, function, truth, unary};
use super::{Datum, Heap, Loop};

/// Up to this many items, a search through them beats a hash set.
const FEW: usize = 24;

/// The runs of equal items in a list.
pub(crate) const RUNS: &str = "(foldr (lambda (element runs) \
    (if (and (pair? runs) (equal? element (caar runs))) \
    (cons (cons element (car runs)) (cdr runs)) (cons (list element) runs))) '() $0)";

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
fn rearrange(
    heap: &mut Heap,
    list: Datum,
    change: impl FnOnce(&Heap, &mut Vec<Datum>) -> Option<()>,
) -> Option<Datum> {
    heap.build(Datum::NIL, |heap, items| {
        items.extend(heap.proper(list)?);
        change(heap, items)
    })
}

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

/// Says of each of `keys` whether it is the first of its kind.
pub(super) fn first_occurrences(keys: &[Datum]) -> impl Iterator<Item = bool> {
    let mut seen = FxHashSet::default();
    keys.iter().enumerate().map(move |(index, key)| match keys.len() {
        ..FEW => !keys[..index].iter().any(|other| other.equals(*key)),
        _ => seen.insert(key.key()),
    })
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
        let is_comparable = items.len() < 2 || items.iter().all(|it| it.as_integer().is_some());
        is_comparable.then(|| items.sort_unstable_by_key(|it| it.as_integer().unwrap_or(0) * sign))
    })
}

fn sort_by_text(heap: &mut Heap, list: Datum, text: fn(&Atom) -> Option<&str>) -> Option<Datum> {
    rearrange(heap, list, |heap, items| {
        let text = |&item: &Datum| text(heap.atom(item)?);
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
    rows.iter().all(|&row| heap.length(row) == Some(width)).then_some(())?;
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
    (heap.length(given[0])? * heap.length(given[1])? <= heap.max_items).then_some(())?;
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

/// `list` with `replacement` in place of `removed` items from `index` on.
fn splice(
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

fn positions(heap: &Heap, list: Datum, item: Datum) -> Option<impl Iterator<Item = Datum>> {
    let matches = heap.proper(list)?.enumerate().filter(move |(_, other)| other.equals(item));
    Some(matches.map(|(index, _)| Datum::count(index)))
}

pub(super) static FUNCTIONS: &[Function] = &[
    function("append", 0..=MANY, append),
    binary("(append $1 (list $0))", |heap, given| {
        let last = heap.cons(given[0], Datum::NIL);
        append(heap, &[given[1], last])
    }),
    unary("append*", |heap, given| append(heap, &heap.proper(given[0])?.collect::<Vec<_>>())),
    unary("length", |heap, given| heap.length(given[0]).map(Datum::count)),
    unary("last", |heap, given| heap.proper(given[0])?.last()),
    unary("reverse", |heap, given| reverse(heap, given[0])),
    unary("flatten", |heap, given| flatten(heap, given[0])),
    binary("list-ref", |heap, given| heap.items(given[0]).nth(given[1].as_count()?)),
    binary("list-tail", |heap, given| heap.drop(given[0], given[1].as_count()?)),
    binary("drop", |heap, given| tail_after(heap, given)),
    binary("take", |heap, given| heap.take(given[0], given[1].as_count()?)),
    binary("take-right", |heap, given| heap.drop(given[0], all_but(heap, given)?)),
    binary("drop-right", |heap, given| heap.take(given[0], all_but(heap, given)?)),
    unary("(drop-right $0 1)", |heap, given| {
        heap.take(given[0], all_but(heap, &[given[0], Datum::count(1)])?)
    }),
    binary("(take $0 (min $1 (length $0)))", |heap, given| {
        heap.take(given[0], at_most(heap, given)?)
    }),
    binary("(drop $0 (min $1 (length $0)))", |heap, given| {
        heap.drop(given[0], at_most(heap, given)?)
    }),
    binary("(append (drop $0 $1) (take $0 $1))", |heap, given| {
        let count = given[1].as_count()?;
        rearrange(heap, given[0], |_, items| {
            (count <= items.len()).then(|| items.rotate_left(count))
        })
    }),
    function("list-set", 3..=3, |heap, given| splice(heap, [given[0], given[1]], 1, &given[2..])),
    function("(append (take $0 $1) (cons $2 (drop $0 $1)))", 3..=3, |heap, given| {
        splice(heap, [given[0], given[1]], 0, &given[2..])
    }),
    binary("(append (take $0 $1) (drop $0 (add1 $1)))", |heap, given| {
        splice(heap, [given[0], given[1]], 1, &[])
    }),
    binary("make-list", |heap, given| {
        let count = given[0].as_count().filter(|&count| count <= heap.max_items)?;
        Some((0..count).fold(Datum::NIL, |rest, _| heap.cons(given[1], rest)))
    }),
    binary("add-between", |heap, given| {
        heap.build(Datum::NIL, |heap, items| {
            items.extend(heap.proper(given[0])?.flat_map(|item| [given[1], item]).skip(1));
            Some(())
        })
    }),
    binary("member", member),
    binary("assoc", assoc),
    binary("(and (member $0 $1) #t)", |heap, given| truth(member(heap, given)? != Datum::FALSE)),
    binary("(and (assoc $0 $1) #t)", |heap, given| truth(assoc(heap, given)? != Datum::FALSE)),
    binary("(cdr (assoc $0 $1))", |heap, given| {
        let entry = assoc(heap, given)?;
        heap.drop(entry, 1)
    }),
    binary("index-of", |heap, given| {
        Some(positions(heap, given[0], given[1])?.next().unwrap_or(Datum::FALSE))
    }),
    binary("indexes-of", |heap, given| {
        heap.build(Datum::NIL, |heap, items| {
            items.extend(positions(heap, given[0], given[1])?);
            Some(())
        })
    }),
    binary("(count (curry equal? $1) $0)", |heap, given| {
        Some(Datum::count(positions(heap, given[0], given[1])?.count()))
    }),
    binary("remove", |heap, given| {
        let first = positions(heap, given[1], given[0])?.next();
        first.map_or(Some(given[1]), |index| splice(heap, [given[1], index], 1, &[]))
    }),
    binary("(remove* (list $0) $1)", |heap, given| {
        keep(heap, given[1], |_, item| !item.equals(given[0]))
    }),
    binary("remove*", |heap, given| {
        heap.proper(given[0])?;
        keep(heap, given[1], |heap, item| !heap.items(given[0]).any(|other| other.equals(item)))
    }),
    unary("remove-duplicates", |heap, given| by_themselves(heap, given[0], Loop::Distinct)),
    unary("(group-by identity $0)", |heap, given| by_themselves(heap, given[0], Loop::Group)),
    unary("check-duplicates", |heap, given| {
        let items: Vec<Datum> = heap.proper(given[0])?.collect();
        let repeat = first_occurrences(&items).position(|is_first| !is_first);
        Some(repeat.map_or(Datum::FALSE, |index| items[index]))
    }),
    binary("list-prefix?", |heap, given| {
        let (mut front, mut whole) = (heap.proper(given[0])?, heap.proper(given[1])?);
        truth(front.all(|item| whole.next().is_some_and(|other| other.equals(item))))
    }),
    unary(RUNS, |heap, given| {
        let items: Vec<Datum> = heap.proper(given[0])?.collect();
        lists_of(heap, items.chunk_by(|left, right| left.equals(*right)))
    }),
    unary("(combinations $0 2)", |heap, given| {
        let items: Vec<Datum> = heap.proper(given[0])?.collect();
        (items.len() * items.len() <= 4 * heap.max_items).then_some(())?;
        let items = &items;
        lists_of(
            heap,
            (0..items.len())
                .flat_map(|first| items[first + 1..].iter().map(move |&it| [items[first], it])),
        )
    }),
    binary("cartesian-product", cartesian_product),
    unary("(apply map list $0)", |heap, given| transpose(heap, given[0])),
    unary("(sort $0 <)", |heap, given| sort(heap, given[0], 1)),
    unary("(sort $0 >)", |heap, given| sort(heap, given[0], -1)),
    unary("(sort $0 symbol<?)", |heap, given| {
        sort_by_text(
            heap,
            given[0],
            |atom| if let Atom::Symbol(it) = atom { Some(it) } else { None },
        )
    }),
    unary("(sort $0 string<?)", |heap, given| {
        sort_by_text(
            heap,
            given[0],
            |atom| if let Atom::String(it) = atom { Some(it) } else { None },
        )
    }),
];

/// A loop over `list` whose body is the item itself.
fn by_themselves(heap: &mut Heap, list: Datum, kind: Loop) -> Option<Datum> {
    let items: smallvec::SmallVec<[Datum; 16]> = heap.proper(list)?.collect();
    kind.combine(heap, list, &items)
}
