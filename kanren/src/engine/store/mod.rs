//! Terms, bindings and constraints: the memory of one search, and the logic that needs no control.

mod atoms;
mod collector;
mod constraints;
mod heap;
mod origins;
mod reify;
mod substitution;
mod term;
mod transplant;
mod unify;

use atoms::AtomTable;
use collector::Collector;
pub(crate) use collector::Tracer;
pub(crate) use heap::Heap;
pub(crate) use origins::Origins;
pub(crate) use substitution::State;
pub(crate) use term::{Tag, Term};
use unify::TrialBinding;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Limits, Meter, Stop};
use crate::data::Value;

/// A heap, with the branch that is running in it.
///
/// Objects from `private_from` up were made by that branch since it last shared anything, so it
/// may change them in place. `woken` is empty except during an `==`.
pub(crate) struct Store {
    pub(crate) heap: Heap,
    pub(crate) state: State,
    pub(crate) meter: Meter,
    private_from: usize,
    collector: Collector,
    /// What the search held outside the store when it last asked for a collection.
    other_bytes: usize,
    /// The constraint records of newly bound variables, each with the variable's value.
    woken: Vec<(Term, Term)>,
    trial: Vec<TrialBinding>,
    // One stack for each traversal, since absento unifies and unification checks occurrence.
    pending_targets: Vec<Term>,
    pending_cdrs: Vec<(Term, Term)>,
    pending_parts: Vec<Term>,
    visited_parts: FxHashSet<Term>,
}

impl Store {
    /// A store whose heap starts with `constants`.
    pub(crate) fn new(constants: &Heap, limits: Limits) -> Self {
        Self {
            heap: constants.clone(),
            state: State::new(0),
            private_from: constants.top(),
            collector: Collector::new(constants),
            other_bytes: 0,
            meter: Meter::new(limits),
            woken: Vec::new(),
            trial: Vec::new(),
            pending_targets: Vec::new(),
            pending_cdrs: Vec::new(),
            pending_parts: Vec::new(),
            visited_parts: FxHashSet::default(),
        }
    }

    /// Copies a value in, with a new variable for each distinct [`Atom::Unknown`].
    ///
    /// [`Atom::Unknown`]: crate::Atom::Unknown
    pub(crate) fn import_with_fresh_variables(&mut self, value: &Value) -> Term {
        let mut variables = FxHashMap::default();
        self.heap.import(value, |heap, unknown| {
            *variables.entry(unknown).or_insert_with(|| {
                self.state.next_number += 1;
                heap.variable(self.state.next_number - 1)
            })
        })
    }

    /// Counts one unit of a traversal's work. `false` means that the search has stopped.
    #[inline]
    pub(crate) fn tick(&mut self) -> bool {
        !self.meter.overspend() || self.may_go_on()
    }

    #[cold]
    fn may_go_on(&mut self) -> bool {
        if self.is_full() {
            self.meter.halt(Stop::MemoryLimit);
        }
        self.meter.extend_overdraft().is_ok()
    }

    /// Refuels a branch that cannot pause for a collection or for renumbering, if it needs neither.
    pub(crate) fn refuel_in_place(&mut self) -> Result<(), Stop> {
        if self.is_full() || self.state.next_number > State::CROWDED {
            self.meter.halt(Stop::MemoryLimit);
        }
        self.meter.refuel().map(|_| ())
    }

    /// The most words that the heap may hold.
    fn capacity(&self) -> usize {
        let elsewhere = self.other_bytes + self.heap.atoms.bytes() + self.heap.origins.bytes();
        Collector::capacity(self.meter.max_memory().saturating_sub(elsewhere))
    }

    fn is_full(&self) -> bool {
        self.heap.top() > self.capacity()
    }

    /// Collects garbage if that is due, and says whether it did. The current state is not kept.
    /// `other_bytes` is the memory that the search holds outside the heap.
    pub(crate) fn collect_if_due(
        &mut self,
        other_bytes: usize,
        roots: impl FnOnce(&mut Tracer<'_>),
    ) -> Result<bool, Stop> {
        self.other_bytes = other_bytes;
        let capacity = self.capacity();
        self.collector.collect_if_due(&mut self.heap, &mut self.meter, capacity, roots)
    }
}
