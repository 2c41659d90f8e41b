//! Unification with the occurs check: for real, on trial, or only as a comparison.

use super::heap::UNCONSTRAINED;
use super::{Store, Tag, Term};

/// How many nested lists a search for variables visits before it starts to remember them. Each
/// closure in an interpreter's scope holds all earlier ones, so n of them would take 2^n visits.
const VISITS_UNREMEMBERED: usize = 1 << 14;

/// What unification does on meeting an unbound variable.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// Bind it, and queue its constraints for [`Store::wake`].
    Commit,
    /// Bind it until [`Store::end_trial`], ignoring its constraints.
    Trial,
    /// Fail.
    Compare,
}

/// A binding made on trial, written straight into the variable's cell over `displaced`.
#[derive(Clone, Copy)]
pub(super) struct TrialBinding {
    pub(super) variable: Term,
    pub(super) value: Term,
    displaced: Term,
}

impl Store {
    /// The goal `(== left right)`. After a failure the state must be discarded.
    #[inline]
    pub(crate) fn equate(&mut self, left: Term, right: Term) -> bool {
        let unified = self.unify(left, right);
        self.wake(unified)
    }

    /// One part of an `==`, which [`Store::wake`] must end.
    #[inline]
    pub(crate) fn unify(&mut self, left: Term, right: Term) -> bool {
        self.unify_as(Mode::Commit, left, right)
    }

    pub(super) fn unify_on_trial(&mut self, left: Term, right: Term) -> bool {
        self.unify_as(Mode::Trial, left, right)
    }

    /// Whether the terms are equal as they stand.
    pub(super) fn identical(&mut self, left: Term, right: Term) -> bool {
        self.unify_as(Mode::Compare, left, right)
    }

    /// Takes back the bindings made on trial, and leaves them listed until the next trial begins.
    pub(super) fn end_trial(&mut self) {
        for binding in &self.trial {
            self.heap.words[binding.variable.address()] = binding.displaced;
        }
    }

    #[inline(always)]
    fn unify_as(&mut self, mode: Mode, left: Term, right: Term) -> bool {
        let (left, right) = (self.walk(left), self.walk(right));
        if left == right {
            true
        } else if !(left.is_pair() && right.is_pair()) {
            self.unify_leaves(mode, left, right)
        } else if mode == Mode::Commit {
            self.commit_pairs(left, right)
        } else {
            self.unify_pairs(mode, left, right)
        }
    }

    /// Most unifications of pairs fail, and a binding on trial is far cheaper than one in a trie.
    fn commit_pairs(&mut self, left: Term, right: Term) -> bool {
        self.trial.clear();
        let unified = self.unify_pairs(Mode::Trial, left, right);
        self.end_trial();
        if unified {
            for index in 0..self.trial.len() {
                let TrialBinding { variable, value, .. } = self.trial[index];
                self.bind(variable, value);
            }
        }
        unified
    }

    fn unify_pairs(&mut self, mode: Mode, mut left: Term, mut right: Term) -> bool {
        self.pending_cdrs.clear();
        loop {
            if left == right {
            } else if left.is_pair() && right.is_pair() {
                let ([left_car, left_cdr], [right_car, right_cdr]) =
                    (self.heap.load(left), self.heap.load(right));
                if !self.tick() {
                    return false;
                }
                (left, right) = (self.walk(left_car), self.walk(right_car));
                if left != right && left.is_pair() && right.is_pair() {
                    self.pending_cdrs.push((left_cdr, right_cdr));
                } else if left == right || self.unify_leaves(mode, left, right) {
                    (left, right) = (self.walk(left_cdr), self.walk(right_cdr));
                } else {
                    return false;
                }
                continue;
            } else if !self.unify_leaves(mode, left, right) {
                return false;
            }
            let Some((left_cdr, right_cdr)) = self.pending_cdrs.pop() else { return true };
            (left, right) = (self.walk(left_cdr), self.walk(right_cdr));
        }
    }

    /// Unifies walked terms that differ and are not both pairs.
    #[inline(always)]
    fn unify_leaves(&mut self, mode: Mode, left: Term, right: Term) -> bool {
        let (variable, value) = match (left.is_variable(), right.is_variable()) {
            (false, false) => return false,
            (true, true) if self.heap.number_of(left) < self.heap.number_of(right) => (right, left),
            (true, _) => (left, right),
            (false, true) => (right, left),
        };
        if mode == Mode::Compare || (value.is(Tag::Pair) && self.occurs(variable, value)) {
            return false;
        }
        if mode == Mode::Commit {
            self.bind(variable, value);
        } else {
            let displaced = std::mem::replace(&mut self.heap.words[variable.address()], value);
            self.trial.push(TrialBinding { variable, value, displaced });
        }
        true
    }

    /// Binds an unbound variable to a term that it does not occur in. [`Store::wake`] must follow.
    #[inline]
    pub(crate) fn bind(&mut self, variable: Term, value: Term) {
        let constraints = self.set_entry(variable, value);
        if constraints != UNCONSTRAINED {
            self.woken.push((constraints, value));
        }
    }

    /// Whether an unbound variable occurs in `term`.
    pub(crate) fn occurs(&mut self, variable: Term, term: Term) -> bool {
        self.any_variable(term, |found| found == variable)
    }

    /// Whether `wanted` holds of any unbound variable in `term`.
    #[inline]
    pub(crate) fn any_variable(&mut self, term: Term, wanted: impl Fn(Term) -> bool) -> bool {
        self.pending_parts.clear();
        let (mut part, mut visits) = (term, 0);
        loop {
            part = self.walk(part);
            if part.is(Tag::Pair) {
                let [car, cdr] = self.heap.load(part);
                if !self.tick() {
                    return true;
                }
                let car = self.walk(car);
                if car.is(Tag::Pair) {
                    self.pending_parts.push(car);
                } else if car.is_variable() && wanted(car) {
                    return true;
                }
                part = cdr;
            } else if part.is_variable() && wanted(part) {
                return true;
            } else if let Some(next) = self.pending_parts.pop() {
                visits += 1;
                let is_new = visits < VISITS_UNREMEMBERED || self.is_first_visit(next, visits);
                part = if is_new { next } else { Term::NIL };
            } else {
                return false;
            }
        }
    }

    #[cold]
    fn is_first_visit(&mut self, list: Term, visits: usize) -> bool {
        if visits == VISITS_UNREMEMBERED {
            self.visited_parts.clear();
        }
        self.visited_parts.insert(list)
    }
}
