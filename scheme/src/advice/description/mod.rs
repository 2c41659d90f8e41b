//! The goal of a problem as a guide sees it: what holds across its examples.
//!
//! It names no atom but the small integers, since users bring their own. It is one sequence, with a
//! token for each argument, for each of the result's first items and for the result, and then some
//! for what single operators have to do with the result.

mod clues;
mod columns;
mod dependence;
mod likeness;

use annai_kanren::Value;
use annai_problem::Example;
use annai_synth::Description;
use indexmap::IndexMap;

const MAX_EXAMPLES: usize = 12;
const MAX_ARGUMENTS: usize = 4;
/// Larger examples are shown only if there are no others.
const MAX_PARTS: usize = 160;

/// What is shown of an example.
struct Row<'a> {
    arguments: Vec<&'a Value>,
    result: &'a Value,
}

impl<'a> Row<'a> {
    fn of(example: &'a Example) -> Self {
        let arguments = example.data().take(MAX_ARGUMENTS);
        Self { arguments: arguments.collect(), result: &example.result }
    }

    fn is_small(&self) -> bool {
        self.arguments
            .iter()
            .chain([&self.result])
            .all(|value| value.parts().nth(MAX_PARTS).is_none())
    }
}

/// The items of a list, or of as much of one as is worth looking at.
fn items(value: &Value) -> Option<Vec<&Value>> {
    const MAX_ITEMS: usize = 64;
    let mut rest = value;
    let items = std::iter::from_fn(|| rest.as_pair().map(|(item, tail)| (rest = tail, item).1));
    let items: Vec<&Value> = items.take(MAX_ITEMS).collect();
    (rest.is_nil() || items.len() == MAX_ITEMS).then_some(items)
}

/// The features that one place has in several examples, each with how often it does.
fn tally(examples: &[&likeness::Features]) -> Vec<String> {
    let mut counts = IndexMap::<_, (usize, usize)>::new();
    for (features, example) in examples.iter().zip(1..) {
        for &feature in *features {
            let (count, latest) = counts.entry(feature).or_default();
            (*count, *latest) = (*count + usize::from(*latest != example), example);
        }
    }
    let named = counts.into_iter().filter_map(|((name, number), (count, _))| {
        let frequency = match count {
            _ if count == examples.len() && count > 1 => "always",
            _ if 2 * count > examples.len() && count > 1 => "often",
            _ if number.is_none() => "sometimes",
            _ => return None,
        };
        Some(number.map_or_else(
            || [frequency, " ", name].concat(),
            |number| format!("{frequency} {name} {number}"),
        ))
    });
    named.collect()
}

/// What a guide is shown of these examples.
pub fn describe(examples: &[Example]) -> Description {
    let latest = || examples.iter().rev().map(Row::of);
    let small: Vec<Row> = latest().filter(Row::is_small).take(MAX_EXAMPLES).collect();
    let clues = clues::tokens(&small);
    let rows = if small.is_empty() { latest().take(MAX_EXAMPLES).collect() } else { small };
    let places: Vec<_> = rows.iter().map(|row| likeness::places(row, &rows)).collect();
    let of_place = |place: usize| {
        tally(&places.iter().filter_map(|row| row[place].as_ref()).collect::<Vec<_>>())
    };
    let tokens =
        (0..likeness::PLACES).map(of_place).chain([likeness::extremes(&rows)]).chain(clues);
    Description { tokens: tokens.filter(|token| !token.is_empty()).collect() }
}
