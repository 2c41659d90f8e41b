//! The owned s-expression. No operation on it recurses, so it may be of any depth.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::Atom;

/// An immutable s-expression. Cloning one is cheap, and it prints as Scheme's `write` would,
/// or with `{:#}` as `display` would.
///
/// ```
/// use annai_kanren::Value;
///
/// let value: Value = "(a 1 . \"b\")".parse()?;
/// let built = Value::cons(Value::symbol("a"), Value::cons(1.into(), Value::string("b")));
/// assert_eq!(value, built);
/// # Ok::<(), annai_kanren::ReadError>(())
/// ```
#[derive(Clone)]
pub enum Value {
    /// Anything but a pair.
    Atom(Atom),
    /// A pair.
    Pair(Arc<Pair>),
}

/// The two halves of a pair.
pub struct Pair {
    /// The first half: the head of a list.
    pub car: Value,
    /// The second half: the rest of a list.
    pub cdr: Value,
}

impl Value {
    /// The empty list.
    pub const NIL: Self = Self::Atom(Atom::Nil);

    /// The symbol with this name.
    pub fn symbol(name: &str) -> Self {
        Self::Atom(Atom::Symbol(name.into()))
    }

    /// The string with this text.
    pub fn string(text: &str) -> Self {
        Self::Atom(Atom::String(text.into()))
    }

    /// A new pair.
    pub fn cons(car: Self, cdr: Self) -> Self {
        Self::Pair(Arc::new(Pair { car, cdr }))
    }

    /// The proper list of `items`.
    pub fn list(items: impl IntoIterator<Item = Self, IntoIter: DoubleEndedIterator>) -> Self {
        items.into_iter().rfold(Self::NIL, |rest, item| Self::cons(item, rest))
    }

    /// The atom, unless this is a pair.
    pub fn as_atom(&self) -> Option<&Atom> {
        match self {
            Self::Atom(atom) => Some(atom),
            Self::Pair(_) => None,
        }
    }

    /// The car and the cdr, if this is a pair.
    pub fn as_pair(&self) -> Option<(&Self, &Self)> {
        match self {
            Self::Atom(_) => None,
            Self::Pair(pair) => Some((&pair.car, &pair.cdr)),
        }
    }

    /// The name, if this is an ordinary symbol.
    pub fn as_symbol(&self) -> Option<&str> {
        match self {
            Self::Atom(Atom::Symbol(name)) => Some(name),
            _ => None,
        }
    }

    /// The value, if this is an exact integer that fits.
    pub fn as_i64(&self) -> Option<i64> {
        match self {
            Self::Atom(Atom::Number(number)) => number.as_i64(),
            _ => None,
        }
    }

    /// The elements, if this is a proper list.
    pub fn as_list(&self) -> Option<Vec<&Self>> {
        let mut items = Vec::new();
        let mut rest = self;
        while let Some((item, tail)) = rest.as_pair() {
            items.push(item);
            rest = tail;
        }
        rest.is_nil().then_some(items)
    }

