//! Racket's first-order functions, with its semantics. `None` stands for an error.

use std::ops::RangeInclusive;

use annai_kanren::Atom;

use super::{Datum, Heap, lists, numbers};

pub(super) type Implementation = fn(&mut Heap, &[Datum]) -> Option<Datum>;

/// A function of the library. It is given only as many arguments as `arity` allows.
///
/// `name` is Racket's, or else a template in which `$0`, `$1` and so on stand for the arguments.
pub(crate) struct Function {
    pub(crate) name: &'static str,
    pub(crate) arity: RangeInclusive<usize>,
    pub(crate) apply: Implementation,
    pub(super) sight: Sight,
}

/// How much of its arguments a function needs, which matters while holes leave parts unknown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sight {
    Nothing,
    Outside,
    Whole,
}

pub(super) const MANY: usize = usize::MAX;

pub(super) const fn function(
    name: &'static str,
    arity: RangeInclusive<usize>,
    apply: Implementation,
) -> Function {
    Function { name, arity, apply, sight: Sight::Whole }
}

pub(super) const fn unary(name: &'static str, apply: Implementation) -> Function {
    function(name, 1..=1, apply)
}

pub(super) const fn binary(name: &'static str, apply: Implementation) -> Function {
    function(name, 2..=2, apply)
}

const fn constructor(
    name: &'static str,
    arity: RangeInclusive<usize>,
    apply: Implementation,
) -> Function {
    Function { name, arity, apply, sight: Sight::Nothing }
}

const fn shallow(name: &'static str, apply: Implementation) -> Function {
    Function { name, arity: 1..=1, apply, sight: Sight::Outside }
}

macro_rules! accessor {
    ($name:literal) => {
        shallow($name, |heap, given| {
            let mut path = $name[1..$name.len() - 1].bytes().rev();
            path.try_fold(given[0], |pair, half| {
                Some(heap.halves(pair)?[usize::from(half == b'd')])
            })
        })
    };
}

macro_rules! ordinal {
    ($name:literal, $index:literal) => {
        shallow($name, |heap, given| heap.proper(given[0])?.nth($index))
    };
}

pub(super) fn truth(holds: bool) -> Option<Datum> {
    Some(Datum::boolean(holds))
}

static PAIRS_AND_ATOMS: &[Function] = &[
    constructor("cons", 2..=2, |heap, given| Some(heap.cons(given[0], given[1]))),
    constructor("list", 0..=MANY, |heap, given| heap.prepend(given, Datum::NIL)),
    constructor("list*", 1..=MANY, |heap, given| {
        let (&tail, items) = given.split_last()?;
        heap.prepend(items, tail)
    }),
    accessor!("car"),
    accessor!("cdr"),
    accessor!("caar"),
    accessor!("cadr"),
    accessor!("cdar"),
    accessor!("cddr"),
    accessor!("caadr"),
    accessor!("cadar"),
    accessor!("caddr"),
    accessor!("cdadr"),
    accessor!("cddar"),
    accessor!("cdddr"),
    accessor!("cadddr"),
    ordinal!("first", 0),
    ordinal!("second", 1),
    ordinal!("third", 2),
    ordinal!("fourth", 3),
    shallow("rest", |heap, given| heap.drop(heap.proper(given[0])?.rest, 1)),
    shallow("null?", |_, given| truth(given[0] == Datum::NIL)),
    shallow("empty?", |_, given| truth(given[0] == Datum::NIL)),
    shallow("pair?", |_, given| truth(given[0].is_pair())),
    shallow("cons?", |_, given| truth(given[0].is_pair())),
    shallow("not", |_, given| truth(given[0] == Datum::FALSE)),
    shallow("boolean?", |_, given| truth(given[0].is_boolean())),
    shallow("symbol?", |heap, given| truth(matches!(heap.atom(given[0]), Some(Atom::Symbol(_))))),
    shallow("string?", |heap, given| truth(matches!(heap.atom(given[0]), Some(Atom::String(_))))),
    shallow("number?", |heap, given| truth(heap.is_number(given[0]))),
    unary("list?", |_, given| truth(given[0].is_list())),
    binary("equal?", |_, given| truth(given[0].equals(given[1]))),
    binary("eq?", |_, given| truth(given[0] == given[1])),
    binary("eqv?", |_, given| truth(given[0] == given[1])),
    unary("string-length", |heap, given| match heap.atom(given[0])? {
        Atom::String(text) => Some(Datum::count(text.chars().count())),
        _ => None,
    }),
];

/// A function's number is its section, times 256, plus its place there.
const ARITHMETIC: u32 = 1;
static SECTIONS: [&[Function]; 3] = [PAIRS_AND_ATOMS, numbers::FUNCTIONS, lists::FUNCTIONS];

impl Function {
    /// The number of the function with this name or template.
    pub(crate) fn number(name: &str) -> Option<u32> {
        (0..).zip(SECTIONS).find_map(|(section, functions): (u32, _)| {
            Some(section << 8 | functions.iter().position(|it| it.name == name)? as u32)
        })
    }

    /// Whether the function with this number is one of Racket's on numbers.
    pub(super) fn is_arithmetic(number: u32) -> bool {
        let name = Self::numbered(number).name;
        number >> 8 == ARITHMETIC && !name.starts_with('(')
    }

    pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
        SECTIONS.into_iter().flatten()
    }

    #[inline]
    pub(crate) fn numbered(number: u32) -> &'static Self {
        &SECTIONS[number as usize >> 8][number as usize & 0xff]
    }
}
