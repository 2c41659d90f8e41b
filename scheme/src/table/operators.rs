//! The operators of the table, each with its description length.
//!
//! A unit of length is about half a bit, and a variable costs 2. An idiom such as `(apply + xs)` is
//! one operator, since programmers reach for it as one.

use super::Sorts;
use crate::runtime::{DIGITS, FROM_DIGITS, Loop, RUNS};

/// What an operand must be. It is enough for some row to fit, since a conditional can guard it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operand {
    Integer,
    Test,
    /// Any data. A boolean counts only if the examples hold some as data.
    Data,
    /// Data that is a pair in some row and not in others, or of several sorts.
    Mixed,
    Pair,
    List,
    Integers,
    Atoms,
    Lists,
    Entries,
    /// A value like the items of the operand that is a list.
    Item,
    Atom,
}

/// What two operands must have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bond {
    Free,
    /// Their order does not matter.
    Symmetric,
    /// The same, and they are of one sort.
    Alike,
    SameItems,
    /// The last two are of one sort.
    Branches,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    /// The library function with the operator's name.
    Apply,
    And,
    Or,
    If,
    /// A loop whose body is the one operand.
    Lift(Loop),
}

/// How an operator's result stands to its first operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Yield {
    Whole,
    /// It depends on only some of the items.
    Corner,
    /// It depends on no item.
    Shape,
    /// It counts items, or gives their positions.
    Count,
    /// It tells whether a number divides another, which arithmetic makes true or false at random.
    Divisibility,
    /// It is a product or a ratio, which may well be of an item and a count.
    Scaled,
}

pub(crate) struct Operator {
    pub(crate) name: &'static str,
    pub(crate) length: u8,
    /// Its price, unless a guide sets another.
    pub(crate) price: u8,
    pub(super) operands: &'static [Operand],
    pub(super) bond: Bond,
    pub(super) action: Action,
    pub(super) yields: Yield,
    /// Whether it puts its operands together in a list.
    pub(super) builds_list: bool,
    /// Whether it divides integers, and whether it compares values.
    pub(super) rounds: bool,
    pub(super) compares: bool,
    /// Whether `--library core` has it.
    pub(super) is_core: bool,
    /// Whether loops over its results are tried unasked.
    pub(super) is_source: bool,
    /// Sorts that must occur inside the examples' lists, if any.
    pub(super) needs: u8,
}

const fn operator(name: &'static str, length: u8, operands: &'static [Operand]) -> Operator {
    let (bond, action) = (Bond::Free, Action::Apply);
    Operator {
        name,
        length,
        price: length,
        operands,
        bond,
        action,
        yields: Whole,
        builds_list: false,
        rounds: false,
        compares: false,
        is_core: false,
        is_source: false,
        needs: 0,
    }
}

const fn lift(name: &'static str, length: u8, kind: Loop, body: &'static [Operand]) -> Operator {
    operator(name, length, body).doing(Action::Lift(kind))
}

impl Operator {
    const fn core(self) -> Self {
        Self { is_core: true, ..self }
    }

    const fn source(self) -> Self {
        Self { is_source: true, ..self }
    }

    const fn bond(self, bond: Bond) -> Self {
        Self { bond, ..self }
    }

    const fn doing(self, action: Action) -> Self {
        Self { action, ..self }
    }

    const fn yielding(self, yields: Yield) -> Self {
        Self { yields, ..self }
    }

    const fn rounding(self) -> Self {
        Self { rounds: true, ..self }
    }

    const fn comparing(self) -> Self {
        Self { compares: true, ..self }
    }

    const fn building(self) -> Self {
        Self { builds_list: true, ..self }
    }

    pub(crate) fn is_loop(&self) -> bool {
        matches!(self.action, Action::Lift(_))
    }

    pub(crate) fn is_unary(&self) -> bool {
        self.operands.len() == 1
    }

