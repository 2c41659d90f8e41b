//! How a candidate lies in the heap.

use crate::engine::store::{Heap, State, Term};

const FIXED_FIELDS: usize = 5;

/// The fields of a candidate's record, which never changes.
#[derive(Clone, Copy)]
pub(super) struct Parts<'a> {
    pub(super) state: State,
    /// What the candidate's group must determine: the query's term, or a list of its variables.
    pub(super) goal: Term,
    /// Suspensions, each labelled with its example.
    pub(super) constraints: &'a [Term],
}

impl<'a> Parts<'a> {
    pub(super) fn of(heap: &'a Heap, record: Term) -> Self {
        let [goal, state @ ..] = heap.fields::<FIXED_FIELDS>(record);
        Self {
            state: State::from_words(state),
            goal,
            constraints: heap.fields_after(record, FIXED_FIELDS),
        }
    }

    pub(super) fn write(self, heap: &mut Heap) -> Term {
        let [root, shift, next_number, first_private] = self.state.to_words();
        heap.record_with(
            [self.goal, root, shift, next_number, first_private],
            self.constraints.iter().copied(),
        )
    }
}
