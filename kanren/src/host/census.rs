//! Walks over values that may share parts, and measures them.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashSet;

use crate::data::{Atom, Kind, Mutable, Pair, Shared, Value};

/// A pair, with its reference counts and the allocator's share.
pub(crate) const PAIR_BYTES: usize = size_of::<Pair>() + 4 * size_of::<usize>();

/// The mutable objects that have been changed. Only those can close a cycle, which is never freed
/// and so must be counted even when nothing else leads to it.
#[derive(Default)]
pub(super) struct Changed(Vec<Weak<Mutable>>);

impl Changed {
    pub(super) fn add(&mut self, object: &Value) {
        // An object that is listed has a weak reference.
        if let Some(Kind::Mutable(Shared(object))) = object.as_object()
            && Arc::weak_count(object) == 0
        {
            if self.0.len() == self.0.capacity() {
                self.0.retain(|listed| listed.strong_count() > 0);
                self.0.reserve(self.0.len());
            }
            self.0.push(Arc::downgrade(object));
        }
    }

    pub(super) fn survivors(&self) -> Vec<Value> {
        let alive = self.0.iter().filter_map(Weak::upgrade);
        alive.map(|object| Value::object(Kind::Mutable(Shared(object)))).collect()
    }
}

/// Shows `visit` each part of `root` whose address is not in `seen`, inside mutable objects too.
pub(crate) fn walk(root: &Value, seen: &mut FxHashSet<usize>, mut visit: impl FnMut(&Value)) {
    let mut mutables = Vec::new();
    walk_pairs(root, seen, &mut visit, &mut mutables);
    while let Some(mutable) = mutables.pop() {
        // Items are taken one by one, since a copy of all would double the memory being measured.
        let item = |index: usize| mutable.items().get(index).cloned();
        (0..).map_while(item).for_each(|item| walk_pairs(&item, seen, &mut visit, &mut mutables));
    }
}

fn walk_pairs(
    root: &Value,
    seen: &mut FxHashSet<usize>,
    visit: &mut impl FnMut(&Value),
    mutables: &mut Vec<Arc<Mutable>>,
) {
    let mut pending = smallvec::SmallVec::<[&Value; 16]>::from_slice(&[root]);
    while let Some(part) = pending.pop() {
        if shared_address(part).is_some_and(|address| !seen.insert(address)) {
            continue;
        }
        visit(part);
        if let Some((car, cdr)) = part.as_pair() {
            pending.extend([cdr, car]);
        } else if let Some(Kind::Mutable(mutable)) = part.as_object() {
            mutables.push(mutable.0.clone());
        }
    }
}

/// What has one owner is met only once, and need not be remembered.
fn shared_address(value: &Value) -> Option<usize> {
    match value {
        Value::Pair(pair) if Arc::strong_count(pair) == 1 => None,
        Value::Atom(Atom::String(text)) if text.len() > PAIR_BYTES => Some(text.as_ptr().addr()),
        _ => value.address(),
    }
}

/// The bytes that a value holds, apart from the values in it.
#[inline]
pub(super) fn own_bytes(value: &Value) -> usize {
    match (value, value.as_object()) {
        (Value::Pair(_), _) => PAIR_BYTES,
        (_, Some(Kind::Mutable(it))) => 3 * PAIR_BYTES + it.0.items().len() * size_of::<Value>(),
        (Value::Atom(atom), _) => atom.payload_bytes(),
    }
}

/// The bytes that `roots` keep alive.
pub(super) fn live_bytes<'a>(roots: impl Iterator<Item = &'a Value>) -> usize {
    let (mut seen, mut bytes) = (FxHashSet::default(), 0);
    roots.for_each(|root| walk(root, &mut seen, |part| bytes += own_bytes(part)));
    bytes
}
