//! Pairs, type tests, equality and logic.

use super::row::Dependence::{NoItem, SomeItems};
use super::row::Module::{Base, Lists, Match};
use super::row::Strictness::{Lazy, Shallow};
use super::row::{Code, Flag, Function, Implementation, MANY, form, row, truth, unlisted};
use super::signature::Agreement::{Alike, Branches};
use super::signature::Operand::{self, Atom, Data, Item, List, Mixed, Pair, Test};
use crate::value::{Datum, Kind, Sort};

const CORE: Flag = Flag::CORE;
const CORE_BUILDER: Flag = CORE.union(Flag::BUILDS);

/// `car`, `cdr` or one of their compositions, whose name spells its path.
macro_rules! accessor {
    ($name:literal, $signature:expr, $length:literal) => {
        row($name, Base, $signature, $length, |heap, given| {
            let mut path = $name[1..$name.len() - 1].bytes().rev();
            path.try_fold(given[0], |pair, half| {
                Some(heap.halves(pair)?[usize::from(half == b'd')])
            })
        })
        .taking(1..=1)
        .strict_in(Shallow)
        .on(SomeItems)
        .with(CORE)
    };
}

const fn type_test(
    name: &'static str,
    operand: &'static [Operand],
    length: u8,
    code: Implementation,
) -> Function {
    row(name, Base, operand, length, code).strict_in(Shallow).on(NoItem)
}

/// One of the names that `racket/list` has for these.
const fn synonym(name: &'static str, code: Implementation) -> Function {
    unlisted(name, Lists, 1, code).strict_in(Shallow)
}

#[rustfmt::skip]
pub(super) const ROWS: &[Function] = &[
    accessor!("car", &[Pair], 2).with(Flag::ITERABLE),
    accessor!("cdr", &[Pair], 2).with(Flag::ITERABLE),
    accessor!("cadr", &[List], 3).with(Flag::ITERABLE),
    accessor!("caddr", &[List], 4).with(Flag::ITERABLE),
    accessor!("cadddr", &[List], 5),
    accessor!("caar", &[], 0),
    accessor!("cdar", &[], 0),
    accessor!("cddr", &[], 0),
    accessor!("caadr", &[], 0),
    accessor!("cadar", &[], 0),
    accessor!("cdadr", &[], 0),
    accessor!("cddar", &[], 0),
    accessor!("cdddr", &[], 0),
    synonym("first", |heap, given| heap.proper(given[0])?.next()),
    synonym("second", |heap, given| heap.proper(given[0])?.nth(1)),
    synonym("third", |heap, given| heap.proper(given[0])?.nth(2)),
    synonym("fourth", |heap, given| heap.proper(given[0])?.nth(3)),
    synonym("rest", |heap, given| heap.drop(heap.proper(given[0])?.rest, 1)),
    synonym("empty?", |_, given| truth(given[0] == Datum::NIL)),
    synonym("cons?", |_, given| truth(given[0].is_pair())),
    row("cons", Base, &[Item, List], 3, |heap, given| Some(heap.cons(given[0], given[1])))
        .strict_in(Lazy).with(CORE_BUILDER),
    row("list", Base, &[Data], 3, |heap, given| heap.prepend(given, Datum::NIL))
        .taking(0..=MANY).strict_in(Lazy).with(CORE_BUILDER),
    row("list*", Base, &[], 0, |heap, given| heap.prepend(&given[..given.len() - 1], *given.last()?))
        .taking(1..=MANY).strict_in(Lazy),
    form("(list $0 $1)", Base, &[Data, Data], 4, Code::Variant).with(CORE_BUILDER).needing(Sort::LIST),
    form("(cons $0 $1)", Base, &[Data, Atom], 4, Code::Variant).with(CORE).needing(Sort::DOTTED),
    type_test("null?", &[Mixed], 2, |_, given| truth(given[0] == Datum::NIL)).with(CORE),
    type_test("pair?", &[Mixed], 3, |_, given| truth(given[0].is_pair())).with(CORE),
    row("list?", Base, &[Mixed], 3, |_, given| truth(given[0].is_list())).on(NoItem).with(CORE),
    type_test("number?", &[Mixed], 3, |_, given| truth(given[0].is_number())).with(CORE),
    type_test("symbol?", &[Data], 3, |_, given| truth(given[0].is(Kind::Symbol))).with(CORE),
    type_test("string?", &[Data], 4, |_, given| truth(given[0].is(Kind::String))),
    type_test("boolean?", &[Mixed], 5, |_, given| truth(given[0].is_boolean())).with(CORE),
    row("equal?", Base, &[Data, Data], 3, |_, given| truth(given[0].equals(given[1])))
        .agreeing(Alike).with(CORE).with(Flag::COMPARES),
    unlisted("eq?", Base, 2, |_, given| truth(given[0] == given[1])),
    unlisted("eqv?", Base, 2, |_, given| truth(given[0] == given[1])),
    row("not", Base, &[Test], 2, |_, given| truth(given[0] == Datum::FALSE))
        .strict_in(Shallow).with(CORE),
    form("and", Base, &[Test, Test], 4, Code::And).with(CORE),
    form("or", Base, &[Test, Test], 4, Code::Or).with(CORE),
    form("if", Base, &[Test, Data, Data], 5, Code::If).agreeing(Branches).priced(6),
    form("match", Match, &[], 0, Code::Elsewhere),
];
