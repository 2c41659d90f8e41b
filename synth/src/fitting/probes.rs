//! Inputs like those of the examples, on which programs that fit them may still differ.

use annai_kanren::{Atom, Place, Value};
use annai_problem::{Argument, Example};
use indexmap::IndexSet;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::sampling::size_of;

const PROBES: usize = 64;
const DRAWS: usize = 4 * PROBES;
/// How often an atom is changed, a changed number stays near, and a list gets another length.
const CHANGE_SHARE: f64 = 0.35;
const NEAR_SHARE: f64 = 0.5;
const RESIZE_SHARE: f64 = 0.75;
const MAX_PARTS: usize = 400;
const LETTERS: [&str; 4] = ["a", "b", "c", "d"];

/// What the examples show of one argument.
#[derive(Default)]
struct Column {
    /// The items of its lists, and all its atoms.
    items: Vec<Value>,
    atoms: Vec<Atom>,
    /// Whether it is a list with a sort of its own in each place, which must keep its length.
    is_record: bool,
}

fn sort(value: &Value) -> Option<std::mem::Discriminant<Atom>> {
    value.as_atom().filter(|_| !value.is_nil()).map(std::mem::discriminant)
}

impl Column {
    fn new(values: &[&Value]) -> Self {
        let lists: Vec<Vec<&Value>> = values.iter().filter_map(|value| value.as_list()).collect();
        let is_mixed = |list: &Vec<&Value>| list.iter().any(|item| sort(item) != sort(list[0]));
        let is_record = lists.len() > 1
            && lists.iter().all(|list| list.len() == lists[0].len() && is_mixed(list));
        let atoms = values
            .iter()
            .flat_map(|value| value.parts())
            .filter(|it| sort(it).is_some())
            .filter_map(Value::as_atom);
        Self {
            items: lists.into_iter().flatten().cloned().collect(),
            atoms: atoms.cloned().collect(),
            is_record,
        }
    }

    /// `value` with some atoms changed, and if it is a list, with `length` items.
    fn vary(&self, value: &Value, length: Option<usize>, random: &mut impl Rng) -> Value {
        let mut value = value.clone();
        if let Some((items, length)) = value.as_list().zip(length)
            && !self.is_record
        {
            let mut items: Vec<Value> = items.into_iter().cloned().collect();
            items.extend((items.len()..length).filter_map(|_| self.items.choose(random).cloned()));
            items.shuffle(random);
            value = Value::list(items.into_iter().take(length).collect::<Vec<_>>());
        }
        value.map_atoms(|atom| match random.random_bool(CHANGE_SHARE) {
            true => self.other(atom, random),
            false => atom.clone().into(),
        })
    }

    /// A word may be a tag that the function needs, so only stand-ins are swapped.
    fn other(&self, atom: &Atom, random: &mut impl Rng) -> Value {
        let own = Value::from(atom.clone());
        let peer = self
            .atoms
            .choose(random)
            .map(|it| Value::from(it.clone()))
            .filter(|it| sort(it) == sort(&own));
        match (own.as_i64(), own.as_symbol()) {
            (Some(number), _) if random.random_bool(NEAR_SHARE) => {
                let near = number.saturating_add(random.random_range(-2..=3));
                if near < 0 && number >= 0 { peer.unwrap_or(own) } else { near.into() }
            }
            (_, Some(name)) if name.len() == 1 && name.starts_with(char::is_alphabetic) => {
                Value::symbol(LETTERS[random.random_range(0..LETTERS.len())])
            }
            (_, Some(_)) => own,
            _ => peer.unwrap_or(own),
        }
    }
}

/// The examples that probes are modelled on, which are small and call one function.
struct Models<'a> {
    examples: Vec<&'a Example>,
    columns: Vec<Column>,
    /// Whether the lists in each example are equally long.
    are_parallel: bool,
    longest: usize,
}

impl<'a> Models<'a> {
    fn new(examples: impl Iterator<Item = &'a Example>) -> Option<Self> {
        let mut examples: Vec<&Example> = examples.filter(|it| size_of(it) <= MAX_PARTS).collect();
        let first = *examples.first()?;
        examples.retain(|example| example.function == first.function);
        let column = |place: usize| {
            let values = examples.iter().filter_map(|it| it.arguments.get(place)?.as_data());
            Column::new(&values.collect::<Vec<_>>())
        };
        let lengths = |example: &&Example| -> IndexSet<usize> {
            data(example).iter().filter_map(|it| Some(it.as_list()?.len())).collect()
        };
        Some(Self {
            columns: (0..first.arguments.len()).map(column).collect(),
            are_parallel: examples.iter().all(|it| lengths(it).len() < 2),
            longest: examples.iter().flat_map(lengths).max().unwrap_or(0),
            examples,
        })
    }

    /// A length for a list, or `None` to keep its own.
    fn length(&self, random: &mut impl Rng) -> Option<usize> {
        random.random_bool(RESIZE_SHARE).then(|| random.random_range(0..=self.longest + 2))
    }

    fn draw(&self, random: &mut impl Rng) -> Option<Example> {
        let (model, shared) = (self.examples.choose(random)?, self.length(random));
        let vary = |(argument, column): (&Argument, &Column)| match argument {
            Argument::Data(value) => {
                let length = if self.are_parallel { shared } else { self.length(random) };
                Argument::Data(column.vary(value, length, random))
            }
            function => function.clone(),
        };
        Some(Example {
            function: model.function.clone(),
            arguments: model.arguments.iter().zip(&self.columns).map(vary).collect(),
            result: Value::NIL,
            place: Place::nowhere(),
        })
    }
}

fn data(example: &Example) -> Vec<Value> {
    example.arguments.iter().filter_map(Argument::as_data).cloned().collect()
}

/// New calls, smallest first. Their results mean nothing.
pub(super) fn like<'a>(examples: impl Iterator<Item = &'a Example>) -> Vec<Example> {
    let Some(models) = Models::new(examples) else { return Vec::new() };
    let mut seen: IndexSet<Vec<Value>> = models.examples.iter().map(|it| data(it)).collect();
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    let drawn = (0..DRAWS).filter_map(|_| models.draw(random));
    let mut probes: Vec<Example> = drawn.filter(|it| seen.insert(data(it))).take(PROBES).collect();
    probes.sort_by_cached_key(size_of);
    probes
}
