//! The constants of a problem, each with a length that falls as the checks suggest it more.

use annai_kanren::{Atom, Value};
use annai_problem::{Example, Problem};
use indexmap::{IndexMap, IndexSet};

use crate::library::is_stand_in;
use crate::rank::WEIGHTS;

/// A number may be a threshold if it is above this, and the checks hold fewer atoms than this.
const LARGEST_SMALL: i64 = 10;
const FEW_ATOMS: usize = 40;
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
        let inputs: IndexSet<&Atom> = example.data().flat_map(atoms).collect();
        let results: IndexSet<&Atom> = atoms(&example.result).collect();
        inputs.iter().for_each(|atom| sightings.entry(atom).or_default().in_input += 1);
        results
            .difference(&inputs)
            .for_each(|atom| sightings.entry(atom).or_default().introduced += 1);
        example.data().filter_map(Value::as_atom).for_each(|atom| sightings[atom].as_argument += 1);
    }
    sightings
}

/// Whether the checks hold a number next to this one, as they do to pin a threshold down.
fn is_boundary(atom: &Atom, all: &IndexMap<&Atom, Sightings>) -> bool {
    let is_given = |number: i64| {
        let seen = Value::from(number).as_atom().and_then(|atom| all.get(atom));
        seen.is_some_and(|seen| seen.in_input > 0)
    };
    let Some(number) = Value::from(atom.clone()).as_i64() else { return false };
    (LARGEST_SMALL + 1..i64::MAX).contains(&number)
        && all.len() < FEW_ATOMS
        && is_given(number)
        && (is_given(number - 1) || is_given(number + 1))
}

fn length_by_sightings(
    atom: &Atom,
    all: &IndexMap<&Atom, Sightings>,
    examples: usize,
) -> Option<u8> {
    let (seen, lengths) = (&all[atom], WEIGHTS.constant);
    let is_frequent = |count: usize| count >= 2 && 2 * count >= examples;
    let is_repeated = seen.as_argument > 0 || is_frequent(seen.in_input) || seen.introduced > 1;
    match atom {
        Atom::Number(_) if is_frequent(seen.introduced) => Some(lengths.often_new_number),
        Atom::Number(_) if is_boundary(atom, all) => Some(lengths.boundary),
        Atom::Number(_) if is_repeated => Some(lengths.repeated_number),
        Atom::Number(_) => (seen.in_input > 0).then_some(lengths.input_number),
        _ if seen.introduced > 0 => Some(lengths.basic),
        Atom::Symbol(name) if is_stand_in(name) => {
            is_frequent(seen.in_input).then_some(lengths.stand_in)
        }
        _ if is_frequent(seen.in_input) => Some(lengths.basic),
        _ if seen.in_input > 1 => Some(lengths.repeated_atom),
        _ => Some(lengths.input_atom),
    }
}

/// The numbers and strings in a definition, and the symbols that it quotes.
fn mentioned(definition: &Value) -> impl Iterator<Item = &Atom> {
    definition.parts().flat_map(|part| {
        let quoted = part.as_pair().filter(|(head, _)| head.as_symbol() == Some("quote"));
        let literal =
            part.as_atom().filter(|atom| matches!(atom, Atom::Number(_) | Atom::String(_)));
        quoted.into_iter().flat_map(|(_, datum)| atoms(datum)).chain(literal)
    })
}

/// The constants, shortest first.
pub(super) fn constants(problem: &Problem) -> Vec<(Value, u8)> {
    let (lengths, examples) = (WEIGHTS.constant, problem.examples());
    let basic = [Value::NIL, true.into(), false.into()].map(|value| (value, lengths.basic));
    let integers = lengths.integers.map(|(number, length)| (number.into(), length));
    let mut constants: Vec<(Value, u8)> = basic.into_iter().chain(integers).collect();
    for atom in problem.definitions().iter().flat_map(|definition| mentioned(definition.value())) {
        let is_number = matches!(atom, Atom::Number(_));
        constants.push((
            atom.clone().into(),
            if is_number { lengths.number_in_definition } else { lengths.basic },
        ));
    }
    let all = sightings(examples);
    constants.extend(all.keys().filter_map(|&atom| {
        Some((atom.clone().into(), length_by_sightings(atom, &all, examples.len())?))
    }));
    constants.sort_by_key(|&(_, length)| length);
    let mut known = IndexSet::new();
    constants.retain(|(value, _)| known.len() < MAX_CONSTANTS && known.insert(value.clone()));
    constants
}
