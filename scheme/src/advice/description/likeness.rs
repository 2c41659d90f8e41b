//! How the result of one example, and each of its items, is like its arguments.

use annai_kanren::{Atom, Value};

use super::{MAX_ARGUMENTS, MAX_PARTS, Row, items};

/// The items of a result that are described: its first ones, and its last.
const MAX_ITEMS: usize = 8;
/// The arguments, those items, and the result.
pub(super) const PLACES: usize = MAX_ARGUMENTS + MAX_ITEMS + 1;
/// A feature mentions no number beyond this.
const MAX_NUMBER: i64 = 10;

type Token = Vec<&'static str>;
/// Names, each of which may be followed by a number.
pub(super) type Features = Vec<(&'static str, Option<i64>)>;

fn token<const N: usize>(
    features: [(&'static str, bool); N],
) -> impl Iterator<Item = &'static str> {
    features.into_iter().filter_map(|(name, holds)| holds.then_some(name))
}

/// The value's sort, by one of seven `names`.
fn sort(value: &Value, names: [&'static str; 7]) -> &'static str {
    names[match value.as_atom() {
        Some(Atom::Number(_)) => 0,
        Some(Atom::Boolean(true)) => 1,
        Some(Atom::Boolean(false)) => 2,
        Some(Atom::Nil) => 3,
        Some(_) => 4,
        None if items(value).is_some() => 5,
        None => 6,
    }]
}

fn holds(whole: &Value, part: &Value) -> bool {
    whole.parts().take(MAX_PARTS).any(|other| other == part)
}

fn numbers(values: &[&Value]) -> Option<Vec<i64>> {
    values
        .iter()
        .map(|value| value.as_i64())
        .collect::<Option<Vec<_>>>()
        .filter(|all| !all.is_empty())
}

fn is_subsequence<'a>(mut some: impl Iterator<Item = &'a Value>, all: &[&Value]) -> bool {
    let mut all = all.iter();
    some.all(|item| all.any(|other| *other == item))
}

/// What a value is like by itself.
fn nature(value: &Value) -> Token {
    let mut nature =
        vec![sort(value, ["number", "true", "false", "empty", "atom", "list", "pair"])];
    if let Some(number) = value.as_i64() {
        let sizes = [
            ("negative", number < 0),
            ("zero", number == 0),
            ("one", number == 1),
            ("below 5", number < 5),
            ("below 10", number < 10),
            ("below 100", number < 100),
        ];
        nature.extend(
            token(sizes).chain(token([("even", number % 2 == 0), ("round", number % 10 == 0)])),
        );
    }
    if let Some(items) = items(value).filter(|items| !items.is_empty()) {
        let names = [
            "of numbers",
            "of booleans",
            "of booleans",
            "of lists",
            "of atoms",
            "of lists",
            "of pairs",
        ];
        nature.extend(items.iter().map(|item| sort(item, names)));
        let (numbers, count) =
            (numbers(&items).filter(|all| all.len() > 2).unwrap_or(vec![0, 2, 1]), items.len());
        nature.extend(token([
            ("one item", count == 1),
            ("two items", count == 2),
            ("many items", count > 5),
            ("repeats", (1..count).any(|index| items[..index].contains(&items[index]))),
            ("all alike", count > 1 && items.iter().all(|item| *item == items[0])),
            ("rising", numbers.is_sorted()),
            ("falling", numbers.iter().rev().is_sorted()),
            ("counting", numbers.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1)),
        ]));
    }
    nature
}

fn list_to_list(result: &[&Value], argument: &[&Value]) -> impl Iterator<Item = &'static str> {
    let (count, length) = (result.len(), argument.len());
    let occurrences =
        |list: &[&Value], item: &Value| list.iter().filter(|other| **other == item).count();
    let is_telling = count > 1;
    token([
        ("as long", count == length),
        ("shorter", count < length),
        ("one shorter", count + 1 == length),
        ("one longer", count == length + 1),
        ("times as long", length > 0 && count > length && count % length == 0),
        ("subsequence", is_telling && is_subsequence(result.iter().copied(), argument)),
        (
            "reversed subsequence",
            is_telling && is_subsequence(result.iter().rev().copied(), argument),
        ),
        ("supersequence", length > 1 && is_subsequence(argument.iter().copied(), result)),
        ("subset", count > 0 && result.iter().all(|item| argument.contains(item))),
        (
            "subbag",
            count > 0
                && result
                    .iter()
                    .all(|item| occurrences(result, item) <= occurrences(argument, item)),
        ),
        ("superset", length > 0 && argument.iter().all(|item| result.contains(item))),
        ("prefix", count > 0 && argument.starts_with(result)),
        ("suffix", count > 0 && argument.ends_with(result)),
        ("slice", is_telling && argument.windows(count).any(|window| window == result)),
        ("extends", length > 0 && result.starts_with(argument)),
        ("precedes", length > 0 && result.ends_with(argument)),
        ("same last", count > 0 && result.last() == argument.last()),
    ])
}

/// How a part of the result stands to an argument.
fn relation(part: &Value, argument: &Value) -> Token {
    let (list, number) = (items(argument).unwrap_or_default(), part.as_i64());
    let (numbers, length) = (
        numbers(&list).unwrap_or_default(),
        Some(list.len() as i64).filter(|_| argument.as_pair().is_some()),
    );
    let is = |other: Option<i64>| number.is_some() && number == other;
    let part_length = items(part).map(|items| items.len() as i64);
    let mut relation: Token = token([
        ("same", part == argument),
        ("inside", holds(argument, part)),
        ("around", argument.as_atom().is_some() && holds(part, argument)),
        ("item", list.contains(&part)),
        ("first item", list.first() == Some(&part)),
        ("last item", list.last() == Some(&part)),
        ("its length", is(length)),
        (
            "within its length",
            number.zip(length).is_some_and(|(number, length)| (0..=length).contains(&number)),
        ),
        ("its most", is(numbers.iter().max().copied())),
        ("its least", is(numbers.iter().min().copied())),
        (
            "its sum",
            is(numbers
                .iter()
                .try_fold(0, |sum: i64, number| sum.checked_add(*number))
                .filter(|_| numbers.len() > 1)),
        ),
        (
            "beyond its most",
            number.zip(numbers.iter().max()).is_some_and(|(number, most)| number > *most),
        ),
        ("that long", part_length.is_some() && part_length == argument.as_i64()),
        (
            "as long as its first",
            part_length.is_some() && part_length == list.first().and_then(|first| first.as_i64()),
        ),
    ])
    .collect();
    relation.extend(arithmetic(part, argument));
    relation
}

fn arithmetic(result: &Value, source: &Value) -> impl Iterator<Item = &'static str> {
    let both = result.as_i64().zip(source.as_i64()).into_iter();
    both.flat_map(|(result, source)| {
        token([
            ("greater", result > source),
            ("less", result < source),
            ("next to", result.abs_diff(source) == 1),
            ("multiple", source > 1 && result != source && result % source == 0),
            ("its last digit", source > 9 && result == source % 10),
            ("its tens", source > 9 && result == source / 10),
        ])
    })
}

