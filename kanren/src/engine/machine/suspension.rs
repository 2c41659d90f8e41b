//! Puts a paused goal, or a whole paused branch, into the heap and takes it out again.

use super::{Live, Machine};
use crate::data::Atom;
use crate::engine::compile::{Code, SiteId};
use crate::engine::store::{Heap, State, Term};
use crate::engine::{Answer, Stop};

/// A place among a site's clauses: `next` is the first that is still to be tried. Unless that is the
/// very first, the clauses have been tested, and `live` holds those that remain.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub(crate) site: SiteId,
    pub(crate) next: u32,
    pub(crate) live: Live,
}

impl Position {
    pub(crate) fn start_of(site: SiteId) -> Self {
        Self { site, next: 0, live: Live::default() }
    }
}

/// A *suspension* is a goal that is paused at a site, without a state or a continuation: a record
/// of the site, a label of the caller's choosing, and the site's inputs.
impl Heap {
    pub(crate) fn suspension(&mut self, site: SiteId, label: u32, inputs: &[Term]) -> Term {
        self.record_with([Term::index(site), Term::index(label)], inputs.iter().copied())
    }

    pub(crate) fn site_and_label(&self, suspension: Term) -> (SiteId, u32) {
        let [site, label] = self.fields(suspension);
        (site.payload(), label.payload())
    }

    pub(crate) fn suspended_inputs(&self, suspension: Term) -> &[Term] {
        self.fields_after(suspension, 2)
    }
}

/// The fields of a *thread*, which is a paused branch, that come before the site's inputs.
const THREAD_FIELDS: usize = 10;

impl Machine {
    /// The goal that has reached `site`, as a suspension.
    pub(crate) fn suspend(&mut self, code: &Code, site: SiteId, label: u32) -> Term {
        let inputs = &code.sites[site as usize].inputs;
        self.give_cells(inputs);
        self.save([Term::index(site), Term::index(label)], inputs)
    }

    /// Loads a suspension's inputs, and returns its site.
    #[inline]
    pub(crate) fn load_suspension(&mut self, code: &Code, suspension: Term) -> SiteId {
        let (site, _) = self.store.heap.site_and_label(suspension);
        self.restore(suspension, 2, &code.sites[site as usize].inputs);
        site
    }

    /// The running branch, which has reached `position`, as a thread.
    #[inline]
    pub(crate) fn pause(&mut self, code: &Code, position: Position) -> Term {
        let [root, shift, next_number, first_private] = self.store.state.to_words();
        let Position { site, next, live } = position;
        let [site, next, stretch, clauses] =
            [site, next, live.stretch, live.clauses].map(Term::index);
        let fixed: [Term; THREAD_FIELDS] = [
            site,
            next,
            stretch,
            clauses,
            self.continuation,
            self.waiting,
            root,
            shift,
            next_number,
            first_private,
        ];
        self.save(fixed, &code.sites[position.site as usize].inputs)
    }

    /// Makes a thread the running branch. A thread is resumed at most once.
    #[inline]
    pub(crate) fn resume(&mut self, code: &Code, thread: Term) -> Position {
        let [site, next, stretch, clauses, continuation, waiting, state @ ..] =
            self.store.heap.fields::<THREAD_FIELDS>(thread);
        (self.continuation, self.waiting) = (continuation, waiting);
        self.store.resume(State::from_words(state));
        self.restore(thread, THREAD_FIELDS, &code.sites[site.address()].inputs);
        let live = Live { stretch: stretch.payload(), clauses: clauses.payload() };
        Position { site: site.payload(), next: next.payload(), live }
    }

    /// Numbers the running branch's variables from 0 again, so that a branch can run for ever.
    #[cold]
    pub(crate) fn renumber(&mut self, code: &Code, site: SiteId) {
        let inputs = &code.sites[site as usize].inputs;
        let branch = self.save([self.continuation, self.waiting], inputs);
        let (branch, variable_count) = self.store.transplant(branch, 0);
        [self.continuation, self.waiting] = self.store.heap.fields(branch);
        self.restore(branch, 2, inputs);
        self.store.resume(State::new(variable_count));
    }

    /// Runs the waiting primitives whose inputs have become ground, and says whether all held.
    /// The registers that `site` needs are kept.
    #[cold]
    pub(crate) fn retry_waiting(&mut self, code: &Code, site: SiteId) -> bool {
        let inputs = &code.sites[site as usize].inputs;
        let registers = self.save([], inputs);
        let mut waiting: Vec<Term> = self.store.heap.items(self.waiting).collect();
        let mut index = waiting.len();
        while index > 0 && self.store.tick() {
            index -= 1;
            let primitive = self.load_suspension(code, waiting[index]);
            match self.apply_primitive(code, primitive) {
                Some(false) => return false,
                Some(true) => {
                    waiting.remove(index);
                    index = waiting.len();
                }
                None => {}
            }
        }
        self.waiting = self.store.heap.list(waiting.into_iter());
        self.restore(registers, 0, inputs);
        true
    }

    /// The answer that `term` is in the running branch, with the goals that are still `suspended`.
    pub(crate) fn reify(
        &mut self,
        code: &Code,
        term: Term,
        suspended: &[Term],
    ) -> Result<Answer, Stop> {
        let heap = &mut self.store.heap;
        let calls = suspended.iter().map(|&suspension| {
            let site = &code.sites[heap.site_and_label(suspension).0 as usize];
            let name = site.primitive.as_ref().map_or(&site.name, |primitive| &primitive.name);
            let name = heap.atoms.intern(&Atom::Symbol(name.clone()));
            let call = [&[name], heap.suspended_inputs(suspension)].concat();
            heap.list(call.into_iter())
        });
        let calls: Vec<Term> = calls.collect();
        self.store.reify(term, &calls)
    }
}
