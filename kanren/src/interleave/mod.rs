//! miniKanren's own search, which gives answers in the same order as faster-miniKanren.

mod scheduler;
mod stream;

use scheduler::Scheduler;
use stream::{Head, Stream};

use crate::answer::Answer;
use crate::compile::Code;
use crate::limits::{Limits, Stop};
use crate::machine::{Machine, Position};
use crate::query::{Query, Relation};
use crate::store::Term;

/// A batch is at most this fraction of the pauses so far, which bounds the work done past the last
/// answer that is wanted.
const BATCH_DIVISOR: u64 = 16;
const MAX_BATCH: u32 = 1 << 26;

/// The answers to a query, found on demand. After a [`Stop`] the iterator ends.
pub struct Answers {
    relation: Relation,
    scheduler: Scheduler,
    stream: Stream,
    pauses: u64,
    batch: u32,
}

impl Answers {
    pub(crate) fn new(query: &Query, limits: Limits) -> Self {
        let (store, term, calls) = query.instantiate(limits);
        let code = &query.relation.0;
        let mut machine = Machine::new(code, store);
        machine.continue_with_calls(term, &calls);
        let start = machine.pause(code, Position::start_of(Code::SUCCEED));
        Self {
            relation: query.relation.clone(),
            scheduler: Scheduler::new(machine),
            stream: Stream::of(Head::Thread(start)),
            pauses: 0,
            batch: 1,
        }
    }

    /// The steps taken so far.
    pub fn steps(&self) -> u64 {
        self.scheduler.machine.store.meter.steps()
    }

    fn next_answer(&mut self) -> Result<Option<Answer>, Stop> {
        loop {
            let stream = std::mem::replace(&mut self.stream, Stream::EMPTY);
            let Stream { delay, head } =
                self.scheduler.advance(&self.relation.0, stream, self.batch)?;
            self.resize_batch(delay);
            match head {
                Head::End => return Ok(None),
                Head::Answer(id) if self.scheduler.nodes.depth(id) == 0 => {
                    let node = self.scheduler.nodes.take(id);
                    self.stream = node.second;
                    if let Head::Thread(thread) = node.first.head
                        && let Some(answer) = self.reify(thread)?
                    {
                        return Ok(Some(answer));
                    }
                }
                _ => self.stream = Stream::of(head),
            }
        }
    }

    fn resize_batch(&mut self, pauses: u32) {
        self.pauses += u64::from(pauses);
        let most = (self.pauses / BATCH_DIVISOR).clamp(1, MAX_BATCH.into()) as u32;
        self.batch = if self.scheduler.strained { 1 } else { most.min(self.batch * 2) };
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

impl Iterator for Answers {
    type Item = Result<Answer, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.next_answer();
        if next.is_err() {
            self.stream = Stream::EMPTY;
        }
        next.transpose()
    }
}
