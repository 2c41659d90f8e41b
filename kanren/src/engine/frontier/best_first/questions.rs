//! Draws the answers of an oracle's goal, each when its turn comes.

use super::agenda::{NodeId, Origin, Reached, Task};
use super::{Frontier, Observer, Progress, bounded};
use crate::engine::Stop;
use crate::engine::frontier::{Question, Reply, Scorer};

/// A call of an oracle that waits on an agenda.
#[derive(Clone, Copy)]
pub(super) struct Ask {
    parent: NodeId,
    index: u32,
    allowance: f32,
}

impl Frontier {
    /// Queues the first question about a candidate whose next constraint is an oracle's.
    pub(super) fn start_asking(&mut self, reached: Reached) {
        let (score, parent) = (reached.tally.score, self.add_node(reached));
        let ask = Ask { parent, index: 0, allowance: 0.0 };
        self.queue(self.current_group(), score, Task::Ask(ask));
    }

    pub(super) fn ask(
        &mut self,
        ask: Ask,
        scorer: &mut dyn Scorer,
        observer: &mut dyn Observer,
    ) -> Result<Progress, Stop> {
        let Ask { parent, index, allowance } = ask;
        let Reached { candidate, tally, origin } = &self.nodes[parent as usize].reached;
        let (score, max_length) = (tally.score, self.max_length() - tally.length);
        let (name, inputs) = self.space.question(candidate)?;
        let question =
            Question { name: &name, inputs: &inputs, index: index as usize, allowance, max_length };
        let reply = match scorer.oracle() {
            Some(oracle) if max_length > 0.0 => oracle.consult(&question),
            _ => Reply::Exhausted,
        };
        let (next, progress) = match reply {
            Reply::Exhausted => (None, Progress::None),
            Reply::Later(allowance) => (Some(Ask { allowance, ..ask }), Progress::Expanded),
            Reply::Answer(_, cost) if cost.length >= max_length => {
                (Some(Ask { index: index + 1, ..ask }), Progress::None)
            }
            Reply::Answer(value, cost) => {
                let (step, tally) = (self.space.steps(), tally.extended(score + cost.score, cost));
                observer.answered(step, *origin, &self.space.view(candidate)?, &value, cost);
                let origin = Some(Origin { step, clause: 0 });
                let child = self.space.answered(candidate, &value)?;
                let reached = child.map(|candidate| Reached { candidate, tally, origin });
                let progress = match reached {
                    Some(reached) if cost.score > allowance => {
                        self.queue_to_settle(self.current_group(), reached);
                        Progress::None
                    }
                    reached => reached.map_or(Progress::None, Progress::Reached),
                };
                (Some(Ask { index: index + 1, ..ask }), progress)
            }
        };
        if let Some(next) = next {
            self.queue_for(parent, bounded(score + next.allowance), Task::Ask(next));
        }
        self.finish_task(parent);
        Ok(progress)
    }
}
