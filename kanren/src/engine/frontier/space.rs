//! The tree of candidates, for callers that choose their own way through it.

use std::cell::RefCell;
use std::sync::Arc;

use slotmap::SlotMap;

use super::choice::Choice;
use super::ground::GroundIds;
use super::groups::{independent_groups, variables_in};
use super::propagate::Propagator;
use super::record::Parts;
use super::view::{CandidateView, Surroundings};
use crate::data::Value;
use crate::engine::compile::Code;
use crate::engine::machine::Machine;
use crate::engine::store::Term;
use crate::engine::{Answer, Limits, Query, Relation, Stop};

slotmap::new_key_type! {
    struct Handle;
}

/// A partial program with its pending constraints, kept by a [`SearchSpace`] until it is released.
/// It means nothing to any other space.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Candidate(Handle);

/// The candidates of one query. Each has one child for every clause of its first constraint that
/// survives propagation. Candidates never change, so any can be expanded in any order.
///
/// Garbage is collected only on entry to a method. `young` lists the handles made since then.
pub struct SearchSpace {
    relation: Relation,
    machine: Machine,
    program: Term,
    /// The query's calls before any propagation.
    start: Term,
    records: SlotMap<Handle, Term>,
    young: Vec<Handle>,
    ground_ids: RefCell<GroundIds>,
    /// The constraints that propagation has unfolded since the latest choice began.
    unfoldings: usize,
    /// The memory that the owner of this space holds for it.
    pub(super) owner_bytes: usize,
}

impl SearchSpace {
    /// The space of `query`.
    pub fn new(query: &Query, limits: Limits) -> Self {
        let (mut store, program, calls) = query.instantiate(limits);
        // Among all programs some square in a loop, and that is no reason to give up the others.
        store.meter.outlives_overflow = true;
        let suspend = |(arguments, example): (&Vec<Term>, u32)| {
            store.heap.suspension(Code::ENTRY, example, arguments)
        };
        let constraints: Vec<Term> = calls.iter().zip(0..).map(suspend).collect();
        let start = Parts { state: store.state, goal: program, constraints: &constraints }
            .write(&mut store.heap);
        let mut machine = Machine::new(&query.relation.0, store);
        machine.continue_with_calls(Term::NIL, &[]);
        Self {
            relation: query.relation.clone(),
            machine,
            program,
            start,
            records: SlotMap::default(),
            young: Vec::new(),
            ground_ids: RefCell::default(),
            unfoldings: 0,
            owner_bytes: 0,
        }
    }

    /// The steps taken so far, one for each [`Self::choice`].
    pub fn steps(&self) -> u64 {
        self.machine.store.meter.steps()
    }

    /// How often a branch has been dropped because one of its integers grew too large.
    pub fn overflows(&self) -> u64 {
        self.machine.store.meter.overflows
    }

    /// The first candidate, or `None` if propagation alone refutes the query.
    pub fn root(&mut self) -> Result<Option<Candidate>, Stop> {
        let start = self.start();
        let root = self.settle(&start);
        self.release(start);
        root
    }

