//! Inputs that hold a reference's own constants, at which its behaviour is likeliest to change.

use std::mem::discriminant;

use annai_kanren::{Atom, Value};
use indexmap::IndexSet;
use rand::Rng;
use rand::seq::IndexedRandom;

use super::kinds::Kind;
use super::{Input, Reference};
use crate::model::Definition;

const MAX_CONSTANTS: usize = 96;
/// How many small inputs each constant is put into, in every place.
const BASES: usize = 8;
const BASE_SCALE: usize = 3;
/// How many inputs get a second constant, for tests that ask for two things.
const PAIRINGS: usize = 4000;
/// How many inputs with a constant of another sort are varied in turn.
const MAX_SURPRISES: usize = 8;
/// An integer up to this is also tried as the length of the lists.
const MAX_LENGTH: usize = 300;
const STAND_IN: &str = "stand-in";

/// The atoms that `form` holds as data, if it is a literal, a quotation or a `case`.
fn data_in(form: &Value) -> Vec<&Atom> {
    let quoted: Vec<&Value> = match form.as_pair().map(|(head, rest)| (head.as_symbol(), rest)) {
        None if form.as_symbol().is_none() => vec![form],
        Some((Some("quote" | "quasiquote"), datum)) => vec![datum],
        Some((Some("case"), operands)) => {
            let clauses = operands.as_list().into_iter().flatten().skip(1);
            clauses.filter_map(|clause| Some(clause.as_pair()?.0)).collect()
        }
        _ => Vec::new(),
    };
    let parts = quoted.into_iter().flat_map(|datum| datum.parts().take(4 * MAX_CONSTANTS));
    parts.filter_map(Value::as_atom).collect()
}

/// A symbol or a string itself, or the integers around a number and one well beyond it.
fn values_near(atom: &Atom) -> Vec<Value> {
    let value = Value::from(atom.clone());
    match atom {
        Atom::Symbol(_) | Atom::String(_) => vec![value],
        Atom::Number(number) => {
            let whole = number.as_i64().or_else(|| rounded(&value.to_string()));
            let near =
                |it: i64| [it, it.saturating_sub(1), it.saturating_add(1), it.saturating_mul(3)];
            whole.into_iter().flat_map(near).map(Value::from).collect()
        }
        _ => Vec::new(),
    }
}

/// The integer next to a decimal or a fraction.
fn rounded(number: &str) -> Option<i64> {
    let (numerator, denominator) = number.split_once('/').unwrap_or((number, "1"));
    Some((numerator.parse::<f64>().ok()? / denominator.parse::<f64>().ok()?).round() as i64)
}

/// The values to try for the constants that `definitions` spell out or compute.
pub(super) fn constants<'a>(definitions: impl Iterator<Item = &'a Definition>) -> Vec<Value> {
    let atoms = definitions.flat_map(|definition| {
        let computed = definition.constant.iter().flat_map(Value::parts).filter_map(Value::as_atom);
        computed.take(MAX_CONSTANTS).chain(definition.value().parts().flat_map(data_in))
    });
    let distinct: IndexSet<Value> = atoms.flat_map(values_near).collect();
    distinct.into_iter().take(MAX_CONSTANTS).collect()
}

/// An argument of an input, or an atom in one, by its index among the atoms there.
#[derive(Clone, Copy)]
enum Spot {
    Argument(usize),
    Atom(usize, usize),
}

impl Spot {
    fn all(input: &Input) -> Vec<Self> {
        let within = |(place, argument): (usize, &Value)| {
            let atoms = argument.parts().filter_map(Value::as_atom).enumerate();
            let items =
                atoms.filter(|(_, atom)| argument.as_pair().is_some() && **atom != Atom::Nil);
            let items = items.map(|(index, _)| Self::Atom(place, index));
            items.chain([Self::Argument(place)]).collect::<Vec<_>>()
        };
        input.iter().enumerate().flat_map(within).collect()
    }

