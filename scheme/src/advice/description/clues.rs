//! What single operators have to do with the results, applied to the arguments or to their items.
//!
//! If `(sort xs <)` always starts as the result does, or `(quotient x 10)` settles which items are
//! kept, that operator is likely needed, although it is no answer by itself.

use indexmap::IndexSet;

use super::Row;
use super::columns::{Column, applications};
use super::dependence::{Dependence, Observation};
use crate::value::{Datum, Heap};

const CONSTANTS: [(&str, usize); 5] = [("1", 1), ("2", 2), ("3", 3), ("5", 5), ("10", 10)];
/// What an item is likeliest to be compared with, beside the arguments.
const LANDMARKS: [&str; 5] = ["car", "last", "length", "(apply max $0)", "(apply min $0)"];
const MAX_ITEMS: usize = 80;
const MAX_LISTS: usize = 2;

/// What each item of a list has become, in one respect, or [`Datum::FAILED`] if that cannot be said.
type Fate = (&'static str, Vec<Datum>);

fn is_subsequence(some: &[u64], all: &[u64]) -> bool {
    let mut all = all.iter();
    some.iter().all(|item| all.any(|other| other == item))
}

/// For each way in which `value` can stand to a result with these `items`, whether it does, unless
/// it could hardly fail to.
fn kinship(heap: &Heap, value: Datum, items: &[u64]) -> [(&'static str, Option<bool>); 12] {
    let own: Option<Vec<u64>> = heap.proper(value).map(|own| own.map(Datum::key).collect());
    let as_item = |holds: bool| (!items.is_empty() && !value.is_boolean()).then_some(holds);
    let as_list = |holds: &dyn Fn(&[u64]) -> bool| {
        own.as_ref().filter(|own| own.len().min(items.len()) > 0).map(|own| holds(own))
    };
    [
        ("first", as_item(items.first() == Some(&value.key()))),
        ("last", as_item(items.last() == Some(&value.key()))),
        ("among", as_item(items.contains(&value.key()))),
        ("length", value.as_count().map(|count| count == items.len())),
        ("starts", as_list(&|own| items.starts_with(own))),
        ("ends", as_list(&|own| items.ends_with(own))),
        ("starts with", as_list(&|own| own.starts_with(items))),
        ("ends with", as_list(&|own| own.ends_with(items))),
        ("within", as_list(&|own| is_subsequence(own, items))),
        ("around", as_list(&|own| is_subsequence(items, own))),
        ("as long", as_list(&|own| own.len() == items.len())),
        ("covers", as_list(&|own| items.iter().all(|item| own.contains(item)))),
    ]
}

/// The ways in which a column stands to results that are lists, in every row where that can be said.
fn kinships(heap: &Heap, column: &[Datum], results: &[Option<Vec<u64>>]) -> Vec<&'static str> {
    let rows = column.iter().zip(results).filter(|(value, _)| **value != Datum::FAILED);
    let rows: Vec<_> =
        rows.filter_map(|(&value, items)| Some(kinship(heap, value, items.as_ref()?))).collect();
    let holds = |&way: &usize| {
        let verdicts = || rows.iter().filter_map(|row| row[way].1);
        verdicts().all(|holds| holds) && 2 * verdicts().count() > column.len().max(3)
    };
    (0..rows.first().map_or(0, |row| row.len())).filter(holds).map(|way| rows[0][way].0).collect()
}

/// How often a column has just the values that are wanted.
fn agreement(rows: &[Observation]) -> Option<&'static str> {
    let right =
        rows.iter().filter(|row| row.key.equals(row.want) && !row.want.is_boolean()).count();
    let is_multiple = |row: &Observation| {
        let both = row.want.as_integer().zip(row.key.as_integer());
        both.is_some_and(|(want, key)| want.checked_rem(key).unwrap_or(want) == 0)
    };
    let is_large = |row: &&Observation| row.key.as_integer().is_some_and(|key| key > 1);
    match right {
        _ if right == rows.len() && right > 1 => Some("gives"),
        _ if right > 3 && 2 * right > rows.len() => Some("often gives"),
        _ => (rows.iter().all(is_multiple) && rows.iter().filter(is_large).count() > 2)
            .then_some("divides"),
    }
}

