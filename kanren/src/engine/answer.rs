//! An answer to a query: a term, and the constraints left on its unknowns.

use std::cmp::Ordering;
use std::fmt;

use crate::data::{Atom, AtomType, Value};

/// One answer. It prints as faster-miniKanren prints it, such as `((_.0 b) (=/= ((_.0 a))))`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The query's term, with an [`Atom::Unknown`] wherever it is left open.
    pub term: Value,
    /// In each list, the two sides of at least one pair must differ.
    pub disequalities: Vec<Vec<(Value, Value)>>,
    /// The unknowns that must be numbers.
    pub numbers: Vec<Value>,
    /// The unknowns that must be strings.
    pub strings: Vec<Value>,
    /// The unknowns that must be symbols.
    pub symbols: Vec<Value>,
    /// Terms, each with an unknown that it must not occur in.
    pub absences: Vec<(Value, Value)>,
    /// Calls of primitives whose inputs never became ground. The answer holds only if they do.
    pub waiting: Vec<Value>,
}

impl Answer {
    pub(crate) fn new(term: Value) -> Self {
        Self {
            term,
            disequalities: Vec::new(),
            numbers: Vec::new(),
            strings: Vec::new(),
            symbols: Vec::new(),
            absences: Vec::new(),
            waiting: Vec::new(),
        }
    }

    pub(crate) fn add_type(&mut self, atom_type: AtomType, unknown: u32) {
        let group = match atom_type {
            AtomType::Any => return,
            AtomType::Number => &mut self.numbers,
            AtomType::String => &mut self.strings,
            AtomType::Symbol => &mut self.symbols,
        };
        group.push(Atom::Unknown(unknown).into());
    }

    pub(crate) fn sort_constraints(&mut self) {
        for disequality in &mut self.disequalities {
            disequality.iter_mut().for_each(put_smaller_name_first);
            disequality.sort_by(pair_order);
        }
        self.disequalities.sort_by(|left, right| {
            let mut orders = left.iter().zip(right).map(|(left, right)| pair_order(left, right));
            orders.find(|order| order.is_ne()).unwrap_or_else(|| left.len().cmp(&right.len()))
        });
        for group in [&mut self.numbers, &mut self.strings, &mut self.symbols] {
            group.sort_by(Value::print_order);
        }
        self.absences.sort_by(pair_order);
    }

    /// The answer as one s-expression: the bare term, or a list of it and its constraints.
    pub fn to_value(&self) -> Value {
        let two = |(left, right): &(Value, Value)| Value::list([left.clone(), right.clone()]);
        let disequalities =
            self.disequalities.iter().map(|pairs| Value::list(pairs.iter().map(two)));
        let groups = [
            ("=/=", Value::list(disequalities)),
            ("num", Value::list(self.numbers.iter().cloned())),
            ("str", Value::list(self.strings.iter().cloned())),
            ("sym", Value::list(self.symbols.iter().cloned())),
            ("absento", Value::list(self.absences.iter().map(two))),
            ("waiting", Value::list(self.waiting.iter().cloned())),
        ];
        let present = groups.into_iter().filter(|(_, members)| !members.is_nil());
        match Value::list(present.map(|(name, members)| Value::cons(Value::symbol(name), members)))
        {
            Value::Atom(_) => self.term.clone(),
            constraints => Value::cons(self.term.clone(), constraints),
        }
    }
}

/// faster-miniKanren takes any symbol that starts with `_` for an unknown here.
fn put_smaller_name_first((unknown, other): &mut (Value, Value)) {
    let is_name = match other.as_atom() {
        Some(Atom::Unknown(_)) => true,
        _ => other.as_symbol().is_some_and(|name| name.starts_with('_')),
    };
    if is_name && other.print_order(unknown).is_lt() {
        std::mem::swap(unknown, other);
    }
}

fn pair_order(left: &(Value, Value), right: &(Value, Value)) -> Ordering {
    left.0.print_order(&right.0).then_with(|| left.1.print_order(&right.1))
}

impl fmt::Display for Answer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_value().fmt(out)
    }
}