    pub(super) fn compares_data(&self) -> bool {
        self.bond == Alike
    }

    const fn tried_at(self, price: u8) -> Self {
        Self { price, ..self }
    }

    const fn needing(self, needs: u8) -> Self {
        Self { needs, ..self }
    }

    /// The operator for a loop of this kind.
    pub(crate) fn of_loop(kind: Loop) -> Option<&'static Self> {
        OPERATORS.iter().find(|operator| operator.action == Action::Lift(kind))
    }
}

use Bond::{Alike, Branches, SameItems, Symmetric};
use Operand::{
    Atom, Atoms, Data, Entries, Integer, Integers, Item, List, Lists, Mixed, Pair, Test,
};
use Yield::{Corner, Count, Divisibility, Scaled, Shape, Whole};

pub(crate) static OPERATORS: &[Operator] = &[
    operator("car", 2, &[Pair]).core().source().yielding(Corner),
    operator("cdr", 2, &[Pair]).yielding(Corner).core().source(),
    operator("cadr", 3, &[List]).core().source().yielding(Corner),
    operator("caddr", 4, &[List]).core().source().yielding(Corner),
    operator("cadddr", 5, &[List]).core().yielding(Corner),
    operator("cons", 3, &[Item, List]).building().core(),
    operator("list", 3, &[Data]).building().core(),
    operator("(list $0 $1)", 4, &[Data, Data]).building().core().needing(Sorts::LIST),
    operator("(cons $0 $1)", 4, &[Data, Atom]).core().needing(Sorts::DOTTED),
    operator("null?", 2, &[Mixed]).core().yielding(Shape),
    operator("pair?", 3, &[Mixed]).core().yielding(Shape),
    operator("list?", 3, &[Mixed]).core().yielding(Shape),
    operator("number?", 3, &[Mixed]).core().yielding(Shape),
    operator("symbol?", 3, &[Data]).core().yielding(Shape),
    operator("string?", 4, &[Data]).yielding(Shape),
    operator("boolean?", 5, &[Mixed]).core().yielding(Shape),
    operator("equal?", 3, &[Data, Data]).comparing().bond(Alike).core(),
    operator("not", 2, &[Test]).core(),
    operator("and", 4, &[Test, Test]).doing(Action::And).core(),
    operator("or", 4, &[Test, Test]).doing(Action::Or).core(),
    operator("if", 5, &[Test, Data, Data]).doing(Action::If).bond(Branches).tried_at(6),
    operator("zero?", 4, &[Integer]).comparing().core(),
    operator("add1", 4, &[Integer]).core(),
    operator("sub1", 4, &[Integer]).core(),
    operator("+", 3, &[Integer, Integer]).bond(Symmetric),
    operator("-", 3, &[Integer, Integer]),
    operator("*", 3, &[Integer, Integer]).bond(Symmetric).yielding(Scaled),
    operator("quotient", 4, &[Integer, Integer]).rounding().yielding(Scaled),
    operator("modulo", 6, &[Integer, Integer]).rounding().tried_at(5),
    operator("max", 4, &[Integer, Integer]).bond(Symmetric),
    operator("min", 4, &[Integer, Integer]).bond(Symmetric),
    operator("(modulo $0 10)", 7, &[Integer]),
    operator("(quotient $0 10)", 7, &[Integer]),
    operator(DIGITS, 7, &[Integer]).source(),
    operator(FROM_DIGITS, 8, &[Integers]),
    operator("expt", 7, &[Integer, Integer]),
    operator("gcd", 8, &[Integer, Integer]).bond(Symmetric),
    operator("(abs (- $0 $1))", 5, &[Integer, Integer]).bond(Symmetric),
    operator("abs", 5, &[Integer]),
    operator("(- $0)", 5, &[Integer]),
    operator("sqr", 5, &[Integer]),
    operator("<", 3, &[Integer, Integer]).comparing(),
    operator("<=", 3, &[Integer, Integer]).comparing(),
    operator("(<= $0 $1 $2)", 4, &[Integer, Integer, Integer]).tried_at(7),
    operator("even?", 6, &[Integer]).yielding(Divisibility).tried_at(4),
    operator("odd?", 6, &[Integer]).yielding(Divisibility).tried_at(4),
    operator("positive?", 4, &[Integer]),
    operator("negative?", 4, &[Integer]),
    operator("(zero? (remainder $0 $1))", 5, &[Integer, Integer]).yielding(Divisibility),
    operator("length", 3, &[List]).yielding(Shape),
    operator("last", 3, &[List]).yielding(Corner),
    operator("reverse", 3, &[List]),
    operator("append", 3, &[List, List]).building().bond(SameItems),
    operator("(append $1 (list $0))", 5, &[Item, List]).building(),
    operator("list-ref", 4, &[List, Integer]).yielding(Corner),
    operator("take", 4, &[List, Integer]).yielding(Corner),
    operator("drop", 4, &[List, Integer]).yielding(Corner),
    operator("(take $0 (min $1 (length $0)))", 5, &[List, Integer]).yielding(Corner),
    operator("(drop $0 (min $1 (length $0)))", 5, &[List, Integer]).yielding(Corner),
    operator("take-right", 5, &[List, Integer]).yielding(Corner),
    operator("drop-right", 5, &[List, Integer]).yielding(Corner),
    operator("(drop-right $0 1)", 5, &[List]),
    operator("(append (drop $0 $1) (take $0 $1))", 7, &[List, Integer]),
    operator("(append (take $0 $1) (drop $0 (add1 $1)))", 6, &[List, Integer]),
    operator("(append (take $0 $1) (cons $2 (drop $0 $1)))", 7, &[List, Integer, Item]).building(),
    operator("list-set", 6, &[List, Integer, Item]).building(),
    operator("make-list", 4, &[Integer, Data]),
    operator("add-between", 7, &[List, Data]).building(),
    operator("range", 5, &[Integer]).source(),
    operator("(range 1 (add1 $0))", 5, &[Integer]).source(),
    operator("(range $0 $1)", 6, &[Integer, Integer]).source(),
    operator("(range $0 (add1 $1))", 6, &[Integer, Integer]).source(),
    operator("(range 0 (length $0) $1)", 7, &[List, Integer]).source().yielding(Count),
    operator("(apply + $0)", 3, &[Integers]),
    operator("(quotient (apply + $0) (length $0))", 7, &[Integers]),
    operator("(apply * $0)", 5, &[Integers]),
    operator("(apply max $0)", 4, &[Integers]),
    operator("(apply min $0)", 4, &[Integers]),
    operator("(apply max 0 $0)", 5, &[Integers]),
    operator("(apply < $0)", 6, &[Integers]),
    operator("(sort $0 <)", 3, &[Integers]),
    operator("(sort $0 >)", 4, &[Integers]),
    operator("(sort $0 symbol<?)", 8, &[Atoms]),
    operator("(sort $0 string<?)", 6, &[Atoms]),
    operator("string-length", 4, &[Atom]).yielding(Count),
    operator("remove-duplicates", 4, &[List]).source(),
    operator("check-duplicates", 7, &[List]),
    operator("(group-by identity $0)", 7, &[List]).source(),
    operator(RUNS, 8, &[List]).source().tried_at(6),
    operator("(combinations $0 2)", 5, &[List]).source().building(),
    operator("append*", 3, &[Lists]).source(),
    operator("flatten", 4, &[Mixed]).source(),
    operator("(apply map list $0)", 5, &[Lists]).source(),
    operator("cartesian-product", 7, &[List, List]).source().building(),
    operator("(and (member $0 $1) #t)", 3, &[Item, List]).comparing(),
    operator("member", 6, &[Item, List]),
    operator("index-of", 5, &[List, Item]).yielding(Count),
    operator("indexes-of", 7, &[List, Item]).yielding(Count),
    operator("(count (curry equal? $1) $0)", 4, &[List, Item]).yielding(Count),
    operator("remove", 5, &[Item, List]),
    operator("(remove* (list $0) $1)", 5, &[Item, List]),
    operator("remove*", 5, &[List, List]).bond(SameItems),
    operator("list-prefix?", 6, &[List, List]).bond(SameItems),
    operator("assoc", 4, &[Data, Entries]),
    operator("(cdr (assoc $0 $1))", 4, &[Data, Entries]),
    operator("(and (assoc $0 $1) #t)", 4, &[Data, Entries]),
    lift("map", 2, Loop::Map, &[Data]),
    lift("filter", 2, Loop::Filter, &[Test]).source(),
    lift("count", 3, Loop::Count, &[Test]).yielding(Count),
    lift("andmap", 2, Loop::All, &[Test]),
    lift("ormap", 2, Loop::Any, &[Test]),
    lift("append-map", 4, Loop::AppendMap, &[List]),
    lift("findf", 4, Loop::Find, &[Test]),
    lift("(index-where $1 $0)", 5, Loop::IndexWhere, &[Test]).yielding(Count),
    lift("(indexes-where $1 $0)", 6, Loop::IndexesWhere, &[Test]).yielding(Count),
    lift("(takef $1 $0)", 5, Loop::TakeWhile, &[Test]),
    lift("(dropf $1 $0)", 5, Loop::DropWhile, &[Test]),
    lift("argmin", 4, Loop::ArgMin, &[Integer]),
    lift("argmax", 4, Loop::ArgMax, &[Integer]),
    lift("(sort $1 < #:key $0)", 5, Loop::SortUp, &[Integer]),
    lift("(sort $1 > #:key $0)", 5, Loop::SortDown, &[Integer]),
    lift("group-by", 6, Loop::Group, &[Data]).source(),
    lift("(remove-duplicates $1 #:key $0)", 7, Loop::Distinct, &[Data]),
];

