//! Queues tasks, and keeps each candidate for as long as one refers to it.

use super::Frontier;
use super::agenda::{Agenda, NodeId, Reached, Task};
use super::joins::Join;

/// A candidate that tasks refer to. It is released with the last of them.
pub(super) struct Node {
    pub(super) reached: Reached,
    pub(super) step: u64,
    tasks: u32,
}

impl Frontier {
    pub(super) fn queue(&mut self, group: usize, score: f32, task: Task) {
        self.groups[group].push(score, task);
        self.queued_tasks += 1;
        self.space.owner_bytes = self.bytes();
    }

    /// About what the search holds outside its space. A vector may be half empty, and so may a set.
    fn bytes(&self) -> usize {
        let fingerprints = if self.postpones_repeats { self.steps() as usize } else { 0 };
        self.queued_tasks * Agenda::BYTES_PER_TASK
            + fingerprints * 2 * size_of::<u64>()
            + self.nodes.capacity() * size_of::<Node>()
            + self.joins.capacity() * size_of::<Join>()
            + self.groups.capacity() * Agenda::BYTES_WHEN_SMALL
    }

    pub(super) fn next_task(&mut self) -> Option<(f32, Task)> {
        self.leave_outbid_groups();
        let group = self.current_group();
        self.groups[group].pop().inspect(|_| self.queued_tasks -= 1)
    }

    pub(super) fn queue_to_settle(&mut self, group: usize, reached: Reached) -> NodeId {
        let (score, id) = (reached.tally.score, self.add_node(reached));
        self.queue(group, score, Task::Settle(id));
        id
    }

    /// Adds a node with one task, which is the caller's to queue or to finish.
    pub(super) fn add_node(&mut self, reached: Reached) -> NodeId {
        self.nodes.insert(Node { reached, step: self.space.steps(), tasks: 1 }) as NodeId
    }

    pub(super) fn queue_for(&mut self, node: NodeId, score: f32, task: Task) {
        self.nodes[node as usize].tasks += 1;
        self.queue(self.current_group(), score, task);
    }

    pub(super) fn finish_task(&mut self, node: NodeId) {
        self.nodes[node as usize].tasks -= 1;
        if self.nodes[node as usize].tasks == 0 {
            self.space.release(self.nodes.remove(node as usize).reached.candidate);
        }
    }
}
