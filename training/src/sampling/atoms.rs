//! Fills the variables that a walk leaves open.

use annai_kanren::{Answer, Atom, Value};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;

use crate::random::Random;

/// The share of an alphabet that is taken from the relation's own source. A guide knows those
/// atoms by name, and must learn that in a user's data they mean nothing.
const NAMED_SHARE: f64 = 0.1;

/// The atoms that one problem is made of. There is at least one.
pub(crate) struct Alphabet(Vec<Value>);

impl Alphabet {
    pub(crate) fn draw(size: usize, named: &[Value], random: &mut Random) -> Self {
        Self::draw_without(&[], size.max(1), named, random)
    }

    /// Symbols alone, numbers alone, or atoms of all kinds: a user's data may be any of these.
    pub(crate) fn draw_of_one_kind(size: usize, random: &mut Random) -> Self {
        let kinds = [symbol, symbol, number, any_atom];
        let kind = kinds[random.random_range(0..kinds.len())];
        Self((0..size.max(1)).map(|_| kind(size, random)).collect())
    }

    /// A few atoms that are not in `other`.
    pub(crate) fn draw_apart(other: &Self, named: &[Value], random: &mut Random) -> Self {
        Self::draw_without(&other.0, 6, named, random)
    }

    fn draw_without(taken: &[Value], size: usize, named: &[Value], random: &mut Random) -> Self {
        let mut atoms = Vec::new();
        while atoms.len() < size {
            let atom = match named.choose(random) {
                Some(atom) if random.random_bool(NAMED_SHARE) => atom.clone(),
                _ => any_atom(size + taken.len(), random),
            };
            if !atoms.contains(&atom) && !taken.contains(&atom) {
                atoms.push(atom);
            }
        }
        Self(atoms)
    }

    /// A value for each unknown of `answer`, of the type that it asks for. An unknown without a
    /// type becomes a small list or pair with probability `pair_share`.
    pub(crate) fn fill(
        &self,
        answer: &Answer,
        pair_share: f64,
        random: &mut Random,
    ) -> FxHashMap<u32, Value> {
        let mut values = FxHashMap::default();
        for unknown in answer.term.unknowns() {
            let variable = Value::from(Atom::Unknown(unknown));
            let value = if answer.numbers.contains(&variable) {
                self.pick_like(number(self.0.len(), random), random)
            } else if answer.symbols.contains(&variable) {
                self.pick_like(symbol(self.0.len(), random), random)
            } else if answer.strings.contains(&variable) {
                self.pick_like(string(self.0.len(), random), random)
            } else if random.random_bool(pair_share) {
                self.small_datum(random)
            } else {
                self.pick(random)
            };
            values.entry(unknown).or_insert(value);
        }
        values
    }

    fn small_datum(&self, random: &mut Random) -> Value {
        let mut items: Vec<Value> =
            (0..random.random_range(0..6)).map(|_| self.pick(random)).collect();
        let tail = if random.random_bool(0.3) { items.pop() } else { None };
        if random.random_bool(0.3) {
            let nested = Value::list(items.drain(..items.len() / 2));
            items.insert(0, nested);
        }
        items.into_iter().rfold(tail.unwrap_or(Value::NIL), |rest, item| Value::cons(item, rest))
    }

    /// One of the alphabet's atoms if it is of the same type as `other`, and else `other`.
    fn pick_like(&self, other: Value, random: &mut Random) -> Value {
        let kind = |value: &Value| value.as_atom().map(std::mem::discriminant);
        Some(self.pick(random)).filter(|own| kind(own) == kind(&other)).unwrap_or(other)
    }

    pub(crate) fn pick(&self, random: &mut Random) -> Value {
        self.0[random.random_range(0..self.0.len())].clone()
    }
}

/// `term` with each unknown that has a value replaced by it.
pub(crate) fn substitute(term: &Value, values: &FxHashMap<u32, Value>) -> Value {
    term.map_atoms(|atom| match atom {
        Atom::Unknown(unknown) if values.contains_key(unknown) => values[unknown].clone(),
        _ => atom.clone().into(),
    })
}

/// One of many more than `variety` atoms.
fn any_atom(variety: usize, random: &mut Random) -> Value {
    match random.random_range(0..20) {
        0 => random.random_bool(0.5).into(),
        1 => string(variety, random),
        2..8 => number(variety, random),
        _ => symbol(variety, random),
    }
}

fn number(variety: usize, random: &mut Random) -> Value {
    random.random_range(0..2 * variety.max(5) as i64).into()
}

fn symbol(variety: usize, random: &mut Random) -> Value {
    Value::symbol(&word(variety, random))
}

fn string(variety: usize, random: &mut Random) -> Value {
    Value::string(&word(variety, random))
}

/// A letter, with a number after it if the letters alone are too few.
fn word(variety: usize, random: &mut Random) -> String {
    let letter = random.random_range('a'..='z');
    match random.random_range(0..=variety / 13) {
        0 => letter.into(),
        number => format!("{letter}{number}"),
    }
}