fn plain(names: impl IntoIterator<Item = &'static str>) -> Features {
    names.into_iter().map(|name| (name, None)).collect()
}

fn numbered(name: &'static str, number: Option<i64>) -> Option<(&'static str, Option<i64>)> {
    number.filter(|number| (-MAX_NUMBER..=MAX_NUMBER).contains(number)).map(|_| (name, number))
}

impl Row<'_> {
    /// The items of the last argument that is a list.
    fn source(&self) -> Vec<&Value> {
        self.arguments.iter().rev().find_map(|argument| items(argument)).unwrap_or_default()
    }

    fn argument_features(&self, argument: &Value) -> Features {
        let mut token =
            [vec!["argument"], nature(argument), relation(self.result, argument)].concat();
        let lists = items(self.result).zip(items(argument));
        token.extend(lists.iter().flat_map(|(result, argument)| list_to_list(result, argument)));
        plain(token)
    }

    fn part_features(&self, parts: &[&Value], index: usize, others: &[Row]) -> Features {
        let (part, source) = (parts[index], self.source());
        let is_everywhere =
            others.iter().all(|other| other.result.is_nil() || holds(other.result, part));
        let mut names = [vec!["part"], nature(part)].concat();
        names.extend(self.arguments.iter().flat_map(|argument| relation(part, argument)));
        names.extend(source.get(index).into_iter().flat_map(|item| {
            token([("around its item", holds(part, item)), ("inside its item", holds(item, part))])
                .chain(arithmetic(part, item))
        }));
        let follows =
            |pair: [&Value; 2]| index > 0 && source.windows(2).any(|window| window == pair);
        let before = parts[index.saturating_sub(1)];
        names.extend(token([
            ("everywhere", is_everywhere),
            ("as before", index > 0 && before == part),
            ("follows on", follows([before, part])),
            ("follows back", follows([part, before])),
        ]));
        let mut features = plain(names);
        features.extend(numbered("is", part.as_i64()));
        for (_, from) in source.iter().zip(0..).filter(|(item, _)| **item == part) {
            let from_end = source.len() as i64 - 1 - from;
            let origins = [
                ("item", from),
                ("item from the end", from_end),
                ("moved by", index as i64 - from),
            ];
            features.extend(
                origins.into_iter().filter_map(|(name, offset)| numbered(name, Some(offset))),
            );
            features.extend(numbered("mirrored and moved by", Some(index as i64 - from_end)));
        }
        features
    }

    fn result_features(&self, others: &[Row]) -> Features {
        let length = |result| items(result).map(|items| items.len() as i64);
        let is_new = |part: &Value| {
            part.as_atom().is_some()
                && !part.is_nil()
                && !self.arguments.iter().any(|argument| holds(argument, part))
        };
        let summary = token([
            ("result", true),
            ("this long", others.iter().all(|other| length(other.result) == length(self.result))),
            ("new atoms", self.result.parts().take(MAX_PARTS).any(is_new)),
        ]);
        let (mut features, length) =
            (plain(summary.chain(nature(self.result))), length(self.result));
        features.extend(numbered("of length", length));
        features.extend(numbered(
            "longer by",
            length.map(|length| length - self.source().len() as i64),
        ));
        features
    }
}

