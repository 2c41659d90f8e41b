//! miniKanren's own search, which gives answers in the same order as faster-miniKanren.

mod commit;
mod scheduler;
mod stream;

use scheduler::Scheduler;
use stream::{Head, Stream};

use super::{Answer, Limits, Query, Relation, Stop};
use crate::engine::compile::{Code, SiteId};
use crate::engine::machine::{Machine, Position};
use crate::engine::store::{Store, Term};

/// A batch is at most this fraction of the pauses so far, which bounds the work done past the last
/// answer that is wanted.
const BATCH_DIVISOR: u64 = 8;
const MAX_BATCH: u32 = 1 << 26;

/// What comes next in a search.
pub(crate) enum Front {
    Answer(Answer),
    End,
    /// The machine stands at a host goal with this many arguments, until [`Interleaving::go_on`].
    Host {
        arity: usize,
    },
}

/// The search for a query's answers. It must not be used after a [`Stop`].
pub(crate) struct Interleaving {
    relation: Relation,
    scheduler: Scheduler,
    stream: Stream,
    pauses: u64,
    batch: u32,
}

impl Interleaving {
    pub(crate) fn new(query: &Query, limits: Limits) -> Self {
        let (store, term, calls) = query.instantiate(limits);
        Self::starting_from(&query.relation, store, term, &calls)
    }

    fn starting_from(relation: &Relation, store: Store, term: Term, calls: &[Vec<Term>]) -> Self {
        let code = &relation.0;
        let mut machine = Machine::new(code, store);
        machine.continue_with_calls(term, calls);
        let start = machine.pause(code, Position::start_of(Code::SUCCEED));
        Self {
            relation: relation.clone(),
            scheduler: Scheduler::new(machine),
            stream: Stream::of(Head::Thread(start)),
            pauses: 0,
            batch: 1,
        }
    }

    /// The steps taken so far.
    pub(crate) fn steps(&self) -> u64 {
        self.scheduler.machine.store.meter.steps()
    }

    /// The memory in use, with room to grow.
    pub(crate) fn bytes(&self) -> usize {
        let heap = self.scheduler.machine.store.heap.top() * size_of::<Term>();
        2 * (size_of::<Self>() + heap + self.scheduler.nodes.bytes()) + self.relation.0.bytes()
    }

    pub(crate) fn machine(&mut self) -> &mut Machine {
        &mut self.scheduler.machine
    }

    /// Lets the branch that stands at a host goal go on with a call.
    pub(crate) fn go_on(&mut self, relation: SiteId, arguments: &[Term]) {
        let machine = &mut self.scheduler.machine;
        machine.set_arguments(arguments);
        let thread = machine.pause(&self.relation.0, Position::start_of(relation));
        self.stream = Stream::of(Head::Thread(thread));
    }

    pub(crate) fn next_front(&mut self) -> Result<Front, Stop> {
        loop {
            let stream = std::mem::replace(&mut self.stream, Stream::EMPTY);
            let Stream { delay, head } =
                self.scheduler.advance(&self.relation.0, stream, self.batch)?;
            if let Some(site) = self.scheduler.host_goal {
                return Ok(Front::Host {
                    arity: self.relation.0.sites[site as usize].inputs.len(),
                });
            }
            self.resize_batch(delay);
            match head {
                Head::End => return Ok(Front::End),
                Head::Answer(id) if self.scheduler.nodes.depth(id) == 0 => {
                    let node = self.scheduler.nodes.take(id);
                    self.stream = node.second;
                    if let Head::Thread(thread) = node.first.head
                        && let Some(answer) = self.reify(thread)?
                    {
                        return Ok(Front::Answer(answer));
                    }
                }
                _ => self.stream = Stream::of(head),
            }
        }
    }

    fn resize_batch(&mut self, pauses: u32) {
        self.pauses += u64::from(pauses);
        let most = (self.pauses / BATCH_DIVISOR).clamp(1, MAX_BATCH.into()) as u32;
        let is_stepwise = self.scheduler.strained || !self.relation.is_first_order();
        self.batch = if is_stepwise { 1 } else { most.min(self.batch * 2) };
    }

    /// The answer in a thread that has finished, unless a primitive that waited now fails it.
    fn reify(&mut self, thread: Term) -> Result<Option<Answer>, Stop> {
        let (code, machine) = (&self.relation.0, &mut self.scheduler.machine);
        machine.resume(code, thread);
        if !machine.retry_waiting(code, Code::SUCCEED) {
            return machine.store.meter.status().map(|()| None);
        }
        let mut waiting: Vec<Term> = machine.store.heap.items(machine.waiting).collect();
        waiting.reverse();
        machine.reify(code, machine.query_term(), &waiting).map(Some)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::store::State;
    use crate::{Program, Source};

    /// The answers to the `run` in `text`, in a branch that has declared `declared` variables.
    fn answers_after(declared: u32, text: &str) -> Vec<String> {
        let run = Program::new().load(&Source::new("test", text)).unwrap().remove(0);
        let (mut store, term, calls) = run.query.instantiate(Limits::default());
        store.state.next_number += declared;
        let mut search = Interleaving::starting_from(&run.query.relation, store, term, &calls);
        let next = || match search.next_front().unwrap() {
            Front::Answer(answer) => Some(answer.to_string()),
            _ => None,
        };
        std::iter::from_fn(next).collect()
    }

    #[test]
    fn renumbering_at_any_point_changes_no_answer() {
        let text = "
            (defrel (sameo x y) (conde ((== x y)) ((symbolo x) (=/= x y))))
            (run* (q r)
              (fresh (a late b c)
                (=/= (list b c) (list a b)) (absento a r)
                (sameo q (list a b))
                (fresh (d e) (sameo e d) (sameo d c) (fresh (f) (sameo f e)))
                (conde ((=/= (list late b) (list a late)) (== r (list late c))) ((== r c)))))";
        let expected = answers_after(0, text);
        assert!(expected.len() > 16);
        for room in 0..12 {
            assert_eq!(answers_after(State::CROWDED - room, text), expected);
        }
    }

    #[test]
    fn a_branch_can_declare_more_variables_than_there_are_numbers() {
        let unused: String = (0..20_000).map(|index| format!("x{index} ")).collect();
        let text = format!(
            "(defrel (walko list)
               (conde
                 ((== list '()))
                 ((fresh ({unused} rest) (== list (cons 0 rest)) (walko rest)))))
             (run* (q) (walko '({})) (fresh (a b) (=/= (list q a) (list a b)) (== q b)))",
            "0 ".repeat(Term::PAYLOAD_LIMIT as usize / 20_000 + 1),
        );
        assert_eq!(answers_after(0, &text), ["_.0"]);
    }
}