impl Operand {
    /// `has_booleans` says whether the examples hold booleans as data.
    #[inline]
    pub(super) fn accepts(self, sorts: Sorts, has_booleans: bool) -> bool {
        let is_data = !sorts.has(Sorts::PROCEDURE) && (has_booleans || !sorts.only(Sorts::BOOLEAN));
        match self {
            Integer => sorts.has(Sorts::INTEGER),
            Test => sorts.only(Sorts::BOOLEAN),
            Data | Item => is_data,
            Mixed => sorts.values.count_ones() > 1 || sorts.has(Sorts::PAIR),
            Pair => sorts.has(Sorts::PAIR),
            List => sorts.has(Sorts::LIST),
            Integers => sorts.holds_only(Sorts::INTEGER),
            Atoms => sorts.holds_only(Sorts::ATOM),
            Lists => sorts.holds_only(Sorts::ANY_LIST),
            Entries => sorts.holds_only(Sorts::PAIR),
            Atom => is_data && sorts.has(Sorts::ATOM | Sorts::INTEGER | Sorts::BOOLEAN),
        }
    }
}

impl Operator {
    /// Whether operands of these sorts, each acceptable by itself, go together.
    #[inline]
    pub(super) fn accepts_together(&self, sorts: &[Sorts]) -> bool {
        let position = |wanted| self.operands.iter().position(|&operand| operand == wanted);
        match (self.bond, position(Item), position(List)) {
            (Alike, ..) => sorts[0].has(sorts[1].values & !Sorts::NIL),
            (Branches, ..) => sorts[1].has(sorts[2].values),
            (SameItems, ..) => sorts[0].items & sorts[1].items != 0,
            (_, Some(item), Some(list)) => sorts[item].has(sorts[list].items),
            _ => true,
        }
    }
}
