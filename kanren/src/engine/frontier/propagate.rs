//! Unfolds pending constraints: one by choice, and then all that have no choice left.

use smallvec::SmallVec;

use crate::data::Primitive;
use crate::engine::Stop;
use crate::engine::compile::Code;
use crate::engine::machine::{Event, Machine};
use crate::engine::store::Term;

/// Propagation stops after this many unfoldings, plus some for each constraint, since a determinate
/// goal may run for ever. What is left is then unfolded by steps of the search.
pub(super) const UNFOLDINGS: usize = 2048;
const UNFOLDINGS_PER_CONSTRAINT: usize = 64;
/// It also stops once it has added this many constraints. Each earns more unfoldings at the next
/// step, so a goal that forks for ever would otherwise fill the memory within a few steps.
const MAX_GROWTH: usize = 1024;
/// A goal that builds an ever larger term makes each occurs check longer than the last. So after
/// this many unfoldings, propagation also stops once it has spent this much fuel.
const SURE_UNFOLDINGS: usize = 256;
const MAX_FUEL: i64 = 1 << 18;

/// A constraint with more clauses than this left by its pre-tests is taken to be open untried. Its
/// hole is almost always unbound, and trials would take most of a step's time to confirm that.
const MAX_TRIED: usize = 4;

enum Viability {
    Impossible,
    Determinate(usize),
    Open,
}

/// Works on the machine's current state, whose continuation must be the last frame.
pub(super) struct Propagator<'a> {
    pub(super) code: &'a Code,
    pub(super) machine: &'a mut Machine,
    /// Counts the constraints that propagation unfolds.
    pub(super) unfoldings: &'a mut usize,
}

impl Propagator<'_> {
    /// Runs one clause of a constraint up to its `conde`s, and adds those to `pending`.
    pub(super) fn unfold(
        &mut self,
        constraint: Term,
        clause: usize,
        pending: &mut Vec<Term>,
    ) -> bool {
        let (_, example) = self.machine.store.heap.site_and_label(constraint);
        let site = self.machine.load_suspension(self.code, constraint);
        let last_frame = self.machine.continuation;
        let mut block = self.code.sites[site as usize].clauses[clause].block;
        let store = &mut self.machine.store;
        if store.meter.spend() && store.refuel_in_place().is_err() {
            return false;
        }
        loop {
            match self.machine.run(self.code, block, 0) {
                Event::Succeeded => return true,
                Event::Failed => {
                    self.machine.continuation = last_frame;
                    return false;
                }
                Event::Host(_) | Event::Commit { .. } => {
                    self.machine.store.meter.halt(Stop::NotFirstOrder);
                    return false;
                }
                Event::Choice(site) | Event::OutOfFuel(site) | Event::Blocked(site) => {
                    pending.push(self.machine.suspend(self.code, site, example));
                    block = Code::SUCCEED;
                }
            }
        }
    }

    /// Unfolds each constraint that has one viable clause, in place, until none has. Returns
    /// `false` if one has no viable clause.
    pub(super) fn propagate(&mut self, constraints: &mut Vec<Term>) -> bool {
        let mut budget = UNFOLDINGS + UNFOLDINGS_PER_CONSTRAINT * constraints.len();
        let most_constraints = constraints.len() + MAX_GROWTH;
        let (first_unfolding, fuel_before) = (*self.unfoldings, self.machine.store.meter.spent());
        let mut unseen = Vec::with_capacity(constraints.len());
        // Whether a constraint was last tested before the latest unfolding.
        let mut stale = true;
        while std::mem::take(&mut stale) && budget > 0 {
            unseen.extend(constraints.drain(..).rev());
            while let Some(constraint) = unseen.pop() {
                let viability =
                    if budget == 0 { Viability::Open } else { self.viability(constraint) };
                match viability {
                    Viability::Impossible => return false,
                    Viability::Open => constraints.push(constraint),
                    Viability::Determinate(clause) => {
                        let first_new = unseen.len();
                        if !self.unfold(constraint, clause, &mut unseen) {
                            return false;
                        }
                        *self.unfoldings = self.unfoldings.saturating_add(1);
                        unseen[first_new..].reverse();
                        let has_room = constraints.len() + unseen.len() < most_constraints;
                        budget = if has_room { budget - 1 } else { 0 };
                        if *self.unfoldings - first_unfolding > SURE_UNFOLDINGS
                            && self.machine.store.meter.spent() - fuel_before > MAX_FUEL
                        {
                            // It has cost as much as all its budget, and is priced so.
                            *self.unfoldings += std::mem::take(&mut budget);
                        }
                        stale = !constraints.is_empty();
                    }
                }
            }
        }
        true
    }

    fn viability(&mut self, constraint: Term) -> Viability {
        if self.is_oracle(constraint) || self.is_blocked(constraint) {
            return Viability::Open;
        }
        let mut passing = self.passing_clauses(constraint);
        if (2..=MAX_TRIED).contains(&passing.len()) {
            let mut viable = 0;
            passing.retain(|&mut clause| {
                let keep = viable < 2 && self.holds_on_trial(constraint, clause);
                viable += usize::from(keep);
                keep
            });
        }
        match passing[..] {
            [] => Viability::Impossible,
            [clause] => Viability::Determinate(clause),
            _ => Viability::Open,
        }
    }

    /// The goal that Rust answers, if the constraint is one.
    pub(super) fn primitive(&self, constraint: Term) -> Option<&Primitive> {
        let (site, _) = self.machine.store.heap.site_and_label(constraint);
        self.code.sites[site as usize].primitive.as_ref()
    }

    /// Whether the constraint is a goal that only a scorer can answer.
    pub(super) fn is_oracle(&self, constraint: Term) -> bool {
        self.primitive(constraint).is_some_and(Primitive::is_oracle)
    }

    /// Whether the constraint is a primitive whose inputs are not ground yet.
    pub(super) fn is_blocked(&mut self, constraint: Term) -> bool {
        let store = &mut self.machine.store;
        let site = &self.code.sites[store.heap.site_and_label(constraint).0 as usize];
        site.primitive.as_ref().is_some_and(|primitive| {
            (0..primitive.inputs as usize).any(|index| {
                store.any_variable(store.heap.suspended_inputs(constraint)[index], |_| true)
            })
        })
    }

    /// The clauses that pass the constraint's pre-tests.
    pub(super) fn passing_clauses(&mut self, constraint: Term) -> SmallVec<[usize; 16]> {
        let site = self.machine.load_suspension(self.code, constraint);
        let mut live = self.machine.live_clauses(self.code, site);
        std::iter::from_fn(|| self.machine.take_live(self.code, site, &mut live))
            .map(|clause| clause as usize)
            .collect()
    }

    fn holds_on_trial(&mut self, constraint: Term, clause: usize) -> bool {
        let before = self.machine.store.begin_excursion();
        let holds = self.unfold(constraint, clause, &mut Vec::new());
        self.machine.store.end_excursion(before);
        holds
    }
}
