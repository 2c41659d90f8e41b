//! Lets the rows of a large file share the atoms and the short tails that they have in common.

use annai_kanren::{Atom, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// What is common turns up early, and a larger table would fall out of the processor's cache.
const MAX_ENTRIES: usize = 1 << 16;

/// Each pair in `pairs` has an atom for its car, and for its cdr `()` or another of these pairs. Its
/// key holds the car, and the address of the cdr or else 0.
#[derive(Default)]
pub(super) struct Sharing {
    texts: FxHashSet<Atom>,
    pairs: FxHashMap<(Atom, usize), Value>,
}

impl Sharing {
    /// `value`, or an equal one that is already in use.
    pub(super) fn atom(&mut self, value: Value) -> Value {
        let Value::Atom(atom @ (Atom::Symbol(_) | Atom::String(_))) = &value else { return value };
        if let Some(known) = self.texts.get(atom) {
            return known.clone().into();
        } else if self.texts.len() < MAX_ENTRIES {
            self.texts.insert(atom.clone());
        }
        value
    }

    /// The list of `numerals`, if each is a small integer.
    pub(super) fn integers<'a>(
        &mut self,
        numerals: impl Iterator<Item = &'a str>,
    ) -> Option<Value> {
        let integers = numerals.map(|numeral| numeral.trim_ascii().parse().ok());
        let integers: Vec<i64> = integers.collect::<Option<_>>()?;
        Some(self.list(integers.into_iter().map(Value::from)))
    }

    pub(super) fn list(&mut self, items: impl DoubleEndedIterator<Item = Value>) -> Value {
        let (mut list, mut is_shared) = (Value::NIL, true);
        for item in items.rev() {
            let item = self.atom(item);
            let key = item.as_atom().filter(|_| is_shared).map(|car| (car.clone(), address(&list)));
            if let Some(known) = key.as_ref().and_then(|key| self.pairs.get(key)) {
                list = known.clone();
                continue;
            }
            list = Value::cons(item, list);
            let key = key.filter(|_| self.pairs.len() < MAX_ENTRIES);
            is_shared = key.is_some();
            self.pairs.extend(key.map(|key| (key, list.clone())));
        }
        list
    }
}

fn address(list: &Value) -> usize {
    match list {
        Value::Pair(pair) => std::sync::Arc::as_ptr(pair).addr(),
        Value::Atom(_) => 0,
    }
}
