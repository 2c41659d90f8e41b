//! `conda` and `condu`: a stream that stands or falls with its first answer.

use super::scheduler::{Ancestor, Scheduler};
use super::stream::{Head, Node, Stream};
use crate::engine::compile::{BlockId, Code, SiteId};
use crate::engine::machine::{Live, Position};

impl Scheduler {
    /// Makes the running branch a test, and returns the block that it goes on with.
    #[cold]
    pub(super) fn begin_test(&mut self, code: &Code, site: SiteId, once: bool) -> BlockId {
        self.machine.store.branch();
        let frame = self.machine.drop_frame();
        let live = Live { stretch: 0, clauses: 0b10 };
        let otherwise = self.machine.pause(code, Position { site, next: 1, live });
        self.machine.continuation = frame;
        let delay = std::mem::take(&mut self.machine.pauses);
        self.enter_test(delay, Stream::of(Head::Thread(otherwise)), self.machine.depth(), once);
        code.sites[site as usize].clauses[0].block
    }

    #[cold]
    pub(super) fn resume_test(&mut self, stream: Stream) -> Stream {
        let (Head::Test(id) | Head::TestOnce(id)) = stream.head else { return stream };
        let Node { first, second, depth } = self.nodes.take(id);
        self.enter_test(stream.delay, second, depth, matches!(stream.head, Head::TestOnce(_)));
        first
    }

    fn enter_test(&mut self, delay: u32, other: Stream, depth: u32, once: bool) {
        let (target, test) = (self.target, Some(once));
        self.ancestors.push(Ancestor { delay, target, depth, other, other_is_first: false, test });
        (self.target, self.floor) = (target.saturating_sub(delay), depth);
    }

    /// What the last ancestor comes to, now that its test is `stream`.
    #[cold]
    pub(super) fn leave_test(&mut self, stream: Stream, once: bool) -> Stream {
        let Some(&Ancestor { delay, depth, other, .. }) = self.ancestors.last() else {
            return stream;
        };
        self.leave_merge();
        let head = match stream.head {
            Head::End => other.head,
            Head::Answer(id) if once && self.nodes.depth(id) <= depth => {
                let answer = self.nodes.take(id);
                self.nodes.discard(answer.second);
                Head::Answer(self.nodes.add(Node { second: Stream::EMPTY, ..answer }))
            }
            Head::Answer(id) if self.nodes.depth(id) <= depth => stream.head,
            undecided => {
                let id =
                    self.nodes.add(Node { first: Stream::of(undecided), second: other, depth });
                if once { Head::TestOnce(id) } else { Head::Test(id) }
            }
        };
        Stream { head, ..stream }.delayed(delay)
    }
}