/// A token for how `wants` depend on the `variables`, and on the `derived` where those add to that.
fn dependences(
    (fate, wants): &Fate,
    examples: &[usize],
    [variables, derived]: [&[Column]; 2],
) -> Vec<String> {
    let (mut features, mut known, mut agreements) =
        (IndexSet::new(), Dependence::default(), Vec::new());
    if wants.iter().all(|want| want.equals(wants[0])) {
        return Vec::new();
    }
    let wanted = || wants.iter().take(examples.len()).filter(|&&want| want != Datum::FAILED);
    let (total, mut rows) = (wanted().count(), Vec::new());
    let surprise = |want: &Datum| {
        (total as f32 / wanted().filter(|other| other.equals(*want)).count() as f32).ln()
    };
    let blanks = examples.iter().zip(wants).map(|(&example, &want)| Observation {
        example,
        key: want,
        want,
        surprise: surprise(&want),
    });
    let blanks: Vec<Observation> = blanks.collect();
    for (index, column) in variables.iter().chain(derived).enumerate() {
        let all =
            blanks.iter().zip(&column.values).map(|(&blank, &key)| Observation { key, ..blank });
        rows.clear();
        rows.extend(all.filter(|row| row.want != Datum::FAILED && row.key != Datum::FAILED));
        if 3 * rows.len() < 2 * total {
            continue;
        }
        let (dependence, is_variable) = (Dependence::of(&rows), index < variables.len());
        let agreement = agreement(&rows).filter(|way| is_variable || !agreements.contains(way));
        for way in dependence
            .beyond(if is_variable { Dependence::default() } else { known })
            .chain(agreement)
        {
            features.extend(column.names.iter().map(|&name| (way, name)));
        }
        if is_variable {
            known = known.join(dependence);
            agreements.extend(agreement);
        }
    }
    features.into_iter().map(|(way, name)| [name, way, fate].join(" ")).collect()
}

/// For each item of `list`, its position among the items of `result`, if they all come from it.
fn positions(heap: &Heap, list: Datum, result: Datum) -> Option<Vec<Option<usize>>> {
    let items: Vec<Datum> = heap.proper(list)?.collect();
    let mut positions = vec![None; items.len()];
    let is_item = result != Datum::NIL && items.iter().any(|item| item.equals(result));
    let kept = heap.proper(result).filter(|_| !is_item).map_or(vec![result], Iterator::collect);
    let mut next = 0;
    for (position, kept) in kept.into_iter().enumerate().filter(|_| result != Datum::FALSE) {
        let mut order = (next..items.len()).chain(0..next);
        let index = order.find(|&index| positions[index].is_none() && items[index].equals(kept))?;
        (positions[index], next) = (Some(position), index + 1);
    }
    Some(positions)
}

/// The examples, by column.
struct Columns {
    heap: Heap,
    arguments: Vec<Column>,
    results: Vec<Datum>,
}

fn variable(name: &'static str, values: Vec<Datum>) -> Column {
    Column { names: vec![name], values }
}

fn constants(rows: usize) -> impl Iterator<Item = Column> {
    CONSTANTS.into_iter().map(move |(name, value)| variable(name, vec![Datum::count(value); rows]))
}

impl Columns {
    fn of(rows: &[Row]) -> Self {
        let mut heap = Heap::new();
        let count = rows.iter().map(|row| row.arguments.len()).min().unwrap_or(0);
        let argument = |index: usize| {
            variable("argument", rows.iter().map(|row| heap.import(row.arguments[index])).collect())
        };
        let arguments = (0..count).map(argument).collect();
        let results = rows.iter().map(|row| heap.import(row.result)).collect();
        heap.max_items = MAX_ITEMS;
        Self { heap, arguments, results }
    }

    /// A token for how results that are lists stand to the `derived`, and not to the arguments.
    fn list_token(&self, derived: &[Column]) -> Vec<String> {
        let keys = |&result| Some(self.heap.proper(result)?.map(Datum::key).collect());
        let results: Vec<_> = self.results.iter().map(keys).collect();
        let ways = |column: &Column| kinships(&self.heap, &column.values, &results);
        let known: Vec<_> = self.arguments.iter().flat_map(ways).collect();
        let mut features = IndexSet::new();
        for column in derived {
            for way in ways(column).into_iter().filter(|way| !known.contains(way)) {
                features.extend(column.names.iter().map(|&name| (name, way)));
            }
        }
        features.into_iter().map(|(name, way)| [name, way].join(" ")).collect()
    }

