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
use crate::store::{Store, Term};

/// A batch is at most this fraction of the pauses so far, which bounds the work done past the last
/// answer that is wanted.
const BATCH_DIVISOR: u64 = 8;
const MAX_BATCH: u32 = 1 << 26;

/// The answers to a query, found on demand. After a [`Stop`] the iterator ends.
pub struct Answers {
    relation: Relation,
    scheduler: Scheduler,
    stream: Stream,
    pauses: u64,
    batch: u32,
    has_stopped: bool,
}

impl Answers {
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
            has_stopped: false,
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
        // A stop leaves the scheduler in the middle of its work, and maybe of a collection.
        if self.has_stopped {
            return None;
        }
        let next = self.next_answer();
        self.has_stopped = next.is_err();
        next.transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::State;
    use crate::{Program, Source};

    /// The answers to the `run` in `text`, in a branch that has declared `declared` variables.
    fn answers_after(declared: u32, text: &str) -> Vec<String> {
        let run = Program::new().load(&Source::new("test", text)).unwrap().remove(0);
        let (mut store, term, calls) = run.query.instantiate(Limits::default());
        store.state.next_number += declared;
        let answers = Answers::starting_from(&run.query.relation, store, term, &calls);
        answers.map(|answer| answer.unwrap().to_string()).collect()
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