    /// Whether this is the empty list.
    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Atom(Atom::Nil))
    }

    /// This value and all that it contains: each pair, then its car's parts, then its cdr's.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut pending: SmallVec<[&Self; 16]> = smallvec![self];
        std::iter::from_fn(move || {
            let part = pending.pop()?;
            if let Some((car, cdr)) = part.as_pair() {
                pending.extend([cdr, car]);
            }
            Some(part)
        })
    }

    /// The number of each [`Atom::Unknown`] in this value, in order and with repeats.
    pub fn unknowns(&self) -> impl Iterator<Item = u32> {
        self.parts().filter_map(|part| match part {
            Self::Atom(Atom::Unknown(number)) => Some(*number),
            _ => None,
        })
    }

    /// A copy in which each atom is replaced by what `replace` returns for it. The parts that stay
    /// the same are shared.
    pub fn map_atoms(&self, mut replace: impl FnMut(&Atom) -> Self) -> Self {
        // The pairs that are still open, each with its new car once that is complete.
        let mut open: Vec<(&Arc<Pair>, Option<Self>)> = Vec::new();
        let mut copy = Self::NIL;
        for part in self.parts() {
            copy = match part {
                Self::Atom(atom) => replace(atom),
                Self::Pair(pair) => {
                    open.push((pair, None));
                    continue;
                }
            };
            while let Some((pair, Some(car))) = open.pop_if(|(_, car)| car.is_some()) {
                let is_same = car.is_same_object(&pair.car) && copy.is_same_object(&pair.cdr);
                copy = if is_same { Self::Pair(pair.clone()) } else { Self::cons(car, copy) };
            }
            if let Some((_, car)) = open.last_mut() {
                *car = Some(mem::replace(&mut copy, Self::NIL));
            }
        }
        copy
    }

    fn is_same_object(&self, other: &Self) -> bool {
        self.address() == other.address() && self.as_atom() == other.as_atom()
    }

    /// The order in which answers list their constraints: atoms first, then pairs by car and cdr.
    pub(crate) fn print_order(&self, other: &Self) -> Ordering {
        let mut orders = self.parts().zip(other.parts()).map(|parts| match parts {
            (Self::Atom(left), Self::Atom(right)) => left.print_order(right),
            (Self::Atom(_), Self::Pair(_)) => Ordering::Less,
            (Self::Pair(_), Self::Atom(_)) => Ordering::Greater,
            (Self::Pair(_), Self::Pair(_)) => Ordering::Equal,
        });
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

/// Assembles a value from its parts, given in the order of [`Value::parts`].
#[derive(Default)]
pub(crate) struct ValueBuilder {
    /// The pairs that are still open, each with its car once that is complete.
    open: Vec<Option<Value>>,
    finished: Option<Value>,
}

impl ValueBuilder {
    pub(crate) fn open_pair(&mut self) {
        self.open.push(None);
    }

    pub(crate) fn push(&mut self, mut value: Value) {
        while let Some(car) = self.open.pop() {
            match car {
                Some(car) => value = Value::cons(car, value),
                None => return self.open.push(Some(value)),
            }
        }
        self.finished = Some(value);
    }

    pub(crate) fn finish(self) -> Value {
        self.finished.unwrap_or(Value::NIL)
    }
}

impl Drop for Pair {
    fn drop(&mut self) {
        let mut orphans: SmallVec<[Self; 4]> = SmallVec::new();
        self.release_into(&mut orphans);
        while let Some(mut orphan) = orphans.pop() {
            orphan.release_into(&mut orphans);
        }
    }
}

impl Pair {
    /// Empties this pair, keeping back the pairs that only it held, so that dropping never nests.
    fn release_into(&mut self, orphans: &mut SmallVec<[Self; 4]>) {
        for half in [&mut self.cdr, &mut self.car] {
            if let Value::Pair(pair) = mem::replace(half, Value::NIL) {
                orphans.extend(Arc::into_inner(pair));
            }
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        let mut pending: SmallVec<[(&Self, &Self); 16]> = smallvec![(self, other)];
        while let Some(sides) = pending.pop() {
            match sides {
                (Self::Atom(left), Self::Atom(right)) if left == right => {}
                (Self::Pair(left), Self::Pair(right)) if Arc::ptr_eq(left, right) => {}
                (Self::Pair(left), Self::Pair(right)) => {
                    pending.extend([(&left.cdr, &right.cdr), (&left.car, &right.car)]);
                }
                _ => return false,
            }
        }
        true
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.parts().for_each(|part| part.as_atom().hash(state));
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // What remains of each list that has been opened.
        let mut tails: Vec<&Self> = Vec::new();
        let mut next = Some(self);
        while let Some(value) = next.take() {
            if let Some((car, cdr)) = value.as_data_pair() {
                out.write_str("(")?;
                tails.push(cdr);
                next = Some(car);
            } else {
                write_leaf(value, out)?;
                next = write_up_to_next_item(&mut tails, out)?;
            }
        }
        Ok(())
    }
}

/// Writes an atom, or a closure without what it has captured.
fn write_leaf(value: &Value, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let leaf = value.as_pair().map_or(value, |(code, _)| code);
    leaf.as_atom().map_or(Ok(()), |atom| fmt::Display::fmt(atom, out))
}

/// Closes the lists that have ended, and returns the next element of the innermost that has not.
fn write_up_to_next_item<'a>(
    tails: &mut Vec<&'a Value>,
    out: &mut fmt::Formatter<'_>,
) -> Result<Option<&'a Value>, fmt::Error> {
    while let Some(tail) = tails.pop() {
        if let Some((car, cdr)) = tail.as_data_pair() {
            out.write_str(" ")?;
            tails.push(cdr);
            return Ok(Some(car));
        } else if !tail.is_nil() {
            out.write_str(" . ")?;
            write_leaf(tail, out)?;
        }
        out.write_str(")")?;
    }
    Ok(None)
}

impl fmt::Debug for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl From<Atom> for Value {
    fn from(atom: Atom) -> Self {
        Self::Atom(atom)
    }
}
