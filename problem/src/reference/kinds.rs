//! What the arguments of a reference range over.

use annai_kanren::{Atom, Value};
use rand::{Rng, RngExt};

const RANDOM_NUMBER: i64 = 50;
const SYMBOLS: [&str; 3] = ["a", "b", "c"];
const STRINGS: [&str; 4] = ["", "a", "b", "ab"];

/// What an argument ranges over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Integers,
    Integer,
    Rows,
    Entries,
    Symbols,
    Symbol,
    Boolean,
    Texts,
    Text,
}

use Kind::{Boolean, Entries, Integer, Integers, Rows, Symbol, Symbols, Text, Texts};

/// In the order in which they are preferred, when the function takes several equally well.
pub(super) const KINDS: [Kind; 9] =
    [Integers, Integer, Rows, Entries, Symbols, Symbol, Boolean, Texts, Text];

/// Every way to divide `size` between two things.
fn products<A: Clone, B: Clone>(
    size: usize,
    left: impl Fn(usize) -> Vec<A>,
    right: impl Fn(usize) -> Vec<B>,
) -> Vec<(A, B)> {
    let with = |own| {
        let rights = right(size - own);
        left(own).into_iter().flat_map(move |left| {
            rights.clone().into_iter().map(move |right| (left.clone(), right))
        })
    };
    (0..=size).flat_map(with).collect()
}

impl Kind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Integers => "lists of integers",
            Integer => "integers",
            Rows => "lists of lists of integers",
            Entries => "lists of pairs of a symbol and an integer",
            Symbols => "lists of symbols",
            Symbol => "symbols",
            Boolean => "booleans",
            Texts => "lists of strings",
            Text => "strings",
        }
    }

    /// Whether a value of a check is of this kind.
    pub(super) fn has(self, value: &Value) -> bool {
        let all = |holds: &dyn Fn(&Value) -> bool| {
            value.as_list().is_some_and(|items| items.into_iter().all(holds))
        };
        match self {
            Integers => all(&|item| Integer.has(item)),
            Rows => all(&|item| Integers.has(item)),
            Entries => all(&|item| item.as_pair().is_some_and(|(_, value)| Integer.has(value))),
            Symbols => all(&|item| Symbol.has(item)),
            Texts => all(&|item| Text.has(item)),
            Text => matches!(value, Value::Atom(Atom::String(_))),
            Integer => value.as_i64().is_some(),
            Symbol => value.as_symbol().is_some(),
            Boolean => [true.into(), false.into()].contains(value),
        }
    }

    /// All values of exactly this size. The recursion is no deeper than that.
    fn all(self, size: usize) -> Vec<Value> {
        let pairs = |pairs: Vec<(Value, Value)>| {
            pairs.into_iter().map(|(car, cdr)| Value::cons(car, cdr)).collect::<Vec<_>>()
        };
        let item = |size| match self {
            Integers => Integer.all(size),
            Rows => Integers.all(size),
            Symbols => Symbol.all(size),
            Texts => Text.all(size),
            _ => pairs(products(size, |size| Symbol.all(size), |size| Integer.all(size))),
        };
        match (self, size) {
            (Integer, 0) => vec![0.into()],
            (Integer, _) => vec![(size as i64).into(), (-(size as i64)).into()],
            (Symbol, _) => SYMBOLS.get(size).map(|name| Value::symbol(name)).into_iter().collect(),
            (Text, _) => STRINGS.get(size).map(|text| Value::string(text)).into_iter().collect(),
            (Boolean, _) => (size < 2).then(|| (size == 1).into()).into_iter().collect(),
            (_, 0) => vec![Value::NIL],
            _ => pairs(products(size - 1, item, |size| self.all(size))),
        }
    }

    /// A value with up to `scale` items.
    pub(super) fn draw(self, scale: usize, random: &mut impl Rng) -> Value {
        self.draw_with(random.random_range(0..=scale), scale, random)
    }

    /// A value that has `length` items, if it is a list.
    pub(super) fn draw_with(self, length: usize, scale: usize, random: &mut impl Rng) -> Value {
        let item = |_| match self {
            Integers => Integer.draw(scale, random),
            Rows => Integers.draw(scale.min(4), random),
            Symbols => Symbol.draw(scale, random),
            Texts => Text.draw(scale, random),
            _ => Value::cons(Symbol.draw(scale, random), Integer.draw(scale, random)),
        };
        match self {
            Integer | Symbol | Boolean | Text => self.draw_atom(length, scale, random),
            _ => Value::list((0..length).map(item).collect::<Vec<_>>()),
        }
    }

    fn draw_atom(self, length: usize, scale: usize, random: &mut impl Rng) -> Value {
        let most = (3 * scale as i64).min(RANDOM_NUMBER);
        let mut letter = || char::from(random.random_range(b'a'..=b'f'));
        match self {
            Symbol => Value::symbol(&letter().to_string()),
            Text => Value::string(&(0..length).map(|_| letter()).collect::<String>()),
            Integer => random.random_range(-most / 3..=most).into(),
            _ => random.random_bool(0.5).into(),
        }
    }
}

/// All tuples of arguments whose sizes add up to `size`.
pub(super) fn tuples(kinds: &[Kind], size: usize) -> Vec<Vec<Value>> {
    let Some((first, others)) = kinds.split_first() else {
        return vec![Vec::new(); usize::from(size == 0)];
    };
    let products = products(size, |size| first.all(size), |size| tuples(others, size));
    products.into_iter().map(|(first, others)| [vec![first], others].concat()).collect()
}