    /// What can be said of each result as a whole.
    fn outcomes(&self) -> [Fate; 3] {
        let each = |value: &dyn Fn(usize, Datum) -> Option<Datum>| {
            let values = self.results.iter().enumerate().map(|(row, &result)| value(row, result));
            values.map(|value| value.unwrap_or(Datum::FAILED)).collect()
        };
        let is_argument = |row: usize, result: Datum| {
            self.arguments.iter().any(|column| column.values[row].equals(result))
        };
        [
            ("the result", each(&|_, result| self.heap.items(result).next().or(Some(result)))),
            ("its length", each(&|_, result| self.heap.length(result).map(Datum::count))),
            (
                "whether it is new",
                each(&|row, result| Some(Datum::boolean(is_argument(row, result)))),
            ),
        ]
    }

    /// What has become of the items of `lists`, if the results show it.
    fn fates(&self, lists: &[Datum]) -> Vec<Fate> {
        let (heap, rows) = (&self.heap, || lists.iter().copied().zip(self.results.iter().copied()));
        let mut fates = Vec::new();
        if rows().all(|(list, result)| heap.length(list) == heap.length(result)) {
            let pairs =
                || rows().flat_map(|(list, result)| heap.items(list).zip(heap.items(result)));
            fates.push(("its image", pairs().map(|(_, image)| image).collect()));
            fates.push((
                "whether it stays",
                pairs().map(|(item, image)| Datum::boolean(item.equals(image))).collect(),
            ));
        }
        let places = rows().map(|(list, result)| positions(heap, list, result));
        if let Some(places) = places.collect::<Option<Vec<_>>>() {
            let all = || places.iter().flatten();
            fates.push((
                "whether it is kept",
                all().map(|place| Datum::boolean(place.is_some())).collect(),
            ));
            if !places.iter().all(|row| row.iter().flatten().is_sorted()) {
                fates.push((
                    "its place",
                    all().map(|place| place.map_or(Datum::FAILED, Datum::count)).collect(),
                ));
            }
        }
        fates
    }

    /// A token for each fate of the items of `lists`. `outer` is what a loop over them can see.
    fn item_tokens(&mut self, lists: &[Datum], outer: &[Column]) -> Vec<Vec<String>> {
        let fates = self.fates(lists);
        if fates.is_empty() {
            return Vec::new();
        }
        let of_list =
            |(example, &list)| self.heap.items(list).enumerate().map(move |item| (example, item));
        let (examples, (indices, items)): (Vec<usize>, (Vec<usize>, Vec<Datum>)) =
            lists.iter().enumerate().flat_map(of_list).take(MAX_ITEMS).unzip();
        let spread = |column: &Column| {
            variable(column.names[0], examples.iter().map(|&row| column.values[row]).collect())
        };
        let others: Vec<Column> = outer.iter().map(spread).chain(constants(items.len())).collect();
        let variables = [
            variable("item", items),
            variable("index", indices.into_iter().map(Datum::count).collect()),
        ];
        let derived = applications(&mut self.heap, &variables, &others);
        fates.iter().map(|fate| dependences(fate, &examples, [&variables, &derived])).collect()
    }
}

pub(super) fn tokens(rows: &[Row]) -> Vec<Vec<String>> {
    let mut columns = Columns::of(rows);
    let (arguments, examples) = (columns.arguments.clone(), (0..rows.len()).collect::<Vec<_>>());
    let derived =
        applications(&mut columns.heap, &arguments, &constants(rows.len()).collect::<Vec<_>>());
    let mut tokens = vec![columns.list_token(&derived)];
    tokens.extend(
        columns.outcomes().iter().map(|fate| dependences(fate, &examples, [&arguments, &derived])),
    );
    let landmarks =
        derived.iter().filter(|column| LANDMARKS.contains(&column.names[0])).take(LANDMARKS.len());
    let outer: Vec<Column> = arguments.iter().chain(landmarks).cloned().collect();
    let lists = arguments.iter().filter(|column| column.values.iter().all(|value| value.is_list()));
    for list in lists.take(MAX_LISTS) {
        tokens.extend(columns.item_tokens(&list.values, &outer));
    }
    tokens
}