    /// `input` with `value` here, and whether that is of the sort that it replaces.
    fn put(self, value: &Value, input: &Input) -> (Input, bool) {
        let (mut input, mut count) = (input.clone(), 0);
        let mut replaced = value.clone();
        match self {
            Self::Argument(place) => std::mem::swap(&mut input[place], &mut replaced),
            Self::Atom(place, index) => {
                input[place] = input[place].map_atoms(|atom| {
                    let mut own = Value::from(atom.clone());
                    if count == index {
                        std::mem::swap(&mut own, &mut replaced);
                    }
                    count += 1;
                    own
                });
            }
        }
        (input, replaced.as_atom().map(discriminant) == value.as_atom().map(discriminant))
    }
}

/// The inputs so far. `surprises` are those with a constant where values of another sort belong.
struct Gatherer<'a, 'b> {
    reference: &'a mut Reference<'b>,
    inputs: Vec<Input>,
    surprises: IndexSet<Input>,
}

impl Gatherer<'_, '_> {
    fn put_everywhere(&mut self, constant: &Value, base: &Input) {
        for spot in Spot::all(base) {
            self.put(constant, spot, base);
        }
    }

    /// Adds `base` with `constant` at `spot`. Where values of another sort belong, the reference
    /// must tell it from a stand-in, or else an answer would have to copy what it does by accident.
    fn put(&mut self, constant: &Value, spot: Spot, base: &Input) {
        let (input, belongs) = spot.put(constant, base);
        let stand_in = match constant.as_atom() {
            _ if belongs => return self.inputs.push(input),
            Some(Atom::Symbol(_)) => Value::symbol(STAND_IN),
            Some(Atom::String(_)) => Value::string(STAND_IN),
            _ => return,
        };
        let restore = |atom: &Atom| {
            if stand_in.as_atom() == Some(atom) { constant.clone() } else { atom.clone().into() }
        };
        let (twin, _) = spot.put(&stand_in, base);
        let usual = self.reference.example(twin.clone()).map(|it| it.result.map_atoms(restore));
        if self.reference.example(input.clone()).is_some_and(|it| Some(it.result) != usual) {
            self.surprises.insert(input.clone());
            self.inputs.extend([input, twin]);
        }
    }

    /// Puts a second constant into one of the first `count` inputs.
    fn pair(&mut self, count: usize, constants: &[Value], random: &mut impl Rng) -> Option<()> {
        let base = self.inputs[..count].choose(random)?.clone();
        self.put(constants.choose(random)?, *Spot::all(&base).choose(random)?, &base);
        Some(())
    }
}

impl Reference<'_> {
    /// Small inputs of `kinds` with some of `constants` in them, and lists as long as one.
    pub(super) fn pointed_inputs(
        &mut self,
        kinds: &[Kind],
        constants: &[Value],
        random: &mut impl Rng,
    ) -> Vec<Input> {
        let mut gatherer =
            Gatherer { reference: self, inputs: Vec::new(), surprises: IndexSet::new() };
        for constant in constants.iter().flat_map(|constant| [constant; BASES]) {
            let base = kinds.iter().map(|kind| kind.draw(BASE_SCALE, random)).collect();
            gatherer.put_everywhere(constant, &base);
        }
        let count = gatherer.inputs.len();
        (0..PAIRINGS).for_each(|_| _ = gatherer.pair(count, constants, random));
        for base in std::mem::take(&mut gatherer.surprises).iter().take(MAX_SURPRISES) {
            constants.iter().for_each(|constant| gatherer.put_everywhere(constant, base));
        }
        let lengths = constants.iter().filter_map(|it| usize::try_from(it.as_i64()?).ok());
        let long = lengths.filter(|&length| length <= MAX_LENGTH).map(|length| {
            kinds.iter().map(|kind| kind.draw_with(length, BASE_SCALE, random)).collect()
        });
        gatherer.inputs.into_iter().chain(long).collect()
    }
}
