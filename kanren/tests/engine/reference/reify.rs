//! Prints an answer with the fewest constraints that say the same.

use annai_kanren::{Atom, Value};

use super::state::{Bindings, State, Type, age};

/// `variables` are those of the answer, in order of appearance.
struct Reifier<'a> {
    state: &'a State,
    variables: Vec<Value>,
}

pub fn reify(state: &State, term: &Value) -> String {
    let mut reifier = Reifier { state, variables: Vec::new() };
    for part in state.resolve(term).parts() {
        if age(part).is_some() && !reifier.variables.contains(part) {
            reifier.variables.push(part.clone());
        }
    }
    let groups = reifier.groups().into_iter().filter(|(_, members)| !members.is_empty());
    let groups: String = groups
        .map(|(name, members)| format!(" {}", Value::cons(Value::symbol(name), sorted(members))))
        .collect();
    let term = reifier.rename(term);
    if groups.is_empty() { term.to_string() } else { format!("({term}{groups})") }
}

impl Reifier<'_> {
    fn groups(&self) -> [(&'static str, Vec<Value>); 5] {
        let absences = self.absences();
        let disequalities = self.strongest(self.disequalities(), &absences);
        let two = |(left, right): &(Value, Value)| [self.rename(left), self.rename(right)];
        let binding = |pair| match two(pair) {
            names if age(&names[1]).is_some() => sorted(names.to_vec()),
            sides => Value::list(sides),
        };
        let disequality = |pairs| sorted(<[_]>::iter(pairs).map(binding).collect());
        let typed = |required| {
            let variables = self.variables.iter().filter(|one| self.type_of(one) == Some(required));
            variables.map(|variable| self.rename(variable)).collect()
        };
        let needed = absences.iter().filter(|absence| is_needed(absence, &absences));
        [
            ("=/=", disequalities.iter().map(|pairs| disequality(pairs)).collect()),
            ("num", typed(Type::Number)),
            ("str", typed(Type::String)),
            ("sym", typed(Type::Symbol)),
            ("absento", needed.map(|absence| Value::list(two(absence))).collect()),
        ]
    }

    fn rename(&self, term: &Value) -> Value {
        self.state.resolve(term).map_atoms(|atom| {
            let index = self.variables.iter().position(|one| one.as_atom() == Some(atom));
            index.map_or_else(|| atom.clone(), |index| Atom::Unknown(index as u32)).into()
        })
    }

    fn type_of(&self, variable: &Value) -> Option<Type> {
        self.state.constraints_on(variable).required
    }

    fn is_visible(&self, term: &Value) -> bool {
        let term = self.state.resolve(term);
        term.parts().all(|part| age(part).is_none() || self.variables.contains(part))
    }

    /// Each term with the untyped variable that it is absent from.
    fn absences(&self) -> Vec<(Value, Value)> {
        let mut absences = Vec::new();
        for variable in self.variables.iter().filter(|one| self.type_of(one).is_none()) {
            for absent in self.state.constraints_on(variable).absent.iter() {
                let absence = (self.state.resolve(absent), variable.clone());
                if self.is_visible(absent) && !absences.contains(&absence) {
                    absences.push(absence);
                }
            }
        }
        absences
    }

    fn disequalities(&self) -> Vec<Bindings> {
        let matters = |(variable, value): &(Value, Value)| {
            self.is_visible(variable) && self.is_visible(value) && self.types_allow(variable, value)
        };
        let mut collected = Vec::new();
        for variable in self.variables.iter().rev() {
            for pairs in self.state.constraints_on(variable).disequalities.iter() {
                let solved = self.state.solve(pairs).map(|(_, added)| added);
                collected.extend(solved.filter(|added| added.iter().all(matters)));
            }
        }
        collected
    }

    fn types_allow(&self, variable: &Value, value: &Value) -> bool {
        self.type_of(variable).is_none_or(|required| match age(value) {
            Some(_) => self.type_of(value).is_none_or(|other| other == required),
            None => Type::of(value) == Some(required),
        })
    }

    /// Drops each disequality whose violation would violate an absence or one that remains.
    fn strongest(&self, mut all: Vec<Bindings>, absences: &[(Value, Value)]) -> Vec<Bindings> {
        let mut kept = Vec::new();
        while !all.is_empty() {
            let first = all.remove(0);
            let Some((violated, _)) = self.state.solve(&first) else { continue };
            let follows = |pairs: &[(Value, Value)]| {
                violated.solve(pairs).is_some_and(|(_, added)| added.is_empty())
            };
            let mut others = all.iter().chain(&kept).map(Vec::as_slice).chain(absences.chunks(1));
            if !others.any(follows) {
                kept.push(first);
            }
        }
        kept
    }
}

fn is_needed((absent, variable): &(Value, Value), all: &[(Value, Value)]) -> bool {
    let contains = |wanted: &Value| absent.parts().any(|part| part == wanted);
    let mut others = all.iter().filter(|other| other.1 == *variable && other.0 != *absent);
    !contains(variable) && !others.any(|other| contains(&other.0))
}

/// The variants are in the order in which terms are printed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Number(Option<i64>),
    String(String),
    Symbol(String),
    Boolean(bool),
    Nil,
    Pair,
}

fn sorted(mut terms: Vec<Value>) -> Value {
    let rank = |part: &Value| match part.as_atom() {
        Some(Atom::Number(number)) => Rank::Number(number.as_i64()),
        Some(Atom::String(text)) => Rank::String(text.to_string()),
        Some(Atom::Boolean(boolean)) => Rank::Boolean(*boolean),
        Some(Atom::Nil) => Rank::Nil,
        Some(name) => Rank::Symbol(name.to_string()),
        None => Rank::Pair,
    };
    terms.sort_by_cached_key(|term| term.parts().map(rank).collect::<Vec<_>>());
    Value::list(terms)
}
