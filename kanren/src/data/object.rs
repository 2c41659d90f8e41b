//! The atoms that only a running Scheme program can make.
//!
//! A closure is a pair of its code and the list of what it captured, or the bare code if that list
//! is empty. A goal is a closure too. So a search can hold either as a term, with the logic
//! variables inside it in plain sight.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::code::{Code, Constraint};
use super::{Alias, Atom, Value};

/// A procedure, goal, vector or other value that has no written form. It equals only its clones.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Object(pub(crate) Kind);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Void,
    /// A procedure that is written in Rust, by its table and its row there.
    Builtin([u8; 2]),
    Code(Code),
    /// A procedure such as `==`.
    Relation(Constraint),
    /// The code of the goal that such a procedure returns.
    Goal(Constraint),
    Mutable(Shared<Mutable>),
    /// A name that a macro introduced. It exists only during expansion.
    Alias(Shared<Alias>),
}

/// A shared value that is compared by identity.
pub(crate) struct Shared<T>(pub(crate) Arc<T>);

/// A row of values that can be replaced.
pub(crate) struct Mutable {
    pub(crate) role: Role,
    items: Mutex<Vec<Value>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Holds a variable's value, or nothing before its definition.
    Cell,
    Vector,
    /// Holds its type and then its fields.
    Record,
}

impl Value {
    pub(crate) const VOID: Self = Self::object(Kind::Void);

    pub(crate) const fn object(kind: Kind) -> Self {
        Self::Atom(Atom::Object(Object(kind)))
    }

    pub(crate) fn mutable(role: Role, items: Vec<Self>) -> Self {
        Self::object(Kind::Mutable(Shared::new(Mutable { role, items: Mutex::new(items) })))
    }

    pub(crate) fn closure(code: Kind, captured: Self) -> Self {
        if captured.is_nil() {
            Self::object(code)
        } else {
            Self::cons(Self::object(code), captured)
        }
    }

    /// Whether this is what a definition or `display` returns.
    pub(crate) fn is_void(&self) -> bool {
        matches!(self.as_object(), Some(Kind::Void))
    }

    pub(crate) fn is_false(&self) -> bool {
        matches!(self, Self::Atom(Atom::Boolean(false)))
    }

    #[inline]
    pub(crate) fn as_object(&self) -> Option<&Kind> {
        match self {
            Self::Atom(Atom::Object(Object(kind))) => Some(kind),
            _ => None,
        }
    }

    pub(crate) fn as_mutable(&self, role: Role) -> Option<&Mutable> {
        match self.as_object()? {
            Kind::Mutable(mutable) if mutable.0.role == role => Some(&mutable.0),
            _ => None,
        }
    }

    /// The code and the captured list, if this is a closure or any other object.
    #[inline]
    pub(crate) fn as_closure(&self) -> Option<(&Kind, &Self)> {
        static NOTHING: Value = Value::NIL;
        match self.as_pair() {
            Some((code, captured)) => {
                code.as_object().filter(|code| code.has_captures()).map(|code| (code, captured))
            }
            None => self.as_object().map(|code| (code, &NOTHING)),
        }
    }

    /// The car and the cdr, if a Scheme program sees this as a pair.
    #[inline]
    pub(crate) fn as_data_pair(&self) -> Option<(&Self, &Self)> {
        self.as_pair().filter(|(car, _)| !car.as_object().is_some_and(Kind::has_captures))
    }

    pub(crate) fn is_goal(&self) -> bool {
        match self.as_closure() {
            Some((Kind::Code(code), _)) => code.function().goal.is_some(),
            code => matches!(code, Some((Kind::Goal(_), _))),
        }
    }

    /// As in other miniKanrens, a goal counts as a procedure.
    pub(crate) fn is_procedure(&self) -> bool {
        use Kind::{Builtin, Code, Goal, Relation};
        matches!(self.as_closure(), Some((Builtin(_) | Code(_) | Goal(_) | Relation(_), _)))
    }

    /// Scheme's `eqv?`. Atoms have no identity apart from their content.
    pub(crate) fn is_identical(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Atom(left), Self::Atom(right)) => left == right,
            (Self::Pair(left), Self::Pair(right)) => {
                let is_sibling =
                    || left.car == right.car && left.cdr.address() == right.cdr.address();
                Arc::ptr_eq(left, right) || (self.as_closure().is_some() && is_sibling())
            }
            _ => false,
        }
    }

    /// The cars along the spine, whatever ends it.
    pub(crate) fn items(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(self.as_pair(), |(_, rest)| rest.as_pair()).map(|(item, _)| item)
    }

    /// Where a pair or a mutable object lies in memory.
    pub(crate) fn address(&self) -> Option<usize> {
        match (self, self.as_object()) {
            (Self::Pair(pair), _) => Some(Arc::as_ptr(pair).addr()),
            (_, Some(Kind::Mutable(mutable))) => Some(Arc::as_ptr(&mutable.0).addr()),
            _ => None,
        }
    }
}

impl Kind {
    /// Whether this code stands only at the head of a pair. Code without captures stands alone, so
    /// a list that starts with such a procedure is still a list.
    #[inline]
    fn has_captures(&self) -> bool {
        match self {
            Self::Code(code) => code.function().captures > 0,
            Self::Goal(_) => true,
            _ => false,
        }
    }
}

impl Mutable {
    pub(crate) fn items(&self) -> MutexGuard<'_, Vec<Value>> {
        self.items.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Takes apart whatever only this object holds, so that dropping a chain of them never nests.
impl Drop for Mutable {
    fn drop(&mut self) {
        let mut orphans = std::mem::take(&mut *self.items());
        while let Some(orphan) = orphans.pop() {
            match orphan {
                Value::Pair(pair) => {
                    if let Some(mut pair) = Arc::into_inner(pair) {
                        let halves = [&mut pair.car, &mut pair.cdr];
                        orphans.extend(halves.map(|half| std::mem::replace(half, Value::NIL)));
                    }
                }
                Value::Atom(Atom::Object(Object(Kind::Mutable(Shared(inner))))) => {
                    if let Some(inner) = Arc::into_inner(inner) {
                        orphans.append(&mut inner.items());
                    }
                }
                Value::Atom(_) => {}
            }
        }
    }
}

impl<T> Shared<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Shared<T> {}

impl<T> Hash for Shared<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => out.write_str("#<void>"),
            Self::Code(code) if code.function().goal.is_some() => out.write_str("#<goal>"),
            Self::Goal(_) => out.write_str("#<goal>"),
            Self::Builtin(_) | Self::Code(_) | Self::Relation(_) => out.write_str("#<procedure>"),
            Self::Mutable(mutable) if mutable.0.role == Role::Vector => out.write_str("#<vector>"),
            Self::Mutable(_) => out.write_str("#<record>"),
            Self::Alias(alias) => alias.0.symbol.fmt(out),
        }
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, out)
    }
}