/// The features of each of the [`PLACES`] that an example has.
pub(super) fn places(row: &Row, others: &[Row]) -> Vec<Option<Features>> {
    let halves = || row.result.as_pair().map(|(car, cdr)| vec![car, cdr]);
    let parts = items(row.result).or_else(halves).unwrap_or_default();
    let arguments = (0..MAX_ARGUMENTS)
        .map(|index| row.arguments.get(index).map(|argument| row.argument_features(argument)));
    let indices = (0..MAX_ITEMS - 1)
        .map(|index| (index < parts.len()).then_some(index))
        .chain([parts.len().checked_sub(1)]);
    let parts = indices.map(|index| index.map(|index| row.part_features(&parts, index, others)));
    arguments.chain(parts).chain([Some(row.result_features(others))]).collect()
}

/// The small numbers that the examples single out: where lists start and stop changing, how long
/// they get, and what is added to them or never kept.
pub(super) fn extremes(rows: &[Row]) -> Vec<String> {
    let lists: Vec<_> =
        rows.iter().filter_map(|row| Some((row.source(), items(row.result)?))).collect();
    let changed = || lists.iter().filter(|(source, result)| source != result);
    let head = |(source, result): &(Vec<&Value>, Vec<&Value>)| {
        source.iter().zip(result).take_while(|(a, b)| a == b).count()
    };
    let tail = |(source, result): &(Vec<&Value>, Vec<&Value>)| {
        source.iter().rev().zip(result.iter().rev()).take_while(|(a, b)| a == b).count()
    };
    let bounds = [
        ("keeps the first", changed().map(head).min()),
        ("keeps the last", changed().map(tail).min()),
        ("changes up to", changed().map(|lists| lists.0.len() - tail(lists)).max()),
        ("changes the last", changed().map(|lists| lists.0.len() - head(lists)).max()),
        ("changes lists from length", changed().map(|lists| lists.0.len()).min()),
        ("is no longer than", lists.iter().map(|lists| lists.1.len()).max()),
        (
            "is shorter by up to",
            lists.iter().filter_map(|lists| lists.0.len().checked_sub(lists.1.len())).max(),
        ),
    ];
    let mut features: Features = bounds
        .into_iter()
        .filter_map(|(name, bound)| numbered(name, bound?.try_into().ok()))
        .collect();
    for number in 0..=MAX_NUMBER {
        let count =
            |list: &[&Value]| list.iter().filter(|item| item.as_i64() == Some(number)).count();
        let counts = || lists.iter().map(|(source, result)| (count(source), count(result)));
        let is_dropped = counts().all(|(before, after)| after < before.max(1))
            && counts().filter(|counts| counts.0 > 0).count() > 1;
        let is_added =
            counts().filter(|(before, after)| after > before).count() > lists.len().max(3) / 3;
        features.extend(
            token([("drops", is_dropped), ("adds", is_added)]).map(|name| (name, Some(number))),
        );
    }
    features
        .into_iter()
        .map(|(name, number)| format!("{name} {}", number.unwrap_or_default()))
        .collect()
}
