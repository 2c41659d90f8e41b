//! Bindings and constraints. A variable is an `Atom::Unknown`, numbered in order of declaration.

use std::cell::Cell;
use std::rc::Rc;

use annai_kanren::{Atom, Value};

/// A persistent list, newest first.
#[derive(Clone)]
pub struct List<T>(Option<Rc<(T, List<T>)>>);

impl<T> List<T> {
    pub fn new() -> Self {
        Self(None)
    }

    pub fn with(self, item: T) -> Self {
        Self(Some(Rc::new((item, self))))
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        std::iter::successors(self.0.as_deref(), |link| link.1.0.as_deref()).map(|link| &link.0)
    }
}

impl<T> List<(Value, T)> {
    /// The newest entry for an atom.
    pub fn find(&self, key: &Value) -> Option<&T> {
        self.iter().find(|entry| entry.0.as_atom() == key.as_atom()).map(|entry| &entry.1)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Number,
    String,
    Symbol,
}

impl Type {
    pub fn of(term: &Value) -> Option<Self> {
        match term.as_atom()? {
            Atom::Number(_) => Some(Self::Number),
            Atom::String(_) => Some(Self::String),
            Atom::Symbol(_) => Some(Self::Symbol),
            _ => None,
        }
    }
}

/// Variables with their values, in the order in which they were bound.
pub type Bindings = Vec<(Value, Value)>;

/// What waits on an unbound variable.
#[derive(Clone)]
pub struct Constraints {
    pub required: Option<Type>,
    pub disequalities: List<Bindings>,
    pub absent: List<Value>,
}

/// All states of a run share its `fuel`. Once that is gone, their results mean nothing.
#[derive(Clone)]
pub struct State {
    bindings: List<(Value, Value)>,
    constraints: List<(Value, Constraints)>,
    variable_count: u32,
    fuel: Rc<Cell<u64>>,
}

pub fn age(term: &Value) -> Option<u32> {
    match term {
        Value::Atom(Atom::Unknown(number)) => Some(*number),
        _ => None,
    }
}

impl State {
    pub fn new(fuel: u64) -> Self {
        let fuel = Rc::new(Cell::new(fuel));
        Self { bindings: List::new(), constraints: List::new(), variable_count: 0, fuel }
    }

    /// Spends fuel, and says whether any is left. A longer state costs more, as its lookups do.
    pub fn spend(&self) -> bool {
        self.fuel.set(self.fuel.get().saturating_sub(1 + u64::from(self.variable_count) / 32));
        self.fuel.get() > 0
    }

    pub fn new_variable(&mut self) -> Value {
        self.variable_count += 1;
        Atom::Unknown(self.variable_count - 1).into()
    }

    /// Without fuel every term is `()`, which ends any traversal.
    fn walk(&self, term: &Value) -> Value {
        if !self.spend() {
            return Value::NIL;
        }
        let value = age(term).and_then(|_| self.bindings.find(term));
        value.map_or_else(|| term.clone(), |value| self.walk(value))
    }

    pub fn resolve(&self, term: &Value) -> Value {
        match self.walk(term) {
            Value::Pair(pair) => Value::cons(self.resolve(&pair.car), self.resolve(&pair.cdr)),
            atom => atom,
        }
    }

    pub fn constraints_on(&self, variable: &Value) -> Constraints {
        let none = Constraints { required: None, disequalities: List::new(), absent: List::new() };
        self.constraints.find(variable).cloned().unwrap_or(none)
    }

    fn constrain(mut self, variable: &Value, change: impl FnOnce(&mut Constraints)) -> Self {
        let mut constraints = self.constraints_on(variable);
        change(&mut constraints);
        self.constraints = self.constraints.with((variable.clone(), constraints));
        self
    }

    /// The state in which the sides of each pair are equal, whatever the constraints say, and the
    /// bindings that this adds.
    pub fn solve(&self, pairs: &[(Value, Value)]) -> Option<(Self, Bindings)> {
        let (mut state, mut added) = (self.clone(), Vec::new());
        for (left, right) in pairs {
            state = state.unify(left, right, &mut added)?;
        }
        Some((state, added))
    }

    fn unify(mut self, left: &Value, right: &Value, added: &mut Bindings) -> Option<Self> {
        let (variable, value) = match (self.walk(left), self.walk(right)) {
            (Value::Pair(left), Value::Pair(right)) => {
                let state = self.unify(&left.car, &right.car, added)?;
                return state.unify(&left.cdr, &right.cdr, added);
            }
            (left, right) if left == right => return Some(self),
            (left, right) if age(&left) > age(&right) => (left, right),
            (left, right) => (right, left),
        };
        if age(&variable).is_none() || self.resolve(&value).parts().any(|part| *part == variable) {
            return None;
        }
        added.push((variable.clone(), value.clone()));
        self.bindings = self.bindings.with((variable, value));
        Some(self)
    }

    pub fn equate(self, left: &Value, right: &Value) -> Option<Self> {
        let (state, added) = self.solve(&[(left.clone(), right.clone())])?;
        added.iter().try_fold(state, |state, (variable, value)| state.repost(variable, value))
    }

    fn repost(self, variable: &Value, value: &Value) -> Option<Self> {
        let Constraints { required, disequalities, absent } = self.constraints_on(variable);
        let state = required.iter().try_fold(self, |state, &kind| state.require(kind, value))?;
        let state = absent.iter().try_fold(state, |state, absent| state.forbid(absent, value))?;
        disequalities.iter().try_fold(state, |state, pairs| state.separate_any(pairs))
    }

    pub fn require(self, required: Type, term: &Value) -> Option<Self> {
        let term = self.walk(term);
        if age(&term).is_none() {
            return (Type::of(&term) == Some(required)).then_some(self);
        }
        let agrees = self.constraints_on(&term).required.is_none_or(|known| known == required);
        agrees.then(|| self.constrain(&term, |constraints| constraints.required = Some(required)))
    }

    pub fn separate(self, left: &Value, right: &Value) -> Option<Self> {
        self.separate_any(&[(left.clone(), right.clone())])
    }

    fn separate_any(self, pairs: &[(Value, Value)]) -> Option<Self> {
        let Some((_, added)) = self.solve(pairs) else { return Some(self) };
        let (variable, value) = added.first()?;
        let holders = [variable, value].into_iter().filter(|side| age(side).is_some());
        Some(holders.fold(self, |state, holder| {
            state.constrain(holder, |on| {
                on.disequalities = on.disequalities.clone().with(added.clone());
            })
        }))
    }

    pub fn forbid(self, absent: &Value, term: &Value) -> Option<Self> {
        let state = self.separate(absent, term)?;
        match state.walk(term) {
            Value::Pair(pair) => state.forbid(absent, &pair.car)?.forbid(absent, &pair.cdr),
            atom if age(&atom).is_none() => Some(state),
            variable => Some(state.constrain(&variable, |on| {
                on.absent = on.absent.clone().with(absent.clone());
            })),
        }
    }
}
