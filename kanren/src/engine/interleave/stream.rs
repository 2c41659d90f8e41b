//! miniKanren's streams, as data.
//!
//! A stream is a sequence of pauses and answers. `mplus` alternates between two of them, an element
//! at a time, and `bind` replaces each answer by `mplus` of the next goal's stream and the rest.
//! Since that is all there is to the order of answers, pauses can be counted instead of taken.

use crate::engine::store::{Term, Tracer};

/// `delay` pauses, and then whatever `head` gives.
#[derive(Clone, Copy)]
pub(super) struct Stream {
    pub(super) delay: u32,
    pub(super) head: Head,
}

#[derive(Clone, Copy)]
pub(super) enum Head {
    End,
    /// What a paused branch gives when it runs.
    Thread(Term),
    /// The node's streams in turn, starting with its first.
    Merge(NodeId),
    /// An answer, which is the thread in the node's first stream, and then its second stream.
    Answer(NodeId),
    /// The node's first stream if that has an answer, and otherwise its pauses and then the second.
    Test(NodeId),
    /// The same, but with no more than the first stream's first answer.
    TestOnce(NodeId),
}

pub(super) type NodeId = u32;

/// Two streams, whose answers have continuations of this `depth`.
///
/// There is no node for `bind`: one stands wherever the depth drops between a node and its parent.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) first: Stream,
    pub(super) second: Stream,
    pub(super) depth: u32,
}

impl Stream {
    pub(super) const EMPTY: Self = Self::pauses(0);

    pub(super) const fn pauses(delay: u32) -> Self {
        Self { delay, head: Head::End }
    }

    pub(super) fn of(head: Head) -> Self {
        Self { delay: 0, head }
    }

    #[inline]
    pub(super) fn delayed(self, delay: u32) -> Self {
        Self { delay: self.delay.saturating_add(delay), head: self.head }
    }

    pub(super) fn trace(&mut self, tracer: &mut Tracer<'_>) {
        if let Head::Thread(thread) = &mut self.head {
            tracer.trace(thread);
        }
    }
}

/// The nodes of one search's streams. Each belongs to one stream, and a free one holds no thread.
/// `written` lists, once each, the nodes that have been filled since the last collection.
#[derive(Default)]
pub(super) struct Nodes {
    nodes: Vec<(Node, bool)>,
    free: Vec<NodeId>,
    written: Vec<NodeId>,
}

impl Nodes {
    #[inline]
    pub(super) fn add(&mut self, node: Node) -> NodeId {
        let Some(id) = self.free.pop() else {
            self.written.push(self.nodes.len() as NodeId);
            self.nodes.push((node, true));
            return self.nodes.len() as NodeId - 1;
        };
        let (slot, is_written) = &mut self.nodes[id as usize];
        *slot = node;
        if !std::mem::replace(is_written, true) {
            self.written.push(id);
        }
        id
    }

    #[inline]
    pub(super) fn take(&mut self, id: NodeId) -> Node {
        self.free.push(id);
        let slot = &mut self.nodes[id as usize].0;
        let node = *slot;
        (slot.first.head, slot.second.head) = (Head::End, Head::End);
        node
    }

    #[inline]
    pub(super) fn depth(&self, id: NodeId) -> u32 {
        self.nodes[id as usize].0.depth
    }

    /// `mplus`, with as much of the result made plain as the two streams show.
    #[inline]
    pub(super) fn merge(&mut self, first: Stream, second: Stream, depth: u32) -> Stream {
        let (delay, front, back) = if first.delay <= second.delay {
            (
                first.delay.saturating_mul(2),
                first.head,
                Stream { delay: second.delay - first.delay, ..second },
            )
        } else {
            let back = Stream { delay: first.delay - second.delay - 1, ..first };
            (second.delay.saturating_mul(2) | 1, second.head, back)
        };
        let merged = match front {
            Head::End => back,
            Head::Answer(id) if self.depth(id) <= depth => {
                let answer = self.take(id);
                let second = self.join(back, answer.second, depth);
                Stream::of(Head::Answer(self.add(Node { second, ..answer })))
            }
            _ => self.join(Stream::of(front), back, depth),
        };
        merged.delayed(delay)
    }

    /// `mplus`, simplified only where a stream is known to hold nothing but pauses.
    #[inline]
    fn join(&mut self, first: Stream, second: Stream, depth: u32) -> Stream {
        match (first.head, second.head) {
            (Head::End, Head::End) => first.delayed(second.delay),
            (Head::End, _) if first.delay <= second.delay => second.delayed(first.delay),
            (_, Head::End) if second.delay <= first.delay => first.delayed(second.delay),
            _ => Stream::of(Head::Merge(self.add(Node { first, second, depth }))),
        }
    }

    /// Frees the nodes of a stream that will never run.
    pub(super) fn discard(&mut self, stream: Stream) {
        let mut pending = vec![stream.head];
        while let Some(head) = pending.pop() {
            if let Head::Merge(id) | Head::Answer(id) | Head::Test(id) | Head::TestOnce(id) = head {
                let node = self.take(id);
                pending.extend([node.first.head, node.second.head]);
            }
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.nodes.len() * (size_of::<(Node, bool)>() + size_of::<NodeId>())
    }

    pub(super) fn trace(&mut self, tracer: &mut Tracer<'_>) {
        if tracer.is_full() {
            self.written.clear();
            self.written.extend(0..self.nodes.len() as NodeId);
        }
        for id in self.written.drain(..) {
            let (node, is_written) = &mut self.nodes[id as usize];
            *is_written = false;
            node.first.trace(tracer);
            node.second.trace(tracer);
        }
    }
}
