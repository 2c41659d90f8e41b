//! The values of top-level variables.

use std::sync::Arc;

use super::Value;
use super::code::Code;

/// An index into [`Globals`].
pub(crate) type Slot = u32;

/// A clone is a cheap snapshot.
#[derive(Clone, Default)]
pub(crate) struct Globals {
    all: Arc<Vec<Global>>,
    /// The library's procedure that makes a goal of a procedure from a state to a stream.
    pub(crate) adapter: Option<Slot>,
}

#[derive(Clone)]
struct Global {
    name: Arc<str>,
    value: Option<Value>,
    /// The library's variable of the same name, which shows through until this one is defined.
    default: Option<Slot>,
    /// Whether a procedure may change it, and so whether a query may see it change.
    is_volatile: bool,
}

impl Globals {
    pub(crate) fn add(&mut self, name: Arc<str>, default: Option<Slot>) -> Slot {
        Arc::make_mut(&mut self.all).push(Global {
            name,
            value: None,
            default,
            is_volatile: false,
        });
        self.len() - 1
    }

    #[inline]
    pub(crate) fn get(&self, slot: Slot) -> Option<&Value> {
        let global = &self.all[slot as usize];
        global.value.as_ref().or_else(|| self.all[global.default? as usize].value.as_ref())
    }

    /// The procedure that makes a goal of `value`, if that is a procedure and not a goal.
    pub(crate) fn adapter_for(&self, value: &Value) -> Option<Value> {
        let is_unary = Code::of(value).is_some_and(|code| code.function().accepts(1));
        self.get(self.adapter?).filter(|_| is_unary && !value.is_goal()).cloned()
    }

    pub(crate) fn set(&mut self, slot: Slot, value: Value) {
        Arc::make_mut(&mut self.all)[slot as usize].value = Some(value);
    }

    pub(crate) fn len(&self) -> Slot {
        self.all.len() as Slot
    }

    pub(crate) fn name(&self, slot: Slot) -> &str {
        &self.all[slot as usize].name
    }

    pub(crate) fn is_volatile(&self, slot: Slot) -> bool {
        self.all[slot as usize].is_volatile
    }

    pub(crate) fn make_volatile(&mut self, slot: Slot) {
        Arc::make_mut(&mut self.all)[slot as usize].is_volatile = true;
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &Value> {
        self.all.iter().filter_map(|global| global.value.as_ref())
    }
}
