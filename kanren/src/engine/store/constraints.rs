//! Type, disequality and absence constraints, which wait on unbound variables.

use super::{Store, Term};
use crate::data::AtomType;

/// What is known of an unbound variable. Both lists are in the heap, newest first.
#[derive(Clone, Copy)]
pub(super) struct Constraints {
    pub(super) atom_type: AtomType,
    /// Pairs of terms that must not become equal. Each waits on the first variable that would have
    /// to be bound, since it cannot be violated before that one is.
    pub(super) disequalities: Term,
    /// Terms that must not occur in the variable's value. An atom here also stands for its
    /// disequality with the variable, which `disequalities` leaves out.
    pub(super) absent: Term,
}

impl Store {
    #[inline]
    fn read_constraints(&self, record: Term) -> Constraints {
        let [atom_type, disequalities, absent] = self.heap.fields(record);
        Constraints { atom_type: AtomType::from_bits(atom_type.payload()), disequalities, absent }
    }

    #[inline]
    pub(super) fn constraints_on(&self, variable: Term) -> Constraints {
        self.read_constraints(self.entry(variable))
    }

    #[inline]
    fn constrain(&mut self, variable: Term, constraints: Constraints) {
        let Constraints { atom_type, disequalities, absent } = constraints;
        let record = self.heap.record([Term::index(atom_type as u32), disequalities, absent]);
        self.set_entry(variable, record);
    }

    /// Ends an `==` whose parts have all `unified` or not: posts the constraints of each variable
    /// that it bound on the variable's value.
    #[inline]
    pub(crate) fn wake(&mut self, unified: bool) -> bool {
        if self.woken.is_empty() { unified } else { self.repost_woken(unified) }
    }

    fn repost_woken(&mut self, unified: bool) -> bool {
        let holds = unified
            && (0..self.woken.len()).all(|index| {
                let (record, value) = self.woken[index];
                self.repost(self.read_constraints(record), value)
            });
        self.woken.clear();
        holds
    }

    fn repost(&mut self, constraints: Constraints, value: Term) -> bool {
        (constraints.atom_type == AtomType::Any || self.require_type(constraints.atom_type, value))
            && self.all_items(constraints.absent, |store, absent| store.forbid(absent, value))
            && self.all_items(constraints.disequalities, |store, sides| {
                let [left, right] = store.heap.load(sides);
                store.separate(left, right)
            })
    }

    #[inline]
    fn all_items(
        &mut self,
        mut list: Term,
        mut holds: impl FnMut(&mut Self, Term) -> bool,
    ) -> bool {
        while list != Term::NIL {
            let [item, rest] = self.heap.load(list);
            if !self.tick() || !holds(self, item) {
                return false;
            }
            list = rest;
        }
        true
    }

    /// The goal `(symbolo term)`, `(numbero term)` or `(stringo term)`.
    pub(crate) fn require_type(&mut self, atom_type: AtomType, term: Term) -> bool {
        let term = self.walk(term);
        if !term.is_variable() {
            return term.atom_type() == atom_type;
        }
        let constraints = self.constraints_on(term);
        if constraints.atom_type != AtomType::Any {
            return constraints.atom_type == atom_type;
        }
        self.constrain(term, Constraints { atom_type, ..constraints });
        true
    }

    /// The goal `(=/= left right)`.
    #[inline]
    pub(crate) fn separate(&mut self, left: Term, right: Term) -> bool {
        let (left, right) = (self.walk(left), self.walk(right));
        left != right && (left.is_atom() && right.is_atom() || self.post_disequality(left, right))
    }

    fn post_disequality(&mut self, left: Term, right: Term) -> bool {
        let Some(sides) = self.solve_disequality(left, right) else { return true };
        let Some(&first) = self.trial.first() else { return false };
        self.wait_on(first.variable, sides);
        if first.value.is_variable() {
            self.wait_on(first.value, sides);
        }
        true
    }

    /// The bindings that would make the terms equal, as two sides to keep apart, or `None` if no
    /// bindings would. They are also left in `trial`.
    pub(super) fn solve_disequality(&mut self, left: Term, right: Term) -> Option<Term> {
        self.trial.clear();
        let unifiable = self.unify_on_trial(left, right);
        self.end_trial();
        if !unifiable {
            return None;
        }
        if let [only] = self.trial[..] {
            return Some(self.heap.cons(only.variable, only.value));
        }
        let variables = self.heap.list(self.trial.iter().map(|binding| binding.variable));
        let values = self.heap.list(self.trial.iter().map(|binding| binding.value));
        Some(self.heap.cons(variables, values))
    }

    fn wait_on(&mut self, variable: Term, sides: Term) {
        let constraints = self.constraints_on(variable);
        let disequalities = self.heap.cons(sides, constraints.disequalities);
        self.constrain(variable, Constraints { disequalities, ..constraints });
    }

    /// The goal `(absento absent term)`.
    pub(crate) fn forbid(&mut self, absent: Term, term: Term) -> bool {
        let absent = self.walk(absent);
        self.pending_targets.clear();
        let mut part = self.walk(term);
        loop {
            if part == absent || !(absent.is_atom() || self.separate(absent, part)) {
                return false;
            }
            if part.is_pair() {
                let [car, cdr] = self.heap.load(part);
                if !self.tick() {
                    return false;
                }
                self.pending_targets.push(cdr);
                part = self.walk(car);
                continue;
            }
            if part.is_variable() {
                self.record_absence(absent, part);
            }
            let Some(next) = self.pending_targets.pop() else { return true };
            part = self.walk(next);
        }
    }

    fn record_absence(&mut self, absent: Term, variable: Term) {
        let constraints = self.constraints_on(variable);
        if !self.heap.items(constraints.absent).any(|known| known == absent) {
            let absent = self.heap.cons(absent, constraints.absent);
            self.constrain(variable, Constraints { absent, ..constraints });
        }
    }
}
