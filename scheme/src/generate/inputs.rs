//! Random arguments of the kinds that people write checks with.

use annai_kanren::Value;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

const SYMBOLS: [&str; 9] = ["a", "b", "c", "d", "e", "x", "y", "z", "w"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Count,
    Number,
    Item,
    Items,
    Numbers,
    Entries,
    Records,
    Rows,
    Grid,
    Tree,
}

use Kind::{Count, Entries, Grid, Item, Items, Number, Numbers, Records, Rows, Tree};

/// The arguments of a function, and how often it is drawn.
const SIGNATURES: [(&[Kind], u32); 24] = [
    (&[Numbers], 30),
    (&[Items], 8),
    (&[Count, Items], 5),
    (&[Number, Numbers], 6),
    (&[Item, Items], 5),
    (&[Item, Item, Items], 1),
    (&[Count, Item, Items], 2),
    (&[Items, Items], 4),
    (&[Numbers, Numbers], 4),
    (&[Numbers, Items], 1),
    (&[Entries], 4),
    (&[Item, Entries], 3),
    (&[Number, Entries], 2),
    (&[Items, Entries], 2),
    (&[Records], 3),
    (&[Item, Records], 2),
    (&[Rows], 4),
    (&[Count, Rows], 2),
    (&[Grid], 2),
    (&[Tree], 2),
    (&[Count], 2),
    (&[Number], 2),
    (&[Number, Number], 2),
    (&[Number, Number, Number], 1),
];

/// The kinds of a function's arguments, and the habits of whoever checks it.
pub(super) struct Style {
    kinds: Vec<Kind>,
    lengths: std::ops::RangeInclusive<usize>,
    numbers: std::ops::RangeInclusive<i64>,
    /// Whether items are symbols, or else numbers, or sometimes one and sometimes the other.
    symbols: Option<bool>,
}

impl Style {
    pub(super) fn draw(random: &mut impl Rng) -> Self {
        let mut kinds = SIGNATURES
            .choose_weighted(random, |row| row.1)
            .map_or(vec![Items], |row| row.0.to_vec());
        if random.random_bool(0.3) {
            kinds.reverse();
        }
        let is_long = kinds == [Numbers] && random.random_bool(0.7);
        let lengths =
            if is_long { [0..=10, 1..=10, 3..=10, 6..=10] } else { [0..=5, 0..=5, 1..=5, 2..=6] };
        let numbers = if is_long {
            [0..=9, 0..=99, 0..=99, 0..=30]
        } else {
            [0..=9, 1..=12, -5..=12, 1..=40]
        };
        let symbols = [None, None, Some(true), Some(false)][random.random_range(0..4)];
        Self {
            kinds,
            lengths: lengths[random.random_range(0..4)].clone(),
            numbers: numbers[random.random_range(0..4)].clone(),
            symbols,
        }
    }

    /// The arguments of one check.
    pub(super) fn arguments(&self, random: &mut impl Rng) -> Vec<Value> {
        let length = random.random_range(self.lengths.clone());
        let numbers: Vec<Value> = (0..random.random_range(length / 2 + 1..=3 * length + 1))
            .map(|_| self.number(random))
            .collect();
        let symbols: Vec<Value> =
            SYMBOLS.sample(random, length + 1).map(|name| Value::symbol(name)).collect();
        let items = if self.symbols.unwrap_or_else(|| random.random_bool(0.6)) {
            &symbols
        } else {
            &numbers
        };
        let is_parallel = random.random_bool(0.5) || self.kinds == [Numbers, Numbers];
        let argument = |&kind: &Kind| {
            let length =
                if is_parallel { length } else { random.random_range(self.lengths.clone()) };
            let pick =
                |from: &[Value], random: &mut _| from.choose(random).cloned().unwrap_or(Value::NIL);
            let list = |from: &[Value], length, random: &mut _| {
                Value::list((0..length).map(|_| pick(from, random)).collect::<Vec<_>>())
            };
            let width = random.random_range(1..=3);
            let item = |index: usize| match kind {
                Entries => Value::cons(items[index % items.len()].clone(), pick(&numbers, random)),
                Records => Value::list([pick(items, random), pick(&numbers, random)]),
                Rows => list(items, random.random_range(0..=3), random),
                Grid => list(items, width, random),
                Tree if random.random_bool(0.4) => {
                    Value::list([pick(items, random), list(items, width - 1, random)])
                }
                Numbers => pick(&numbers, random),
                _ => pick(items, random),
            };
            match kind {
                Count => (random.random_range(0..=length.max(1)) as i64).into(),
                Number => self.number(random),
                Item => pick(items, random),
                _ => Value::list((0..length).map(item).collect::<Vec<_>>()),
            }
        };
        self.kinds.iter().map(argument).collect()
    }

    /// Small numbers are commoner than large ones.
    fn number(&self, random: &mut impl Rng) -> Value {
        let (least, most) = (*self.numbers.start(), *self.numbers.end());
        let most = if random.random_bool(0.4) { most.min(9) } else { most };
        random.random_range(least..=most).into()
    }
}
