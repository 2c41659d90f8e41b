//! The constants of a problem, each with a length that falls as the checks suggest it more.

use annai_kanren::{Atom, Value};
use annai_problem::{Argument, Example, Problem};
use indexmap::{IndexMap, IndexSet};

const SMALL_INTEGERS: [(i64, u8); 17] = [
    (0, 3),
    (1, 3),
    (2, 4),
    (3, 5),
    (4, 6),
    (5, 6),
    (10, 6),
    (6, 7),
    (7, 7),
    (8, 7),
    (9, 7),
    (-1, 7),
    (100, 8),
    (12, 9),
    (24, 9),
    (60, 9),
    (1000, 10),
];
const MAX_CONSTANTS: usize = 56;
/// How many atoms of each value are looked at.
const MAX_ATOMS: usize = 512;

/// In how many examples an atom is part of the input, a whole argument, or new in the result.
#[derive(Default)]
struct Sightings {
    in_input: usize,
    as_argument: usize,
    introduced: usize,
}

fn atoms(value: &Value) -> impl Iterator<Item = &Atom> {
    value.parts().take(2 * MAX_ATOMS).filter_map(Value::as_atom)
}

fn sightings(examples: &[Example]) -> IndexMap<&Atom, Sightings> {
    let mut sightings: IndexMap<&Atom, Sightings> = IndexMap::new();
    for example in examples {
        let arguments = || example.arguments.iter().filter_map(Argument::as_data);
        let inputs: IndexSet<&Atom> = arguments().flat_map(atoms).collect();
        let results: IndexSet<&Atom> = atoms(&example.result).collect();
        inputs.iter().for_each(|atom| sightings.entry(atom).or_default().in_input += 1);
        results
            .difference(&inputs)
            .for_each(|atom| sightings.entry(atom).or_default().introduced += 1);
        arguments().filter_map(Value::as_atom).for_each(|atom| sightings[atom].as_argument += 1);
    }
    sightings
}

/// Whether the checks hold a number next to this one, as they do to pin a threshold down.
fn is_boundary(atom: &Atom, all: &IndexMap<&Atom, Sightings>) -> bool {
    let is_given = |number: i64| {
        Value::from(number).as_atom().and_then(|it| all.get(it)).is_some_and(|it| it.in_input > 0)
    };
    let number =
        Value::from(atom.clone()).as_i64().filter(|&it| it > 10 && it < i64::MAX && is_given(it));
    number.is_some_and(|it| all.len() < 40 && (is_given(it - 1) || is_given(it + 1)))
}

fn length_by_sightings(
    atom: &Atom,
    all: &IndexMap<&Atom, Sightings>,
    examples: usize,
) -> Option<u8> {
    let seen = &all[atom];
    let is_frequent = |count: usize| count >= 2 && 2 * count >= examples;
    // People use single letters as stand-ins, which a function should not mention.
    let is_stand_in = matches!(atom, Atom::Symbol(name) if name.len() == 1 && name.starts_with(char::is_alphabetic));
    match atom {
        Atom::Number(_) if is_frequent(seen.introduced) => Some(5),
        Atom::Number(_) if is_boundary(atom, all) => Some(7),
        Atom::Number(_) if seen.as_argument > 0 || is_frequent(seen.in_input) => Some(8),
        Atom::Number(_) if seen.introduced > 1 => Some(8),
        Atom::Number(_) => (seen.in_input > 0).then_some(10),
        _ if seen.introduced > 0 => Some(3),
        _ if is_stand_in => is_frequent(seen.in_input).then_some(9),
        _ if is_frequent(seen.in_input) => Some(3),
        _ => Some(if seen.in_input > 1 { 6 } else { 8 }),
    }
}

/// The numbers and strings in a definition, and the symbols that it quotes.
fn mentioned(definition: &Value) -> impl Iterator<Item = &Atom> {
    definition.parts().flat_map(|part| {
        let quoted = part.as_pair().filter(|(head, _)| head.as_symbol() == Some("quote"));
        let literal = part.as_atom().filter(|it| matches!(it, Atom::Number(_) | Atom::String(_)));
        quoted.into_iter().flat_map(|(_, datum)| atoms(datum)).chain(literal)
    })
}

/// The constants, shortest first.
pub(super) fn constants(problem: &Problem) -> Vec<(Value, u8)> {
    let basic = [Value::NIL, true.into(), false.into()].map(|value| (value, 3));
    let integers = SMALL_INTEGERS.map(|(number, length)| (number.into(), length));
    let written = problem.definitions().iter().flat_map(|definition| mentioned(definition.value()));
    let examples = problem.examples();
    let all = sightings(examples);
    let seen = all.keys().filter_map(|&atom| {
        Some((atom.clone().into(), length_by_sightings(atom, &all, examples.len())?))
    });
    let mut constants: Vec<(Value, u8)> = basic.into_iter().chain(integers).collect();
    constants.extend(
        written
            .map(|atom| (atom.clone().into(), if matches!(atom, Atom::Number(_)) { 4 } else { 3 }))
            .chain(seen),
    );
    constants.sort_by_key(|&(_, length)| length);
    let mut known = IndexSet::new();
    constants.retain(|(value, _)| known.len() < MAX_CONSTANTS && known.insert(value.clone()));
    constants
}
