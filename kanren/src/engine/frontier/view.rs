//! Read-only views of terms, constraints and candidates, for whatever steers a search.

use std::cell::RefCell;

use super::ground::{GroundId, GroundIds};
use super::record::Parts;
use crate::data::{Atom, Value, ValueBuilder};
use crate::engine::Relation;
use crate::engine::compile::{Code, SiteId};
use crate::engine::store::{Heap, State, Term};

/// A point in a relation at which a constraint can be pending: a `conde`, or a call not yet made.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    code: &'a Code,
    index: SiteId,
}

impl Relation {
    /// The points at which a constraint can be pending, in the order of [`Site::index`].
    pub fn sites(&self) -> impl ExactSizeIterator<Item = Site<'_>> {
        (0..self.0.sites.len() as u32).map(|index| Site::new(&self.0, index))
    }
}

impl<'a> Site<'a> {
    pub(super) fn new(code: &'a Code, index: SiteId) -> Self {
        Self { code, index }
    }

    /// The site's position in [`Relation::sites`](crate::Relation::sites).
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// `appendo` for that relation's first `conde`, `appendo#2` for its second, and `call appendo`
    /// for its entry.
    pub fn name(self) -> &'a str {
        &self.code.sites[self.index()].name
    }

    /// The clauses' names, such as `evalo/quote`. Each comes from the clause's own first goal, so
    /// it stays the same when other clauses are added.
    pub fn clauses(self) -> impl ExactSizeIterator<Item = &'a str> {
        self.code.sites[self.index()].clauses.iter().map(|clause| &*clause.name)
    }
}

/// What all views of one search share.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub(super) code: &'a Code,
    pub(super) heap: &'a Heap,
    pub(super) ground_ids: &'a RefCell<GroundIds>,
    pub(super) program: Term,
    pub(super) start: Term,
}

/// A partial program, with the constraints that are still pending on it.
pub struct CandidateView<'a> {
    pub(super) surroundings: Surroundings<'a>,
    pub(super) state: State,
    pub(super) constraints: &'a [Term],
}

impl<'a> CandidateView<'a> {
    pub(super) fn new(surroundings: Surroundings<'a>, record: Term) -> Self {
        let Parts { state, constraints, .. } = Parts::of(surroundings.heap, record);
        Self { surroundings, state, constraints }
    }

    /// The query's term. Parts that belong to other groups are shown as they were at the split.
    pub fn program(&self) -> TermView<'_> {
        self.term(self.surroundings.program)
    }

    /// The pending constraints, example by example and in source order.
    pub fn constraints(&self) -> impl ExactSizeIterator<Item = Constraint<'_>> {
        self.constraints.iter().map(|&suspension| Constraint { candidate: self, suspension })
    }

    /// The query's own calls, one for each example, with the partial program in them.
    pub fn calls(&self) -> impl ExactSizeIterator<Item = Constraint<'_>> {
        let calls = Parts::of(self.surroundings.heap, self.surroundings.start).constraints;
        calls.iter().map(|&suspension| Constraint { candidate: self, suspension })
    }

    fn term(&self, term: Term) -> TermView<'_> {
        TermView { candidate: self, term: self.state.walk(self.surroundings.heap, term) }
    }
}

/// A goal that waits at a [`Site`], such as `(evalo HOLE scope value)`.
#[derive(Clone, Copy)]
pub struct Constraint<'a> {
    candidate: &'a CandidateView<'a>,
    suspension: Term,
}

impl<'a> Constraint<'a> {
    /// Where the goal waits.
    pub fn site(self) -> Site<'a> {
        let Surroundings { code, heap, .. } = self.candidate.surroundings;
        Site::new(code, heap.site_and_label(self.suspension).0)
    }

    /// The index of the query's call that this constraint came from.
    pub fn example(self) -> usize {
        self.candidate.surroundings.heap.site_and_label(self.suspension).1 as usize
    }

    /// The values of the variables that the goal uses, in order of declaration.
    pub fn arguments(self) -> impl ExactSizeIterator<Item = TermView<'a>> {
        let inputs = self.candidate.surroundings.heap.suspended_inputs(self.suspension);
        inputs.iter().map(move |&input| self.candidate.term(input))
    }
}

/// A term, seen through one candidate's bindings.
#[derive(Clone, Copy)]
pub struct TermView<'a> {
    candidate: &'a CandidateView<'a>,
    term: Term,
}

/// The outermost layer of a term.
pub enum Shape<'a> {
    /// An atom, which [`TermView::as_atom`] gives.
    Atom,
    /// A car and a cdr.
    Pair(TermView<'a>, TermView<'a>),
    /// An unbound variable.
    Variable,
}

/// Tells terms apart by where they lie, for as long as their view lives. Atoms and variables are
/// equal exactly when their identities are, and equal pairs may have different ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity(Term);

impl<'a> TermView<'a> {
    /// The outermost layer.
    pub fn shape(self) -> Shape<'a> {
        if self.term.is_pair() {
            let [car, cdr] = self.candidate.surroundings.heap.load(self.term);
            Shape::Pair(self.candidate.term(car), self.candidate.term(cdr))
        } else if self.term.is_variable() {
            Shape::Variable
        } else {
            Shape::Atom
        }
    }

    /// The atom, if the term is one.
    pub fn as_atom(self) -> Option<Atom> {
        self.term.is_atom().then(|| self.candidate.surroundings.heap.atoms.resolve(self.term))
    }

    /// See [`Identity`].
    pub fn identity(self) -> Identity {
        Identity(self.term)
    }

    /// An id that equal terms share throughout one search, if the term was built without variables.
    /// One whose variables were bound afterwards has none.
    pub fn ground_id(self) -> Option<GroundId> {
        let Surroundings { heap, ground_ids, .. } = self.candidate.surroundings;
        self.term.is_ground().then(|| ground_ids.borrow_mut().id_of(heap, self.term))
    }

    /// An owned copy. A variable becomes an [`Atom::Unknown`] whose number is the same in all terms
    /// of this candidate. Returns `None` if there are more than `most_pairs` pairs.
    pub fn to_value(self, most_pairs: usize) -> Option<Value> {
        let (mut builder, mut pending, mut pairs) =
            (ValueBuilder::default(), vec![self], 0..most_pairs);
        while let Some(part) = pending.pop() {
            match part.shape() {
                Shape::Atom => builder.push(part.as_atom()?.into()),
                Shape::Variable => {
                    let number = self.candidate.surroundings.heap.number_of(part.term);
                    builder.push(Atom::Unknown(number).into());
                }
                Shape::Pair(car, cdr) => {
                    pairs.next()?;
                    builder.open_pair();
                    pending.extend([cdr, car]);
                }
            }
        }
        Some(builder.finish())
    }
}