    /// Looks at a candidate.
    pub fn view(&self, candidate: &Candidate) -> Result<CandidateView<'_>, Stop> {
        self.status()?;
        Ok(CandidateView::new(self.surroundings(), self.records[candidate.0]))
    }

    /// The [`Site::index`](crate::Site::index) of the candidate's next constraint, without the cost
    /// of a [`Self::choice`].
    pub fn next_site(&mut self, candidate: &Candidate) -> Result<Option<usize>, Stop> {
        let record = self.enter(candidate)?;
        let next = self.focus(record).map(|focus| self.parts(record).constraints[focus]);
        self.checked(next.map(|next| self.machine.store.heap.site_and_label(next).0 as usize))
    }

    /// Takes a step: finds which clauses of the candidate's next constraint lead to a child.
    /// `None` means that nothing is left to expand, so the candidate has an [`Self::answer`].
    pub fn choice(&mut self, candidate: &Candidate) -> Result<Option<Choice<'_>>, Stop> {
        let record = self.enter(candidate)?;
        let Some(focus) = self.focus(record) else { return self.checked(None) };
        self.machine.store.meter.count_step()?;
        let constraint = self.parts(record).constraints[focus];
        let (site, _) = self.machine.store.heap.site_and_label(constraint);
        self.unfoldings = 0;
        let mut children = vec![None; self.relation.0.sites[site as usize].clauses.len()];
        for clause in self.propagator().passing_clauses(constraint) {
            children[clause] = self.expand(record, focus, clause);
        }
        self.status()?;
        Ok(Some(Choice::new(self.surroundings(), record, focus, children, self.unfoldings)))
    }

    /// The child for one clause of the candidate's next constraint, if it survives.
    pub fn child(
        &mut self,
        candidate: &Candidate,
        clause: usize,
    ) -> Result<Option<Candidate>, Stop> {
        let record = self.enter(candidate)?;
        let focus = self.focus(record).filter(|&focus| {
            let constraint = self.parts(record).constraints[focus];
            self.propagator().passing_clauses(constraint).contains(&clause)
        });
        let child = focus.and_then(|focus| self.expand(record, focus, clause));
        let child = child.map(|child| self.keep(child));
        self.checked(child)
    }

    /// One candidate for each group of constraints that shares no variable with the others. Empty
    /// if the constraints hang together.
    pub fn split(&mut self, candidate: &Candidate) -> Result<Vec<Candidate>, Stop> {
        let record = self.enter(candidate)?;
        let Parts { state, goal, constraints } = self.parts(record);
        let groups = independent_groups(&self.machine.store, goal, constraints);
        let parts = groups.into_iter().map(|group| {
            let heap = &mut self.machine.store.heap;
            let goal = heap.list(group.holes.into_iter());
            let record = Parts { state, goal, constraints: &group.constraints }.write(heap);
            self.keep(record)
        });
        Ok(parts.collect())
    }

    /// `whole`, completed by a finished descendant of each candidate that it was split into.
    pub fn join<'a>(
        &mut self,
        whole: &Candidate,
        finished: impl IntoIterator<Item = &'a Candidate>,
    ) -> Result<Candidate, Stop> {
        let record = self.enter(whole)?;
        let (goal, mut blocked) = (self.parts(record).goal, Vec::new());
        for part in finished {
            let Parts { state, goal: holes, constraints } = self.parts(self.records[part.0]);
            let results: Vec<Term> =
                self.machine.store.heap.items(holes).chain(constraints.iter().copied()).collect();
            let store = &mut self.machine.store;
            let (joined, results) = (store.state, store.heap.list(results.into_iter()));
            store.branch_from(state);
            let (copies, next_number) = store.transplant(results, joined.next_number);
            store.branch_from(joined);
            store.state.next_number = next_number;
            let holes: Vec<Term> = store.heap.items(holes).collect();
            let copies: Vec<Term> = store.heap.items(copies).collect();
            // The group has already checked the holes' own constraints.
            holes.iter().zip(&copies).for_each(|(&hole, &value)| _ = store.set_entry(hole, value));
            blocked.extend(&copies[holes.len()..]);
        }
        let joined = self.write(goal, &blocked);
        Ok(self.keep(joined))
    }

    /// Whether the query's term can still become `value`, as far as unification and the
    /// constraints on its variables tell.
    pub fn admits(&mut self, candidate: &Candidate, value: &Value) -> Result<bool, Stop> {
        self.enter(candidate)?;
        let store = &mut self.machine.store;
        let before = store.begin_excursion();
        let term = store.import_with_fresh_variables(value);
        let admitted = store.equate(self.program, term);
        store.end_excursion(before);
        self.checked(admitted)
    }

    /// The query's term in this candidate, with the constraints on its variables.
    pub fn answer(&mut self, candidate: &Candidate) -> Result<Answer, Stop> {
        let record = self.enter(candidate)?;
        let pending = self.parts(record).constraints.to_vec();
        self.machine.reify(&self.relation.0, self.program, &pending)
    }

    /// Frees a candidate. Its descendants do not need it.
    pub fn release(&mut self, candidate: Candidate) {
        self.records.remove(candidate.0);
    }

    /// The stop that has already happened, if any.
    pub(super) fn status(&self) -> Result<(), Stop> {
        self.machine.store.meter.status()
    }

    /// Fails if a candidate was dropped that might have had an answer.
    pub(super) fn check_nothing_lost(&self) -> Result<(), Stop> {
        self.machine.store.meter.check_nothing_lost()
    }

    /// Whether the candidate's next constraint is an oracle's.
    pub(super) fn awaits_oracle(&mut self, candidate: &Candidate) -> Result<bool, Stop> {
        let record = self.enter(candidate)?;
        let next = self.focus(record).map(|focus| self.parts(record).constraints[focus]);
        Ok(next.is_some_and(|next| self.propagator().is_oracle(next)))
    }

    /// Takes a step: the name and inputs of the oracle that the candidate awaits.
    pub(super) fn question(
        &mut self,
        candidate: &Candidate,
    ) -> Result<(Arc<str>, Vec<Value>), Stop> {
        let record = self.enter(candidate)?;
        self.machine.store.meter.count_step()?;
        let focus = self.focus(record).unwrap_or_default();
        let (constraint, store) = (self.parts(record).constraints[focus], &mut self.machine.store);
        let site = &self.relation.0.sites[store.heap.site_and_label(constraint).0 as usize];
        let name = site.primitive.as_ref().map_or(&site.name, |primitive| &primitive.name);
        let inputs = (0..site.inputs.len() - 1)
            .map(|index| store.export(store.heap.suspended_inputs(constraint)[index]));
        Ok((name.clone(), inputs.collect::<Result<_, _>>()?))
    }

    /// The child in which the oracle that the candidate awaits has given `value`, if it survives.
    pub(super) fn answered(
        &mut self,
        candidate: &Candidate,
        value: &Value,
    ) -> Result<Option<Candidate>, Stop> {
        let record = self.enter(candidate)?;
        let focus = self.focus(record).unwrap_or_default();
        let Parts { goal, constraints, .. } = self.parts(record);
        let mut others = constraints.to_vec();
        let (call, store) = (others.remove(focus), &mut self.machine.store);
        let output = store.heap.suspended_inputs(call).last().copied().unwrap_or(Term::NIL);
        let value = store.import_with_fresh_variables(value);
        let child = if store.equate(value, output) { self.propagated(goal, others) } else { None };
        let child = child.map(|child| self.keep(child));
        self.checked(child)
    }

    /// Takes a step without propagation: the children of the first constraint that is a primitive
    /// with its inputs, or a choice that mentions the query's term. `None` if there is none.
    pub(super) fn children_about_term(
        &mut self,
        candidate: &Candidate,
    ) -> Result<Option<Vec<Candidate>>, Stop> {
        let record = self.enter(candidate)?;
        let (constraints, about_term) =
            (self.parts(record).constraints.to_vec(), self.constraints_about_term(record));
        let mut propagator = self.propagator();
        let Some(focus) =
            constraints.iter().position(|&constraint| match propagator.primitive(constraint) {
                Some(_) => !propagator.is_blocked(constraint),
                None => about_term.contains(&constraint),
            })
        else {
            return self.checked(None);
        };
        self.machine.store.meter.count_step()?;
        let (goal, mut children) = (self.parts(record).goal, Vec::new());
        for clause in self.propagator().passing_clauses(constraints[focus]) {
            if let Some(pending) = self.unfolded(record, focus, clause) {
                let child = self.write(goal, &pending);
                children.push(self.keep(child));
            }
        }
        self.checked(Some(children))
    }

    /// The [`Self::answer`], without the constraints that do not mention the query's term.
    pub(super) fn answer_about_term(&mut self, candidate: &Candidate) -> Result<Answer, Stop> {
        let record = self.enter(candidate)?;
        let pending = self.constraints_about_term(record);
        self.machine.reify(&self.relation.0, self.program, &pending)
    }

    fn constraints_about_term(&mut self, record: Term) -> Vec<Term> {
        let mut constraints = self.parts(record).constraints.to_vec();
        let store = &mut self.machine.store;
        let holes = variables_in(store, self.program);
        constraints.retain(|&constraint| {
            let inputs = store.heap.suspended_inputs(constraint).to_vec();
            inputs.into_iter().any(|input| store.any_variable(input, |it| holes.contains(&it)))
        });
        constraints
    }

    pub(super) fn start(&mut self) -> Candidate {
        self.keep(self.start)
    }

    /// The candidate after propagation, if it survives.
    pub(super) fn settle(&mut self, candidate: &Candidate) -> Result<Option<Candidate>, Stop> {
        let record = self.enter(candidate)?;
        let Parts { goal, constraints, .. } = self.parts(record);
        let settled = self.propagated(goal, constraints.to_vec()).map(|record| self.keep(record));
        self.checked(settled)
    }

    /// The candidate without the constraints of one example, and not yet propagated.
    pub(super) fn without(
        &mut self,
        candidate: &Candidate,
        example: usize,
    ) -> Result<Candidate, Stop> {
        let record = self.enter(candidate)?;
        let Parts { goal, constraints, .. } = self.parts(record);
        let heap = &self.machine.store.heap;
        let others =
            constraints.iter().filter(|&&other| heap.site_and_label(other).1 as usize != example);
        let record = self.write(goal, &others.copied().collect::<Vec<_>>());
        Ok(self.keep(record))
    }

    /// Sees to the limits and the garbage, and branches from the candidate's state.
    fn enter(&mut self, candidate: &Candidate) -> Result<Term, Stop> {
        self.status()?;
        self.collect_if_due()?;
        let record = self.records[candidate.0];
        self.machine.store.branch_from(self.parts(record).state);
        self.machine.store.refuel_in_place().map(|()| record)
    }

    fn collect_if_due(&mut self) -> Result<(), Stop> {
        let handle_bytes = self.records.capacity() * 2 * size_of::<Term>();
        let other_bytes = self.owner_bytes + handle_bytes + self.ground_ids.get_mut().bytes();
        let collected = self.machine.store.collect_if_due(other_bytes, |tracer| {
            for root in [&mut self.program, &mut self.start, &mut self.machine.continuation] {
                tracer.trace(root);
            }
            if tracer.is_full() {
                return self.records.values_mut().for_each(|record| tracer.trace(record));
            }
            for &handle in &self.young {
                self.records.get_mut(handle).into_iter().for_each(|record| tracer.trace(record));
            }
        })?;
        if collected {
            self.young.clear();
            self.ground_ids.get_mut().forget_addresses();
        }
        Ok(())
    }

    /// The first constraint that does not wait for its inputs.
    fn focus(&mut self, record: Term) -> Option<usize> {
        (0..self.parts(record).constraints.len()).find(|&index| {
            let constraint = self.parts(record).constraints[index];
            !self.propagator().is_blocked(constraint)
        })
    }

    fn expand(&mut self, record: Term, focus: usize, clause: usize) -> Option<Term> {
        let pending = self.unfolded(record, focus, clause)?;
        self.propagated(self.parts(record).goal, pending)
    }

    /// The constraints that are left once one has taken a clause, in the state that this leads to.
    fn unfolded(&mut self, record: Term, focus: usize, clause: usize) -> Option<Vec<Term>> {
        let Parts { state, constraints, .. } = self.parts(record);
        let (mut pending, constraint) = (constraints[..focus].to_vec(), constraints[focus]);
        self.machine.store.branch_from(state);
        self.propagator().unfold(constraint, clause, &mut pending).then_some(())?;
        pending.extend(&self.parts(record).constraints[focus + 1..]);
        Some(pending)
    }

    fn propagated(&mut self, goal: Term, mut constraints: Vec<Term>) -> Option<Term> {
        self.propagator().propagate(&mut constraints).then(|| self.write(goal, &constraints))
    }

    /// A candidate record for the current state.
    fn write(&mut self, goal: Term, constraints: &[Term]) -> Term {
        let store = &mut self.machine.store;
        Parts { state: store.state, goal, constraints }.write(&mut store.heap)
    }

    fn keep(&mut self, record: Term) -> Candidate {
        let handle = self.records.insert(record);
        self.young.push(handle);
        Candidate(handle)
    }

    /// A result counts only if no traversal was cut short on the way to it.
    fn checked<T>(&self, result: T) -> Result<T, Stop> {
        self.status().map(|()| result)
    }

    fn parts(&self, record: Term) -> Parts<'_> {
        Parts::of(&self.machine.store.heap, record)
    }

    fn propagator(&mut self) -> Propagator<'_> {
        Propagator {
            code: &self.relation.0,
            machine: &mut self.machine,
            unfoldings: &mut self.unfoldings,
        }
    }

    fn surroundings(&self) -> Surroundings<'_> {
        let (code, heap) = (&*self.relation.0, &self.machine.store.heap);
        Surroundings {
            code,
            heap,
            ground_ids: &self.ground_ids,
            program: self.program,
            start: self.start,
        }
    }
}
